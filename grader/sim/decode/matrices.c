/* matrices.c: wmma, mma, ldmatrix, stmatrix and movmatrix.
 *
 * Each becomes ordinary loads, stores and moves around the ops of matrix/steps.h, so its accesses
 * are checked, counted and traced as any others. `ldmatrix.x2 {a, b}, [p]` becomes:
 *
 *     wait for the warp          and order its lanes, since the warp accesses memory as one
 *     ld.shared.v4 stage, [p]    in lanes 0 to 15, which each name a row of 16 bytes
 *     order the lanes again
 *     rearrange the stage        four lanes share each row
 *     mov a, ...; mov b, ...                                                                    */
#include "base/memory.h"
#include "sim/arithmetic/arithmetic.h"
#include "sim/decode/decoder.h"
#include "sim/matrix/steps.h"
#include "sim/run/handlers.h"

/* An opcode taken apart. */
typedef struct {
    ProductShape shape;
    PtxType types[PRODUCT_MATRICES]; /* in the order written */
    unsigned type_count, count;      /* the N of .xN */
    PtxSpace space;
    Rounding rounding;
    MatrixRole role;
    bool is_by_columns, turns, saturates, has_tf32;
} MatrixForm;

static bool read_shape(const char *word, ProductShape *shape)
{
    static const ProductShape known[] = {
        {8, 8, 0},   {8, 8, 4},   {8, 8, 16},   {16, 8, 4},  {16, 8, 8},  {16, 8, 16},
        {16, 8, 32}, {16, 16, 8}, {16, 16, 16}, {32, 8, 16}, {8, 32, 16},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        char name[16];
        TEXT_SET(name, known[i].k ? "m%un%uk%u" : "m%un%u", known[i].m, known[i].n, known[i].k);
        if (strcmp(word, name) == 0) {
            *shape = known[i];
            return true;
        }
    }
    return false;
}

static bool is_among(const char *word, const char *list)
{
    char spaced[40];
    TEXT_SET(spaced, " %s ", word);
    return strstr(list, spaced) != NULL;
}

static bool read_word(const char *word, MatrixForm *form)
{
    bool is_tf32 = strcmp(word, "tf32") == 0;
    PtxType type = is_tf32 ? PTX_F32 : ptx_type_named(word, strlen(word));
    PtxSpace space = ptx_space_named(word, strlen(word));
    form->has_tf32 |= is_tf32;
    form->turns |= strcmp(word, "trans") == 0;
    form->saturates |= strcmp(word, "satfinite") == 0;
    form->is_by_columns |= strcmp(word, "col") == 0;
    if (type != PTX_NO_TYPE && form->type_count < PRODUCT_MATRICES)
        form->types[form->type_count++] = type;
    else if (space == PTX_GLOBAL || space == PTX_SHARED)
        form->space = space;
    else if (is_among(word, " a b c d "))
        form->role = *word < 'c' ? (MatrixRole)(*word - 'a') : MATRIX_SUM;
    else if (is_among(word, " x1 x2 x4 "))
        form->count = (unsigned)(word[1] - '0');
    else if (is_among(word, " rn rz rm rp "))
        form->rounding = word[1] == 'z'   ? ROUND_ZERO
                         : word[1] == 'm' ? ROUND_DOWN
                         : word[1] == 'p' ? ROUND_UP
                                          : ROUND_NEAREST;
    else
        return is_among(word, " load store mma sync aligned row col trans satfinite ") ||
               read_shape(word, &form->shape);
    return true;
}

static bool read_form(const char *opcode, MatrixForm *form)
{
    *form = (MatrixForm){.count = 1, .rounding = ROUND_NEAREST};
    for (const char *dot = strchr(opcode, '.'); dot; dot = strchr(dot + 1, '.')) {
        char word[32];
        TEXT_SET(word, "%.*s", (int)strcspn(dot + 1, "."), dot + 1);
        if (!read_word(word, form))
            return false;
    }
    return form->shape.m != 0;
}

/* Whether tensor cores take such a matrix, in a layout that fragments.h knows. */
static bool is_known(ProductShape shape, MatrixRole role, PtxType type)
{
    if (shape.k == 0 || (shape.m * shape.n * shape.k == 8 * 8 * 4 && type != PTX_F64))
        return false;
    if (role == MATRIX_SUM)
        return type == PTX_F16 || type == PTX_F32 || type == PTX_S32 ||
               (type == PTX_F64 && shape.m * shape.n <= 16 * 8);
    unsigned line_bytes = shape.k * type_bytes(type);
    if (type == PTX_F64)
        return shape.k <= 16 && shape.m * shape.n <= 16 * 8;
    return (type == PTX_F16 || type == PTX_BF16 || type == PTX_F32 || type == PTX_S8 ||
            type == PTX_U8) &&
           (line_bytes == 16 || line_bytes == 32);
}

