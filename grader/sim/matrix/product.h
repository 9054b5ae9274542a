/* product.h: D = A B + C, with the bits that an H100's tensor cores give.
 *
 * They do not round after each term. All the products of one instruction, and C, are lined up with
 * the largest exponent among them and cut off 25 bits below it. What is left is added exactly, and
 * the sum is cut to a float, or rounded to a half. So with C = 2^24:
 *
 *     sixteen products of 1        2^24 + 16     adding floats one by one would stay at 2^24
 *     sixteen products of 0.25     2^24          each lies below the cut, at 0.5
 *
 * Doubles are added by one fma after another, and integers exactly. */
#ifndef SIM_MATRIX_PRODUCT_H
#define SIM_MATRIX_PRODUCT_H
#include "sim/matrix/fragments.h"

enum { PRODUCT_A, PRODUCT_B, PRODUCT_C, PRODUCT_D, PRODUCT_MATRICES };

typedef struct {
    ProductShape shape;
    PtxType types[PRODUCT_MATRICES]; /* a factor of PTX_F32 is a tf32 */
    unsigned terms_at_once;          /* of the k; a wmma may take several instructions */
    Rounding rounding;               /* of doubles */
    bool saturates;                  /* integers */
    /* The fragments lie one after another in a run of rows. This is each element's byte there: A, C
     * and D row by row, and B column by column. */
    uint16_t places[PRODUCT_MATRICES][MOST_MATRIX_ELEMENTS];
    unsigned first_rows[PRODUCT_MATRICES + 1];
} Product;

void product_lay_out(Product *product); /* given its shape and types */
uint64_t product_element(const Product *product, const Row *rows, int which, unsigned index);
void product_compute(const Product *product, Row *rows);

#endif
