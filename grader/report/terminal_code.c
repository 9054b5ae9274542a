/* terminal_code.c: a kernel's machine code as text: where it spills, and the whole listing. */
#include <stdlib.h>

#include "base/memory.h"
#include "report/terminal_tables.h"

enum { MOST_SPILL_ROWS = 4, BAR_COLUMNS = 16 };

/* The instructions of one line of the source, added up. */
typedef struct {
    Position line;
    int instructions, live_registers, joined;
    int spill_stores, spill_loads, spills_in_loops;
} CodeLine;

static int in_source_order(const void *left, const void *right)
{
    return position_compare(((const CodeLine *)left)->line, ((const CodeLine *)right)->line);
}

/* A spill in a loop runs many times. */
static int weight_of(const CodeLine *line)
{
    return line->spill_stores + line->spill_loads + 1000 * line->spills_in_loops;
}

static int most_spills_first(const void *left, const void *right)
{
    int difference = weight_of(right) - weight_of(left);
    return difference ? difference : in_source_order(left, right);
}

static CodeLine *add_up_lines(const MachineCode *code, size_t *count)
{
    CodeLine *lines = NULL;
    *count = 0;
    for (const SassRow *row = code->sass; row < code->sass + code->sass_count; row++) {
        size_t at = 0;
        while (at < *count && lines[at].line != row->line)
            at++;
        CodeLine *line = at < *count ? &lines[at] : APPEND(lines, *count);
        line->line = row->line;
        line->instructions++;
        line->joined += row->joined_from_bytes > 0;
        line->spill_stores += row->is_spill && row->access == ACCESS_LOCAL_STORE;
        line->spill_loads += row->is_spill && row->access == ACCESS_LOCAL_LOAD;
        line->spills_in_loops += row->is_spill && row->is_in_loop;
        if (row->live_registers > line->live_registers)
            line->live_registers = row->live_registers;
    }
    return lines;
}

static void print_source(Position line, int columns, Style style, const Listing *listing,
                         const Terminal *terminal)
{
    Text source = {0};
    if (*position_header(line))
        text_addf(&source, "%.24s: ", position_header(line));
    terminal_quote(&source, headers_line_at(listing->headers, listing->source, line),
                   columns - (int)source.length);
    terminal_print(terminal, style, "%s", line ? text_string(&source) : "(a library's code)");
    text_add(terminal->out, "\n");
    text_free(&source);
}

static void print_spill_lines(const MachineCode *code, bool every_line, const Listing *listing,
                              const Terminal *terminal)
{
    size_t count, spilling = 0;
    CodeLine *lines = add_up_lines(code, &count);
    if (!lines)
        return;
    qsort(lines, count, sizeof *lines, most_spills_first);
    while (spilling < count && weight_of(&lines[spilling]))
        spilling++;
    size_t shown = every_line || spilling <= MOST_SPILL_ROWS + 1 ? spilling : MOST_SPILL_ROWS;
    qsort(lines, shown, sizeof *lines, in_source_order);
    terminal_print(terminal, STYLE_DIM, "  line  stores  loads  in a loop");
    text_add(terminal->out, "\n");
    for (const CodeLine *line = lines; line < lines + shown; line++) {
        text_addf(terminal->out, "  %4.0d%8d%7d", position_line(line->line), line->spill_stores,
                  line->spill_loads);
        terminal_print(terminal, line->spills_in_loops ? STYLE_WARNING : STYLE_PLAIN, "%11d  ",
                       line->spills_in_loops);
        print_source(line->line, TERMINAL_COLUMNS - 34, STYLE_DIM, listing, terminal);
    }
    if (shown < spilling)
        terminal_print(terminal, STYLE_DIM, "  and %zu more lines\n", spilling - shown);
    free(lines);
}

void terminal_code_gap(const char *gap, const Terminal *terminal)
{
    if (!*gap)
        return;
    char *line = text_format("The machine code is left out: %s.", gap);
    terminal_wrap(terminal, STYLE_DIM, 2, line);
    free(line);
}

void terminal_spills(const KernelResult *kernels, size_t count, const char *gap, bool every_line,
                     const Listing *listing, const Terminal *terminal)
{
    bool any = false;
    for (const KernelResult *kernel = kernels; kernel < kernels + count; kernel++) {
        if (!kernel->spill_bytes || !kernel->line || !kernel->threads || !kernel->limit_reason[0])
            continue;
        any = true;
        char *rest = text_format(" of %s, at %d registers. %s", kernel->name, kernel->registers,
                                 kernel->limit_reason);
        text_add(terminal->out, "\n");
        terminal_print(terminal, STYLE_BOLD, "Spills");
        terminal_wrap(terminal, STYLE_DIM, 2, rest);
        free(rest);
        print_spill_lines(&kernel->code, every_line, listing, terminal);
    }
    if (any)
        terminal_code_gap(gap, terminal);
}

