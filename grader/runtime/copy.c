/* copy.c: checks the pointers, sizes and direction of every copy and fill. */
#include <inttypes.h>

#include "runtime/actions.h"
#include "runtime/calls.h"
#include "runtime/failures.h"
#include "runtime/mirror.h"
#include "runtime/transfer.h"

/* The values of enum cudaMemcpyKind. */
typedef enum { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, INFERRED } Direction;

static const char *const direction_names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                              "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice",
                                              "cudaMemcpyDefault"};

typedef struct {
    const char *role; /* "source" */
    Place place;
    const Region *region; /* NULL for the host's own memory, and for a wild pointer */
} Side;

typedef struct {
    size_t row_bytes, rows;
} Extent;

static Side side_at(const Session *session, const char *role, uint64_t address, size_t pitch)
{
    const Region *region = regions_find(&session->regions, address);
    return (Side){role, {address, pitch, region && !region_is_on_host(region)}, region};
}

/* For an address in no region. `needer` names what expects device memory there, if anything. */
static DeviceStatus check_stranger(Session *session, const Side *side, const char *needer)
{
    uint64_t address = side->place.address;
    const Region *freed = regions_find_removed(&session->regions, address);
    const Region *overrun = regions_overrun(&session->regions, address);
    if (!address)
        return failure_fail(session, DEVICE_INVALID_VALUE, "the %s is a null pointer", side->role);
    if (!needer)
        return DEVICE_OK;
    if (freed)
        return failure_fail(session, DEVICE_INVALID_VALUE, "the %s is in a %s that was freed",
                            side->role, region_noun(freed));
    if (overrun)
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "the %s starts at byte %" PRIu64 " of a %s of %zu bytes", side->role,
                            address - overrun->address, region_noun(overrun), overrun->bytes);
    if (variable_is_at(session, address))
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "the %s is a __device__ or __constant__ variable, whose name is no "
                            "device pointer in host code; the calls for symbols take it",
                            side->role);
    return failure_fail(session, DEVICE_INVALID_VALUE,
                        "%s needs a device pointer as the %s, and this is not one", needer,
                        side->role);
}

static DeviceStatus check_side(Session *session, const Side *side, Extent extent,
                               const char *needer)
{
    uint64_t span;
    if (__builtin_mul_overflow(side->place.pitch, extent.rows - 1, &span) ||
        __builtin_add_overflow(span, extent.row_bytes, &span) || span > INT64_MAX)
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "the size is impossibly large; was it a negative number?");
    const Region *region = side->region;
    if (!region)
        return check_stranger(session, side, needer);
    uint64_t offset = side->place.address - region->address;
    if (span <= region->bytes - offset)
        return DEVICE_OK;
    if (offset == 0)
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "it spans %" PRIu64 " bytes, but the %s is a %s of %zu bytes", span,
                            side->role, region_noun(region), region->bytes);
    return failure_fail(session, DEVICE_INVALID_VALUE,
                        "it spans %" PRIu64 " bytes, but the %s starts at byte %" PRIu64
                        " of a %s of %zu bytes",
                        span, side->role, offset, region_noun(region), region->bytes);
}

static DeviceStatus check_pitch(Session *session, const Side *side, Extent extent,
                                DeviceStatus error)
{
    if (extent.row_bytes <= side->place.pitch)
        return DEVICE_OK;
    return failure_fail(session, error,
                        "a row has %zu bytes, but the %s's pitch is %zu; both count bytes",
                        extent.row_bytes, side->role, side->place.pitch);
}

static bool reads_device(Direction direction)
{
    return direction == DEVICE_TO_HOST || direction == DEVICE_TO_DEVICE;
}

static bool writes_device(Direction direction)
{
    return direction == HOST_TO_DEVICE || direction == DEVICE_TO_DEVICE;
}

static const char *where(const Side *side)
{
    return side->place.is_device ? "device" : "host";
}

static bool is_reversed(const Side *to, const Side *from, Direction direction)
{
    if (direction == HOST_TO_DEVICE)
        return from->place.is_device && !to->region && to->place.address;
    return direction == DEVICE_TO_HOST && to->place.is_device && !from->region &&
           from->place.address;
}

/* A card's addresses are chosen in another process, so once in a while the program's own memory
 * lies at the same ones. The direction then tells which is meant. */
static void settle_host_side(Session *session, Side *side)
{
    if (side->place.is_device && !session->options.device->is_simulated &&
        mirror_is_taken(session, side->place.address)) {
        side->place.is_device = false;
        side->region = NULL;
    }
}

