/* claims.c: finds races between streams, and between the host and the device.
 *
 * Work has a claim on the bytes that it touches until the host has waited for it. Later work, and
 * the host's own loads and stores, are checked against the claims that they do not follow. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/calls.h"
#include "runtime/failures.h"

/* Past these limits a race may be missed. None is ever made up. */
enum {
    BUCKET_BITS = 16,
    MOST_CLAIMS = 1 << 19,
    MOST_CLAIMS_OF_A_SPAN = 64,
    MOST_LAB_BYTES = 16 << 20,
    MOST_FALSE_ALARMS = 2000, /* for one set of watches */
};

struct Claim {
    Claim *next;
    Work work;
    Touched touched;
    uint64_t bytes[]; /* those of `touched`, if it has any */
};

static Claim **bucket_of(const Ordering *ordering, DeviceAddress start)
{
    return &ordering->buckets[start * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS)];
}

static void drop(Ordering *ordering, Claim **link)
{
    Claim *claim = *link;
    *link = claim->next;
    free(claim);
    ordering->claim_count--;
}

static void drop_finished(Ordering *ordering, const Clock *clock)
{
    for (size_t i = 0; ordering->claim_count > 0 && i < (size_t)1 << BUCKET_BITS; i++)
        for (Claim **link = &ordering->buckets[i]; *link;)
            if (!clock || clock_knows(clock, &(*link)->work))
                drop(ordering, link);
            else
                link = &(*link)->next;
}

void claims_forget(Ordering *ordering)
{
    drop_finished(ordering, NULL);
    free(ordering->buckets);
    ordering->buckets = NULL;
}

/* The first byte that both touch, or -1. */
static int first_common(const Touched *a, const Touched *b)
{
    for (uint32_t word = 0; word < TOUCHED_WORDS; word++) {
        uint64_t common = touched_word(a, word) & touched_word(b, word);
        if (common)
            return 64 * (int)word + __builtin_ctzll(common);
    }
    return -1;
}

static bool conflicts(const Touched *earlier, const Touched *later)
{
    return (touch_writes(earlier->touch) || touch_writes(later->touch)) &&
           !(earlier->touch >= TOUCH_ATOMIC_READ && later->touch >= TOUCH_ATOMIC_READ) &&
           !(earlier->touch == TOUCH_WRITE && later->keeps_values);
}

/* Then whatever races with the earlier one races with the later one too. */
static bool covers(const Touched *later, const Touched *earlier)
{
    uint64_t left = later->touch != earlier->touch && later->touch != TOUCH_WRITE;
    for (uint32_t word = 0; later->bytes && word < TOUCHED_WORDS; word++)
        left |= touched_word(earlier, word) & ~later->bytes[word];
    return !left;
}

/* "fill (line 3, launched on line 9) writes it" */
static void add_deed(Text *out, Session *session, const Work *work, const Touched *touched,
                     const char *what)
{
    PositionWords called = position_words(failure_line_of(session, work->site));
    if (touched->line)
        text_addf(out, "%s (%s, launched on %s)", work->name, position_words(touched->line).text,
                  called.text);
    else
        text_addf(out, "%s on %s", work->name, called.text);
    text_addf(out, " %s %s", touch_writes(touched->touch) ? "writes" : "reads", what);
}

