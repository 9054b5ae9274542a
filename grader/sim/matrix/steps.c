#include "sim/matrix/steps.h"

#include "sim/memory/junk.h"
#include "sim/memory/places.h"
#include "sim/run/nonfinite.h"
#include "sim/run/run.h"

enum { TERMS_PER_CHARGE = 16 };

void run_whole_warp(Sim *sim, const Op *op, Row *rows)
{
    (void)rows;
    sim->obstacle = "the model has no times for matrix instructions";
    sim->op = op;
    if (sim->lanes != ALL_LANES && !sim_repeats(sim, FINDING_DIVERGENT_BARRIER, sim_line(sim))) {
        sim_report(
            sim, FINDING_DIVERGENT_BARRIER, sim_line(sim),
            "%s runs this matrix instruction without lane %u; it takes all 32 lanes of a warp",
            name_of_lane(sim, first_lane(sim->lanes)).text, first_lane(~sim->lanes));
        sim_hint(sim, FINDING_DIVERGENT_BARRIER, sim_line(sim),
                 "Each lane holds a part of the matrix. Does a condition around this line differ "
                 "within a warp, or is the block's size no multiple of 32?");
    }
    if (op->detail)
        order_sync_lanes(&sim->order, sim->warp->index, sim->lanes, sim->warp->live_lanes);
}

void run_tile_offsets(Sim *sim, const Op *op, Row *rows)
{
    const TileAccess *access = &op->matrix->access;
    FOR_EACH_BIT (lane, sim->lanes)
        op_output(op, rows, 0, lane,
                  op_input(op, rows, 0, lane) * op->detail * access->line.lane[lane] +
                      access->offset.lane[lane]);
}

static Doubt doubt_at(const Frame *frame, RowIndex stage, unsigned place, unsigned bytes)
{
    Doubt doubt = junk_of(frame, stage + place / ROW_BYTES, place % ROW_BYTES / 4);
    doubt.bits = (uint32_t)extend(doubt.bits >> place % 4 * 8, bytes, false);
    if (bytes == 8 && !doubt.bits)
        doubt = junk_of(frame, stage + place / ROW_BYTES + 1, place % ROW_BYTES / 4);
    return doubt;
}

static bool has_doubts(const Frame *frame, RowIndex first, unsigned count)
{
    uint32_t lanes = 0;
    for (RowIndex row = first; frame->doubts && row < first + count; row++)
        lanes |= frame->doubts[row].lanes;
    return lanes != 0;
}

/* Clears the doubts of rows that have just been written, and gives them the inputs' taints. */
static void pass_on(Frame *frame, RowIndex inputs, unsigned input_count, RowIndex first,
                    unsigned count)
{
    Taint sum = {0};
    for (RowIndex row = inputs; frame->taints && row < inputs + input_count; row++) {
        sum.direct |= all_ones_if(frame->taints[row].direct);
        sum.via_shared |= all_ones_if(frame->taints[row].via_shared);
        frame->taints[row] = (Taint){0}; /* the next instruction may not use this row */
    }
    for (RowIndex row = first; row < first + count; row++) {
        if (frame->taints)
            frame->taints[row] = sum;
        if (frame->doubts)
            frame->doubts[row].lanes = 0;
    }
}

static void rearrange_doubts(Sim *sim, const Rearrangement *how, RowIndex stage)
{
    for (unsigned word = 0; word < how->row_count * WARP_LANES; word++) {
        Doubt sum = {0};
        for (unsigned byte = 0; byte < 4; byte++) {
            Doubt doubt = doubt_at(sim->frame, stage, how->sources[4 * word + byte], 1);
            sum = doubt.bits ? (Doubt){sum.bits | doubt.bits << 8 * byte, doubt.origin} : sum;
        }
        junk_set(sim, sim->frame, stage + STAGE_HALF + word / WARP_LANES, word % WARP_LANES, sum);
    }
}

void run_rearrangement(Sim *sim, const Op *op, Row *rows)
{
    const Rearrangement *how = &op->matrix->rearrangement;
    const uint8_t *from = (const uint8_t *)&rows[op->detail];
    uint8_t *to = (uint8_t *)&rows[op->detail + STAGE_HALF];
    for (unsigned byte = 0, count = how->row_count * ROW_BYTES; byte < count; byte++)
        to[byte] = from[how->sources[byte]];
    pass_on(sim->frame, op->detail, STAGE_HALF, op->detail + STAGE_HALF, how->row_count);
    if (has_doubts(sim->frame, op->detail, STAGE_HALF))
        rearrange_doubts(sim, how, op->detail);
    sim->spent += 2 * how->row_count;
}

