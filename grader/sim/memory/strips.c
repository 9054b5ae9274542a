#include "sim/memory/strips.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/machine.h"

enum {
    MOST_STROKES = 32, /* more would be as large as an OpenStrip */
    MOST_OPENINGS = 3,
    MOST_IDLE_STROKES = 1 << 19,
    LEAST_BUDGET_BYTES = 48 << 20,
};

INLINE Stamp stamp_of(const Stroke *stroke, unsigned cell)
{
    return stroke->first +
           (Stamp)(stroke->step * (int64_t)lane_count(stroke->advances << (31 - cell)));
}

/* Cells that no stroke covers have this stamp. */
INLINE Stamp ground_of(const Page *page, unsigned plane)
{
    return plane == PLANE_WRITERS ? page->background : 0;
}

INLINE OpenStrip *open_strip_at(const Strips *strips, uint32_t entry)
{
    return strips->open[entry - STRIP_IS_OPEN];
}

void strips_grow(Strips *strips)
{
    strips->stroke_capacity = strips->stroke_capacity / 2 * 3 + 256;
    strips->strokes = memory_resize(strips->strokes, strips->stroke_capacity, sizeof(Stroke));
}

INLINE void drop_stroke(Strips *strips, uint32_t *link)
{
    uint32_t index = *link;
    *link = strips->strokes[index].next;
    strips->strokes[index].next = strips->spare_stroke;
    strips->spare_stroke = index;
    strips->used_bytes -= sizeof(Stroke);
}

static void drop_strip(Strips *strips, uint32_t *entry)
{
    if (*entry & STRIP_IS_OPEN) {
        OpenStrip *open = open_strip_at(strips, *entry);
        open->page = NULL;
        open->next_spare = strips->spare_open;
        strips->spare_open = *entry - STRIP_IS_OPEN;
        strips->used_bytes -= sizeof *open;
    }
    if (*entry & (STRIP_IS_OPEN | STRIP_IS_SHARED))
        *entry = 0;
    while (*entry)
        drop_stroke(strips, entry);
}

/* Packing */

/* The stroke that starts at the first of these cells. */
static Stroke find_stroke(const Stamp *stamps, uint32_t cells)
{
    Stamp stamp = stamps[first_lane(cells)];
    Stroke stroke = {.first = stamp};
    Stamp off_run = cells != ALL_LANES || (stamp ^ stamps[STRIP_CELLS - 1]) >> STAMP_LINE_SHIFT;
    for (unsigned i = 0; cells == ALL_LANES && i < STRIP_CELLS; i++)
        off_run |= stamps[i] ^ (stamp + i);
    if (!off_run)
        return (Stroke){.first = stamp, .cells = cells, .advances = cells - 1, .step = 1};
    FOR_EACH_BIT (cell, cells) {
        int64_t step = (int64_t)(stamps[cell] - stamp);
        if (step &&
            ((stamps[cell] ^ stamp) >> STAMP_LINE_SHIFT || (stroke.step && step != stroke.step)))
            continue;
        stroke.cells |= 1U << cell;
        stroke.advances |= (uint32_t)(step != 0) << cell;
        stroke.step = (int16_t)(step ? step : stroke.step);
        stamp = stamps[cell];
    }
    return stroke;
}

static unsigned plane_count(const OpenStrip *open)
{
    return open->cells.others[0] ? PLANE_COUNT : 1;
}

/* It stays open if that is smaller. */
static void pack(Strips *strips, OpenStrip *open)
{
    Stroke strokes[MOST_STROKES];
    unsigned count = 0;
    for (unsigned plane = 0; plane < plane_count(open); plane++) {
        const Stamp *stamps = open->stamps[plane], ground = ground_of(open->page, plane);
        uint32_t left = 0;
        FOR_ALL_LANES (i)
            left |= all_ones_if(stamps[i] != ground) & lane_bits.lane[i];
        for (; left; left &= ~strokes[count++].cells) {
            if (count == MOST_STROKES)
                return;
            strokes[count] = find_stroke(stamps, left);
            strokes[count].plane = (uint8_t)plane;
            strokes[count].openings = open->openings;
        }
    }
    uint32_t *entry = &open->page->strips[open->index];
    drop_strip(strips, entry);
    while (count > 0)
        strips_add_stroke(strips, entry, strokes[--count]);
}

static bool is_over_budget(const Sim *sim)
{
    uint64_t bytes = sim->strips.used_bytes;
    return bytes > LEAST_BUDGET_BYTES && bytes > sim->heap.opened_bytes / 2;
}

