#include "base/findings.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Past this many, a new finding only counts toward an earlier one of its kind. */
enum { MOST_FINDINGS = 200 };

#define AS_KIND(name, id, severity, title, hint, explanation) \
    {id, title, hint, explanation, SEVERITY_##severity},
const FindingKind finding_kinds[FINDING_COUNT] = {FINDING_TABLE(AS_KIND)};

const char *const severity_names[3] = {"error", "warning", "note"};

static bool repeats(const FindingList *list, const Finding *earlier, const Finding *finding)
{
    if (earlier->id != finding->id || earlier->severity != finding->severity)
        return false;
    if (list->count >= MOST_FINDINGS)
        return true;
    return earlier->line == finding->line &&
           (finding->line > 0 || strcmp(earlier->message, finding->message) == 0);
}

Finding *findings_add_copy(FindingList *list, const Finding *finding)
{
    for (size_t i = 0; i < list->count; i++) {
        if (repeats(list, &list->items[i], finding)) {
            list->items[i].count += finding->count;
            return &list->items[i];
        }
    }
    Finding *added = APPEND(list->items, list->count);
    *added = *finding;
    return added;
}

Finding *findings_add(FindingList *list, FindingId id, int line, const char *format, ...)
{
    Text raw = {0}, printable = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&raw, format, arguments);
    va_end(arguments);
    text_add_printable(&printable, raw.data, raw.length);

    Finding finding = {.id = id, .severity = finding_kinds[id].severity, .line = line, .count = 1};
    TEXT_SET(finding.message, "%s", text_string(&printable));
    TEXT_SET(finding.hint, "%s", finding_kinds[id].hint);
    text_free(&raw);
    text_free(&printable);
    return findings_add_copy(list, &finding);
}

Finding *findings_find(const FindingList *list, FindingId id, int line)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].id == id && (line < 0 || list->items[i].line == line))
            return &list->items[i];
    return NULL;
}

void findings_remove(FindingList *list, size_t index)
{
    list->count--;
    memmove(&list->items[index], &list->items[index + 1], (list->count - index) * sizeof(Finding));
}

bool findings_have_error(const FindingList *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].severity == SEVERITY_ERROR)
            return true;
    return false;
}

void findings_free(FindingList *list)
{
    free(list->items);
    *list = (FindingList){0};
}

bool finding_from_name(const char *name, FindingId *id)
{
    for (int i = 0; i < FINDING_COUNT; i++) {
        if (strcmp(finding_kinds[i].id, name) == 0) {
            *id = (FindingId)i;
            return true;
        }
    }
    return false;
}
