/* filter.c: from the texels of a lookup to its result. */
#include "sim/arithmetic/real.h"
#include "sim/texture/sampler.h"

enum { WEIGHT_BITS = 8, GUARD_BITS = 4 };

static uint32_t converted(uint32_t bits, PtxType from, PtxType to, Rounding rounding)
{
    return (uint32_t)real_encode(real_decode(from, bits), to, rounding, false);
}

static uint32_t float_of_half(uint32_t half)
{
    if (float_is_nan(PTX_F16, half))
        return (half & 0x8000) << 16 | 0x7f800000 | (half & 0x3ff) << 13;
    return converted(half, PTX_F16, PTX_F32, ROUND_NEAREST);
}

static int64_t integer_of(const Texels *texels, uint32_t bits)
{
    return (int64_t)extend(bits, texels->channel_bytes, texels->kind == CHANNELS_SIGNED);
}

/* The integer that reads as 1.0. */
static int64_t full_scale(const Texels *texels, unsigned bytes)
{
    return ((int64_t)1 << (8 * bytes - (texels->kind == CHANNELS_SIGNED))) - 1;
}

static uint32_t fraction_of(int64_t value, int64_t scale)
{
    return float_bits(value < -scale ? -1.0F : (float)value / (float)scale);
}

/* The card turns the border's colour into a texel. For plain integers it takes the float's bits. */
static uint32_t border_texel(const Texture *texture, unsigned channel)
{
    const Texels *texels = &texture->texels;
    float colour = texels->layout == TEXELS_LINEAR ? 0 : texture->border[channel];
    if (texels->kind == CHANNELS_FLOAT && texels->channel_bytes == 2)
        return converted(float_bits(colour), PTX_F32, PTX_F16, ROUND_ZERO);
    if (!texture->reads_fractions)
        return float_bits(colour);
    float least = texels->kind == CHANNELS_SIGNED ? -1 : 0;
    colour = colour > 1 ? 1 : colour > least ? colour : colour <= least ? least : 0;
    int bits = 8 * texels->channel_bytes - (texels->kind == CHANNELS_SIGNED) + GUARD_BITS;
    int64_t fixed = (int64_t)((colour < 0 ? -colour : colour) * (float)(1 << bits));
    int64_t size =
        (fixed * full_scale(texels, texels->channel_bytes) + (1 << (bits - 1)) - 1) >> bits;
    return (uint32_t)(colour < 0 ? -size : size);
}

static uint32_t read_texel(const Texture *texture, uint32_t bits)
{
    const Texels *texels = &texture->texels;
    if (texels->kind == CHANNELS_FLOAT)
        return texels->channel_bytes == 2 ? float_of_half(bits) : bits;
    int64_t value = integer_of(texels, bits);
    return texture->reads_fractions ? fraction_of(value, full_scale(texels, texels->channel_bytes))
                                    : (uint32_t)value;
}

/* The result has 16 bits, whether the texels have as many or only 8. */
static uint32_t blend_integers(const Texels *texels, const Footprint *footprint,
                               const uint32_t taps[MOST_TAPS])
{
    int64_t sum = 0;
    FOR_EACH_BIT (tap, footprint->taps)
        sum += footprint->weights[tap] * integer_of(texels, taps[tap]);
    if (texels->channel_bytes == 2)
        sum = (sum + 128) >> WEIGHT_BITS;
    else if (texels->kind == CHANNELS_UNSIGNED)
        sum = (sum * 257 + 128) >> WEIGHT_BITS;
    else
        sum += ((sum >> 4) + (sum >> 12) + 4) >> 3; /* nearly sum * 32767 / (127 * 256) */
    return fraction_of(sum, full_scale(texels, 2));
}

static double power_of_two(int exponent)
{
    return as_double((uint64_t)(exponent + 1023) << 52);
}

/* Numbers too small to be normal have the least exponent of their format. */
static int exponent_in(const FloatFormat *format, double value)
{
    int exponent = (int)(double_bits(value) >> 52 & 0x7ff) - 1023;
    return exponent > 1 - format->bias ? exponent : 1 - format->bias;
}

/* The card adds in fixed point. It cuts a slice's texels off a little below the last bit of the
 * largest of them, and lines the two slices' sums up at an exponent that is a multiple of four. */
