/* allocation.c: the calls that allocate, free and describe memory. */
#include <inttypes.h>
#include <string.h>

#include "runtime/calls.h"
#include "runtime/failures.h"
#include "runtime/mirror.h"

static bool within_limits(Session *session, size_t bytes)
{
    const uint64_t most_bytes = (uint64_t)SESSION_MOST_HELD_MB << 20;
    if (!session->is_lab)
        return true;
    if (bytes > most_bytes - session->held_bytes)
        failure_stop(session, FINDING_RESOURCE_LIMIT,
                     "%s asks for %zu bytes on top of %" PRIu64 "; an entry may hold %d MB.",
                     call_name(session->request.call), bytes, session->held_bytes,
                     SESSION_MOST_HELD_MB);
    else if (session->regions.count >= SESSION_MOST_ALLOCATIONS)
        failure_stop(session, FINDING_RESOURCE_LIMIT, "The entry holds more than %d allocations.",
                     SESSION_MOST_ALLOCATIONS);
    return !session->is_over && failure_allow_work(session, bytes);
}

/* The host's memory is none of the device's, but an entry's limit covers both. */
static size_t held_by(const Session *session, const Region *region)
{
    return session->is_lab || !region_is_on_host(region) ? region->bytes : 0;
}

static DeviceStatus release(Session *session, const Region *region)
{
    Device *device = session->options.device;
    DeviceAddress twin = region->twin;
    session->held_bytes -= held_by(session, region);
    regions_remove(&session->regions, region);
    return twin ? device->ops->release(device, twin) : DEVICE_OK;
}

static DeviceStatus unmap_and_release(Session *session, const Region *region)
{
    if (region->kind == REGION_MANAGED || region->kind == REGION_PINNED)
        mirror_unmap(session, region);
    return release(session, region);
}

/* If the process cannot have the same address, the allocation is held while another is tried. */
static DeviceStatus place(Session *session, Region *region, int tries_left)
{
    Device *device = session->options.device;
    DeviceAddress address = 0;
    DeviceStatus status = device->is_simulated && region_is_on_host(region)
                              ? sim_add_host_memory(device, &address, region->bytes)
                              : device->ops->allocate(device, region->bytes, &address);
    if (status != DEVICE_OK)
        return failure_from_device(session, status);
    region->address = region->twin = address;
    if (!region_is_on_host(region) || mirror_map(session, region))
        return DEVICE_OK;
    region->address = 0;
    status =
        tries_left > 0
            ? place(session, region, tries_left - 1)
            : failure_stop(session, session->is_lab ? FINDING_RESOURCE_LIMIT : FINDING_UNSUPPORTED,
                           "This machine has no room for the %zu bytes that %s asks for.",
                           region->bytes, call_name(session->request.call));
    device->ops->release(device, address);
    return status;
}

static void list_region(Session *session, Region *region)
{
    region->made_by = (uint32_t)session->request.call;
    region->made_at = failure_note_site(session);
    session->held_bytes += held_by(session, region);
    regions_add(&session->regions, *region);
}

static DeviceStatus add_region(Session *session, Region *region)
{
    const Device *device = session->options.device;
    if (!within_limits(session, region->bytes))
        return CALL_LOST;
    if (region->bytes > device->info.memory_bytes && !region_is_on_host(region))
        return failure_fail(session, DEVICE_OUT_OF_MEMORY,
                            "it asks for %zu bytes, and the device has %zu", region->bytes,
                            device->info.memory_bytes);
    DeviceStatus status = place(session, region, device->is_simulated ? 0 : 2);
    if (status == DEVICE_OK) {
        list_region(session, region);
    }
    if (status == DEVICE_OK && device->is_simulated && region->kind == REGION_MANAGED)
        channel_unset(&session->channel, region->address, region->bytes, SIM_UNSET_WORD);
    return status;
}

static DeviceStatus allocate_region(Session *session, uint64_t result, Region *region)
{
    DeviceStatus status = result && region->bytes > 0 ? add_region(session, region) : DEVICE_OK;
    DeviceStatus stored = call_result_word(session, result, region->address);
    return status != DEVICE_OK ? status : stored;
}

static DeviceStatus allocate(Session *session, uint64_t result, size_t bytes, RegionKind kind,
                             bool is_mirrored)
{
    return allocate_region(session, result,
                           &(Region){.bytes = bytes, .kind = kind, .is_mirrored = is_mirrored});
}

DeviceStatus region_allocate(Session *session, size_t bytes, DeviceAddress *address)
{
    Region region = {.bytes = bytes, .kind = REGION_DEVICE};
    DeviceStatus status = add_region(session, &region);
    *address = region.address;
    return status;
}

DeviceStatus serve_malloc(Session *session, const uint64_t *arguments)
{
    return allocate(session, arguments[0], arguments[1], REGION_DEVICE, false);
}

