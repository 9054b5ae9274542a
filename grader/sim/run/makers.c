#include "sim/run/makers.h"

#include <fenv.h>

#include "base/memory.h"

enum { MOST_DEPTH = 2000, MOST_FUNCTION_OPS = 400, FEWEST_TERMS = 4 };

/* Ops that can fail */

uint64_t makers_constant(const Sources *sources, RowIndex row)
{
    const Source *only = sources->of_row[row];
    if (only && !only->next && only->op->form.mnemonic == DO_mov && only->op->input_count == 1)
        row = only->op->in[0];
    return sources->constant_at[row] ? sources->constant_at[row]->value : 0;
}

static bool is_infinity(uint64_t bits, PtxType type, bool is_negative)
{
    return type == PTX_F64 ? bits == (UINT64_C(0x7ff) | (unsigned)is_negative << 11) << 52
                           : (uint32_t)bits == (0xffU | (unsigned)is_negative << 8) << 23;
}

/* CUDA's log and exp answer a bad argument with x * inf + inf, or with x + inf. */
static bool adds_infinity(const Sources *sources, const Op *op)
{
    return (op->form.mnemonic == DO_fma || op->form.mnemonic == DO_add) &&
           is_float_arithmetic(op) &&
           is_infinity(makers_constant(sources, op->in[op->input_count - 1]), op->form.type, false);
}

static bool is_load(const Op *op)
{
    return op->site || op->loads_parameter;
}

/* What a call on the line returns is not. */
static bool is_from_outside(const Op *op, Position line)
{
    return op->loads_parameter || (op->site && op->form.space != PTX_PARAM) ||
           (op->line && op->line != line);
}

/* Takes the row if it is a float that comes from outside the line. */
static void add_argument(LineView *view, const Sources *sources, RowIndex row, Position line)
{
    const Source *source = sources->of_row[row];
    while (source && !is_from_outside(source->op, line))
        source = source->next;
    if (!source || makers_constant(sources, row))
        return;
    for (unsigned i = 0; i < view->argument_count; i++)
        if (view->arguments[i].row == row)
            return;
    const Op *from = source->op;
    const PtxType type = is_load(from) ? from->form.type : from->output_types[0];
    if (type_is_float(type) && view->argument_count < COUNT_OF(view->arguments))
        view->arguments[view->argument_count++] = value_in(row, type);
}

/* It is not the one that NAN stands for. */
static bool is_librarys_nan(uint64_t bits, PtxType type)
{
    return type_is_float(type) && bits == (type == PTX_F64 ? UINT64_C(0xfff8) << 48 : INT32_MAX);
}

static bool is_librarys_own(const Sources *sources, const Op *op)
{
    return op->call ? op->name && text_starts_with(op->name, "__internal_")
                    : op->input_count &&
                          is_librarys_nan(makers_constant(sources, op->in[0]), op->form.type);
}

/* A math function shows in its polynomial, its NaN, or its call of one of CUDA's helpers. */
static const LineView *view_line(const WatchedRoutine *routine, const Op *op)
{
    const Sources *sources = &routine->sources;
    const Op *ops = sources->routine->ops;
    const ptrdiff_t own = op - ops;
    LineView *view = &routine->views[own];
    if (view->is_known)
        return view;
    unsigned terms = 0;
    for (ptrdiff_t at = own + MOST_FUNCTION_OPS; at >= 0 && at > own - MOST_FUNCTION_OPS; at--) {
        if (at >= (ptrdiff_t)sources->routine->op_count || ops[at].line != op->line)
            continue;
        const Op *other = &ops[at];
        terms += other->form.mnemonic == DO_fma && makers_constant(sources, other->in[2]);
        view->calls_math |= terms >= FEWEST_TERMS || is_librarys_own(sources, other);
        for (unsigned i = 0; at <= own && !other->site && i < other->input_count; i++)
            add_argument(view, sources, other->in[i], op->line);
    }
    view->is_known = true;
    return view;
}

