/* arrays.c: CUDA arrays. Each is a plain allocation whose address the program never learns. */
#include "runtime/arrays.h"

#include <inttypes.h>

#include "base/memory.h"
#include "runtime/actions.h"
#include "runtime/calls.h"
#include "runtime/failures.h"

#define FIRST_ARRAY ((uint64_t)0xa << 60) /* no pointer looks like this */

DeviceStatus textures_allow(Session *session)
{
    if (!session->is_lab)
        return DEVICE_OK;
    return failure_stop(session, FINDING_UNSUPPORTED,
                        "A lab cannot grade code that calls %s: its points rest on loads of global "
                        "memory, and textures, surfaces and arrays go round those.",
                        call_name(session->request.call));
}

DeviceStatus texels_set_format(Session *session, Texels *texels, const ChannelFormat *format)
{
    enum { KIND_NONE = 3 };
    const int32_t *bits = format->bits;
    if (format->kind > KIND_NONE)
        return failure_stop(session, FINDING_UNSUPPORTED,
                            "labcheck's runtime lacks the cudaChannelFormatKind %d.", format->kind);
    bool has_width =
        bits[0] == 16 || bits[0] == 32 || (bits[0] == 8 && format->kind != CHANNELS_FLOAT);
    if (!has_width || format->kind < 0 || format->kind == KIND_NONE ||
        (bits[1] && bits[1] != bits[0]) || (bits[2] && bits[2] != bits[1]) || bits[3] != bits[2])
        return failure_fail(session, DEVICE_INVALID_CHANNELS,
                            "the channels have %d, %d, %d and %d bits; a texel has 1, 2 or 4 equal "
                            "channels, of 8, 16 or 32 bits, and floats have 16 or 32",
                            bits[0], bits[1], bits[2], bits[3]);
    texels->kind = (ChannelKind)format->kind;
    texels->channels = bits[2] ? 4 : bits[1] ? 2 : 1;
    texels->channel_bytes = (uint8_t)(bits[0] / 8);
    return DEVICE_OK;
}

DeviceStatus array_find(Session *session, uint64_t handle, Texels *texels)
{
    bool was_made = handle - FIRST_ARRAY < session->array_count;
    *texels = was_made ? session->arrays[handle - FIRST_ARRAY] : (Texels){0};
    if (texels->address && regions_find(&session->regions, texels->address))
        return DEVICE_OK;
    failure_fail(session, DEVICE_INVALID_HANDLE, "the array %s",
                 was_made ? "has been freed" : "is not one that cudaMallocArray made");
    return DEVICE_INVALID_HANDLE;
}

static Triple largest_size(Triple size, uint32_t flags)
{
    if (flags & (ARRAY_LAYERED | ARRAY_FOR_GATHER))
        return (Triple){TEXTURE_MOST_LAYER_SIDE, TEXTURE_MOST_LAYER_SIDE,
                        flags & ARRAY_FOR_GATHER ? 0 : TEXTURE_MOST_LAYERS};
    if (size.z == 0)
        return (Triple){TEXTURE_MOST_WIDTH, TEXTURE_MOST_HEIGHT, 0};
    bool is_thin = size.x <= TEXTURE_MOST_THIN_3D_SIDE && size.y <= TEXTURE_MOST_THIN_3D_SIDE;
    return (Triple){TEXTURE_MOST_3D_SIDE, TEXTURE_MOST_3D_SIDE,
                    (uint64_t)TEXTURE_MOST_3D_SIDE << is_thin};
}

#define SIZE "%" PRIu64 " x %" PRIu64 " x %" PRIu64

static DeviceStatus check_size(Session *session, Triple size, uint32_t flags)
{
    if (flags & ~(uint32_t)(ARRAY_LAYERED | ARRAY_FOR_SURFACES | ARRAY_FOR_GATHER))
        return failure_stop(session, FINDING_UNSUPPORTED,
                            "labcheck's runtime lacks cubemaps, sparse arrays and arrays for "
                            "graphics, and %s is given the flags 0x%x.",
                            call_name(session->request.call), flags);
    const Triple most = largest_size(size, flags);
    const char *lack = size.x == 0             ? "width"
                       : flags & ARRAY_LAYERED ? (size.z == 0 ? "layers" : NULL)
                       : size.y == 0 && (size.z || flags & ARRAY_FOR_GATHER) ? "height"
                                                                             : NULL;
    if (lack)
        return failure_fail(session, DEVICE_INVALID_VALUE, "an array of " SIZE " texels has no %s",
                            size.x, size.y, size.z, lack);
    if (size.x > most.x || size.y > most.y || size.z > most.z)
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "it asks for " SIZE " texels, and such an array has at most " SIZE,
                            size.x, size.y, size.z, most.x, most.y, most.z);
    return DEVICE_OK;
}

