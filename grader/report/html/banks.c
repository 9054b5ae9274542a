/* banks.c: the worst shared access, drawn as lanes over banks. */
#include "report/bank_grid.h"
#include "report/html/sections.h"

enum { LEFT = 112, TOP = 40, CELL_WIDTH = 27, CELL_HEIGHT = 22 };

static void add_cell(Text *out, const BankRow *row, int bank, int y)
{
    const uint32_t lanes = row->lanes[bank];
    const int x = LEFT + bank * CELL_WIDTH;
    const bool is_shared = lanes & (lanes - 1);
    html_addf(out,
              "<g class=\"%s\"><rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"3\"/>"
              "<text x=\"%d\" y=\"%d\">%d%s</text></g>\n",
              row->is_conflict ? "bad" : "good", x + 1, y + 1, CELL_WIDTH - 2, CELL_HEIGHT - 2,
              x + CELL_WIDTH / 2, y + 15, __builtin_ctz(lanes), is_shared ? "+" : "");
}

static void add_row(Text *out, const BankRow *row, int number)
{
    const int y = TOP + number * CELL_HEIGHT;
    html_addf(out, "<rect class=\"slot\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>", LEFT, y,
              BANK_GRID_BANKS * CELL_WIDTH, CELL_HEIGHT);
    html_addf(out, "<text class=\"end\" x=\"%d\" y=\"%d\">%d</text>\n", LEFT - 8, y + 15,
              number + 1);
    if (!row->is_conflict)
        html_addf(out, "<text class=\"end\" x=\"%d\" y=\"%d\">lanes %d–%d</text>\n", LEFT - 32,
                  y + 15, row->first_lane, row->last_lane);
    for (int bank = 0; bank < BANK_GRID_BANKS; bank++)
        if (row->lanes[bank])
            add_cell(out, row, bank, y);
}

static void add_diagram(Text *out, const BankAccess *access)
{
    BankGrid grid;
    bank_grid(access, &grid);
    const int right = LEFT + BANK_GRID_BANKS * CELL_WIDTH;
    const int bottom = TOP + grid.row_count * CELL_HEIGHT;
    html_addf(out,
              "<svg class=\"diagram banks\" viewBox=\"0 0 %d %d\" role=\"img\" "
              "aria-label=\"The lanes that each of 32 banks serves, in %d wavefronts\">\n"
              "<text x=\"%d\" y=\"13\">bank</text>"
              "<text class=\"end\" x=\"%d\" y=\"%d\">wavefront</text>\n",
              right + 1, bottom + 1, grid.row_count, (LEFT + right) / 2, LEFT - 8, TOP - 8);
    for (int bank = 0; bank < BANK_GRID_BANKS; bank++) {
        const int x = LEFT + bank * CELL_WIDTH;
        html_addf(out,
                  "<text x=\"%d\" y=\"%d\">%d</text><line x1=\"%d\" x2=\"%d\" y1=\"%d\" "
                  "y2=\"%d\"/>\n",
                  x + CELL_WIDTH / 2, TOP - 8, bank, x, x, TOP, bottom);
    }
    for (int row = 0; row < grid.row_count; row++)
        add_row(out, &grid.rows[row], row);
    text_add(out, "</svg>\n");
}

void html_banks(const Result *result, Text *out)
{
    const BankAccess *access = &result->bank_access;
    if (access->wavefronts == 0)
        return;
    html_section_begin(out, "banks", "Your worst shared access");
    html_addf(out, "<p>One warp's %d-byte %s", access->bytes_per_lane,
              access->is_store ? "store" : "load");
    if (access->line > 0) {
        text_add(out, " on ");
        html_line_link(out, result, access->line);
    }
    if (*access->place)
        html_addf(out, ", in %s, where %s,", access->kernel, access->place);
    html_addf(out, " takes <b>%d wavefront%s</b>", access->wavefronts,
              access->wavefronts == 1 ? "" : "s");
    if (access->wavefronts > access->ideal)
        html_addf(out, " where %d would do.</p>\n", access->ideal);
    else
        text_add(out, ", the least possible.</p>\n");
    html_scroller_begin(out, "Lanes over banks");
    add_diagram(out, access);
    text_add(out, "</div>\n<p class=\"quiet\">A box is a 4-byte word, and holds the lane that "
                  "wants it; a + means that other lanes want the same word. A bank serves one word "
                  "a wavefront, so each red box had to wait for those above it.</p>\n");
    html_section_end(out);
}
