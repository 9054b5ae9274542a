/* transfer.c: cuts copies and fills into chunks that the socket can carry. */
#include "runtime/transfer.h"

#include <string.h>

#include "base/clock.h"
#include "runtime/failures.h"

DeviceStatus transfer_forbid(Session *session, const char *what)
{
    return failure_stop(session, FINDING_FORBIDDEN_CALL,
                        "An entry may not use %s, through which the host could read device data. "
                        "cudaMalloc gives scratch space, and cudaMemcpy fills it.",
                        what);
}

DeviceStatus transfer_share(Session *session, Region *region)
{
    Device *device = session->options.device;
    if (session->is_lab)
        return transfer_forbid(session, "host memory that is mapped to the device");
    if (device->is_simulated)
        return DEVICE_OK;
    DeviceStatus status = DEVICE_OK;
    if (!region->twin)
        status = device->ops->allocate(device, region->bytes, &region->twin);
    if (status == DEVICE_OK && !region->is_mirrored) {
        region->is_mirrored = true;
        session->regions.mirrored_count++;
    }
    return failure_from_device(session, status);
}

/* For data on its way to a GPU: shares the pinned regions that any word of it points into. */
static void notice_pointers(Session *session, const char *data, size_t bytes)
{
    Regions *regions = &session->regions;
    for (Region *region = regions->items; region < regions->items + regions->count; region++) {
        for (size_t at = 0; region->kind == REGION_PINNED && !region->is_mirrored &&
                            at + sizeof(uint64_t) <= bytes;
             at += sizeof(uint64_t)) {
            uint64_t word;
            memcpy(&word, data + at, sizeof word);
            if (word - region->address <= region->bytes)
                transfer_share(session, region);
        }
    }
}

/* A row costs about this many bytes' worth of time, however short it is. */
enum { LEAST_ROW_WORK_BYTES = 256 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Rows that touch are one range, which every step handles faster. */
static DeviceRows joined(DeviceRows rows)
{
    size_t bytes = rows.rows * rows.row_bytes;
    return rows.pitch == rows.row_bytes ? (DeviceRows){rows.address, bytes, bytes, 1} : rows;
}

/* Between some rows and the session's chunk, in which they are packed. */
static void add_measured_time(Session *session, double start)
{
    if (!session->options.device->is_simulated)
        session->device_seconds += clock_seconds() - start;
}

/* A fill has no source, and takes as long as half a copy. */
static void add_estimated_time(Session *session, Place to, const Place *from, size_t row_bytes,
                               size_t rows)
{
    const CardProfile *card = session->options.card;
    double bytes = (double)row_bytes * (double)rows;
    const Place *host = !to.is_device ? &to : from && !from->is_device ? from : NULL;
    if (!card || !(to.is_device || (from && from->is_device)))
        return;
    if (!host) {
        session->device_seconds += profile_copy_seconds(card, from ? 2 * bytes : bytes);
        return;
    }
    bool is_pinned = regions_find(&session->regions, host->address) != NULL;
    double gbs = is_pinned ? card->pinned_copy_gbs : card->pageable_copy_gbs;
    session->device_seconds += card->launch_us / 1e6 + bytes / gbs / 1e9;
}

static DeviceStatus move_chunk(Session *session, DeviceRows rows, bool is_device, bool is_write)
{
    Device *device = session->options.device;
    rows = joined(rows);
    if (!is_device) {
        bool moved = is_write ? channel_store(&session->channel, rows, session->chunk)
                              : channel_fetch(&session->channel, rows, session->chunk);
        return moved ? DEVICE_OK : CALL_LOST;
    }
    if (is_write && !device->is_simulated && !session->is_lab)
        notice_pointers(session, session->chunk, rows.rows * rows.row_bytes);
    DeviceStatus status = DEVICE_OK;
    double start = clock_seconds();
    for (size_t row = 0; row < rows.rows && status == DEVICE_OK; row++) {
        DeviceAddress address = rows.address + row * rows.pitch;
        char *data = session->chunk + row * rows.row_bytes;
        status = is_write ? device->ops->write(device, address, data, rows.row_bytes)
                          : device->ops->read(device, address, data, rows.row_bytes);
    }
    add_measured_time(session, start);
    return failure_from_device(session, status);
}

static DeviceRows part_of(Place place, size_t row, size_t column, size_t row_bytes, size_t rows)
{
    return (DeviceRows){place.address + row * place.pitch + column, place.pitch, row_bytes, rows};
}

/* With no source, what the chunk holds is written again and again. */
static DeviceStatus stream(Session *session, Place to, const Place *from, size_t row_bytes,
                           size_t rows)
{
    size_t column_step = smaller(row_bytes, PROTOCOL_CHUNK_BYTES);
    size_t row_step = PROTOCOL_CHUNK_BYTES / column_step;
    DeviceStatus status = DEVICE_OK;
    for (size_t row = 0; row < rows && status == DEVICE_OK; row += row_step) {
        for (size_t column = 0; column < row_bytes && status == DEVICE_OK; column += column_step) {
            size_t width = smaller(column_step, row_bytes - column);
            size_t height = smaller(row_step, rows - row);
            if (from)
                status = move_chunk(session, part_of(*from, row, column, width, height),
                                    from->is_device, false);
            if (status == DEVICE_OK)
                status = move_chunk(session, part_of(to, row, column, width, height), to.is_device,
                                    true);
        }
    }
    return status;
}

static bool allow(Session *session, size_t row_bytes, size_t rows)
{
    uint64_t bytes;
    size_t row_work = row_bytes > LEAST_ROW_WORK_BYTES ? row_bytes : LEAST_ROW_WORK_BYTES;
    return failure_allow_work(session,
                              __builtin_mul_overflow(row_work, rows, &bytes) ? UINT64_MAX : bytes);
}

DeviceStatus transfer_copy(Session *session, Place to, Place from, size_t row_bytes, size_t rows)
{
    if (!allow(session, row_bytes, rows))
        return CALL_LOST;
    add_estimated_time(session, to, &from, row_bytes, rows);
    if (!to.is_device || !from.is_device)
        return stream(session, to, &from, row_bytes, rows);
    Device *device = session->options.device;
    double start = clock_seconds();
    DeviceStatus status =
        device->ops->copy(device, part_of(to, 0, 0, row_bytes, rows), from.address, from.pitch);
    add_measured_time(session, start);
    return failure_from_device(session, status);
}

DeviceStatus transfer_fill(Session *session, Place to, uint32_t word, size_t row_bytes, size_t rows)
{
    if (!allow(session, row_bytes, rows))
        return CALL_LOST;
    add_estimated_time(session, to, NULL, row_bytes, rows);
    const uint8_t value = (uint8_t)word;
    if (!to.is_device || word != value * 0x01010101U) {
        for (size_t at = 0; at < PROTOCOL_CHUNK_BYTES; at += sizeof word)
            memcpy(session->chunk + at, &word, sizeof word);
        return stream(session, to, NULL, row_bytes, rows);
    }
    Device *device = session->options.device;
    double start = clock_seconds();
    DeviceStatus status = device->ops->fill(device, part_of(to, 0, 0, row_bytes, rows), value);
    add_measured_time(session, start);
    return failure_from_device(session, status);
}
