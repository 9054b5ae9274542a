#include "sim/run/nonfinite.h"

#include <fenv.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sim/memory/access.h"
#include "sim/memory/places.h"
#include "sim/run/makers.h"
#include "sim/run/sampling.h"

/* Searches may take so many steps, and one more for every few instructions that have run. */
enum { FREE_STEPS = 1 << 20, INSTRUCTIONS_PER_STEP = 8, MOST_MOVES = 6 };

/* The finding */

static bool is_logs_infinity(const Op *op)
{
    const uint64_t bits = op->check ? makers_constant(&op->check->routine->sources, op->in[0]) : 0;
    return op->form.mnemonic == DO_selp && bits >> (8 * type_bytes(op->form.type) - 1) & 1;
}

static const char *reason_of(Maker maker)
{
    if (maker.had_infinities)
        return "from infinities, as in inf - inf, 0 * inf or inf / inf";
    Mnemonic mnemonic = maker.op->form.mnemonic;
    switch (mnemonic) {
    case DO_div:
    case DO_rcp:
        return maker.is_nan ? "by dividing 0 by 0" : "by dividing by zero, or by almost zero";
    case DO_xor: return "by raising 0 to a negative power";
    case DO_sqrt:
    case DO_rsqrt:
        return maker.is_nan ? "from the root of a negative number"
                            : "by dividing by the root of zero";
    default:
        return maker.is_nan || mnemonic == DO_lg2 || is_logs_infinity(maker.op)
                   ? "from an argument that its function cannot take, as in log(0) or log(-1)"
                   : "because the result is too large for its type";
    }
}

static void report(Sim *sim, const Op *store, Maker maker, bool is_printed)
{
    struct FloatWatch *watch = sim->float_watch;
    const struct FloatCheck *check = store->check;
    if (maker.had_infinities && watch->has_reported)
        return; /* they are most likely the ones already reported */
    sim->op = store;
    watch->has_reported = *check->routine->has_finding = true;
    sim_report(sim, FINDING_NOT_FINITE, maker.line, "%s of block %s makes %s here, %s. It %s on %s",
               name_of_thread(sim, maker.thread).text, name_of_block(sim, sim->block.index).text,
               maker.is_nan ? "a NaN" : "an infinity", reason_of(maker),
               is_printed ? "is printed" : "reaches global memory",
               position_words(sim_line(sim)).text);
}

void nonfinite_report_overflow(Sim *sim, const Op *op, unsigned lane)
{
    sim->op = op;
    if (sampling_has_gaps(sim) || sim_repeats(sim, FINDING_NOT_FINITE, sim_line(sim)))
        return;
    sim->float_watch->has_reported = true;
    sim_report(sim, FINDING_NOT_FINITE, sim_line(sim),
               "%s makes an infinity here, because the sum is too large for its type",
               name_of_lane(sim, lane).text);
}

bool nonfinite_is(uint64_t bits, PtxType type)
{
    return type_is_float(type) &&
           is_nonfinite((uint32_t)(bits >> (type == PTX_F64 ? 32 : 0)), type);
}

/* The checks */

static bool is_watching(const Sim *sim, const Op *op, const Row *rows)
{
    const struct FloatWatch *watch = sim->float_watch;
    return rows == sim->frame->rows && /* junk's twins are not */
           !*op->check->routine->has_finding && !sampling_has_gaps(sim) &&
           watch->steps < FREE_STEPS + sim->spent / INSTRUCTIONS_PER_STEP;
}

