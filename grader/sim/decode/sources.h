/* sources.h: which ops of a routine write each row, and what can be learnt from that.
 *
 * Nothing here looks at the order of ops: nvcc gives nearly every value a register of its own. */
#ifndef SIM_DECODE_SOURCES_H
#define SIM_DECODE_SOURCES_H
#include "sim/machine.h"

typedef struct Source {
    Op *op;
    struct Source *next;
} Source;

typedef struct {
    Routine *routine;
    Source **of_row, *storage;
    const Constant **constant_at; /* by row, or NULL */
    bool *is_live;                /* by op */
} Sources;

/* sources.c: also finds the live ops, and the elements of each load that are used. */
Sources sources_find(Routine *routine);
void sources_free(Sources *sources);
/* The row that this one is a constant away from, as far as that can be followed. */
RowIndex sources_base(const Sources *sources, RowIndex row, uint64_t *offset);
/* `is_marked` has a flag for each row. Adds all rows from which the marked ones are computed. */
void sources_mark_inputs(const Sources *sources, bool *is_marked);
/* Marks the polls, and the parameters that are read at a fixed place through a register. */
void sources_mark_sites(const Sources *sources);
void sources_mark_updates(const Sources *sources);
void sources_mark_extern_arrays(const Sources *sources);
/* Adds what the routine can write in global memory to the program. */
void sources_note_writes(const Sources *sources, DecodedKernel *program);

/* alignment.c: for each row, its `count` lowest bits are known to be `value`. The caller frees. */
typedef struct {
    uint8_t count, value;
} LowBits;
enum { MOST_LOW_BITS = 4 };
LowBits *alignment_find(const Sources *sources);

/* fusion.c: works out what ptxas makes of the shared accesses. */
void fusion_apply(const Sources *sources);

#endif
