/* by_warp.c: the fast way to execute a load or store, when the whole warp is within bounds. */
#include "sim/memory/move.h"
#include "sim/memory/places.h"
#include "sim/memory/shape.h"

static void check_reads(const Visit *visit, uint32_t offset, uint32_t lanes)
{
    const Site *site = visit->op->site;
    FOR_EACH_BIT (lane, lanes)
        FOR_EACH_BIT (element, site->used_elements)
            shadow_read(visit, lane, element,
                        offset + site->shape.delta.lane[lane] + element * site->element_bytes);
}

/* Counts the access and gives its first lane's offset, unless a lane needs a closer look. */
INLINE bool admit_shared(Sim *sim, const Op *op, const Row *rows, AccessKind kind, uint32_t *offset)
{
    const Site *site = op->site;
    const Shape *shape = &site->shape;
    uint32_t address = shape_match(sim, op, rows, kind) + (uint32_t)site->offset;
    const Window *window = &sim->shared.windows[address >> WINDOW_SHIFT];
    if ((int64_t)address + shape->lowest < window->start ||
        (int64_t)address + shape->highest + site->bytes > window->end ||
        ((address | shape->delta_bits) & (site->bytes - 1U)))
        return false;
    if (site_shared_requests(site, address))
        shape_count(sim, op, address, 4, site->fused_requests, site->fused_bytes);
    *offset = (uint32_t)shared_offset(address);
    return true;
}

/* Keeps the longest stretch that is known to be quiet, which spares most loads a look. */
INLINE void note_quiet(SharedMemory *shared, uint32_t low, uint32_t high)
{
    bool joins = low <= shared->quiet_high && high >= shared->quiet_low;
    shared->quiet_low = joins && shared->quiet_low < low ? shared->quiet_low : low;
    shared->quiet_high = joins && shared->quiet_high > high ? shared->quiet_high : high;
}

/* With no store since the barrier nothing can race, and the words themselves show whether they were
 * written. That spares a column of a tile a look at its stamps. False if it proves nothing. */
INLINE bool load_settled_words(Sim *sim, const Op *op, Row *rows, uint32_t offset)
{
    SharedMemory *shared = &sim->shared;
    Site *site = op->site;
    if (!shared->starts_as_junk || shared->written_at >= sim->order.last_barrier ||
        shared->page.shift != WORD_SHIFT || site->bytes != 4 || site->element_bytes != 4 ||
        op->wide_outputs || site->shape.highest - site->shape.lowest < 4 * SCANNED_CELLS)
        return false;
    Row *to = &rows[op->out[0]];
    uint32_t is_junk = 0;
    gather_row(to, &rows[MASK_ROW], shared->page.data + offset, &site->shape.delta, 4);
    FOR_ALL_LANES (i)
        is_junk |= all_ones_if(to->lane[i] == 0x01010101U * JUNK_BYTE) & rows[MASK_ROW].lane[i];
    if (!is_junk)
        read_log_add(sim, shared->log, site, offset, op_stamp(sim, op, TOUCH_READ));
    return !is_junk;
}

VECTOR_HANDLER(load_shared)
{
    Site *site = op->site;
    SharedMemory *shared = &sim->shared;
    uint32_t offset;
    if (!admit_shared(sim, op, rows, ACCESS_SHARED_LOAD, &offset)) {
        access_by_lane(sim, op, rows, PTX_SHARED);
        return;
    }
    uint32_t low = offset + (uint32_t)site->shape.lowest;
    uint32_t high = offset + (uint32_t)site->shape.highest + site->bytes;
    bool is_quiet = low >= shared->quiet_low && high <= shared->quiet_high;
    if (!is_quiet) {
        if (load_settled_words(sim, op, rows, offset))
            return;
        Visit visit = visit_shared(sim, op);
        bool starts_quiet = low >= shared->quiet_low && low < shared->quiet_high;
        if (range_is_quiet(&visit, starts_quiet ? shared->quiet_high : low, high)) {
            note_quiet(shared, low, high);
            is_quiet = true;
        } else if (!(is_quiet = lanes_are_quiet(&visit, offset))) {
            check_reads(&visit, offset, sim->lanes);
        }
    }
    if (is_quiet)
        read_log_add(sim, shared->log, site, offset, op_stamp(sim, op, TOUCH_READ));
    load_lanes(op, rows, shared->page.data, offset, sim->lanes);
}

