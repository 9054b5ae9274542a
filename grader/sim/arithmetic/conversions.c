/* conversions.c: cvt. An integer result is extended, since its register may be wider. */
#include <math.h>

#include "sim/arithmetic/real.h"

static uint64_t saturated_as(PtxType type, Huge number)
{
    return saturate(number, type_bits(type), type_is_signed(type));
}

/* On cvt, .ftz concerns only f32, and the card ignores it on the way to a half. */
static bool flushes(const Form *form, PtxType type)
{
    return HAS(form, ftz) && type == PTX_F32 && !type_is_in(form->type, HALVES | HALF_PAIRS);
}

static Real source_of(const Form *form, uint64_t bits)
{
    PtxType type = form->source_type;
    Real value = real_decode(type, float_flushed_if(flushes(form, type), type, bits));
    return form->rounds_to_integer ? real_round_to_whole(value, form->rounding) : value;
}

EVALUATOR(integer_from_integer)
{
    return HAS(form, sat) ? saturated_as(form->type, number_in(form->source_type, v->a))
                          : extend_as(form->type, v->a);
}

EVALUATOR(integer_from_float)
{
    Real value = real_round_to_whole(source_of(form, v->a), form->rounding);
    if (value.kind == REAL_NAN) {
        bool is_long = form->source_type == PTX_F64 || type_bytes(form->type) == 8;
        return is_long ? extend_as(form->type, (uint64_t)1 << (type_bits(form->type) - 1)) : 0;
    }
    bool is_huge = value.kind == REAL_INFINITE || value.exponent > 64;
    Huge magnitude = is_huge ? (Huge)1 << 64 : (Huge)(value.significand << value.exponent);
    return saturated_as(form->type, value.is_negative ? -magnitude : magnitude);
}

EVALUATOR(float_from_integer)
{
    Real value = real_from_integer(number_in(form->source_type, v->a));
    return float_clamp(form, form->type, real_encode(value, form->type, form->rounding, false));
}

/* The unit that handles doubles keeps a NaN's sign and the top of its payload. */
static uint64_t converted_nan(const Form *form, PtxType to, uint64_t nan)
{
    PtxType from = form->source_type;
    const FloatFormat *new = &float_formats[to], *old = &float_formats[from];
    if (flushes(form, from))
        nan = float_default_nan(from);
    uint64_t payload = nan << (64 - old->fraction_bits) >> (64 - new->fraction_bits);
    uint64_t moved = (nan & old->sign ? new->sign : 0) | new->infinity | payload;
    bool is_copy = (to == from && !form->rounds_to_integer) || (from == PTX_BF16 && to == PTX_F32);
    if (is_copy)
        return moved;
    return to == PTX_F64 || from == PTX_F64 ? float_quieted(to, moved) : float_default_nan(to);
}

static uint64_t converted_float(const Form *form, PtxType type, uint64_t source)
{
    Real value = source_of(form, source);
    if (value.kind == REAL_NAN)
        return float_clamp(form, type, converted_nan(form, type, source));
    uint64_t bits = real_encode(value, type, form->rounding, flushes(form, type));
    if (HAS(form, satfinite) && float_magnitude(type, bits) == float_formats[type].infinity)
        bits--;
    return float_clamp(form, type, bits);
}

EVALUATOR(float_from_float)
{
    return converted_float(form, form->type, v->a);
}

EVALUATOR(pair_from_floats)
{
    PtxType half = type_of_halves(form->type);
    return converted_float(form, half, v->a) << 16 | converted_float(form, half, v->b);
}

/* A tf32 is a float whose last 13 bits are clear. With .rna, a tie goes away from zero. */
EVALUATOR(tf32_from_float)
{
    const uint64_t unit = 1 << 13, infinity = float_formats[PTX_F32].infinity;
    uint64_t bits = v->a, half = HAS(form, rna) ? unit / 2 : unit / 2 - !(bits & unit);
    if (float_is_nan(PTX_F32, bits))
        return (HAS(form, rna) ? bits : float_default_nan(PTX_F32)) & -unit;
    bits = (bits + (form->rounding == ROUND_ZERO ? 0 : half)) & -unit;
    if (HAS(form, satfinite) && float_magnitude(PTX_F32, bits) == infinity)
        bits -= unit;
    return float_clamp(form, PTX_F32, bits);
}