/* Opening */

void strips_make_others(Cells *cells)
{
    OpenStrip *open = (OpenStrip *)cells;
    for (int i = 0; i < 2; i++)
        cells->others[i] = memset(open->stamps[PLANE_LATEST_OTHERS + i], 0, sizeof *open->stamps);
}

static void unpack(const Strips *strips, uint32_t entry, OpenStrip *open)
{
    const Stamp background = open->page->background;
    FOR_ALL_LANES (i)
        open->stamps[PLANE_WRITERS][i] = background;
    for (const Stroke *stroke; entry; entry = stroke->next) {
        stroke = &strips->strokes[entry];
        if (stroke->plane != PLANE_WRITERS && !open->cells.others[0])
            strips_make_others(&open->cells);
        Stamp *stamps = open->stamps[stroke->plane], stamp = stroke->first;
        for (unsigned cell = 0; stroke->advances && cell < STRIP_CELLS; cell++) {
            stamp += stroke->advances >> cell & 1 ? (Stamp)stroke->step : 0;
            stamps[cell] = stroke->cells >> cell & 1 ? stamp : stamps[cell];
        }
        FOR_EACH_BIT (cell, stroke->advances ? 0 : stroke->cells)
            stamps[cell] = stamp;
        open->openings = stroke->openings > open->openings ? stroke->openings : open->openings;
    }
}

static uint32_t take_open_strip(Strips *strips)
{
    uint32_t index = strips->spare_open;
    strips->used_bytes += sizeof(OpenStrip);
    if (index) {
        strips->spare_open = strips->open[index]->next_spare;
        return index;
    }
    if (strips->open_count == 0)
        *APPEND(strips->open, strips->open_count) = NULL;
    *APPEND(strips->open, strips->open_count) = memory_resize(NULL, 1, sizeof(OpenStrip));
    return (uint32_t)strips->open_count - 1;
}

Cells *strips_open(Sim *sim, Page *page, uint32_t index)
{
    Strips *strips = &sim->strips;
    uint32_t *slot = &strips->latest[++strips->turn % BRIEFLY_OPEN_STRIPS];
    OpenStrip *oldest = *slot ? strips->open[*slot] : NULL;
    if (oldest && oldest->page && oldest->turn == strips->turn - BRIEFLY_OPEN_STRIPS)
        if (oldest->openings < MOST_OPENINGS || is_over_budget(sim))
            pack(strips, oldest);
    *slot = take_open_strip(strips);
    OpenStrip *open = strips->open[*slot];
    open->cells = (Cells){.writers = open->stamps[PLANE_WRITERS]};
    open->index = index;
    open->page = page;
    open->turn = strips->turn;
    open->openings = 0;
    unpack(strips, page->strips[index] & ~STRIP_IS_SHARED, open);
    open->openings += open->openings < MOST_OPENINGS;
    open->cells.others_added_at = open->cells.others[0] ? sim->order.now : 0;
    drop_strip(strips, &page->strips[index]);
    page->strips[index] = STRIP_IS_OPEN + *slot;
    return &open->cells;
}

/* Painting */

/* Whether the same threads made both, in plain accesses, at these cells. */
INLINE bool is_own(const Order *order, const Stroke *earlier, const Stroke *later, unsigned cell)
{
    Stamp stamp = stamp_of(earlier, cell);
    return stamp >= order->block_start && !stamp_is_atomic(stamp) && earlier->step == later->step &&
           earlier->advances == later->advances && !stamp_thread(stamp ^ stamp_of(later, cell));
}

static bool may_paint(const Sim *sim, const Page *page, uint32_t entry, const Stroke *stroke)
{
    uint32_t unwritten = page->background ? 0 : stroke->cells;
    for (const Stroke *earlier; entry; entry = earlier->next) {
        earlier = &sim->strips.strokes[entry];
        uint32_t common = earlier->cells & stroke->cells;
        if (!common)
            continue;
        Stamp stamp = stamp_of(earlier, first_lane(common));
        if (stamp >= sim->order.launch_start &&
            !is_own(&sim->order, earlier, stroke, first_lane(common)))
            return false;
        if (earlier->plane == PLANE_WRITERS)
            unwritten = blend(common, all_ones_if(!stamp), unwritten);
    }
    return stroke->plane == PLANE_WRITERS || !unwritten;
}