/* Steps */

static Op new_step(const Decoder *decoder, Handler run)
{
    Op step = decoder_blank_op(decoder);
    step.run = run;
    step.has_effect = true; /* the analysis of uses cannot see into the stage */
    return step;
}

static Op new_stage_step(const Decoder *decoder, Handler run)
{
    Op step = new_step(decoder, run);
    step.detail = decoder->stage;
    step.matrix = memory_zeroed(1, sizeof *step.matrix);
    return step;
}

static void add_warp_check(Decoder *decoder, bool orders)
{
    Op check = new_step(decoder, run_whole_warp);
    check.detail = orders;
    decoder_add_step(decoder, &check, true);
}

/* A guard becomes a branch around all the steps. */
static void add_start(Decoder *decoder, Op *op, bool orders)
{
    if (op->is_guarded) {
        Op skip = *op;
        skip.flow = FLOW_BRANCH;
        skip.form.mnemonic = DO_bra;
        skip.guard_flip = ~op->guard_flip;
        skip.detail = (uint32_t)(decoder->instruction - decoder->function->instructions) + 1;
        decoder_add_step(decoder, &skip, true);
    }
    if (!decoder->stage)
        decoder->stage = decoder_scratch_rows(decoder, STAGE_ROWS);
    Op wait = new_step(decoder, run_collective);
    wait.flow = FLOW_RESUME;
    wait.form.mnemonic = DO_mma;
    wait.in[wait.input_count++] = decoder_constant(decoder, ALL_LANES, PTX_GENERIC);
    decoder_add_step(decoder, &wait, true);
    add_warp_check(decoder, orders);
}

/* Moves an operand's registers to or from rows of the stage. A wmma fragment of halves has eight
 * registers however small it is, and repeats itself to fill them. */
static bool add_moves(Decoder *decoder, unsigned index, bool are_inputs, PtxType type,
                      unsigned first_row, unsigned row_count)
{
    const PtxOperand *operand = decoder_operand(decoder, index);
    unsigned width = type == PTX_F64 ? 2 : 1, count = row_count / width;
    if (!operand || operand->shape == PTX_OPERAND_ADDRESS || operand->term_count < count)
        return false;
    for (unsigned i = 0; i < (are_inputs ? count : operand->term_count); i++) {
        Op move = decoder_blank_op(decoder);
        move.form =
            (Form){.mnemonic = DO_mov, .type = width == 2 ? PTX_B64 : PTX_B32, .elements = 1};
        if (!(are_inputs ? decoder_input : decoder_output)(
                decoder, &move, &decoder_terms(decoder, operand)[i], move.form.type))
            return false;
        *(are_inputs ? move.out : move.in) = decoder->stage + first_row + i % count * width;
        move.has_effect = are_inputs;
        move.wide_outputs = width == 2;
        arithmetic_bind(&move);
        decoder_add_step(decoder, &move, true);
    }
    return true;
}

/* Gives the access the address of its lanes' bytes, in place of that of the tile. */
static void add_tile_address(Decoder *decoder, Op *access, const TileAccess *where, RowIndex stride,
                             unsigned element_bytes)
{
    Op offsets = new_stage_step(decoder, run_tile_offsets), sum = decoder_blank_op(decoder);
    offsets.matrix->access = *where;
    offsets.detail = element_bytes;
    offsets.in[offsets.input_count++] = stride;
    offsets.out[offsets.output_count++] = decoder_scratch_rows(decoder, 2);
    offsets.wide_outputs = sum.wide_outputs = access->wide_inputs & 1;
    sum.form =
        (Form){.mnemonic = DO_add, .type = sum.wide_outputs ? PTX_S64 : PTX_S32, .elements = 1};
    sum.in[0] = access->in[0];
    sum.in[1] = access->in[0] = sum.out[0] = offsets.out[0];
    sum.extern_array = access->extern_array;
    arithmetic_bind(&sum);
    decoder_add_step(decoder, &offsets, true);
    decoder_add_step(decoder, &sum, true);
}

