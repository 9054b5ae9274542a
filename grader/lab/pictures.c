#include "lab/steps.h"

#include <math.h>

#include "base/memory.h"

enum { LONGEST_SIDE = 256 };

/* Bytes are grey already. Other values are spread so that the expected ones fill the range. */
typedef struct {
    double black, white;
} Levels;

static Levels levels_of(const Array *expected)
{
    if (expected->element == ELEMENT_BYTE)
        return (Levels){0, 255};
    Levels levels = {0, 1};
    for (int y = 0; y < expected->height; y++) {
        for (int x = 0; x < expected->width; x++) {
            levels.black = fmin(levels.black, array_get(expected, x, y));
            levels.white = fmax(levels.white, array_get(expected, x, y));
        }
    }
    return levels;
}

static unsigned char grey(double value, Levels levels)
{
    double share = (value - levels.black) / (levels.white - levels.black);
    return (unsigned char)lround(255 * fmin(fmax(share, 0), 1)); /* fmax drops a NaN */
}

static unsigned char actual_grey(const Trial *trial, int x, int y, Levels levels)
{
    return array_get(&trial->written, x, y) > 0 ? grey(array_get(&trial->actual, x, y), levels) : 0;
}

static Picture blank(int width, int height)
{
    return (Picture){width, height, memory_zeroed((size_t)width, (size_t)height)};
}

Pictures pictures_for_report(const Trial *trial)
{
    const Array *expected = trial_expected(trial);
    int x_step = (expected->width - 1) / LONGEST_SIDE + 1;
    int y_step = (expected->height - 1) / LONGEST_SIDE + 1;
    if (trial->test->data == DATA_PICTURE)
        x_step = y_step = x_step > y_step ? x_step : y_step;
    int width = (expected->width - 1) / x_step + 1, height = (expected->height - 1) / y_step + 1;
    Pictures pictures = {.expected = blank(width, height),
                         .actual = blank(width, height),
                         .difference = blank(width, height)};
    TEXT_SET(pictures.case_name, "%s", trial->problem.name);
    Levels levels = levels_of(expected);
    for (int y = 0; y < expected->height; y++) {
        for (int x = 0; x < expected->width; x++) {
            /* A pixel shows a wrong cell if it covers one, so that a thin seam stays visible. */
            int at = y / y_step * width + x / x_step;
            if (pictures.difference.pixels[at])
                continue;
            pictures.expected.pixels[at] = grey(array_get(expected, x, y), levels);
            pictures.actual.pixels[at] = actual_grey(trial, x, y, levels);
            pictures.difference.pixels[at] = trial_cell_is_right(trial, x, y) ? 0 : 255;
        }
    }
    return pictures;
}

Array pictures_whole_output(const Trial *trial)
{
    Array image = array_dense("image", ELEMENT_BYTE, trial->actual.width, trial->actual.height);
    array_allocate(&image);
    Levels levels = levels_of(trial_expected(trial));
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            array_set(&image, x, y, actual_grey(trial, x, y, levels));
    return image;
}
