#include "report/terminal_tables.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/estimates.h"
#include "base/memory.h"
#include "report/bank_grid.h"

enum { MOST_TRAFFIC_ROWS = 5, MOST_BANK_ROWS = 8 };
/* A line with no access is listed if at most this share of its lanes work, and it has over this
 * share of the instructions. */
#define NOTABLY_FEW_LANES 0.75
#define NOTABLE_SHARE 0.02

static void heading(const Terminal *terminal, const char *title, const char *rest)
{
    text_add(terminal->out, "\n");
    terminal_print(terminal, STYLE_BOLD, "%s", title);
    terminal_wrap(terminal, STYLE_DIM, 2, rest);
}

static void print_kernel_row(const KernelResult *kernel, const Terminal *terminal)
{
    enum { NAME_COLUMNS = 30 };
    char name[TERMINAL_COLUMNS - 1];
    TEXT_SET(name, "%s", kernel->name);
    text_addf(terminal->out, "  %-*s", NAME_COLUMNS, name);
    if (strlen(name) > NAME_COLUMNS) /* a template's instances may differ only at the end */
        text_addf(terminal->out, "\n  %*s", NAME_COLUMNS, "");
    text_addf(terminal->out, "%9d%7d%8d%8d", kernel->registers, kernel->stack_bytes,
              kernel->spill_bytes, kernel->shared_bytes);
    if (kernel->threads)
        text_addf(terminal->out, " + %-7d%9d%10.0f%%", kernel->dynamic_shared_bytes,
                  kernel->threads, 100 * kernel->occupancy);
    else
        terminal_print(terminal, STYLE_DIM, "            not launched");
    text_add(terminal->out, "\n");
}

void terminal_kernels(const KernelResult *kernels, size_t count, const Terminal *terminal)
{
    if (!count)
        return;
    text_add(terminal->out, "\n");
    terminal_print(terminal, STYLE_BOLD, "%-32s", "Kernels, from ptxas");
    terminal_print(terminal, STYLE_DIM,
                   "registers  stack  spills  shared + dynamic  threads  occupancy");
    text_add(terminal->out, "\n");
    /* A library's header brings many kernels that are neither the user's nor launched. */
    for (size_t i = 0; i < count; i++)
        if (kernels[i].line || kernels[i].threads)
            print_kernel_row(&kernels[i], terminal);
}

typedef struct {
    const KernelResult *kernel;
    Position line;
    AccessKind kind; /* IDLE_LANES for a line with no access, whose counts are of instructions */
    AccessCounts counts;
} TrafficRow;

#define IDLE_LANES ACCESS_KIND_COUNT

static int in_source_order(const void *left, const void *right)
{
    const TrafficRow *a = left, *b = right;
    if (a->kernel != b->kernel)
        return a->kernel < b->kernel ? -1 : 1;
    return a->line != b->line ? position_compare(a->line, b->line) : (int)a->kind - (int)b->kind;
}

/* Lines at their ideal follow the others, by requests: sectors and wavefronts do not compare. */
static double weight_of(const AccessCounts *counts)
{
    return (double)counts->cost - (double)counts->ideal + 0.001 * (double)counts->requests;
}

static int most_excess_first(const void *left, const void *right)
{
    const TrafficRow *a = left, *b = right;
    double a_key = weight_of(&a->counts), b_key = weight_of(&b->counts);
    return a_key < b_key ? 1 : a_key > b_key ? -1 : in_source_order(left, right);
}

/* The compiler puts jumps and the ends of loops on lines such as "}" and "} else {". */
static bool does_work(const char *line)
{
    static const char *const idle_words[] = {"else", "return", "break", "continue", "do"};
    for (bool has_more = line != NULL; has_more;) {
        line += strspn(line, " \t{}();");
        has_more = false;
        for (size_t i = 0; i < COUNT_OF(idle_words); i++) {
            if (text_starts_with(line, idle_words[i]) &&
                strchr(" \t\r\n{;", line[strlen(idle_words[i])])) {
                line += strlen(idle_words[i]);
                has_more = true;
            }
        }
    }
    return !line ||
           !(strchr("\r\n", *line) || text_starts_with(line, "//") || text_starts_with(line, "/*"));
}