/* How one instruction moves a matrix to or from memory. */
typedef struct {
    Layout layout;
    PtxType type;
    PtxSpace space;
    bool is_store, crosses, by_rows;
    RowIndex stride; /* 0: each lane brings its own address */
    TilePlan plan;
} Transfer;

static bool add_access(Decoder *decoder, const Transfer *transfer, const TileAccess *where,
                       RowIndex row)
{
    Op access = new_step(decoder, run_nothing);
    PtxType type = type_bytes(transfer->type) < 4 && where->bytes >= 4 ? PTX_B32 : transfer->type;
    access.form = (Form){.mnemonic = transfer->is_store ? DO_st : DO_ld,
                         .type = type,
                         .space = transfer->space,
                         .elements = (uint8_t)(where->bytes / type_bytes(type))};
    if (!decode_site(decoder, &access,
                     decoder_term(decoder, !transfer->is_store, PTX_OPERAND_ADDRESS)))
        return decoder_add_step(decoder, &access, false);
    if (transfer->stride)
        add_tile_address(decoder, &access, where, transfer->stride, type_bytes(transfer->type));
    for (unsigned i = 0; i < access.form.elements; i++, row += rows_for_bytes(type_bytes(type))) {
        if (transfer->is_store) {
            access.wide_inputs |= (type == PTX_F64) << access.input_count;
            access.in[access.input_count++] = row;
        } else {
            access.wide_outputs |= (type == PTX_F64) << access.output_count;
            access.out[access.output_count++] = row;
        }
    }
    access.has_effect = true;
    access.site->moves_matrix_rows = access.is_guarded = transfer->by_rows;
    if (transfer->by_rows) {
        access.guard = decoder_constant(decoder, where->lanes, PTX_GENERIC);
        access.guard_flip = 0;
    }
    return decoder_add_step(decoder, &access, true);
}

static bool add_accesses(Decoder *decoder, const Transfer *transfer, RowIndex row)
{
    for (unsigned i = 0; i < transfer->plan.access_count; i++) {
        if (!add_access(decoder, transfer, &transfer->plan.accesses[i], row))
            return false;
        row += rows_for_bytes(transfer->plan.accesses[i].bytes);
    }
    add_warp_check(decoder, true);
    return true;
}

static void add_rearrangement(Decoder *decoder, const uint16_t *places, unsigned row_count,
                              bool is_backwards)
{
    Op step = new_stage_step(decoder, run_rearrangement);
    Rearrangement *how = &step.matrix->rearrangement;
    for (unsigned byte = 0; byte < row_count * ROW_BYTES; byte++) {
        unsigned to = is_backwards ? places[byte] : byte;
        how->sources[to] = (uint16_t)(is_backwards ? byte : places[byte]);
        how->row_count = to / ROW_BYTES < how->row_count ? how->row_count : to / ROW_BYTES + 1;
    }
    decoder_add_step(decoder, &step, true);
}

static bool add_transfer(Decoder *decoder, Op *op, Transfer *transfer)
{
    unsigned rows = layout_rows(&transfer->layout);
    tile_plan(&transfer->layout, transfer->crosses, transfer->by_rows, &transfer->plan);
    add_start(decoder, op, true);
    if (transfer->is_store ? !add_moves(decoder, 1, true, transfer->type, 0, rows)
                           : !add_accesses(decoder, transfer, decoder->stage))
        return false;
    add_rearrangement(decoder, transfer->plan.places, rows, transfer->is_store);
    return transfer->is_store ? add_accesses(decoder, transfer, decoder->stage + STAGE_HALF)
                              : add_moves(decoder, 0, false, transfer->type, STAGE_HALF, rows);
}

/* Instructions */

/* wmma.load fragment, [tile] [, stride]   or   wmma.store [tile], fragment [, stride] */
static bool decode_tile(Decoder *decoder, Op *op, const MatrixForm *form)
{
    PtxType type = form->types[0];
    if (!is_known(form->shape, form->role, type))
        return false;
    Transfer transfer = {.layout = layout_of(form->shape, form->role, type),
                         .type = type,
                         .space = form->space,
                         .is_store = text_starts_with(op->name, "wmma.store")};
    transfer.crosses = form->is_by_columns != transfer.layout.lines_are_columns;
    transfer.by_rows = form->space == PTX_SHARED && form->role != MATRIX_SUM &&
                       (type_bytes(type) == 2 || (type_bytes(type) == 1 && !transfer.crosses));
    const PtxTerm dense = {.kind = PTX_TERM_INTEGER,
                           .value =
                               transfer.crosses ? transfer.layout.lines : transfer.layout.length};
    const PtxTerm *stride = decoder_term(decoder, 2, PTX_OPERAND_PLAIN);
    Op holder = {0};
    if ((transfer.is_store && form->role != MATRIX_SUM) ||
        !decoder_input(decoder, &holder, stride ? stride : &dense, PTX_U32))
        return false;
    transfer.stride = holder.in[0];
    return add_transfer(decoder, op, &transfer);
}