/* A full bar is all of the kernel's registers. */
static void print_live(int live, const KernelResult *kernel, const Terminal *terminal)
{
    int most = kernel->registers > live ? kernel->registers : live;
    int filled = most ? (live * BAR_COLUMNS + most - 1) / most : 0;
    text_addf(terminal->out, "%4d ", live);
    terminal_print(terminal, STYLE_DIM, "%-*.*s", BAR_COLUMNS, filled, "################");
}

static void print_summary(const KernelResult *kernel, const Listing *listing,
                          const Terminal *terminal)
{
    size_t count;
    CodeLine *lines = add_up_lines(&kernel->code, &count);
    if (!lines)
        return;
    qsort(lines, count, sizeof *lines, in_source_order);
    terminal_print(terminal, STYLE_DIM,
                   "\n  line  instructions  most live registers   spills  joined");
    text_add(terminal->out, "\n");
    for (const CodeLine *line = lines; line < lines + count; line++) {
        text_addf(terminal->out, "  %4.0d%14d ", position_line(line->line), line->instructions);
        print_live(line->live_registers, kernel, terminal);
        terminal_print(terminal, STYLE_WARNING, "%8.0d", line->spill_stores + line->spill_loads);
        text_addf(terminal->out, "%8.0d  ", line->joined);
        print_source(line->line, TERMINAL_COLUMNS - 60, STYLE_DIM, listing, terminal);
    }
    free(lines);
}

static void print_remark(const SassRow *row, const Terminal *terminal)
{
    bool is_store = row->access == ACCESS_LOCAL_STORE;
    if (row->is_spill)
        terminal_print(terminal, STYLE_WARNING, "<- spill %s", is_store ? "store" : "load");
    else if (row->joined_from_bytes)
        terminal_print(terminal, STYLE_GOOD, "<- joined: %d bytes, not %d", row->bytes,
                       row->joined_from_bytes);
    else
        terminal_print(terminal, STYLE_WARNING, "<- local array");
}

static void print_sass_row(const SassRow *row, const KernelResult *kernel, const Terminal *terminal)
{
    bool has_remark = row->joined_from_bytes || (row->bytes && row->access >= ACCESS_LOCAL_LOAD);
    print_live(row->live_registers, kernel, terminal);
    terminal_print(terminal, STYLE_DIM, " %04x %c ", (unsigned)row->offset,
                   row->is_in_loop ? '|' : ' ');
    text_addf(terminal->out, has_remark ? "%-40s " : "%s", row->text);
    if (has_remark)
        print_remark(row, terminal);
    text_add(terminal->out, "\n");
}

/* A label and a line of the source each stand above the instructions that they apply to. */
static void print_place(const char *label, Position line, Position *current, const Listing *listing,
                        const Terminal *terminal)
{
    if (label)
        text_addf(terminal->out, "%s:\n", label);
    if (line == *current)
        return;
    *current = line;
    text_add(terminal->out, "  ");
    if (line)
        terminal_print(terminal, STYLE_BOLD, "line %d: ", position_line(line));
    print_source(line, TERMINAL_COLUMNS - 14, STYLE_BOLD, listing, terminal);
}

static void print_instructions(const KernelResult *kernel, bool with_ptx, const Listing *listing,
                               const Terminal *terminal)
{
    const MachineCode *code = &kernel->code;
    Position current = -1;
    if (with_ptx || !code->sass_count) {
        terminal_print(terminal, STYLE_DIM, "\nPTX, before registers are handed out:\n");
        for (const PtxRow *row = code->ptx; row < code->ptx + code->ptx_count; row++) {
            print_place(row->label, row->line, &current, listing, terminal);
            text_addf(terminal->out, "      %s\n", row->text);
        }
    }
    if (code->sass_count)
        terminal_print(terminal, STYLE_DIM,
                       "\nSASS, with live registers and offsets. A | marks a loop:\n");
    current = -1;
    for (const SassRow *row = code->sass; row < code->sass + code->sass_count; row++) {
        print_place(row->label, row->line, &current, listing, terminal);
        print_sass_row(row, kernel, terminal);
    }
}

void terminal_machine_code(const KernelResult *kernel, bool with_ptx, const Listing *listing,
                           const Terminal *terminal)
{
    char *rest = text_format(": %d registers, a stack frame of %d bytes and %d bytes of spills. %s",
                             kernel->registers, kernel->stack_bytes, kernel->spill_bytes,
                             kernel->limit_reason);
    text_add(terminal->out, "\n");
    terminal_print(terminal, STYLE_BOLD, "== %s", kernel->name);
    terminal_wrap(terminal, STYLE_PLAIN, 3, rest);
    free(rest);
    print_summary(kernel, listing, terminal);
    print_instructions(kernel, with_ptx, listing, terminal);
}
