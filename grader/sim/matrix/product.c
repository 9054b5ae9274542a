#include "sim/matrix/product.h"

#include <math.h>

#include "sim/arithmetic/arithmetic.h"
#include "sim/arithmetic/real.h"

enum {
    KEPT_BITS = 25,
    NO_EXPONENT = -1000, /* of a zero, which has no say in the line-up */
    TF32_UNUSED_BITS = 0x1fff,
};

void product_lay_out(Product *product)
{
    for (int which = 0; which < PRODUCT_MATRICES; which++) {
        MatrixRole role = which < PRODUCT_C ? (MatrixRole)which : MATRIX_SUM;
        Layout layout = layout_of(product->shape, role, product->types[which]);
        bool turns = role == MATRIX_SUM && layout.lines_are_columns;
        for (unsigned line = 0; line < layout.lines; line++)
            for (unsigned at = 0; at < layout.length; at++)
                product->places[which][turns ? at * layout.lines + line : line * layout.length + at] =
                    (uint16_t)(product->first_rows[which] * ROW_BYTES +
                               layout_place(&layout, line, at));
        product->first_rows[which + 1] = product->first_rows[which] + layout_rows(&layout);
    }
}

INLINE uint64_t element_of(const Product *product, const Row *rows, int which, unsigned index)
{
    unsigned place = product->places[which][index], bytes = type_bytes(product->types[which]);
    const Row *row = &rows[place / ROW_BYTES];
    unsigned lane = place % ROW_BYTES / 4;
    return bytes == 8 ? row_wide(row, lane)
                      : extend_as(product->types[which], row->lane[lane] >> place % 4 * 8);
}

INLINE void set_result(const Product *product, Row *rows, unsigned index, uint64_t bits)
{
    uint8_t *place = (uint8_t *)rows + product->places[PRODUCT_D][index];
    memcpy(place, &bits, product->types[PRODUCT_D] == PTX_F16 ? 2 : 4);
    if (product->types[PRODUCT_D] == PTX_F64)
        memcpy(place + ROW_BYTES, (uint8_t *)&bits + 4, 4);
}

static void multiply_integers(const Product *product, Row *rows)
{
    const unsigned m = product->shape.m, n = product->shape.n, k = product->shape.k;
    int16_t a[MOST_MATRIX_ELEMENTS] = {0}, b[MOST_MATRIX_ELEMENTS] = {0};
    for (unsigned i = 0; i < m * k; i++)
        a[i] = (int16_t)element_of(product, rows, PRODUCT_A, i);
    for (unsigned i = 0; i < n * k; i++)
        b[i] = (int16_t)element_of(product, rows, PRODUCT_B, i);
    for (unsigned i = 0; i < m * n; i++) {
        int64_t sum = (int64_t)element_of(product, rows, PRODUCT_C, i);
        for (unsigned term = 0; term < k; term++)
            sum += a[i / n * k + term] * b[i % n * k + term];
        set_result(product, rows, i, product->saturates ? saturate(sum, 32, true) : (uint64_t)sum);
    }
}

static void multiply_doubles(const Product *product, Row *rows)
{
    const unsigned m = product->shape.m, n = product->shape.n, k = product->shape.k;
    Op step = {
        .form = {.mnemonic = DO_fma, .type = PTX_F64, .rounding = product->rounding, .elements = 1}};
    arithmetic_bind(&step);
    for (unsigned i = 0; i < m * n; i++) {
        Values values = {.c = element_of(product, rows, PRODUCT_C, i)};
        for (unsigned term = 0; term < k; term++) {
            values.a = element_of(product, rows, PRODUCT_A, i / n * k + term);
            values.b = element_of(product, rows, PRODUCT_B, i % n * k + term);
            values.c = step.evaluate(&step.form, &values);
        }
        set_result(product, rows, i, values.c);
    }
}

/* A double holds the product of any two of these exactly. */
typedef struct {
    double value;
    int exponent; /* a subnormal has that of the smallest normal number */
} Term;

INLINE double power_of_two(int exponent)
{
    return as_double((uint64_t)(exponent + 1023) << 52);
}

INLINE Term term_of(PtxType type, uint64_t bits)
{
    const FloatFormat *format = &float_formats[type];
    uint64_t size = float_magnitude(type, bits), one = (uint64_t)1 << format->fraction_bits;
    int field = (int)(size >> format->fraction_bits), exponent = field + !field - format->bias;
    double value = (double)(int)((size & (one - 1)) | (field ? one : 0)) *
                   power_of_two(exponent - format->fraction_bits);
    if (size >= format->infinity)
        value = size == format->infinity ? INFINITY : NAN;
    return (Term){bits & format->sign ? -value : value, size ? exponent : NO_EXPONENT};
}

static void read_factor(const Product *product, const Row *rows, int which, Term *terms)
{
    PtxType type = product->types[which];
    unsigned count = (which == PRODUCT_A ? product->shape.m : product->shape.n) * product->shape.k;
    uint64_t unused = type == PTX_F32 ? TF32_UNUSED_BITS : 0;
    for (unsigned i = 0; i < count; i++)
        terms[i] = term_of(type, element_of(product, rows, which, i) & ~unused);
}

static uint64_t add_terms(const Term *a, const Term *b, unsigned count, Term c, PtxType type)
{
    int top = c.exponent;
    for (unsigned i = 0; i < count; i++)
        top = a[i].exponent + b[i].exponent > top ? a[i].exponent + b[i].exponent : top;
    double rough = c.value;
    for (unsigned i = 0; i < count; i++)
        rough += a[i].value * b[i].value;
    if (isnan(rough))
        return float_default_nan(type);
    if (isinf(rough))
        return float_formats[type].infinity | (rough < 0 ? float_formats[type].sign : 0);
    if (top < NO_EXPONENT / 2)
        return 0;
    double scale = power_of_two(KEPT_BITS - top);
    int64_t sum = (int32_t)(c.value * scale);
    for (unsigned i = 0; i < count; i++)
        sum += (int32_t)(a[i].value * b[i].value * scale);
    Real exact = real_from_integer(sum);
    exact.exponent += top - KEPT_BITS;
    /* Cutting does not keep a sum from becoming infinite, and no zero is negative. */
    bool cuts = type == PTX_F32 && fabs((double)sum) < 0x1p128 * scale;
    uint64_t bits = real_encode(exact, type, cuts ? ROUND_ZERO : ROUND_NEAREST, false);
    return float_magnitude(type, bits) ? bits : 0;
}

static void multiply_floats(const Product *product, Row *rows)
{
    const unsigned m = product->shape.m, n = product->shape.n, k = product->shape.k;
    Term a[MOST_MATRIX_ELEMENTS], b[MOST_MATRIX_ELEMENTS];
    read_factor(product, rows, PRODUCT_A, a);
    read_factor(product, rows, PRODUCT_B, b);
    for (unsigned i = 0; i < m * n; i++) {
        uint64_t sum = element_of(product, rows, PRODUCT_C, i);
        for (unsigned done = 0; done < k; done += product->terms_at_once)
            sum = add_terms(&a[i / n * k + done], &b[i % n * k + done], product->terms_at_once,
                            term_of(product->types[PRODUCT_C], sum), product->types[PRODUCT_D]);
        set_result(product, rows, i, sum);
    }
}

void product_compute(const Product *product, Row *rows)
{
    if (product->types[PRODUCT_D] == PTX_S32)
        multiply_integers(product, rows);
    else if (product->types[PRODUCT_D] == PTX_F64)
        multiply_doubles(product, rows);
    else
        multiply_floats(product, rows);
}