/* So many 8 x 8 matrices of halves, one below the other. */
static Layout layout_of_squares(unsigned count)
{
    return (Layout){.lines = 8 * count, .length = 8, .element_bytes = 2, .run = 2, .stacked = 1};
}

/* ldmatrix registers, [row]   or   stmatrix [row], registers */
static bool decode_rows(Decoder *decoder, Op *op, const MatrixForm *form)
{
    Transfer transfer = {.layout = layout_of_squares(form->count),
                         .type = PTX_B16,
                         .space = form->space,
                         .is_store = op->name[0] == 's',
                         .crosses = form->turns,
                         .by_rows = true};
    return add_transfer(decoder, op, &transfer);
}

/* movmatrix turned, register */
static bool decode_turn(Decoder *decoder, Op *op)
{
    Layout square = layout_of_squares(1);
    TilePlan plan;
    tile_plan(&square, true, false, &plan);
    add_start(decoder, op, false);
    if (!add_moves(decoder, 1, true, PTX_B16, 0, 1))
        return false;
    add_rearrangement(decoder, plan.places, 1, false);
    return add_moves(decoder, 0, false, PTX_B16, STAGE_HALF, 1);
}

/* The types are written as D, A, B, C; a wmma of halves names only D and C. */
static bool describe_product(const MatrixForm *form, bool is_wmma, Product *product)
{
    const PtxType *types = form->types;
    bool is_short = is_wmma && form->type_count == 2;
    *product = (Product){.shape = form->shape,
                         .types = {is_short ? PTX_F16 : types[1], is_short ? PTX_F16 : types[2],
                                   types[is_short ? 1 : 3], types[0]},
                         .terms_at_once = is_wmma && form->has_tf32 ? 4 : form->shape.k,
                         .rounding = form->rounding,
                         .saturates = form->saturates};
    types = product->types;
    for (int which = 0; which < PRODUCT_MATRICES; which++)
        if (!is_known(form->shape, which < PRODUCT_C ? (MatrixRole)which : MATRIX_SUM,
                      types[which]) ||
            type_is_float(types[which]) != type_is_float(types[0]) ||
            (types[which] == PTX_F64) != (types[0] == PTX_F64))
            return false;
    product_lay_out(product);
    return !form->saturates || !type_is_float(types[0]);
}

/* mma d, a, b, c */
static bool decode_product(Decoder *decoder, Op *op, const MatrixForm *form)
{
    Product product;
    const unsigned *rows = product.first_rows;
    if (decoder->instruction->operand_count != 4 ||
        !describe_product(form, op->name[0] == 'w', &product))
        return false;
    add_start(decoder, op, false);
    for (unsigned which = 0; which < PRODUCT_D; which++)
        if (!add_moves(decoder, 1 + which, true, product.types[which], rows[which],
                       rows[which + 1] - rows[which]))
            return false;
    Op step = new_stage_step(decoder, run_product);
    step.matrix->product = product;
    decoder_add_step(decoder, &step, true);
    return add_moves(decoder, 0, false, product.types[PRODUCT_D], rows[PRODUCT_D],
                     rows[PRODUCT_MATRICES] - rows[PRODUCT_D]);
}

bool is_about_matrices(const char *opcode)
{
    char name[16];
    TEXT_SET(name, "%.*s", (int)strcspn(opcode, "."), opcode);
    return is_among(name, " mma wmma ldmatrix stmatrix movmatrix ");
}

/* The steps do all the work, and `op` only stands for the instruction in the counts. */
bool decode_matrix(Decoder *decoder, Op *op)
{
    MatrixForm form;
    if (!read_form(op->name, &form))
        return false;
    if (text_starts_with(op->name, "mma") || text_starts_with(op->name, "wmma.mma"))
        return decode_product(decoder, op, &form);
    if (text_starts_with(op->name, "wmma"))
        return decode_tile(decoder, op, &form);
    if (form.shape.k || form.type_count != 1 || form.types[0] != PTX_B16)
        return false;
    return op->name[0] == 'm' ? decode_turn(decoder, op) : decode_rows(decoder, op, &form);
}
