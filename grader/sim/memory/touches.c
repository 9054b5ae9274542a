/* touches.c: notes which global bytes a launch touches, and fetches those that are the host's. */
#include <stdlib.h>

#include "base/memory.h"
#include "sim/memory/access.h"

_Static_assert((int)PAGE_BYTES == (int)TOUCHED_SPAN_BYTES, "a page's touches are one span's");

enum { PAGES_FETCHED_AHEAD = 16 };

static void take_from_host(Sim *sim, Page *page, const uint8_t *data, uint32_t bytes)
{
    const uint64_t unset = SIM_UNSET_WORD;
    page_start_over(sim, page, stamp_at(0, TOUCH_WRITE, HOST_LINE));
    page->fetched_in = sim->launch_attempts;
    if (!page->data || memcmp(page->data, data, bytes) != 0) /* an image may share it */
        memcpy(page_data(sim, page), data, bytes);
    for (uint32_t at = 0; at + 4 <= bytes; at += 8) {
        if (memcmp(data + at, &unset, 4) != 0 ||
            (at + 8 <= bytes && memcmp(data + at, &unset, 8) != 0))
            continue;
        page_set_writers(sim, page, at, 8, 0);
    }
}

static void fetch_page(Sim *sim, Allocation *allocation, uint64_t offset)
{
    if (allocation_open_page(sim, allocation, offset >> PAGE_SHIFT)->fetched_in ==
        sim->launch_attempts)
        return;
    uint8_t data[PAGES_FETCHED_AHEAD * PAGE_BYTES];
    uint64_t start = offset - offset % PAGE_BYTES, rest = allocation->bytes - start;
    uint32_t bytes = rest < sizeof data ? (uint32_t)rest : sizeof data;
    if (!sim->host.fetch(sim->host.context, allocation->address + start, data, bytes))
        sim_halt(sim, DEVICE_INITIALIZATION);
    for (uint32_t at = 0; at < bytes; at += PAGE_BYTES) {
        Page *next = allocation_open_page(sim, allocation, (start + at) >> PAGE_SHIFT);
        if (next->fetched_in != sim->launch_attempts)
            take_from_host(sim, next, data + at, bytes - at < PAGE_BYTES ? bytes - at : PAGE_BYTES);
    }
}

void touches_fetch(Sim *sim, uint64_t address)
{
    size_t hint = 0;
    Allocation *allocation = heap_search(&sim->heap, address, 1, &hint);
    if (allocation && allocation->is_hosts)
        fetch_page(sim, allocation, address - allocation->address);
}

static Touched *touched_by(Sim *sim, Page *page, DeviceAddress start, const Site *site,
                           bool keeps_values)
{
    Touch touch = site->touch;
    Position line = sim_line(sim);
    if (page->touched_in != (uint32_t)sim->launch_number)
        page->latest_touch = 0;
    page->touched_in = (uint32_t)sim->launch_number;
    for (uint32_t i = page->latest_touch; i; i = sim->earlier_touch[i - 1]) {
        Touched *known = &sim->touches[i - 1];
        if (known->line == line && known->touch == touch && known->keeps_values == keeps_values)
            return known;
    }
    sim_reserve(sim, sim_limited_bytes(sim, sizeof(Touched) + TOUCHED_SPAN_BYTES / 8));
    size_t count = sim->touch_count;
    *APPEND(sim->earlier_touch, count) = page->latest_touch;
    page->latest_touch = (uint32_t)count;
    Touched *added = APPEND(sim->touches, sim->touch_count);
    *added = (Touched){start,
                       line,
                       touch,
                       keeps_values,
                       site->signals_host,
                       memory_zeroed(TOUCHED_WORDS, sizeof *added->bytes)};
    added->signals_host |= site->is_atomic && sim->program->fences_system;
    return added;
}

/* A span is mostly touched from one end to the other, and then needs no map. */
static void add_bytes(Touched *touched, uint32_t from, uint32_t until)
{
    touched_add(touched, from, until);
    if (!touched->bytes || (from > 0 && until < TOUCHED_SPAN_BYTES))
        return;
    for (uint32_t word = 0; word < TOUCHED_WORDS; word++)
        if (~touched->bytes[word])
            return;
    free(touched->bytes);
    touched->bytes = NULL;
}

