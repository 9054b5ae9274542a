#include "report/reports.h"

#include <stdlib.h>
#include <string.h>

#include "report/terminal_tables.h"
#include "report/terminal_trace.h"

enum { MOST_FINDINGS = 3, MOST_PRINTED_LINES = 5 };

static void print_title(const Result *result, const Terminal *terminal)
{
    terminal_print(terminal, STYLE_BOLD, "%s: %s", result->lab, result->title);
    if (result->toolkit[0])
        terminal_print(terminal, STYLE_DIM, "  (CUDA %s, %s, %s)", result->toolkit,
                       result->architecture, result->device);
    text_add(terminal->out, "\n");
}

static void print_check(const CheckResult *check, const Terminal *terminal)
{
    static const struct {
        const char *word;
        Style style;
    } marks[CHECK_STATUS_COUNT] = {
        [CHECK_PASSED] = {"ok", STYLE_GOOD},       [CHECK_PARTIAL] = {"part", STYLE_WARNING},
        [CHECK_FAILED] = {"FAIL", STYLE_BAD},      [CHECK_PENDING] = {"wait", STYLE_DIM},
        [CHECK_NOT_GRADED] = {"?", STYLE_WARNING},
    };
    char score[16] = "-";
    if (check->status < CHECK_PENDING)
        TEXT_SET(score, "%g", check->score);
    terminal_print(terminal, marks[check->status].style, "  %-5s", marks[check->status].word);
    text_addf(terminal->out, "%-29s%6s/%-3g ", check->title, score, check->max_score);
    terminal_wrap(terminal, check->status == CHECK_PASSED ? STYLE_DIM : STYLE_PLAIN, 47,
                  check->detail);
}

/* The same kind on further lines is listed rather than repeated. */
static void print_other_lines(const FindingList *list, size_t first, const Terminal *terminal)
{
    Text lines = {0};
    size_t count = 0;
    for (size_t i = first + 1; i < list->count; i++)
        if (list->items[i].id == list->items[first].id && list->items[i].line)
            text_addf(&lines, "%s%s", count++ ? "," : "",
                      position_words(list->items[i].line).text + strlen("line"));
    if (count) {
        terminal_print(terminal, STYLE_DIM, "  Also on line%s", count > 1 ? "s" : "");
        terminal_wrap(terminal, STYLE_DIM, 2, lines.data);
    }
    text_free(&lines);
}

static bool stands_alone(const Finding *finding)
{
    return !finding->line || finding->id == FINDING_COMPILE_ERROR ||
           finding->id == FINDING_MISSING_ENTRY;
}

static void print_findings(const FindingList *list, const Listing *listing, bool verbose,
                           const Terminal *terminal)
{
    bool is_listed[FINDING_COUNT] = {0};
    int shown = 0, hidden = 0;
    for (size_t i = 0; i < list->count; i++) {
        const Finding *finding = &list->items[i];
        bool grouped = !verbose && !stands_alone(finding);
        if (grouped && is_listed[finding->id])
            continue;
        if (!verbose && shown == MOST_FINDINGS) {
            hidden++;
            continue;
        }
        shown++;
        text_add(terminal->out, "\n");
        terminal_finding(terminal, finding, listing);
        if (grouped)
            print_other_lines(list, i, terminal);
        is_listed[finding->id] |= grouped;
    }
    if (hidden)
        terminal_print(terminal, STYLE_DIM, "\n%d more: VERBOSE=1 (or --verbose) shows %s.\n",
                       hidden, hidden == 1 ? "it" : "them");
}

static void print_printed(const Result *result, bool verbose, const Terminal *terminal)
{
    if (!result->output)
        return;
    terminal_print(terminal, STYLE_BOLD, "\nYour code printed");
    terminal_print(terminal, STYLE_DIM, " on %s\n", result->output_case);
    for (int line = 1;; line++) {
        Text text = {0};
        bool exists = terminal_quote(&text, text_line(result->output, line), TERMINAL_COLUMNS - 4);
        bool fits = verbose || line <= MOST_PRINTED_LINES;
        if (exists)
            text_addf(terminal->out, "  > %s\n", fits ? text_string(&text) : "...");
        text_free(&text);
        if (!exists || !fits)
            return;
    }
}