bool strips_paint(Sim *sim, Page *page, uint32_t index, Stroke stroke)
{
    Strips *strips = &sim->strips;
    uint32_t *entry = &page->strips[index];
    if (*entry & (STRIP_IS_OPEN | STRIP_IS_SHARED) || !may_paint(sim, page, *entry, &stroke))
        return false;
    int line = stamp_line(stamp_of(&stroke, first_lane(stroke.cells)));
    for (uint32_t *link = entry; *link;) {
        Stroke *earlier = &strips->strokes[*link];
        if (earlier->plane == stroke.plane) {
            if (earlier->first == stroke.first && earlier->advances == stroke.advances &&
                earlier->step == stroke.step &&
                stamp_line(stamp_of(earlier, first_lane(earlier->cells))) == line)
                stroke.cells |= earlier->cells;
            earlier->cells &= ~stroke.cells;
        }
        if (earlier->cells)
            link = &earlier->next;
        else
            drop_stroke(strips, link);
    }
    strips_add_stroke(strips, entry, stroke);
    return true;
}

/* Sweeping */

/* What came before the launch only says that the cell was written. */
static Stamp swept(const Order *order, Stamp stamp)
{
    if (stamp >= order->launch_start)
        return order_anonymous(order, stamp);
    return stamp ? stamp_at(0, TOUCH_WRITE, HOST_LINE) : 0;
}

static bool are_alike(const Stroke *a, const Stroke *b)
{
    return a->first == b->first && a->plane == b->plane && !a->advances && !b->advances;
}

static bool lists_agree(const Strips *strips, uint32_t a, uint32_t b)
{
    const Stroke *strokes = strips->strokes;
    for (; a && b; a = strokes[a].next, b = strokes[b].next)
        if (!are_alike(&strokes[a], &strokes[b]) || strokes[a].cells != strokes[b].cells)
            return false;
    return a == b;
}

static void share(Strips *strips, uint32_t *entry)
{
    uint64_t hash = 0;
    for (uint32_t i = *entry; i; i = strips->strokes[i].next)
        hash = (hash + strips->strokes[i].first + strips->strokes[i].cells) * 0x9e3779b97f4a7c15U;
    uint32_t *shared = &strips->shared[(hash >> 48) % SHARED_LISTS];
    if (!*shared)
        *shared = *entry;
    else if (lists_agree(strips, *shared, *entry))
        drop_strip(strips, entry);
    else
        return;
    *entry = STRIP_IS_SHARED | *shared;
}

static void sweep_strip(Sim *sim, uint32_t *entry)
{
    Strips *strips = &sim->strips;
    for (uint32_t *link = entry; *link;) {
        Stroke *stroke = &strips->strokes[*link], *alike = &strips->strokes[*entry];
        Stamp stamp = stamp_of(stroke, first_lane(stroke->cells));
        stroke->first = swept(&sim->order, stamp);
        stroke->advances = 0;
        stroke->step = 0;
        while (!are_alike(alike, stroke))
            alike = &strips->strokes[alike->next];
        alike->cells |= stroke->cells;
        if (alike == stroke)
            link = &stroke->next;
        else
            drop_stroke(strips, link);
    }
    share(strips, entry);
}

static void sweep_page(Sim *sim, Page *page)
{
    for (uint32_t *entry = page->strips; entry < page->strips + strip_count(page); entry++) {
        if (*entry & STRIP_IS_OPEN) {
            OpenStrip *open = open_strip_at(&sim->strips, *entry);
            for (unsigned plane = 0; plane < plane_count(open); plane++)
                FOR_ALL_LANES (i)
                    open->stamps[plane][i] = swept(&sim->order, open->stamps[plane][i]);
            pack(&sim->strips, open);
        }
        if (*entry && !(*entry & (STRIP_IS_OPEN | STRIP_IS_SHARED)))
            sweep_strip(sim, entry);
    }
}

void strips_start_block(Sim *sim)
{
    Strips *strips = &sim->strips;
    if (!is_over_budget(sim) || !sim->options.forgets_writers ||
        strips->used_bytes < strips->swept_bytes / 4 * 5)
        return;
    for (size_t i = 0; i < sim->heap.count; i++) {
        const Allocation *allocation = sim->heap.items[i];
        for (size_t k = 0; k < allocation->opened_count; k++) {
            Page *page = &allocation->pages[allocation->opened[k]];
            if (page->strips && page->seen_in == sim->heap.epoch)
                sweep_page(sim, page);
        }
    }
    strips->swept_bytes = strips->used_bytes + 1;
}