static void report(Session *session, const Claim *claim, const Touched *later, int byte,
                   bool by_host)
{
    const Work *work = &session->ordering.current;
    FindingId id = by_host ? FINDING_RACE_HOST : FINDING_RACE_STREAMS;
    Position line = failure_line_of(session, by_host ? failure_note_site(session) : work->site);
    if (findings_find(session->options.findings, id, line))
        return;
    Text place = {0}, message = {0};
    region_describe_byte(session, claim->touched.start + (uint64_t)byte, &place);
    if (by_host)
        text_addf(&message, "On %s the host %s %s", position_words(line).text,
                  touch_writes(later->touch) ? "writes" : "reads", place.data);
    else
        add_deed(&message, session, work, later, place.data);
    text_add(&message, ", and ");
    add_deed(&message, session, &claim->work, &claim->touched, "it");
    bool is_in_graph =
        !by_host && work->graph_launch && work->graph_launch == claim->work.graph_launch;
    Finding *finding = findings_add(
        session->options.findings, id, line, "%s; %s.", message.data,
        by_host && session->is_in_host_node ? "the graph's host node does not depend on that"
        : by_host                           ? "the host has not waited for that"
        : is_in_graph ? "they are nodes of one graph, and no path leads from one to the other"
                      : "they are in different streams, and nothing orders them");
    if (is_in_graph || session->is_in_host_node)
        TEXT_SET(finding->hint, "Which dependency, or which event in the capture, is missing?");
    text_free(&place);
    text_free(&message);
}

static void watch_over(Ordering *ordering, const Touched *touched, const Region *region)
{
    uint32_t first, end;
    touched_bounds(touched, &first, &end);
    Watch watch = {touched->start + first, touched->start + end, touch_writes(touched->touch)};
    ordering->watches_changed = true;
    for (WorkWatch *own = ordering->watches + ordering->watch_count; own-- > ordering->watches;) {
        if (own->work.queue != ordering->current.queue ||
            own->work.number != ordering->current.number)
            break;
        if (own->watch.includes_reads == watch.includes_reads &&
            own->watch.start - region->address < region->bytes) {
            own->watch.start = own->watch.start < watch.start ? own->watch.start : watch.start;
            own->watch.end = own->watch.end > watch.end ? own->watch.end : watch.end;
            return;
        }
    }
    if (ordering->watch_count == PROTOCOL_WATCHES)
        memmove(ordering->watches, ordering->watches + 1,
                --ordering->watch_count * sizeof(WorkWatch));
    ordering->watches[ordering->watch_count++] = (WorkWatch){watch, ordering->current};
}

/* Returns how many claims stay on the span. */
static size_t check_span(Session *session, const Touched *touched)
{
    Ordering *ordering = &session->ordering;
    size_t staying = 0;
    for (Claim **link = bucket_of(ordering, touched->start); *link;) {
        Claim *claim = *link;
        bool is_same_span = claim->touched.start == touched->start;
        bool follows = clock_knows(ordering_clock(ordering), &claim->work);
        if (clock_knows(&ordering->host, &claim->work) ||
            (is_same_span && follows && covers(touched, &claim->touched))) {
            drop(ordering, link);
            continue;
        }
        int byte = is_same_span && !follows ? first_common(&claim->touched, touched) : -1;
        if (byte >= 0 && conflicts(&claim->touched, touched) && !claim->touched.signals_host)
            report(session, claim, touched, byte, false);
        staying += is_same_span;
        link = &claim->next;
    }
    return staying;
}

void claims_add(Session *session, const Touched *touched)
{
    Ordering *ordering = &session->ordering;
    if (!ordering->buckets)
        ordering->buckets = memory_zeroed((size_t)1 << BUCKET_BITS, sizeof(Claim *));
    if (ordering->claim_count > ordering->claims_to_prune_at) {
        drop_finished(ordering, &ordering->host);
        ordering->claims_to_prune_at = 2 * ordering->claim_count + (1 << BUCKET_BITS);
    }
    if (check_span(session, touched) >= MOST_CLAIMS_OF_A_SPAN ||
        ordering->claim_count >= MOST_CLAIMS)
        return;
    size_t map_bytes = touched->bytes ? TOUCHED_WORDS * sizeof *touched->bytes : 0;
    Claim **bucket = bucket_of(ordering, touched->start),
          *claim = memory_resize(NULL, 1, sizeof *claim + map_bytes);
    *claim = (Claim){*bucket, ordering->current, *touched};
    if (touched->bytes)
        claim->touched.bytes = memcpy(claim->bytes, touched->bytes, map_bytes);
    *bucket = claim;
    ordering->claim_count++;
    const Region *region = regions_find_span(&session->regions, touched->start);
    if (region && region_is_on_host(region))
        watch_over(ordering, touched, region);
}

