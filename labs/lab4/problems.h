/* problems.h: the arguments and CPU references of lab 4's entries.
 * A case's width is n, and its parameter is rounds or m. */
#ifndef LAB4_PROBLEMS_H
#define LAB4_PROBLEMS_H
#include "lab/lab.h"

enum { RING_VALUES = 40, BINS = 16, WEIGHTS = 32 };

static inline void pass_output_and_sizes(const Case *test, Problem *problem, int output_rows,
                                         const char *parameter_name)
{
    TEXT_SET(problem->name, "%s, n = %d, %s = %d", test->entry->name, test->width, parameter_name,
             test->parameter);
    problem_pass_output(problem, array_dense("out", ELEMENT_UNSIGNED, test->width, output_rows));
    problem_pass_value(problem, (uint64_t)test->width);
    problem_pass_value(problem, (uint64_t)test->parameter);
}

/* The case's height is the number of rings. */
static inline void rings_set_up(const Case *test, Problem *problem)
{
    Array in = array_dense("in", ELEMENT_UNSIGNED, test->width, RING_VALUES * test->height);
    problem_pass_input(problem, in);
    pass_output_and_sizes(test, problem, 1, "rounds");
    problem->work = array_count(&in) * (1 + (uint64_t)test->parameter);
}

static inline uint32_t ring(const Array *in, int first_row, int t, int rounds)
{
    uint32_t v[RING_VALUES], result = 0;
    for (int k = 0; k < RING_VALUES; k++)
        v[k] = (uint32_t)array_get(in, t, first_row + k);
    while (rounds-- > 0) {
        for (int k = 0; k + 1 < RING_VALUES; k++)
            v[k] = 5 * v[k] + (v[k + 1] >> 3);
        v[RING_VALUES - 1] = 5 * v[RING_VALUES - 1] + (v[0] >> 3);
    }
    for (int k = 0; k < RING_VALUES; k++)
        result ^= v[k];
    return result;
}

static inline double rings_cell(const Case *test, const Problem *problem, int t, int y)
{
    uint32_t sum = 0;
    for (int i = y; i < test->height; i++)
        sum += ring(&problem->inputs[0], i * RING_VALUES, t, test->parameter);
    return sum;
}

static inline void rings_reference(const Case *test, const Problem *problem)
{
    for (int t = 0; t < test->width; t++)
        array_set(&problem->expected, t, 0, rings_cell(test, problem, t, 0));
}

static inline void histogram_set_up(const Case *test, Problem *problem)
{
    problem_pass_input(problem, array_dense("bytes", ELEMENT_BYTE, test->width, test->parameter));
    pass_output_and_sizes(test, problem, BINS, "m");
    problem->work = BINS * array_count(&problem->inputs[0]);
}

static inline void histogram_reference(const Case *test, const Problem *problem)
{
    for (int j = 0; j < test->parameter; j++) {
        const unsigned char *bytes = array_at(&problem->inputs[0], 0, j);
        for (int t = 0; t < test->width; t++)
            ++*(uint32_t *)array_at(&problem->expected, t, bytes[t] >> 4);
    }
}

static inline double histogram_cell(const Case *test, const Problem *problem, int t, int bin)
{
    int count = 0;
    for (int j = 0; j < test->parameter; j++)
        count += (int)array_get(&problem->inputs[0], t, j) >> 4 == bin;
    return count;
}

static inline void lookup_set_up(const Case *test, Problem *problem)
{
    problem_pass_input(problem, array_dense("code", ELEMENT_BYTE, test->width, test->parameter));
    problem_pass_input(problem, array_dense("weights", ELEMENT_UNSIGNED, WEIGHTS, 1));
    pass_output_and_sizes(test, problem, 1, "m");
    problem->work = WEIGHTS * array_count(&problem->inputs[0]);
}

static inline void lookup_reference(const Case *test, const Problem *problem)
{
    const uint32_t *weights = array_at(&problem->inputs[1], 0, 0);
    uint32_t *out = array_at(&problem->expected, 0, 0);
    for (int j = 0; j < test->parameter; j++) {
        const unsigned char *code = array_at(&problem->inputs[0], 0, j);
        for (int t = 0; t < test->width; t++)
            out[t] += weights[code[t] % WEIGHTS];
    }
}

static inline double lookup_cell(const Case *test, const Problem *problem, int t, int y)
{
    uint32_t sum = 0;
    for (int j = 0; j < test->parameter; j++)
        sum += (uint32_t)array_get(&problem->inputs[1],
                                   (int)array_get(&problem->inputs[0], t, j) % WEIGHTS, y);
    return sum;
}

#endif
