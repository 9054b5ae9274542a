#include "lab/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const struct {
    size_t bytes;
    enum { UNSIGNED, SIGNED, FLOATING } kind;
} elements[] = {
    [ELEMENT_BYTE] = {1, UNSIGNED},      [ELEMENT_UNSIGNED_SHORT] = {2, UNSIGNED},
    [ELEMENT_UNSIGNED] = {4, UNSIGNED},  [ELEMENT_UNSIGNED_LONG_LONG] = {8, UNSIGNED},
    [ELEMENT_SIGNED_BYTE] = {1, SIGNED}, [ELEMENT_SHORT] = {2, SIGNED},
    [ELEMENT_INT] = {4, SIGNED},         [ELEMENT_LONG_LONG] = {8, SIGNED},
    [ELEMENT_FLOAT] = {4, FLOATING},     [ELEMENT_DOUBLE] = {8, FLOATING},
    [ELEMENT_FLOAT4] = {16, FLOATING},
};

Array array_dense(const char *name, Element element, int width, int height)
{
    return (Array){name, element, width, height, .pitch = elements[element].bytes * (size_t)width};
}

Array array_list(const char *name, Element element, int count)
{
    Array list = array_dense(name, element, count, 1);
    list.is_list = true;
    return list;
}

void array_allocate(Array *array)
{
    array->data = memory_zeroed(array_bytes(array), 1);
}

void array_free(Array *array)
{
    free(array->data);
    array->data = NULL;
}

bool array_is_floating(const Array *array)
{
    return elements[array->element].kind == FLOATING;
}

bool array_is_signed_integer(const Array *array)
{
    return elements[array->element].kind == SIGNED;
}

size_t array_element_bytes(const Array *array)
{
    return elements[array->element].bytes;
}

size_t array_row_bytes(const Array *array)
{
    return array_element_bytes(array) * (size_t)array->width;
}

size_t array_bytes(const Array *array)
{
    return array->pitch * (size_t)array->height;
}

uint64_t array_count(const Array *array)
{
    return (uint64_t)array->width * (uint64_t)array->height;
}

void *array_at(const Array *array, int x, int y)
{
    return array->data + (size_t)y * array->pitch + (size_t)x * array_element_bytes(array);
}

/* One draw serves eight bytes, two unsigned values or floats, or one larger cell. */
static uint64_t implied_bits(const Array *array, uint64_t offset)
{
    Random placed = {array->implied_seed + offset / 8 * 0x2545f4914f6cdd1dU};
    return random_next(&placed);
}

static double implied_cell(const Array *array, uint64_t offset)
{
    return (double)(implied_bits(array, offset) >> offset % 8 * 8 & (array->implied_limit - 1));
}

static double own_value(const Array *array, int x, int y)
{
    uint64_t cell = (uint64_t)y * (uint64_t)array->width + (uint64_t)x;
    return array->value(array, x, y, implied_bits(array, 8 * cell));
}

/* As a cell of the array's type would hold it. */
static double stored_value(const Array *array, int x, int y)
{
    _Alignas(16) unsigned char data[16];
    const Array cell = {.element = array->element, .data = data};
    array_set(&cell, 0, 0, own_value(array, x, y));
    return array_get(&cell, 0, 0);
}

static void make_values(const Array *array, uint64_t offset, const Array *part, size_t bytes)
{
    const size_t step = array_element_bytes(array);
    const int row_cells = (int)(array->pitch / step);
    int x = (int)(offset % array->pitch / step), y = (int)(offset / array->pitch);
    for (size_t i = 0; i < bytes / step; i++) {
        bool is_cell = x < array->width && y < array->height;
        array_set(part, (int)i, 0, is_cell ? own_value(array, x, y) : 0);
        if (++x == row_cells) {
            x = 0;
            y++;
        }
    }
}

void array_make_implied(const void *context, uint64_t offset, uint8_t *data, size_t bytes)
{
    const Array *array = context, part = {.element = array->element, .data = data};
    size_t step = array_element_bytes(array);
    if (array->value) {
        make_values(array, offset, &part, bytes);
        return;
    }
    for (size_t at = 0; step == 1 && at < bytes; at += 8) {
        uint64_t bits = implied_bits(array, offset + at);
        memcpy(data + at, &bits, 8);
    }
    for (size_t at = 0; step > 1 && at < bytes; at += step)
        array_set(&part, (int)(at / step), 0, implied_cell(array, offset + at));
}

double array_get(const Array *array, int x, int y)
{
    if (!array->data && array->value)
        return stored_value(array, x, y);
    if (!array->data)
        return implied_cell(array,
                            (size_t)y * array->pitch + (size_t)x * array_element_bytes(array));
    const void *cell = array_at(array, x, y);
    switch (array->element) {
    case ELEMENT_BYTE: return *(const uint8_t *)cell;
    case ELEMENT_UNSIGNED: return *(const uint32_t *)cell;
    case ELEMENT_UNSIGNED_SHORT: return *(const uint16_t *)cell;
    case ELEMENT_UNSIGNED_LONG_LONG: return (double)*(const uint64_t *)cell;
    case ELEMENT_SIGNED_BYTE: return *(const int8_t *)cell;
    case ELEMENT_SHORT: return *(const int16_t *)cell;
    case ELEMENT_INT: return *(const int32_t *)cell;
    case ELEMENT_LONG_LONG: return (double)*(const int64_t *)cell;
    case ELEMENT_DOUBLE: return *(const double *)cell;
    default: return *(const float *)cell;
    }
}

