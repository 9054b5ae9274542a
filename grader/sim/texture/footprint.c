/* footprint.c: from a lookup's coordinates to its texels and their weights. */
#include "sim/lanes.h"
#include "sim/texture/sampler.h"

/* A position counts half units of weight, which leaves a bit to round by. */
enum { WHOLE = 256, POSITION_BITS = 9 };

static int64_t rounded_down(double value)
{
    int64_t whole = (int64_t)value;
    return whole - ((double)whole > value);
}

/* How many bits of a normalised coordinate's fraction the card keeps. */
static int kept_bits(uint32_t size)
{
    return size <= 1 << 13 ? 21 : size <= 1 << 16 ? 22 : 23;
}

INLINE int64_t position_of(uint32_t bits, uint32_t size, bool is_normalised)
{
    const float far = 0x1p24F; /* an even number, as are all floats beyond it */
    float value = bits & 0x7f800000 && (bits & 0x7fffffff) <= 0x7f800000 ? as_float(bits) : 0;
    value = value > far ? far : value < -far ? -far : value;
    if (!is_normalised)
        return rounded_down((double)value * (1 << POSITION_BITS));
    int64_t fixed = rounded_down((double)value * (1 << kept_bits(size)));
    int64_t whole = fixed >> kept_bits(size), fraction = fixed & ((1 << kept_bits(size)) - 1);
    return whole * size * (1 << POSITION_BITS) +
           (fraction * size >> (kept_bits(size) - POSITION_BITS));
}

INLINE int32_t index_within(int64_t index, int64_t size, AddressMode mode)
{
    if (index >= 0 && index < size)
        return (int32_t)index;
    if (mode == EDGE_CLAMP || mode == EDGE_BORDER)
        return index < 0 ? 0 : (int32_t)size - 1;
    int64_t turn = (index % (2 * size) + 2 * size) % (2 * size);
    return (int32_t)(turn < size ? turn : mode == EDGE_WRAP ? turn - size : 2 * size - 1 - turn);
}

/* Sets the axis's indexes and border taps, and returns the further texel's share of the weight. */
INLINE unsigned place_on_axis(const Texture *texture, bool spreads, unsigned axis, uint32_t bits,
                              Footprint *footprint)
{
    static const uint8_t taps_of_side[3][2] = {{0x55, 0xaa}, {0x33, 0xcc}, {0x0f, 0xf0}};
    const Texels *texels = &texture->texels;
    uint32_t size = axis == 0 ? texels->width : axis == 1 ? texel_rows(texels) : texels->depth;
    AddressMode mode = texture->address_modes[axis];
    if (mode != EDGE_BORDER && !texture->has_normalised_coordinates)
        mode = EDGE_CLAMP;
    int64_t position = position_of(bits, size, texture->has_normalised_coordinates);
    int64_t from_centre = spreads ? ((position + 1) >> 1) - WHOLE / 2 : position >> 1;
    int32_t *indexes = footprint->indexes[axis];
    for (int side = 0; side <= spreads; side++) {
        int64_t index = (from_centre >> 8) + side;
        indexes[side] = index_within(index, size, mode);
        if (mode == EDGE_BORDER && indexes[side] != index)
            footprint->border_taps |= taps_of_side[axis][side];
    }
    bool is_on_one = !spreads || (mode == EDGE_CLAMP && indexes[0] == indexes[1]);
    return is_on_one ? 0 : from_centre & (WHOLE - 1);
}

static unsigned part_of(unsigned weight, unsigned share)
{
    return (weight * share + WHOLE / 2) / WHOLE;
}

/* The card splits the weight along z, then x, then y, and rounds at each step. */
static void weigh(const unsigned shares[3], uint16_t weights[MOST_TAPS])
{
    for (size_t slice = 0; slice < 2; slice++) {
        unsigned all = slice ? shares[2] : WHOLE - shares[2];
        unsigned right = part_of(all, shares[0]), left = all - right;
        uint16_t *own = &weights[4 * slice];
        own[0] = (uint16_t)part_of(left, WHOLE - shares[1]);
        own[3] = (uint16_t)part_of(right, shares[1]);
        own[1] = (uint16_t)(right - own[3]);
        own[2] = (uint16_t)(left - own[0]);
    }
}

bool sampler_suits(const Texture *texture, LookupKind kind)
{
    const Texels *texels = &texture->texels;
    return (kind == LOOKUP_FETCH) == (texels->layout == TEXELS_LINEAR) &&
           (kind == LOOKUP_VOLUME) == texels_are_volume(texels);
}

Footprint sampler_find(const Texture *texture, LookupKind kind, const uint32_t coordinates[3],
                       uint32_t layer)
{
    const Texels *texels = &texture->texels;
    Footprint footprint = {.taps = 1};
    if (kind == LOOKUP_FETCH || texels->width == 0) {
        footprint.indexes[0][0] = (int32_t)coordinates[0];
        footprint.border_taps = coordinates[0] >= texels->width || kind != LOOKUP_FETCH;
        return footprint;
    }
    unsigned shares[3] = {0};
    footprint.indexes[2][0] = index_within(layer, texel_slices(texels), EDGE_CLAMP);
    for (unsigned axis = 0; axis < (kind == LOOKUP_VOLUME ? 3U : 2U); axis++) {
        shares[axis] = place_on_axis(texture, texture->filters || kind == LOOKUP_GATHER, axis,
                                     coordinates[axis], &footprint);
        if (shares[axis] || kind == LOOKUP_GATHER)
            footprint.taps |= (uint8_t)(footprint.taps << (1 << axis));
    }
    footprint.border_taps &= footprint.taps;
    footprint.weights[0] = WHOLE;
    if (footprint.taps > 1)
        weigh(shares, footprint.weights);
    return footprint;
}
