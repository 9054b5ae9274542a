/* problem.h: turns a case into inputs and an expected output. */
#ifndef LAB_PROBLEM_H
#define LAB_PROBLEM_H
#include "base/error.h"
#include "lab/lab.h"

/* Shapes and arguments only. Release with problem_free. */
Problem problem_set_up(const Case *test);
/* Adds the data. `own_picture`, unless NULL, is used whole in place of the case's picture.
 * Fails only if a shipped picture cannot be read. */
bool problem_fill(Problem *problem, const Case *test, const Array *own_picture, Random *random,
                  Error *error);
/* The same without the reference, so the outputs get no data. */
bool problem_fill_inputs(Problem *problem, const Case *test, const Array *own_picture,
                         Random *random, Error *error);
/* For a sampled case, in place of problem_fill: gives the inputs cells, but no data. */
void problem_imply(Problem *problem, const Case *test, Random *random);
void problem_free(Problem *problem);

/* The entry's arguments, for arrays at these addresses. */
void problem_arguments(const Problem *problem, const uint64_t *inputs, const uint64_t *outputs,
                       uint64_t arguments[static ENTRY_MOST_ARGUMENTS]);
/* Whether an output is right in the cell, by its role's `cell`. If not, `right` says what is. */
bool problem_cell_is_right(const Problem *problem, const Case *test, size_t output, int x, int y,
                           const void *actual, char right[static 16]);
/* Whether all of an output is right, or if the problem is spot-checked, the places drawn. */
bool problem_output_is_right(const Problem *problem, const Case *test, size_t output,
                             const Array *actual, Random random);

/* What a perfect kernel would read, and write. */
uint64_t problem_input_bytes(const Problem *problem);
uint64_t problem_output_bytes(const Problem *problem);

#endif