static double weighted_sum(const Footprint *footprint, const double values[MOST_TAPS],
                           const FloatFormat *format)
{
    const int kept_bits = format->fraction_bits + GUARD_BITS;
    int exponents[2] = {1 - format->bias, 1 - format->bias};
    int64_t sums[2] = {0}, total = 0;
    FOR_EACH_BIT (tap, footprint->taps)
        if (footprint->weights[tap] && exponent_in(format, values[tap]) > exponents[tap / 4])
            exponents[tap / 4] = exponent_in(format, values[tap]);
    FOR_EACH_BIT (tap, footprint->taps)
        if (footprint->weights[tap])
            sums[tap / 4] += footprint->weights[tap] *
                             (int64_t)(values[tap] * power_of_two(kept_bits - exponents[tap / 4]));
    int common = ((exponents[0] > exponents[1] ? exponents[0] : exponents[1]) + 3) & ~3;
    for (int slice = 0; slice < 2; slice++)
        total +=
            sums[slice] * 8 >> (common - exponents[slice] < 63 ? common - exponents[slice] : 63);
    return (double)total * power_of_two(common - kept_bits - WEIGHT_BITS - 3);
}

static uint32_t blend_floats(const Texels *texels, const Footprint *footprint,
                             const uint32_t taps[MOST_TAPS])
{
    bool is_half = texels->channel_bytes == 2;
    if (footprint->taps == 1 && !is_half && (taps[0] >> 23 & 0xff) - 1 < 0xfe)
        return taps[0]; /* the usual lookup, of a normal number at a texel's centre */
    const FloatFormat *format = &float_formats[is_half ? PTX_F16 : PTX_F32];
    double values[MOST_TAPS] = {0}, plain_sum = -0.0;
    FOR_EACH_BIT (tap, footprint->taps) {
        values[tap] = as_float(is_half ? float_of_half(taps[tap])
                                       : (uint32_t)float_flushed_if(true, PTX_F32, taps[tap]));
        plain_sum += values[tap];
    }
    if (float_is_nan(PTX_F64, double_bits(plain_sum)))
        return is_half ? 0x7fffe000 : 0x7fffffff;
    if (float_magnitude(PTX_F64, double_bits(plain_sum)) == float_formats[PTX_F64].infinity)
        return float_bits((float)plain_sum);
    double sum = weighted_sum(footprint, values, format);
    if (sum == 0)
        return plain_sum == 0 ? float_bits((float)plain_sum) : 0;
    double unit = power_of_two(exponent_in(format, sum) - format->fraction_bits);
    double size = sum < 0 ? -sum : sum;
    size = (double)(int64_t)(size / unit + 0.5) * unit; /* a tie goes away from zero */
    return (uint32_t)float_flushed_if(true, PTX_F32, float_bits((float)(sum < 0 ? -size : size)));
}

static void take_channel(const Texture *texture, const Footprint *footprint,
                         const TapValues *values, unsigned channel, uint32_t taps[MOST_TAPS])
{
    FOR_EACH_BIT (tap, footprint->taps)
        taps[tap] = footprint->border_taps >> tap & 1 ? border_texel(texture, channel)
                                                      : values->of[tap][channel];
}

void sampler_combine(const Texture *texture, LookupKind kind, unsigned channel,
                     const Footprint *footprint, const TapValues *values,
                     uint32_t result[MOST_CHANNELS])
{
    static const unsigned gathered_taps[MOST_CHANNELS] = {2, 3, 1, 0};
    const Texels *texels = &texture->texels;
    uint32_t taps[MOST_TAPS] = {0};
    memset(result, 0, MOST_CHANNELS * sizeof *result);
    if (kind == LOOKUP_GATHER) {
        take_channel(texture, footprint, values, channel, taps);
        for (unsigned i = 0; channel < texels->channels && i < MOST_CHANNELS; i++)
            result[i] = read_texel(texture, taps[gathered_taps[i]]);
        return;
    }
    for (unsigned i = 0; i < texels->channels; i++) {
        take_channel(texture, footprint, values, i, taps);
        result[i] = !texture->filters || kind == LOOKUP_FETCH ? read_texel(texture, taps[0])
                    : texels->kind == CHANNELS_FLOAT ? blend_floats(texels, footprint, taps)
                                                     : blend_integers(texels, footprint, taps);
    }
}
