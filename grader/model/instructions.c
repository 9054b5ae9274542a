/* instructions.c: finds the machine instructions that each op of a kernel becomes, and its loops.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "model/code.h"

/* In machine instructions: what ptxas makes conditional rather than jump over, and unrolls. */
enum { MOST_CONDITIONAL = 24, MOST_UNROLLED = 48, IN_A_DIVISION = 12 };
enum { VARIETY_PASSES = 4 };

typedef struct {
    const Op *writer, *reader; /* the last of each */
    const Block *written_in;
    uint32_t writes, reads;
    bool varies;         /* from lane to lane */
    bool has_other_uses; /* than as a term of an integer sum or as an address */
    bool outlives_block, has_divided;
} RowFacts;

typedef struct {
    RoutineCode *code;
    RowFacts *rows;
    const KernelResources *resources;
} Reading;

#define FOR_EACH_LIVE_OP(op, block)                                               \
    for (const Op *op = (block)->first; (op) < (block)->end; (op)++) /* NOLINT */ \
        if ((op) < (block)->dead || (op) == (block)->last)

static bool is_integer_sum(const Op *op)
{
    return (op->form.mnemonic == DO_add || op->form.mnemonic == DO_sub) && !op->site &&
           !type_is_float(op->form.type);
}

static bool is_logic(const Op *op)
{
    Mnemonic name = op->form.mnemonic;
    return !op->site && (name == DO_and || name == DO_or || name == DO_xor || name == DO_not);
}

static bool reads_special(const Op *op)
{
    return op->input_count == 0 && op->output_count > 0 && !op->loads_parameter;
}

static void note_read(RowFacts *row, const Op *op, const Block *block, bool is_term)
{
    row->reader = op;
    row->reads++;
    row->has_other_uses |= !is_term;
    row->outlives_block |= row->written_in != block;
}

static void note_uses(const Reading *reading, const Block *block)
{
    FOR_EACH_LIVE_OP(op, block)
    {
        for (unsigned i = 0; i < op->input_count; i++)
            note_read(&reading->rows[op->in[i]], op, block, op->site ? i == 0 : is_integer_sum(op));
        if (op->is_guarded)
            note_read(&reading->rows[op->guard], op, block, false);
        for (unsigned i = 0; i < op->output_count; i++) {
            RowFacts *row = &reading->rows[op->out[i]];
            row->writer = op;
            row->written_in = block;
            row->writes++;
        }
    }
}

/* Each pass over the code follows the values through one more turn of a loop. */
static void note_variety(const Reading *reading, const Block *block)
{
    FOR_EACH_LIVE_OP(op, block)
    {
        bool varies = op->site || op->flow != FLOW_ON || op->reads_lane;
        for (unsigned i = 0; i < op->input_count; i++)
            varies |= reading->rows[op->in[i]].varies;
        for (unsigned i = 0; i < op->output_count; i++)
            reading->rows[op->out[i]].varies |= varies;
    }
}

static bool is_constant(const Reading *reading, RowIndex row)
{
    return reading->rows[row].writes == 0;
}

static OpCost costs(InstructionKind kind, unsigned count)
{
    return (OpCost){.kind = kind, .count = (uint8_t)count};
}

static OpCost cost_of_access(const Reading *reading, const Op *op)
{
    const Site *site = op->site;
    const RowFacts *address = &reading->rows[op->in[0]];
    if (op->detail == PTX_CONST && !address->varies) /* it is read like a parameter */
        return costs(KIND_PLAIN, address->writes > 0);
    bool is_register = op->detail == PTX_LOCAL && reading->resources->stack_bytes == 0;
    if (site->is_free && site->is_store && op->form.space == PTX_PARAM)
        return costs(KIND_PLAIN, (site->bytes + 3) / 4); /* into a register that the call knows */
    if (site->is_free || is_register || !site->fused_requests)
        return costs(KIND_ACCESS, 0);
    OpCost cost = costs(KIND_ACCESS, site->fused_requests);
    bool counts_in_shared = op->detail == PTX_SHARED && HAS(&op->form, add) &&
                            is_constant(reading, op->in[1]) && !reading->rows[op->out[0]].reads;
    cost.is_joined_by_warp = site->is_atomic && (counts_in_shared || !address->varies) &&
                             !type_is_float(op->form.type) && !HAS(&op->form, cas) &&
                             !HAS(&op->form, exch);
    return cost;
}

