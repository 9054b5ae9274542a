#include "report/html_report.h"

#include <inttypes.h>

#include "analysis/advice.h"
#include "analysis/coverage.h"
#include "analysis/estimates.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/version.h"
#include "report/html/parts.h"
#include "report/reports.h"

/* A little under 2 MB, since the details keep to their budget only roughly. */
enum { MOST_PAGE_BYTES = 1850000 };

static void add_verdict(Slots *page, const char *tone, const char *heading, const char *message)
{
    Slots *verdict = slots_add(page, "verdict");
    slots_text(verdict, "tone", tone);
    slots_text(verdict, "heading", heading);
    slots_text(verdict, "message", message);
}

static void add_points(Slots *page, const Result *result, const HtmlOptions *options)
{
    const Totals totals = result_totals(result);
    const double whole = totals.max_score + totals.pending;
    Slots *points = slots_add(page, "points");
    slots_set(points, "earned", "%g", totals.score);
    slots_set(points, "measured", "%g", totals.max_score);
    slots_set(points, "earned_percent", "%.1f", 100 * totals.score / whole);
    slots_set(points, "pending_percent", "%.1f", 100 * totals.pending / whole);
    if (totals.pending > 0 && !options->is_speed_settled)
        slots_set(points, "pending", "%g", totals.pending);
    slots_text(points, "pending_for", result_pending_for(result));
    slots_flag(points, "needs_gpu", text_starts_with(result_pending_for(result), "speed"));
}

static void add_score(Slots *page, const Result *result, const HtmlOptions *options)
{
    const Totals totals = result_totals(result);
    const bool is_graded = result_is_graded(result);
    if (options->final_score || !is_graded)
        slots_text(page, "score", options->final_score ? options->final_score : "Not graded");
    else if (*result->own_case.case_name)
        slots_set(page, "score", "Case %s: %s", result->own_case.case_name,
                  result_has_failed(result) ? "fails" : "passes");
    else
        slots_set(page, "score", "%g / %g", totals.score, totals.max_score);
    if (is_graded && totals.max_score + totals.pending > 0)
        add_points(page, result, options);
    if (!is_graded)
        add_verdict(page, "warn", "The grader could not finish. This is not a zero.",
                    result->not_graded_reason);
    else if (*result->next_step)
        add_verdict(page, "", "Next step", result->next_step);
    else if (totals.max_score > 0 && totals.score == totals.max_score)
        add_verdict(page, "good", "Nothing to fix", "Every measured check has its full points.");
}

static void add_staffs_parts(Slots *page, const HtmlOptions *options)
{
    slots_text(page, "student", options->student);
    slots_text(page, "correction", options->staff_diff);
    for (size_t i = 0; i < options->adjustment_count; i++) {
        Slots *row = slots_add(page, "adjustments");
        slots_text(row, "what", options->adjustments[i].what);
        slots_text(row, "reason", options->adjustments[i].reason);
        slots_set(row, "points", "%+g", options->adjustments[i].points);
    }
}

static void add_facts(Slots *page, const Result *result, const char *seed)
{
    const char *const facts[][2] = {
        {"File", file_base_name(result->file)},
        {"Device", result->device},
        {"CUDA Toolkit", result->toolkit},
        {"Architecture", result->architecture},
        {"Seed", seed},
        {"Sandbox", result->sandbox},
        {"Grader", result->grader},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (!*facts[i][1])
            continue;
        Slots *fact = slots_add(page, "facts");
        slots_text(fact, "name", facts[i][0]);
        slots_text(fact, "value", facts[i][1]);
    }
}

/* Adds what labs and programs have in common, and releases the slots. */
static void finish(Slots *page, const Result *result, const RunResult *run,
                   const HtmlOptions *options, Text *out)
{
    slots_text(page, "lab", result->lab);
    slots_text(page, "title", *result->title ? result->title : result->lab);
    for (size_t i = 0; i < result->note_count; i++)
        slots_text(slots_add(page, "notes"), "text", result->notes[i]);
    sections_add(page, result, options->check_remarks);
    listing_add(page, result);
    snapshot_add(page, result, run, options);
    /* The details get the room that the rest leaves. */
    Text rest = {0};
    template_render("report.html", page, &rest);
    details_add(page, result, rest.length < MOST_PAGE_BYTES ? MOST_PAGE_BYTES - rest.length : 0);
    template_render("report.html", page, out);
    text_free(&rest);
    slots_free(page);
}

void html_report(const Result *result, const HtmlOptions *options, Text *out)
{
    Slots *page = slots_new();
    char seed[24] = "withheld";
    if (!options->hide_seed)
        TEXT_SET(seed, "%" PRIu64, result->seed);
    slots_set(page, "page_title", "%s report%s%s", result->lab, options->student ? ": " : "",
              options->student ? options->student : "");
    add_score(page, result, options);
    add_staffs_parts(page, options);
    add_facts(page, result, seed);
    finish(page, result, NULL, options, out);
}