void strips_end_launch(Strips *strips)
{
    for (size_t i = 0; strips->swept_bytes && i < SHARED_LISTS; i++)
        drop_strip(strips, &strips->shared[i]);
    strips->swept_bytes = 0;
    if (strips->used_bytes > 0)
        return;
    strips->stroke_count = strips->spare_stroke = 0; /* so that the next strokes lie in order */
    if (strips->stroke_capacity > MOST_IDLE_STROKES) {
        free(strips->strokes);
        strips->strokes = NULL;
        strips->stroke_capacity = 0;
    }
}

/* Looking without opening */

Stamp strips_writer(const Sim *sim, const Page *page, uint32_t cell)
{
    uint32_t entry = page->strips[cell / STRIP_CELLS] & ~STRIP_IS_SHARED;
    if (entry & STRIP_IS_OPEN)
        return open_strip_at(&sim->strips, entry)->stamps[PLANE_WRITERS][cell % STRIP_CELLS];
    for (const Stroke *stroke; entry; entry = stroke->next) {
        stroke = &sim->strips.strokes[entry];
        if (stroke->plane == PLANE_WRITERS && stroke->cells >> cell % STRIP_CELLS & 1)
            return stamp_of(stroke, cell % STRIP_CELLS);
    }
    return page->background;
}

/* A bit for each cell whose writer is from `from` up to `until`. Those are times, or 1, so all the
 * stamps of a stroke lie on the same side of them. */
INLINE uint32_t written_between(const Sim *sim, const Page *page, uint32_t index, Stamp from,
                                Stamp until)
{
    uint32_t entry = page->strips[index] & ~STRIP_IS_SHARED, cells = 0;
    if (entry & STRIP_IS_OPEN) {
        const Stamp *writers = open_strip_at(&sim->strips, entry)->stamps[PLANE_WRITERS];
        FOR_ALL_LANES (i)
            cells |= all_ones_if(writers[i] - from < until - from) & lane_bits.lane[i];
        return cells;
    }
    cells = all_ones_if(page->background - from < until - from);
    for (const Stroke *stroke; entry; entry = stroke->next) {
        stroke = &sim->strips.strokes[entry];
        /* `first` may belong to a cell before the stroke's, but differs from them below the time.
         */
        if (stroke->plane == PLANE_WRITERS)
            cells = blend(stroke->cells, all_ones_if(stroke->first - from < until - from), cells);
    }
    return cells;
}

uint32_t strips_written_since(const Sim *sim, const Page *page, uint32_t index, Stamp since)
{
    return written_between(sim, page, index, since, UINT64_MAX);
}

bool strips_are_quiet(const Sim *sim, const Page *page, uint32_t index, Stamp recent)
{
    return written_between(sim, page, index, 1, recent) == ALL_LANES;
}

void strips_forget(Sim *sim, Page *page)
{
    Strips *strips = &sim->strips;
    for (uint32_t i = 0; i < strip_count(page); i++)
        drop_strip(strips, &page->strips[i]);
    free(page->strips);
    page->strips = NULL;
}

void strips_split(Sim *sim, Page *page, uint8_t shift)
{
    unsigned extra = page->shift - shift;
    uint32_t count = strip_count(page);
    OpenStrip *before = memory_zeroed(count, sizeof *before); /* with no page: it had no stamps */
    for (uint32_t i = 0; i < count; i++)
        if (page->strips[i])
            before[i] = *(OpenStrip *)page_cells(sim, page, i * STRIP_CELLS);
    strips_forget(sim, page);
    page->shift = shift;
    page->strips = memory_zeroed(strip_count(page), sizeof *page->strips);
    for (uint32_t i = 0; i < strip_count(page); i++) {
        const OpenStrip *whole = &before[i >> extra];
        if (!whole->page)
            continue;
        OpenStrip *part = (OpenStrip *)strips_open(sim, page, i);
        if (whole->cells.others[0])
            strips_make_others(&part->cells);
        part->cells.others_added_at = whole->cells.others_added_at;
        for (unsigned plane = 0; plane < plane_count(whole); plane++)
            for (uint32_t cell = 0; cell < STRIP_CELLS; cell++)
                part->stamps[plane][cell] =
                    whole->stamps[plane][((i * STRIP_CELLS + cell) >> extra) % STRIP_CELLS];
    }
    free(before);
}

void strips_free(Strips *strips)
{
    for (size_t i = 0; i < strips->open_count; i++)
        free(strips->open[i]);
    free(strips->open);
    free(strips->strokes);
}
