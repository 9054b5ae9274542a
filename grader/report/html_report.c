#include "report/html_report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "report/html/sections.h"

static void add_score(const Result *result, const HtmlOptions *options, Text *out)
{
    const Totals totals = result_totals(result);
    if (options->final_score)
        html_addf(out, "<p class=\"score\">%s</p>\n", options->final_score);
    else if (result_is_graded(result))
        html_addf(out, "<p class=\"score\">%g / %g</p>\n", totals.score, totals.max_score);
    else
        text_add(out, "<p class=\"score\">Not graded</p>\n");
}

static void add_score_bar(Totals totals, const HtmlOptions *options, Text *out)
{
    const double whole = totals.max_score + totals.pending;
    if (whole <= 0)
        return;
    html_addf(out,
              "<div class=\"bar\" aria-hidden=\"true\"><span class=\"good\" style=\"width:%.1f%%\">"
              "</span><span class=\"idle\" style=\"width:%.1f%%\"></span></div>\n"
              "<p class=\"quiet\">The checks gave %g of %g measured points.",
              100 * totals.score / whole, 100 * totals.pending / whole, totals.score,
              totals.max_score);
    if (totals.pending > 0 && !options->is_speed_settled)
        html_addf(out, " Another %g, for speed, are pending: they need right output and a GPU.",
                  totals.pending);
    text_add(out, "</p>\n");
}

static void add_header(const Result *result, const HtmlOptions *options, Text *out)
{
    html_addf(out,
              "<header class=\"top\">\n<div><p class=\"eyebrow\">CUDA Memory Labs · %s</p>\n"
              "<h1>%s</h1>\n",
              result->lab, *result->title ? result->title : result->lab);
    if (options->student)
        html_addf(out, "<p><bdi>%s</bdi></p>", options->student);
    text_add(out, "</div>\n");
    add_score(result, options, out);
    text_add(out, "</header>\n");
    if (result_is_graded(result))
        add_score_bar(result_totals(result), options, out);
}

static void add_callout(Text *out, const char *tone, const char *heading, const char *message)
{
    html_addf(out, "<div class=\"callout%s%s\"><h2>%s</h2><p class=\"message\">%s</p></div>\n",
              *tone ? " " : "", tone, heading, message);
}

static void add_verdict(const Result *result, Text *out)
{
    const Totals totals = result_totals(result);
    if (!result_is_graded(result))
        add_callout(out, "warn", "The grader could not finish. This is not a zero.",
                    result->not_graded_reason);
    else if (*result->next_step)
        add_callout(out, "", "Next step", result->next_step);
    else if (totals.max_score > 0 && totals.score == totals.max_score)
        add_callout(out, "good", "Nothing to fix", "Every measured check has its full points.");
    for (size_t i = 0; i < result->note_count; i++)
        html_addf(out, "<p class=\"quiet message\">Note: %s</p>\n", result->notes[i]);
}

static void add_adjustments(const HtmlOptions *options, Text *out)
{
    if (options->adjustment_count == 0)
        return;
    html_section_begin(out, "adjustments", "Adjustments by the course staff");
    html_table_begin(out, "Adjustments", "What|Reason|>Points");
    for (size_t i = 0; i < options->adjustment_count; i++) {
        const HtmlAdjustment *adjustment = &options->adjustments[i];
        html_addf(out,
                  "<tr><th scope=\"row\">%s</th><td class=\"message\">%s</td>"
                  "<td class=\"number\">%+g</td></tr>\n",
                  adjustment->what, adjustment->reason ? adjustment->reason : "",
                  adjustment->points);
    }
    html_table_end(out);
    html_section_end(out);
}

static void add_listing(Text *out, const char *id, const char *heading, const char *listing)
{
    if (!listing || !*listing)
        return;
    html_section_begin(out, id, heading);
    html_addf(out, "<pre>\n%s</pre>\n", listing);
    html_section_end(out);
}

static void add_footer(const Result *result, const HtmlOptions *options, Text *out)
{
    char seed[24] = "withheld";
    if (!options->hide_seed)
        TEXT_SET(seed, "%" PRIu64, result->seed);
    const char *const facts[][2] = {
        {"File", file_base_name(result->file)},
        {"Device", result->device},
        {"CUDA Toolkit", result->toolkit},
        {"Architecture", result->architecture},
        {"Seed", seed},
        {"Sandbox", result->sandbox},
        {"Grader", result->grader},
    };
    text_add(out, "<footer><dl>\n");
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (*facts[i][1])
            html_addf(out, "<div><dt>%s</dt><dd>%s</dd></div>\n", facts[i][0], facts[i][1]);
    text_add(out, "</dl></footer>\n");
}

void html_report(const Result *result, const HtmlOptions *options, Text *out)
{
    char *title = text_format("%s report%s%s", result->lab, options->student ? ": " : "",
                              options->student ? options->student : "");
    html_begin(out, title);
    free(title);
    add_header(result, options, out);
    add_verdict(result, out);
    add_adjustments(options, out);
    add_listing(out, "correction", "Staff graded a corrected copy, with these changes",
                options->staff_diff);
    html_checks(result, options->check_remarks, out);
    html_findings(result, out);
    html_output(result, out);
    html_banks(result, out);
    html_kernels(result, out);
    html_sweep(result, out);
    html_timings(result, out);
    html_source(result, out);
    char *printed = text_format("What your code printed%s%s", *result->output_case ? " on " : "",
                                result->output_case);
    add_listing(out, "printed", printed, result->output);
    free(printed);
    html_answers(result, out);
    add_footer(result, options, out);
    html_end(out);
}
