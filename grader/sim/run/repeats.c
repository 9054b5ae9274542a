#include "sim/run/repeats.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/memory/access.h"
#include "sim/memory/image.h"
#include "sim/run/recorder.h"

enum {
    MOST_MEMOS = 4096,
    MOST_MEMOS_OF_A_LAUNCH = 16,
    LEAST_FREED_PAGES = 256,
    MOST_PRINTED_BYTES = 16 << 20,
    LEAST_ROOM_BYTES = 64 << 20, /* for memos, data and stamps together */
    /* Later repeats count toward the instruction limit, so that an endless loop of them ends. */
    FREE_REPEATS = 100000,
};

typedef enum {
    NEEDS_SAME,         /* as it was before the launch */
    NEEDS_SAME_OR_DONE, /* it only stored to a part, and doing that again changes nothing */
    NEEDS_NOTHING,      /* it only stored, and to every byte */
} Need;

typedef struct {
    uint64_t address, allocation_number;
    Fingerprint before;
    uint32_t image; /* 1 + the index of what it became; 0 if it was not written */
    Need need;
} PageUse;

typedef struct {
    uint64_t count;
    Severity severity;
} Tally;

typedef struct {
    Text key;
    PageUse *uses; /* in the order in which the launch came to them */
    PageImage *images;
    Tally *tallies; /* of each finding: before the launch, and then what it added */
    Touched *touches;
    size_t use_count, image_count, tally_count, touch_count;
    Text printed;
    SimLaunch result;
    uint64_t spent, heap_edition, bytes;
} Memo;

struct Repeats {
    Memo **memos; /* the last was used most recently */
    size_t memo_count;
    uint64_t bytes, count;
    Memo *draft; /* of the launch that has begun */
    Stamp started_after;
    bool is_comparing, is_running;
};

static void memo_free(Sim *sim, Memo *memo)
{
    for (size_t i = 0; i < memo->image_count; i++)
        image_free(sim, &memo->images[i]);
    text_free(&memo->key);
    text_free(&memo->printed);
    free(memo->uses);
    free(memo->images);
    free(memo->tallies);
    if (memo->touches && memo->touches == sim->touches) /* the runtime may yet read them */
        sim->borrows_touches = false;
    else
        touches_free(memo->touches, memo->touch_count);
    free(memo->result.lines.items);
    free(memo);
}

static Memo *take_out(Repeats *repeats, size_t index)
{
    Memo *memo = repeats->memos[index];
    memmove(&repeats->memos[index], &repeats->memos[index + 1],
            (--repeats->memo_count - index) * sizeof(Memo *));
    repeats->bytes -= memo->bytes;
    return memo;
}

static void put_last(Repeats *repeats, Memo *memo)
{
    *APPEND(repeats->memos, repeats->memo_count) = memo;
    repeats->bytes += memo->bytes;
}

static uint64_t held_bytes(const Sim *sim)
{
    return sim->heap.contents.used_bytes + sim->strips.used_bytes + sim->repeats->bytes;
}

/* There is room for one image of every page, which a kernel that works in place needs. */
void repeats_make_room(Sim *sim)
{
    Repeats *repeats = sim->repeats;
    uint64_t room = 2 * sim->heap.opened_bytes + sim->heap.opened_bytes / 10;
    while (repeats && repeats->memo_count > 0 && !repeats->is_comparing &&
           (repeats->memo_count > MOST_MEMOS ||
            (held_bytes(sim) > LEAST_ROOM_BYTES && held_bytes(sim) > room)))
        memo_free(sim, take_out(repeats, 0));
}

/* Memos that use it can never match again. Small ones are not worth the search. */
void repeats_note_free(Sim *sim, const Allocation *allocation)
{
    Repeats *repeats = sim->repeats;
    if (!repeats || allocation->opened_count < LEAST_FREED_PAGES)
        return;
    for (size_t i = repeats->memo_count; i-- > 0;) {
        const Memo *memo = repeats->memos[i];
        size_t use = 0;
        while (use < memo->use_count && memo->uses[use].allocation_number != allocation->number)
            use++;
        if (use < memo->use_count)
            memo_free(sim, take_out(repeats, i));
    }
}

void repeats_forget(Sim *sim)
{
    Repeats *repeats = sim->repeats;
    if (!repeats)
        return;
    for (size_t i = 0; i < repeats->memo_count; i++)
        memo_free(sim, repeats->memos[i]);
    free(repeats->memos);
    free(repeats);
    sim->repeats = NULL;
}

/* A stray access is judged by the allocations around it, which are the same while this is. */
static uint64_t heap_edition(const Heap *heap)
{
    return heap->calls + heap->free_count;
}

static uint32_t bytes_within(const Allocation *allocation, uint64_t address)
{
    uint64_t rest = allocation->address + allocation->bytes - address;
    return rest < PAGE_BYTES ? (uint32_t)rest : PAGE_BYTES;
}

