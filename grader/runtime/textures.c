/* textures.c: checks and makes texture and surface objects. Their handles are the device's own. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/arrays.h"
#include "runtime/calls.h"
#include "runtime/failures.h"
#include "runtime/transfer.h"

/* How cudaResourceDesc begins, in every version. */
typedef struct {
    int32_t layout;
    uint64_t data; /* an array, or a pointer */
    ChannelFormat format;
    uint64_t width; /* of linear memory, in bytes */
    uint64_t height, pitch;
} Resource;

/* Laid out as cudaTextureDesc. */
typedef struct {
    uint32_t address_modes[3], filter_mode, read_mode, is_srgb;
    float border[4];
    uint32_t is_normalised, mipmap_settings[7];
} Sampling;

struct TextureObject {
    uint64_t handle;
    bool is_surface;
    Resource resource;
    Sampling sampling;
};

static DeviceStatus check_plain_size(Session *session, const Resource *resource, uint64_t width)
{
    if (resource->layout == TEXELS_LINEAR)
        return width <= TEXTURE_MOST_LINEAR_WIDTH
                   ? DEVICE_OK
                   : failure_fail(session, DEVICE_INVALID_VALUE,
                                  "it has %" PRIu64 " texels, and the most is %d", width,
                                  TEXTURE_MOST_LINEAR_WIDTH);
    if (resource->pitch % TEXTURE_PITCH_STEP_BYTES || resource->pitch > TEXTURE_MOST_PITCH_BYTES)
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "the pitch is %" PRIu64 " bytes; it must be a multiple of %d and at "
                            "most %d, as cudaMallocPitch gives it",
                            resource->pitch, TEXTURE_PITCH_STEP_BYTES, TEXTURE_MOST_PITCH_BYTES);
    if (width > TEXTURE_MOST_WIDTH || resource->height > TEXTURE_MOST_PITCHED_HEIGHT)
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "it has %" PRIu64 " x %" PRIu64 " texels, and the most is %d x %d",
                            width, resource->height, TEXTURE_MOST_WIDTH,
                            TEXTURE_MOST_PITCHED_HEIGHT);
    return DEVICE_OK;
}

/* Like a card's runtime, this lets a texture reach past its allocation. Reading there is found. */
static DeviceStatus describe_plain_memory(Session *session, const Resource *resource,
                                          Texels *texels)
{
    bool is_linear = resource->layout == TEXELS_LINEAR;
    TRY(texels_set_format(session, texels, &resource->format));
    uint64_t width = resource->width / (is_linear ? texel_bytes(texels) : 1);
    TRY(check_plain_size(session, resource, width));
    Region *region = regions_find(&session->regions, resource->data);
    if (!region)
        return failure_fail(session, DEVICE_INVALID_VALUE, "devPtr is not a device pointer");
    if (resource->data % ARCHITECTURE_PITCH_BYTES)
        return failure_fail(
            session, DEVICE_INVALID_VALUE,
            "devPtr is byte %" PRIu64 " of a %s; a texture must start at a multiple "
            "of %d",
            resource->data - region->address, region_noun(region), ARCHITECTURE_PITCH_BYTES);
    if (region_is_on_host(region))
        TRY(transfer_share(session, region));
    texels->address = session->options.device->is_simulated
                          ? resource->data
                          : region->twin + (resource->data - region->address);
    texels->layout = (TexelLayout)resource->layout;
    texels->width = (uint32_t)width;
    texels->height = is_linear ? 0 : (uint32_t)resource->height;
    texels->pitch = is_linear ? 0 : resource->pitch;
    return DEVICE_OK;
}

static DeviceStatus describe_texels(Session *session, const Resource *resource, Texture *texture)
{
    if (resource->layout == TEXELS_ARRAY)
        return array_find(session, resource->data, &texture->texels);
    if (texture->is_surface)
        return failure_fail(session, DEVICE_INVALID_VALUE, "a surface must be made of an array");
    if (resource->layout != TEXELS_LINEAR && resource->layout != TEXELS_PITCHED)
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "resType is %d, which is not that of an array or of linear or pitched "
                            "memory",
                            resource->layout);
    return describe_plain_memory(session, resource, &texture->texels);
}

