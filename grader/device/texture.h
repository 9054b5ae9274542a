/* texture.h: a texture or surface object, as the runtime describes it to a back end.
 *
 * Its texels always lie in a plain allocation, row after row. That holds for a CUDA array too, so
 * copies to and from arrays are ordinary ones. */
#ifndef DEVICE_TEXTURE_H
#define DEVICE_TEXTURE_H
#include "device/device.h"

/* These three have the values of the runtime's enums. */
typedef enum { CHANNELS_SIGNED, CHANNELS_UNSIGNED, CHANNELS_FLOAT } ChannelKind;
typedef enum { TEXELS_ARRAY, TEXELS_MIPMAPS, TEXELS_LINEAR, TEXELS_PITCHED } TexelLayout;
typedef enum { EDGE_WRAP, EDGE_CLAMP, EDGE_MIRROR, EDGE_BORDER } AddressMode;

enum { ARRAY_LAYERED = 1, ARRAY_FOR_SURFACES = 2, ARRAY_FOR_GATHER = 8 };

/* In texels, but for the last two. They are the same from sm_75 on. */
enum {
    TEXTURE_MOST_WIDTH = 131072,
    TEXTURE_MOST_HEIGHT = 65536,
    TEXTURE_MOST_3D_SIDE = 16384,
    TEXTURE_MOST_THIN_3D_SIDE = 8192, /* such a volume may be twice as deep */
    TEXTURE_MOST_LAYER_SIDE = 32768,  /* for gathering too */
    TEXTURE_MOST_LAYERS = 2048,
    TEXTURE_MOST_LINEAR_WIDTH = 1 << 28,
    TEXTURE_MOST_PITCHED_HEIGHT = 65000,
    TEXTURE_MOST_PITCH_BYTES = 2097120,
    TEXTURE_PITCH_STEP_BYTES = 32,
};

typedef struct {
    DeviceAddress address;
    size_t pitch;
    uint32_t width, height, depth; /* as CUDA has them: 0 for an axis that it lacks */
    uint32_t flags;                /* of an array. With ARRAY_LAYERED, the depth counts layers */
    TexelLayout layout;
    ChannelKind kind;
    uint8_t channels, channel_bytes;
} Texels;

struct Texture {
    Texels texels;
    bool is_surface; /* then the rest means nothing */
    bool filters, has_normalised_coordinates, reads_fractions;
    AddressMode address_modes[3];
    float border[4];
};

static inline uint32_t texel_bytes(const Texels *texels)
{
    return (uint32_t)texels->channels * texels->channel_bytes;
}

static inline uint32_t texel_rows(const Texels *texels)
{
    return texels->height ? texels->height : 1;
}

static inline uint32_t texel_slices(const Texels *texels)
{
    return texels->depth ? texels->depth : 1;
}

static inline bool texels_are_volume(const Texels *texels)
{
    return texels->depth && !(texels->flags & ARRAY_LAYERED);
}

#endif