/* Cuts rows within one region into spans. */
static void for_each_span(Session *session, DeviceRows rows, Touch touch,
                          void (*visit)(Session *, const Touched *))
{
    const Region *region = regions_find(&session->regions, rows.address);
    DeviceAddress base = touched_base(region->address), limit = region->address + region->bytes;
    Touched touched = {0};
    uint64_t bytes[TOUCHED_WORDS];
    for (size_t row = 0; row < rows.rows; row++) {
        uint64_t at = rows.address + row * rows.pitch;
        for (uint64_t end = rows.row_bytes < limit - at ? at + rows.row_bytes : limit; at < end;) {
            uint64_t start = at - (at - base) % TOUCHED_SPAN_BYTES;
            uint64_t until = end - start < TOUCHED_SPAN_BYTES ? end - start : TOUCHED_SPAN_BYTES;
            if (start != touched.start) {
                if (touched.start)
                    visit(session, &touched);
                touched = (Touched){.start = start, .touch = touch};
                if (at > start || until < TOUCHED_SPAN_BYTES)
                    touched.bytes = memset(bytes, 0, sizeof bytes);
            }
            touched_add(&touched, (uint32_t)(at - start), (uint32_t)until);
            at = start + until;
        }
    }
    if (touched.start)
        visit(session, &touched);
}

void claims_add_rows(Session *session, DeviceRows rows, Touch touch)
{
    const Region *region = regions_find(&session->regions, rows.address);
    /* A lab's largest cases are only sampled, so there the start of a long range will do. */
    if (session->is_lab && rows.rows * rows.row_bytes > MOST_LAB_BYTES) {
        rows.row_bytes = rows.row_bytes < MOST_LAB_BYTES ? rows.row_bytes : MOST_LAB_BYTES;
        rows.rows = MOST_LAB_BYTES / rows.row_bytes;
    }
    if (region && session->options.device->is_simulated &&
        (session->options.program->creates_streams || region_is_on_host(region)))
        for_each_span(session, rows, touch, claims_add);
}

/* Seeing a flag that a kernel has set is a way of waiting for it. */
static void check_host_span(Session *session, const Touched *touched)
{
    Ordering *ordering = &session->ordering;
    for (const Claim *claim = *bucket_of(ordering, touched->start); claim; claim = claim->next) {
        int byte =
            claim->touched.start == touched->start ? first_common(&claim->touched, touched) : -1;
        if (byte < 0 || clock_knows(&ordering->host, &claim->work) ||
            !conflicts(&claim->touched, touched))
            continue;
        if (!claim->touched.signals_host)
            report(session, claim, touched, byte, true);
        ordering->host.after[claim->work.queue] = claim->work.number;
    }
}

DeviceStatus serve_host_access(Session *session, const uint64_t *arguments)
{
    Ordering *ordering = &session->ordering;
    if (ordering->buckets && regions_find(&session->regions, arguments[0]))
        for_each_span(session, (DeviceRows){arguments[0], 0, arguments[1], 1},
                      arguments[2] ? TOUCH_WRITE : TOUCH_READ, check_host_span);
    ordering->false_alarms++;
    return DEVICE_OK;
}

void claims_update_watches(Session *session)
{
    Ordering *ordering = &session->ordering;
    Watch watches[PROTOCOL_WATCHES];
    size_t kept = 0;
    for (size_t i = 0; i < ordering->watch_count && ordering->false_alarms < MOST_FALSE_ALARMS;
         i++) {
        if (!clock_knows(&ordering->host, &ordering->watches[i].work)) {
            watches[kept] = ordering->watches[i].watch;
            ordering->watches[kept++] = ordering->watches[i];
        }
    }
    if (kept == ordering->watch_count && !ordering->watches_changed)
        return;
    channel_watch(&session->channel, watches, kept);
    ordering->watch_count = kept;
    ordering->watches_changed = false;
    ordering->false_alarms = 0;
}
