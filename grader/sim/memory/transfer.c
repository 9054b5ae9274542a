/* transfer.c: copies and fills that the host asks for. */
#include <stdlib.h>

#include "sim/machine.h"
#include "sim/memory/junk.h"
#include "sim/memory/places.h"

enum { SECTOR_BYTES = 32, REQUEST_BYTES = 128, MOST_SAMPLED_BYTES = 1 << 20 };

static Allocation *find_rows(Sim *sim, DeviceRows rows)
{
    uint64_t span;
    size_t hint = 0;
    if (__builtin_mul_overflow(rows.pitch, rows.rows - 1, &span) ||
        __builtin_add_overflow(span, rows.row_bytes, &span) ||
        (rows.rows > 1 && rows.pitch < rows.row_bytes))
        return NULL;
    return heap_find(&sim->heap, rows.address, span, &hint);
}

static uint32_t bytes_in_page(uint64_t offset, uint64_t bytes)
{
    uint32_t room = PAGE_BYTES - offset % PAGE_BYTES;
    return bytes < room ? (uint32_t)bytes : room;
}

static void load(Sim *sim, Allocation *from, uint64_t offset, uint8_t *data, uint64_t bytes)
{
    for (uint32_t part; bytes > 0; offset += part, data += part, bytes -= part) {
        part = bytes_in_page(offset, bytes);
        const Page *page = allocation_page(sim, from, offset);
        memcpy(data, page_to_read(sim, page) + offset % PAGE_BYTES, part);
    }
}

/* With no data, stores the fill byte. A page that is filled whole takes no memory. */
static void store_in_page(Sim *sim, Allocation *to, uint64_t offset, const uint8_t *data,
                          uint8_t fill, uint32_t bytes)
{
    Page *page = allocation_page(sim, to, offset);
    uint32_t start = offset % PAGE_BYTES;
    Stamp stamp = stamp_at(sim->order.now, TOUCH_WRITE, HOST_LINE);
    bool reaches_end = start + bytes == PAGE_BYTES || offset + bytes == to->bytes;
    if (start == 0 && reaches_end) {
        page_start_over(sim, page, stamp);
        if (!data) {
            page_fill(sim, page, fill);
            return;
        }
        if (page->data && memcmp(page->data, data, bytes) == 0) /* an image may share it */
            return;
    } else {
        page_set_writers(sim, page, start, bytes, stamp);
        for (uint32_t at = start; page->doubts && at < start + bytes; at++)
            junk_set_memory(sim, page, at, 1, (Doubt[2]){{0}});
    }
    if (data)
        memcpy(page_data(sim, page) + start, data, bytes);
    else
        memset(page_data(sim, page) + start, fill, bytes);
}

static void store(Sim *sim, Allocation *to, uint64_t offset, const uint8_t *data, uint8_t fill,
                  uint64_t bytes)
{
    for (uint64_t done = 0, part; done < bytes; done += part) {
        part = bytes_in_page(offset + done, bytes - done);
        store_in_page(sim, to, offset + done, data ? data + done : NULL, fill, (uint32_t)part);
    }
}

/* Reports the first byte that a described buffer's rules forbid. */
static void check_rules(Sim *sim, const Allocation *to, DeviceRows rows, const char *actor)
{
    const SimBuffer *buffer = &to->buffer;
    for (size_t row = 0; to->described_at && row < rows.rows; row++) {
        uint64_t offset = rows.address - to->address + row * rows.pitch;
        if (!buffer->read_only && !allocation_pads(to, offset, rows.row_bytes))
            continue;
        if (!buffer->read_only && offset % buffer->pitch < buffer->row_bytes)
            offset += buffer->row_bytes - offset % buffer->pitch;
        findings_add(sim->options.findings,
                     buffer->read_only ? FINDING_INPUT_MODIFIED : FINDING_OUT_OF_BOUNDS_GLOBAL, 0,
                     "%s wrote %s", actor, place_in_allocation(sim, to, (int64_t)offset).text);
        return;
    }
}

/* A run that only samples its launches has no use for the contents of a large array. */
static bool is_skipped(Sim *sim, DeviceRows rows)
{
    bool skips = sim->options.sample_blocks && rows.rows * rows.row_bytes > MOST_SAMPLED_BYTES;
    if (skips && sim->launch_number > 0) /* it may write over what a kernel stored */
        sim_note_guess(sim);
    return skips;
}

