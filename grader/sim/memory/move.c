#include "sim/memory/move.h"

INLINE void gather_sized(const Op *op, Row *to, const uint8_t *data, uint32_t offset,
                         uint32_t lanes, unsigned bytes, bool is_signed, bool is_wide)
{
    const Row *delta = &op->site->shape.delta;
    FOR_EACH_BIT (lane, lanes) {
        uint64_t value = element_load(data + (offset + delta->lane[lane]), bytes, is_signed);
        to[0].lane[lane] = (uint32_t)value;
        if (is_wide)
            to[1].lane[lane] = (uint32_t)(value >> 32);
    }
}

void lanes_gather(const Op *op, Row *rows, const uint8_t *data, uint32_t offset, uint32_t lanes)
{
    unsigned bytes = op->site->element_bytes;
    bool is_signed = type_is_signed(op->form.type);
    FOR_EACH_BIT (element, op->site->used_elements) {
        Row *to = &rows[op->out[element]];
        uint32_t start = offset + element * bytes;
        bool is_wide = op->wide_outputs >> element & 1;
        if (bytes == 4 && !is_wide)
            gather_sized(op, to, data, start, lanes, 4, false, false);
        else if (bytes == 1 && !is_signed && !is_wide)
            gather_sized(op, to, data, start, lanes, 1, false, false);
        else
            gather_sized(op, to, data, start, lanes, bytes, is_signed, is_wide);
    }
}

INLINE uint64_t value_to_store(const Op *op, const Row *rows, unsigned element, unsigned lane,
                               unsigned bytes)
{
    return bytes == 8 ? op_input(op, rows, 1 + element, lane)
                      : rows[op->in[1 + element]].lane[lane];
}

INLINE void put_sized(const Op *op, const Row *rows, uint8_t *data, uint32_t offset, uint32_t lanes,
                      unsigned bytes)
{
    const Row *delta = &op->site->shape.delta;
    if (is_full_run(op->site, lanes, bytes) && (bytes < 8 || op->wide_inputs >> 1 & 1)) {
        const Row *from = &rows[op->in[1]];
        uint8_t run[8 * WARP_LANES];
        FOR_ALL_LANES (i)
            element_store(run + bytes * (unsigned)i, bytes,
                          bytes == 8 ? row_wide(from, (unsigned)i) : from->lane[i]);
        memcpy(data + offset, run, WARP_LANES * bytes);
        return;
    }
    FOR_EACH_BIT (element, op->site->used_elements)
        FOR_EACH_BIT (lane, lanes)
            element_store(data + (offset + delta->lane[lane] + element * bytes), bytes,
                          value_to_store(op, rows, element, lane, bytes));
}

void lanes_put(const Op *op, const Row *rows, uint8_t *data, uint32_t offset, uint32_t lanes)
{
    switch (op->site->element_bytes) {
    case 1: put_sized(op, rows, data, offset, lanes, 1); break;
    case 2: put_sized(op, rows, data, offset, lanes, 2); break;
    case 4: put_sized(op, rows, data, offset, lanes, 4); break;
    default: put_sized(op, rows, data, offset, lanes, 8);
    }
}

INLINE uint32_t scatter_sized(const Visit *visit, const Row *rows, uint32_t offset, uint32_t lanes,
                              unsigned bytes, unsigned shift)
{
    const Op *op = visit->op;
    Page *page = visit->page;
    Stamp recent = visit->recent, start = visit->block_start;
    uint8_t *data = page->data;
    uint32_t untouched_cells = 0;
    FOR_EACH_BIT (element, op->site->used_elements) {
        FOR_EACH_BIT (lane, lanes) {
            uint32_t at = offset + op->site->shape.delta.lane[lane] + element * bytes;
            uint64_t value = value_to_store(op, rows, element, lane, bytes);
            uint32_t cell = at >> shift;
            Cells *cells = page_cells(visit->sim, page, cell);
            Stamp *writers = cells_stamp(page, cells, PLANE_WRITERS, cell), contest = 0;
            bool has_others = page->has_others && cells->others_added_at >= recent;
            for (unsigned plane = 0; plane < (has_others ? PLANE_COUNT : 1); plane++)
                for (uint32_t i = 0; i < bytes >> shift; i++)
                    contest |= contests(visit, cells_stamp(page, cells, plane, cell)[i], lane);
            bool is_contested = contest >> 63;
            if (is_contested)
                shadow_write(visit, lane, at, value);
            for (uint32_t i = 0; !is_contested && i < bytes >> shift; i++) {
                untouched_cells += writers[i] < start;
                writers[i] = visit->stamp + lane;
            }
            element_store(data + at, bytes, value);
        }
    }
    return untouched_cells << shift;
}

uint32_t lanes_scatter(const Visit *visit, const Row *rows, uint32_t offset, uint32_t lanes)
{
    unsigned bytes = visit->op->site->element_bytes, shift = visit->page->shift;
    if (bytes == 4 && shift == 2)
        return scatter_sized(visit, rows, offset, lanes, 4, 2);
    if (bytes == 1)
        return scatter_sized(visit, rows, offset, lanes, 1, 0);
    return scatter_sized(visit, rows, offset, lanes, bytes, shift);
}
