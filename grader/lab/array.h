/* array.h: a two-dimensional array on the host: an input, an expected output or an actual one. */
#ifndef LAB_ARRAY_H
#define LAB_ARRAY_H
#include "base/random.h"
#include "base/text.h"

typedef enum {
    ELEMENT_BYTE,
    ELEMENT_UNSIGNED,
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_FLOAT4,
    ELEMENT_SIGNED_BYTE,
    ELEMENT_SHORT,
    ELEMENT_UNSIGNED_SHORT,
    ELEMENT_INT,
    ELEMENT_LONG_LONG,
    ELEMENT_UNSIGNED_LONG_LONG,
} Element;

typedef struct Array {
    const char *name; /* as the lab's header calls it */
    Element element;
    int width, height;
    bool is_list;        /* see array_list */
    size_t pitch;        /* bytes from one row to the next */
    unsigned char *data; /* NULL until array_allocate */
    /* An array that is too large to hold has no data. Each cell is then a whole number that follows
     * from its place and this seed, below `implied_limit`, which is a power of two. */
    uint64_t implied_seed, implied_limit;
    /* If set, this gives each cell of an input instead, with data or without. The bits are random,
     * but always the same for one cell. */
    double (*value)(const struct Array *array, int x, int y, uint64_t bits);
} Array;

Array array_dense(const char *name, Element element, int width, int height);
/* One row, whose elements a message names by their index alone. */
Array array_list(const char *name, Element element, int count);
void array_allocate(Array *array);
void array_free(Array *array);

bool array_is_floating(const Array *array);
bool array_is_signed_integer(const Array *array);
size_t array_element_bytes(const Array *array);
size_t array_row_bytes(const Array *array);
size_t array_bytes(const Array *array); /* with the padding */
uint64_t array_count(const Array *array);
void *array_at(const Array *array, int x, int y);

/* Of a float4, the first component. It also works for an array that has no data. A double holds
 * whole numbers up to 2^53: for larger ones, use array_at. */
double array_get(const Array *array, int x, int y);
/* Of a float4, the components are the value plus 0, 1/4, 1/2 and 3/4. */
void array_set(const Array *array, int x, int y, double value);
void array_describe(const Array *array, int x, int y, char text[static 16]);
/* The cells of the large tiles that cover it: a thin image keeps whole blocks busy. */
uint64_t array_count_in_tiles(const Array *array);

/* Whole numbers: any that an integer type holds, or from 0 to 255 in a floating type. */
void array_fill_whole(const Array *array, Random *random);
/* The same, but only up to 15, so that a million of them still add up exactly. */
void array_fill_small(const Array *array, Random *random);
/* The same, but up to 65535 in a floating type. */
void array_fill_large(const Array *array, Random *random);
/* Floating types only: values in [-1, 1] that use every bit. */
void array_fill_fractions(const Array *array, Random *random);
/* With what the array's `value` gives. */
void array_fill_values(Array *array, Random *random);
/* Fills the padding too. Floating values are huge, so that adding to one cannot go unnoticed. */
void array_fill_junk(const Array *array, Random *random);

/* Makes some bytes of an array that has no data, starting at a whole cell. */
void array_make_implied(const void *array, uint64_t offset, uint8_t *data, size_t bytes);

/* A tolerance of 0 asks for equality. NaN matches nothing. */
bool array_cell_matches(const Array *expected, const Array *actual, int x, int y, double tolerance);
bool array_matches(const Array *expected, const Array *actual, double tolerance);

#endif
