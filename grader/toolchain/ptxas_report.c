/* ptxas info    : Compiling entry function 'k' for 'sm_90'
 * ptxas info    : Function properties for k
 *     64 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
 * ptxas info    : Used 26 registers, used 1 barriers, 256 bytes smem
 * ptxas info    : Function properties for helper
 *     24 bytes stack frame, 20 bytes spill stores, 20 bytes spill loads
 *
 * A function that was not inlined follows each kernel that calls it, and counts toward it. */
#include "toolchain/readers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/words.h"

#define INFO "ptxas info    : "
#define ENTRY INFO "Compiling entry function '"
#define FRAME " bytes stack frame"

enum { LARGEST_FIGURE = 1 << 30 };

typedef enum { WANT_KERNEL, WANT_FRAME, WANT_REGISTERS, WANT_CALLEES } Stage;

static bool is_frame_line(const char *line)
{
    const char *figure = line + strspn(line, " ");
    return figure > line && text_starts_with(figure + strspn(figure, "0123456789"), FRAME);
}

bool ptxas_report_is_bare(const char *text)
{
    Words lines = {0};
    words_split(&lines, text, "\n");
    bool bare = true;
    for (size_t i = 0; i < lines.count; i++)
        bare &= text_starts_with(lines.items[i], INFO) || is_frame_line(lines.items[i]);
    words_free(&lines);
    return bare;
}

/* Adds the number before the unit. ptxas leaves out some figures when they are 0. */
static void add_figure(int *sum, const char *line, const char *unit)
{
    const char *digits = strstr(line, unit);
    while (digits && digits > line && isdigit((unsigned char)digits[-1]))
        digits--;
    unsigned long figure =
        digits && isdigit((unsigned char)*digits) ? strtoul(digits, NULL, 10) : 0;
    *sum = figure < (unsigned long)(LARGEST_FIGURE - *sum) ? *sum + (int)figure : LARGEST_FIGURE;
}

static bool begin_kernel(const char *symbol_start, Assembly *assembly)
{
    char *symbol = memory_copy(symbol_start, strcspn(symbol_start, "'"));
    bool is_new = !assembly_find(assembly, symbol);
    KernelResources *kernel = APPEND(assembly->kernels, assembly->kernel_count);
    kernel->symbol = symbol;
    TEXT_SET(kernel->name, "%s", symbol);
    return is_new;
}

/* False if the line is out of turn. */
static bool read_line(const char *line, Stage *stage, Assembly *assembly)
{
    if (text_starts_with(line, ENTRY)) {
        bool in_turn = *stage == WANT_KERNEL || *stage == WANT_CALLEES;
        *stage = WANT_FRAME;
        return in_turn && begin_kernel(line + strlen(ENTRY), assembly);
    }
    if (*stage == WANT_KERNEL)
        return true;
    KernelResources *kernel = &assembly->kernels[assembly->kernel_count - 1];
    if (is_frame_line(line)) {
        add_figure(&kernel->stack_bytes, line, FRAME);
        add_figure(&kernel->spill_store_bytes, line, " bytes spill stores");
        add_figure(&kernel->spill_load_bytes, line, " bytes spill loads");
        if (*stage == WANT_REGISTERS)
            return false;
        *stage = *stage == WANT_FRAME ? WANT_REGISTERS : *stage;
    } else if (text_starts_with(line, INFO "Used ")) {
        add_figure(&kernel->registers, line, " registers");
        add_figure(&kernel->shared_bytes, line, " bytes smem");
        if (*stage != WANT_REGISTERS)
            return false;
        *stage = WANT_CALLEES;
    }
    return true;
}

bool ptxas_report_read(const char *text, Assembly *assembly, Error *error)
{
    Words lines = {0};
    words_split(&lines, text, "\n");
    Stage stage = WANT_KERNEL;
    bool understood = true;
    for (size_t i = 0; understood && i < lines.count; i++)
        understood = read_line(lines.items[i], &stage, assembly);
    words_free(&lines);
    return (understood && (stage == WANT_KERNEL || stage == WANT_CALLEES)) ||
           FAIL(error, "ptxas's report is not in the form that this grader knows");
}