VECTOR_HANDLER(store_shared)
{
    const Site *site = op->site;
    uint32_t offset;
    if (!admit_shared(sim, op, rows, ACCESS_SHARED_STORE, &offset)) {
        access_by_lane(sim, op, rows, PTX_SHARED);
        return;
    }
    shadow_expect_shared_write(sim, offset + (uint32_t)site->shape.lowest,
                               offset + (uint32_t)site->shape.highest + site->bytes);
    Visit visit = visit_shared(sim, op);
    uint32_t untouched_bytes = store_shared_lanes(&visit, rows, offset, sim->lanes);
    sim->shared.touched_bytes += untouched_bytes;
}

static bool breaks_store_rules(const Allocation *allocation, const Site *site, uint64_t offset)
{
    const Shape *shape = &site->shape;
    if (allocation->buffer.read_only || allocation_is_constant(allocation))
        return true;
    if (!allocation_pads(allocation, offset + (uint64_t)shape->lowest,
                         (uint64_t)((int64_t)shape->highest - shape->lowest) + site->bytes))
        return false;
    FOR_EACH_BIT (lane, shape->lanes)
        if (allocation_pads(allocation, offset + (uint64_t)(int32_t)shape->delta.lane[lane],
                            site->bytes))
            return true;
    return false;
}

/* As admit_shared. The shape only sees the low halves, so the high halves must agree. */
INLINE Allocation *admit_global(Sim *sim, const Op *op, const Row *rows, AccessKind kind,
                                uint64_t *offset)
{
    Site *site = op->site;
    const Shape *shape = &site->shape;
    const Row *high_halves = &rows[op->in[0] + 1];
    uint32_t low_half = shape_match(sim, op, rows, kind);
    uint32_t high_half = high_halves->lane[first_lane(sim->lanes)], difference = 0;
    FOR_ALL_LANES (i)
        difference |= (high_halves->lane[i] ^ high_half) & rows[MASK_ROW].lane[i];
    uint64_t address = ((uint64_t)high_half << 32 | low_half) + site->offset;
    if (difference || (int64_t)low_half + shape->lowest < 0 ||
        (int64_t)low_half + shape->highest > UINT32_MAX ||
        ((address | shape->delta_bits) & (site->bytes - 1U)))
        return NULL;
    uint64_t span = (uint64_t)((int64_t)shape->highest - shape->lowest) + site->bytes;
    Allocation *allocation =
        heap_find(&sim->heap, address + (uint64_t)shape->lowest, span, &site->allocation);
    if (!allocation)
        return NULL;
    *offset = address - allocation->address;
    if (kind == ACCESS_GLOBAL_STORE && breaks_store_rules(allocation, site, *offset))
        return NULL;
    if (!site->is_free)
        shape_count(sim, op, address, 32, 1, site->bytes);
    return allocation;
}

/* Takes from `left` the lanes that share a page with its first, and visits that page. */
INLINE uint32_t next_page(Sim *sim, const Op *op, Allocation *allocation, uint64_t offset,
                          uint32_t *left, Visit *visit)
{
    const Shape *shape = &op->site->shape;
    *visit = visit_global(sim, op, allocation,
                          offset + (uint64_t)(int32_t)shape->delta.lane[first_lane(*left)]);
    uint32_t start = (uint32_t)(offset - visit->page_start), lanes = 0;
    if (start + (uint32_t)shape->lowest < PAGE_BYTES &&
        start + (uint32_t)shape->highest < PAGE_BYTES)
        lanes = ALL_LANES;
    else
        FOR_ALL_LANES (i)
            lanes |= all_ones_if(start + shape->delta.lane[i] < PAGE_BYTES) & lane_bits.lane[i];
    lanes &= *left;
    *left &= ~lanes;
    return lanes;
}

