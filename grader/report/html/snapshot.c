/* snapshot.c: the part of a page's data that a later page can be compared with.
 *
 * A page's snapshot starts with MARK and a hash of its source. It runs up to the next "<", since
 * slots_json leaves none inside. The element on the next line holds the earlier result. So a later
 * page can take either over without reading JSON. */
#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "report/html/parts.h"
#include "report/reports.h"

#define MARK "{\"snapshot\": \""

enum { HASH_DIGITS = 16, MOST_LAUNCHES = 100, MOST_EARLIER_BYTES = 600000 };

typedef struct {
    const TraceStep *step;
    const TraceLaunch *launch;
    double waste;
} Worst;

static void find_worst(Worst *worst, const TraceLaunch *launch, const TraceBlock *block,
                       AccessKind first_kind)
{
    for (const TraceStep *step = block->steps; step < block->steps + block->step_count; step++) {
        const double waste = step->cost - step->ideal + __builtin_popcount(step->lanes) / 64.0;
        if (step->kind == STEP_ACCESS && step->joined_requests &&
            (step->access == first_kind || step->access == first_kind + 1) && waste > worst->waste)
            *worst = (Worst){step, launch, waste};
    }
}

/* The load or store in that space which costs most above its ideal. */
static bool put_worst(Json *json, const char *key, const Result *result, AccessKind load)
{
    Worst worst = {0};
    for (size_t i = 0; i < result->recording_count; i++) {
        const Trace *trace = &result->recordings[i].trace;
        for (size_t k = 0; k < trace->launch_count; k++)
            for (size_t b = 0; b < trace->launches[k].block_count; b++)
                find_worst(&worst, &trace->launches[k], &trace->launches[k].blocks[b], load);
    }
    if (!worst.step)
        return false;
    json_begin_object(json, key);
    steps_put_arrays(json, worst.launch->arrays, worst.launch->array_count);
    steps_put_step(json, "step", worst.step, worst.launch->arrays);
    json_end(json);
    return true;
}

/* A stored result has no recordings, but it keeps this one access. */
static void put_bank_access(Json *json, const BankAccess *access)
{
    const TraceArray array = {"shared", PTX_SHARED, .element_bytes = 4};
    TraceStep step = {.line = access->line,
                      .finding = TRACE_NONE,
                      .race = TRACE_NONE,
                      .access = access->is_store ? ACCESS_SHARED_STORE : ACCESS_SHARED_LOAD,
                      .bytes = access->bytes_per_lane,
                      .cost = access->wavefronts,
                      .ideal = access->ideal,
                      .joined_requests = 1,
                      .joined_bytes = access->bytes_per_lane};
    for (int lane = 0; lane < TRACE_LANES; lane++) {
        step.lanes |= (uint32_t)(access->offsets[lane] >= 0) << lane;
        step.offsets[lane] = access->offsets[lane];
    }
    json_begin_object(json, "worst_shared");
    steps_put_arrays(json, &array, 1);
    steps_put_step(json, "step", &step, &array);
    json_end(json);
}

static void put_reports(Json *json, const Result *result, const RunResult *run, bool hides_seed)
{
    Result shown = *result;
    shown.seed = hides_seed ? 0 : shown.seed;
    shown.pictures = (Pictures){0};
    shown.headers = (Headers){0};
    if (shown.source && strlen(shown.source) > PAGE_MOST_SOURCE_BYTES)
        shown.source = NULL;
    Text text = {0};
    json_report(&shown, &text);
    json_put_written(json, "result", text.data);
    text_free(&text);
    if (!run)
        return;
    RunResult start = *run;
    TEXT_SET(start.file, "%s", result->file);
    run_json_start(&start, MOST_LAUNCHES, &text);
    json_put_written(json, "run", text.data);
    json_put_count(json, "launch_count", run->launch_count);
    text_free(&text);
}

static uint64_t hash_of_source(const Result *result)
{
    const char *source = result->source ? result->source : "";
    uint64_t hash = hash_bytes(HASH_START, source, strlen(source));
    for (size_t i = 0; i < result->headers.count; i++)
        hash =
            hash_bytes(hash, result->headers.items[i].text, strlen(result->headers.items[i].text));
    return hash;
}

/* Where a result starts that --json wrote, perhaps after a byte order mark; else NULL. */
static const char *as_result(const char *text)
{
    text += text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    text += strspn(text, " \t\r\n");
    return *text == '{' && strstr(text, "\"format\"") && strstr(text, "\"findings\"") ? text : NULL;
}

bool html_holds_result(const char *text)
{
    return as_result(text) || strstr(text, MARK);
}

static void add_earlier(Slots *page, const char *file, const Text *own)
{
    const char *start = as_result(file);
    size_t length = start ? strlen(start) : 0;
    if (!start) {
        start = strstr(file, MARK);
        if (start && strncmp(start, own->data, strlen(MARK) + HASH_DIGITS) == 0) {
            start += strcspn(start, "<");  /* the end of its element */
            start += strcspn(start, "\n"); /* the line of the next */
            start += strcspn(start, ">");
            start += *start != '\0';
        }
        length = start ? strcspn(start, "<") : 0;
    }
    Text earlier = {0};
    if (length > MOST_EARLIER_BYTES)
        slots_text(slots_add(page, "notes"), "text",
                   "The earlier result is too large to keep in this page. Open it in the view "
                   "\"Before and after\".");
    else if (length)
        text_add_bytes(&earlier, start, length);
    slots_json(page, "earlier", &earlier);
    text_free(&earlier);
}

void snapshot_add(Slots *page, const Result *result, const RunResult *run,
                  const HtmlOptions *options)
{
    Text text = {0};
    Json json = {.out = &text};
    char hash[HASH_DIGITS + 1];
    TEXT_SET(hash, "%016" PRIx64, hash_of_source(result));
    json_begin_object(&json, NULL);
    json_one_line(&json);
    json_put_string(&json, "snapshot", hash);
    put_reports(&json, result, run, options->hide_seed);
    put_worst(&json, "worst_global", result, ACCESS_GLOBAL_LOAD);
    if (!put_worst(&json, "worst_shared", result, ACCESS_SHARED_LOAD) &&
        result->bank_access.wavefronts > 0)
        put_bank_access(&json, &result->bank_access);
    json_end(&json);
    slots_json(page, "snapshot", &text);
    if (options->earlier)
        add_earlier(page, options->earlier, &text);
    text_free(&text);
}
