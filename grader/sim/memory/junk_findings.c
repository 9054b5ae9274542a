/* junk_findings.c: says where a piece of junk came from, and where it went. */
#include <inttypes.h>

#include "base/memory.h"
#include "sim/memory/junk.h"
#include "sim/memory/places.h"
#include "sim/run/sampling.h"

/* A copy or a fill that was given a count of elements, where it takes one of bytes. */
static void blame_short_fill(const Sim *sim, const JunkOrigin *origin, Finding *finding)
{
    size_t hint = 0;
    const Allocation *allocation = heap_search(&sim->heap, origin->place, 1, &hint);
    SimHistory history;
    if (!allocation || !history_of(sim, allocation, &history) || !history.filled_on)
        return;
    size_t row_bytes = allocation->pitch ? allocation->row_bytes : allocation->bytes;
    if (origin->element_bytes == 1 || history.filled_row_bytes * origin->element_bytes != row_bytes)
        return;
    Finding read = *finding;
    finding->line = history.filled_on;
    TEXT_SET(finding->message, "%s filled only %zu of %s %zu bytes. On %s, %s", history.filled_by,
             history.filled_row_bytes, allocation->pitch ? "each row's" : "the", row_bytes,
             position_words(read.line).text, read.message);
    TEXT_SET(finding->hint, "The call counts bytes, and an element has %u. Is a sizeof missing?",
             origin->element_bytes);
}

static Phrase deed_of(const Sim *sim, const JunkOrigin *origin)
{
    switch (origin->id) {
    case FINDING_UNINITIALIZED_SHARED:
        return phrase("read %s, and nothing had written it",
                      place_in_shared(sim, (int64_t)origin->place).text);
    case FINDING_UNINITIALIZED_GLOBAL:
        return phrase("read %s, and nothing had written it",
                      place_of_byte(sim, origin->place).text);
    case FINDING_UNINITIALIZED_LOCAL:
        return phrase("read byte %" PRIu64 " of an array of its own, and had not set it",
                      origin->place);
    case FINDING_SHUFFLE_SOURCE:
        return phrase("reads from lane %" PRIu64 ", which is not running this shuffle",
                      origin->place);
    default: return phrase("works out x %c 0", (int)origin->place);
    }
}

static Finding finding_of(const Sim *sim, uint32_t number)
{
    if (number < JUNK_FIRST_ORIGIN)
        return sim->junk.stored.items[number];
    const JunkOrigin *origin = &sim->junk.origins[number - JUNK_FIRST_ORIGIN];
    const ThreadBlock *block = &sim->block;
    Finding finding = {.id = origin->id, .line = origin->line, .count = 1};
    TEXT_SET(finding.message, "%s of block %s %s", name_of_thread(sim, origin->thread).text,
             name_of_block(sim, block->index).text, deed_of(sim, origin).text);
    TEXT_SET(finding.hint, "%s", finding_kinds[origin->id].hint);
    if (origin->id == FINDING_UNINITIALIZED_GLOBAL)
        blame_short_fill(sim, origin, &finding);
    else if (origin->id == FINDING_UNINITIALIZED_SHARED && block->deserted_line)
        TEXT_SET(
            finding.hint, "Before the barrier on %s, %s had returned. Was this its slot to fill?",
            position_words(block->deserted_line).text, name_of_thread(sim, block->deserter).text);
    return finding;
}

/* A stored finding's count holds the line of the read, which a short fill does not keep. */
uint32_t junk_store_origin(Sim *sim, uint32_t number)
{
    FindingList *stored = &sim->junk.stored;
    number &= ~(uint32_t)JUNK_COMPUTED;
    if (number < JUNK_FIRST_ORIGIN)
        return number;
    const JunkOrigin *origin = &sim->junk.origins[number - JUNK_FIRST_ORIGIN];
    for (size_t i = 0; i < stored->count; i++)
        if (i + 1 == JUNK_FIRST_ORIGIN ||
            (stored->items[i].id == origin->id && stored->items[i].count == (uint64_t)origin->line))
            return (uint32_t)i;
    Finding finding = finding_of(sim, number);
    finding.count = (uint64_t)origin->line;
    *APPEND(stored->items, stored->count) = finding;
    return (uint32_t)stored->count - 1;
}

