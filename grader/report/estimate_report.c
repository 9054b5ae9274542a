/* estimate_report.c: estimated times and the memory chart, as text and as JSON. */
#include <math.h>
#include <string.h>

#include "analysis/estimates.h"
#include "base/memory.h"
#include "device/dim3.h"
#include "report/reports.h"

enum { MOST_SHOWN_LAUNCHES = 16, MOST_SHOWN_LINES = 12 };

void json_estimate(Json *json, const Estimate *estimate, const EstimateCard *card)
{
    json_put_string(json, "no_estimate", estimate->obstacle);
    if (estimate->seconds == 0 || estimate->obstacle) {
        json_put_string(json, "estimate", NULL);
        return;
    }
    Text reason = {0};
    estimates_explain(estimate, &reason);
    json_begin_object(json, "estimate");
    json_put_string(json, "card", card->name);
    json_put_boolean(json, "card_measured", card->is_measured);
    json_put_number(json, "seconds", estimate->seconds);
    json_put_number(json, "share_of_copy", estimate->copy_seconds / estimate->seconds);
    json_put_string(json, "limit", limit_ids[estimate->limit]);
    json_put_string(json, "next_limit", limit_ids[estimate->next_limit]);
    json_position(json, "line", estimate->line);
    json_put_string(json, "reason", reason.data);
    json_begin_object(json, "limits");
    for (int limit = 0; limit < LIMIT_COUNT; limit++)
        json_put_number(json, limit_ids[limit], estimate->limit_seconds[limit]);
    json_end(json);
    json_put_count(json, "requests", estimate->requests);
    json_put_count(json, "l1_hit_sectors", estimate_l1_hits(estimate));
    json_put_count(json, "l2_read_sectors", estimate->l2_read_sectors);
    json_put_count(json, "l2_write_sectors", estimate->l2_write_sectors);
    json_put_count(json, "dram_read_bytes", estimate->dram_read_bytes);
    json_put_count(json, "dram_write_bytes", estimate->dram_write_bytes);
    json_put_count(json, "atomic_turns", estimate->atomic_turns);
    json_end(json);
    text_free(&reason);
}

static bool has_counts(const CacheCounts *caches)
{
    return caches->sector_words || caches->l2_sectors || caches->turns;
}

void json_caches(Json *json, const CacheCounts *caches)
{
    if (!has_counts(caches))
        return;
    json_begin_object(json, "caches");
    json_put_count(json, "l2_sectors", caches->l2_sectors);
    json_put_count(json, "dram_read_bytes", caches->dram_read_bytes);
    json_put_count(json, "dram_write_bytes", caches->dram_write_bytes);
    json_put_count(json, "atomic_turns", caches->turns);
    json_end(json);
}

static void print_reason(const Terminal *terminal, int indent, const Estimate *estimate)
{
    Text words = {0};
    estimates_explain(estimate, &words);
    text_addf(terminal->out, "%*s", indent, "");
    terminal_wrap(terminal, STYLE_PLAIN, indent, words.data);
    text_free(&words);
    if (!estimate->requests)
        return;
    text_addf(&words, "%s request%s", amount_of_things((double)estimate->requests).text,
              estimate->requests == 1 ? "" : "s");
    if (estimate->load_sectors)
        text_addf(&words, "; L1: %.0f%% hits",
                  100 * (double)estimate_l1_hits(estimate) / (double)estimate->load_sectors);
    text_addf(&words, "; L2: %s sectors read, %s written; DRAM: %s read, %s written",
              amount_of_things((double)estimate->l2_read_sectors).text,
              amount_of_things((double)estimate->l2_write_sectors).text,
              amount_of_bytes((double)estimate->dram_read_bytes).text,
              amount_of_bytes((double)estimate->dram_write_bytes).text);
    if (estimate->atomic_turns)
        text_addf(&words, "; atomics: %s turns at the busiest place",
                  amount_of_things((double)estimate->atomic_turns).text);
    text_addf(terminal->out, "%*s", indent, "");
    terminal_wrap(terminal, STYLE_DIM, indent, words.data);
    text_free(&words);
}

void json_lab_estimates(Json *json, const Result *result)
{
    json_begin_array(json, "estimates");
    for (size_t i = 0; i < result->estimate_count; i++) {
        const EstimatedTiming *timing = &result->estimates[i];
        json_begin_object(json, NULL);
        json_put_string(json, "check", timing->check);
        json_put_string(json, "case", timing->case_name);
        json_estimate(json, &timing->estimate, &result->card);
        json_put_number(json, "model_seconds", timing->model_seconds);
        json_put_number(json, "best_seconds", timing->best_seconds);
        json_put_number(json, "target_seconds", timing->target_seconds);
        json_begin_array(json, "rungs");
        for (size_t k = 0; k < timing->rung_count; k++) {
            json_begin_object(json, NULL);
            json_one_line(json);
            json_put_string(json, "name", timing->rungs[k].name);
            json_put_number(json, "seconds", timing->rungs[k].seconds);
            json_put_boolean(json, "reached", timing->rungs[k].is_reached);
            json_end(json);
        }
        json_end(json);
        json_end(json);
    }
    json_end(json);
}