static void follow_store(Sim *sim, const Op *op, Value value, uint32_t lanes)
{
    struct FloatWatch *watch = sim->float_watch;
    PtxSpace space = op->detail != PTX_GENERIC
                         ? (PtxSpace)op->detail
                         : address_space(access_address(op, sim->frame->rows, first_lane(lanes)));
    bool is_printed = space == PTX_LOCAL && op->check->feeds_printf;
    bool leaves_block = space == PTX_GLOBAL || is_printed;
    if (!leaves_block && watch->parked_in == sim->order.block_start)
        return;
    Maker maker = makers_find(sim, op->check->routine, value, lanes);
    if (!maker.op)
        return;
    sim->op = maker.op; /* a library's op has the line of the call that is under way */
    maker.line = maker.line ? maker.line : sim_line(sim);
    if (leaves_block) {
        report(sim, op, maker, is_printed);
    } else {
        watch->parked = maker;
        watch->parked_in = sim->order.block_start;
    }
}

VECTOR_HANDLER(check_store)
{
    const struct FloatCheck *check = op->check;
    bool may_be_made = !check->only_relays || sim->float_watch->parked_in == sim->order.block_start;
    for (unsigned i = 1; may_be_made && i < op->input_count; i++) {
        Value value = value_in(op->in[i], check->types[i]);
        uint32_t lanes = value.type ? nonfinite_lanes(rows, value) & sim->lanes : 0;
        if (lanes && is_watching(sim, op, rows))
            follow_store(sim, op, value, lanes);
    }
    check->run(sim, op, rows);
}

/* The lanes in which an op was handed such a value, constants aside. */
static uint32_t given_lanes(const Op *op, const Row *rows)
{
    if (!is_float_arithmetic(op))
        return makers_bad_arguments(op->check->routine, op, rows) |
               (op->form.mnemonic == DO_selp ? ~op_predicate(op, rows, 2) : 0);
    uint32_t lanes = 0;
    for (unsigned i = 0; i < op->input_count; i++)
        if (!makers_constant(&op->check->routine->sources, op->in[i]))
            lanes |= nonfinite_lanes(rows, value_in(op->in[i], op->input_types[i]));
    return lanes;
}

VECTOR_HANDLER(check_result)
{
    struct FloatCheck *check = op->check;
    Value result = result_of(op);
    bool overwrites = op->out[0] == op->in[0] || op->out[0] == op->in[1] || op->out[0] == op->in[2];
    uint32_t given = overwrites ? given_lanes(op, rows) : 0;
    check->run(sim, op, rows);
    uint32_t lanes = nonfinite_lanes(rows, result) & sim->lanes;
    if (!lanes || !is_watching(sim, op, rows))
        return;
    lanes &= ~(overwrites ? given : given_lanes(op, rows));
    if (!lanes)
        return;
    if (check->block_start != sim->order.block_start)
        memset(check->lanes, 0, sizeof check->lanes);
    check->block_start = sim->order.block_start;
    check->lanes[sim->warp->index] |= lanes;
    check->is_nan = is_nan(word_of(rows, result, first_lane(lanes)), result.type);
}

/* Choosing the ops */

static struct FloatCheck *add_check(WatchedRoutine *routine, Op *op, Handler handler)
{
    Handler *run = op->is_guarded ? &op->run_unguarded : &op->run;
    op->check = memory_zeroed(1, sizeof *op->check);
    *op->check = (struct FloatCheck){.run = *run, .routine = routine, .next = routine->checks};
    *run = handler;
    return routine->checks = op->check;
}

/* Looks back through moves for the type of the arithmetic that a register's value comes from. */
static PtxType computed_type(const WatchedRoutine *routine, RowIndex row, int moves,
                             bool *is_relayed)
{
    PtxType type = PTX_NO_TYPE;
    for (const Source *at = routine->sources.of_row[row]; at && !type && moves > 0; at = at->next) {
        const Op *op = at->op;
        Mnemonic mnemonic = op->form.mnemonic;
        if (is_float_arithmetic(op) || makers_can_fail(routine, op))
            return result_of(op).type;
        *is_relayed |= op->site && op->detail != PTX_GLOBAL;
        bool passes_on = mnemonic == DO_mov || mnemonic == DO_selp || mnemonic == DO_shfl;
        for (unsigned i = 0; passes_on && !type && i < op->input_count && i < 2; i++)
            type = computed_type(routine, op->in[i], moves - 1, is_relayed);
    }
    return type;
}