static void count_rows(Sim *sim, AccessKind kind, DeviceRows rows)
{
    AccessCounts *counts = &sim->copy_traffic.access[kind];
    uint64_t requests = rows.rows * ((rows.row_bytes + REQUEST_BYTES - 1) / REQUEST_BYTES);
    uint64_t sectors = rows.rows * ((rows.row_bytes + SECTOR_BYTES - 1) / SECTOR_BYTES);
    counts->requests += requests;
    counts->lanes += rows.rows * ((rows.row_bytes + 3) / 4);
    counts->bytes += rows.rows * rows.row_bytes;
    counts->cost += sectors;
    counts->ideal += sectors;
    sim->spent += is_skipped(sim, rows) ? 1 + rows.rows / 64 : requests;
    if (sim_is_out_of_time(sim))
        sim_time_out(sim);
}

DeviceStatus heap_write(Sim *sim, DeviceAddress to, const void *data, size_t bytes)
{
    DeviceRows rows = {to, bytes, bytes, 1};
    Allocation *target = find_rows(sim, rows);
    if (bytes == 0 || !target)
        return bytes ? DEVICE_INVALID_VALUE : DEVICE_OK;
    check_rules(sim, target, rows, "a copy");
    store(sim, target, to - target->address, data, 0, bytes);
    return DEVICE_OK;
}

DeviceStatus heap_read(Sim *sim, DeviceAddress from, void *data, size_t bytes)
{
    Allocation *source = find_rows(sim, (DeviceRows){from, bytes, bytes, 1});
    if (bytes == 0 || !source)
        return bytes ? DEVICE_INVALID_VALUE : DEVICE_OK;
    load(sim, source, from - source->address, data, bytes);
    return DEVICE_OK;
}

/* What was junk stays junk. Each range lies within a page. A lab's output counts as written. */
static void copy_junk(Sim *sim, Allocation *target, uint64_t to, Allocation *source, uint64_t from,
                      uint32_t bytes)
{
    Page *page = allocation_page(sim, target, to);
    const Page *original = allocation_page(sim, source, from);
    if (page == original || (original->background && !original->strips && !original->doubts))
        return;
    for (uint32_t i = 0; i < bytes; i++) {
        uint32_t here = (to + i) % PAGE_BYTES, there = (from + i) % PAGE_BYTES;
        if (!page_writer(sim, original, there) && !target->described_at) {
            page_need_cells(sim, page,
                            here | there | (original->strips ? 1U << original->shift : 0));
            page_set_writers(sim, page, here, 1U << page->shift, 0);
            i += (1U << page->shift) - 1;
        } else if (original->doubts) {
            Doubt doubt = original->doubts[there / 4];
            junk_set_memory(sim, page, here, 1,
                            (Doubt[2]){{doubt.bits >> there % 4 * 8, doubt.origin}});
        }
    }
}

DeviceStatus heap_copy(Sim *sim, DeviceRows to, DeviceAddress from, size_t from_pitch)
{
    if (to.rows == 0 || to.row_bytes == 0)
        return DEVICE_OK;
    Allocation *target = find_rows(sim, to);
    Allocation *source = find_rows(sim, (DeviceRows){from, from_pitch, to.row_bytes, to.rows});
    if (!target || !source)
        return DEVICE_INVALID_VALUE;
    check_rules(sim, target, to, "a copy");
    count_rows(sim, ACCESS_GLOBAL_LOAD, to);
    count_rows(sim, ACCESS_GLOBAL_STORE, to);
    if (is_skipped(sim, to))
        return DEVICE_OK;
    for (size_t row = 0; row < to.rows; row++) {
        uint64_t to_offset = to.address - target->address + row * to.pitch;
        uint64_t from_offset = from - source->address + row * from_pitch;
        for (uint64_t done = 0, part; done < to.row_bytes; done += part) {
            uint8_t data[PAGE_BYTES];
            part = bytes_in_page(to_offset + done, to.row_bytes - done);
            part = bytes_in_page(from_offset + done, part);
            load(sim, source, from_offset + done, data, part);
            store(sim, target, to_offset + done, data, 0, part);
            copy_junk(sim, target, to_offset + done, source, from_offset + done, (uint32_t)part);
        }
    }
    return DEVICE_OK;
}

DeviceStatus heap_fill(Sim *sim, DeviceRows to, uint8_t value)
{
    if (to.rows == 0 || to.row_bytes == 0)
        return DEVICE_OK;
    Allocation *target = find_rows(sim, to);
    if (!target)
        return DEVICE_INVALID_VALUE;
    check_rules(sim, target, to, "a fill");
    count_rows(sim, ACCESS_GLOBAL_STORE, to);
    if (is_skipped(sim, to))
        return DEVICE_OK;
    if (to.pitch == to.row_bytes)
        to = (DeviceRows){to.address, 0, to.rows * to.row_bytes, 1};
    for (size_t row = 0; row < to.rows; row++)
        store(sim, target, to.address - target->address + row * to.pitch, NULL, value,
              to.row_bytes);
    return DEVICE_OK;
}