/* Idle lanes are worth a row where the launch has those lanes, and the line has real work. */
static bool leaves_lanes_idle(const LineTraffic *line, double all_instructions, double warp_lanes,
                              const Listing *listing)
{
    double instructions = (double)line->traffic.warp_instructions;
    return line->line && instructions > NOTABLE_SHARE * all_instructions &&
           (double)line->traffic.lane_instructions <=
               NOTABLY_FEW_LANES * warp_lanes * instructions &&
           does_work(headers_line_at(listing->headers, listing->source, line->line));
}

/* With `warp_lanes` of 0, only accesses get rows. */
static void add_rows(TrafficRow **rows, size_t *count, const KernelResult *kernel,
                     const LineTable *lines, double warp_lanes, const Listing *listing)
{
    double all_instructions = 0;
    for (size_t i = 0; i < lines->count; i++)
        all_instructions += (double)lines->items[i].traffic.warp_instructions;
    for (size_t i = 0; i < lines->count; i++) {
        const LineTraffic *line = &lines->items[i];
        const Traffic *traffic = &line->traffic;
        size_t before = *count;
        for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
            if (traffic->access[kind].requests)
                *APPEND(*rows, *count) =
                    (TrafficRow){kernel, line->line, kind, traffic->access[kind]};
        AccessCounts run = {.requests = traffic->warp_instructions,
                            .lanes = traffic->lane_instructions};
        if (*count == before && leaves_lanes_idle(line, all_instructions, warp_lanes, listing))
            *APPEND(*rows, *count) = (TrafficRow){kernel, line->line, IDLE_LANES, run};
    }
}

static void print_traffic_row(const TrafficRow *row, const Listing *listing,
                              const Terminal *terminal)
{
    const AccessCounts *counts = &row->counts;
    char access[16];
    TEXT_SET(access, "%s", row->kind == IDLE_LANES ? "instructions" : access_ids[row->kind]);
    for (char *gap; (gap = strchr(access, '_'));)
        *gap = ' ';
    double requests = (double)counts->requests;
    Amount many = amount_of_things(requests);
    if (requests < 1e8)
        TEXT_SET(many.text, "%.0f", requests);
    text_addf(terminal->out, "  %4.0d  %-13s %8s%7.1f", position_line(row->line), access, many.text,
              (double)counts->lanes / requests);
    if (row->kind == IDLE_LANES) {
        text_addf(terminal->out, "%32s", "");
    } else {
        text_addf(terminal->out, "%6.3g", (double)counts->bytes / (double)counts->lanes);
        terminal_print(terminal, counts->cost >= 2 * counts->ideal ? STYLE_WARNING : STYLE_PLAIN,
                       "%7.2f", (double)counts->cost / requests);
        text_addf(terminal->out, "%7.2f %-11s", (double)counts->ideal / requests,
                  access_units[row->kind]);
    }
    Text source = {0};
    terminal_quote(&source, headers_line_at(listing->headers, listing->source, row->line), 30);
    terminal_print(terminal, STYLE_DIM, " %s",
                   row->line ? text_string(&source) : "(a library's code)");
    text_add(terminal->out, "\n");
    text_free(&source);
    if (counts->turns >= 2 * counts->requests)
        terminal_print(terminal, STYLE_WARNING, "%8s%-22s%7.1f lanes at one address\n", "", "",
                       (double)counts->turns / requests);
}

void terminal_traffic_heading(const char *title, const char *cases, const Terminal *terminal)
{
    char *scope = text_format("%s%s", *cases ? " on " : "", cases);
    heading(terminal, title, scope);
    terminal_print(terminal, STYLE_DIM,
                   "  line  access        requests  lanes bytes   cost  ideal a request");
    text_add(terminal->out, "\n");
    free(scope);
}

void terminal_traffic_rows(const LineTable *lines, double warp_lanes, const Listing *listing,
                           const Terminal *terminal)
{
    TrafficRow *rows = NULL;
    size_t count = 0;
    add_rows(&rows, &count, NULL, lines, warp_lanes, listing);
    for (size_t i = 0; i < count; i++) {
        const char *header = position_header(rows[i].line);
        if (strcmp(header, i ? position_header(rows[i - 1].line) : "") != 0)
            terminal_print(terminal, STYLE_DIM, "    in %.*s\n", TERMINAL_COLUMNS - 7,
                           *header ? header : listing->path);
        print_traffic_row(&rows[i], listing, terminal);
    }
    free(rows);
}

