/* launch_report.c: a run's groups of like launches, as text. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/advice.h"
#include "analysis/coverage.h"
#include "base/memory.h"
#include "report/reports.h"
#include "report/terminal_tables.h"

enum { MOST_LATER_ROWS = 4 }; /* for each of a kernel's groups but its first */

void launch_report_name(const KernelResult *kernel, Text *out)
{
    enum { SHORT_NAME = 50, MOST_COLUMNS = 80 };
    const char *name = kernel->name;
    size_t length = strlen(name), shown = length;
    if (!kernel->line && length > SHORT_NAME)
        shown = strcspn(name, "<");
    shown = shown < MOST_COLUMNS ? shown : MOST_COLUMNS;
    text_add_bytes(out, name, shown);
    if (shown < length)
        text_add(out, name[shown] == '<' ? "<...>" : "...");
}

static void describe_basis(const RunResult *result, const LaunchGroup *group, Text *out)
{
    const RunLaunch *first = &result->launches[group->launches[0] - 1];
    static const char *const words[] = {
        [BASIS_UNFINISHED] = "unfinished",
        [BASIS_SAMPLE] = "sampled",
        [BASIS_GUESS] = "unreliable: its addresses rest on missing values",
    };
    if (group->basis != BASIS_WHOLE)
        text_addf(out, ", %s", words[group->basis]);
    if (result->is_simulated && group->launch_count == 1 &&
        first->blocks_run < coverage_blocks(first))
        text_addf(out, " (%" PRIu64 " of %" PRIu64 " blocks)", first->blocks_run,
                  coverage_blocks(first));
}

void launch_report_describe(const RunResult *result, const KernelResult *kernel,
                            const LaunchGroup *group, Text *out)
{
    if (kernel->groups.count > 1)
        launch_group_add_numbers(group, out);
    else
        text_addf(out, "%zu launch%s", group->launch_count, group->launch_count == 1 ? "" : "es");
    if (group->is_mixed)
        text_add(out, ", not all alike");
    if (launch_shape_threads(group->most) == 1)
        text_add(out, ", with a single thread");
    describe_basis(result, group, out);
}

static void print_heading(const RunResult *result, const KernelResult *kernel,
                          const LaunchGroup *group, const char *ending, const Terminal *terminal)
{
    Text rest = {0};
    launch_group_add_shape(group, &rest);
    text_add(&rest, ": ");
    launch_report_describe(result, kernel, group, &rest);
    text_add(&rest, ending);
    text_add(terminal->out, "  ");
    launch_report_name(kernel, terminal->out);
    terminal_wrap(terminal, STYLE_DIM, 4, rest.data);
    text_free(&rest);
}

static size_t count_accesses(const LineTable *lines)
{
    size_t count = 0;
    for (size_t i = 0; i < lines->count; i++)
        for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
            count += lines->items[i].traffic.access[kind].requests > 0;
    return count;
}

/* The accesses for which a request costs something else than in `first`. Free the items. */
static LineTable differing_accesses(const LineTable *lines, const LineTable *first)
{
    LineTable found = {0};
    for (size_t i = 0; i < lines->count; i++) {
        const Traffic *before = traffic_find_line(first, lines->items[i].line);
        Traffic differing = {0};
        for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
            const AccessCounts *counts = &lines->items[i].traffic.access[kind];
            if (!before || !launch_accesses_are_alike(counts, &before->access[kind]))
                differing.access[kind] = *counts;
        }
        traffic_add_line(&found, lines->items[i].line, &differing);
    }
    return found;
}

static double thrift(const AccessCounts *counts)
{
    return -advice_excess(counts) - 0.001 * (double)counts->requests;
}

/* Returns how many it has dropped. */
static size_t keep_costliest(const LineTable *lines)
{
    size_t dropped = 0;
    for (; count_accesses(lines) > MOST_LATER_ROWS; dropped++) {
        Culprit least = advice_worst_line(lines, 0, ACCESS_KIND_COUNT - 1, thrift);
        for (size_t i = 0; i < lines->count; i++)
            if (lines->items[i].line == least.line)
                lines->items[i].traffic.access[least.kind] = (AccessCounts){0};
    }
    return dropped;
}

static double lanes_of_a_warp(LaunchShape shape)
{
    double threads = (double)shape.block.x * shape.block.y * shape.block.z;
    return threads / ceil(threads / ARCHITECTURE_WARP_THREADS);
}

static void print_later_rows(const LaunchGroup *group, const LaunchGroup *first,
                             const Listing *listing, const Terminal *terminal)
{
    LineTable rows = differing_accesses(&group->lines, &first->lines);
    size_t differing = count_accesses(&rows), dropped = keep_costliest(&rows);
    terminal_traffic_rows(&rows, 0, listing, terminal);
    if (dropped)
        terminal_print(terminal, STYLE_DIM, "%8s--json has %zu more that differ from launch %zu.\n",
                       "", dropped, first->launches[0]);
    else if (differing < count_accesses(&group->lines))
        terminal_print(terminal, STYLE_DIM, "%8s%s requests cost as in launch %zu.\n", "",
                       differing ? "Its other" : "Its", first->launches[0]);
    free(rows.items);
}

void terminal_launch_traffic(const RunResult *result, const Listing *listing,
                             const Terminal *terminal)
{
    terminal_traffic_heading("Traffic", "", terminal);
    for (size_t i = 0; i < result->kernel_count; i++) {
        const KernelResult *kernel = &result->kernels[i];
        for (size_t k = 0; k < kernel->groups.count; k++) {
            const LaunchGroup *group = &kernel->groups.items[k];
            char ending[64];
            TEXT_SET(ending, ", %" PRIu64 " warp instructions", group->warp_instructions);
            print_heading(result, kernel, group, ending, terminal);
            if (k > 0 && count_accesses(&group->lines) > MOST_LATER_ROWS)
                print_later_rows(group, kernel->groups.items, listing, terminal);
            else
                terminal_traffic_rows(&group->lines, k ? 0 : lanes_of_a_warp(group->least), listing,
                                      terminal);
        }
    }
}

void terminal_launch_times(const RunResult *result, const Terminal *terminal)
{
    terminal_print(terminal, STYLE_BOLD, "\nTime on the card\n");
    for (size_t i = 0; i < result->kernel_count; i++) {
        const KernelResult *kernel = &result->kernels[i];
        for (size_t k = 0; k < kernel->groups.count; k++) {
            char ending[64];
            TEXT_SET(ending, ", %.3f milliseconds", 1e3 * kernel->groups.items[k].seconds);
            print_heading(result, kernel, &kernel->groups.items[k], ending, terminal);
        }
    }
}
