/* run_terminal.c: a run as text: ptxas's figures, each kernel's lines, then the findings. */
#include "analysis/coverage.h"
#include "analysis/estimates.h"
#include "report/reports.h"
#include "report/terminal_tables.h"
#include "report/terminal_trace.h"

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void print_origin_of_times(const Terminal *terminal, const RunResult *result)
{
    size_t unknown = 0;
    for (size_t i = 0; i < result->launch_count; i++)
        unknown += result->launches[i].estimate.seconds == 0;
    Text words = {0};
    if (*result->card.name && (result->launch_count > 0 || result->has_read_event_times)) {
        text_add(&words, result->has_read_event_times
                             ? "The program's event times, and those below, are estimates for "
                             : "Times are estimates for ");
        estimates_name_card(&result->card, &words);
        text_add(&words, ". ");
    }
    if (result->is_simulated && result->has_read_event_times && unknown)
        text_addf(&words, "The event times leave out %zu launch%s with no estimate.", unknown,
                  unknown == 1 ? "" : "es");
    if (words.length)
        terminal_wrap(terminal, result->has_read_event_times ? STYLE_WARNING : STYLE_DIM, 0,
                      text_trim(words.data));
    text_free(&words);
}

static void print_paragraph(const Terminal *terminal, Style style, const RunResult *result,
                            void (*describe)(const RunResult *, Text *))
{
    Text words = {0};
    describe(result, &words);
    if (words.length)
        terminal_wrap(terminal, style, 0, words.data);
    text_free(&words);
}

static void print_ending(const Terminal *terminal, const RunResult *result)
{
    size_t counts[SEVERITY_NOTE + 1] = {0};
    for (size_t i = 0; i < result->findings.count; i++)
        counts[result->findings.items[i].severity]++;
    Style style = result->status == RUN_SUCCEEDED    ? STYLE_GOOD
                  : result->status == RUN_INCOMPLETE ? STYLE_WARNING
                                                     : STYLE_BAD;
    if (result->has_exited)
        terminal_print(terminal, style, "The program exited with status %d", result->exit_status);
    else if (findings_find(&result->findings, FINDING_COMPILE_ERROR, -1))
        terminal_print(terminal, style, "The program did not compile");
    else
        terminal_print(terminal, style, "The program did not run to its end");
    if (result->status == RUN_INCOMPLETE && result->stop.cause == STOP_NONE)
        terminal_print(terminal, style, ", perhaps because of the sample");
    terminal_print(terminal, style, "; %zu error%s, %zu warning%s.\n", counts[SEVERITY_ERROR],
                   plural(counts[SEVERITY_ERROR]), counts[SEVERITY_WARNING],
                   plural(counts[SEVERITY_WARNING]));
}

void run_terminal_report(const RunResult *result, const Terminal *terminal)
{
    terminal_print(terminal, STYLE_BOLD, "\n== %s on the %s", result->file, result->device);
    terminal_print(terminal, STYLE_PLAIN, " (%s, CUDA %s)\n", result->architecture->name,
                   result->toolkit);
    print_origin_of_times(terminal, result);
    Listing listing = {result->file, result->source, &result->headers};
    terminal_kernels(result->kernels, result->kernel_count, terminal);
    if (result->is_simulated && result->launch_count > 0)
        terminal_launch_traffic(result, &listing, terminal);
    terminal_spills(result->kernels, result->kernel_count, result->machine_code_gap, true, &listing,
                    terminal);
    if (!result->is_simulated && result->launch_count > 0)
        terminal_launch_times(result, terminal);
    if (*result->card.name && result->launch_count > 0)
        terminal_run_estimates(result, terminal);
    terminal_trace(terminal, &result->trace, result->kernels, "");
    for (size_t i = 0; i < result->findings.count; i++) {
        text_add(terminal->out, "\n");
        terminal_finding(terminal, &result->findings.items[i], &listing);
    }
    text_add(terminal->out, "\n");
    if (!result->is_simulated && result->launch_count > 0)
        terminal_wrap(terminal, STYLE_DIM, 0,
                      "A GPU checks no bounds or races and counts no traffic; --device sim does.");
    print_paragraph(terminal, STYLE_WARNING, result, coverage_describe_sample);
    print_paragraph(terminal, STYLE_WARNING, result, coverage_describe_stop);
    print_paragraph(terminal, STYLE_PLAIN, result, coverage_suggest);
    print_ending(terminal, result);
}