static DeviceStatus allocate(Session *session, const uint64_t *arguments, Triple size,
                             uint32_t flags)
{
    Texels texels = {.width = (uint32_t)size.x,
                     .height = (uint32_t)size.y,
                     .depth = (uint32_t)size.z,
                     .flags = flags};
    ChannelFormat format;
    TRY(textures_allow(session));
    TRY(call_argument(session, arguments[1], &format, sizeof format));
    TRY(texels_set_format(session, &texels, &format));
    TRY(check_size(session, size, flags));
    texels.pitch = size.x * texel_bytes(&texels);
    TRY(region_allocate(session, texels.pitch * texel_rows(&texels) * texel_slices(&texels),
                        &texels.address));
    if (session->options.device->is_simulated && texels.height)
        sim_set_pitch(session->options.device, texels.address, texels.pitch, texels.pitch);
    *APPEND(session->arrays, session->array_count) = texels;
    return call_result_word(session, arguments[0], FIRST_ARRAY + session->array_count - 1);
}

DeviceStatus serve_malloc_array(Session *session, const uint64_t *arguments)
{
    return allocate(session, arguments, (Triple){arguments[2], arguments[3], 0},
                    (uint32_t)arguments[4]);
}

DeviceStatus serve_malloc_3d_array(Session *session, const uint64_t *arguments)
{
    return allocate(session, arguments, (Triple){arguments[2], arguments[3], arguments[4]},
                    (uint32_t)arguments[5]);
}

DeviceStatus serve_free_array(Session *session, const uint64_t *arguments)
{
    Texels texels;
    if (!arguments[0])
        return DEVICE_OK;
    TRY(array_find(session, arguments[0], &texels));
    session->arrays[arguments[0] - FIRST_ARRAY].address = 0;
    return serve_free(session, &texels.address);
}

static ChannelFormat format_of(const Texels *texels)
{
    ChannelFormat format = {.kind = (int32_t)texels->kind};
    for (unsigned i = 0; i < texels->channels; i++)
        format.bits[i] = 8 * texels->channel_bytes;
    return format;
}

DeviceStatus serve_array_format(Session *session, const uint64_t *arguments)
{
    Texels texels;
    TRY(array_find(session, arguments[1], &texels));
    ChannelFormat format = format_of(&texels);
    return call_result(session, arguments[0], &format, sizeof format);
}

DeviceStatus serve_array_info(Session *session, const uint64_t *arguments)
{
    Texels texels;
    TRY(array_find(session, arguments[3], &texels));
    ChannelFormat format = format_of(&texels);
    Triple size = {texels.width, texels.height, texels.depth};
    if (arguments[0])
        call_result(session, arguments[0], &format, sizeof format);
    if (arguments[1])
        call_result(session, arguments[1], &size, sizeof size);
    if (arguments[2])
        call_result_int(session, arguments[2], (int)texels.flags);
    return DEVICE_OK;
}

/* Copies */

static bool exceeds(uint64_t start, uint64_t count, uint64_t size)
{
    return start > size || count > size - start;
}

/* Aims one side of the copy at the array. Its origin and the extent count bytes along x. */
static DeviceStatus aim(Session *session, const Copy *copy, CopySide *side, const Texels *texels)
{
    enum { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST };
    const char *role = side == &copy->to ? "destination" : "source";
    const Triple origin = side->origin, extent = copy->extent;
    if (copy->kind == HOST_TO_HOST ||
        copy->kind == (side == &copy->to ? DEVICE_TO_HOST : HOST_TO_DEVICE))
        return failure_fail(session, DEVICE_INVALID_DIRECTION,
                            "the direction puts the %s on the host, but an array is on the device",
                            role);
    if (exceeds(origin.x, extent.x, texels->pitch) ||
        exceeds(origin.y, extent.y, texel_rows(texels)) ||
        exceeds(origin.z, extent.z, texel_slices(texels)))
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "it copies " SIZE " from (%" PRIu64 ", %" PRIu64 ", %" PRIu64
                            ") on, but the %s array is %zu x %u x %u; along x these count bytes",
                            extent.x, extent.y, extent.z, origin.x, origin.y, origin.z, role,
                            texels->pitch, texel_rows(texels), texel_slices(texels));
    *side =
        (CopySide){0, origin, texels->address, texels->pitch, texels->pitch, texel_rows(texels)};
    return DEVICE_OK;
}

static uint64_t times(uint64_t count, uint32_t bytes)
{
    return count > UINT32_MAX ? count : count * bytes; /* too large in any case */
}