static DeviceStatus check_copy(Session *session, const Side *to, const Side *from, Extent extent,
                               Direction direction)
{
    const char *name = direction_names[direction];
    if (is_reversed(to, from, direction))
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "the destination is on the %s and the source on the %s, but the "
                            "direction is %s; the destination comes first",
                            where(to), where(from), name);
    DeviceStatus bad_pitch = extent.rows > 1 ? DEVICE_INVALID_PITCH : DEVICE_INVALID_VALUE;
    DeviceStatus status = check_pitch(session, to, extent, bad_pitch);
    if (status == DEVICE_OK)
        status = check_pitch(session, from, extent, bad_pitch);
    if (status == DEVICE_OK)
        status = check_side(session, to, extent, writes_device(direction) ? name : NULL);
    if (status == DEVICE_OK)
        status = check_side(session, from, extent, reads_device(direction) ? name : NULL);
    return status;
}

static DeviceRows rows_of(const Side *side, Extent extent)
{
    return (DeviceRows){side->place.address, side->place.pitch, extent.row_bytes, extent.rows};
}

static void check_host_block(Session *session, const Side *side, Extent extent)
{
    static const char *const nouns[] = {
        [BLOCK_HEAP] = "block from malloc or new", [BLOCK_GLOBAL] = "global variable"};
    if (side->region || session->is_replay)
        return;
    HostBlock block = channel_measure(&session->channel, side->place.address);
    uint64_t span = side->place.pitch * (extent.rows - 1) + extent.row_bytes;
    uint64_t offset = side->place.address - block.start;
    if (block.kind == BLOCK_UNKNOWN || span <= block.bytes - offset)
        return;
    char room[120];
    if (block.kind == BLOCK_STACK)
        TEXT_SET(room,
                 "is on the stack, at most %" PRIu64
                 " bytes from the end of its function's variables",
                 block.bytes);
    else
        TEXT_SET(room, "starts at byte %" PRIu64 " of a %s that has %" PRIu64 " bytes", offset,
                 nouns[block.kind], block.bytes);
    Finding *finding = failure_add(session, FINDING_OUT_OF_BOUNDS_HOST, SEVERITY_ERROR,
                                   "%s spans %" PRIu64 " bytes, but the %s %s.",
                                   call_name(session->request.call), span, side->role, room);
    if (side->place.pitch > extent.row_bytes &&
        extent.row_bytes * extent.rows <= block.bytes - offset)
        TEXT_SET(finding->hint,
                 "The host's array is given a pitch of %zu, and its rows have %zu bytes. "
                 "Is that the device's pitch?",
                 side->place.pitch, extent.row_bytes);
}

static void note_writing(Session *session, const Side *to, Extent extent)
{
    Region *region = regions_find(&session->regions, to->place.address);
    claims_add_rows(session, rows_of(to, extent), TOUCH_WRITE);
    if (to->region && region->address == to->place.address) {
        region->filled_by = (uint32_t)session->request.call;
        region->filled_at = session->ordering.current.site;
        region->filled_row_bytes = extent.row_bytes;
    }
}

/* The host waits for no node of a graph, whatever memory it uses. */
static bool is_node(const Session *session)
{
    return session->ordering.current.graph_launch != 0;
}

/* As the runtime's manual has it. A copy from pageable memory only waits to take the bytes. */
static void order_copy(Session *session, const Side *to, const Side *from, Extent extent)
{
    claims_add_rows(session, rows_of(from, extent), TOUCH_READ);
    note_writing(session, to, extent);
    bool stays_on_device = to->place.is_device && from->place.is_device;
    bool stays_on_host = !to->place.is_device && !from->place.is_device &&
                         !(to->region && region_is_managed(to->region)) &&
                         !(from->region && region_is_managed(from->region));
    if (!is_node(session) &&
        (call_is_async(session) ? !to->region || stays_on_host : !stays_on_device))
        ordering_wait_for_current(&session->ordering);
}

/* Right programs copy back more than they have filled, such as a list of unknown length. */
static void check_for_junk(Session *session, DeviceRows rows)
{
    Device *device = session->options.device;
    const char *call = call_name(session->request.call);
    for (size_t row = 0; row < rows.rows; row++) {
        DeviceAddress start = rows.address + row * rows.pitch;
        char where[240];
        if (!sim_blame_junk(device, start, rows.row_bytes, NULL))
            continue;
        TEXT_SET(where, "reaches the host through the %s on %s", call,
                 position_words(failure_line_of(session, failure_note_site(session))).text);
        sim_blame_junk(device, start, rows.row_bytes, where);
    }
    DeviceAddress first;
    uint64_t unwritten = sim_count_unwritten(device, rows, &first),
             all = rows.rows * rows.row_bytes;
    if (!unwritten || findings_have_error(session->options.findings))
        return;
    Text place = {0};
    region_describe_byte(session, first, &place);
    failure_add(session, FINDING_UNINITIALIZED_GLOBAL,
                unwritten == all ? SEVERITY_ERROR : SEVERITY_WARNING,
                "%s brings %" PRIu64 " bytes to the host, and nothing wrote %" PRIu64
                " of them. The first is %s.",
                call, all, unwritten, place.data);
    text_free(&place);
}

