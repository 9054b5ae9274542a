/* terminal_case.c: the arrays of a case that the student chose, one under the other. */
#include <string.h>

#include "report/terminal_tables.h"

enum { MOST_LINES = 40, MARGIN = 9 };

static bool is_whole(const CellGrid *grid)
{
    return grid->cells && grid->columns == grid->width && grid->rows == grid->height;
}

/* With room for a space before it and a star after it. */
static int cell_columns(const CellGrid *grid, int least)
{
    char last_index[16];
    TEXT_SET(last_index, "%d", (grid->columns > 1 ? grid->columns : grid->rows) - 1);
    size_t widest = strlen(last_index);
    for (int i = 0; i < grid->columns * grid->rows; i++)
        if (strlen(grid->cells[i].text) > widest)
            widest = strlen(grid->cells[i].text);
    return (int)widest + 2 > least ? (int)widest + 2 : least;
}

static int band_of(int columns)
{
    return columns > 0 ? (TERMINAL_COLUMNS - MARGIN) / columns : 1;
}

static bool is_small(const CellGrid *grid, int columns)
{
    return is_whole(grid) &&
           grid->rows * ((grid->columns + band_of(columns) - 1) / band_of(columns)) <= MOST_LINES;
}

static void print_band(const CellGrid *grid, const char *axes, int first, int end, int columns,
                       const Terminal *terminal)
{
    terminal_print(terminal, STYLE_DIM, "%*c =", MARGIN - 3, axes[0]);
    for (int x = first; x < end; x++)
        terminal_print(terminal, STYLE_DIM, "%*d", columns, x);
    text_add(terminal->out, "\n");
    for (int y = 0; y < grid->rows; y++) {
        terminal_print(terminal, STYLE_DIM, "  %c = %-3d", axes[1], y);
        for (int x = first; x < end; x++) {
            const Cell *cell = &grid->cells[y * grid->columns + x];
            terminal_print(terminal, cell->is_wrong ? STYLE_BAD : STYLE_PLAIN, "%*s%s", columns - 1,
                           cell->text,
                           cell->is_wrong ? "*"
                           : x + 1 < end  ? " "
                                          : "");
        }
        text_add(terminal->out, "\n");
    }
}

/* An array that is wider than the screen goes on in further bands of columns. */
static void print_grid(const char *title, const CellGrid *grid, int columns, const char *key,
                       const Terminal *terminal)
{
    const int band = band_of(columns);
    /* A single column lies down, to save lines. */
    CellGrid shown = *grid;
    const bool is_turned = is_small(grid, columns) && grid->columns == 1 && grid->rows > 1;
    if (is_turned) {
        shown.columns = grid->rows;
        shown.rows = 1;
    }
    terminal_print(terminal, STYLE_BOLD, "\n%s %s", title, grid->name);
    terminal_print(terminal, STYLE_DIM, ", %d x %d%s", grid->width, grid->height,
                   is_small(grid, columns) ? key : ": too large to show");
    text_add(terminal->out, "\n");
    for (int x = 0; is_small(grid, columns) && x < shown.columns; x += band)
        print_band(&shown, is_turned ? "yx" : "xy", x,
                   x + band < shown.columns ? x + band : shown.columns, columns, terminal);
}

void terminal_own_case(const Result *result, const Terminal *terminal)
{
    const Recording *own = &result->own_case;
    if (!own->expected.cells)
        return;
    const int columns = cell_columns(&own->actual, cell_columns(&own->expected, 0));
    for (size_t i = 0; i < own->input_count; i++)
        print_grid("Input", &own->inputs[i], cell_columns(&own->inputs[i], columns), "", terminal);
    print_grid("Expected", &own->expected, columns, "", terminal);
    if (!is_small(&own->expected, columns))
        terminal_mismatch(&result->mismatch, terminal);
    else if (own->actual.cells)
        print_grid("Your", &own->actual, columns,
                   result->own_case_is_right ? "" : " (* wrong, - never written)", terminal);
}
