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

static bool decode_elements(Decoder *decoder, Op *op, unsigned index, bool are_inputs)
{
    const PtxOperand *operand = decoder_operand(decoder, index);
    if (!operand || operand->term_count != op->form.elements ||
        (operand->shape != PTX_OPERAND_PLAIN && operand->shape != PTX_OPERAND_VECTOR))
        return false;
    for (uint32_t i = 0; i < operand->term_count; i++)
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
    op->has_effect = op->site->touch != TOUCH_READ;
    op->site->signals_host =
        is_atomic ? strstr(op->name, ".sys") != NULL : op->site->touch >= TOUCH_ATOMIC_READ;
    return address && decode_address(decoder, op, address);
}

/* From sm_100 on, a lane can move 32 bytes of global memory at once. An op holds half as much, so
 * this takes two. The first is aligned and counted as the whole access. */
static bool decode_wide_access(Decoder *decoder, Op *op)
{
    bool is_store = op->form.mnemonic == DO_st;
    const PtxOperand *vector = decoder_operand(decoder, is_store);
    const PtxTerm *address = decoder_term(decoder, !is_store, PTX_OPERAND_ADDRESS);
    if (!vector || vector->shape != PTX_OPERAND_VECTOR || vector->term_count != op->form.elements)
        return false;
    op->form.elements /= 2;
    Op first = *op;
    bool fits = decode_site(decoder, &first, address) && decode_site(decoder, op, address);
    for (uint32_t i = 0; fits && i < vector->term_count; i++)
        fits = (is_store ? decoder_input
                         : decoder_output)(decoder, i < op->form.elements ? &first : op,
                                           &decoder_terms(decoder, vector)[i], op->form.type);
    if (!fits) {
        op_free(&first);
        return false;
    }
    op->site->offset += op->site->bytes;
    op->site->is_free = true;
    first.site->bytes *= 2;
    first.has_effect = true;
    first.is_instruction = false;
    decoder_add_op(decoder, &first);
    return true;
}

bool decode_access(Decoder *decoder, Op *op)
{
    const Form *form = &op->form;
    bool is_atomic = form->mnemonic == DO_atom || form->mnemonic == DO_red;
    bool is_store = is_atomic || form->mnemonic == DO_st;
    unsigned at = form->mnemonic != DO_st && form->mnemonic != DO_red;
    unsigned element_bytes = type_bytes(form->type), bytes = element_bytes * form->elements;
    const PtxTerm *address = decoder_term(decoder, at, PTX_OPERAND_ADDRESS);
    if (bytes == 32 && element_bytes <= 8 && !is_atomic && form->space <= PTX_GLOBAL)
        return decode_wide_access(decoder, op);
    if (!address || element_bytes < 1 || element_bytes > 8 || bytes > 16 ||
        form->elements > MOST_OUTPUTS || (at && !decode_elements(decoder, op, 0, false)))
        return false;
    if (!is_store && is_plain_parameter(decoder, op, address, bytes)) {
        op->run = load_parameter();
        op->loads_parameter = true;
        return true;
    }
    if (!decode_site(decoder, op, address) ||
        (is_store && !decode_elements(decoder, op, at + 1, true)))
        return false;
    return !is_atomic || (form->elements == 1 && choose_update(op) &&
                          (!HAS(form, cas) || decode_elements(decoder, op, at + 2, true)));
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

static bool decode_copy_groups(const Decoder *decoder, Op *op)
{
    const PtxTerm *left_open = decoder_term(decoder, 0, PTX_OPERAND_PLAIN);
    op->run = strstr(op->name, "commit") ? run_commit_copies : run_wait_for_groups;
    op->detail = left_open ? (uint32_t)left_open->value : ALL_GROUPS;
    op->has_effect = true;
    return true;
}

bool decode_copy(Decoder *decoder, Op *op)
{
    if (HAS(&op->form, group))
        return decode_copy_groups(decoder, op);
    const PtxTerm *to = decoder_term(decoder, 0, PTX_OPERAND_ADDRESS);
    const PtxTerm *from = decoder_term(decoder, 1, PTX_OPERAND_ADDRESS);
    const PtxTerm *size = decoder_term(decoder, 2, PTX_OPERAND_PLAIN);
    const PtxTerm *read = decoder_term(decoder, 3, PTX_OPERAND_PLAIN);
    if (!to || !from || !size || size->kind != PTX_TERM_INTEGER ||
        (size->value != 4 && size->value != 8 && size->value != 16) ||
        (read && (read->kind != PTX_TERM_INTEGER || read->value != size->value)))
        return false;
    uint8_t words = (uint8_t)(size->value / 4);
    Op load = *op;
    load.form = (Form){.mnemonic = DO_ld, .type = PTX_B32, .space = PTX_GLOBAL, .elements = words};
    op->form = (Form){.mnemonic = DO_st, .type = PTX_B32, .space = PTX_SHARED, .elements = words};
    load.site = new_site(&load.form, false, false);
    op->site = new_site(&op->form, true, false);
    if (!decode_address(decoder, &load, from) || !decode_address(decoder, op, to)) {
        op_free(&load);
        return false;
    }
    while (load.output_count < words)
        op->in[op->input_count++] = load.out[load.output_count++] =
            decoder_scratch_rows(decoder, 1);
    load.is_instruction = false;
    op->has_effect = op->site->is_async = true;
    decoder_add_op(decoder, &load);
    return true;
}
