/* fast_singles.c: whole rows of f32 arithmetic. */
#include "sim/arithmetic/elementary.h"
#include "sim/arithmetic/fast.h"
#include "sim/arithmetic/general.h"

#define X SINGLE_A
#define Y SINGLE_B
#define SINGLE_HANDLER(name, expression) WORD_HANDLER(name, single_result(expression))

/* Floats that are not NaNs order as these do, with -0 below +0. */
INLINE int32_t rank(uint32_t bits)
{
    return (int32_t)(bits ^ sign_mask(bits) >> 1);
}

INLINE float extreme(uint32_t a, uint32_t b, bool prefers_a)
{
    return as_float(choose(isnan(as_float(b)) | (!isnan(as_float(a)) & prefers_a), a, b));
}

SINGLE_HANDLER(add, X + Y)
SINGLE_HANDLER(subtract, X - Y)
SINGLE_HANDLER(multiply, (X * Y))
SINGLE_HANDLER(multiply_add, fmaf(X, Y, as_float(C)))
SINGLE_HANDLER(contracted, fmaf(as_float(A ^ FLIP(0)), Y, as_float(C ^ FLIP(2))))
SINGLE_HANDLER(divide, X / Y)
SINGLE_HANDLER(invert, 1 / X)
SINGLE_HANDLER(root, sqrtf(X))
SINGLE_HANDLER(negate, -X)
SINGLE_HANDLER(absolute, fabsf(X))
SINGLE_HANDLER(least, extreme(A, B, rank(A) < rank(B)))
SINGLE_HANDLER(most, extreme(A, B, rank(A) > rank(B)))
WORD_HANDLER(copy_sign, blend(SIGN_BIT, A, B))

static Handler to_nearest(const Op *op)
{
    switch (op->form.mnemonic) {
    case DO_add: return add();
    case DO_sub: return subtract();
    case DO_mul: return multiply();
    case DO_mad:
    case DO_fma: return op->negated_inputs ? contracted() : multiply_add();
    case DO_div: return divide();
    case DO_rcp: return invert();
    case DO_sqrt: return root();
    case DO_neg: return negate();
    case DO_abs: return absolute();
    case DO_min: return least();
    case DO_max: return most();
    case DO_copysign: return copy_sign();
    default: return NULL;
    }
}

/* a + b, rounded up or toward zero. Knuth's two-sum finds what the double's sum lost, and so on
 * which side of the nearest float the exact sum lies. */
INLINE float directed_sum(double a, double b, bool is_upward)
{
    double sum = a + b, b_part = sum - a, lost = (a - (sum - b_part)) + (b - b_part);
    float nearest = (float)sum;
    double excess = (sum - nearest) + lost;
    uint32_t bits = float_bits(nearest);
    uint32_t step_down = choose(bits >> 31, excess > 0, (excess < 0) & !is_upward);
    return as_float(bits - step_down + (is_upward & (excess > 0) & ~bits >> 31));
}

/* expf and roundf are made of these. A product of floats is exact as a double. */
SINGLE_HANDLER(add_toward_zero, directed_sum(X, Y, false))
SINGLE_HANDLER(multiply_add_down, -directed_sum(-(double)X *Y, -as_float(C), true))

INLINE float flushed_if(bool flushes, float value)
{
    uint32_t bits = float_bits(value);
    return as_float(choose(flushes & !(bits & 0x7f800000), bits & SIGN_BIT, bits));
}

INLINE float approximation(const Form *form, float x)
{
    double exact = elementary_function(form->mnemonic, flushed_if(HAS(form, ftz), x));
    /* Anything below this is still subnormal when rounded at full precision. */
    return HAS(form, ftz) && fabs(exact) < 0x1.ffffffp-127 ? (float)(exact * 0) : (float)exact;
}

SINGLE_HANDLER(approximate, approximation(&op->form, X))
SINGLE_HANDLER(divide_roughly, as_float(choose(fabsf(Y) > 0x1p126F, float_bits(X *copysignf(0, Y)),
                                               float_bits(X / Y))))

SINGLE_HANDLER(inverse_root, (float)(1 / sqrt((double)X)))

static Handler approximate_handler(const Form *form)
{
    switch (form->mnemonic) {
    case DO_div: return HAS(form, ftz) ? NULL : divide_roughly();
    case DO_sqrt: return HAS(form, ftz) ? NULL : root();
    case DO_rsqrt: return HAS(form, ftz) ? NULL : inverse_root();
    case DO_rcp: return HAS(form, ftz) ? NULL : invert();
    default: return approximate();
    }
}

INLINE uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Whether an active lane of these rows is subnormal, or may have been before it was rounded. */
INLINE bool has_tiny(const Row *mask, const Row *a, const Row *b, const Row *c)
{
    uint32_t least = UINT32_MAX;
    INDEPENDENT FOR_ALL_LANES (i)
    {
        /* Doubling drops the sign, and 0 wraps round to the top. */
        uint32_t size = smaller(smaller(2 * A - 1, 2 * B - 1), 2 * C - 1);
        least = smaller(least, size | ~mask->lane[i]);
    }
    return least < 2 * float_bits(FLT_MIN);
}

/* --use_fast_math puts .ftz on every instruction, but it only matters beside a tiny value. */
VECTOR_HANDLER(flushing)
{
    const Row *mask = &rows[MASK_ROW];
    Row *to = &rows[op->out[0]], before;
    if (op->input_types[0] != PTX_F32 ||
        !has_tiny(mask, &rows[op->in[0]], &rows[op->in[op->input_count > 1]],
                  &rows[op->in[op->input_count - 1]])) {
        row_copy(&before, to);
        op->run_unflushed(sim, op, rows);
        if (op->output_types[0] != PTX_F32 || !has_tiny(mask, to, to, to))
            return;
        row_copy(to, &before); /* it may be an input too */
    }
    general_run(sim, op, rows);
}

Handler fast_flushing(void)
{
    return flushing();
}

Handler fast_single(const Op *op)
{
    const Form *form = &op->form;
    if (form->rounding <= ROUND_NEAREST)
        return HAS(form, approx) ? approximate_handler(form)
               : form->modifiers ? NULL
                                 : to_nearest(op);
    if (form->modifiers || op->negated_inputs)
        return NULL;
    if (form->mnemonic == DO_add && form->rounding == ROUND_ZERO)
        return add_toward_zero();
    return form->mnemonic == DO_fma && form->rounding == ROUND_DOWN ? multiply_add_down() : NULL;
}
