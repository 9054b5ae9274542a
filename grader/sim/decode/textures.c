/* textures.c: decodes tex, tld4, suld and sust. sim/texture/textures.h says what their ops hold.
 *
 *     tex.2d.v4.f32.f32      {%f1, %f2, %f3, %f4}, [%rd1, {%f5, %f6}];
 *     sust.b.a1d.v2.b16.zero [%rd1, {%r1, %r2}], {%rs1, %rs2};           the layer comes first */
#include "sim/texture/textures.h"

#include "base/memory.h"
#include "sim/decode/decoder.h"

typedef struct {
    const char *name;
    unsigned axes;
    bool is_layered;
} Geometry;

/* Moves past the opcode's next words, if they are these. */
static bool take(const char **opcode, const char *words)
{
    size_t length = strlen(words);
    if (strncmp(*opcode, words, length) != 0 || ((*opcode)[length] && (*opcode)[length] != '.'))
        return false;
    *opcode += length + ((*opcode)[length] == '.');
    return true;
}

/* The index of the choice that comes next, or -1. The list ends with NULL. */
static int take_any(const char **opcode, const char *const *choices)
{
    for (int i = 0; choices[i]; i++)
        if (take(opcode, choices[i]))
            return i;
    return -1;
}
#define TAKE_ANY(opcode, ...) take_any((opcode), (const char *const[]){__VA_ARGS__, NULL})

static const Geometry *take_geometry(const char **opcode)
{
    static const Geometry geometries[] = {
        {"1d", 1, false}, {"2d", 2, false}, {"3d", 3, false}, {"a1d", 1, true}, {"a2d", 2, true}};
    for (size_t i = 0; i < COUNT_OF(geometries); i++)
        if (take(opcode, geometries[i].name))
            return &geometries[i];
    return NULL;
}

static bool decode_place(Decoder *decoder, Op *op, unsigned index, const Geometry *geometry,
                         PtxType type)
{
    const PtxTerm *terms = decoder_term(decoder, index, PTX_OPERAND_PLACE);
    const unsigned first = 1 + geometry->is_layered;
    if (!terms || decoder->instruction->operand_count != 2 ||
        decoder_operand(decoder, index)->term_count < first + geometry->axes ||
        !decoder_input(decoder, op, &terms[0], PTX_U64))
        return false;
    for (unsigned axis = 0; axis < geometry->axes; axis++)
        if (!decoder_input(decoder, op, &terms[first + axis], type))
            return false;
    op->detail = decoder_scratch_rows(decoder, TEXTURE_SCRATCH_ROWS);
    op->form.mode |= geometry->is_layered ? TEXTURE_LAYERED : 0;
    op->input_count = geometry->is_layered ? 3 : 4;
    return !geometry->is_layered || decoder_input(decoder, op, &terms[1], PTX_U32);
}

static bool decode_values(Decoder *decoder, Op *op, unsigned index, bool are_inputs)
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

static bool decode_lookup(Decoder *decoder, Op *op, const char *rest, bool gathers)
{
    int channel = gathers ? TAKE_ANY(&rest, "r", "g", "b", "a") : 0;
    const Geometry *geometry = take_geometry(&rest);
    if (channel < 0 || !geometry || TAKE_ANY(&rest, "v4.u32", "v4.s32", "v4.f32") < 0)
        return false;
    bool fetches = geometry->axes == 1 && !geometry->is_layered && take(&rest, "s32");
    LookupKind kind = gathers               ? LOOKUP_GATHER
                      : fetches             ? LOOKUP_FETCH
                      : geometry->axes == 3 ? LOOKUP_VOLUME
                                            : LOOKUP_FLAT;
    op->form = (Form){.type = PTX_B32,
                      .mode = (uint8_t)(kind | (unsigned)channel << TEXTURE_CHOICE_SHIFT),
                      .elements = 4};
    op->run = run_texture_lookup;
    if (!(fetches || take(&rest, "f32")) || *rest || !decode_values(decoder, op, 0, false) ||
        !decode_place(decoder, op, 1, geometry, fetches ? PTX_S32 : PTX_F32))
        return false;
    /* A card reads a 1-D array along the top edge of its row, but a layer along the middle. */
    if (geometry->axes == 1 && geometry->is_layered)
        op->in[2] = decoder_constant(decoder, float_bits(0.5F), PTX_GENERIC);
    return true;
}

/* A store has more inputs than an op can hold, so an op before it holds the values. */
static bool decode_stored_values(Decoder *decoder, Op *op)
{
    Op values = decoder_blank_op(decoder);
    values.form = op->form;
    values.is_instruction = false;
    values.has_effect = op->has_effect = decoder->program->writes.is_anywhere = true;
    if (!decode_values(decoder, &values, 1, true))
        return false;
    decoder_add_op(decoder, &values);
    return true;
}

static bool decode_surface_access(Decoder *decoder, Op *op, const char *rest, bool is_store)
{
    static const PtxType types[] = {PTX_B8, PTX_B16, PTX_B32, PTX_B64};
    const Geometry *geometry = take_geometry(&rest);
    int length = TAKE_ANY(&rest, "v2", "v4"), type = TAKE_ANY(&rest, "b8", "b16", "b32", "b64");
    int boundary = TAKE_ANY(&rest, "trap", "clamp", "zero");
    if (!geometry || type < 0 || boundary < 0 || *rest || length + type > 3)
        return false;
    op->form = (Form){.type = types[type],
                      .mode = (uint8_t)(boundary << TEXTURE_CHOICE_SHIFT),
                      .elements = (uint8_t)(1 << (length + 1))};
    op->run = run_surface_access;
    return decode_place(decoder, op, !is_store, geometry, PTX_S32) &&
           (is_store ? decode_stored_values(decoder, op) : decode_values(decoder, op, 0, false));
}

static int take_mnemonic(const char **opcode)
{
    return TAKE_ANY(opcode, "tex", "tld4", "suld.b", "sust.b");
}

bool is_about_textures(const char *opcode)
{
    return take_mnemonic(&opcode) >= 0;
}

bool decode_texture(Decoder *decoder, Op *op)
{
    const char *rest = op->name;
    int mnemonic = take_mnemonic(&rest);
    decoder->program->plain_accesses.is_anywhere = true;
    return mnemonic < 2 ? decode_lookup(decoder, op, rest, mnemonic == 1)
                        : decode_surface_access(decoder, op, rest, mnemonic == 3);
}