DeviceStatus serve_unset_read(Session *session, const uint64_t *arguments)
{
    Text place = {0};
    const Device *device = session->options.device;
    if (!regions_find(&session->regions, arguments[0]) ||
        findings_have_error(session->options.findings) ||
        (device->is_simulated && sim_sample(device).has_guessed))
        return DEVICE_OK;
    region_describe_byte(session, arguments[0], &place);
    failure_add(session, FINDING_UNINITIALIZED_GLOBAL, SEVERITY_ERROR,
                "The host reads %s, and nothing had written it.", place.data);
    text_free(&place);
    return DEVICE_OK;
}

static Side side_of_slice(const Session *session, const char *role, const CopySide *side,
                          uint64_t slice)
{
    uint64_t row = (side->origin.z + slice) * side->rows + side->origin.y;
    return side_at(session, role, side->address + row * side->pitch + side->origin.x, side->pitch);
}

/* Finds and checks the two sides of one slice of a copy between plain addresses. */
static DeviceStatus find_sides(Session *session, const Copy *copy, uint64_t slice, Side *to,
                               Side *from)
{
    const Direction direction = (Direction)copy->kind;
    *to = side_of_slice(session, "destination", &copy->to, slice);
    *from = side_of_slice(session, "source", &copy->from, slice);
    if (direction != INFERRED && !writes_device(direction))
        settle_host_side(session, to);
    if (direction != INFERRED && !reads_device(direction))
        settle_host_side(session, from);
    return check_copy(session, to, from, (Extent){copy->extent.x, copy->extent.y}, direction);
}

static DeviceStatus copy_slice(Session *session, const Copy *copy, uint64_t slice)
{
    const Direction direction = (Direction)copy->kind;
    const Extent extent = {copy->extent.x, copy->extent.y};
    Side to, from;
    TRY(find_sides(session, copy, slice, &to, &from));
    if (session->is_lab && from.place.is_device && !to.place.is_device)
        return failure_stop(session, FINDING_FORBIDDEN_CALL,
                            "%s copies device data to the host. An entry does its work on the "
                            "device, and leaves the result there.",
                            call_name(session->request.call));
    if (direction != INFERRED && ((to.place.is_device && !writes_device(direction)) ||
                                  (from.place.is_device && !reads_device(direction))))
        failure_add(session, FINDING_RUNTIME_ERROR, SEVERITY_WARNING,
                    "%s says %s, but copies from the %s to the %s. Today's runtime goes by the "
                    "pointers; its manual does not promise to.",
                    call_name(session->request.call), direction_names[direction], where(&from),
                    where(&to));
    check_host_block(session, &to, extent);
    check_host_block(session, &from, extent);
    order_copy(session, &to, &from, extent);
    if (from.place.is_device && !to.place.is_device && session->options.device->is_simulated)
        check_for_junk(session, rows_of(&from, extent));
    return transfer_copy(session, to.place, from.place, extent.row_bytes, extent.rows);
}

static DeviceStatus resolve(Session *session, Copy *copy)
{
    if (copy->kind < HOST_TO_HOST || copy->kind > INFERRED)
        return failure_fail(session, DEVICE_INVALID_DIRECTION, "%d is not a cudaMemcpyKind",
                            copy->kind);
    return arrays_resolve_copy(session, copy);
}

DeviceStatus copy_check(Session *session, const Copy *copy)
{
    Copy plain = *copy;
    Side to, from;
    TRY(resolve(session, &plain));
    if (copy_is_empty(&plain))
        return DEVICE_OK;
    TRY(find_sides(session, &plain, 0, &to, &from));
    return find_sides(session, &plain, plain.extent.z - 1, &to, &from);
}

DeviceStatus copy_perform(Session *session, const Copy *copy)
{
    Copy plain = *copy;
    TRY(resolve(session, &plain));
    for (uint64_t slice = 0; slice < plain.extent.z && !copy_is_empty(&plain); slice++) {
        if (slice > 0)
            TRY(failure_allow_step(session));
        TRY(copy_slice(session, &plain, slice));
    }
    return DEVICE_OK;
}