/* True if only part of the program ran. */
static bool add_coverage(Slots *page, const RunResult *run)
{
    Text sample = {0}, stop = {0}, suggestion = {0};
    coverage_describe_sample(run, &sample);
    coverage_describe_stop(run, &stop);
    coverage_suggest(run, &suggestion);
    bool is_sampled = coverage_sampled_launches(run) > 0, is_stopped = stop.length > 0;
    if (is_sampled)
        add_verdict(page, "warn", "Only a sample ran", sample.data);
    if (is_stopped)
        add_verdict(page, "warn", "The run was stopped", stop.data);
    if (suggestion.length)
        slots_text(slots_add(page, "notes"), "text", suggestion.data);
    text_free(&sample);
    text_free(&stop);
    text_free(&suggestion);
    return is_sampled || is_stopped;
}

static void add_group(Slots *row, const RunResult *run, const KernelResult *kernel,
                      const LaunchGroup *group)
{
    Text shape = {0}, which = {0}, excess = {0};
    launch_group_add_shape(group, &shape);
    launch_report_describe(run, kernel, group, &which);
    slots_set(row, "launch", "%s%s", kernel->name, shape.data);
    slots_text(row, "which", which.data);
    Culprit worst = advice_worst_line(&group->lines, 0, ACCESS_KIND_COUNT - 1, advice_excess);
    if (worst.line && advice_excess(&worst.counts) > 0) {
        advice_describe_excess(&excess, &worst);
        slots_set(row, "costliest", "%s: %s", position_words(worst.line).text, excess.data);
    } else if (run->is_simulated) {
        slots_text(row, "costliest", "none above its ideal");
    }
    double seconds = run->is_simulated ? group->estimated_seconds : group->seconds;
    if (seconds > 0)
        slots_text(row, "time", amount_of_seconds(seconds / (double)group->launch_count).text);
    text_free(&shape);
    text_free(&which);
    text_free(&excess);
}

static void add_groups(Slots *page, const RunResult *run)
{
    slots_text(page, "group_time", run->is_simulated ? "Estimated time" : "Time");
    for (size_t i = 0; i < run->kernel_count; i++)
        for (size_t k = 0; k < run->kernels[i].groups.count; k++)
            add_group(slots_add(page, "groups"), run, &run->kernels[i],
                      &run->kernels[i].groups.items[k]);
}

static void add_ending(Slots *page, const RunResult *run)
{
    const Finding *first = run->findings.count ? run->findings.items : NULL;
    char next[400];
    if (run->has_exited)
        slots_set(page, "score", "Exit status %d", run->exit_status);
    else if (findings_find(&run->findings, FINDING_COMPILE_ERROR, -1))
        slots_text(page, "score", "Did not compile");
    else
        slots_text(page, "score", "Did not finish");
    bool is_partial = add_coverage(page, run);
    if (run->status == RUN_NOT_RUN) {
        add_verdict(page, "warn", "labcheck could not run the program", run->reason.message);
    } else if (first) {
        TEXT_SET(next, "%s%s%s. %s", finding_kinds[first->id].title, first->line ? ", " : "",
                 first->line ? position_words(first->line).text : "", first->hint);
        add_verdict(page, "", "Next step", next);
    } else if (run->is_simulated && is_partial) {
        add_verdict(page, "idle", "No findings so far", "The simulator saw no fault in what ran.");
    } else if (run->is_simulated) {
        add_verdict(page, "good", "No findings", "The simulator saw no fault and no waste.");
    } else {
        add_verdict(page, "idle", "Run on a GPU",
                    "A GPU checks no bounds or races and counts no traffic; --device sim does.");
    }
}

/* A run is shown as a result without checks, which borrows all that it points to. */
void html_run_report(const RunResult *run, const HtmlOptions *options, Text *out)
{
    Result result = {.lab = "labcheck run",
                     .grader = LABS_VERSION,
                     .source = (char *)run->source,
                     .headers = run->headers,
                     .findings = run->findings,
                     .kernels = run->kernels,
                     .kernel_count = run->kernel_count,
                     .lines = run->lines,
                     .recordings = &(Recording){.trace = run->trace},
                     .recording_count = run->trace.launch_count > 0};
    TEXT_SET(result.title, "%s", file_base_name(run->file));
    TEXT_SET(result.file, "%s", file_base_name(run->file));
    TEXT_SET(result.toolkit, "%s", run->toolkit);
    TEXT_SET(result.device, "%s", run->device);
    TEXT_SET(result.architecture, "%s", run->architecture ? run->architecture->name : "");
    TEXT_SET(result.machine_code_gap, "%s", run->machine_code_gap);
    Slots *page = slots_new();
    slots_set(page, "page_title", "%s: labcheck run", result.file);
    add_ending(page, run);
    add_groups(page, run);
    add_facts(page, &result, "");
    finish(page, &result, run, options, out);
}