static OpCost cost_of_conversion(const Op *op)
{
    PtxType to = op->form.type, from = op->form.source_type;
    if (!type_is_float(to) && !type_is_float(from))
        return costs(KIND_INTEGER, type_bytes(from) < type_bytes(to) && type_is_signed(from));
    bool is_quick = type_bytes(to) <= 4 && type_bytes(from) <= 4 && type_is_float(to) &&
                    !op->form.rounds_to_integer;
    return costs(is_quick ? KIND_INTEGER : KIND_SPECIAL, 1);
}

static OpCost cost_of_float(const Op *op)
{
    const Form *form = &op->form;
    bool is_double = form->type == PTX_F64, is_rough = HAS(form, approx) || HAS(form, full);
    switch (form->mnemonic) {
    case DO_neg:
    case DO_abs: return costs(KIND_FLOAT, 0);
    case DO_div:
    case DO_rcp:
    case DO_sqrt:
        if (is_rough)
            return costs(KIND_SPECIAL, HAS(form, ftz) ? 1 : 3);
        return costs(is_double                  ? KIND_DOUBLE_DIVIDE
                     : form->mnemonic == DO_div ? KIND_FLOAT_DIVIDE
                                                : KIND_FLOAT_ROOT,
                     1);
    case DO_rsqrt:
    case DO_ex2:
    case DO_lg2: /* without .ftz, tiny values are scaled before and after */
        return is_double && !HAS(form, ftz) ? costs(KIND_DOUBLE_DIVIDE, 1)
                                            : costs(KIND_SPECIAL, HAS(form, ftz) ? 1 : 4);
    case DO_sin:
    case DO_cos:
    case DO_tanh: return costs(KIND_SPECIAL, 2);
    case DO_add:
    case DO_sub:
    case DO_mul:
    case DO_mad:
    case DO_fma: return costs(is_double ? KIND_DOUBLE : KIND_FLOAT, 1);
    case DO_selp: return costs(KIND_INTEGER, is_double ? 2 : 1);
    default: return costs(is_double ? KIND_DOUBLE : KIND_INTEGER, 1);
    }
}

static OpCost cost_of_integer(const Reading *reading, const Op *op)
{
    const Form *form = &op->form;
    bool is_long = type_bytes(form->type) == 8;
    switch (form->mnemonic) {
    case DO_div:
    case DO_rem:
        if (is_constant(reading, op->in[1]))
            return costs(KIND_MULTIPLY, is_long ? 8 : 3);
        if (!is_long && reading->rows[op->in[1]].has_divided) /* its reciprocal is known */
            return costs(KIND_INTEGER, 9);
        reading->rows[op->in[1]].has_divided = reading->rows[op->in[1]].writes == 1;
        return costs(is_long ? KIND_LONG_DIVIDE : KIND_DIVIDE, 1);
    case DO_mul:
    case DO_mad: return costs(KIND_MULTIPLY, is_long ? 4 : HAS(form, hi) ? 2 : 1);
    case DO_add:
    case DO_sub:
    case DO_shl: return costs(KIND_PLAIN, is_long ? 2 : 1);
    case DO_popc:
    case DO_clz:
    case DO_bfind:
    case DO_brev: return costs(KIND_SPECIAL, is_long ? 3 : 1);
    default: return costs(KIND_INTEGER, form->type == PTX_PRED ? 0 : is_long ? 2 : 1);
    }
}

/* Where two paths give a variable different values, one that is already in use has to be moved. */
static bool needs_move(const Reading *reading, const Op *op)
{
    const RowFacts *from = &reading->rows[op->in[0]];
    return reading->rows[op->out[0]].writes > 1 &&
           (from->writes == 0 || (from->outlives_block && from->reads > 1));
}

