/* check.c: lab N's entry, cases and rubric. A case's width is n. */
#include "lab/counts.h"

enum { MOST_VALUES = (1 << 29) - 1 };

static void set_up(const Case *test, Problem *problem)
{
    TEXT_SET(problem->name, "n = %d", test->width);
    problem_pass_input(problem, array_list("in", ELEMENT_FLOAT, test->width));
    problem_pass_output(problem, array_list("out", ELEMENT_FLOAT, test->width));
    problem_pass_value(problem, (uint64_t)test->width);
    problem->work = (uint64_t)test->width;
}

static double cell(const Case *test, const Problem *problem, int x, int y)
{
    (void)test;
    return 2 * array_get(&problem->inputs[0], x, y);
}

static void reference(const Case *test, const Problem *problem)
{
    for (int x = 0; x < test->width; x++)
        array_set(&problem->expected, x, 0, cell(test, problem, x, 0));
}

static const Entry twice = {"twice", "const float *in, float *out, int n", set_up, reference, cell};

static void plan(Plan *cases)
{
    plan_add(cases, (Case){"output", &twice, 5, .data = DATA_COUNTING});
    plan_add(cases, (Case){"output", &twice, 1, .data = DATA_WHOLE});
    plan_add(cases, (Case){"output", &twice, plan_draw(cases, 1025, 2047), .data = DATA_FRACTIONS});
    plan_add(cases, (Case){"output", &twice, 8192, .label = "counted", .is_counted = true});
    plan_add(cases, (Case){"output", &twice, (1 << 20) + 1, .is_far = true});
    plan_add(cases, (Case){"output", &twice, MOST_VALUES, .is_sampled = true});
}

static void score_stores(Marking *marking)
{
    const Trial *trial = marking_measured(marking);
    if (trial && !marking_slide(marking, counts_store_ratio(trial)))
        blame_stores(marking, trial);
}

static const Check checks[] = {
    {"output", "Output", 50, "Right output at any size.", .score = score_cases},
    {"safety", "Memory safety", 20, "No access out of bounds, and no race.", score_soundness,
     .faults = ACCESS_FAULTS | ORDERING_FAULTS},
    {"stores", "Coalesced stores", 20, "Counted on 8192 values.", score_stores, "counted",
     .scale = {1.25, 4, "times the fewest store sectors"}},
    ANSWERS_CHECK,
    {0},
};

static const OwnCase own_cases[] = {
    {.usual = {.entry = &twice, 5},
     .sizes = {{"n", CASE_WIDTH, 1, MOST_VALUES}},
     .native = {1 << 24}},
    {.usual = {0}},
};

static const Hint hints[] = {
    {FINDING_UNWRITTEN_OUTPUT, &twice, "How many blocks does it take to give each value a thread?"},
    {0},
};

static const Lab lab = {
    .name = "labN",
    .title = "Doubling",
    .stem = "example",
    .plan = plan,
    .checks = checks,
    .own_cases = own_cases,
    .hints = hints,
};
LAB_REGISTER(lab)