/* NULL if it has been freed. */
static Allocation *allocation_of(const Sim *sim, const PageUse *use, size_t *hint)
{
    Allocation *allocation = heap_find(&sim->heap, use->address, 1, hint);
    return allocation && allocation->number == use->allocation_number ? allocation : NULL;
}

/* Repeating */

static Text key_of(const Sim *sim)
{
    const Launch *launch = &sim->launch;
    const uint32_t shape[] = {launch->grid.x,
                              launch->grid.y,
                              launch->grid.z,
                              launch->block.x,
                              launch->block.y,
                              launch->block.z,
                              launch->dynamic_shared_bytes,
                              sim->notes_touches,
                              sim->notes_kept_values,
                              launch->is_cooperative};
    Text key = {0};
    text_add_bytes(&key, launch->parameters, launch->parameter_bytes);
    text_add_bytes(&key, (const char *)shape, sizeof shape);
    text_add_bytes(&key, launch->kernel, strlen(launch->kernel));
    text_add_bytes(&key, (const char *)&launch->parameter_bytes, sizeof launch->parameter_bytes);
    return key;
}

static bool has_same_key(const Memo *a, const Memo *b)
{
    return a->key.length == b->key.length && memcmp(a->key.data, b->key.data, a->key.length) == 0;
}

/* The launch would come to each page in turn if those before it match, so this fetches nothing from
 * the host that the launch would not. */
static bool pages_match(Sim *sim, const Memo *memo)
{
    size_t hint = 0;
    for (const PageUse *use = memo->uses; use < memo->uses + memo->use_count; use++) {
        Allocation *allocation = allocation_of(sim, use, &hint);
        if (!allocation)
            return false;
        if (use->need == NEEDS_NOTHING)
            continue;
        if (allocation->is_hosts)
            touches_fetch(sim, use->address);
        Page *page = allocation_page(sim, allocation, use->address - allocation->address);
        if (!page->has_fingerprint)
            page_settle(sim, page, bytes_within(allocation, use->address));
        if (!fingerprints_agree(page->fingerprint, use->before) &&
            !(use->need == NEEDS_SAME_OR_DONE &&
              fingerprints_agree(page->fingerprint, memo->images[use->image - 1].fingerprint)))
            return false;
    }
    return true;
}

static bool may_repeat(Sim *sim, const Memo *memo)
{
    uint64_t limit = sim->options.instruction_limit;
    if (sim->repeats->count >= FREE_REPEATS && limit && sim->spent + memo->spent > limit)
        return false;
    if (memo->tally_count > 0 && memo->heap_edition != heap_edition(&sim->heap))
        return false;
    return pages_match(sim, memo) && recorder_skips_launch(sim, memo->result.kernel);
}

static SimLaunch copy_of(const SimLaunch *launch)
{
    SimLaunch copy = *launch;
    copy.lines.items = memory_copy(launch->lines.items, launch->lines.count * sizeof(LineTraffic));
    return copy;
}

static void repeat(Sim *sim, const Memo *memo)
{
    sim->touches = memo->touches;
    sim->touch_count = memo->touch_count;
    sim->borrows_touches = true;
    size_t hint = 0;
    for (const PageUse *use = memo->uses; use < memo->uses + memo->use_count; use++) {
        Allocation *allocation = use->image ? allocation_of(sim, use, &hint) : NULL;
        if (allocation)
            image_restore(sim, &memo->images[use->image - 1],
                          allocation_page(sim, allocation, use->address - allocation->address));
    }
    for (size_t i = 0; i < memo->tally_count; i++)
        sim->options.findings->items[i].count += memo->tallies[i].count;
    const DeviceOutput *output = &sim->options.output;
    if (output->write && memo->printed.length)
        output->write(output->context, memo->printed.data, memo->printed.length);
    *sim->result = copy_of(&memo->result);
    sim->result->is_repeat = true;
    sim->launch_number++;
    *(sim->repeats->count++ < FREE_REPEATS ? &sim->spared : &sim->spent) += memo->spent;
}

/* A large launch that met other input is likely to go on doing so, and its images are dear. */
static bool find_and_repeat(Sim *sim)
{
    Repeats *repeats = sim->repeats;
    size_t misses = 0;
    for (size_t i = repeats->memo_count; i-- > 0;) {
        Memo *memo = repeats->memos[i];
        if (!has_same_key(memo, repeats->draft))
            continue;
        if (may_repeat(sim, memo)) {
            repeat(sim, memo);
            put_last(repeats, take_out(repeats, i));
            return true;
        }
        if (++misses >= MOST_MEMOS_OF_A_LAUNCH || held_bytes(sim) > LEAST_ROOM_BYTES)
            memo_free(sim, take_out(repeats, i));
    }
    return false;
}

/* Making a memo */

static void start_draft(Sim *sim, Memo *draft)
{
    const FindingList *findings = sim->options.findings;
    for (size_t i = 0; i < findings->count; i++)
        *APPEND(draft->tallies, draft->tally_count) =
            (Tally){findings->items[i].count, findings->items[i].severity};
    draft->spent = sim->spent;
    draft->heap_edition = heap_edition(&sim->heap);
    sim->is_unrepeatable = !sim->options.skips_repeats;
    sim->repeats->started_after = order_tick(&sim->order);
    sim->repeats->is_running = true;
    sim->heap.epoch++;
}

