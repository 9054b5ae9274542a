/* row_sums.h: the problem and the CPU reference that the checks of labs 2 and 3 share.
 * A case's parameter is the radius. */
#ifndef LABS_ROW_SUMS_H
#define LABS_ROW_SUMS_H
#include "lab/lab.h"

#define ROW_SUMS_PARAMETERS "const float *src, float *dst, int width, int height, int radius"

static inline void row_sums_set_up(const Case *test, Problem *problem)
{
    bool fractions = test->data == DATA_FRACTIONS;
    TEXT_SET(problem->name, "%d x %d, radius %d%s", test->width, test->height, test->parameter,
             fractions                  ? ", fractions"
             : test->data == DATA_LARGE ? ", large values"
                                        : "");
    problem_pass_input(problem, array_dense("src", ELEMENT_FLOAT, test->width, test->height));
    problem_pass_output(problem, array_dense("dst", ELEMENT_FLOAT, test->width, test->height));
    problem_pass_value(problem, (uint64_t)test->width);
    problem_pass_value(problem, (uint64_t)test->height);
    problem_pass_value(problem, (uint64_t)test->parameter);
    /* However short a row is, it may well get a block of its own. */
    uint64_t width = test->width > 1024 ? test->width : 1024;
    problem->work = width * test->height * (2 * (uint64_t)test->parameter + 1);
    problem->tolerance = fractions ? 0.02 : 0;
}

/* A walk to and fro along a row, which turns at each end. */
typedef struct {
    int at, step, last;
} RowWalk;

static inline int row_walk_on(RowWalk *walk)
{
    int here = walk->at;
    if (here + walk->step < 0 || here + walk->step > walk->last)
        walk->step = -walk->step;
    walk->at += walk->last ? walk->step : 0;
    return here;
}

static inline void row_sums_reference(const Case *test, const Problem *problem)
{
    /* Walk back from the row's start to where its first window begins, and turn round there. */
    RowWalk start = {0, -1, test->width - 1};
    for (int i = 0; i < test->parameter; i++)
        row_walk_on(&start);
    start.step = -start.step;
    for (int y = 0; y < test->height; y++) {
        const float *row = array_at(&problem->inputs[0], 0, y);
        float *sums = array_at(&problem->expected, 0, y);
        RowWalk front = start, back = start;
        double sum = 0;
        for (int i = 0; i < 2 * test->parameter; i++)
            sum += row[row_walk_on(&front)];
        for (int x = 0; x < test->width; x++) {
            sum += row[row_walk_on(&front)];
            sums[x] = (float)sum;
            sum -= row[row_walk_on(&back)];
        }
    }
}

static inline double row_sums_cell(const Case *test, const Problem *problem, int x, int y)
{
    int period = test->width > 1 ? 2 * (test->width - 1) : 1;
    double sum = 0;
    for (int at = x - test->parameter; at <= x + test->parameter; at++) {
        int phase = (at < 0 ? -at : at) % period;
        sum += array_get(&problem->inputs[0], phase < test->width ? phase : period - phase, y);
    }
    return sum;
}

/* The longest row and the most rows, first thin and then as large as the contracts allow. */
static inline void row_sums_plan_far(Plan *cases, const char *check, const Entry *entry,
                                     int most_radius)
{
    plan_add(cases, (Case){check, entry, 1 << 20, 1, 2, DATA_SMALL, .is_far = true});
    plan_add(cases, (Case){check, entry, 2, 65535, 1, .is_far = true});
    plan_add(cases,
             (Case){check, entry, 1 << 20, 511, most_radius, DATA_SMALL, .is_sampled = true});
    plan_add(cases, (Case){check, entry, 8191, 65535, 3, .is_sampled = true});
}

#endif
