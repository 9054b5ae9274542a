/* accesses.c: decodes loads, stores and atomics. Their `detail` is the space that they act in. */
#include "base/memory.h"
#include "sim/arithmetic/arithmetic.h"
#include "sim/decode/decoder.h"
#include "sim/run/handlers.h"

static uint64_t exchange(const Form *form, Values *values)
{
    if (!HAS(form, cas))
        return values->b;
    return values->a == values->b ? values->c : values->a;
}

static uint64_t count_around(const Form *form, Values *values)
{
    if (HAS(form, inc))
        return values->a >= values->b ? 0 : values->a + 1;
    return values->a == 0 || values->a > values->b ? values->b : values->a - 1;
}

/* Most atomics compute what the instruction of that name does. */
static bool choose_update(Op *op)
{
    const Form *form = &op->form;
    if (HAS(form, exch) || HAS(form, cas) || HAS(form, inc) || HAS(form, dec)) {
        op->evaluate = HAS(form, inc) || HAS(form, dec) ? count_around : exchange;
        return true;
    }
    Op plain = {.form = {.type = form->type, .elements = 1}};
    plain.form.mnemonic = HAS(form, add)   ? DO_add
                          : HAS(form, min) ? DO_min
                          : HAS(form, max) ? DO_max
                          : HAS(form, and) ? DO_and
                          : HAS(form, or)  ? DO_or
                          : HAS(form, xor) ? DO_xor
                                           : DO_UNKNOWN;
    Signature signature;
    if (!arithmetic_signature(&plain.form, &signature))
        return false;
    arithmetic_bind(&plain);
    op->evaluate = plain.evaluate;
    op->form.mnemonic = plain.form.mnemonic;
    return true;
}

static bool decode_address(Decoder *decoder, Op *op, const PtxTerm *term)
{
    PtxTerm base = *term;
    PtxSpace space = op->form.space;
    op->site->offset = base.value;
    base.value = 0;
    if (space == PTX_PARAM)
        space = decoder->function->is_kernel ? PTX_CONST : PTX_LOCAL;
    if (base.kind == PTX_TERM_VARIABLE) {
        uint64_t address;
        PtxSpace own;
        if (!decoder_variable(decoder, &base, &address, &own) ||
            (space != own && space != PTX_GENERIC && op->form.space != PTX_PARAM))
            return false;
        space = own;
    }
    op->detail = space;
    op->site->is_free = op->form.space == PTX_PARAM && space == PTX_LOCAL;
    return !(space == PTX_CONST && op->site->is_store) &&
           decoder_input(decoder, op, &base, space == PTX_SHARED ? PTX_U32 : PTX_U64);
}

/* The op takes its share of an operand that has `all` elements, from the `first` on. */
static bool decode_elements(Decoder *decoder, Op *op, unsigned index, bool are_inputs,
                            unsigned first, unsigned all)
{
    const PtxOperand *operand = decoder_operand(decoder, index);
    if (!operand || operand->term_count != all ||
        (operand->shape != PTX_OPERAND_PLAIN && operand->shape != PTX_OPERAND_VECTOR))
        return false;
    for (unsigned i = first; i < first + op->form.elements; i++)
        if (!(are_inputs ? decoder_input : decoder_output)(
                decoder, op, &decoder_terms(decoder, operand)[i], op->form.type))
            return false;
    return true;
}

/* A kernel's parameter at a fixed place is the same for all lanes, and is no traffic. */
static bool is_plain_parameter(const Decoder *decoder, Op *op, const PtxTerm *term, unsigned bytes)
{
    const PtxFunction *function = decoder->function;
    uint32_t position = term->index - function->first_variable;
    if (!function->is_kernel || term->kind != PTX_TERM_VARIABLE ||
        position >= function->parameter_count)
        return false;
    const PtxParameter *parameter = &decoder->program->kernel->parameters[position];
    op->detail = parameter->offset + (uint32_t)term->value;
    return bytes <= parameter->bytes && term->value <= parameter->bytes - bytes;
}

/* A volatile access is how flags pass between blocks. In shared memory it is mostly a way of
 * trusting a warp to stay in step, which is a race. */
static Site *new_site(const Form *form, bool is_store, bool is_atomic)
{
    bool is_ordered = is_atomic || HAS(form, relaxed) || HAS(form, acquire) || HAS(form, release);
    Touch plain = is_store ? TOUCH_WRITE : TOUCH_READ, atomic = plain | TOUCH_ATOMIC_READ;
    uint8_t element_bytes = (uint8_t)type_bytes(form->type);
    Site *site = memory_zeroed(1, sizeof *site);
    *site = (Site){.element_bytes = element_bytes,
                   .bytes = element_bytes * form->elements,
                   .used_elements = (uint8_t)((1U << form->elements) - 1),
                   .is_store = is_store,
                   .is_atomic = is_atomic,
                   .touch = is_ordered || HAS(form, volatile) ? atomic : plain,
                   .shared_touch = is_ordered ? atomic : plain,
                   .fused_requests = 1,
                   .fused_bytes = element_bytes * form->elements};
    return site;
}

