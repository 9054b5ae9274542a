/* instructions.c: checks each instruction's operands, and chooses its handler. */
#include <stdlib.h>

#include "base/memory.h"
#include "sim/arithmetic/arithmetic.h"
#include "sim/decode/decoder.h"
#include "sim/run/handlers.h"

static unsigned operand_count(const Decoder *decoder)
{
    return decoder->instruction->operand_count;
}

/* nvcc puts all of a function's arrays in one variable, and points at each like this:
 *
 *     mov.u64 %SPL, __local_depot0;    cvta.local.u64 %SP, %SPL;    add.u64 %rd2, %SPL, 32;
 *
 * Other sums are add.s64. This one gets the array's number on top, which tells its bounds. */
static void note_local_array(Decoder *decoder, Op *op)
{
    Routine *routine = decoder->routine;
    const PtxTerm *first = decoder_term(decoder, 1, PTX_OPERAND_PLAIN);
    const PtxTerm *offset = decoder_term(decoder, 2, PTX_OPERAND_PLAIN);
    if (first && first->kind == PTX_TERM_VARIABLE &&
        text_starts_with(decoder->module->variables[first->index].name, "__local_depot"))
        decoder->frame_rows[0] = op->out[0];
    if (op->form.mnemonic != DO_add || op->form.type != PTX_U64 || !offset ||
        offset->kind != PTX_TERM_INTEGER || offset->value >= routine->area_bytes[AREA_LOCALS] ||
        (op->in[0] != decoder->frame_rows[0] && op->in[0] != decoder->frame_rows[1]))
        return;
    size_t index = 0;
    while (index < routine->array_count && routine->array_starts[index] != offset->value)
        index++;
    if (index == MOST_LOCAL_ARRAYS)
        return;
    if (index == routine->array_count)
        *APPEND(routine->array_starts, routine->array_count) = (uint32_t)offset->value;
    op->in[1] =
        decoder_constant(decoder, offset->value + ((index + 1) << WINDOW_SHIFT), PTX_GENERIC);
}

static bool decode_arithmetic(Decoder *decoder, Op *op)
{
    Signature signature;
    if (!arithmetic_signature(&op->form, &signature) ||
        operand_count(decoder) != 1U + signature.input_count ||
        !decoder_output_pair(decoder, op, signature.outputs[0],
                             signature.output_count > 1 ? signature.outputs[1] : PTX_NO_TYPE))
        return false;
    for (unsigned i = 0; i < signature.input_count; i++)
        if (!decoder_plain_input(decoder, op, 1 + i, signature.inputs[i]))
            return false;
    arithmetic_bind(op);
    op->has_effect = signature.writes_carry;
    note_local_array(decoder, op);
    if ((op->form.mnemonic == DO_div || op->form.mnemonic == DO_rem) &&
        !type_is_float(op->form.type)) {
        op->run_unchecked = op->run;
        op->run = run_division;
    }
    return true;
}

static bool decode_pieces(Decoder *decoder, Op *op, unsigned index)
{
    const PtxOperand *vector = decoder_operand(decoder, index);
    const PtxTerm *pieces = decoder_terms(decoder, vector);
    unsigned count = vector->term_count, bytes = type_bytes(op->form.type);
    if ((count != 2 && count != 4) || bytes < count || bytes > 8)
        return false;
    for (unsigned i = 0; i < count; i++)
        if (!(index ? decoder_input : decoder_output)(decoder, op, &pieces[i], PTX_B32))
            return false;
    op->run = index ? arithmetic_pack() : arithmetic_unpack();
    return index ? decoder_output_pair(decoder, op, op->form.type, PTX_NO_TYPE)
                 : decoder_plain_input(decoder, op, 1, op->form.type);
}

static bool decode_move(Decoder *decoder, Op *op)
{
    if (operand_count(decoder) != 2 || op->form.elements != 1)
        return false;
    for (unsigned index = 0; index < 2; index++)
        if (decoder_term(decoder, index, PTX_OPERAND_VECTOR))
            return decode_pieces(decoder, op, index);
    const PtxTerm *source = decoder_term(decoder, 1, PTX_OPERAND_PLAIN);
    if (source && source->kind == PTX_TERM_NAME && !source->value &&
        special_bind(op, source->text)) {
        decoder->program->uses_reserved_window |= !strcmp(source->text, RESERVED_WINDOW_REGISTER);
        return op->form.type != PTX_PRED &&
               decoder_output_pair(decoder, op, op->form.type, PTX_NO_TYPE);
    }
    return decode_arithmetic(decoder, op);
}

