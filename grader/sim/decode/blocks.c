/* blocks.c: cuts a routine's ops into runs that lanes go through together. */
#include <stdlib.h>

#include "base/memory.h"
#include "sim/decode/decoder.h"
#include "sim/memory/access.h"
#include "sim/run/grid.h"
#include "sim/run/handlers.h"

static void link_block(Routine *routine, Block *block, const uint32_t *block_at)
{
    const Op *last = block->end - 1;
    block->last = last->flow == FLOW_ON ? NULL : last;
    if (last->flow == FLOW_ON || last->flow == FLOW_RESUME || last->is_guarded)
        block->next.to = block + 1;
    if (last->flow == FLOW_BRANCH)
        block->taken.to = &routine->blocks[block_at[last->detail]];
}

/* The last op is an unguarded return, so every other block has one after it. */
void blocks_cut(Routine *routine)
{
    bool *is_start = memory_zeroed(routine->op_count + 1, sizeof *is_start);
    uint32_t *block_at = memory_zeroed(routine->op_count, sizeof *block_at);
    is_start[0] = true;
    for (size_t i = 0; i < routine->op_count; i++) {
        is_start[i + 1] |= routine->ops[i].flow != FLOW_ON;
        if (routine->ops[i].flow == FLOW_BRANCH)
            is_start[routine->ops[i].detail] = true;
    }
    for (size_t i = 0; i < routine->op_count; i++) {
        if (is_start[i])
            APPEND(routine->blocks, routine->block_count)->first = &routine->ops[i];
        block_at[i] = (uint32_t)routine->block_count - 1;
        routine->blocks[block_at[i]].end = &routine->ops[i + 1];
    }
    for (size_t i = 0; i < routine->block_count; i++)
        link_block(routine, &routine->blocks[i], block_at);
    free(is_start);
    free(block_at);
}

static Handler handler_of_site(const Op *op)
{
    if (op->site->is_async)
        return run_async_store;
    if (op->site->may_join_grid)
        return run_unless_grid_barrier;
    if (op->site->byte_row)
        return run_partial_load;
    return op->site->extern_array ? run_extern_access : access_handler(op, (PtxSpace)op->detail);
}

static void finish_op(Block *block, Op *op)
{
    block->charge += op->surcharge;
    if (op->site) {
        op->run = handler_of_site(op);
        if (op->has_own_line && (op->detail == PTX_GLOBAL || op->detail == PTX_SHARED))
            block->access_line = block->access_line ? block->access_line : op->line;
    }
    if (op->is_guarded) {
        op->run_unguarded = op->run;
        op->run = run_guarded;
    }
}

static void finish_block(Block *block, const bool *is_live, Op *set_aside)
{
    size_t count = (size_t)(block->end - block->first), aside_count = 0;
    block->dead = block->first;
    block->charge = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        Op op = block->first[i];
        if (is_live[i] && op.flow == FLOW_ON) {
            finish_op(block, &op);
            *block->dead++ = op;
        } else {
            set_aside[aside_count++] = op;
        }
    }
    memcpy(block->dead, set_aside, aside_count * sizeof *set_aside);
}

void blocks_finish(Routine *routine, const bool *is_live)
{
    Op *set_aside = memory_resize(NULL, routine->op_count, sizeof *set_aside);
    for (Block *block = routine->blocks; block < routine->blocks + routine->block_count; block++)
        finish_block(block, is_live + (block->first - routine->ops), set_aside);
    free(set_aside);
}
