/* fast.h: handlers that compute a whole row at once, for the forms that kernels spend time in.
 *
 * Each gives exactly what the op's evaluator does. They compute the inactive lanes too, so nothing
 * in them may trap, and they choose by masks, since a branch would keep a loop from vectorising. */
#ifndef SIM_ARITHMETIC_FAST_H
#define SIM_ARITHMETIC_FAST_H
#include <float.h>
#include <math.h>

#include "sim/arithmetic/rules.h"
#include "sim/machine.h"

_Static_assert(FLT_EVAL_METHOD == 0, "the host must round each operation to its own type");

/* These return NULL for a form that has no such handler. */
Handler fast_integer(const Form *form);
Handler fast_single(const Op *op);
Handler fast_double(const Form *form);
Handler fast_half(const Form *form);
Handler fast_bit_field(const Form *form);
Handler fast_conversion(const Form *form);
Handler fast_selection(const Form *form);
Handler fast_predicate_logic(const Form *form);
Handler fast_comparison(Op *op); /* also sets `detail` */
/* For a .ftz form on floats, whose `run_unflushed` is the handler of the form without it. */
Handler fast_flushing(void);

/* One lane of a 64-bit operand. */
typedef struct {
    uint32_t low, high;
} Wide;

#define SIGN_BIT 0x80000000U

/* Rows are the same or apart, so no lane depends on another. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* a loop that calls a function stays scalar */
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 4")
#endif

/* For the expressions given to the macros below: the inputs in lane `i`. */
#define A (a[0].lane[i])
#define B (b[0].lane[i])
#define C (c[0].lane[i])
#define WIDE_A ((Wide){A, a[1].lane[i]})
#define WIDE_B ((Wide){B, b[1].lane[i]})
#define WIDE_C ((Wide){C, c[1].lane[i]})

#define SINGLE_A as_float(A)
#define SINGLE_B as_float(B)
#define DOUBLE_A as_double(joined(WIDE_A))
#define DOUBLE_B as_double(joined(WIDE_B))
/* The sign bit, if that input is negated: only the first and last of a contracted fma can be. */
#define FLIP(input) (negated >> (input) << 31)

#define NAME_INPUTS                                                                             \
    __attribute__((unused)) const Row *const a = &rows[op->in[0]], *const b = &rows[op->in[1]], \
                                             *const c = &rows[op->in[2]];                       \
    __attribute__((unused)) const unsigned spare = op->spare_bits;                              \
    __attribute__((unused)) const uint32_t detail = op->detail, negated = op->negated_inputs

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types */
#define ROW_HANDLER(name, Result, put, setup, expression)                              \
    VECTOR_HANDLER(name)                                                               \
    {                                                                                  \
        NAME_INPUTS;                                                                   \
        setup;                                                                         \
        Row *const to = &rows[op->out[0]];                                             \
        if (sim->lanes == ALL_LANES) {                                                 \
            INDEPENDENT FOR_ALL_LANES (i) put(to, i, (Result)(expression), ALL_LANES); \
        } else {                                                                       \
            INDEPENDENT FOR_ALL_LANES (i)                                              \
                put(to, i, (Result)(expression), rows[MASK_ROW].lane[i]);              \
        }                                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each defines a handler from what it gives in one lane. */
#define WORD_HANDLER(name, expression) ROW_HANDLER(name, uint32_t, put_word, , expression)
#define WIDE_HANDLER(name, expression) ROW_HANDLER(name, Wide, put_wide, , expression)

INLINE void put_word(Row *to, int lane, uint32_t value, uint32_t mask)
{
    to->lane[lane] = blend(mask, value, to->lane[lane]);
}

INLINE void put_wide(Row *to, int lane, Wide value, uint32_t mask)
{
    put_word(&to[0], lane, value.low, mask);
    put_word(&to[1], lane, value.high, mask);
}

INLINE uint64_t joined(Wide value)
{
    return (uint64_t)value.high << 32 | value.low;
}

INLINE Wide split(uint64_t value)
{
    return (Wide){(uint32_t)value, (uint32_t)(value >> 32)};
}

INLINE uint32_t choose(bool condition, uint32_t chosen, uint32_t other)
{
    return blend(all_ones_if(condition), chosen, other);
}

INLINE Wide choose_wide(bool condition, Wide chosen, Wide other)
{
    return (Wide){choose(condition, chosen.low, other.low),
                  choose(condition, chosen.high, other.high)};
}

INLINE uint32_t sign_mask(uint32_t value)
{
    return (uint32_t)((int32_t)value >> 31);
}

INLINE uint32_t left(uint32_t value, uint32_t count)
{
    return value << (count & 31) & all_ones_if(count < 32);
}

INLINE uint32_t right(uint32_t value, uint32_t count)
{
    return value >> (count & 31) & all_ones_if(count < 32);
}

/* IEEE 754 fixes every bit of the host's result but a NaN's, and the card has only one of those. */
INLINE uint32_t single_result(float value)
{
    return choose(isnan(value), ~SIGN_BIT, float_bits(value));
}

/* A value with `spare` bits of junk above it, extended to 32 bits. */
INLINE uint32_t zero_extended(uint32_t value, unsigned spare)
{
    return value & UINT32_MAX >> spare;
}

INLINE int32_t sign_extended(uint32_t value, unsigned spare)
{
    return (int32_t)(value << spare) >> spare;
}

/* `flip` is SIGN_BIT to compare as signed, or else 0. */
INLINE bool wide_is_less(Wide a, Wide b, uint32_t flip)
{
    return ((a.high ^ flip) < (b.high ^ flip)) | ((a.high == b.high) & (a.low < b.low));
}

#endif
