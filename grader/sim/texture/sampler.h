/* sampler.h: which texels a lookup takes, and what it makes of them, with a card's arithmetic.
 *
 * A texel's centre lies at its index plus a half. A card rounds a coordinate to 1/256 of a texel,
 * and shares 256 units of weight out among the texels around it. With linear filtering,
 * tex2D(t, 3.0f, 0.8f) lies 128/256 of the way from column 2 to 3, and 77/256 from row 0 to 1:
 *
 *               column 2    column 3
 *     row 0        90          89        The weights are whole numbers too. So they are only
 *     row 1        38          39        near the products, here 89.5 and 38.5.
 *
 * Nothing here touches memory. */
#ifndef SIM_TEXTURE_SAMPLER_H
#define SIM_TEXTURE_SAMPLER_H
#include "device/texture.h"

enum { MOST_TAPS = 8, MOST_CHANNELS = 4 };

typedef enum {
    LOOKUP_FETCH, /* by a whole index, in linear memory */
    LOOKUP_FLAT,  /* in one or two dimensions, of one layer */
    LOOKUP_GATHER,
    LOOKUP_VOLUME,
} LookupKind;

/* Bits 0, 1 and 2 of a tap's number say whether it is the further texel along x, y and z. */
typedef struct {
    int32_t indexes[3][2]; /* by axis: the nearer and the further texel, within the edges */
    uint16_t weights[MOST_TAPS];
    uint8_t taps, border_taps; /* a bit each: those that take part, and those of them outside */
} Footprint;

/* The channels of each tap, as they lie in memory. */
typedef struct {
    uint32_t of[MOST_TAPS][MOST_CHANNELS];
} TapValues;

bool sampler_suits(const Texture *texture, LookupKind kind); /* if not, a card gives zeros */
/* `coordinates` are the bits of floats, or of the index for a fetch. */
Footprint sampler_find(const Texture *texture, LookupKind kind, const uint32_t coordinates[3],
                       uint32_t layer);
/* Gives the lookup's four registers. Only the taps within the texture need values. A gather takes
 * one `channel` of each of its four texels. */
void sampler_combine(const Texture *texture, LookupKind kind, unsigned channel,
                     const Footprint *footprint, const TapValues *values,
                     uint32_t result[MOST_CHANNELS]);

#endif