static DeviceStatus describe_sampling(Session *session, const Sampling *sampling, Texture *texture)
{
    const Texels *texels = &texture->texels;
    uint32_t stray = (sampling->filter_mode | sampling->read_mode) > 1;
    for (size_t axis = 0; axis < COUNT_OF(texture->address_modes); axis++) {
        stray |= sampling->address_modes[axis] > EDGE_BORDER;
        texture->address_modes[axis] = (AddressMode)sampling->address_modes[axis];
    }
    if (stray)
        return failure_fail(
            session, DEVICE_INVALID_VALUE,
            "a mode in the cudaTextureDesc is out of range; was the struct zeroed?");
    if (sampling->is_srgb)
        return failure_stop(session, FINDING_UNSUPPORTED,
                            "labcheck's runtime lacks sRGB textures.");
    texture->filters = sampling->filter_mode;
    texture->reads_fractions = sampling->read_mode;
    texture->has_normalised_coordinates = sampling->is_normalised;
    memcpy(texture->border, sampling->border, sizeof texture->border);
    if (texture->reads_fractions && (texels->kind == CHANNELS_FLOAT || texels->channel_bytes == 4))
        return failure_fail(session, DEVICE_INVALID_NORM,
                            "cudaReadModeNormalizedFloat is only for integers of 8 or 16 bits");
    if (texture->filters && texels->kind != CHANNELS_FLOAT && !texture->reads_fractions)
        return failure_fail(session, DEVICE_INVALID_FILTER,
                            "linear filtering gives floats, so integer texels need "
                            "cudaReadModeNormalizedFloat");
    return DEVICE_OK;
}

static DeviceStatus create(Session *session, const uint64_t *arguments, bool is_surface)
{
    Device *device = session->options.device;
    TextureObject object = {.is_surface = is_surface};
    Texture texture = {.is_surface = is_surface};
    TRY(textures_allow(session));
    TRY(call_argument(session, arguments[1], &object.resource, sizeof object.resource));
    TRY(describe_texels(session, &object.resource, &texture));
    if (!is_surface) {
        TRY(call_argument(session, arguments[2], &object.sampling, sizeof object.sampling));
        TRY(describe_sampling(session, &object.sampling, &texture));
    }
    TRY(failure_from_device(session, device->ops->add_texture(device, &texture, &object.handle)));
    *APPEND(session->textures, session->texture_count) = object;
    return call_result_word(session, arguments[0], object.handle);
}

DeviceStatus serve_create_texture(Session *session, const uint64_t *arguments)
{
    if (arguments[3])
        return failure_stop(session, FINDING_UNSUPPORTED,
                            "labcheck's runtime lacks cudaResourceViewDesc.");
    return create(session, arguments, false);
}

DeviceStatus serve_create_surface(Session *session, const uint64_t *arguments)
{
    return create(session, arguments, true);
}

/* NULL after failing the call with DEVICE_INVALID_VALUE. */
static TextureObject *find(Session *session, uint64_t handle)
{
    bool is_surface = session->request.call == CALL_cudaDestroySurfaceObject ||
                      session->request.call == CALL_cudaGetSurfaceObjectResourceDesc;
    for (size_t i = session->texture_count; i-- > 0;)
        if (session->textures[i].handle == handle && session->textures[i].is_surface == is_surface)
            return &session->textures[i];
    failure_fail(session, DEVICE_INVALID_VALUE, "the object was never created, or was destroyed");
    return NULL;
}

static DeviceStatus destroy(Session *session, TextureObject *object)
{
    Device *device = session->options.device;
    DeviceStatus status = device->ops->remove_texture(device, object->handle, object->is_surface);
    *object = session->textures[--session->texture_count];
    return status;
}

DeviceStatus serve_destroy_texture(Session *session, const uint64_t *arguments)
{
    if (!arguments[0])
        return DEVICE_OK;
    TextureObject *object = find(session, arguments[0]);
    return object ? failure_from_device(session, destroy(session, object)) : DEVICE_INVALID_VALUE;
}

DeviceStatus serve_texture_resource(Session *session, const uint64_t *arguments)
{
    const TextureObject *object = find(session, arguments[1]);
    return object ? call_result(session, arguments[0], &object->resource, sizeof object->resource)
                  : DEVICE_INVALID_VALUE;
}

DeviceStatus serve_texture_sampling(Session *session, const uint64_t *arguments)
{
    const TextureObject *object = find(session, arguments[1]);
    return object ? call_result(session, arguments[0], &object->sampling, sizeof object->sampling)
                  : DEVICE_INVALID_VALUE;
}

void textures_reset(Session *session)
{
    while (session->texture_count > 0)
        destroy(session, session->textures);
    for (size_t i = 0; i < session->array_count; i++)
        session->arrays[i].address = 0;
}