static void print_timing(const TimingResult *timing, const Terminal *terminal)
{
    if (timing->share <= 0)
        return;
    Text line = {0};
    text_addf(&line, " on %s: %.3f ms, where a copy takes %.3f ms: %.0f%% of its speed.",
              timing->case_name, timing->milliseconds, timing->copy_milliseconds,
              100 * timing->share);
    if (timing->best_share > 0)
        text_addf(&line, " A challenge, without points: the best recorded is %.0f%%, on an %s.",
                  100 * timing->best_share, timing->best_card);
    terminal_print(terminal, STYLE_BOLD, "\nTime");
    terminal_wrap(terminal, STYLE_PLAIN, 2, line.data);
    text_free(&line);
}

static void print_verdict(const Result *result, const Terminal *terminal)
{
    bool has_fault = findings_have_error(&result->findings);
    terminal_print(terminal, result_has_failed(result) ? STYLE_BOLD : STYLE_GOOD, "Case %s: %s",
                   result->own_case.case_name,
                   !result->fingerprint[0]      ? "not run"
                   : !result->own_case_is_right ? "wrong"
                   : has_fault                  ? "the output is right, but there is a fault"
                                                : "right");
    text_add(terminal->out, ". It earns no points.");
}

static void print_score(const Result *result, const Terminal *terminal)
{
    Totals totals = result_totals(result);
    text_add(terminal->out, "\n");
    for (size_t i = 0; i < result->note_count; i++) {
        terminal_print(terminal, STYLE_DIM, "Note: ");
        terminal_wrap(terminal, STYLE_PLAIN, 6, result->notes[i]);
    }
    if (!result_is_graded(result)) {
        terminal_print(terminal, STYLE_WARNING, "Not graded: ");
        terminal_wrap(terminal, STYLE_PLAIN, 2, result->not_graded_reason);
        if (totals.max_score > 0)
            text_addf(terminal->out, "So far: %g / %g, with %g points still open.\n", totals.score,
                      totals.max_score, totals.pending);
        return;
    }
    if (result->own_case.case_name[0])
        print_verdict(result, terminal);
    else
        terminal_print(terminal, totals.score < totals.max_score ? STYLE_BOLD : STYLE_GOOD,
                       "Score: %g / %g", totals.score, totals.max_score);
    if (totals.pending > 0)
        text_addf(terminal->out, ", and %g points for %s are pending", totals.pending,
                  result_pending_for(result));
    text_add(terminal->out, "\n");
    if (result->next_step[0]) {
        terminal_print(terminal, STYLE_BOLD, "Next:  ");
        terminal_wrap(terminal, STYLE_PLAIN, 7, result->next_step);
    }
}

void terminal_report(const Result *result, const char *path, bool verbose, const Terminal *terminal)
{
    Listing listing = {path, result->source, &result->headers};
    print_title(result, terminal);
    /* If nothing ran, a row of zeros would only push the reason off the screen. */
    if (result->fingerprint[0] && result->check_count &&
        (result_is_graded(result) || result_totals(result).max_score > 0)) {
        text_add(terminal->out, "\n");
        for (size_t i = 0; i < result->check_count; i++)
            print_check(&result->checks[i], terminal);
    }
    terminal_kernels(result->kernels, result->kernel_count, terminal);
    if (verbose || !findings_have_error(&result->findings))
        terminal_traffic(result->kernels, result->kernel_count, result->traffic_case, verbose,
                         &listing, terminal);
    terminal_spills(result->kernels, result->kernel_count, result->machine_code_gap, verbose,
                    &listing, terminal);
    terminal_sweep(result, terminal);
    terminal_banks(result, terminal);
    for (size_t i = 0; i < result->timing_count; i++)
        print_timing(&result->timings[i], terminal);
    terminal_lab_estimates(result, terminal);
    print_printed(result, verbose, terminal);
    if (result->own_case.case_name[0])
        terminal_own_case(result, terminal);
    else
        terminal_mismatch(&result->mismatch, terminal);
    if (result->recording_count)
        terminal_trace(terminal, &result->recordings->trace, result->kernels,
                       result->recordings->case_name);
    print_findings(&result->findings, &listing, verbose, terminal);
    print_score(result, terminal);
}

void terminal_brief_report(const Result *result, const char *path, const Terminal *terminal)
{
    print_title(result, terminal);
    for (size_t i = 0; i < result->findings.count; i++)
        terminal_finding_line(terminal, &result->findings.items[i], path);
    print_score(result, terminal);
}