/* Only a shared address differs from the generic one. */
static bool decode_address_conversion(Decoder *decoder, Op *op)
{
    bool is_shared = op->form.space == PTX_SHARED;
    uint64_t shift = HAS(&op->form, to) ? 0 - SHARED_START : SHARED_START;
    if (operand_count(decoder) != 2 || type_bytes(op->form.type) != 8 ||
        !decoder_output_pair(decoder, op, PTX_U64, PTX_NO_TYPE) ||
        !decoder_plain_input(decoder, op, 1, PTX_U64))
        return false;
    if (op->in[0] == decoder->frame_rows[0])
        decoder->frame_rows[1] = op->out[0];
    if (is_shared)
        op->in[1] = decoder_constant(decoder, shift, PTX_GENERIC);
    op->form = (Form){.mnemonic = is_shared ? DO_add : DO_mov, .type = PTX_U64, .elements = 1};
    arithmetic_bind(op);
    return true;
}

static bool decode_space_test(Decoder *decoder, Op *op)
{
    op->run = run_space_test;
    return decoder_output_pair(decoder, op, PTX_PRED, PTX_NO_TYPE) &&
           decoder_plain_input(decoder, op, 1, PTX_U64);
}

static bool decode_branch(Decoder *decoder, Op *op)
{
    const PtxTerm *label = decoder_term(decoder, 0, PTX_OPERAND_PLAIN);
    if (!label || label->kind != PTX_TERM_LABEL)
        return false;
    op->flow = FLOW_BRANCH;
    op->detail = label->index;
    return true;
}

/* The mask of lanes is the last operand, but becomes the first input. */
static bool decode_collective(Decoder *decoder, Op *op, PtxType result, PtxType value,
                              unsigned values)
{
    unsigned first = result != PTX_NO_TYPE;
    if (!HAS(&op->form, sync) || operand_count(decoder) != first + values + 1 ||
        (first && !decoder_output_pair(decoder, op, result, PTX_PRED)) ||
        !decoder_plain_input(decoder, op, first + values, PTX_B32))
        return false;
    for (unsigned i = 0; i < values; i++)
        if (!decoder_plain_input(decoder, op, first + i, value))
            return false;
    op->flow = FLOW_RESUME;
    op->run = run_collective;
    return true;
}

/* The inputs are the barrier's number, its threads (0: all), and the predicate of a reduction. */
static bool decode_barrier(Decoder *decoder, Op *op)
{
    const Form *form = &op->form;
    if (HAS(form, warp))
        return decode_collective(decoder, op, PTX_NO_TYPE, PTX_NO_TYPE, 0);
    unsigned reduces = HAS(form, red), numbers = operand_count(decoder) - 2 * reduces;
    if (numbers < 1 || numbers > 2 || !(reduces || HAS(form, sync) || HAS(form, arrive)) ||
        (reduces &&
         !decoder_output_pair(decoder, op, HAS(form, popc) ? PTX_U32 : PTX_PRED, PTX_NO_TYPE)))
        return false;
    for (unsigned i = 0; i < numbers; i++)
        if (!decoder_plain_input(decoder, op, reduces + i, PTX_U32))
            return false;
    op->input_count = 2;
    op->flow = FLOW_RESUME;
    op->run = run_barrier;
    return !reduces || decoder_plain_input(decoder, op, 1 + numbers, PTX_PRED);
}

static bool add_spans(Decoder *decoder, FunctionCall *call, const PtxOperand *list)
{
    for (uint32_t i = 0; i < list->term_count; i++) {
        const PtxTerm *term = &decoder_terms(decoder, list)[i];
        uint64_t address;
        PtxSpace space;
        if (term->kind != PTX_TERM_VARIABLE ||
            decoder->module->variables[term->index].space != PTX_PARAM ||
            !decoder_variable(decoder, term, &address, &space) || space != PTX_LOCAL)
            return false;
        *APPEND(call->spans, call->span_count) = program_parameter_rows(decoder, term->index);
    }
    return true;
}

/* call = [results ","] target ["," arguments] ["," prototype] */
static bool decode_call(Decoder *decoder, Op *op)
{
    FunctionCall *call = op->call = memory_zeroed(1, sizeof *call);
    const PtxOperand *results = decoder_operand(decoder, 0);
    unsigned at = results && results->shape == PTX_OPERAND_LIST;
    if (at && !add_spans(decoder, call, results))
        return false;
    call->result_count = call->span_count;
    const PtxTerm *target = decoder_term(decoder, at, PTX_OPERAND_PLAIN);
    const PtxOperand *arguments = decoder_operand(decoder, at + 1);
    if (!target ||
        (arguments && arguments->shape == PTX_OPERAND_LIST && !add_spans(decoder, call, arguments)))
        return false;
    if (target->kind == PTX_TERM_FUNCTION) {
        op->name = decoder->module->functions[target->index].name;
        call->callee = decoder->program->by_index[target->index];
        op->has_effect = true;
        if (!call->callee)
            return builtin_bind(op);
    }
    op->flow = FLOW_RESUME;
    op->run = run_call;
    return call->callee || decoder_input(decoder, op, target, PTX_U64);
}

