/* advice.h: picks out the lines that waste most, and puts findings in the order to deal with them.
 */
#ifndef ANALYSIS_ADVICE_H
#define ANALYSIS_ADVICE_H
#include "ptx/ptx.h"
#include "result/result.h"

/* One kind of access on one line. */
typedef struct {
    Position line;
    AccessKind kind;
    AccessCounts counts; /* no requests: there is no such line */
} Culprit;

typedef double AccessMeasure(const AccessCounts *counts);

double advice_excess(const AccessCounts *counts); /* the cost above the ideal */
/* The access among the kinds from `first` to `last` that has the largest measure. */
Culprit advice_worst_line(const LineTable *lines, AccessKind first, AccessKind last,
                          AccessMeasure *measure);
/* Adds "a warp's load on this line takes 32 sectors on average, where 4 would do". */
void advice_describe_excess(Text *out, const Culprit *culprit);

/* Gives a finding about that access a better hint, if its counts point at one. */
void advice_fit_hint(Finding *finding, const Culprit *culprit);
/* The same for a finding about a kernel's spills. */
void advice_fit_spill_hint(Finding *finding, const PtxModule *module, const PtxKernel *kernel);

/* Whether every 2nd, then every 4th and every 8th lane ran the line, as under t % (2 * s) == 0. */
bool advice_is_divergent_tree(const Traffic *line);

/* Remarks on scattered accesses, bank conflicts, spills and arrays in local memory, for the rows of
 * kernels_list that were launched. Where a row has groups of launches, it judges each by itself,
 * and also remarks on a single thread, a divergent reduction and atomics that queue. It leaves out
 * what the findings have for that line already. */
void advice_add(FindingList *findings, Severity severity, const PtxModule *module,
                const KernelResult *rows, size_t count);

/* Errors first, then by the rows of the table of findings, where causes stand above their effects.
 * Findings of one kind keep the order in which they happened. */
void advice_sort(const FindingList *findings);

#endif