/* Whether the lanes read only what was written before the launch. */
INLINE bool global_lanes_are_quiet(const Visit *visit, uint32_t offset, uint32_t lanes)
{
    const Site *site = visit->op->site;
    const Page *page = visit->page;
    if (!page->strips)
        return page->background != 0;
    uint32_t quiet_strip = MOST_STRIPS,
             first = (offset + (uint32_t)site->shape.lowest) >> page->shift;
    uint32_t last = (offset + (uint32_t)site->shape.highest) >> page->shift;
    if (lanes == site->shape.lanes && last - first < SCANNED_CELLS) {
        while (first <= last &&
               strips_are_quiet(visit->sim, page, first / STRIP_CELLS, visit->recent))
            first += STRIP_CELLS - first % STRIP_CELLS;
        if (first > last)
            return true;
    }
    FOR_EACH_BIT (lane, lanes) {
        uint32_t at = offset + site->shape.delta.lane[lane],
                 strip = (at >> page->shift) / STRIP_CELLS;
        if (strip == quiet_strip || strips_are_quiet(visit->sim, page, strip, visit->recent))
            quiet_strip = strip;
        for (uint32_t end = at + site->bytes; strip != quiet_strip && at < end;
             at += 1U << page->shift)
            if (outside(page_writer(visit->sim, page, at), visit->written, visit->recent) >> 63)
                return false;
    }
    return true;
}

/* Returns the lanes that need a closer look. */
INLINE uint32_t record_reads(const Visit *visit, uint32_t offset, uint32_t lanes)
{
    Page *page = visit->page;
    if (!visit->records_reads)
        return global_lanes_are_quiet(visit, offset, lanes) ? 0 : lanes;
    page_need_cells(visit->sim, page, visit->op->site->element_bytes);
    if (!page->has_others)
        page_make_others(visit->sim, page, NULL);
    return paint_lanes(visit, offset, lanes, PLANE_LATEST_OTHERS);
}

INLINE void prefetch_row(const uint8_t *data, uint32_t offset)
{
    __builtin_prefetch(data + offset % PAGE_BYTES);
    __builtin_prefetch(data + (offset + sizeof(Row) / 2) % PAGE_BYTES);
}

INLINE void prefetch_if_scattered(const Sim *sim, const Shape *shape, const Allocation *allocation,
                                  uint64_t offset)
{
    if (shape->run_starts || shape->highest - (int64_t)shape->lowest <= 4 * PAGE_BYTES)
        return;
    uint64_t addresses[WARP_LANES];
    FOR_ALL_LANES (i)
        addresses[i] = allocation->address + offset + (uint64_t)(int32_t)shape->delta.lane[i];
    prefetch_lanes(sim, allocation, addresses);
}

/* An op mostly goes through an array in equal steps. If they are long, the host does not see that
 * coming, so this asks for the next step's memory, and for the page of the step after. */
INLINE void prefetch_next_steps(Site *site, const Allocation *allocation, uint64_t offset)
{
    uint64_t step = offset - site->last_offset, next = offset + step;
    site->last_offset = offset;
    if (step + PAGE_BYTES / 4 < PAGE_BYTES / 2 || next >= allocation->bytes || !allocation->pages)
        return;
    const Page *page = &allocation->pages[next >> PAGE_SHIFT];
    if (next + step < allocation->bytes) {
        __builtin_prefetch(&allocation->pages[(next + step) >> PAGE_SHIFT].data);
        __builtin_prefetch(&allocation->pages[(next + step) >> PAGE_SHIFT].is_writable);
    }
    if (page->strips)
        __builtin_prefetch(&page->strips[(next % PAGE_BYTES >> page->shift) / STRIP_CELLS]);
    if (page->data)
        prefetch_row(page->data, next % PAGE_BYTES);
}