static bool bind_effect(Op *op, Handler run, Flow flow)
{
    op->run = run;
    op->flow = flow;
    op->has_effect = true;
    return true;
}

static bool decode_operation(Decoder *decoder, Op *op)
{
    const Form *form = &op->form;
    switch (form->mnemonic) {
    case DO_mov: return decode_move(decoder, op);
    case DO_ld:
    case DO_ldu:
    case DO_st:
    case DO_atom:
    case DO_red: return decode_access(decoder, op);
    case DO_cp: return decode_copy(decoder, op);
    case DO_cvta: return decode_address_conversion(decoder, op);
    case DO_isspacep: return decode_space_test(decoder, op);
    case DO_bra: return decode_branch(decoder, op);
    case DO_call: return decode_call(decoder, op);
    case DO_ret: return bind_effect(op, run_return, FLOW_END);
    case DO_exit: return bind_effect(op, run_exit, FLOW_END);
    case DO_trap: return bind_effect(op, run_trap, FLOW_END);
    case DO_fence:
    case DO_membar:
        decoder->program->fences_system |= strstr(op->name, ".sys") != NULL;
        return HAS(form, proxy) || bind_effect(op, run_fence, FLOW_ON);
    case DO_bar:
    case DO_barrier: return decode_barrier(decoder, op);
    case DO_shfl: return decode_collective(decoder, op, PTX_B32, PTX_B32, 3);
    case DO_vote:
        return decode_collective(decoder, op, HAS(form, ballot) ? PTX_B32 : PTX_PRED, PTX_PRED, 1);
    case DO_match: return decode_collective(decoder, op, PTX_B32, form->type, 1);
    case DO_elect: return decode_collective(decoder, op, PTX_B32, PTX_NO_TYPE, 0);
    case DO_redux:
        return !type_is_float(form->type) && decode_collective(decoder, op, PTX_B32, PTX_B32, 1);
    case DO_activemask:
        op->run = run_active_mask;
        return decoder_output_pair(decoder, op, PTX_B32, PTX_NO_TYPE);
    case DO_discard:
    case DO_griddepcontrol: /* launches never overlap here */
    case DO_nanosleep:
    case DO_prefetch:
    case DO_prefetchu: return true;
    default: return decode_arithmetic(decoder, op);
    }
}

static bool decode_opcode(Decoder *decoder, Op *op)
{
    if (is_about_textures(op->name))
        return decode_texture(decoder, op);
    if (is_about_matrices(op->name))
        return decode_matrix(decoder, op);
    if (is_about_mbarrier(op->name))
        return decode_mbarrier(decoder, op);
    return form_parse(op->name, &op->form) && decode_operation(decoder, op);
}

static bool decode_guard(Decoder *decoder, Op *op)
{
    const PtxTerm *guard = &decoder->instruction->guard;
    Op holder = {0};
    if (guard->kind == PTX_TERM_ABSENT)
        return true;
    if (!decoder_input(decoder, &holder, guard, PTX_PRED))
        return false;
    op->is_guarded = true;
    op->guard = holder.in[0];
    op->guard_flip = all_ones_if(guard->negated);
    return true;
}

/* A special register that we lack says more than the opcode that reads it. */
static const char *name_of_gap(const Decoder *decoder, const Op *op)
{
    const PtxTerm *source = decoder_term(decoder, 1, PTX_OPERAND_PLAIN);
    return op->form.mnemonic == DO_mov && source && source->kind == PTX_TERM_NAME ? source->text
                                                                                  : op->name;
}

void decode_instruction(Decoder *decoder)
{
    Op guarded = decoder_blank_op(decoder);
    bool has_guard = decode_guard(decoder, &guarded);
    Op op = guarded;
    if (!has_guard || decoder->instruction->is_opaque || !decode_opcode(decoder, &op)) {
        guarded.name = name_of_gap(decoder, &op);
        op_free(&op);
        op = guarded;
        bind_effect(&op, run_unsupported, FLOW_ON);
    }
    decoder_add_op(decoder, &op);
}

void op_free(Op *op)
{
    if (op->call)
        free(op->call->spans);
    free(op->call);
    free(op->matrix);
    free(op->site);
}