DeviceStatus arrays_resolve_copy(Session *session, Copy *copy)
{
    CopySide *sides[2] = {&copy->from, &copy->to};
    Texels texels[2] = {0};
    uint32_t bytes = 0;
    for (int i = 0; i < 2; i++) {
        if (!sides[i]->array)
            continue;
        if (sides[i]->address)
            return failure_fail(
                session, DEVICE_INVALID_VALUE,
                "one side names both an array and a pointer; was the struct zeroed?");
        TRY(array_find(session, sides[i]->array, &texels[i]));
        if (bytes && bytes != texel_bytes(&texels[i]))
            return failure_fail(session, DEVICE_INVALID_VALUE, "the arrays' texels differ in size");
        bytes = texel_bytes(&texels[i]);
    }
    copy->extent.x = times(copy->extent.x, bytes ? bytes : 1);
    for (int i = 0; bytes && i < 2; i++) {
        /* The manual has a pointer's origin in bytes, but a card's runtime scales that too. */
        sides[i]->origin.x = times(sides[i]->origin.x, bytes);
        if (sides[i]->array)
            TRY(aim(session, copy, sides[i], &texels[i]));
        else if (sides[i]->pitch < copy->extent.x)
            return failure_fail(session, DEVICE_INVALID_VALUE,
                                "a row has %" PRIu64 " bytes, but the pointer's pitch is %" PRIu64
                                "; with an array, the extent counts texels",
                                copy->extent.x, sides[i]->pitch);
    }
    return DEVICE_OK;
}

/* `place` is the array, a byte within a row, and the row. */
static DeviceStatus aim_at_rows(Session *session, Copy *copy, CopySide *side, const uint64_t *place)
{
    Texels texels;
    TRY(array_find(session, place[0], &texels));
    side->origin = (Triple){place[1], place[2], 0};
    return aim(session, copy, side, &texels);
}

/* The same for the old calls, whose one range of bytes runs on from row to row. */
static DeviceStatus aim_at_range(Session *session, Copy *copy, CopySide *side,
                                 const uint64_t *place)
{
    Texels texels;
    TRY(array_find(session, place[0], &texels));
    bool is_within = place[1] < texels.pitch && place[2] < texel_rows(&texels);
    side->origin = (Triple){is_within ? place[2] * texels.pitch + place[1] : place[1],
                            is_within ? 0 : place[2], 0};
    texels.pitch *= is_within ? texel_rows(&texels) : 1;
    return aim(session, copy, side, &texels);
}

DeviceStatus serve_copy_2d_to_array(Session *session, const uint64_t *arguments)
{
    Copy copy = copy_of_rows(0, 0, arguments[3], arguments[4], arguments[5], arguments[6],
                             (int)arguments[7]);
    TRY(aim_at_rows(session, &copy, &copy.to, arguments));
    return copy_submit(session, copy);
}

DeviceStatus serve_copy_2d_from_array(Session *session, const uint64_t *arguments)
{
    Copy copy = copy_of_rows(arguments[0], arguments[1], 0, 0, arguments[5], arguments[6],
                             (int)arguments[7]);
    TRY(aim_at_rows(session, &copy, &copy.from, arguments + 2));
    return copy_submit(session, copy);
}

DeviceStatus serve_copy_2d_between_arrays(Session *session, const uint64_t *arguments)
{
    Copy copy = copy_of_rows(0, 0, 0, 0, arguments[6], arguments[7], (int)arguments[8]);
    TRY(aim_at_rows(session, &copy, &copy.to, arguments));
    TRY(aim_at_rows(session, &copy, &copy.from, arguments + 3));
    return copy_submit(session, copy);
}

DeviceStatus serve_copy_to_array(Session *session, const uint64_t *arguments)
{
    Copy copy = copy_of_rows(0, 0, arguments[3], arguments[4], arguments[4], 1, (int)arguments[5]);
    TRY(aim_at_range(session, &copy, &copy.to, arguments));
    return copy_submit(session, copy);
}

DeviceStatus serve_copy_from_array(Session *session, const uint64_t *arguments)
{
    Copy copy = copy_of_rows(arguments[0], arguments[4], 0, 0, arguments[4], 1, (int)arguments[5]);
    TRY(aim_at_range(session, &copy, &copy.from, arguments + 1));
    return copy_submit(session, copy);
}

DeviceStatus serve_copy_between_arrays(Session *session, const uint64_t *arguments)
{
    Copy copy = copy_of_rows(0, 0, 0, 0, arguments[6], 1, (int)arguments[7]);
    TRY(aim_at_range(session, &copy, &copy.to, arguments));
    TRY(aim_at_range(session, &copy, &copy.from, arguments + 3));
    return copy_submit(session, copy);
}