DeviceStatus serve_malloc_pitch(Session *session, const uint64_t *arguments)
{
    size_t row_bytes = arguments[2], rows = arguments[3], bytes;
    size_t pitch = (row_bytes + ARCHITECTURE_PITCH_BYTES - 1) & -(size_t)ARCHITECTURE_PITCH_BYTES;
    if (pitch < row_bytes || __builtin_mul_overflow(pitch, rows, &bytes))
        bytes = SIZE_MAX;
    DeviceStatus status = call_result_word(session, arguments[1], bytes > 0 ? pitch : 0);
    Region region = {.bytes = bytes, .kind = REGION_DEVICE};
    if (status == DEVICE_OK)
        status = allocate_region(session, arguments[0], &region);
    if (status == DEVICE_OK && session->options.device->is_simulated)
        sim_set_pitch(session->options.device, region.address, pitch, row_bytes);
    return status;
}

DeviceStatus serve_malloc_managed(Session *session, const uint64_t *arguments)
{
    if (session->is_lab)
        return transfer_forbid(session, "managed memory");
    return allocate(session, arguments[0], arguments[1], REGION_MANAGED, true);
}

/* Copying a large buffer to a GPU at every launch would cost too much, so that waits until a
 * pointer into it is seen on its way there. */
static bool is_shared_at_once(const Session *session, uint64_t bytes)
{
    enum { MOST_BYTES = 1 << 20 };
    return !session->is_lab && bytes <= MOST_BYTES;
}

DeviceStatus serve_malloc_host(Session *session, const uint64_t *arguments)
{
    return allocate(session, arguments[0], arguments[1], REGION_PINNED,
                    is_shared_at_once(session, arguments[1]));
}

DeviceStatus serve_host_alloc(Session *session, const uint64_t *arguments)
{
    enum { FLAG_MAPPED = 2 };
    bool is_mapped = arguments[2] & FLAG_MAPPED;
    if (is_mapped && session->is_lab)
        return transfer_forbid(session, "mapped host memory");
    return allocate(session, arguments[0], arguments[1], REGION_PINNED,
                    is_mapped || is_shared_at_once(session, arguments[1]));
}

DeviceStatus serve_host_register(Session *session, const uint64_t *arguments)
{
    uint64_t address = arguments[0], bytes = arguments[1];
    if (!address || bytes == 0 || address + bytes < address)
        return failure_fail(session, DEVICE_INVALID_VALUE, "the range is empty or impossible");
    const Region *other = regions_before(&session->regions, address + bytes - 1);
    if (other && other->address + other->bytes > address)
        return failure_fail(session,
                            other->kind == REGION_REGISTERED ? DEVICE_ALREADY_REGISTERED
                                                             : DEVICE_INVALID_VALUE,
                            "the range overlaps a %s", region_noun(other));
    if (!within_limits(session, bytes))
        return CALL_LOST;
    Device *device = session->options.device;
    Region region = {.address = address, .bytes = bytes, .kind = REGION_REGISTERED};
    DeviceStatus status = DEVICE_OK;
    if (device->is_simulated && !session->is_lab) {
        region.twin = address;
        status = sim_add_host_memory(device, &region.twin, bytes);
    }
    if (status == DEVICE_OK)
        list_region(session, &region);
    return failure_from_device(session, status);
}

DeviceStatus serve_host_unregister(Session *session, const uint64_t *arguments)
{
    const Region *region = regions_find(&session->regions, arguments[0]);
    if (!region || region->kind != REGION_REGISTERED || region->address != arguments[0])
        return failure_fail(session, DEVICE_NOT_REGISTERED,
                            "no range that cudaHostRegister was given starts at this pointer");
    ordering_wait_for_all(&session->ordering);
    return failure_from_device(session, release(session, region));
}

DeviceStatus serve_host_device_pointer(Session *session, const uint64_t *arguments)
{
    Region *region = regions_find(&session->regions, arguments[1]);
    if (!region || !region_is_on_host(region))
        return failure_fail(session, DEVICE_INVALID_VALUE, "the pointer is not to pinned memory");
    DeviceStatus status = transfer_share(session, region);
    return status != DEVICE_OK ? status : call_result_word(session, arguments[0], arguments[1]);
}

static DeviceStatus refuse_to_free(Session *session, uint64_t address)
{
    const Region *region = regions_find(&session->regions, address);
    if (region && region->kind == REGION_GRADERS)
        return failure_stop(session, FINDING_FORBIDDEN_CALL,
                            "%s was given one of the entry's arguments. Those buffers belong to "
                            "the caller, who still needs them.",
                            call_name(session->request.call));
    if (region && region->address != address)
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "the pointer is %" PRIu64 " bytes into a %s, not at its start",
                            address - region->address, region_noun(region));
    if (region)
        return failure_fail(session, DEVICE_INVALID_VALUE, "it cannot free a %s",
                            region_noun(region));
    if (regions_find_removed(&session->regions, address))
        return failure_fail(session, DEVICE_INVALID_VALUE, "this memory has been freed already");
    return failure_fail(session, DEVICE_INVALID_VALUE,
                        "the runtime did not allocate this pointer; is it from malloc or new?");
}

