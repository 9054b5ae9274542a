/* test_labs.c: each lab's check.c is consistent, and its references give values worked by hand. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lab/marking.h"
#include "lab/problem.h"
#include "lab/quiz.h"
#include "support/shell.h"

static void expect_consistent(const Lab *lab, const Course *course)
{
    double total = 0;
    for (const Check *check = lab->checks; check->id; check++) {
        total += check->points;
        cr_expect_eq(course_points(course, check), check->points, "%s in course.conf", check->id);
    }
    cr_expect_eq(total, 100, "%s is worth %g", lab->name, total);
}

Test(labs, the_points_add_up)
{
    Course course;
    Error error;
    cr_assert(course_read(NULL, &course, &error));
    size_t count;
    const Lab *const *all = lab_all(&count);
    cr_expect_geq(count, 5);
    for (size_t i = 0; i < count; i++)
        expect_consistent(all[i], &course);
    course_free(&course);
}

/* Without comment marks and white space, so that line breaks do not matter. */
static char *squeezed(const char *text)
{
    Text out = {0};
    for (; *text; text++)
        if (!strchr("/ \n", *text))
            text_add_bytes(&out, text, 1);
    return text_take(&out);
}

Test(labs, each_starter_asks_the_rubrics_questions)
{
    size_t count;
    const Lab *const *all = lab_all(&count);
    for (size_t i = 0; i < count; i++) {
        char *path = lab_path(all[i], ".cu"), *starter = squeezed(contents_of(path));
        const Quiz quiz = quiz_choose(all[i], &(Course){0}, NULL, NULL);
        for (int q = 0; q < quiz.questions.count; q++) {
            char *asked = text_format("%s Q%d:", quiz_ask(&quiz, q, NULL).text, q + 1);
            char *wanted = squeezed(asked);
            cr_expect(strstr(starter, wanted), "%s lacks: %s", path, asked);
            free(wanted);
            free(asked);
        }
        free(starter);
        free(path);
    }
}

static const Entry *entry_of(const char *lab, const char *name)
{
    Plan plan = {0};
    lab_find(lab)->plan(&plan);
    const Entry *entry = NULL;
    for (size_t i = 0; i < plan.count; i++)
        if (strcmp(plan.cases[i].entry->name, name) == 0)
            entry = plan.cases[i].entry;
    free(plan.cases);
    cr_assert_not_null(entry);
    return entry;
}

static Problem solved(Case test, uint64_t seed)
{
    Problem problem = problem_set_up(&test);
    Error error;
    cr_assert(problem_fill(&problem, &test, NULL, &(Random){seed}, &error));
    return problem;
}

static void expect_reference(Case test, const char *expected)
{
    Problem problem = solved(test, 1);
    Text cells = {0};
    for (int y = 0; y < problem.expected.height; y++)
        for (int x = 0; x < problem.expected.width; x++)
            text_addf(&cells, "%s%.0f", cells.length ? " " : "",
                      array_get(&problem.expected, x, y));
    cr_expect_str_eq(cells.data, expected, "%s: %s", problem.name, cells.data);
    text_free(&cells);
    problem_free(&problem);
}

Test(references, resize)
{
    const Entry *entry = entry_of("lab1", "resize_half");
    expect_reference((Case){NULL, entry, 3, 1, .data = DATA_WHITE}, "253 253");
    /* 8 16 / 24 32: the centre gives 2, the edges (8 + 8 + 16 + 24) / 8, the corners 80 / 16. */
    expect_reference((Case){NULL, entry, 2, 2, .data = DATA_COUNTING}, "14");
}

Test(references, row_sums)
{
    const Entry *entry = entry_of("lab3", "row_filter");
    expect_reference((Case){NULL, entry, 7, 1, 2, .data = DATA_COUNTING}, "11 12 15 20 25 28 29");
    expect_reference((Case){NULL, entry, 1, 2, 3, .data = DATA_COUNTING}, "7 14");
    expect_reference((Case){NULL, entry, 2, 1, 2, .data = DATA_COUNTING}, "7 8");
}