/* Names the kernel and the header that the next rows belong to. */
static void print_group(const TrafficRow *row, const Terminal *terminal)
{
    const KernelResult *kernel = row->kernel;
    const char *header = position_header(row->line);
    Text rest = {0};
    text_addf(&rest, "%s%s: %" PRIu64 " launch%s, %" PRIu64 " warp instructions",
              *header ? " in " : "", header, kernel->launch_count,
              kernel->launch_count == 1 ? "" : "es", kernel->warp_instructions);
    text_addf(terminal->out, "  %.*s", TERMINAL_COLUMNS - 2, kernel->name);
    terminal_wrap(terminal, STYLE_DIM, 4, rest.data);
    text_free(&rest);
}

static bool are_in_one_group(const TrafficRow *a, const TrafficRow *b)
{
    return a->kernel == b->kernel &&
           strcmp(position_header(a->line), position_header(b->line)) == 0;
}

void terminal_traffic(const KernelResult *kernels, size_t kernel_count, const char *cases,
                      bool every_line, const Listing *listing, const Terminal *terminal)
{
    TrafficRow *rows = NULL;
    size_t count = 0;
    for (size_t i = 0; i < kernel_count; i++)
        add_rows(&rows, &count, &kernels[i], &kernels[i].lines,
                 every_line ? ARCHITECTURE_WARP_THREADS : 0, listing);
    if (!count)
        return;
    size_t shown = every_line || count <= MOST_TRAFFIC_ROWS + 1 ? count : MOST_TRAFFIC_ROWS;
    qsort(rows, count, sizeof *rows, most_excess_first);
    qsort(rows, shown, sizeof *rows, in_source_order);
    terminal_traffic_heading(shown < count ? "Costliest traffic" : "Traffic", cases, terminal);
    for (size_t i = 0; i < shown; i++) {
        if (i == 0 || !are_in_one_group(&rows[i - 1], &rows[i]))
            print_group(&rows[i], terminal);
        print_traffic_row(&rows[i], listing, terminal);
    }
    free(rows);
}

void terminal_sweep(const Result *result, const Terminal *terminal)
{
    if (!result->sweep_count)
        return;
    char *scope = text_format(" of %s", result->sweep_kernel);
    heading(terminal, "Register-limit sweep", scope);
    free(scope);
    terminal_print(terminal, STYLE_DIM, "  limit  registers  spill bytes  occupancy        time");
    text_add(terminal->out, "\n");
    for (size_t i = 0; i < result->sweep_count; i++) {
        const SweepRow *row = &result->sweep[i];
        text_addf(terminal->out, "  %5d%11d%13d%10.0f%%", row->limit, row->registers,
                  row->spill_bytes, 100 * row->occupancy);
        if (row->milliseconds > 0)
            text_addf(terminal->out, "%9.3f ms", row->milliseconds);
        else
            terminal_print(terminal, STYLE_DIM, "%12s", "-");
        text_add(terminal->out, "\n");
    }
}

static void print_bank_row(const BankRow *row, int number, const Terminal *terminal)
{
    terminal_print(terminal, STYLE_DIM, "%4d", number);
    for (int bank = 0; bank < BANK_GRID_BANKS; bank++) {
        if (row->lanes[bank])
            terminal_print(terminal, row->is_conflict ? STYLE_BAD : STYLE_GOOD, "%3d",
                           __builtin_ctz(row->lanes[bank]));
        else
            terminal_print(terminal, STYLE_DIM, "  .");
    }
    text_add(terminal->out, "\n");
}

