/* strips.h: keeps the stamps of global memory in a fraction of the space that they would fill.
 *
 * A page is cut into strips of 32 cells. Most strips are written by one warp's store, and their
 * stamps differ only in the thread. So a strip is kept as a list of strokes, each of which gives
 * the stamps of many cells. After `out[t] = x` on line 7, by the second warp:
 *
 *     cell       0   1   2  ...  31       one stroke: time 5, line 7, thread 32,
 *     thread    32  33  34  ...  63       and one thread further at every cell
 *
 * Such an access paints its stroke straight on. Any other opens the strip, which spreads its stamps
 * out for shadow.h, and the strip is packed again once enough others have been opened. One that is
 * irregular, or is opened again and again, stays open.
 *
 * Random accesses leave nothing regular to pack, and with cells of one byte even two strokes
 * outweigh the data. So with forgets_writers, strips that outgrow their budget are swept: the
 * stamps of finished blocks give up their block and thread (see order_anonymous). Then few strokes
 * will do, and strips that are alike share them. The same races are found, on the same lines. */
#ifndef SIM_MEMORY_STRIPS_H
#define SIM_MEMORY_STRIPS_H
#include "sim/memory/page.h"

enum { STRIP_CELLS = 32, MOST_STRIPS = PAGE_BYTES / STRIP_CELLS, BRIEFLY_OPEN_STRIPS = 128 };
enum {
    PLANE_WRITERS,
    PLANE_LATEST_OTHERS,
    PLANE_FURTHEST_OTHERS,
    PLANE_COUNT
}; /* the arrays of Cells */

enum { SHARED_LISTS = 4096 };

/* A page's entry for a strip is the index of its first stroke, or 0. Or it has one of these bits.
 */
#define STRIP_IS_OPEN (1U << 31)   /* the rest is an OpenStrip's index */
#define STRIP_IS_SHARED (1U << 30) /* the strokes are not its own */

/* A cell's stamp is `first`, plus a `step` for each bit of `advances` up to the cell's own. */
typedef struct {
    Stamp first;
    uint32_t cells, advances;
    uint32_t next;
    int16_t step;
    uint8_t plane, openings;
} Stroke;

typedef struct {
    Cells cells;
    Page *page; /* NULL: it is spare */
    uint32_t index, turn, next_spare;
    uint8_t openings;
    Stamp stamps[PLANE_COUNT][STRIP_CELLS];
} OpenStrip;

/* Start from {0}. Index 0 of both arrays stands for none. */
typedef struct {
    Stroke *strokes;
    uint32_t stroke_count, stroke_capacity, spare_stroke;
    OpenStrip **open;
    size_t open_count;
    uint32_t spare_open;
    uint32_t latest[BRIEFLY_OPEN_STRIPS], turn; /* those opened last, in a ring */
    uint32_t shared[SHARED_LISTS];              /* by their hash */
    uint64_t used_bytes, swept_bytes;           /* now, and after the launch's latest sweep */
} Strips;

INLINE uint32_t strip_count(const Page *page)
{
    return ((page->bytes >> page->shift) + STRIP_CELLS - 1) / STRIP_CELLS;
}

/* Where a cell's stamp lies in the result of page_cells. For a strip that is known without a look
 * at it, which saves a wait for the host's memory. */
INLINE Stamp *cells_stamp(const Page *page, Cells *cells, unsigned plane, uint32_t cell)
{
    if (page->strips)
        return &((OpenStrip *)cells)->stamps[plane][cell % STRIP_CELLS];
    return (plane == PLANE_WRITERS ? cells->writers : cells->others[plane - PLANE_LATEST_OTHERS]) +
           cell;
}

Cells *strips_open(Sim *sim, Page *page, uint32_t index);
void strips_make_others(Cells *cells);
/* Records a plain access by threads in order. False if it needs shadow.h's checks, because the
 * strip is open, another thread has been there, or it reads what nothing wrote. */
bool strips_paint(Sim *sim, Page *page, uint32_t index, Stroke stroke);
/* A bit for each cell whose writer is at least `since`. */
uint32_t strips_written_since(const Sim *sim, const Page *page, uint32_t index, Stamp since);
/* Whether all of the strip's cells were written, and before `recent`. */
bool strips_are_quiet(const Sim *sim, const Page *page, uint32_t index, Stamp recent);
void strips_split(Sim *sim, Page *page, uint8_t shift); /* into smaller cells */
void strips_start_block(Sim *sim);      /* sweeps them, if they have grown too large */
void strips_end_launch(Strips *strips); /* once its pages have forgotten their strips */
void strips_forget(Sim *sim, Page *page);
void strips_free(Strips *strips);
void strips_grow(Strips *strips);

/* It must not overlap the strip's other strokes of its plane. */
INLINE void strips_add_stroke(Strips *strips, uint32_t *entry, Stroke stroke)
{
    uint32_t index = strips->spare_stroke;
    if (index)
        strips->spare_stroke = strips->strokes[index].next;
    else if ((index = ++strips->stroke_count) >= strips->stroke_capacity)
        strips_grow(strips);
    stroke.next = *entry;
    strips->strokes[index] = stroke;
    strips->used_bytes += sizeof stroke;
    *entry = index;
}

#endif
