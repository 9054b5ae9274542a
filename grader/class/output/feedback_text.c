#include "class/output/feedback_text.h"
#include "report/html/template.h"

#include <inttypes.h>
#include <string.h>

enum { COMMENT_COLUMNS = 94 };

static void add_comment(Text *out, const char *format, ...) PRINTF_LIKE(2);

static void add_comment(Text *out, const char *format, ...)
{
    Text raw = {0}, text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&raw, format, arguments);
    va_end(arguments);
    text_add_printable(&text, text_string(&raw), raw.length);
    for (const char *rest = text_string(&text); *rest;) {
        size_t length = strcspn(rest, "\n");
        const char *gap = length > COMMENT_COLUMNS ? memrchr(rest, ' ', COMMENT_COLUMNS) : NULL;
        length = gap ? (size_t)(gap - rest) : length;
        /* A backslash at the end would make a comment of the next line too. */
        text_addf(out, "//>%s%.*s%s\n", length ? " " : "", (int)length, rest,
                  length && rest[length - 1] == '\\' ? "." : "");
        rest += length + (rest[length] != '\0');
    }
    text_free(&raw);
    text_free(&text);
}

static void add_findings(Text *out, const Result *result, int first_line, int last_line)
{
    for (size_t i = 0; i < result->findings.count; i++) {
        const Finding *finding = &result->findings.items[i];
        if (finding->line >= first_line && finding->line <= last_line)
            add_comment(out, "%s (%s): %s\nHint: %s", severity_names[finding->severity],
                        finding_kinds[finding->id].id, finding->message, finding->hint);
    }
}

static const char *remark_on(const HtmlOptions *options, size_t check)
{
    return options->check_remarks ? options->check_remarks[check] : NULL;
}

static void add_summary(Text *out, const Result *result, const HtmlOptions *options)
{
    Totals totals = result_totals(result);
    add_comment(out, "Feedback on %s: %s. It is in the lines that start like this one.\n\n",
                result->lab, result->title);
    const char *rest = totals.pending > 0 && !options->is_speed_settled
                           ? ", and speed is still to be measured"
                           : "";
    if (options->final_score)
        add_comment(out, "Score: %s%s\n\n", options->final_score, rest);
    else
        add_comment(out, "Score: %g / %g%s\n\n", totals.score, totals.max_score, rest);
    for (size_t i = 0; i < result->check_count; i++) {
        const CheckResult *check = &result->checks[i];
        add_comment(out, "%-8s %5g / %-3g %s%s%s",
                    remark_on(options, i) ? remark_on(options, i)
                                          : check_status_names[check->status],
                    check->score, check->max_score, check->title, *check->detail ? ": " : "",
                    check->detail);
    }
    for (size_t i = 0; i < options->adjustment_count; i++)
        add_comment(out, "%-8s %+5g       %s", options->adjustments[i].what,
                    options->adjustments[i].points, options->adjustments[i].reason);
    if (options->staff_diff)
        add_comment(out, "\nStaff corrected your file before grading it:\n%s", options->staff_diff);
    if (!options->hide_seed)
        add_comment(out, "\nSeed: %" PRIu64, result->seed);
    if (*result->next_step)
        add_comment(out, "\nNext: %s\n\n", result->next_step);
}

void feedback_as_source(const Result *result, const HtmlOptions *options, Text *out)
{
    add_summary(out, result, options);
    add_findings(out, result, 0, 0);
    text_add(out, "\n");
    int line = 0;
    for (const char *rest = result->source ? result->source : ""; *rest;) {
        size_t length = strcspn(rest, "\n");
        text_addf(out, "%.*s\n", (int)length, rest);
        line++;
        add_findings(out, result, line, line);
        rest += length + (rest[length] != '\0');
    }
    add_findings(out, result, line + 1, INT32_MAX);
}

void feedback_as_comment(const Result *result, const HtmlOptions *options, Text *out)
{
    Text words = {0};
    for (size_t i = 0; i < result->check_count; i++) {
        const CheckResult *check = &result->checks[i];
        if (check->status == CHECK_PENDING)
            text_addf(&words, " %s not measured.", check->title);
        else if (remark_on(options, i))
            text_addf(&words, " %s %g/%g, %s.", check->title, check->score, check->max_score,
                      remark_on(options, i));
        else
            text_addf(&words, " %s %g/%g.", check->title, check->score, check->max_score);
    }
    for (size_t i = 0; i < options->adjustment_count; i++) {
        const HtmlAdjustment *change = &options->adjustments[i];
        text_addf(&words, " %s %+g%s%s%s", change->what, change->points,
                  *change->reason ? ": " : "", change->reason,
                  text_ends_with(change->reason, ".") ? "" : ".");
    }
    if (options->adjustment_count && options->final_score)
        text_addf(&words, " Score: %s.", options->final_score);
    if (*result->next_step)
        text_addf(&words, " Next: %s", result->next_step);
    text_add(out, FEEDBACK_COMMENT_START);
    html_escape(out, text_string(&words));
    text_free(&words);
}