/* A read that races with its write is junk only by this run's order, and the race says more. */
static bool is_explained(const FindingList *findings, FindingId id, int line, Severity severity)
{
    for (const Finding *other = findings->items; other < findings->items + findings->count; other++)
        if (other->line == line &&
            (other->id == FINDING_RACE_SHARED || other->id == FINDING_RACE_GLOBAL ||
             (other->id == id && other->severity <= severity)))
            return true;
    return false;
}

void junk_report(Sim *sim, uint32_t number, Severity severity, const char *where_it_went)
{
    FindingList *findings = sim->options.findings;
    number &= ~(uint32_t)JUNK_COMPUTED;
    if (number >= JUNK_FIRST_ORIGIN) {
        const JunkOrigin *origin = &sim->junk.origins[number - JUNK_FIRST_ORIGIN];
        if (is_explained(findings, origin->id, origin->line, severity))
            return;
    }
    Finding made = finding_of(sim, number);
    if (is_explained(findings, made.id, made.line, severity))
        return;
    Finding *finding = findings_find(findings, made.id, made.line); /* a warning, so far */
    if (!finding)
        finding = APPEND(findings->items, findings->count);
    *finding = made;
    finding->count = 1;
    finding->severity = severity;
    TEXT_SET(finding->message, "%s. The value %s", made.message, where_it_went);
}

bool sim_blame_junk(Device *device, DeviceAddress address, size_t bytes, const char *where_it_went)
{
    Sim *sim = (Sim *)device;
    size_t hint = 0;
    const Allocation *allocation =
        sim->junk.doubtful_pages ? heap_search(&sim->heap, address, bytes, &hint) : NULL;
    if (!allocation || !allocation->pages || sampling_hides_junk(sim))
        return false;
    for (uint64_t at = address - allocation->address, end = at + bytes; at < end; at++) {
        const Doubt *doubts = allocation->pages[at >> PAGE_SHIFT].doubts;
        if (!doubts) {
            at |= PAGE_BYTES - 1;
        } else if (doubts[at % PAGE_BYTES / 4].bits >> at % 4 * 8 & 0xff) {
            if (where_it_went)
                junk_report(sim, doubts[at % PAGE_BYTES / 4].origin, SEVERITY_ERROR, where_it_went);
            return true;
        }
    }
    return false;
}

uint64_t sim_count_unwritten(Device *device, DeviceRows rows, DeviceAddress *first)
{
    enum { LEAST_RUN_BYTES = 16 };
    size_t hint = 0;
    const Allocation *allocation = heap_search(&((Sim *)device)->heap, rows.address, 1, &hint);
    uint64_t total = 0;
    if (allocation && allocation->has_gaps)
        return 0;
    for (size_t row = 0; allocation && !allocation->variable && row < rows.rows; row++) {
        uint64_t at = rows.address - allocation->address + row * rows.pitch, run = 0;
        for (uint64_t end = at + rows.row_bytes, step; at < end; at += step) {
            const Page *page = allocation->pages ? &allocation->pages[at >> PAGE_SHIFT] : NULL;
            step = page && page->strips ? 1U << page->shift : PAGE_BYTES;
            step = step - at % step < end - at ? step - at % step : end - at;
            bool pads = allocation->pitch && at % allocation->pitch >= allocation->row_bytes;
            run = pads || (page && page_writer((Sim *)device, page, at % PAGE_BYTES)) ? 0
                                                                                      : run + step;
            if (run < LEAST_RUN_BYTES && run < rows.row_bytes)
                continue;
            if (!total)
                *first = allocation->address + at + step - run;
            total += run - step < LEAST_RUN_BYTES ? run : step;
        }
    }
    return total;
}