static OpCost cost_alone(const Reading *reading, const Op *op)
{
    Mnemonic name = op->form.mnemonic;
    if (op->site)
        return cost_of_access(reading, op);
    if (name == DO_cp && !op->is_instruction) /* a copy fills in its zeros by itself */
        return costs(KIND_PLAIN, 0);
    if (op->loads_parameter || reads_special(op))
        return costs(KIND_PARAMETER, 1);
    if ((name == DO_bar || name == DO_barrier) && !HAS(&op->form, warp))
        return costs(KIND_BARRIER, 1);
    if (name == DO_shfl || name == DO_redux || name == DO_match)
        return costs(KIND_SHUFFLE, 1);
    if (name == DO_bra || name == DO_call || op->flow == FLOW_END)
        return costs(KIND_BRANCH, 1);
    if (name == DO_mov)
        return costs(KIND_PLAIN, needs_move(reading, op));
    if (name == DO_cvt)
        return cost_of_conversion(op);
    return type_is_float(op->form.type) ? cost_of_float(op) : cost_of_integer(reading, op);
}

/* The op that made an input, if it has not taken another op in itself. */
static OpCost *maker_of(const Reading *reading, const Op *op, unsigned input, const Op **maker)
{
    const RowFacts *row = &reading->rows[op->in[input]];
    *maker = row->writes == 1 && row->writer < op ? row->writer : NULL;
    return *maker ? &reading->code->costs[*maker - reading->code->routine->ops] : NULL;
}

/* One instruction multiplies or shifts and then adds; adds three terms; or combines three masks. */
static void fold_inputs(const Reading *reading, const Op *op, bool *has_folded)
{
    const Op *ops = reading->code->routine->ops, *maker;
    OpCost *own = &reading->code->costs[op - ops];
    for (unsigned i = 0; i < op->input_count && !has_folded[op - ops]; i++) {
        OpCost *made = maker_of(reading, op, i, &maker);
        const RowFacts *row = &reading->rows[op->in[i]];
        if (!made || has_folded[maker - ops] || type_is_float(maker->form.type) || maker->site)
            continue;
        bool multiplies = maker->form.mnemonic == DO_mul && type_bytes(maker->form.type) < 8 &&
                          !HAS(&maker->form, hi);
        bool shifts = maker->form.mnemonic == DO_shl && is_constant(reading, maker->in[1]);
        bool offsets = is_integer_sum(maker) && is_constant(reading, maker->in[1]);
        if (is_integer_sum(op) && (multiplies || shifts) && !row->has_other_uses)
            *own = multiplies ? costs(KIND_MULTIPLY, 1) : *own;
        else if (!(op->site && i == 0 && offsets && !row->has_other_uses) &&
                 !(row->reads == 1 && ((is_integer_sum(op) && is_integer_sum(maker)) ||
                                       (is_logic(op) && is_logic(maker)))))
            continue;
        own->kind = own->kind == KIND_PLAIN ? KIND_INTEGER : own->kind;
        made->count = 0;
        has_folded[op - ops] = true;
    }
}

static unsigned instructions_in(const RoutineCode *code, const Block *block)
{
    unsigned count = 0;
    FOR_EACH_LIVE_OP(op, block)
    count += kind_branches(code_cost(code, op)->kind)   ? MOST_UNROLLED
             : code_cost(code, op)->kind == KIND_DIVIDE ? IN_A_DIVISION
                                                        : code_cost(code, op)->count;
    return count;
}

/* Whether the loop that is this one block counts by a constant up to a fixed end. */
static bool mark_counter(const Reading *reading, const Block *block)
{
    const Op *test = reading->rows[block->last->guard].writer;
    if (!test || test->form.mnemonic != DO_setp || test < block->first || test >= block->end)
        return false;
    int counters = 0;
    for (unsigned i = 0; i < 2; i++) {
        bool changes = false, counts = false;
        FOR_EACH_LIVE_OP(op, block)
        {
            if (!op->output_count || op->out[0] != test->in[i])
                continue;
            changes = true;
            counts = is_integer_sum(op) && (is_constant(reading, op->in[1]) || op == test);
        }
        counters += counts ? 1 : changes ? 2 : 0;
    }
    FOR_EACH_LIVE_OP(op, block)
    reading->code->costs[op - reading->code->routine->ops].steers_loop =
        op == test ||
        (is_integer_sum(op) && op->out[0] == op->in[0] && is_constant(reading, op->in[1]));
    return counters == 1;
}

static bool is_short_jump(const RoutineCode *code, const Block *block)
{
    unsigned skipped = 0;
    for (const Block *next = block + 1; next < block->taken.to; next++) {
        skipped += instructions_in(code, next);
        if (skipped > MOST_CONDITIONAL ||
            (next->last && (next->last->flow != FLOW_BRANCH || next->taken.to <= next)))
            return false;
    }
    return block->taken.to > block;
}