static bool prints_on(const Routine *routine, int line)
{
    for (size_t i = 0; i < routine->block_count; i++)
        for (const Op *op = routine->blocks[i].first; op < routine->blocks[i].end; op++)
            if (op->line == line && op->call && op->name && strcmp(op->name, "vprintf") == 0)
                return true;
    return false;
}

static void watch_store(WatchedRoutine *routine, Op *op)
{
    PtxType types[MOST_INPUTS] = {PTX_NO_TYPE}, stored = op->form.type;
    bool is_computed = false, is_relayed = false;
    if (stored == PTX_B32 || stored == PTX_B64)
        stored = stored == PTX_B32 ? PTX_F32 : PTX_F64;
    for (unsigned i = 1; i < op->input_count; i++) {
        PtxType type = computed_type(routine, op->in[i], MOST_MOVES, &is_relayed);
        bool fits = type && type_bytes(type) == op->site->element_bytes;
        types[i] = fits ? type : type_is_float(stored) ? stored : PTX_NO_TYPE;
        is_computed |= fits;
    }
    if (!is_computed && !(is_relayed && type_is_float(stored)))
        return;
    struct FloatCheck *check = add_check(routine, op, check_store());
    memcpy(check->types, types, sizeof types);
    check->only_relays = !is_computed;
    check->feeds_printf = op->detail != PTX_GLOBAL && prints_on(routine->sources.routine, op->line);
}

static bool has_float_arithmetic(const DecodedKernel *program)
{
    for (size_t i = 0; i < program->routine_count; i++)
        for (size_t k = 0; k < program->routines[i].op_count; k++)
            if (is_float_arithmetic(&program->routines[i].ops[k]))
                return true;
    return false;
}

static void watch_kernel(struct FloatWatch *watch, const DecodedKernel *program)
{
    bool *has_finding = NULL, computes = has_float_arithmetic(program);
    for (Routine *code = program->routines; code < program->routines + program->routine_count;
         code++) {
        WatchedRoutine *routine = memory_zeroed(1, sizeof *routine);
        has_finding = has_finding ? has_finding : &routine->is_reported;
        *routine = (WatchedRoutine){.sources = sources_find(code),
                                    .seen = memory_zeroed(code->row_count, sizeof(Seen)),
                                    .views = memory_zeroed(code->op_count, sizeof(LineView)),
                                    .has_finding = has_finding,
                                    .next = watch->routines};
        watch->routines = routine;
        for (size_t i = 0; computes && i < code->block_count; i++) {
            for (Op *op = code->blocks[i].first; op < code->blocks[i].dead; op++) {
                if (op->site && op->site->is_store && !op->site->is_async)
                    watch_store(routine, op);
                else if (makers_can_fail(routine, op))
                    add_check(routine, op, check_result());
            }
        }
    }
}

void nonfinite_start_launch(Sim *sim)
{
    if (!sim->options.finds_nonfinite)
        return;
    if (!sim->float_watch)
        sim->float_watch = memory_zeroed(1, sizeof *sim->float_watch);
    feclearexcept(FE_OVERFLOW);
    for (const WatchedRoutine *known = sim->float_watch->routines; known; known = known->next)
        if (known->sources.routine == sim->program->routines)
            return;
    watch_kernel(sim->float_watch, sim->program);
}

void nonfinite_free(Sim *sim)
{
    for (WatchedRoutine *routine = sim->float_watch ? sim->float_watch->routines : NULL, *later;
         routine; routine = later) {
        for (struct FloatCheck *check = routine->checks, *next; check; check = next) {
            next = check->next;
            free(check);
        }
        later = routine->next;
        sources_free(&routine->sources);
        free(routine->seen);
        free(routine->views);
        free(routine);
    }
    free(sim->float_watch);
}
