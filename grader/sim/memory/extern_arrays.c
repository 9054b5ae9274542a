/* extern_arrays.c: finds two extern __shared__ arrays that were meant to lie apart.
 *
 * They all begin at one address, and right programs use that to see the same bytes as two types.
 * The mistake has a pattern of its own: a byte is written through `keys`, written over through
 * `values` by code that never read it, and then read through `keys` again. */
#include "base/memory.h"
#include "sim/memory/access.h"
#include "sim/memory/places.h"

typedef struct ExternUse {
    Stamp block;                           /* for which the rest holds */
    const PtxVariable *user, *overwritten; /* the array through which it was last used; or NULL */
    int line;                              /* that wrote over it */
} ExternUse;

static void use_byte(Sim *sim, const Op *op, unsigned lane, ExternUse *use)
{
    const PtxVariable *array = op->site->extern_array;
    if (use->block != sim->order.block_start)
        *use = (ExternUse){.block = sim->order.block_start};
    if (op->site->is_store && !op->site->is_atomic) {
        if (use->user != array) {
            use->overwritten = use->overwritten == array ? NULL : use->user;
            use->line = sim_line(sim);
        }
    } else if (use->overwritten == array) {
        REPORT(sim, FINDING_SHARED_ALIAS, use->line,
               "this store through %s lands on %s, which begins at the same address. On %s, %s "
               "then reads it as %s",
               name_of_variable(use->user).text, name_of_variable(array).text,
               position_words(sim_line(sim)).text, name_of_lane(sim, lane).text,
               name_of_variable(array).text);
        return;
    }
    use->user = array;
}

void run_extern_access(Sim *sim, const Op *op, Row *rows)
{
    SharedMemory *shared = &sim->shared;
    if (!shared->extern_uses)
        shared->extern_uses = memory_zeroed(shared->bytes + 1, sizeof(ExternUse));
    sim->op = op;
    FOR_EACH_BIT (lane, sim->lanes) {
        uint64_t offset = (uint32_t)shared_offset((uint32_t)access_address(op, rows, lane));
        for (uint64_t at = offset; at < offset + op->site->bytes && at < shared->bytes; at++)
            use_byte(sim, op, lane, &shared->extern_uses[at]);
    }
    access_handler(op, PTX_SHARED)(sim, op, rows);
}
