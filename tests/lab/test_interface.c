/* test_interface.c: the parts of lab.h that no shipped lab uses, and the review of a lab. */
#include <criterion/criterion.h>
#include <math.h>

#include "base/memory.h"
#include "lab/grade.h"
#include "lab/marking.h"
#include "lab/own_case.h"
#include "lab/problem.h"
#include "lab/review.h"
#include "support/shell.h"

static double floor_by_place(const Array *array, int x, int y, uint64_t bits)
{
    (void)array, (void)y, (void)bits;
    return x % 5 - 2;
}

static double data_cell(const Case *test, const Problem *problem, int x, int y)
{
    (void)test;
    return fmax(array_get(&problem->inputs[0], x, y), array_get(&problem->inputs[1], x, y));
}

static double scaled_cell(const Case *test, const Problem *problem, int x, int y)
{
    return -0.5 * data_cell(test, problem, x, y);
}

static void set_up(const Case *test, Problem *problem)
{
    Array floors = array_dense("floors", ELEMENT_SHORT, test->width, 1);
    floors.value = floor_by_place;
    TEXT_SET(problem->name, "n = %d", test->width);
    problem_pass_output(problem, array_dense("scaled", ELEMENT_FLOAT, test->width, 1));
    problem_pass_in_place(problem, array_dense("data", ELEMENT_INT, test->width, 1));
    problem_pass_input(problem, floors);
    problem_pass_sum(problem, array_dense("lifted", ELEMENT_LONG_LONG, 1, 1));
    problem_pass_float(problem, -0.5F);
    problem_pass_value(problem, (uint64_t)test->width);
    problem->roles[1].cell = data_cell;
    problem->work = 2 * (uint64_t)test->width;
}

static void reference(const Case *test, const Problem *problem)
{
    for (int i = 0; i < test->width; i++) {
        double floor = array_get(&problem->inputs[1], i, 0);
        if (array_get(&problem->outputs[1], i, 0) < floor) {
            array_set(&problem->outputs[1], i, 0, floor);
            ++*(int64_t *)problem->outputs[2].data;
        }
        array_set(&problem->outputs[0], i, 0, array_get(&problem->outputs[1], i, 0) / -2);
    }
}

static const Entry lift = {
    "lift", "float *scaled, int *data, const short *floors, long long *lifted, float factor, int n",
    set_up, reference, scaled_cell};

static void plan(Plan *cases)
{
    static const Case fixed[] = {
        {"right", &lift, 100, .data = DATA_WHOLE},
        {"right", &lift, 1000, .data = DATA_SIGNED},
        {"right", &lift, 1 << 24, .label = "fits", .is_sampled = true},
        {"unwritten", &lift, 101, .data = DATA_WHOLE},
        {"wrong", &lift, 102, .data = DATA_WHOLE},
        {"uncleared", &lift, 104, .data = DATA_WHOLE},
        {"capped", &lift, 1 << 25, .label = "capped", .is_sampled = true},
        {"capped", &lift, 7, .data = DATA_COUNTING},
    };
    PLAN_ADD_ALL(cases, fixed);
}

static const Check checks[] = {
    {"right", "", 2, "", .score = score_cases},  {"unwritten", "", 2, "", .score = score_cases},
    {"wrong", "", 2, "", .score = score_cases},  {"uncleared", "", 2, "", .score = score_cases},
    {"capped", "", 2, "", .score = score_cases}, {0}};

static const Lab mixed = {
    .name = "../tests/lab/mixed",
    .title = "Mixed",
    .stem = "mixed",
    .plan = plan,
    .checks = checks,
    .hints = (const Hint[]){{FINDING_UNWRITTEN_OUTPUT, &lift, "Which values rise?"}, {0}},
};

Test(interface, each_kind_of_output_is_judged_in_its_own_way)
{
    Course course;
    Error error;
    Result result;
    Array no_picture;
    cr_assert(course_read(NULL, &course, &error));
    const GradeRequest request = {&mixed,
                                  project_path("tests/lab/mixed/mixed.cu"),
                                  &course,
                                  &(Calibration){0},
                                  .device = USE_SIMULATOR_ONLY,
                                  .seed = 1,
                                  .jobs = 1};
    cr_assert(grade_file(&request, &result, &no_picture, &error), "%s", error.message);
    Text said = {0};
    for (size_t i = 0; i < result.check_count; i++)
        text_addf(&said, "%g ", result.checks[i].score);
    for (const Finding *finding = result.findings.items;
         finding < result.findings.items + result.findings.count; finding++)
        text_addf(&said, "\n%s: %s. %s", finding->case_name, finding->message, finding->hint);
    expect_contains(said.data, "2 0 0 0 1 \n");
    expect_contains(said.data, "n = 101: data was left unwritten in ");
    expect_contains(said.data, "Which values rise?");
    expect_contains(said.data, " to data at x = ");
    expect_contains(said.data, "n = 104: lifted[0] ends as ");
    expect_contains(said.data, "lifted starts as junk");
    expect_contains(said.data, "n = 33554432: the input has 201326592 bytes");
    text_free(&said);
    result_free(&result);
    course_free(&course);
}

