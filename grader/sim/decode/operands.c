/* operands.c: gives each operand its row. */
#include "base/memory.h"
#include "sim/decode/decoder.h"
#include "sim/run/handlers.h"

const PtxOperand *decoder_operand(const Decoder *decoder, unsigned index)
{
    const PtxInstruction *instruction = decoder->instruction;
    return index < instruction->operand_count
               ? &decoder->function->operands[instruction->first_operand + index]
               : NULL;
}

const PtxTerm *decoder_terms(const Decoder *decoder, const PtxOperand *operand)
{
    return operand->term_count ? &decoder->function->terms[operand->first_term] : NULL;
}

const PtxTerm *decoder_term(const Decoder *decoder, unsigned index, PtxOperandShape shape)
{
    const PtxOperand *operand = decoder_operand(decoder, index);
    return operand && operand->shape == shape ? decoder_terms(decoder, operand) : NULL;
}

RowIndex decoder_scratch_rows(Decoder *decoder, unsigned count)
{
    decoder->routine->row_count += count;
    return (RowIndex)decoder->routine->row_count - count;
}

RowIndex decoder_constant(Decoder *decoder, uint64_t value, PtxSpace space)
{
    enum { MOST_PROBES = 16 }; /* then it gets a row of its own, so collisions cost no time */
    Routine *routine = decoder->routine;
    uint32_t *slot = NULL;
    for (size_t probe = 0, hash = value * 0x9e3779b97f4a7c15U >> 32; probe < MOST_PROBES; probe++) {
        slot = &decoder->constant_slots[(hash + probe) % decoder->constant_slot_count];
        if (!*slot)
            break;
        const Constant *known = &routine->constants[*slot - 1];
        if (known->value == value && known->space == space)
            return known->row;
    }
    RowIndex row = decoder_scratch_rows(decoder, 2);
    *APPEND(routine->constants, routine->constant_count) = (Constant){row, value, space};
    *slot = (uint32_t)routine->constant_count;
    return row;
}

bool decoder_variable(Decoder *decoder, const PtxTerm *term, uint64_t *address, PtxSpace *space)
{
    const PtxFunction *function = decoder->function;
    const PtxVariable *variable = &decoder->module->variables[term->index];
    uint64_t *place = &decoder->program->addresses[term->index];
    uint32_t position = term->index - function->first_variable;
    *space = variable->space;
    if (*space == PTX_PARAM && function->is_kernel && position < function->parameter_count) {
        /* It only needs a home in memory once its address is taken. */
        const Allocation *home = *place ? NULL : heap_add(decoder->sim, variable->bytes, variable);
        *place = home ? home->address : *place;
        *space = PTX_CONST;
    } else if (*space == PTX_PARAM || *space == PTX_LOCAL) {
        *space = PTX_LOCAL;
        if (position >= function->variable_count)
            return false;
    }
    *address = *place + term->value;
    return *place != 0;
}

static bool register_row(const Decoder *decoder, const PtxTerm *term, PtxType type, RowIndex *row)
{
    PtxType declared = decoder->function->registers[term->index];
    *row = decoder->register_rows[term->index];
    return !term->text && !term->value && declared != PTX_NO_TYPE && declared != PTX_B128 &&
           (declared == PTX_PRED) == (type == PTX_PRED) &&
           (type_bytes(type) < 8 || type_bytes(declared) == type_bytes(type));
}

static uint64_t literal_bits(const PtxTerm *term, PtxType type)
{
    if (type == PTX_PRED)
        return all_ones_if(term->value != 0);
    if (term->kind == PTX_TERM_F64 && type == PTX_F32)
        return float_bits((float)as_double(term->value));
    if (term->kind == PTX_TERM_F32 && type == PTX_F64)
        return double_bits(as_float((uint32_t)term->value));
    return term->value;
}

/* A special register is first read into a row of its own. */
static bool name_row(Decoder *decoder, const PtxTerm *term, RowIndex *row)
{
    if (strcmp(term->text, "WARP_SZ") == 0) {
        *row = decoder_constant(decoder, WARP_LANES + term->value, PTX_GENERIC);
        return true;
    }
    Op read = decoder_blank_op(decoder);
    if (term->value || !special_bind(&read, term->text))
        return false;
    *row = read.out[0] = decoder_scratch_rows(decoder, 2);
    read.output_count = read.wide_outputs = 1;
    read.is_instruction = false;
    decoder_add_op(decoder, &read);
    return true;
}