void terminal_banks(const Result *result, const Terminal *terminal)
{
    const BankAccess *access = &result->bank_access;
    if (!access->wavefronts)
        return;
    char place[sizeof access->place + 1];
    TEXT_SET(place, "%s%s", access->place, *access->place ? "," : "");
    char *scope =
        text_format(": the %d-byte %s on %s%s%s%s%s takes %d wavefront%s, and the fewest is %d. "
                    "A row is a wavefront, and shows the lane that each bank serves.",
                    access->bytes_per_lane, access->is_store ? "store" : "load",
                    position_words(access->line).text, *access->kernel ? ", in " : "",
                    access->kernel, *access->place ? ", where " : "", place, access->wavefronts,
                    access->wavefronts == 1 ? "" : "s", access->ideal);
    heading(terminal, "Worst shared access", scope);
    free(scope);
    terminal_bank_grid(access, terminal);
}

void terminal_bank_grid(const BankAccess *access, const Terminal *terminal)
{
    BankGrid grid;
    bank_grid(access, &grid);
    terminal_print(terminal, STYLE_DIM, "bank");
    for (int bank = 0; bank < BANK_GRID_BANKS; bank++)
        terminal_print(terminal, STYLE_DIM, "%3d", bank);
    text_add(terminal->out, "\n");
    for (int i = 0; i < grid.row_count; i++) {
        if (grid.row_count <= MOST_BANK_ROWS || i < MOST_BANK_ROWS / 2 || i == grid.row_count - 1)
            print_bank_row(&grid.rows[i], i + 1, terminal);
        else if (i == MOST_BANK_ROWS / 2)
            text_add(terminal->out, " ...\n");
    }
}

static int widest_cell(const Mismatch *window)
{
    size_t widest = 3;
    for (int row = 0; row < window->rows; row++) {
        for (int column = 0; column < window->columns; column++) {
            size_t expected = strlen(window->expected[row][column]);
            size_t actual = strlen(window->actual[row][column]);
            widest = expected > widest ? expected : widest;
            widest = actual > widest ? actual : widest;
        }
    }
    return (int)widest;
}

/* The first of `columns` columns that hold the first wrong cell. */
static int first_shown_column(const Mismatch *window, int columns)
{
    for (int row = 0; row < window->rows; row++)
        for (int column = 0; column < window->columns; column++)
            if (window->wrong[row][column])
                return column < columns ? 0 : column + 1 - columns;
    return 0;
}

/* A wrong cell has a star, so that it shows without colour too. */
static void print_window_row(const Mismatch *window, int row, int columns, int width,
                             const Terminal *terminal)
{
    int first = first_shown_column(window, columns), end = first + columns;
    terminal_print(terminal, STYLE_DIM, "  y = %-5d", window->top + row);
    for (int column = first; column < end; column++)
        text_addf(terminal->out, "%*s ", width, window->expected[row][column]);
    text_add(terminal->out, " |");
    for (int column = first; column < end; column++) {
        bool wrong = window->wrong[row][column];
        terminal_print(terminal, wrong ? STYLE_BAD : STYLE_PLAIN, "%*s%s", width,
                       window->actual[row][column],
                       wrong              ? "*"
                       : column + 1 < end ? " "
                                          : "");
    }
    text_add(terminal->out, "\n");
}

void terminal_mismatch(const Mismatch *window, const Terminal *terminal)
{
    if (!window->wrong_count)
        return;
    char *scope =
        text_format(" on %s: %llu wrong, %s (* wrong, - never written)", window->case_name,
                    (unsigned long long)window->wrong_count, window->where);
    heading(terminal, "Output", scope);
    free(scope);
    int width = widest_cell(window) + 1, fitting = (TERMINAL_COLUMNS - 13) / (2 * (width + 1));
    int columns = window->columns < fitting ? window->columns : fitting;
    char left[48];
    TEXT_SET(left, "expected, from x = %d", window->left + first_shown_column(window, columns));
    int gap = columns * (width + 1) - (int)strlen(left);
    terminal_print(terminal, STYLE_DIM, "%*s%s%*s | yours",
                   gap < 0 ? 11 + (gap < -9 ? -9 : gap) : 11, "", left, gap < 0 ? 0 : gap, "");
    text_add(terminal->out, "\n");
    for (int row = 0; row < window->rows; row++)
        print_window_row(window, row, columns, width, terminal);
    if (window->own_case[0])
        terminal_print(terminal, STYLE_DIM,
                       "  CASE=%s (or --case) runs these sizes alone, with the input.\n",
                       window->own_case);
}
