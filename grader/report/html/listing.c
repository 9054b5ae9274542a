/* listing.c: the user's files, with each line's counts and findings, and the list of findings. */
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "report/html/parts.h"

static const char *const tones[] = {
    [SEVERITY_ERROR] = "bad", [SEVERITY_WARNING] = "warn", [SEVERITY_NOTE] = "idle"};

static void set_anchor(Slots *slots, const Result *result, Position line)
{
    const Header *header = headers_find(&result->headers, position_header(line));
    if (header)
        slots_set(slots, "anchor", "header-%td-line-%d", header - result->headers.items + 1,
                  position_line(line));
    else
        slots_set(slots, "anchor", "line-%d", position_line(line));
}

static bool is_listed(const Result *result, Position line)
{
    const Header *header = headers_find(&result->headers, position_header(line));
    const char *start = headers_line_at(&result->headers, result->source, line);
    return start && *start && position_line(line) <= PAGE_MOST_SOURCE_LINES &&
           start - (header ? header->text : result->source) < PAGE_MOST_SOURCE_BYTES;
}

static void add_finding(Slots *row, const Result *result, const Finding *finding)
{
    const FindingKind *kind = &finding_kinds[finding->id];
    slots_text(row, "tone", tones[finding->severity]);
    slots_text(row, "severity", severity_names[finding->severity]);
    slots_text(row, "title", kind->title);
    slots_text(row, "id", kind->id);
    slots_text(row, "background", kind->explanation);
    slots_text(row, "case", finding->case_name);
    slots_text(row, "hint", finding->hint);
    /* A message of several lines is a compiler's, whose carets need equal widths. */
    slots_text(row, strchr(finding->message, '\n') ? "listing" : "message", finding->message);
    if (finding->count > 1)
        slots_set(row, "times", "%" PRIu64, finding->count);
    if (finding->line > 0)
        slots_text(row, "place", position_words(finding->line).text);
    if (is_listed(result, finding->line))
        set_anchor(row, result, finding->line);
}

static void add_counts(Slots *line, const char *kernel, const Traffic *traffic)
{
    for (int kind = 0; traffic && kind < ACCESS_KIND_COUNT; kind++) {
        const AccessCounts *counts = &traffic->access[kind];
        if (counts->requests == 0)
            continue;
        const char *id = access_ids[kind], *gap = strchr(id, '_');
        Slots *chip = slots_add(line, "counts");
        slots_flag(chip, "is_costly", counts->cost >= 2 * counts->ideal);
        slots_set(chip, "what", "%s%s%.*s %s", kernel, *kernel ? ", " : "", (int)(gap - id), id,
                  gap + 1);
        slots_set(chip, "cost", "%" PRIu64 " %s", counts->cost, access_units[kind]);
        slots_set(chip, "ideal", "%" PRIu64, counts->ideal);
        slots_set(chip, "lanes", "%.0f", (double)counts->lanes / (double)counts->requests);
    }
}

/* A line that several kernels share, as a template's instances do, has counts for each. */
static void add_line_counts(Slots *row, const Result *result, Position line)
{
    size_t users = 0;
    for (size_t i = 0; i < result->kernel_count; i++)
        users += traffic_find_line(&result->kernels[i].lines, line) != NULL;
    for (size_t i = 0; users > 1 && i < result->kernel_count; i++)
        add_counts(row, result->kernels[i].name,
                   traffic_find_line(&result->kernels[i].lines, line));
    if (users <= 1)
        add_counts(row, "", traffic_find_line(&result->lines, line));
}

static void add_remarks(Slots *row, const FindingList *findings, Position line)
{
    const Finding *worst = NULL;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (finding->line != line)
            continue;
        worst = !worst || finding->severity < worst->severity ? finding : worst;
        Slots *remark = slots_add(row, "remarks");
        slots_text(remark, "tone", tones[finding->severity]);
        slots_set(remark, "number", "%zu", i + 1);
        slots_text(remark, "title", finding_kinds[finding->id].title);
        slots_set(remark, "message", "%.*s", (int)strcspn(finding->message, "\n"),
                  finding->message);
    }
    slots_text(row, "tone", worst ? tones[worst->severity] : NULL);
}

static void add_file(Slots *page, const Result *result, const char *header, const char *text)
{
    Slots *file = slots_add(page, "files");
    slots_text(file, "name",
               *header         ? header
               : *result->file ? file_base_name(result->file)
                               : "Your file");
    const char *at = text;
    int number = 1;
    for (; *at && number <= PAGE_MOST_SOURCE_LINES && at - text < PAGE_MOST_SOURCE_BYTES;
         number++) {
        const Position line = position_at(header, number);
        const size_t length = strcspn(at, "\n");
        Slots *row = slots_add(file, "lines");
        set_anchor(row, result, line);
        slots_set(row, "place", "%s%s%d", header, *header ? ":" : "", number);
        slots_set(row, "number", "%d", number);
        slots_set(row, "code", "%.*s",
                  length < PAGE_MOST_SOURCE_BYTES ? (int)length : PAGE_MOST_SOURCE_BYTES, at);
        add_line_counts(row, result, line);
        add_remarks(row, &result->findings, line);
        at += length + (at[length] != '\0');
    }
    if (*at)
        slots_set(file, "cut_at", "%d", number);
}

void listing_add(Slots *page, const Result *result)
{
    for (size_t i = 0; i < result->findings.count; i++) {
        Slots *row = slots_add(page, "findings");
        slots_set(row, "number", "%zu", i + 1);
        add_finding(row, result, &result->findings.items[i]);
    }
    if (!result->source || !*result->source)
        return;
    slots_flag(page, "has_counts", result->lines.count > 0);
    slots_text(page, "traffic_case", result->traffic_case);
    add_file(page, result, "", result->source);
    for (size_t i = 0; i < result->headers.count; i++)
        add_file(page, result, result->headers.items[i].name, result->headers.items[i].text);
}