bool repeats_start_launch(Sim *sim)
{
    if (!sim->options.forgets_writers)
        return false;
    if (!sim->repeats)
        sim->repeats = memory_zeroed(1, sizeof *sim->repeats);
    Repeats *repeats = sim->repeats;
    repeats->draft = memory_zeroed(1, sizeof(Memo));
    repeats->draft->key = key_of(sim);
    touches_forget(sim);
    repeats->is_comparing = true;
    bool is_done = find_and_repeat(sim);
    repeats->is_comparing = false;
    if (!is_done)
        start_draft(sim, repeats->draft);
    return is_done;
}

void repeats_note_page(Sim *sim, const Allocation *allocation, Page *page)
{
    if (!sim->repeats || !sim->repeats->is_running)
        return;
    Memo *draft = sim->repeats->draft;
    uint64_t address = allocation->address + (uint64_t)(page - allocation->pages) * PAGE_BYTES;
    if (!page->has_fingerprint)
        page_settle(sim, page, bytes_within(allocation, address));
    *APPEND(draft->uses, draft->use_count) =
        (PageUse){address, allocation->number, page->fingerprint, 0, NEEDS_SAME};
}

void repeats_note_printed(Sim *sim, const Text *printed)
{
    if (!sim->repeats || sim->is_unrepeatable)
        return;
    Text *all = &sim->repeats->draft->printed;
    text_add_bytes(all, printed->data, printed->length);
    sim->is_unrepeatable = all->length > MOST_PRINTED_BYTES;
}

/* Returns whether the launch added to any finding's count. */
static bool tally_findings(Sim *sim, Memo *draft)
{
    const FindingList *findings = sim->options.findings;
    bool has_added = false;
    sim->is_unrepeatable |= findings->count != draft->tally_count;
    for (size_t i = 0; i < draft->tally_count; i++) {
        sim->is_unrepeatable |= findings->items[i].severity != draft->tallies[i].severity;
        draft->tallies[i].count = findings->items[i].count - draft->tallies[i].count;
        has_added |= draft->tallies[i].count > 0;
    }
    return has_added;
}

/* How often a race is counted depends on the size of a page's cells, even where it only stores. */
static void settle_pages(Sim *sim, Memo *draft, bool has_findings)
{
    size_t hint = 0;
    for (PageUse *use = draft->uses; use < draft->uses + draft->use_count; use++) {
        const Allocation *allocation = allocation_of(sim, use, &hint);
        if (!allocation)
            continue;
        Page *page = &allocation->pages[(use->address - allocation->address) >> PAGE_SHIFT];
        uint32_t bytes = bytes_within(allocation, use->address);
        bool is_written = !page->has_fingerprint;
        if (is_written && page->read_in != sim->heap.epoch && !has_findings)
            use->need = page_settle_if_overwritten(sim, page, bytes, sim->repeats->started_after)
                            ? NEEDS_NOTHING
                            : NEEDS_SAME_OR_DONE;
        page_settle(sim, page, bytes);
        if (!is_written || sim->is_unrepeatable)
            continue;
        *APPEND(draft->images, draft->image_count) = image_take(sim, page);
        draft->bytes += sizeof(PageImage) + image_own_bytes(&draft->images[draft->image_count - 1]);
        use->image = (uint32_t)draft->image_count;
    }
}

static void finish_draft(Sim *sim, Memo *draft)
{
    draft->spent = sim->spent - draft->spent;
    draft->result = copy_of(&sim->launches[sim->launch_count - 1]);
    sim->borrows_touches = true;
    draft->touches = sim->touches;
    draft->touch_count = sim->touch_count;
    for (size_t i = 0; i < draft->touch_count; i++)
        draft->bytes += draft->touches[i].bytes ? TOUCHED_SPAN_BYTES / 8 : 0;
    draft->bytes += sizeof *draft + draft->key.length + draft->printed.length +
                    draft->use_count * sizeof(PageUse) + draft->touch_count * sizeof(Touched) +
                    draft->result.lines.count * sizeof(LineTraffic);
}

void repeats_end_launch(Sim *sim, DeviceStatus status)
{
    Repeats *repeats = sim->repeats;
    if (!repeats)
        return;
    Memo *draft = repeats->draft;
    sim->is_unrepeatable |= !repeats->is_running || status != DEVICE_OK ||
                            draft->heap_edition != heap_edition(&sim->heap);
    settle_pages(sim, draft, tally_findings(sim, draft));
    strips_end_launch(&sim->strips);
    repeats->is_running = repeats->is_comparing = false;
    repeats->draft = NULL;
    if (sim->is_unrepeatable) {
        memo_free(sim, draft);
    } else {
        finish_draft(sim, draft);
        put_last(repeats, draft);
    }
    repeats_make_room(sim);
}
