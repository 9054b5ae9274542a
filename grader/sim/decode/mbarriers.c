/* mbarriers.c: barriers that live in shared memory, and the copies that report to them. From sm_80
 * on, cuda::barrier and cuda::pipeline are made of these; from sm_90 on, so are parts of Thrust.
 *
 * Such a barrier is a 64-bit word whose layout the card keeps to itself. Ours holds how many
 * arrivals a phase expects, how many are pending, how many bytes are still on their way, and the
 * phase's parity. Every instruction then becomes ordinary ops on that word, which the race detector
 * and the scheduler already understand:
 *
 *     mbarrier.init [b], 2           a store          expected 2, pending 2, parity 0
 *     mbarrier.arrive token, [b]     an atomic        pending 1; the token is the old word
 *     mbarrier.test_wait p, [b], token   a load       false: the parity is still the token's
 *     mbarrier.arrive _, [b]         an atomic        nothing is pending, so: pending 2, parity 1
 *     mbarrier.test_wait p, [b], token   a load       true
 *
 * Arrivals release and waits acquire, so what a thread wrote before it arrived is in order. */
#include "sim/arithmetic/general.h"
#include "sim/arithmetic/rules.h"
#include "sim/decode/decoder.h"
#include "sim/run/handlers.h"

typedef union {
    uint64_t word;
    __extension__ struct {
        uint64_t pending : 20, expected : 20, bytes : 23, parity : 1;
    };
} State;

static uint64_t settled(State state)
{
    if (!state.pending && !state.bytes) {
        state.pending = state.expected;
        state.parity ^= 1;
    }
    return state.word;
}

EVALUATOR(first_state)
{
    return (State){.pending = v->a, .expected = v->a}.word;
}

EVALUATOR(after_arrival)
{
    State state = {v->a};
    state.pending -= v->b;
    return settled(state);
}

EVALUATOR(after_dropping)
{
    State state = {v->a};
    state.expected -= v->b;
    return state.word;
}

EVALUATOR(after_expecting_bytes)
{
    State state = {v->a};
    state.bytes += v->b;
    return settled(state);
}

EVALUATOR(after_receiving_bytes)
{
    State state = {v->a};
    state.bytes -= v->b;
    return settled(state);
}

EVALUATOR(is_past_token)
{
    return (State){v->a}.parity != (State){v->b}.parity;
}

EVALUATOR(is_past_parity)
{
    return (State){v->a}.parity != (v->b & 1);
}

EVALUATOR(pending_of_token)
{
    return (State){v->a}.pending;
}

static bool says(const Op *op, const char *words)
{
    return strstr(op->name, words) != NULL;
}

/* Makes `op` an access to the barrier that an operand points at. It is no traffic. */
static bool access_word(Decoder *decoder, Op *op, unsigned operand, Mnemonic mnemonic)
{
    op->form = (Form){.mnemonic = mnemonic,
                      .modifiers = mnemonic == DO_ld ? MOD(acquire) : MOD(release),
                      .type = PTX_B64,
                      .space = says(op, ".shared") ? PTX_SHARED : PTX_GENERIC,
                      .elements = 1};
    op->form.modifiers |= MOD(cta);
    if (!decode_site(decoder, op, decoder_term(decoder, operand, PTX_OPERAND_ADDRESS)))
        return false;
    op->site->is_free = op->site->is_mbarrier = true;
    return true;
}

/* The amount is an operand's number; it is 1 if the instruction has no such operand. */
static bool update_word(Decoder *decoder, Op *op, unsigned barrier, unsigned amount, Evaluator how)
{
    static const PtxTerm one = {.kind = PTX_TERM_INTEGER, .value = 1};
    const PtxTerm *term = decoder_term(decoder, amount, PTX_OPERAND_PLAIN);
    op->evaluate = how;
    return access_word(decoder, op, barrier, DO_atom) &&
           decoder_input(decoder, op, term ? term : &one, PTX_U32);
}

static void compute(Op *op, Evaluator how, PtxType result)
{
    op->run = general_run;
    op->evaluate = how;
    op->output_count = 1;
    op->output_types[0] = (uint8_t)result;
    op->input_types[0] = op->input_types[1] = PTX_B64;
}

/* Adds an op that tells async_copies.c of the barrier that an operand points at. */
static bool add_notice(Decoder *decoder, const Op *op, unsigned barrier, Handler run)
{
    const PtxTerm *address = decoder_term(decoder, barrier, PTX_OPERAND_ADDRESS);
    if (!address)
        return false;
    PtxTerm base = *address;
    base.value = 0;
    Op notice = *op;
    notice.run = run;
    notice.detail = (uint32_t)address->value;
    notice.has_effect = true;
    return decoder_add_step(decoder, &notice, decoder_input(decoder, &notice, &base, PTX_U32));
}

/* mbarrier.init [barrier], count */
static bool decode_init(Decoder *decoder, Op *op)
{
    Op step = *op;
    compute(&step, first_state, PTX_B64);
    step.out[0] = decoder_scratch_rows(decoder, 2);
    step.wide_outputs = 1;
    if (!decoder_add_step(decoder, &step, decoder_plain_input(decoder, &step, 1, PTX_U32)) ||
        !access_word(decoder, op, 0, DO_st))
        return false;
    op->in[op->input_count++] = step.out[0];
    op->wide_inputs |= 2;
    return true;
}