static void read_block(const Reading *reading, const Block *block, BlockCode *blocks)
{
    BlockCode *own = &blocks[block->number];
    const Op *last = block->last;
    own->routine = reading->code;
    if (!last || last->flow != FLOW_BRANCH) {
        InstructionKind kind = last ? code_cost(reading->code, last)->kind : KIND_PLAIN;
        own->may_go_on = kind != KIND_BARRIER && kind != KIND_BRANCH;
        return;
    }
    blocks[block->taken.to->number].starts_loop |= block->taken.to <= block;
    own->may_go_on = is_short_jump(reading->code, block);
    for (const Block *next = block + 1; own->may_go_on && next < block->taken.to; next++)
        own->skipped += instructions_in(reading->code, next);
    own->is_unrolled = block->taken.to == block && last->is_guarded &&
                       instructions_in(reading->code, block) <= MOST_UNROLLED &&
                       mark_counter(reading, block);
    for (const Op *op = block->first; op < block->end; op++)
        own->is_unrolled &= !op->forbids_unrolling;
}

static void read_routine(KernelCode *kernel, RoutineCode *code)
{
    const Routine *routine = code->routine;
    const Block *end = routine->blocks + routine->block_count;
    Reading reading = {code, memory_zeroed(routine->row_count, sizeof(RowFacts)),
                       kernel->resources};
    bool *has_folded = memory_zeroed(routine->op_count, sizeof *has_folded);
    code->costs = memory_zeroed(routine->op_count, sizeof *code->costs);
    code->slots = memory_zeroed(routine->row_count, sizeof *code->slots);
    for (const Block *block = routine->blocks; block < end; block++)
        note_uses(&reading, block);
    for (int pass = 0; pass < VARIETY_PASSES; pass++)
        for (const Block *block = routine->blocks; block < end; block++)
            note_variety(&reading, block);
    for (const Block *block = routine->blocks; block < end; block++) {
        FOR_EACH_LIVE_OP(op, block)
        {
            code->costs[op - routine->ops] = cost_alone(&reading, op);
            fold_inputs(&reading, op, has_folded);
            if (op->site)
                kernel->site_costs[op->site->number] = code_cost(code, op);
        }
    }
    for (const Block *block = routine->blocks; block < end; block++) {
        read_block(&reading, block, kernel->blocks);
        FOR_EACH_LIVE_OP(op, block)
        kernel->instructions += code_cost(code, op)->count;
        uint32_t ops = (uint32_t)(block->end - block->first);
        kernel->slot_count = ops > kernel->slot_count ? ops : kernel->slot_count;
    }
    for (size_t row = FIXED_ROWS; row < routine->row_count; row++)
        if (reading.rows[row].outlives_block && reading.rows[row].writes)
            code->slots[row] = kernel->kept_slots++;
    free(has_folded);
    free(reading.rows);
}

KernelCode *code_read(const DecodedKernel *kernel, const KernelResources *resources,
                      const CardProfile *card)
{
    KernelCode *code = memory_zeroed(1, sizeof *code);
    *code = (KernelCode){kernel,
                         resources,
                         card,
                         memory_zeroed(kernel->routine_count, sizeof(RoutineCode)),
                         memory_zeroed(kernel->block_count, sizeof(BlockCode)),
                         memory_zeroed(kernel->site_count, sizeof(OpCost *)),
                         .kept_slots = 1};
    for (size_t i = 0; i < kernel->routine_count; i++) {
        code->routines[i].routine = &kernel->routines[i];
        read_routine(code, &code->routines[i]);
    }
    code->slot_count += code->kept_slots + MOST_STRETCH_OPS;
    code->routine_count = kernel->routine_count;
    return code;
}

void code_free(KernelCode *code)
{
    if (!code)
        return;
    for (size_t i = 0; i < code->routine_count; i++) {
        free(code->routines[i].costs);
        free(code->routines[i].slots);
    }
    for (size_t i = 0; i < code->stretch_count; i++) {
        free(code->stretches[i]->steps);
        free(code->stretches[i]->results);
        free(code->stretches[i]);
    }
    free(code->stretches);
    free(code->routines);
    free(code->blocks);
    free(code->site_costs);
    free(code);
}
