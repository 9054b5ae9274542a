/* kernels.h: the table of a program's kernels, with what ptxas says and what their launches did. */
#ifndef ANALYSIS_KERNELS_H
#define ANALYSIS_KERNELS_H
#include "execute/execution.h"
#include "result/result.h"

/* A row for each kernel of the module, in its order. Release them with kernel_results_free. */
KernelResult *kernels_list(const Program *program, size_t *count);
/* Gives each row that has no block yet the one that it had here, and its occupancy. */
void kernels_add_blocks(KernelResult *rows, const Execution *execution,
                        const Architecture *architecture);
/* Adds the execution's launches and lines to the rows. */
void kernels_add_counts(KernelResult *rows, const Execution *execution);
/* Moves its groups of launches to the rows. */
void kernels_take_groups(KernelResult *rows, Execution *execution);
size_t kernels_row_of(const Program *program, const PtxKernel *kernel);

#endif
