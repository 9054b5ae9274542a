/* copies.c: cp.async, as a global load into scratch rows and an asynchronous store from there.
 *
 * A fourth operand says how many of the bytes to read, or is a predicate that says to read none.
 * The rest arrive as zeros. Then two more ops come first: one clears the rows, and one finds the
 * lanes that have anything to read, which guard the load. */
#include "sim/decode/decoder.h"
#include "sim/run/handlers.h"

static bool decode_groups(const Decoder *decoder, Op *op)
{
    const PtxTerm *left_open = decoder_term(decoder, 0, PTX_OPERAND_PLAIN);
    op->run = strstr(op->name, "commit") ? run_commit_copies : run_wait_for_groups;
    op->detail = left_open ? (uint32_t)left_open->value : ALL_GROUPS;
    op->has_effect = true;
    return true;
}

static bool add_zero_fill(Decoder *decoder, const Op *copy, Op *load, const PtxTerm *amount)
{
    bool is_predicate = amount->kind == PTX_TERM_REGISTER &&
                        decoder->function->registers[amount->index] == PTX_PRED;
    Op clear = *copy, choose = *copy;
    clear.run = run_clear_outputs;
    clear.output_count = load->output_count;
    memcpy(clear.out, load->out, sizeof clear.out);
    choose.run = run_choose_readers;
    choose.detail = is_predicate;
    choose.is_guarded = false; /* it looks at the guard itself, to clear the other lanes */
    load->guard = choose.out[choose.output_count++] = decoder_scratch_rows(decoder, 1);
    load->guard_flip = 0;
    load->is_guarded = true;
    if (!decoder_add_step(
            decoder, &choose,
            decoder_input(decoder, &choose, amount, is_predicate ? PTX_PRED : PTX_U32)))
        return false;
    if (!is_predicate) {
        load->in[load->input_count++] = choose.in[0];
        load->site->byte_row = decoder_scratch_rows(decoder, 1);
    }
    return decoder_add_step(decoder, &clear, true);
}

/* cp.async [shared], [global], bytes [, amount] [, cache policy] */
bool decode_copy(Decoder *decoder, Op *op)
{
    if (HAS(&op->form, group))
        return decode_groups(decoder, op);
    unsigned operands = decoder->instruction->operand_count - !!strstr(op->name, "cache_hint");
    const PtxTerm *size = decoder_term(decoder, 2, PTX_OPERAND_PLAIN);
    const PtxTerm *amount = operands > 3 ? decoder_term(decoder, 3, PTX_OPERAND_PLAIN) : NULL;
    if (!size || size->kind != PTX_TERM_INTEGER ||
        (size->value != 4 && size->value != 8 && size->value != 16))
        return false;
    bool fills = amount && (amount->kind != PTX_TERM_INTEGER || amount->value != size->value);
    uint8_t words = (uint8_t)(size->value / 4);
    Op copy = *op, load = *op;
    load.form = (Form){.mnemonic = DO_ld, .type = PTX_B32, .space = PTX_GLOBAL, .elements = words};
    op->form = (Form){.mnemonic = DO_st, .type = PTX_B32, .space = PTX_SHARED, .elements = words};
    if (!decode_site(decoder, op, decoder_term(decoder, 0, PTX_OPERAND_ADDRESS)))
        return false;
    op->site->is_async = true;
    while (load.output_count < words)
        op->in[op->input_count++] = load.out[load.output_count++] =
            decoder_scratch_rows(decoder, 1);
    return decoder_add_step(
        decoder, &load,
        decode_site(decoder, &load, decoder_term(decoder, 1, PTX_OPERAND_ADDRESS)) &&
            (!fills || add_zero_fill(decoder, &copy, &load, amount)));
}
