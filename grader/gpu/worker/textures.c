#include "gpu/worker/textures.h"

#include <string.h>

#include "base/memory.h"
#include "gpu/worker/context.h"

typedef struct {
    Texels texels;
    Handle array;
    bool is_stale, has_surface;
} Twin;

typedef struct {
    uint64_t handle;
    bool is_surface;
} Object;

static Twin *twins;
static Object *objects;
static size_t twin_count, object_count;

/* As CUarray_format has them. */
static int format_of(const Texels *texels)
{
    static const int formats[][3] = {[CHANNELS_UNSIGNED] = {1, 2, 3},
                                     [CHANNELS_SIGNED] = {8, 9, 10},
                                     [CHANNELS_FLOAT] = {0, 16, 32}};
    return formats[texels->kind][texels->channel_bytes / 2];
}

static Twin *twin_holding(DeviceAddress address)
{
    for (Twin *twin = twins; twin < twins + twin_count; twin++)
        if (address - twin->texels.address <
            twin->texels.pitch * texel_rows(&twin->texels) * texel_slices(&twin->texels))
            return twin;
    return NULL;
}

static bool find_array(const Texture *texture, Handle *array)
{
    const Texels *texels = &texture->texels;
    Twin *twin = twin_holding(texels->address);
    if (!twin) {
        ArrayShape shape = {texels->width,     texels->height,   texels->depth,
                            format_of(texels), texels->channels, texels->flags};
        if (!CALL(cuArray3DCreate_v2, array, &shape))
            return false;
        twin = APPEND(twins, twin_count);
        *twin = (Twin){*texels, *array, true, false};
    }
    twin->has_surface |= texture->is_surface;
    *array = twin->array;
    return true;
}

static Sampling sampling_of(const Texture *texture)
{
    Sampling sampling = {.filters = texture->filters,
                         .flags = (texture->reads_fractions ? 0 : SAMPLING_READS_INTEGERS) |
                                  (texture->has_normalised_coordinates ? SAMPLING_NORMALISED : 0)};
    for (size_t axis = 0; axis < COUNT_OF(sampling.address_modes); axis++)
        sampling.address_modes[axis] = (int)texture->address_modes[axis];
    memcpy(sampling.border, texture->border, sizeof sampling.border);
    return sampling;
}

bool textures_add(const Texture *texture, uint64_t *handle)
{
    const Texels *texels = &texture->texels;
    Resource resource = {.layout = (int)texels->layout};
    Sampling sampling = sampling_of(texture);
    if (texels->layout != TEXELS_ARRAY) {
        bool is_linear = texels->layout == TEXELS_LINEAR;
        resource.address = texels->address;
        resource.format = format_of(texels);
        resource.channels = texels->channels;
        resource.width = (size_t)texels->width * (is_linear ? texel_bytes(texels) : 1);
        resource.height = texels->height;
        resource.pitch = texels->pitch;
    } else if (!find_array(texture, &resource.array)) {
        return false;
    }
    if (!(texture->is_surface ? CALL(cuSurfObjectCreate, handle, &resource)
                              : CALL(cuTexObjectCreate, handle, &resource, &sampling, NULL)))
        return false;
    *APPEND(objects, object_count) = (Object){*handle, texture->is_surface};
    return true;
}

bool textures_remove(uint64_t handle, bool is_surface)
{
    for (size_t i = object_count; i-- > 0;)
        if (objects[i].handle == handle && objects[i].is_surface == is_surface)
            objects[i] = objects[--object_count];
    return is_surface ? CALL(cuSurfObjectDestroy, handle) : CALL(cuTexObjectDestroy, handle);
}

bool textures_release(DeviceAddress allocation)
{
    Twin *twin = twin_holding(allocation);
    if (!twin)
        return true;
    Handle array = twin->array;
    *twin = twins[--twin_count];
    return CALL(cuArrayDestroy, array);
}

bool textures_clear(void)
{
    bool done = true;
    while (object_count > 0)
        done &= textures_remove(objects->handle, objects->is_surface);
    while (twin_count > 0)
        done &= textures_release(twins->texels.address);
    return done;
}

void textures_note_write(DeviceAddress address)
{
    Twin *twin = twin_holding(address);
    if (twin)
        twin->is_stale = true;
}

static bool copy_twin(const Twin *twin, bool fills_array)
{
    const Texels *texels = &twin->texels;
    VolumeSide array = {.memory_type = MEMORY_TYPE_ARRAY, .array = twin->array};
    VolumeSide plain = {.memory_type = MEMORY_TYPE_DEVICE,
                        .address = texels->address,
                        .pitch = texels->pitch,
                        .rows = texel_rows(texels)};
    VolumeCopy copy = {fills_array ? plain : array, fills_array ? array : plain, texels->pitch,
                       texel_rows(texels), texel_slices(texels)};
    return CALL(cuMemcpy3DAsync_v2, &copy, context.stream);
}

bool textures_before_launch(void)
{
    for (Twin *twin = twins; twin < twins + twin_count; twin++) {
        if (twin->is_stale && !copy_twin(twin, true))
            return false;
        twin->is_stale = false;
    }
    return true;
}

bool textures_after_launch(void)
{
    for (const Twin *twin = twins; twin < twins + twin_count; twin++)
        if (twin->has_surface && !copy_twin(twin, false))
            return false;
    return true;
}