Test(interface, signed_data_have_both_signs_and_are_the_same_with_data_or_without)
{
    const Case test = {NULL, &lift, 300, .data = DATA_SIGNED};
    Problem whole = problem_set_up(&test), implied = whole;
    Error error;
    cr_assert(problem_fill(&whole, &test, NULL, &(Random){5}, &error));
    problem_imply(&implied, &test, &(Random){5});
    int seen[17] = {0};
    for (int i = 0; i < test.width; i++) {
        double value = array_get(&whole.inputs[0], i, 0);
        cr_assert(fabs(value) <= 8 && value == array_get(&implied.inputs[0], i, 0));
        cr_assert_eq(array_get(&implied.inputs[1], i, 0), i % 5 - 2);
        seen[(int)value + 8]++;
    }
    for (int value = -8; value <= 8; value++)
        cr_expect_eq(seen[value + 8] > 0, value != 0, "%d", value);
    problem_free(&whole);
}

Test(interface, a_spot_check_finds_a_wrong_corner_and_a_wrong_stretch)
{
    const Case test = {NULL, &lift, 100000, .data = DATA_SIGNED};
    Problem problem = problem_set_up(&test);
    Error error;
    cr_assert(problem_fill(&problem, &test, NULL, &(Random){5}, &error));
    problem.is_spot_checked = true;
    const Array *actual = &problem.expected;
    cr_expect(problem_output_is_right(&problem, &test, 0, actual, (Random){1}));
    array_set(actual, 99999, 0, 77);
    cr_expect_not(problem_output_is_right(&problem, &test, 0, actual, (Random){1}));
    array_set(actual, 99999, 0, scaled_cell(&test, &problem, 99999, 0));
    for (int i = 50000; i < 50256; i++)
        array_set(actual, i, 0, 77);
    cr_expect_not(problem_output_is_right(&problem, &test, 0, actual, (Random){1}));
    problem_free(&problem);
}

Test(interface, a_case_takes_three_sizes_in_a_row)
{
    Case test;
    Error error;
    cr_assert(own_case_parse(lab_find("lab3"), "5 x 7x3", &test, &error), "%s", error.message);
    cr_expect(test.width == 5 && test.height == 7 && test.parameter == 3);
    cr_expect_not(own_case_parse(lab_find("lab5"), "transpose,5x7x3", &test, &error));
}

static void plan_with_slips(Plan *cases)
{
    static const Entry slipped = {"lift", "float *scaled, int data", set_up, reference, data_cell};
    plan_add(cases, (Case){"rihgt", &slipped, 9, .label = "counted"});
}

Test(review, names_each_slip)
{
    Words slips = {0};
    review_lab(&mixed, &slips);
    cr_assert_eq(slips.count, 0, "%s", slips.items[0]);
    Lab lab = mixed;
    lab.plan = plan_with_slips;
    lab.checks = (const Check[]){
        {"right", "", 1, "", .score = score_cases},
        {"right", "", 1, "", score_speed, "conted", .timed_on = "counted"},
        {"total", "", 1, "", .score = score_soundness},
        {0},
    };
    review_lab(&lab, &slips);
    const char *const wanted[] = {
        "'right' has no case that counts",
        "0 cases have the label 'conted'",
        "'counted' is timed, so it must have is_sampled",
        "Two checks have the id 'right'",
        "needs measured_on, timed_on and usual_share",
        "The id 'total' means something else",
        "mixed.h does not declare cudaError_t lift(float *scaled, int data)",
        "'rihgt', which is no check's id",
        "has 2 parameters, but its set_up passes 6",
        "wrong kind of argument for `int data`",
        "cell and reference disagree on scaled",
    };
    cr_assert_eq(slips.count, COUNT_OF(wanted));
    for (size_t i = 0; i < slips.count; i++)
        expect_contains(slips.items[i], wanted[i]);
    words_free(&slips);
}

Test(review, finds_no_slip_in_a_shipped_lab)
{
    size_t count;
    const Lab *const *all = lab_all(&count);
    for (size_t i = 0; i < count; i++) {
        Words slips = {0};
        review_lab(all[i], &slips);
        cr_expect_eq(slips.count, 0, "%s: %s", all[i]->name, slips.items[0]);
        words_free(&slips);
    }
}