/* The two floats of eight bits. A result that is too large becomes the largest finite one. */
typedef struct {
    int fraction_bits, lowest_exponent;
    unsigned largest;
} TinyFormat;

static TinyFormat tiny_format(PtxType pair)
{
    return pair == PTX_E4M3X2 ? (TinyFormat){3, -6, 0x7e} : (TinyFormat){2, -14, 0x7b};
}

static uint64_t tiny_from(const Form *form, PtxType type, uint64_t bits)
{
    TinyFormat tiny = tiny_format(form->type);
    if (float_is_nan(type, bits))
        return 0x7f;
    double value = as_double(real_encode(real_decode(type, bits), PTX_F64, ROUND_NEAREST, false));
    double size = fmin(fabs(value), 1e6);
    int exponent = ilogb(fmax(size, ldexp(1, tiny.lowest_exponent)));
    /* The leading 1 of the significand adds one to the exponent's field, as does a carry. */
    unsigned code = (unsigned)((exponent - tiny.lowest_exponent) << tiny.fraction_bits) +
                    (unsigned)nearbyint(ldexp(size, tiny.fraction_bits - exponent));
    return (signbit(value) ? 0x80 : 0) | (code < tiny.largest ? code : tiny.largest);
}

EVALUATOR(tiny_pair_from_floats)
{
    return tiny_from(form, PTX_F32, v->a) << 8 | tiny_from(form, PTX_F32, v->b);
}

EVALUATOR(tiny_pair_from_halves)
{
    return tiny_from(form, PTX_F16, v->a >> 16) << 8 | tiny_from(form, PTX_F16, v->a & 0xffff);
}

static uint64_t half_from_tiny(PtxType pair, uint64_t code)
{
    uint64_t size = code & 0x7f;
    if (size > (pair == PTX_E4M3X2 ? 0x7eU : 0x7cU))
        return float_default_nan(PTX_F16);
    if (pair == PTX_E5M2X2)
        return code << 8;
    /* With its fields in a half's places, an e4m3 reads 2^8 too small. */
    Real value = real_decode(PTX_F16, (code & 0x80) << 8 | size << 7);
    value.exponent += 8;
    return real_encode(value, PTX_F16, ROUND_NEAREST, false);
}

EVALUATOR(halves_from_tiny_pair)
{
    return half_from_tiny(form->source_type, v->a >> 8) << 16 |
           half_from_tiny(form->source_type, v->a & 0xff);
}

#define TINY_PAIRS (TYPE(E4M3X2) | TYPE(E5M2X2))
#define WHOLE (INTEGERS | BYTES)
#define SCALARS (HALVES | FULL_FLOATS)
#define SHAPING (MOD(ftz) | MOD(sat))
#define CLAMPING (SHAPING | MOD(relu) | MOD(satfinite))

const Rule conversion_rules[] = {
    {DO_cvt, WHOLE, WHOLE, "t=s", integer_from_integer, MOD(sat), 0},
    {DO_cvt, WHOLE, SCALARS, "t=s", integer_from_float, SHAPING, 0},
    {DO_cvt, SCALARS, WHOLE, "t=s", float_from_integer, SHAPING, 0},
    {DO_cvt, SCALARS, SCALARS, "t=s", float_from_float, CLAMPING, 0},
    {DO_cvt, TYPE(F32), 0, "t=t", tf32_from_float, MOD(rna) | MOD(relu) | MOD(satfinite),
     MOD(tf32)},
    {DO_cvt, HALF_PAIRS, TYPE(F32), "t=ss", pair_from_floats, CLAMPING, 0},
    {DO_cvt, TINY_PAIRS, TYPE(F32), "t=ss", tiny_pair_from_floats, 0, MOD(satfinite)},
    {DO_cvt, TINY_PAIRS, TYPE(F16X2), "t=u", tiny_pair_from_halves, 0, MOD(satfinite)},
    {DO_cvt, TYPE(F16X2), TINY_PAIRS, "t=s", halves_from_tiny_pair, 0, 0},
    {0},
};
