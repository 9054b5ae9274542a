/* handlers.h: the ops that are neither arithmetic nor accesses to memory. */
#ifndef SIM_RUN_HANDLERS_H
#define SIM_RUN_HANDLERS_H
#include "sim/program.h"

/* specials.c */
#define RESERVED_WINDOW_REGISTER "%reserved_smem_offset_1"
bool special_bind(Op *op, const char *name); /* false unless it is a special register of ours */
Handler load_parameter(void);                /* the op's `detail` is the offset */
void run_active_mask(Sim *sim, const Op *op, Row *rows);
void run_space_test(Sim *sim, const Op *op, Row *rows);
void run_fence(Sim *sim, const Op *op, Row *rows);
void run_division(Sim *sim, const Op *op, Row *rows); /* of integers */
void run_nothing(Sim *sim, const Op *op, Row *rows);

/* builtins.c */
bool builtin_bind(Op *op); /* for a call of the op's `name`; false unless we provide that */
void run_trap(Sim *sim, const Op *op, Row *rows);
void run_unsupported(Sim *sim, const Op *op, Row *rows);

/* calls.c */
void run_call(Sim *sim, const Op *op, Row *rows);
void run_return(Sim *sim, const Op *op, Row *rows);
void run_exit(Sim *sim, const Op *op, Row *rows);

/* bulk_copy.c. The inputs are the source, the destination and the bytes. The two ops before it are
 * its load and its store, and its outputs are their addresses. */
void run_bulk_copy(Sim *sim, const Op *op, Row *rows);

/* async_copies.c. The last two have an mbarrier's address as their input plus their `detail`. */
#define ALL_GROUPS UINT32_MAX
void run_async_store(Sim *sim, const Op *op, Row *rows);
void run_commit_copies(Sim *sim, const Op *op, Row *rows);
void run_wait_for_groups(Sim *sim, const Op *op, Row *rows); /* `detail`: how many may stay open */
void run_report_copies(Sim *sim, const Op *op, Row *rows);
void run_wait_at_barrier(Sim *sim, const Op *op, Row *rows);

/* zero_fill.c */
void run_clear_outputs(Sim *sim, const Op *op, Row *rows);
/* The input is a number of bytes or, with a `detail` of 1, a predicate that says "none". */
void run_choose_readers(Sim *sim, const Op *op, Row *rows);
void run_partial_load(Sim *sim, const Op *op, Row *rows); /* its second input is that number */

void run_guarded(Sim *sim, const Op *op, Row *rows);    /* scheduler.c */
void run_barrier(Sim *sim, const Op *op, Row *rows);    /* barriers.c */
void run_collective(Sim *sim, const Op *op, Row *rows); /* collectives.c */

#endif