uint32_t makers_bad_arguments(const WatchedRoutine *routine, const Op *op, const Row *rows)
{
    const LineView *view = view_line(routine, op);
    uint32_t lanes = 0;
    for (unsigned i = 0; view->calls_math && i < view->argument_count; i++)
        lanes |= nonfinite_lanes(rows, view->arguments[i]);
    return lanes;
}

/* Overflow and underflow share one test, and then a selection picks 0 or inf. */
static uint64_t larger_constant(const Sources *sources, RowIndex row)
{
    const Source *only = sources->of_row[row];
    bool picks = only && !only->next && only->op->form.mnemonic == DO_selp &&
                 sources->constant_at[only->op->in[0]];
    return makers_constant(sources, picks ? only->op->in[1] : row);
}

/* Whether a selection's first input is a math function's answer to a bad argument. Their -inf is
 * log's, which replaces x * inf + inf. */
static bool selects_failure(const WatchedRoutine *routine, const Op *op)
{
    const Sources *sources = &routine->sources;
    if (op->form.mnemonic != DO_selp || !type_is_float(op->form.type))
        return false;
    const uint64_t bits = larger_constant(sources, op->in[0]);
    for (const Source *other = sources->of_row[op->in[1]]; other; other = other->next)
        if (is_infinity(bits, op->form.type, true) && other->op->form.mnemonic == DO_fma &&
            adds_infinity(sources, other->op))
            return true;
    return is_librarys_nan(bits, op->form.type) ||
           (is_infinity(bits, op->form.type, false) && view_line(routine, op)->calls_math);
}

bool makers_can_fail(const WatchedRoutine *routine, const Op *op)
{
    const Sources *sources = &routine->sources;
    if (op->form.mnemonic == DO_xor && op->form.type == PTX_B32) /* so powf turns 0 into inf */
        return is_infinity(makers_constant(sources, op->in[1]), PTX_F32, false) &&
               view_line(routine, op)->calls_math;
    if (!is_float_arithmetic(op))
        return selects_failure(routine, op);
    switch (op->form.mnemonic) {
    case DO_div:
    case DO_rcp:
    case DO_sqrt:
    case DO_rsqrt:
    case DO_lg2:
    case DO_ex2: return true;
    case DO_mul:
    case DO_fma: { /* expf ends in a product, which is where it overflows */
        const Source *factor = sources->of_row[op->in[0]];
        if (factor && factor->op->form.mnemonic == DO_ex2)
            return true;
        break;
    }
    default: break;
    }
    return adds_infinity(sources, op);
}

/* The search */

typedef struct {
    Sim *sim;
    const WatchedRoutine *routine;
    const Row *rows;
    bool follows_all;   /* rather than only the registers that still hold such a value */
    bool met_given;     /* a constant or an input has the value too */
    Maker suspect;      /* arithmetic in a loop that has the value, and may have overflowed */
    Position math_line; /* that the search is inside, or 0 */
    bool met_failure;   /* there: a constant with which a math function gives up */
    unsigned depth;
} Search;

static Maker search_value(Search *search, Value value, uint32_t lanes);

static Maker made_by(const Search *search, const Op *op, Value result, uint32_t lanes)
{
    unsigned lane = first_lane(lanes);
    return (Maker){op, sim_thread(search->sim, lane),
                   is_nan(word_of(search->rows, result, lane), result.type), false, 0};
}

/* Several ops may write one register, and only the one that ran gives what it holds. */
static bool gives_its_result(const Row *rows, const Op *op, unsigned lane)
{
    Value result = result_of(op);
    Form form = op->form;
    form.type = type_of_halves(form.type);
    for (unsigned shift = 0; shift <= (float_masks[result.type].is_pair ? 16U : 0U); shift += 16) {
        uint64_t in[MOST_INPUTS] = {0};
        for (unsigned i = 0; i < op->input_count; i++) {
            PtxType type = type_of_halves(op->input_types[i]);
            uint64_t bits = op_input(op, rows, i, lane) >> (type != op->input_types[i] ? shift : 0);
            uint64_t sign = (uint64_t)(op->negated_inputs >> i & 1)
                            << ((8 * type_bytes(type) - 1) & 63);
            in[i] = extend(bits, type_bytes(type), type_is_signed(type)) ^ sign;
        }
        Values values = {in[0], in[1], in[2], in[3], 0};
        uint64_t bits = op->evaluate(form.mnemonic == DO_cvt ? &op->form : &form, &values);
        uint32_t word = (uint32_t)(bits >> 32 * result.half);
        if (is_nonfinite(word, result.type) &&
            is_nan(word, result.type) == is_nan(word_of(rows, result, lane), result.type))
            return true;
    }
    return false;
}

