/* terminal_progress.c: what an edit changed, and where each lab stands. */
#include <math.h>
#include <string.h>

#include "report/reports.h"

static void print_change(const Terminal *terminal, bool is_better, const char *what, double before,
                         double after)
{
    if (before == after)
        return;
    text_addf(terminal->out, "  %s: ", what);
    terminal_print(terminal, is_better ? STYLE_GOOD : STYLE_WARNING, "%.15g -> %.15g", before,
                   after);
    text_add(terminal->out, "\n");
}

static void print_checks(const Result *before, const Result *after, const Terminal *terminal)
{
    double old = result_totals(before).score, new = result_totals(after).score;
    print_change(terminal, new > old, "Score", old, new);
    for (const CheckResult *check = after->checks; check < after->checks + after->check_count;
         check++) {
        const CheckResult *earlier = result_find_check(before, check->id);
        if (earlier)
            print_change(terminal, check->score > earlier->score, check->title, earlier->score,
                         check->score);
    }
}

/* An edit moves lines, so findings are compared by their kind alone. */
static void print_findings_only_in(const Result *one, const Result *other, const char *word,
                                   Style style, const Terminal *terminal)
{
    for (FindingId id = 0; id < FINDING_COUNT; id++) {
        if (!findings_find(&one->findings, id, -1) || findings_find(&other->findings, id, -1))
            continue;
        terminal_print(terminal, style, "  %s:", word);
        text_addf(terminal->out, " %s [%s]\n", finding_kinds[id].title, finding_kinds[id].id);
    }
}

static void print_less_is_better(const Terminal *terminal, const char *whose, const char *what,
                                 double before, double after)
{
    char title[96];
    TEXT_SET(title, "%.40s, %s", whose, what);
    print_change(terminal, after < before, title, before, after);
}

static void print_kernel(const KernelResult *old, const KernelResult *new, const Terminal *terminal)
{
    print_less_is_better(terminal, new->name, "registers", old->registers, new->registers);
    print_less_is_better(terminal, new->name, "stack bytes", old->stack_bytes, new->stack_bytes);
    print_less_is_better(terminal, new->name, "spill bytes", old->spill_bytes, new->spill_bytes);
}

static double cost_of(const LineTable *lines, AccessKind kind)
{
    uint64_t cost = 0;
    for (size_t i = 0; i < lines->count; i++)
        cost += lines->items[i].traffic.access[kind].cost;
    return (double)cost;
}

/* Of all kernels together, since an edit may rename one or split it. */
static void print_traffic(const Result *before, const Result *after, const Terminal *terminal)
{
    if (strcmp(before->traffic_case, after->traffic_case) != 0)
        return;
    for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
        char what[48];
        TEXT_SET(what, "%s %s", access_ids[kind], access_units[kind]);
        *strchr(what, '_') = ' ';
        print_less_is_better(terminal, "Traffic", what, cost_of(&before->lines, kind),
                             cost_of(&after->lines, kind));
    }
}

void terminal_changes(const Result *before, const Result *after, const Terminal *terminal)
{
    terminal_print(terminal, STYLE_BOLD, "\nSince the last run");
    text_add(terminal->out, "\n");
    const size_t start = terminal->out->length;
    print_checks(before, after, terminal);
    if (before->own_case_is_right != after->own_case_is_right)
        text_addf(terminal->out, "  The output is now %s.\n",
                  after->own_case_is_right ? "right" : "wrong");
    print_findings_only_in(before, after, "Gone", STYLE_GOOD, terminal);
    print_findings_only_in(after, before, "New", STYLE_BAD, terminal);
    for (size_t i = 0; i < after->kernel_count; i++)
        for (size_t k = 0; k < before->kernel_count; k++)
            if (strcmp(after->kernels[i].name, before->kernels[k].name) == 0)
                print_kernel(&before->kernels[k], &after->kernels[i], terminal);
    print_traffic(before, after, terminal);
    for (size_t i = 0; i < before->estimate_count && i < after->estimate_count; i++) {
        double old = before->estimates[i].estimate.seconds,
               new = after->estimates[i].estimate.seconds;
        if (old > 0 && new > 0)
            print_less_is_better(terminal, "Estimated time", "microseconds", round(1e6 * old),
                                 round(1e6 * new));
    }
    if (terminal->out->length == start)
        text_addf(terminal->out, "  %s\n",
                  strcmp(before->fingerprint, after->fingerprint) == 0
                      ? "Nothing: the kernels compile to the same code."
                      : "The same points, kinds of finding and counts.");
}

void terminal_status(const Result *result, const Terminal *terminal)
{
    enum { BAR_COLUMNS = 20 };
    const Totals totals = result_totals(result);
    terminal_print(terminal, STYLE_BOLD, "%-6s", result->lab);
    text_addf(terminal->out, "%-36s", result->title);
    if (!result_is_graded(result)) {
        terminal_print(terminal, STYLE_WARNING, "not graded\n      ");
        terminal_wrap(terminal, STYLE_DIM, 6, result->not_graded_reason);
        return;
    }
    const int filled =
        totals.max_score > 0 ? (int)(BAR_COLUMNS * totals.score / totals.max_score) : 0;
    terminal_print(terminal, result_has_failed(result) ? STYLE_PLAIN : STYLE_GOOD,
                   "[%-*.*s] %5g / %g", BAR_COLUMNS, filled, "####################", totals.score,
                   totals.max_score);
    if (totals.pending > 0)
        terminal_print(terminal, STYLE_DIM, ", and %g for %s", totals.pending,
                       result_pending_for(result));
    text_add(terminal->out, "\n");
    if (result->next_step[0]) {
        terminal_print(terminal, STYLE_DIM, "      Next: ");
        terminal_wrap(terminal, STYLE_DIM, 12, result->next_step);
    }
}