void array_set(const Array *array, int x, int y, double value)
{
    void *cell = array_at(array, x, y);
    switch (array->element) {
    case ELEMENT_SIGNED_BYTE:
    case ELEMENT_BYTE: *(uint8_t *)cell = (uint8_t)(int64_t)value; break;
    case ELEMENT_SHORT:
    case ELEMENT_UNSIGNED_SHORT: *(uint16_t *)cell = (uint16_t)(int64_t)value; break;
    case ELEMENT_INT:
    case ELEMENT_UNSIGNED: *(uint32_t *)cell = (uint32_t)(int64_t)value; break;
    case ELEMENT_LONG_LONG:
    case ELEMENT_UNSIGNED_LONG_LONG:
        *(uint64_t *)cell = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
        break;
    case ELEMENT_DOUBLE: *(double *)cell = value; break;
    default:
        for (size_t part = 0; part < array_element_bytes(array) / sizeof(float); part++)
            ((float *)cell)[part] = (float)(value + 0.25 * (double)part);
    }
}

void array_describe(const Array *array, int x, int y, char text[static 16])
{
    double value = array_get(array, x, y);
    if (fabs(value) < 1e10 && value == floor(value))
        text_fit(text, 16, "%.0f", value);
    else
        text_fit(text, 16, fabs(value) < 1e10 ? "%.5g" : "%.1e", value);
}

uint64_t array_count_in_tiles(const Array *array)
{
    const uint64_t side = 64;
    return (array->width + side - 1) / side * side * ((array->height + side - 1) / side * side);
}

static void fill_bytes(const Array *array, Random *random)
{
    size_t bytes = array_bytes(array);
    for (size_t at = 0; at < bytes; at += sizeof(uint64_t)) {
        uint64_t bits = random_next(random);
        memcpy(array->data + at, &bits, bytes - at < sizeof bits ? bytes - at : sizeof bits);
    }
}

/* Fills with `make` of random bits; integer types take the bits as they are. */
static inline void fill(const Array *array, Random *random, double (*make)(uint64_t bits))
{
    if (!array_is_floating(array)) {
        fill_bytes(array, random);
    } else if (array->element == ELEMENT_DOUBLE) {
        for (size_t i = 0, count = array_bytes(array) / sizeof(double); i < count; i++)
            ((double *)array->data)[i] = make(random_next(random));
    } else {
        for (size_t i = 0, count = array_bytes(array) / sizeof(float); i < count; i++)
            ((float *)array->data)[i] = (float)make(random_next(random));
    }
}

static double make_whole(uint64_t bits)
{
    return (int)(bits & 255);
}

static double make_small(uint64_t bits)
{
    return (int)(bits & 15);
}

static double make_large(uint64_t bits)
{
    return (int)(bits & 65535);
}

static double make_fraction(uint64_t bits)
{
    return (double)(int64_t)(bits >> 10) * 0x1p-53 - 1;
}

static double make_junk(uint64_t bits)
{
    return 1e30 * (2 + make_fraction(bits));
}

void array_fill_whole(const Array *array, Random *random)
{
    fill(array, random, make_whole);
}

void array_fill_small(const Array *array, Random *random)
{
    fill(array, random, make_small);
}

void array_fill_large(const Array *array, Random *random)
{
    fill(array, random, make_large);
}

void array_fill_fractions(const Array *array, Random *random)
{
    fill(array, random, make_fraction);
}

void array_fill_values(Array *array, Random *random)
{
    array->implied_seed = random_next(random);
    array_make_implied(array, 0, array->data, array_bytes(array));
}

void array_fill_junk(const Array *array, Random *random)
{
    fill(array, random, make_junk);
}

bool array_cell_matches(const Array *expected, const Array *actual, int x, int y, double tolerance)
{
    if (expected->element == ELEMENT_FLOAT4 || (!array_is_floating(expected) && tolerance < 1))
        return memcmp(array_at(expected, x, y), array_at(actual, x, y),
                      array_element_bytes(expected)) == 0;
    return fabs(array_get(expected, x, y) - array_get(actual, x, y)) <= tolerance;
}

bool array_matches(const Array *expected, const Array *actual, double tolerance)
{
    for (int y = 0; y < expected->height; y++) {
        if (memcmp(array_at(expected, 0, y), array_at(actual, 0, y), array_row_bytes(actual)) == 0)
            continue;
        for (int x = 0; x < expected->width; x++)
            if (!array_cell_matches(expected, actual, x, y, tolerance))
                return false;
    }
    return true;
}
