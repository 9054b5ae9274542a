/* mirror.c: keeps host memory and its twin on the device alike. */
#include "runtime/mirror.h"

#include <string.h>
#include <unistd.h>

#include "runtime/failures.h"
#include "runtime/transfer.h"
#include "sim/sim.h"

typedef struct {
    uint64_t start, end;
} Pages;

static bool another_maps(const Regions *regions, const Region *self, Pages page)
{
    const Region *last = regions_before(regions, page.end - 1);
    for (size_t i = last ? (size_t)(last - regions->items) + 1 : 0; i-- > 0;) {
        const Region *other = &regions->items[i];
        if (other->address + other->bytes <= page.start)
            break;
        if (other != self && region_is_on_host(other) && other->kind != REGION_REGISTERED)
            return true;
    }
    return false;
}

/* Device allocations are smaller than pages, so the first and the last may be a neighbour's too. */
static Pages own_pages(const Regions *regions, const Region *region)
{
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    Pages pages = {region->address / page * page,
                   (region->address + region->bytes + page - 1) / page * page};
    if (another_maps(regions, region, (Pages){pages.start, pages.start + page}))
        pages.start += page;
    if (pages.start < pages.end &&
        another_maps(regions, region, (Pages){pages.end - page, pages.end}))
        pages.end -= page;
    return pages;
}

bool mirror_map(Session *session, const Region *region)
{
    Pages pages = own_pages(&session->regions, region);
    return pages.start == pages.end ||
           channel_map(&session->channel, pages.start, pages.end - pages.start);
}

void mirror_unmap(Session *session, const Region *region)
{
    Pages pages = own_pages(&session->regions, region);
    if (pages.start < pages.end)
        channel_unmap(&session->channel, pages.start, pages.end - pages.start);
}

bool mirror_is_taken(Session *session, uint64_t address)
{
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    if (!channel_map(&session->channel, address / page * page, page))
        return true;
    channel_unmap(&session->channel, address / page * page, page);
    return false;
}

static DeviceStatus share_pointer(Session *session, char *slot)
{
    uint64_t pointer;
    memcpy(&pointer, slot, sizeof pointer);
    Region *region = regions_before(&session->regions, pointer);
    if (!region || !region_is_on_host(region) || pointer > region->address + region->bytes)
        return DEVICE_OK;
    DeviceStatus status = transfer_share(session, region);
    if (!session->options.device->is_simulated)
        pointer = region->twin + (pointer - region->address);
    memcpy(slot, &pointer, sizeof pointer);
    return status;
}

DeviceStatus mirror_share_parameters(Session *session, const PtxKernel *kernel, char *parameters)
{
    const size_t step = sizeof(uint64_t);
    DeviceStatus status = DEVICE_OK;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const PtxParameter *parameter = &kernel->parameters[i];
        for (size_t at = 0; at + step <= parameter->bytes && status == DEVICE_OK; at += step)
            status = share_pointer(session, parameters + parameter->offset + at);
    }
    return status;
}

DeviceStatus mirror_copy(Session *session, const Region *region, bool to_device)
{
    Place host = {region->address, region->bytes, false};
    Place twin = {region->twin, region->bytes, true};
    double device_seconds = session->device_seconds;
    DeviceStatus status =
        transfer_copy(session, to_device ? twin : host, to_device ? host : twin, region->bytes, 1);
    session->device_seconds = device_seconds; /* the program asked for no such copy */
    return status;
}

bool mirror_has_moved_any(const Session *session)
{
    for (size_t i = 0; i < session->regions.count; i++)
        if (session->regions.items[i].kind == REGION_REGISTERED)
            return true;
    return false;
}

static DeviceStatus copy_all(Session *session, bool to_device)
{
    const Regions *regions = &session->regions;
    DeviceStatus status = DEVICE_OK;
    for (size_t i = 0; regions->mirrored_count > 0 && i < regions->count && status == DEVICE_OK;
         i++)
        if (regions->items[i].is_mirrored)
            status = mirror_copy(session, &regions->items[i], to_device);
    return status;
}

/* A region on its way may point at one that was not shared yet. */
DeviceStatus mirror_before_launch(Session *session)
{
    DeviceStatus status = DEVICE_OK;
    for (size_t copied = 0; status == DEVICE_OK && !session->options.device->is_simulated &&
                            copied < session->regions.mirrored_count;) {
        copied = session->regions.mirrored_count;
        status = copy_all(session, true);
    }
    return status;
}

bool mirror_fetch(void *context, DeviceAddress from, void *to, size_t bytes)
{
    Session *session = context;
    if (session->is_lab)
        transfer_forbid(session, "host memory that is mapped to the device");
    return !session->is_lab &&
           channel_fetch(&session->channel, (HostRows){from, bytes, bytes, 1}, to);
}

/* From its first written byte to its last, since another thread may be at work beside them. */
static DeviceStatus write_back(Session *session, const Touched *touched, const Region *region)
{
    uint32_t first, end;
    touched_bounds(touched, &first, &end);
    uint64_t from = touched->start + first, until = touched->start + end;
    from = from > region->address ? from : region->address;
    until = until < region->address + region->bytes ? until : region->address + region->bytes;
    if (from >= until)
        return DEVICE_OK;
    char where[200];
    TEXT_SET(where, "is stored where the host can read it, on %s",
             position_words(touched->line).text);
    sim_blame_junk(session->options.device, from, until - from, where);
    return transfer_copy(session, (Place){from, until - from, false},
                         (Place){from, until - from, true}, until - from, 1);
}

DeviceStatus mirror_after_launch(Session *session)
{
    if (!session->options.device->is_simulated)
        return copy_all(session, false);
    size_t count;
    const Touched *touches = sim_touches(session->options.device, &count);
    DeviceStatus status = DEVICE_OK;
    for (size_t i = 0; i < count && status == DEVICE_OK && !session->is_lab; i++) {
        const Region *region = regions_find_span(&session->regions, touches[i].start);
        if (touch_writes(touches[i].touch) && region && region_is_on_host(region))
            status = write_back(session, &touches[i], region);
    }
    return status;
}