static DeviceStatus free_either(Session *session, uint64_t address, RegionKind one,
                                RegionKind other)
{
    if (!address)
        return DEVICE_OK;
    const Region *region = regions_find(&session->regions, address);
    if (!region || region->address != address || (region->kind != one && region->kind != other))
        return refuse_to_free(session, address);
    if (call_is_async(session))
        claims_add_rows(session, (DeviceRows){address, 0, region->bytes, 1}, TOUCH_WRITE);
    else
        ordering_wait_for_all(&session->ordering);
    return failure_from_device(session, unmap_and_release(session, region));
}

DeviceStatus serve_free(Session *session, const uint64_t *arguments)
{
    return free_either(session, arguments[0], REGION_DEVICE, REGION_MANAGED);
}

DeviceStatus serve_free_host(Session *session, const uint64_t *arguments)
{
    return free_either(session, arguments[0], REGION_PINNED, REGION_PINNED);
}

DeviceStatus serve_memory_info(Session *session, const uint64_t *arguments)
{
    uint64_t total = session->options.device->info.memory_bytes;
    if (arguments[0])
        call_result_word(session, arguments[0],
                         total > session->held_bytes ? total - session->held_bytes : 0);
    if (arguments[1])
        call_result_word(session, arguments[1], total);
    return DEVICE_OK;
}

DeviceStatus serve_pointer_attributes(Session *session, const uint64_t *arguments)
{
    enum { UNREGISTERED, HOST, DEVICE, MANAGED, NO_DEVICE = -2 };
    /* How cudaPointerAttributes begins, in every version. */
    struct {
        int32_t type, device;
        uint64_t device_pointer, host_pointer;
    } answer = {UNREGISTERED, NO_DEVICE, 0, arguments[1]};
    const Region *region = regions_find(&session->regions, arguments[1]);
    if (region) {
        answer.type = region_is_managed(region)   ? MANAGED
                      : region_is_on_host(region) ? HOST
                                                  : DEVICE;
        answer.device = 0;
        answer.device_pointer = arguments[1];
        answer.host_pointer = region_is_on_host(region) ? arguments[1] : 0;
    }
    return call_result(session, arguments[0], &answer, sizeof answer);
}

DeviceStatus serve_reset(Session *session, const uint64_t *arguments)
{
    (void)arguments;
    if (session->is_lab)
        return failure_stop(session, FINDING_FORBIDDEN_CALL,
                            "%s would free the caller's buffers, and the output with them.",
                            call_name(session->request.call));
    /* A card that has faulted refuses even to free, which no longer matters. */
    textures_reset(session);
    graphs_reset(session);
    for (size_t i = session->regions.count; i-- > 0;) {
        const Region *region = &session->regions.items[i];
        if (region->kind != REGION_VARIABLE && region->kind != REGION_MANAGED_VARIABLE)
            unmap_and_release(session, region);
    }
    for (size_t i = 0; i < session->handle_count; i++)
        session->handles[i].kind = HANDLE_DESTROYED;
    ordering_wait_for_all(&session->ordering);
    if (session->fault == DEVICE_OK || session->options.device->is_simulated)
        variables_reset(session);
    size_t kernel_count;
    ptx_kernels(session->options.program->module, &kernel_count);
    for (size_t i = 0; i < kernel_count; i++)
        session->kernels[i].has_shared_limit = session->kernels[i].has_run = false;
    if (session->options.device->is_simulated)
        sim_empty_kernel_heap(session->options.device);
    memset(session->device_limits, 0, sizeof session->device_limits);
    session->fault = session->last_error = DEVICE_OK;
    session->fault_is_known = false;
    return DEVICE_OK;
}

static void name_region(Session *session, const Region *region, char *name, size_t size)
{
    Position line = failure_line_of(session, region->made_at);
    if (line)
        text_fit(name, size, "the %s from %s",
                 region->kind == REGION_PINNED ? region_noun(region) : call_name(region->made_by),
                 position_words(line).text);
    else
        text_fit(name, size, "a %s", region_noun(region));
}

bool region_history(void *context, DeviceAddress allocation, SimHistory *history)
{
    Session *session = context;
    const Region *region = regions_find_span(&session->regions, allocation);
    if (!region && !(region = regions_find_removed(&session->regions, allocation)))
        return false;
    *history = (SimHistory){.filled_by = call_name(region->filled_by),
                            .filled_on = failure_line_of(session, region->filled_at),
                            .filled_row_bytes = region->filled_row_bytes};
    name_region(session, region, history->name, sizeof history->name);
    return true;
}

void region_describe_byte(Session *session, uint64_t address, Text *out)
{
    char name[200];
    const Region *region = regions_find(&session->regions, address);
    if (region && region->made_at) {
        name_region(session, region, name, sizeof name);
        text_addf(out, "byte %" PRIu64 " of %s", address - region->address, name);
    } else {
        sim_describe_byte(session->options.device, address, out);
    }
}
