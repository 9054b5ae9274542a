/* junk.h: follows values that mean nothing, to tell the harmless from the harmful.
 *
 * Junk is a read of what nothing wrote, a shuffle from an absent lane, or a division by zero. Right
 * programs make it all the time, and throw it away. So once a block has made some, the simulator
 * also works out what each value would be had the junk been different. The bits in which the two
 * differ are the value's Doubt:
 *
 *     v = tile[i];            nothing wrote tile[i]: 0xcdcdcdcd, or else 0x7f7f7f7f     in doubt
 *     w = i < n ? v : 0;      0 both times, for a thread beyond n                       sure
 *     sum += v;               differs                                                   in doubt
 *
 * Doubts go through registers, shuffles, calls and every kind of memory. A doubtful value is an
 * error where it becomes an address or reaches the host, and a warning where it decides a branch.
 * The finding is on the line that made the junk. */
#ifndef SIM_MEMORY_JUNK_H
#define SIM_MEMORY_JUNK_H
#include "sim/machine.h"

/* Starts following. `bytes` has a bit for each byte of junk, of a value at that `place`. The result
 * is the doubt of its low and its high word. */
void junk_make(Sim *sim, JunkOrigin origin, unsigned bytes, Doubt doubts[2]);
/* Gives the doubts to an output of the running op, or to the place that an atomic updates. */
void junk_set_output(Sim *sim, const Op *op, unsigned output, unsigned lane, const Doubt doubts[2]);
void junk_set_memory(Sim *sim, Page *page, uint32_t offset, unsigned bytes, const Doubt doubts[2]);

/* While junk is followed, this runs each op, for the active lanes. */
void junk_run(Sim *sim, const Op *op, Row *rows, Handler run);
void junk_check_guard(Sim *sim, const Op *op);
void junk_check_printed(Sim *sim, unsigned lane, uint64_t address);
Doubt junk_of(const Frame *frame, RowIndex row, unsigned lane);
void junk_set(Sim *sim, Frame *frame, RowIndex row, unsigned lane, Doubt doubt);
/* A parameter of a call, from the running frame, for its active lanes. */
void junk_pass(Sim *sim, Frame *target, RowIndex to, RowIndex from);

void junk_start_block(Sim *sim);
void junk_free_frame(Sim *sim, Frame *frame);
void junk_free(Junk *junk);

/* junk_findings.c */
enum { JUNK_COMPUTED = 1 << 30 }; /* in a Doubt's origin: more than moves have handled it */
enum { JUNK_FIRST_ORIGIN = 256 }; /* lower ones index the findings about stored junk */
/* The origin that a doubt keeps in global memory, where it outlives the block. */
uint32_t junk_store_origin(Sim *sim, uint32_t origin);
void junk_report(Sim *sim, uint32_t origin, Severity severity, const char *where_it_went);

#endif
