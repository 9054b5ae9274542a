#include "sim/matrix/product.h"

#include <float.h>
#include <math.h>

#include "sim/arithmetic/arithmetic.h"
#include "sim/arithmetic/real.h"

enum {
    KEPT_BITS = 25,
    MOST_TERMS = 16,
    MOST_COLUMNS = 32,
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
                product
                    ->places[which][turns ? at * layout.lines + line : line * layout.length + at] =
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

uint64_t product_element(const Product *product, const Row *rows, int which, unsigned index)
{
    return element_of(product, rows, which, index);
}

INLINE void set_result(const Product *product, Row *rows, unsigned index, uint64_t bits)
{
    uint8_t *place = (uint8_t *)rows + product->places[PRODUCT_D][index];
    memcpy(place, &bits, 2);
    if (product->types[PRODUCT_D] != PTX_F16)
        memcpy(place + 2, (uint8_t *)&bits + 2, 2);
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
        const int16_t *row = &a[i / n * k], *column = &b[i % n * k];
        int32_t products = 0;
        for (size_t done = 0; done < k; done += MOST_TERMS)
            for (size_t term = 0; term < MOST_TERMS; term++)
                products += row[done + term] * column[done + term];
        int64_t sum = (int64_t)element_of(product, rows, PRODUCT_C, i) + products;
        set_result(product, rows, i, product->saturates ? saturate(sum, 32, true) : (uint64_t)sum);
    }
}

static void multiply_doubles(const Product *product, Row *rows)
{
    const unsigned m = product->shape.m, n = product->shape.n, k = product->shape.k;
    Op step = {
        .form = {
            .mnemonic = DO_fma, .type = PTX_F64, .rounding = product->rounding, .elements = 1}};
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

/* The terms of one line that are added at once, filled up with zeros. Loops of a fixed length over
 * these are what compilers vectorise. */
typedef struct {
    double values[MOST_TERMS];
    int16_t exponents[MOST_TERMS];
    bool has_special; /* a NaN or an infinity */
} Terms;

static void read_terms(const Product *product, const Row *rows, int which, unsigned first,
                       Terms *terms)
{
    PtxType type = product->types[which];
    uint64_t unused = type == PTX_F32 ? TF32_UNUSED_BITS : 0;
    terms->has_special = false;
    for (unsigned i = 0; i < MOST_TERMS; i++) {
        Term term = i < product->terms_at_once
                        ? term_of(type, element_of(product, rows, which, first + i) & ~unused)
                        : (Term){0, NO_EXPONENT};
        terms->values[i] = term.value;
        terms->exponents[i] = (int16_t)term.exponent;
        terms->has_special |= !isfinite(term.value);
    }
}

static uint64_t add_specials(const Terms *a, const Terms *b, double sum, PtxType type)
{
    for (unsigned i = 0; i < MOST_TERMS; i++)
        sum += a->values[i] * b->values[i];
    return isnan(sum) ? float_default_nan(type)
                      : float_formats[type].infinity | (sum < 0 ? float_formats[type].sign : 0);
}

/* Cutting does not keep a sum from becoming infinite, and no zero is negative. */
static uint64_t encoded(double sum, PtxType type)
{
    enum { SPARE_BITS = DBL_MANT_DIG - FLT_MANT_DIG };
    if (type == PTX_F32 && fabs(sum) >= 0x1p128)
        return float_bits(sum < 0 ? -INFINITY : INFINITY);
    if (type == PTX_F32 && fabs(sum) >= FLT_MIN)
        return float_bits((float)as_double(double_bits(sum) >> SPARE_BITS << SPARE_BITS));
    uint64_t bits = real_encode(real_decode(PTX_F64, double_bits(sum)), type,
                                type == PTX_F32 ? ROUND_ZERO : ROUND_NEAREST, false);
    return float_magnitude(type, bits) ? bits : 0;
}

INLINE uint64_t add_terms(const Terms *a, const Terms *b, Term c, PtxType type)
{
    if (a->has_special || b->has_special || !isfinite(c.value))
        return add_specials(a, b, c.value, type);
    int16_t top = (int16_t)c.exponent;
    for (unsigned i = 0; i < MOST_TERMS; i++) {
        int16_t exponent = (int16_t)(a->exponents[i] + b->exponents[i]);
        top = (int16_t)(exponent > top ? exponent : top);
    }
    if (top < NO_EXPONENT / 2)
        return 0;
    double scale = power_of_two(KEPT_BITS - top);
    int32_t products = 0; /* each is below 2^27 */
    for (unsigned i = 0; i < MOST_TERMS; i++)
        products += (int32_t)(a->values[i] * b->values[i] * scale);
    double sum = (double)products + (int32_t)(c.value * scale);
    return encoded(sum * power_of_two(top - KEPT_BITS), type);
}

static void multiply_floats(const Product *product, Row *rows)
{
    const unsigned m = product->shape.m, n = product->shape.n, k = product->shape.k;
    for (unsigned done = 0; done < k; done += product->terms_at_once) {
        int so_far = done ? PRODUCT_D : PRODUCT_C;
        Terms row, columns[MOST_COLUMNS];
        for (unsigned j = 0; j < n; j++)
            read_terms(product, rows, PRODUCT_B, j * k + done, &columns[j]);
        for (unsigned i = 0; i < m; i++) {
            read_terms(product, rows, PRODUCT_A, i * k + done, &row);
            for (unsigned j = 0; j < n; j++) {
                Term c =
                    term_of(product->types[so_far], element_of(product, rows, so_far, i * n + j));
                set_result(product, rows, i * n + j,
                           add_terms(&row, &columns[j], c, product->types[PRODUCT_D]));
            }
        }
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