static bool keeps_value(Sim *sim, const Op *op, const Row *rows, unsigned lane, const Page *page,
                        uint32_t offset)
{
    unsigned bytes = op->site->element_bytes;
    bool keeps = page_writer(sim, page, offset);
    FOR_EACH_BIT (element, keeps ? op->site->used_elements : 0)
        keeps &= element_load(page_to_read(sim, page) + offset + element * bytes, bytes, false) ==
                 extend(op_input(op, rows, 1 + element, lane), bytes, false);
    return keeps;
}

/* The lanes whose bytes follow on from those of the lane before, or that load the same ones. */
static uint32_t find_followers(const Op *op, const Row *rows, uint32_t lanes)
{
    if (!(op->wide_inputs & 1))
        return 0;
    const uint32_t *low = rows[op->in[0]].lane, *high = rows[op->in[0] + 1].lane;
    const uint32_t step = op->site->bytes;
    const bool may_repeat = !op->site->is_store;
    uint32_t before[WARP_LANES + 1], followers = 0, elsewhere = 0;
    before[0] = low[0];
    memcpy(before + 1, low, sizeof(Row));
    const uint32_t common = high[first_lane(lanes)];
    FOR_ALL_LANES (i) {
        const uint32_t apart = low[i] - before[i];
        followers |= all_ones_if(((apart == step) & (low[i] >= step)) | (!apart & may_repeat)) &
                     lane_bits.lane[i];
        elsewhere |= all_ones_if(high[i] != common) & lane_bits.lane[i];
    }
    return elsewhere & lanes ? 0 : followers & lanes & lanes << 1;
}

/* Takes from `lanes` the first, and its followers in the same page. */
static uint32_t note_run(Sim *sim, const Op *op, const Row *rows, uint32_t lanes,
                         uint32_t followers)
{
    Site *site = op->site;
    uint64_t address = access_address(op, rows, first_lane(lanes));
    Allocation *allocation = heap_find(&sim->heap, address, 1, &site->allocation);
    if (!allocation || address % site->bytes)
        return lanes & (lanes - 1);
    uint64_t offset = address - allocation->address;
    if (allocation->is_hosts)
        fetch_page(sim, allocation, offset);
    bool keeps_values = sim->notes_kept_values && site->touch == TOUCH_WRITE;
    Page *page = keeps_values ? allocation_page(sim, allocation, offset)
                              : allocation_page_to_store(sim, allocation, offset);
    const uint32_t from = offset % PAGE_BYTES, *low = rows[op->in[0]].lane;
    const uint64_t start = address - from;
    const unsigned first = first_lane(lanes);
    unsigned last = first + first_lane(~(followers >> first >> 1));
    while (last > first && from + (low[last] - low[first]) >= page->bytes)
        last--;
    const uint32_t until = from + (low[last] - low[first]) + site->bytes;
    for (unsigned lane = first; keeps_values && lane <= last; lane++)
        keeps_values = until <= page->bytes &&
                       keeps_value(sim, op, rows, lane, page, from + low[lane] - low[first]);
    if (allocation->is_hosts || (sim->notes_touches && !allocation->buffer.read_only))
        add_bytes(touched_by(sim, page, start, site, keeps_values), from, until);
    return lanes & ~1U << last;
}

void touches_note(Sim *sim, const Op *op, const Row *rows)
{
    sim->op = op;
    if (op->detail == PTX_SHARED || op->detail == PTX_LOCAL || op->form.space == PTX_PARAM ||
        !sim->lanes)
        return;
    const uint32_t followers = find_followers(op, rows, sim->lanes);
    for (uint32_t lanes = sim->lanes; lanes;)
        lanes = note_run(sim, op, rows, lanes, followers);
}

void touches_free(Touched *touches, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(touches[i].bytes);
    free(touches);
}

void touches_forget(Sim *sim)
{
    sim->reserved_bytes -=
        sim->touch_count * sim_limited_bytes(sim, sizeof(Touched) + TOUCHED_SPAN_BYTES / 8);
    if (!sim->borrows_touches)
        touches_free(sim->touches, sim->touch_count);
    free(sim->earlier_touch);
    sim->touches = NULL;
    sim->earlier_touch = NULL;
    sim->touch_count = 0;
    sim->borrows_touches = false;
}