static void print_ladder(const Terminal *terminal, const EstimatedTiming *timing)
{
    bool has_next = false;
    for (size_t i = 0; i < timing->rung_count; i++) {
        const struct EstimatedRung *rung = &timing->rungs[i];
        /* The rungs below the model answer's are detours, not goals. */
        bool is_next = !rung->is_reached && !has_next && rung->seconds <= timing->model_seconds;
        has_next |= is_next;
        terminal_print(terminal,
                       rung->is_reached ? STYLE_GOOD
                       : is_next        ? STYLE_BOLD
                                        : STYLE_DIM,
                       "  %-9s%-24s%10s\n",
                       rung->is_reached ? "reached"
                       : is_next        ? "next"
                                        : "",
                       rung->name, amount_of_seconds(rung->seconds).text);
    }
}

void terminal_lab_estimates(const Result *result, const Terminal *terminal)
{
    for (size_t i = 0; i < result->estimate_count; i++) {
        const EstimatedTiming *timing = &result->estimates[i];
        const Estimate *estimate = &timing->estimate;
        Text words = {0};
        text_addf(&words, " on %s, for ", timing->case_name);
        estimates_name_card(&result->card, &words);
        if (estimate->obstacle)
            text_addf(&words, ": no estimate, because %s.", estimate->obstacle);
        else
            text_addf(&words, ": %s, which is %.3g%% of a copy's speed.",
                      amount_of_seconds(estimate->seconds).text,
                      100 * estimate->copy_seconds / estimate->seconds);
        terminal_print(terminal, STYLE_BOLD, "\nEstimated time");
        terminal_wrap(terminal, STYLE_PLAIN, 2, words.data);
        text_free(&words);
        if (!estimate->obstacle)
            print_reason(terminal, 2, estimate);
        if (timing->rung_count)
            terminal_print(terminal, STYLE_BOLD, "Challenges, without points\n");
        print_ladder(terminal, timing);
    }
}

/* Launches of one kernel that would take about equally long. */
typedef struct {
    const RunLaunch *first;
    size_t count;
} LikeTimes;

static bool have_one_shape(const RunLaunch *a, const RunLaunch *b)
{
    return memcmp(&a->grid, &b->grid, sizeof a->grid) == 0 &&
           memcmp(&a->block, &b->block, sizeof a->block) == 0;
}

static bool are_alike(const RunLaunch *a, const RunLaunch *b)
{
    const Estimate *one = &a->estimate, *other = &b->estimate;
    bool is_tiny = one->seconds < 1.1 * one->launch_seconds;
    return (is_tiny || have_one_shape(a, b)) && one->obstacle == other->obstacle &&
           one->limit == other->limit && fabs(one->seconds - other->seconds) <= 0.03 * one->seconds;
}

static bool explains(const RunLaunch *earlier, const RunLaunch *later)
{
    const Estimate *one = &earlier->estimate, *other = &later->estimate;
    return one->limit == other->limit && one->line == other->line &&
           other->seconds < 4 * one->seconds && one->seconds < 4 * other->seconds;
}

/* A limit is explained once. Later launches of about that length only name it. */
static void print_times(const Terminal *terminal, const RunResult *result, const LikeTimes *all,
                        const LikeTimes *times)
{
    const RunLaunch *launch = times->first;
    const Estimate *estimate = &launch->estimate;
    const KernelResult *kernel = &result->kernels[launch->kernel];
    bool is_explained = false;
    for (const LikeTimes *earlier = all; earlier < times; earlier++)
        is_explained |= explains(earlier->first, launch);
    Text words = {0};
    if (times > all && have_one_shape(times[-1].first, launch)) {
        text_add(&words, "the same");
    } else {
        launch_report_name(kernel, &words);
        text_addf(&words, "<<<%s, %s>>>", dim3_size_text(launch->grid).text,
                  dim3_size_text(launch->block).text);
    }
    if (times->count < kernel->launch_count)
        text_addf(&words, ", launch %td", launch - result->launches + 1);
    if (times->count > 1 && times->count < kernel->launch_count)
        text_addf(&words, " and %zu like it", times->count - 1);
    else if (times->count > 1)
        text_addf(&words, ", each of %zu launches", times->count);
    if (estimate->seconds == 0)
        text_addf(&words, ": no estimate, because %s",
                  estimate->obstacle ? estimate->obstacle : "it did not start");
    else
        text_addf(&words, ": %s", amount_of_seconds(estimate->seconds).text);
    if (estimate->seconds > 2 * estimate->launch_seconds)
        text_addf(&words, ", %.3g%% of a copy's speed",
                  100 * estimate->copy_seconds / estimate->seconds);
    if (is_explained)
        text_addf(&words, "; limit: %s", limit_names[estimate->limit]);
    text_add(terminal->out, "  ");
    terminal_wrap(terminal, STYLE_BOLD, 4, words.data);
    text_free(&words);
    if (estimate->seconds > 0 && !is_explained)
        print_reason(terminal, 4, estimate);
}

