/* move.h: moves the data of lanes that are within bounds and in one page.
 * `offset` is where the Shape's first lane lies in the page. */
#ifndef SIM_MEMORY_MOVE_H
#define SIM_MEMORY_MOVE_H
#include "sim/memory/access.h"
#include "sim/memory/quiet.h"

void lanes_gather(const Op *op, Row *rows, const uint8_t *data, uint32_t offset, uint32_t lanes);
void lanes_put(const Op *op, const Row *rows, uint8_t *data, uint32_t offset, uint32_t lanes);
/* Checks and records the stores too. Returns the bytes that the block had not touched. */
uint32_t lanes_scatter(const Visit *visit, const Row *rows, uint32_t offset, uint32_t lanes);

/* Inactive lanes have the first lane's address, so all may load. */
INLINE void gather_row(Row *to, const Row *mask, const uint8_t *first, const Row *delta,
                       unsigned bytes)
{
    for (int i = 0; i < WARP_LANES; i += PIECE_LANES) {
#define LANE(n) (uint32_t) element_load(first + (int32_t)delta->lane[i + (n)], bytes, false)
        RowPiece loaded = {LANE(0), LANE(1), LANE(2), LANE(3), LANE(4), LANE(5), LANE(6), LANE(7)};
#undef LANE
        RowPiece *piece = (RowPiece *)&to->lane[i], chosen = *(const RowPiece *)&mask->lane[i];
        *piece = (loaded & chosen) | (*piece & ~chosen);
    }
}

/* Whether all lanes access one element of this size each, in order. */
INLINE bool is_full_run(const Site *site, uint32_t lanes, unsigned bytes)
{
    return lanes == ALL_LANES && site->shape.is_dense && site->bytes == bytes &&
           site->element_bytes == bytes;
}

INLINE void load_lanes(const Op *op, Row *rows, const uint8_t *data, uint32_t offset,
                       uint32_t lanes)
{
    const Site *site = op->site;
    const Shape *shape = &site->shape;
    bool is_plain = lanes == shape->lanes && !op->wide_outputs;
    if (is_plain && shape->is_word_run) {
        row_copy(&rows[op->out[0]], data + offset);
    } else if (is_full_run(site, lanes, 8) && op->wide_outputs) {
        Row halves[2];
        FOR_ALL_LANES (i) {
            memcpy(&halves[0].lane[i], data + offset + 8 * i, 4);
            memcpy(&halves[1].lane[i], data + offset + 8 * i + 4, 4);
        }
        memcpy(&rows[op->out[0]], halves, sizeof halves);
    } else if (is_plain && site->element_bytes == 4) {
        FOR_EACH_BIT (element, site->used_elements) {
            const uint8_t *first = data + offset + 4 * element;
            if (shape->delta_bits)
                gather_row(&rows[op->out[element]], &rows[MASK_ROW], first, &shape->delta, 4);
            else
                op_output_all(op, rows, element, element_load(first, 4, false));
        }
    } else if (is_plain && site->bytes == 1 && !type_is_signed(op->form.type)) {
        gather_row(&rows[op->out[0]], &rows[MASK_ROW], data + offset, &shape->delta, 1);
    } else {
        lanes_gather(op, rows, data, offset, lanes);
    }
}

/* Records what it can of an access to global memory as strokes. Returns the lanes that are left. */
INLINE uint32_t paint_lanes(const Visit *visit, uint32_t offset, uint32_t lanes, uint8_t plane)
{
    Page *page = visit->page;
    const Site *site = visit->op->site;
    const unsigned spread =
        (unsigned)__builtin_ctz(site->bytes) - page->shift; /* 1 << so many cells a lane */
    static const uint32_t advances[] = {0xfffffffe, 0x55555554, 0x11111110, 0x01010100, 0x00010000};
    uint32_t left = 0;
    if (!site->shape.run_starts)
        return lanes;
    while (lanes) {
        unsigned lane = first_lane(lanes);
        uint32_t cell = (offset + site->shape.delta.lane[lane]) >> page->shift,
                 within = cell % STRIP_CELLS;
        uint32_t here = lanes & ALL_LANES >> (WARP_LANES - ((STRIP_CELLS - within) >> spread))
                                                 << lane;
        uint32_t later_runs = site->shape.run_starts & ALL_LANES << lane << 1;
        here &= (later_runs & -later_runs) - 1;
        Stroke stroke = {.first = visit->stamp + lane - (within >> spread),
                         .cells = ALL_LANES >> (STRIP_CELLS - (lane_count(here) << spread))
                                                   << within,
                         .advances = advances[spread],
                         .step = 1,
                         .plane = plane};
        uint32_t *entry = &page->strips[cell / STRIP_CELLS];
        if (!*entry && (plane == PLANE_WRITERS || page->background))
            strips_add_stroke(&visit->sim->strips, entry, stroke);
        else if (!strips_paint(visit->sim, page, cell / STRIP_CELLS, stroke))
            left |= here;
        lanes &= ~here;
    }
    return left;
}

INLINE void store_global_lanes(const Visit *visit, const Row *rows, uint32_t offset, uint32_t lanes)
{
    const Op *op = visit->op;
    page_need_cells(visit->sim, visit->page, op->site->element_bytes);
    uint8_t *data = page_data(visit->sim, visit->page);
    uint32_t left = paint_lanes(visit, offset, lanes, PLANE_WRITERS), painted = lanes & ~left;
    if (painted == ALL_LANES && op->site->shape.is_word_run)
        row_copy(data + offset, &rows[op->in[1]]);
    else if (painted)
        lanes_put(op, rows, data, offset, painted);
    if (left)
        lanes_scatter(visit, rows, offset, left);
}

INLINE uint32_t store_shared_lanes(const Visit *visit, const Row *rows, uint32_t offset,
                                   uint32_t lanes)
{
    Page *page = visit->page;
    page_need_cells(visit->sim, page, visit->op->site->element_bytes);
    uint8_t *data = page->data;
    if (!visit->op->site->shape.is_word_run || page->shift != 2 || !run_is_own(visit, offset))
        return lanes_scatter(visit, rows, offset, lanes);
    Stamp *writers = page->cells->writers + offset / 4, stamp = visit->stamp;
    Stamp start = visit->block_start, untouched = 0;
    FOR_ALL_LANES (i) {
        untouched += (writers[i] - start) >> 63;
        writers[i] = stamp + (unsigned)i;
    }
    row_copy(data + offset, &rows[visit->op->in[1]]);
    return 4 * (uint32_t)untouched;
}

#endif
