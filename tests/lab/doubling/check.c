/* check.c: the example lab's cases, CPU reference, rubric and question. */
#include "lab/counts.h"

static void set_up(const Case *test, Problem *problem)
{
    TEXT_SET(problem->name, "n = %d", test->width);
    problem_pass_input(problem, array_dense("in", ELEMENT_FLOAT, test->width, 1));
    problem_pass_output(problem, array_dense("out", ELEMENT_FLOAT, test->width, 1));
    problem_pass_value(problem, (uint64_t)test->width);
    problem->work = (uint64_t)test->width;
}

static void reference(const Case *test, const Problem *problem)
{
    for (int i = 0; i < test->width; i++)
        array_set(&problem->expected, i, 0, 2 * array_get(&problem->inputs[0], i, 0));
}

static const Entry twice = {"twice", "const float *in, float *out, int n", set_up, reference, NULL};

static void plan(Plan *cases)
{
    plan_add(cases, (Case){"output", &twice, 5, .data = DATA_COUNTING});
    plan_add(cases, (Case){"output", &twice, 1, .data = DATA_WHOLE});
    plan_add(cases, (Case){"output", &twice, plan_draw(cases, 1025, 2047), .data = DATA_FRACTIONS});
    plan_add(cases, (Case){"output", &twice, 8192, .label = "counted", .is_counted = true});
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
    {.usual = {.entry = &twice, 5}, .sizes = {{"n", CASE_WIDTH, 1, 1 << 20}}},
    {.usual = {0}},
};

static const Lab lab = {
    .name = "doubling",
    .title = "Doubling",
    .stem = "scale",
    .plan = plan,
    .checks = checks,
    .own_cases = own_cases,
};
LAB_REGISTER(lab)