static void print_launches(const Terminal *terminal, const RunResult *result, size_t kernel)
{
    LikeTimes all[MOST_SHOWN_LAUNCHES];
    size_t count = 0, left_out = 0;
    for (const RunLaunch *launch = result->launches;
         launch < result->launches + result->launch_count; launch++) {
        if (launch->kernel != kernel)
            continue;
        size_t at = 0;
        while (at < count && !are_alike(all[at].first, launch))
            at++;
        if (at == count && at < COUNT_OF(all))
            all[count++] = (LikeTimes){launch, 0};
        (*(at < count ? &all[at].count : &left_out))++;
    }
    for (size_t i = 0; i < count; i++)
        print_times(terminal, result, all, &all[i]);
    if (left_out)
        terminal_print(terminal, STYLE_DIM, "  --json has its %zu other launches.\n", left_out);
}

static void print_line(const Terminal *terminal, Position line, AccessKind kind,
                       const AccessCounts *counts, const LaunchGroup *named)
{
    const CacheCounts *caches = &counts->caches;
    Amount hits = {""}, name;
    if (kind == ACCESS_GLOBAL_LOAD || kind == ACCESS_LOCAL_LOAD)
        TEXT_SET(hits.text, "%.0f%%",
                 fmax(100 - 100 * (double)caches->l2_sectors / (double)counts->cost, 0));
    TEXT_SET(name.text, "%s", access_ids[kind]);
    *strchr(name.text, '_') = ' ';
    text_addf(terminal->out, "  %-16s %-13s %8s %11s %10s %13s", position_words(line).text,
              name.text, hits.text, amount_of_things((double)caches->l2_sectors).text,
              amount_of_bytes((double)caches->dram_read_bytes).text,
              amount_of_bytes((double)caches->dram_write_bytes).text);
    if (named)
        text_addf(terminal->out, "  %slaunch %zu", named->launch_count > 1 ? "from " : "",
                  named->launches[0]);
    if (2 * caches->turns >= 3 * counts->requests)
        text_addf(terminal->out, "%s%.3g turns a request", named ? "\n    " : "  ",
                  (double)caches->turns / (double)counts->requests);
    text_add(terminal->out, "\n");
}

/* `rows` counts those of all groups so far. */
static void print_group(const Terminal *terminal, const RunResult *result, const LaunchGroup *group,
                        size_t *rows)
{
    const LineTable *lines = &group->lines;
    for (const LineTraffic *line = lines->items; line < lines->items + lines->count; line++) {
        for (AccessKind kind = 0; line->line && kind < ACCESS_KIND_COUNT; kind++) {
            const AccessCounts *counts = &line->traffic.access[kind];
            if (!has_counts(&counts->caches) || ++*rows > MOST_SHOWN_LINES)
                continue;
            if (*rows == 1)
                terminal_print(terminal, STYLE_BOLD, "\n%-32s %8s %11s %10s %13s\n",
                               "Caches, estimated", "L1 hits", "L2 sectors", "DRAM read",
                               "DRAM written");
            print_line(terminal, line->line, kind, counts,
                       group->launch_count < result->launch_count ? group : NULL);
        }
    }
}

/* Of each kernel, the first group and the one whose launches take clearly longest. */
static void print_caches(const Terminal *terminal, const RunResult *result)
{
    size_t rows = 0;
    for (const KernelResult *kernel = result->kernels;
         kernel < result->kernels + result->kernel_count; kernel++) {
        const LaunchGroup *groups = kernel->groups.items;
        size_t slowest = 0;
        for (size_t k = 1; k < kernel->groups.count; k++)
            slowest =
                groups[k].longest.seconds > 1.03 * groups[slowest].longest.seconds ? k : slowest;
        for (size_t k = 0; k < kernel->groups.count; k++)
            if (k == 0 || k == slowest)
                print_group(terminal, result, &groups[k], &rows);
    }
    if (rows > MOST_SHOWN_LINES)
        terminal_print(terminal, STYLE_DIM, "  --json has the %zu other rows.\n",
                       rows - MOST_SHOWN_LINES);
}

void terminal_run_estimates(const RunResult *result, const Terminal *terminal)
{
    print_caches(terminal, result);
    terminal_print(terminal, STYLE_BOLD, "\nTime, estimated\n");
    for (size_t i = 0; i < result->kernel_count; i++)
        if (result->kernels[i].launch_count)
            print_launches(terminal, result, i);
}
