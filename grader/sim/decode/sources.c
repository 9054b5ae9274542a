#include "sim/decode/sources.h"

#include <stdlib.h>

#include "base/memory.h"

/* A search from some rows back through the ops that feed them. */
typedef struct {
    const Sources *sources;
    bool *is_reached;
    RowIndex *pending;
    size_t pending_count;
} Walk;

static Walk walk_start(const Sources *sources)
{
    size_t rows = sources->routine->row_count;
    return (Walk){sources, memory_zeroed(rows, sizeof(bool)), memory_zeroed(rows, sizeof(RowIndex)),
                  0};
}

static void walk_reach(Walk *walk, RowIndex row)
{
    if (!walk->is_reached[row])
        walk->pending[walk->pending_count++] = row;
    walk->is_reached[row] = true;
}

static void walk_reach_inputs(Walk *walk, const Op *op)
{
    for (unsigned i = 0; i < op->input_count; i++)
        walk_reach(walk, op->in[i]);
    walk_reach(walk, op->guard);
}

static void walk_run(Walk *walk, void (*visit)(Walk *, Op *, void *), void *context)
{
    while (walk->pending_count > 0) {
        RowIndex row = walk->pending[--walk->pending_count];
        for (const Source *source = walk->sources->of_row[row]; source; source = source->next)
            visit(walk, source->op, context);
    }
}

static void walk_end(Walk *walk)
{
    free(walk->is_reached);
    free(walk->pending);
}

static void keep_alive(Walk *walk, Op *op, void *is_live)
{
    ((bool *)is_live)[op - walk->sources->routine->ops] = true;
    walk_reach_inputs(walk, op);
}

/* ptxas drops what nothing uses, so a dead load is neither traffic nor a fault. */
static void find_live_ops(const Sources *sources)
{
    Op *ops = sources->routine->ops, *end = ops + sources->routine->op_count;
    Walk walk = walk_start(sources);
    for (Op *op = ops; op < end; op++)
        if (op->has_effect || op->flow != FLOW_ON)
            keep_alive(&walk, op, sources->is_live);
    walk_run(&walk, keep_alive, sources->is_live);
    for (Op *op = ops; op < end; op++)
        for (unsigned i = 0; op->site && !op->has_effect && i < op->output_count; i++)
            if (!walk.is_reached[op->out[i]])
                op->site->used_elements &= (uint8_t) ~(1U << i);
    walk_end(&walk);
}

Sources sources_find(Routine *routine)
{
    Sources sources = {
        .routine = routine,
        .of_row = memory_zeroed(routine->row_count, sizeof(Source *)),
        .storage = memory_zeroed(routine->op_count * MOST_OUTPUTS, sizeof(Source)),
        .constant_at = memory_zeroed(routine->row_count, sizeof(Constant *)),
        .is_live = memory_zeroed(routine->op_count, sizeof(bool)),
    };
    Source *source = sources.storage;
    for (Op *op = routine->ops; op < routine->ops + routine->op_count; op++) {
        for (unsigned i = 0; i < op->output_count; i++) {
            *source = (Source){op, sources.of_row[op->out[i]]};
            sources.of_row[op->out[i]] = source++;
        }
    }
    for (size_t i = 0; i < routine->constant_count; i++)
        sources.constant_at[routine->constants[i].row] = &routine->constants[i];
    find_live_ops(&sources);
    return sources;
}

void sources_free(Sources *sources)
{
    free(sources->of_row);
    free(sources->storage);
    free(sources->constant_at);
    free(sources->is_live);
}

static void reach_inputs(Walk *walk, Op *op, void *unused)
{
    (void)unused;
    walk_reach_inputs(walk, op);
}

void sources_mark_inputs(const Sources *sources, bool *is_marked)
{
    Walk walk = walk_start(sources);
    for (RowIndex row = 0; row < sources->routine->row_count; row++)
        if (is_marked[row])
            walk_reach(&walk, row);
    walk_run(&walk, reach_inputs, NULL);
    memcpy(is_marked, walk.is_reached, sources->routine->row_count * sizeof *is_marked);
    walk_end(&walk);
}

static const Op *only_source(const Sources *sources, RowIndex row)
{
    const Source *source = sources->of_row[row];
    return source && !source->next && !source->op->is_guarded ? source->op : NULL;
}

RowIndex sources_base(const Sources *sources, RowIndex row, uint64_t *offset)
{
    enum { MOST_STEPS = 16 };
    for (int step = 0; step < MOST_STEPS; step++) {
        const Op *op = only_source(sources, row);
        if (!op || op->site || op->output_count != 1 || type_is_float(op->form.type))
            break;
        const Constant *addend =
            op->form.mnemonic == DO_add ? sources->constant_at[op->in[1]] : NULL;
        bool copies = op->form.mnemonic == DO_mov && op->input_count == 1;
        /* A row that is written twice may have changed since this op read it. */
        if ((!copies && (!addend || addend->space != PTX_GENERIC)) ||
            (!only_source(sources, op->in[0]) && !sources->constant_at[op->in[0]]))
            break;
        *offset += copies ? 0 : addend->value;
        row = op->in[0];
    }
    return row;
}

