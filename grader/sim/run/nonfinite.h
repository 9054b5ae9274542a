/* nonfinite.h: names the line that made a NaN or an infinity, if a kernel goes on to store it.
 *
 * Sums and products run unwatched. Only stores of computed floats look at their values, and the few
 * ops that can fail on ordinary numbers, such as a division, note the lanes in which they did. When
 * a store meets such a value, a search goes back from it through the registers that hold one too:
 *
 *     r = 1 / x;                 holds inf, and x does not: this line made it
 *     v = x != 0 ? r : 0;        holds 0, so the search never starts: it was thrown away
 *     m = fmaxf(-INFINITY, m);   leads to a constant: the program meant it
 *     out[i] = 2 * r;            holds inf, and leads to r
 *
 * If a loop has since overwritten those registers, the notes tell. A value that goes through shared
 * or local memory takes its maker along, for the rest of the block. Each kernel gets one finding.
 */
#ifndef SIM_RUN_NONFINITE_H
#define SIM_RUN_NONFINITE_H
#include "sim/machine.h"

/* Puts the checks into the running kernel's ops, unless they are there. */
void nonfinite_start_launch(Sim *sim);
void nonfinite_free(Sim *sim);

/* For atomics and tensor cores, whose sums are in no register of their own. They look themselves,
 * if the Sim has a float_watch, and report when finite numbers gave such a value. */
bool nonfinite_is(uint64_t bits, PtxType type);
void nonfinite_report_overflow(Sim *sim, const Op *op, unsigned lane);

#endif
