#include "sim/run/makers.h"

#include <fenv.h>

enum { MOST_DEPTH = 2000 };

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

/* Whether a selection's first input is a math function's answer to a bad argument. Their NaN is not
 * the one that NAN stands for, and their -inf is log's, which replaces x * inf + inf. */
static bool selects_failure(const Sources *sources, const Op *op)
{
    if (op->form.mnemonic != DO_selp || !type_is_float(op->form.type))
        return false;
    uint64_t bits = makers_constant(sources, op->in[0]);
    if (bits == (op->form.type == PTX_F64 ? UINT64_C(0xfff8) << 48 : INT32_MAX))
        return true;
    for (const Source *other = sources->of_row[op->in[1]]; other; other = other->next)
        if (is_infinity(bits, op->form.type, true) && other->op->form.mnemonic == DO_fma &&
            adds_infinity(sources, other->op))
            return true;
    return false;
}

bool makers_can_fail(const Sources *sources, const Op *op)
{
    if (!is_float_arithmetic(op))
        return selects_failure(sources, op);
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
    bool follows_all; /* rather than only the registers that still hold such a value */
    bool met_given;   /* a constant or an input has the value too */
    Maker suspect;    /* arithmetic in a loop that has the value, and may have overflowed */
    unsigned depth;
} Search;

static Maker search_value(Search *search, Value value, uint32_t lanes);

static Maker made_by(const Search *search, const Op *op, uint32_t lanes)
{
    unsigned lane = first_lane(lanes);
    Value result = value_in(op->out[0], op->output_types[0]);
    return (Maker){op, sim_thread(search->sim, lane),
                   is_nan(word_of(search->rows, result, lane), result.type), false, 0};
}

/* Several ops may write one register, and only the one that ran gives what it holds. */
static bool gives_its_result(const Row *rows, const Op *op, unsigned lane)
{
    Value result = value_in(op->out[0], op->output_types[0]);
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
        Maker maker = made_by(search, op, 1U << lane);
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
        search->suspect = made_by(search, op, lanes);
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
    if (op->site)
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
    case DO_shfl: return search_value(search, (Value){op->in[1], 0, value.type}, ALL_LANES);
    default: return is_float_arithmetic(op) ? search_arithmetic(search, op, lanes) : (Maker){0};
    }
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
    search->met_given |= sources->constant_at[value.row] && !search->follows_all;
    search->depth++;
    for (const Source *at = sources->of_row[value.row]; at && !maker.op; at = at->next)
        maker = search_op(search, at->op, value, lanes);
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