/* mbarrier.arrive[_drop] token, [barrier] [, count], or with .expect_tx a number of bytes */
static bool decode_arrival(Decoder *decoder, Op *op)
{
    bool expects = says(op, ".expect_tx");
    unsigned count = expects ? 3 : 2;
    Op expect = *op, drop = *op;
    return (!expects ||
            decoder_add_step(decoder, &expect,
                             update_word(decoder, &expect, 1, 2, after_expecting_bytes))) &&
           (!says(op, "_drop") ||
            decoder_add_step(decoder, &drop,
                             update_word(decoder, &drop, 1, count, after_dropping))) &&
           update_word(decoder, op, 1, count, after_arrival) &&
           decoder_output_pair(decoder, op, PTX_B64, PTX_NO_TYPE);
}

/* mbarrier.test_wait or try_wait  is_over, [barrier], token or parity */
static bool decode_wait(Decoder *decoder, Op *op)
{
    bool by_parity = says(op, ".parity");
    Op load = *op;
    if (!add_notice(decoder, op, 1, run_wait_at_barrier))
        return false;
    op->in[0] = load.out[0] = decoder_scratch_rows(decoder, 2);
    op->input_count = op->wide_inputs = load.output_count = load.wide_outputs = 1;
    if (!decoder_add_step(decoder, &load, access_word(decoder, &load, 1, DO_ld)) ||
        !decoder_output_pair(decoder, op, PTX_PRED, PTX_NO_TYPE))
        return false;
    compute(op, by_parity ? is_past_parity : is_past_token, PTX_PRED);
    return decoder_plain_input(decoder, op, 2, by_parity ? PTX_U32 : PTX_B64);
}

static bool decode_pending_count(Decoder *decoder, Op *op)
{
    if (!decoder_output_pair(decoder, op, PTX_U32, PTX_NO_TYPE))
        return false;
    compute(op, pending_of_token, PTX_U32);
    return decoder_plain_input(decoder, op, 1, PTX_B64);
}

/* One side of a bulk copy: an access of 16 bytes a lane. No lane passes its guard, so that only
 * run_bulk_copy runs it, with addresses that it works out from the operand. */
static bool add_bulk_side(Decoder *decoder, Op *copy, Mnemonic mnemonic, RowIndex words)
{
    bool loads = mnemonic == DO_ld;
    Op side = decoder_blank_op(decoder);
    side.form = (Form){.mnemonic = mnemonic,
                       .type = PTX_B32,
                       .space = loads ? PTX_GLOBAL : PTX_SHARED,
                       .elements = 4};
    side.is_guarded = true;
    side.guard_flip = 0;
    if (!decode_site(decoder, &side, decoder_term(decoder, loads, PTX_OPERAND_ADDRESS)))
        return decoder_add_step(decoder, &side, false);
    side.site->is_async = !loads;
    copy->in[copy->input_count++] = side.in[0];
    side.in[0] = copy->out[copy->output_count++] = decoder_scratch_rows(decoder, 2);
    for (RowIndex word = words; word < words + 4; word++)
        *(loads ? &side.out[side.output_count++] : &side.in[side.input_count++]) = word;
    return decoder_add_step(decoder, &side, true);
}

/* cp.async.bulk [shared], [global], bytes, [barrier] */
static bool decode_bulk_copy(Decoder *decoder, Op *op)
{
    Op copy = *op;
    RowIndex words = decoder_scratch_rows(decoder, 4);
    copy.run = run_bulk_copy;
    copy.has_effect = true;
    copy.wide_inputs = copy.wide_outputs = 1;
    return says(op, ".global.mbarrier") && !says(op, ".tensor") && !says(op, ".multicast") &&
           add_bulk_side(decoder, &copy, DO_ld, words) &&
           add_bulk_side(decoder, &copy, DO_st, words) &&
           decoder_add_step(decoder, &copy, decoder_plain_input(decoder, &copy, 2, PTX_U32)) &&
           add_notice(decoder, op, 3, run_report_copies) &&
           update_word(decoder, op, 3, 2, after_receiving_bytes);
}

/* cp.async.mbarrier.arrive [barrier] holds the phase open until the thread's copies are done, and
 * with .noinc it then counts as an arrival. */
static bool decode_arrival_of_copies(Decoder *decoder, Op *op)
{
    return add_notice(decoder, op, 0, run_report_copies) &&
           (!says(op, ".noinc") || update_word(decoder, op, 0, 1, after_arrival));
}

bool is_about_mbarrier(const char *opcode)
{
    return strstr(opcode, "mbarrier") != NULL;
}

bool decode_mbarrier(Decoder *decoder, Op *op)
{
    if (says(op, "cp.async.bulk"))
        return decode_bulk_copy(decoder, op);
    if (says(op, "cp.async.mbarrier"))
        return decode_arrival_of_copies(decoder, op);
    if (says(op, "mbarrier.init"))
        return decode_init(decoder, op);
    if (says(op, "mbarrier.arrive"))
        return decode_arrival(decoder, op);
    if (says(op, "_wait"))
        return decode_wait(decoder, op);
    if (says(op, "mbarrier.expect_tx"))
        return update_word(decoder, op, 0, 1, after_expecting_bytes);
    if (says(op, "mbarrier.complete_tx"))
        return update_word(decoder, op, 0, 1, after_receiving_bytes);
    if (says(op, "mbarrier.pending_count"))
        return decode_pending_count(decoder, op);
    return says(op, "mbarrier.inval") || says(op, "fence.mbarrier_init");
}