/* An infinity is made from finite numbers, and a NaN from anything but another. */
static Maker blame_arithmetic(Search *search, const Op *op, uint32_t lanes)
{
    const Row *rows = search->rows;
    FOR_EACH_BIT (lane, lanes) {
        Maker maker = made_by(search, op, result_of(op), 1U << lane);
        bool had_nan = false;
        for (unsigned i = 0; i < op->input_count; i++) {
            Value input = value_in(op->in[i], op->input_types[i]);
            if (!type_is_float(input.type))
                continue;
            had_nan |= is_nan(word_of(rows, input, lane), input.type);
            maker.had_infinities |= is_nonfinite(word_of(rows, input, lane), input.type);
        }
        bool is_new = maker.had_infinities ? maker.is_nan && !had_nan : !op->check;
        if (is_new && gives_its_result(rows, op, lane))
            return maker;
    }
    return (Maker){0};
}

static Maker search_arithmetic(Search *search, const Op *op, uint32_t lanes)
{
    Mnemonic mnemonic = op->form.mnemonic;
    for (unsigned i = 0; i < op->input_count; i++) {
        Maker maker = search_value(search, value_in(op->in[i], op->input_types[i]), lanes);
        if (maker.op)
            return maker;
    }
    if (search->follows_all)
        return (Maker){0};
    bool multiplies = mnemonic == DO_mul || mnemonic == DO_fma;
    if (!search->suspect.op && (multiplies || mnemonic == DO_add || mnemonic == DO_sub))
        search->suspect = made_by(search, op, result_of(op), lanes);
    return blame_arithmetic(search, op, lanes);
}

/* For an op that passes a value on: only the lanes in which it came from there. */
static Maker search_copy(Search *search, Value to, Value from, uint32_t lanes)
{
    FOR_EACH_BIT (lane, search->follows_all || to.type != from.type ? 0 : lanes)
        if (word_of(search->rows, to, lane) != word_of(search->rows, from, lane))
            lanes &= ~(1U << lane);
    return search_value(search, from, lanes);
}

static Maker search_either(Search *search, const Op *op, Value value, uint32_t lanes)
{
    uint32_t first = lanes, second = lanes;
    if (op->form.mnemonic == DO_selp && !search->follows_all) {
        first &= op_predicate(op, search->rows, 2);
        second &= ~first;
    }
    Maker maker = search_copy(search, value, (Value){op->in[0], value.half, value.type}, first);
    return maker.op
               ? maker
               : search_copy(search, value, (Value){op->in[1], value.half, value.type}, second);
}

/* A move may also put a double together from its words, or take it apart. */
static Maker search_move(Search *search, const Op *op, Value value, uint32_t lanes)
{
    Value from = {op->in[0], value.half, value.type};
    if (op->input_count > 1)
        from = (Value){op->in[op->input_count - 1], 0, value.type};
    else if (op->output_count > 1)
        from.half = type_bytes(op->form.type) == 8 && op->out[1] == value.row;
    return op->input_count ? search_copy(search, value, from, lanes) : (Maker){0};
}

static Maker search_load(Search *search, const Op *op, Value value)
{
    const Sim *sim = search->sim;
    const struct FloatWatch *watch = sim->float_watch;
    bool is_input = op->loads_parameter || op->detail == PTX_GLOBAL || op->detail == PTX_CONST;
    if (!is_input && watch->parked_in == sim->order.block_start)
        return watch->parked;
    /* If other ops write that register too, it may be a variable that only started from there. */
    search->met_given |= !search->follows_all && !search->routine->sources.of_row[value.row]->next;
    return (Maker){0};
}