Copy copy_of_rows(uint64_t to, size_t to_pitch, uint64_t from, size_t from_pitch, size_t row_bytes,
                  size_t rows, int kind)
{
    return (Copy){
        .from = {.address = from, .pitch = from_pitch, .row_bytes = row_bytes, .rows = rows},
        .to = {.address = to, .pitch = to_pitch, .row_bytes = row_bytes, .rows = rows},
        .extent = {row_bytes, rows, 1},
        .kind = kind};
}

DeviceStatus copy_submit(Session *session, Copy copy)
{
    return action_submit(session, &(Action){.kind = ACTION_COPY, .copy = copy});
}

DeviceStatus serve_copy(Session *session, const uint64_t *arguments)
{
    const size_t bytes = arguments[2];
    return copy_submit(session, copy_of_rows(arguments[0], bytes, arguments[1], bytes, bytes, 1,
                                             (int)arguments[3]));
}

DeviceStatus serve_copy_2d(Session *session, const uint64_t *arguments)
{
    return copy_submit(session, copy_of_rows(arguments[0], arguments[1], arguments[2], arguments[3],
                                             arguments[4], arguments[5], (int)arguments[6]));
}

DeviceStatus serve_copy_3d(Session *session, const uint64_t *arguments)
{
    Copy copy;
    TRY(call_argument(session, arguments[0], &copy, sizeof copy));
    return copy_submit(session, copy);
}

DeviceStatus copy_of_symbol(Session *session, const uint64_t *arguments, bool is_destination,
                            Copy *copy)
{
    uint64_t symbol = arguments[is_destination ? 0 : 1], other = arguments[is_destination ? 1 : 0];
    size_t bytes = arguments[2], offset = arguments[3];
    int kind = (int)arguments[4];
    *copy = (Copy){0};
    if (bytes == 0)
        return DEVICE_OK;
    Region variable;
    DeviceStatus status = variable_find(session, symbol, &variable);
    if (status != DEVICE_OK)
        return status;
    if (offset > variable.bytes || bytes > variable.bytes - offset)
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "it copies %zu bytes at offset %zu, but the variable has %zu bytes",
                            bytes, offset, variable.bytes);
    if (kind == HOST_TO_HOST || kind == (is_destination ? DEVICE_TO_HOST : HOST_TO_DEVICE))
        return failure_fail(session, DEVICE_INVALID_DIRECTION,
                            "the direction is %s, but the variable is on the device",
                            direction_names[kind]);
    uint64_t address = variable.address + offset;
    *copy = copy_of_rows(is_destination ? address : other, bytes, is_destination ? other : address,
                         bytes, bytes, 1, kind);
    return DEVICE_OK;
}

DeviceStatus serve_copy_to_symbol(Session *session, const uint64_t *arguments)
{
    Copy copy;
    TRY(copy_of_symbol(session, arguments, true, &copy));
    return copy_submit(session, copy);
}

DeviceStatus serve_copy_from_symbol(Session *session, const uint64_t *arguments)
{
    Copy copy;
    TRY(copy_of_symbol(session, arguments, false, &copy));
    return copy_submit(session, copy);
}

DeviceStatus fill_perform(Session *session, const Fill *fill)
{
    Extent extent = {.rows = fill->rows};
    if (__builtin_mul_overflow(fill->row_elements, fill->element_bytes, &extent.row_bytes))
        extent.row_bytes = SIZE_MAX;
    if (extent.row_bytes == 0 || extent.rows == 0)
        return DEVICE_OK;
    Side to = side_at(session, "destination", fill->address,
                      extent.rows > 1 ? fill->pitch : extent.row_bytes);
    TRY(check_pitch(session, &to, extent, DEVICE_INVALID_VALUE));
    TRY(check_side(session, &to, extent, "it"));
    note_writing(session, &to, extent);
    if (!is_node(session) && !call_is_async(session) && !to.place.is_device)
        ordering_wait_for_current(&session->ordering);
    const uint32_t word = fill->element_bytes == 1   ? (uint8_t)fill->value * 0x01010101U
                          : fill->element_bytes == 2 ? (uint16_t)fill->value * 0x00010001U
                                                     : fill->value;
    return transfer_fill(session, to.place, word, extent.row_bytes, extent.rows);
}

DeviceStatus serve_fill(Session *session, const uint64_t *arguments)
{
    const Fill fill = {arguments[0], 0, (uint8_t)arguments[1], 1, arguments[2], 1};
    return action_submit(session, &(Action){.kind = ACTION_FILL, .fill = fill});
}

DeviceStatus serve_fill_2d(Session *session, const uint64_t *arguments)
{
    const Fill fill = {arguments[0], arguments[1], (uint8_t)arguments[2], 1,
                       arguments[3], arguments[4]};
    return action_submit(session, &(Action){.kind = ACTION_FILL, .fill = fill});
}
