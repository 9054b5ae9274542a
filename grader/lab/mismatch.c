#include "lab/mismatch.h"

#include <stdlib.h>

#include "base/memory.h"

/* The columns, or the rows, that hold a wrong cell. */
typedef struct {
    const char *noun;
    int size;
    bool *is_hit;
    int count, first, last;
} Axis;

static Axis axis_new(const char *noun, int size)
{
    return (Axis){noun, size, memory_zeroed((size_t)size, sizeof(bool)), 0, size, -1};
}

static void axis_hit(Axis *axis, int at)
{
    axis->count += !axis->is_hit[at];
    axis->is_hit[at] = true;
    axis->first = at < axis->first ? at : axis->first;
    axis->last = at > axis->last ? at : axis->last;
}

static int run_length(const Axis *axis, int from, int step)
{
    int length = 0;
    for (int at = from; at >= 0 && at < axis->size && axis->is_hit[at]; at += step)
        length++;
    return length;
}

/* The largest block size at whose multiples all the hits cluster; 0 if there is none. */
static int seam_period(const Axis *axis)
{
    for (int period = 1024; period >= 16; period /= 2) {
        bool clusters = axis->last - axis->first > period;
        for (int at = 0; clusters && at < axis->size; at++) {
            int distance = abs((at + period / 2) % period - period / 2);
            clusters = !axis->is_hit[at] || distance <= period / 4 || axis->size - at <= period / 4;
        }
        if (clusters)
            return period;
    }
    return 0;
}

static void describe_end(Text *out, const Axis *axis, const char *which, int length)
{
    if (length == 1)
        text_addf(out, "the %s %s", which, axis->noun);
    else if (length)
        text_addf(out, "the %s %d %ss", which, length, axis->noun);
}

/* Says nothing if the hits follow no pattern along this axis. */
static void describe_axis(Text *out, const Axis *axis)
{
    if (axis->count == axis->size)
        return;
    int leading = run_length(axis, 0, 1), trailing = run_length(axis, axis->size - 1, -1);
    bool at_ends = leading + trailing == axis->count;
    bool contiguous = axis->last - axis->first + 1 == axis->count;
    int period = seam_period(axis);
    if (!at_ends && !contiguous && !period)
        return;
    text_add(out, out->length ? ", in " : "all in ");
    if (trailing == axis->size - 1 && trailing > 1) {
        text_addf(out, "the %ss after the first", axis->noun);
    } else if (at_ends) {
        describe_end(out, axis, "first", leading);
        text_add(out, leading && trailing ? " and " : "");
        describe_end(out, axis, "last", trailing);
    } else if (axis->count == 1) {
        text_addf(out, "%s %d", axis->noun, axis->first);
    } else if (contiguous) {
        text_addf(out, "%ss %d to %d", axis->noun, axis->first, axis->last);
    } else {
        text_addf(out, "%ss near multiples of %d", axis->noun, period);
    }
}

static bool is_of_kind(const Trial *trial, int x, int y, CellKind kind)
{
    if (trial_cell_is_right(trial, x, y))
        return false;
    bool written = array_get(&trial->written, x, y) > 0;
    return kind == CELLS_OF_EITHER_KIND || written == (kind == CELLS_MISCOMPUTED);
}

WrongCells mismatch_find(const Trial *trial, CellKind kind)
{
    WrongCells cells = {0};
    Axis columns = axis_new("column", trial->actual.width);
    Axis rows = axis_new("row", trial->actual.height);
    bool only_border = true;
    for (int y = 0; y < rows.size; y++) {
        for (int x = 0; x < columns.size; x++) {
            if (!is_of_kind(trial, x, y, kind))
                continue;
            if (!cells.count++) {
                cells.first_x = x;
                cells.first_y = y;
            }
            axis_hit(&columns, x);
            axis_hit(&rows, y);
            only_border &= x == 0 || y == 0 || x == columns.size - 1 || y == rows.size - 1;
        }
    }
    Text where = {0};
    if (cells.count) {
        describe_axis(&where, &columns);
        describe_axis(&where, &rows);
    }
    if (cells.count == trial_outputs(trial))
        TEXT_SET(cells.where, "everywhere");
    else if (where.length)
        TEXT_SET(cells.where, "%s", where.data);
    else if (only_border && rows.size > 2 && columns.size > 2)
        TEXT_SET(cells.where, "all on the border");
    else
        TEXT_SET(cells.where, "spread over the output");
    text_free(&where);
    free(columns.is_hit);
    free(rows.is_hit);
    return cells;
}

/* Where a window of `length` starts, to show a little of what comes before `at`. */
static int window_start(int at, int length, int size)
{
    int start = at - length / 4;
    start = start > size - length ? size - length : start;
    return start < 0 ? 0 : start;
}

Mismatch mismatch_window(const Trial *trial)
{
    const Array *actual = &trial->actual;
    WrongCells cells = mismatch_find(trial, CELLS_OF_EITHER_KIND);
    Mismatch window = {
        .width = actual->width, .height = actual->height, .wrong_count = cells.count};
    TEXT_SET(window.case_name, "%s", trial->problem.name);
    TEXT_SET(window.where, "%s", cells.where);
    window.columns = actual->width < WINDOW_COLUMNS ? actual->width : WINDOW_COLUMNS;
    window.rows = actual->height < WINDOW_ROWS ? actual->height : WINDOW_ROWS;
    window.left = window_start(cells.first_x, window.columns, actual->width);
    window.top = window_start(cells.first_y, window.rows, actual->height);
    for (int row = 0; row < window.rows; row++) {
        for (int column = 0; column < window.columns; column++) {
            int x = window.left + column, y = window.top + row;
            array_describe(trial_expected(trial), x, y, window.expected[row][column]);
            trial_describe_cell(trial, x, y, window.actual[row][column]);
            window.wrong[row][column] = !trial_cell_is_right(trial, x, y);
        }
    }
    return window;
}