/* Of the first doubtful value that goes into this element of the result. */
static uint32_t origin_of_result(const Frame *frame, const Product *product, RowIndex stage,
                                 unsigned index)
{
    const unsigned n = product->shape.n, k = product->shape.k;
    const unsigned firsts[] = {index / n * k, index % n * k, index};
    for (int which = PRODUCT_C; which >= PRODUCT_A; which--) {
        for (unsigned i = 0; i < (which == PRODUCT_C ? 1 : k); i++) {
            Doubt doubt = doubt_at(frame, stage, product->places[which][firsts[which] + i],
                                   type_bytes(product->types[which]));
            if (doubt.bits)
                return doubt.origin;
        }
    }
    return 0;
}

/* As junk.h describes: once more with the other junk, and the results that differ are in doubt. */
static void doubt_product(Sim *sim, const Product *product, RowIndex stage)
{
    Frame *frame = sim->frame;
    Row twins[STAGE_ROWS];
    memcpy(twins, &frame->rows[stage], sizeof twins);
    for (unsigned row = 0; row < product->first_rows[PRODUCT_D]; row++)
        FOR_ALL_LANES (i)
            twins[row].lane[i] ^= junk_of(frame, stage + row, (unsigned)i).bits;
    product_compute(product, twins);
    unsigned bytes = type_bytes(product->types[PRODUCT_D]);
    for (unsigned index = 0; index < product->shape.m * product->shape.n; index++) {
        unsigned place = product->places[PRODUCT_D][index], lane = place % ROW_BYTES / 4;
        uint32_t own_bits = (uint32_t)extend(UINT32_MAX, bytes, false) << place % 4 * 8;
        for (unsigned row = place / ROW_BYTES, end = row + rows_for_bytes(bytes); row < end;
             row++) {
            uint32_t bits = twins[row].lane[lane] ^ frame->rows[stage + row].lane[lane];
            if (bits & own_bits)
                junk_set(
                    sim, frame, stage + row, lane,
                    (Doubt){bits, origin_of_result(frame, product, stage, index) | JUNK_COMPUTED});
        }
    }
}

/* The lane that holds a matrix's first NaN or infinity, or -1. */
static int first_nonfinite(const Product *product, const Row *stage, int which, unsigned count)
{
    const PtxType type = product->types[which];
    for (unsigned i = 0; type_is_float(type) && i < count; i++)
        if (nonfinite_is(product_element(product, stage, which, i), type))
            return product->places[which][i] % ROW_BYTES / 4;
    return -1;
}

static void check_overflow(Sim *sim, const Op *op, const Row *stage)
{
    const Product *product = &op->matrix->product;
    const ProductShape shape = product->shape;
    const int lane = first_nonfinite(product, stage, PRODUCT_D, shape.m * shape.n);
    if (lane >= 0 && first_nonfinite(product, stage, PRODUCT_C, shape.m * shape.n) < 0 &&
        first_nonfinite(product, stage, PRODUCT_A, shape.m * shape.k) < 0 &&
        first_nonfinite(product, stage, PRODUCT_B, shape.n * shape.k) < 0)
        nonfinite_report_overflow(sim, op, (unsigned)lane);
}

void run_product(Sim *sim, const Op *op, Row *rows)
{
    const Product *product = &op->matrix->product;
    const ProductShape shape = product->shape;
    unsigned inputs = product->first_rows[PRODUCT_D];
    product_compute(product, &rows[op->detail]);
    pass_on(sim->frame, op->detail, inputs, op->detail + inputs,
            product->first_rows[PRODUCT_MATRICES] - inputs);
    if (has_doubts(sim->frame, op->detail, inputs))
        doubt_product(sim, product, op->detail);
    else if (sim->float_watch)
        check_overflow(sim, op, &rows[op->detail]);
    op->traffic->matrix_instructions++;
    sim->spent +=
        shape.m * shape.n * shape.k / (product->types[PRODUCT_D] == PTX_F64 ? 1 : TERMS_PER_CHARGE);
}