Test(references, row_sums_agree_with_the_mirror_formula)
{
    Random random = {7};
    for (int round = 0; round < 200; round++) {
        int width = random_between(&random, 2, 12), radius = random_between(&random, 0, 40);
        Case test = {NULL, entry_of("lab3", "row_filter"), width, 1, radius, .data = DATA_WHOLE};
        Problem problem = solved(test, (uint64_t)round);
        for (int x = 0; x < width; x++) {
            double sum = 0;
            for (int at = x - radius; at <= x + radius; at++) {
                int folded = abs(at) % (2 * width - 2);
                sum +=
                    array_get(problem.inputs, folded < width ? folded : 2 * width - 2 - folded, 0);
            }
            cr_assert_eq(array_get(&problem.expected, x, 0), sum, "%s at %d", problem.name, x);
        }
        problem_free(&problem);
    }
}

Test(references, registers)
{
    /* The XOR of 1 to 40 is 40, and that of 41 to 80 is 40 ^ 80. */
    expect_reference((Case){NULL, entry_of("lab4", "keep_live"), 1, 1, 0, .data = DATA_COUNTING},
                     "40");
    expect_reference((Case){NULL, entry_of("lab4", "two_rings"), 1, 2, 0, .data = DATA_COUNTING},
                     "160");
    /* 39 values become 1275 + 31 = 1306; the last sees its new neighbour: 1275 + 163 = 1438. */
    expect_reference((Case){NULL, entry_of("lab4", "keep_live"), 1, 1, 1, .data = DATA_WHITE},
                     "132");
    expect_reference((Case){NULL, entry_of("lab4", "histogram"), 1, 0, 4, .data = DATA_COUNTING},
                     "1 2 1 0 0 0 0 0 0 0 0 0 0 0 0 0");
    /* The codes 8, 16, 24 and 32 pick the weights 9, 17, 25 and 1. */
    expect_reference((Case){NULL, entry_of("lab4", "lookup"), 1, 0, 4, .data = DATA_COUNTING},
                     "52");
}

Test(references, banks)
{
    expect_reference((Case){NULL, entry_of("lab5", "transpose"), 3, 2, .data = DATA_COUNTING},
                     "1 4 2 5 3 6");
    expect_reference((Case){NULL, entry_of("lab5", "records"), 1, .data = DATA_COUNTING},
                     "3 -1 7 -1");
}

Test(references, matrix_product)
{
    const Entry *multiply = entry_of("lab7", "multiply");
    expect_reference((Case){NULL, multiply, 2, 2, 3, .data = DATA_COUNTING}, "22 28 49 64");
    expect_reference((Case){NULL, multiply, 1, 3, 2, .data = DATA_COUNTING}, "9 12 15");
}

Test(references, reductions)
{
    expect_reference((Case){NULL, entry_of("lab6", "total"), 7, .data = DATA_COUNTING}, "28");
    /* The bytes 8, 16, ... wrap round after 32, so 33 of them hold 8 twice and 0 once. */
    Problem problem =
        solved((Case){NULL, entry_of("lab6", "count_bytes"), 33, .data = DATA_COUNTING}, 1);
    for (int bin = 0; bin < 256; bin++)
        cr_expect_eq(array_get(&problem.expected, bin, 0), (bin % 8 == 0) + (bin == 8), "%d", bin);
    problem_free(&problem);
}

/* From first to last in one float, and from last to first in as many as a grid has threads. */
static void expect_any_order_but_every_value(const Problem *problem)
{
    enum { THREADS = 4099 };
    const float *in = array_at(&problem->inputs[0], 0, 0);
    const int n = problem->inputs[0].width;
    float forward = 0, strided = 0, parts[THREADS] = {0}, least = INFINITY;
    for (int i = 0; i < n; i++) {
        forward += in[i];
        parts[i % THREADS] += in[n - 1 - i];
        least = fminf(least, fabsf(in[i]));
    }
    for (int i = 0; i < THREADS; i++)
        strided += parts[i];
    const double right = array_get(&problem->expected, 0, 0);
    cr_expect(fabs(forward - right) <= problem->tolerance &&
                  fabs(strided - right) <= problem->tolerance,
              "%s", problem->name);
    cr_expect_gt(least, 2 * problem->tolerance, "%s", problem->name);
}

Test(references, a_total_may_add_in_any_order_but_drop_no_value)
{
    Plan plan = {0};
    lab_find("lab6")->plan(&plan);
    for (const Case *test = plan.cases; test < plan.cases + plan.count; test++) {
        /* Those two kinds of data are there for the range of their values. */
        if (strcmp(test->entry->name, "total") != 0 || test->is_sampled ||
            test->data == DATA_SMALL || test->data == DATA_LARGE)
            continue;
        Problem problem = solved(*test, 3);
        expect_any_order_but_every_value(&problem);
        problem_free(&problem);
    }
    free(plan.cases);
}