/* Such a load is allowed, but if the output is wrong it is the likeliest reason. */
static void note_padding_read(Sim *sim, const Op *op, const Allocation *allocation, uint64_t offset)
{
    const SimBuffer *buffer = &allocation->buffer;
    const Shape *shape = &op->site->shape;
    if (!allocation_pads(allocation, offset + (uint64_t)shape->lowest,
                         (uint64_t)((int64_t)shape->highest - shape->lowest) + 1))
        return;
    FOR_EACH_BIT (lane, sim->lanes) {
        uint32_t at = (uint32_t)offset + shape->delta.lane[lane];
        if (at % (uint32_t)buffer->pitch < buffer->row_bytes)
            continue;
        sim->op = op;
        sim->padding_read.line = sim_line(sim);
        TEXT_SET(sim->padding_read.message, "%s read %s", name_of_lane(sim, lane).text,
                 place_in_allocation(sim, allocation, at).text);
        return;
    }
}

VECTOR_HANDLER(load_global)
{
    bool is_constant = op->detail == PTX_CONST;
    uint64_t offset;
    Allocation *allocation = admit_global(
        sim, op, rows, is_constant ? ACCESS_CONSTANT_LOAD : ACCESS_GLOBAL_LOAD, &offset);
    if (!allocation) {
        access_by_lane(sim, op, rows, is_constant ? PTX_CONST : PTX_GLOBAL);
        return;
    }
    if (allocation->buffer.pitch > allocation->buffer.row_bytes && !sim->padding_read.line)
        note_padding_read(sim, op, allocation, offset);
    prefetch_if_scattered(sim, &op->site->shape, allocation, offset);
    for (uint32_t left = sim->lanes; left;) {
        Visit visit;
        uint32_t lanes = next_page(sim, op, allocation, offset, &left, &visit);
        uint32_t start = (uint32_t)(offset - visit.page_start);
        uint32_t doubtful = record_reads(&visit, start, lanes);
        if (doubtful)
            check_reads(&visit, start, doubtful);
        const uint8_t *data = page_to_read(sim, visit.page);
        if (op->site->shape.is_dense && visit.page->bytes == PAGE_BYTES) /* for the next block */
            prefetch_row(data, start + WARP_LANES * op->site->bytes);
        load_lanes(op, rows, data, start, lanes);
    }
}

VECTOR_HANDLER(store_global)
{
    uint64_t offset;
    Allocation *allocation = admit_global(sim, op, rows, ACCESS_GLOBAL_STORE, &offset);
    if (!allocation) {
        access_by_lane(sim, op, rows, PTX_GLOBAL);
        return;
    }
    prefetch_next_steps(op->site, allocation, offset);
    prefetch_if_scattered(sim, &op->site->shape, allocation, offset);
    for (uint32_t left = sim->lanes; left;) {
        Visit visit;
        uint32_t lanes = next_page(sim, op, allocation, offset, &left, &visit);
        store_global_lanes(&visit, rows, (uint32_t)(offset - visit.page_start), lanes);
    }
}

static void run_by_lane(Sim *sim, const Op *op, Row *rows)
{
    access_by_lane(sim, op, rows, (PtxSpace)op->detail);
}

/* A generic address says which space it is in, lane by lane. */
static void run_generic(Sim *sim, const Op *op, Row *rows)
{
    uint32_t all = sim->lanes, lanes_in[PTX_SPACE_COUNT] = {0};
    FOR_EACH_BIT (lane, all)
        lanes_in[address_space(access_address(op, rows, lane))] |= 1U << lane;
    for (PtxSpace space = PTX_GLOBAL; space <= PTX_LOCAL; space++) {
        if (!lanes_in[space])
            continue;
        sim_set_lanes(sim, lanes_in[space]);
        Handler run = access_handler(op, space);
        if (run == run_by_lane)
            access_by_lane(sim, op, rows, space);
        else
            run(sim, op, rows);
    }
    sim_set_lanes(sim, all);
}

Handler access_handler(const Op *op, PtxSpace space)
{
    const Site *site = op->site;
    if (space == PTX_GENERIC)
        return run_generic;
    if (site->is_poll || site->bytes > 16)
        return run_by_lane;
    if (space == PTX_SHARED && site->shared_touch < TOUCH_ATOMIC_READ)
        return site->is_store ? store_shared() : load_shared();
    if ((space == PTX_GLOBAL || space == PTX_CONST) && site->touch < TOUCH_ATOMIC_READ &&
        op->wide_inputs & 1)
        return site->is_store ? store_global() : load_global();
    return run_by_lane;
}