bool decode_site(Decoder *decoder, Op *op, const PtxTerm *address)
{
    Mnemonic mnemonic = op->form.mnemonic;
    bool is_atomic = mnemonic == DO_atom || mnemonic == DO_red;
    op->site = new_site(&op->form, is_atomic || mnemonic == DO_st, is_atomic);
    op->site->machine = decoder->instruction->machine;
    op->has_effect = op->site->touch != TOUCH_READ;
    op->site->signals_host =
        is_atomic ? strstr(op->name, ".sys") != NULL : op->site->touch >= TOUCH_ATOMIC_READ;
    op->site->may_join_grid = decoder->program->uses_grid_workspace &&
                              op->form.space <= PTX_GLOBAL && op->site->touch >= TOUCH_ATOMIC_READ;
    return address && decode_address(decoder, op, address);
}

/* What the op loads, what it stores, and how an atomic gets from one to the other. */
static bool decode_values(Decoder *decoder, Op *op, unsigned first, unsigned all)
{
    Mnemonic mnemonic = op->form.mnemonic;
    bool loads = mnemonic != DO_st && mnemonic != DO_red;
    return (!loads || decode_elements(decoder, op, 0, false, first, all)) &&
           (!op->site->is_store || decode_elements(decoder, op, loads + 1, true, first, all)) &&
           (!op->site->is_atomic || choose_update(op)) &&
           (!HAS(&op->form, cas) || (all == 1 && decode_elements(decoder, op, 3, true, 0, 1)));
}

/* An op holds four elements and 16 bytes. An atomic on eight halves is longer, and from sm_100 on
 * so is a load or store of 32 bytes. Each takes two ops, and the first is aligned and counted as
 * the whole access. */
static bool decode_wide_access(Decoder *decoder, Op *op, const PtxTerm *address)
{
    unsigned all = op->form.elements;
    op->form.elements /= 2;
    Op first = *op;
    if (!decode_site(decoder, &first, address) || !decode_site(decoder, op, address) ||
        !decode_values(decoder, &first, 0, all) || !decode_values(decoder, op, all / 2, all))
        return decoder_add_step(decoder, &first, false);
    op->site->offset += op->site->bytes;
    op->site->is_free = true;
    first.site->bytes *= 2;
    first.has_effect = true;
    return decoder_add_step(decoder, &first, true);
}

bool decode_access(Decoder *decoder, Op *op)
{
    const Form *form = &op->form;
    bool has_result = form->mnemonic != DO_st && form->mnemonic != DO_red;
    unsigned element_bytes = type_bytes(form->type), bytes = element_bytes * form->elements;
    const PtxTerm *address = decoder_term(decoder, has_result, PTX_OPERAND_ADDRESS);
    if (!address || element_bytes < 1 || element_bytes > 8 || bytes > 32)
        return false;
    if (bytes == 32 || form->elements > MOST_OUTPUTS)
        return form->space <= PTX_GLOBAL && decode_wide_access(decoder, op, address);
    if (has_result && form->mnemonic != DO_atom &&
        is_plain_parameter(decoder, op, address, bytes)) {
        op->run = load_parameter();
        op->loads_parameter = true;
        return decode_elements(decoder, op, 0, false, 0, form->elements);
    }
    return decode_site(decoder, op, address) && decode_values(decoder, op, 0, form->elements);
}

/* The op shortly before `end` that gave the row its value, looking through moves; or NULL. */
static const Op *origin_of(const Routine *routine, size_t end, RowIndex row)
{
    enum { MOST_OPS_BETWEEN = 64 };
    for (size_t i = end; i-- > 0 && end - i <= MOST_OPS_BETWEEN;) {
        const Op *op = &routine->ops[i];
        if (!op->output_count || op->out[0] != row)
            continue;
        if (op->form.mnemonic != DO_mov || op->input_count != 1)
            return op;
        row = op->in[0];
    }
    return NULL;
}

/* A compare-and-swap loop starts from a plain read, and a stale value only costs it a round. */
void decode_excuse_first_guesses(Routine *routine)
{
    for (size_t i = 0; i < routine->op_count; i++) {
        const Op *swap = &routine->ops[i];
        const Op *guess =
            swap->site && HAS(&swap->form, cas) ? origin_of(routine, i, swap->in[1]) : NULL;
        if (guess && guess->site && !guess->site->is_store)
            guess->site->touch = guess->site->shared_touch = TOUCH_ATOMIC_READ;
    }
}