static bool input_row(Decoder *decoder, const PtxTerm *term, PtxType type, RowIndex *row)
{
    uint64_t value;
    PtxSpace space = PTX_GENERIC;
    switch (term->kind) {
    case PTX_TERM_REGISTER: return register_row(decoder, term, type, row);
    case PTX_TERM_NAME: return name_row(decoder, term, row);
    case PTX_TERM_INTEGER:
    case PTX_TERM_F32:
    case PTX_TERM_F64: value = literal_bits(term, type); break;
    case PTX_TERM_FUNCTION: value = function_address(term->index); break;
    case PTX_TERM_VARIABLE:
        if (!decoder_variable(decoder, term, &value, &space) ||
            (space != PTX_SHARED && type_bytes(type) < 8))
            return false;
        break;
    default: return false;
    }
    *row = decoder_constant(decoder, value, space);
    return true;
}

bool decoder_input(Decoder *decoder, Op *op, const PtxTerm *term, PtxType type)
{
    unsigned index = op->input_count;
    if (!term || index == MOST_INPUTS || (term->negated && type != PTX_PRED) ||
        !input_row(decoder, term, type, &op->in[index]))
        return false;
    op->wide_inputs |= (type_bytes(type) == 8) << index;
    op->negated_inputs |= term->negated << index;
    op->input_count++;
    const PtxVariable *variable =
        term->kind == PTX_TERM_VARIABLE ? &decoder->module->variables[term->index] : NULL;
    if (variable && variable->is_extern && variable->space == PTX_SHARED)
        op->extern_array = variable;
    return true;
}

bool decoder_plain_input(Decoder *decoder, Op *op, unsigned index, PtxType type)
{
    return decoder_input(decoder, op, decoder_term(decoder, index, PTX_OPERAND_PLAIN), type);
}

bool decoder_output(Decoder *decoder, Op *op, const PtxTerm *term, PtxType type)
{
    unsigned index = op->output_count;
    if (!term || index == MOST_OUTPUTS || term->negated)
        return false;
    if (term->kind == PTX_TERM_REGISTER && register_row(decoder, term, type, &op->out[index]))
        type = decoder->function->registers[term->index];
    else if (term->kind != PTX_TERM_ABSENT)
        return false;
    op->wide_outputs |= (type_bytes(type) == 8) << index;
    op->output_count++;
    return true;
}

bool decoder_output_pair(Decoder *decoder, Op *op, PtxType first, PtxType second)
{
    const PtxTerm *pair = decoder_term(decoder, 0, PTX_OPERAND_PAIR);
    if (!pair)
        return decoder_output(decoder, op, decoder_term(decoder, 0, PTX_OPERAND_PLAIN), first);
    return second != PTX_NO_TYPE && decoder_output(decoder, op, &pair[0], first) &&
           decoder_output(decoder, op, &pair[1], second);
}

static Traffic *traffic_of_line(const LineTable *lines, int line)
{
    size_t low = 0, high = lines->count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (lines->items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return &lines->items[low].traffic;
}

Op decoder_blank_op(const Decoder *decoder)
{
    const PtxInstruction *instruction = decoder->instruction;
    return (Op){.run = run_nothing,
                .out = {SINK_ROW, SINK_ROW, SINK_ROW, SINK_ROW},
                .traffic = traffic_of_line(&decoder->program->lines, instruction->line),
                .guard_flip = ALL_LANES,
                .name = instruction->opcode,
                .line = instruction->line,
                .has_own_line = instruction->has_own_line,
                .is_groups_own = instruction->is_groups_own,
                .forbids_unrolling = instruction->forbids_unrolling,
                .is_instruction = true};
}

void decoder_add_op(Decoder *decoder, const Op *op)
{
    *APPEND(decoder->routine->ops, decoder->routine->op_count) = *op;
}

bool decoder_add_step(Decoder *decoder, Op *step, bool is_decoded)
{
    step->is_instruction = false;
    if (is_decoded)
        decoder_add_op(decoder, step);
    else
        op_free(step);
    return is_decoded;
}