static void mark_poll(Walk *walk, Op *op, void *unused)
{
    (void)unused;
    if (op->site)
        op->site->is_poll = op->has_effect;
    else
        walk_reach_inputs(walk, op);
}

void sources_mark_sites(const Sources *sources)
{
    const Routine *routine = sources->routine;
    Walk walk = walk_start(sources);
    for (size_t i = 0; i < routine->block_count; i++)
        if (routine->blocks[i].decides_loop && routine->blocks[i].last)
            walk_reach(&walk, routine->blocks[i].last->guard);
    walk_run(&walk, mark_poll, NULL);
    walk_end(&walk);
    for (const Op *op = routine->ops; op < routine->ops + routine->op_count; op++) {
        uint64_t offset = 0;
        if (op->site && op->form.space == PTX_PARAM)
            op->site->is_free |= !!sources->constant_at[sources_base(sources, op->in[0], &offset)];
    }
}

/* Whether a value comes, in a few steps, from a load of the place that `store` writes. Setting or
 * clearing fixed bits gives the same result in any order, so that does not count. */
static bool derives_from_place(const Sources *sources, RowIndex row, const Op *store, int steps)
{
    const Op *op = steps > 0 ? only_source(sources, row) : NULL;
    if (!op)
        return false;
    if (op->site) {
        uint64_t offset = op->site->offset, own_offset = store->site->offset;
        return !op->site->is_store &&
               sources_base(sources, op->in[0], &offset) ==
                   sources_base(sources, store->in[0], &own_offset) &&
               offset == own_offset;
    }
    if ((op->form.mnemonic == DO_or || op->form.mnemonic == DO_and) &&
        sources->constant_at[op->in[1]])
        return false;
    for (unsigned i = 0; i < op->input_count; i++)
        if (derives_from_place(sources, op->in[i], store, steps - 1))
            return true;
    return false;
}

void sources_mark_updates(const Sources *sources)
{
    enum { MOST_STEPS = 5 };
    const Routine *routine = sources->routine;
    for (const Op *op = routine->ops; op < routine->ops + routine->op_count; op++)
        if (op->site && op->site->touch == TOUCH_ATOMIC_WRITE && !op->site->is_atomic)
            op->site->is_update = derives_from_place(sources, op->in[1], op, MOST_STEPS);
}

/* Each row gets the one extern array that its value comes from, or `several`. */
void sources_mark_extern_arrays(const Sources *sources)
{
    enum { MOST_ROUNDS = 16 };
    static const PtxVariable several;
    const Routine *routine = sources->routine;
    const PtxVariable **arrays = memory_zeroed(routine->row_count, sizeof(PtxVariable *));
    for (int round = 0; round < MOST_ROUNDS; round++) {
        for (const Op *op = routine->ops; op < routine->ops + routine->op_count; op++) {
            const PtxVariable *found = op->extern_array;
            for (unsigned i = 0; i <= (op->site ? 0U : op->input_count); i++) {
                const PtxVariable *more = arrays[op->site ? op->in[0]
                                                 : i      ? op->in[i - 1]
                                                          : op->out[0]];
                found = !found ? more : more && more != found ? &several : found;
            }
            if (op->site && op->detail == PTX_SHARED)
                op->site->extern_array = found == &several ? NULL : found;
            else if (!op->site && op->output_count)
                arrays[op->out[0]] = found;
        }
    }
    free(arrays);
}

/* Only a 64-bit value can carry a pointer. */
static void follow_pointer(Walk *walk, Op *op, void *context)
{
    Reach *reach = context;
    bool is_wide = type_bytes(op->form.type) == 8;
    bool packs = op->form.mnemonic == DO_mov && op->input_count > 1;
    if (op->loads_parameter) {
        for (unsigned i = 0; is_wide && i < op->output_count; i++)
            *APPEND(reach->parameters, reach->parameter_count) = op->detail + 8 * i;
    } else if (op->site || packs) {
        reach->is_anywhere |= is_wide;
    } else {
        FOR_EACH_BIT (input, op->wide_inputs)
            walk_reach(walk, op->in[input]);
    }
}

static void find_reach(const Sources *sources, Reach *reach, bool of_writes)
{
    const Routine *routine = sources->routine;
    Walk walk = walk_start(sources);
    for (const Op *op = routine->ops; op < routine->ops + routine->op_count; op++)
        if (op->site && (of_writes ? op->site->is_store : !op->site->is_atomic) &&
            op->detail <= PTX_GLOBAL)
            walk_reach(&walk, op->in[0]);
    walk_run(&walk, follow_pointer, reach);
    walk_end(&walk);
}

void sources_note_writes(const Sources *sources, DecodedKernel *program)
{
    find_reach(sources, &program->writes, true);
    find_reach(sources, &program->plain_accesses, false);
}