static Maker search_op(Search *search, const Op *op, Value value, uint32_t lanes)
{
    const Sim *sim = search->sim;
    if (is_load(op))
        return search_load(search, op, value);
    const struct FloatCheck *check = op->check;
    uint32_t failed = check && check->block_start == sim->order.block_start
                          ? check->lanes[sim->warp->index] & lanes
                          : 0;
    if (failed)
        return (Maker){op, sim_thread(sim, first_lane(failed)), check->is_nan, false, 0};
    switch (op->form.mnemonic) {
    case DO_mov: return search_move(search, op, value, lanes);
    case DO_min:
    case DO_max:
    case DO_selp: return search_either(search, op, value, lanes);
    case DO_and: /* a change of sign */
    case DO_or: return search_value(search, (Value){op->in[0], 0, value.type}, lanes);
    case DO_shfl: return search_value(search, (Value){op->in[1], 0, value.type}, ALL_LANES);
    default: return is_float_arithmetic(op) ? search_arithmetic(search, op, lanes) : (Maker){0};
    }
}

/* Inside a math function, such values also turn up on paths that are not taken. So the search goes
 * straight to a bad argument, and only without one may the function's constant be to blame. */
static Maker search_call(Search *search, const Op *op, Value value, uint32_t lanes)
{
    const bool enters_line = !search->follows_all && op->line && op->line != search->math_line;
    const LineView *view = enters_line ? view_line(search->routine, op) : NULL;
    if (!view || !view->calls_math)
        return search_op(search, op, value, lanes);
    const uint32_t bad = makers_bad_arguments(search->routine, op, search->rows) & lanes;
    const Position outer_line = search->math_line;
    Maker maker = {0};
    for (unsigned i = 0; bad && !maker.op && i < view->argument_count; i++)
        maker = search_value(search, view->arguments[i], bad);
    if (maker.op)
        return maker;
    search->math_line = op->line;
    search->met_failure = false;
    maker = search_op(search, op, value, lanes);
    search->math_line = outer_line;
    if (bad == lanes)
        return maker.had_infinities ? maker : (Maker){0};
    if (maker.op || !search->met_failure || search->met_given)
        return maker;
    return made_by(search, op, value, lanes & ~bad);
}

static void meet_constant(Search *search, uint64_t bits, PtxType type)
{
    if (search->math_line && (is_librarys_nan(bits, type) || is_infinity(bits, type, false)))
        search->met_failure = true;
    else
        search->met_given = true;
}

static Maker search_value(Search *search, Value value, uint32_t lanes)
{
    struct FloatWatch *watch = search->sim->float_watch;
    const Sources *sources = &search->routine->sources;
    Seen *seen = &search->routine->seen[value.row];
    Maker maker = {0};
    if (!type_is_float(value.type) || search->depth == MOST_DEPTH)
        return maker;
    *seen = seen->search == watch->search ? *seen : (Seen){watch->search, 0};
    lanes &=
        ~seen->lanes & (search->follows_all ? ALL_LANES : nonfinite_lanes(search->rows, value));
    if (!lanes)
        return maker;
    seen->lanes |= lanes;
    watch->steps++;
    if (sources->constant_at[value.row] && !search->follows_all)
        meet_constant(search, sources->constant_at[value.row]->value, value.type);
    search->depth++;
    for (const Source *at = sources->of_row[value.row]; at && !maker.op; at = at->next)
        maker = search_call(search, at->op, value, lanes);
    search->depth--;
    return maker;
}

Maker makers_find(Sim *sim, const WatchedRoutine *routine, Value value, uint32_t lanes)
{
    struct FloatWatch *watch = sim->float_watch;
    Search search = {.sim = sim, .routine = routine, .rows = sim->frame->rows};
    watch->search++;
    Maker maker = search_value(&search, value, lanes);
    if (maker.op || search.met_given)
        return maker;
    search.follows_all = true;
    watch->search++;
    maker = search_value(&search, value, lanes);
    /* The host does this arithmetic, and its flag tells whether anything has overflowed. */
    if (maker.op || !fetestexcept(FE_OVERFLOW))
        return maker;
    search.suspect.is_nan = false;
    return search.suspect;
}
