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
 * Random accesses leave nothing regular to pack. With forgets_writers, once the strips outgrow
 * their budget, stamps of finished blocks give up their block and thread (see order_anonymous).
 * Then they are all alike and pack well. The same races are found, on the same lines. */
#ifndef SIM_MEMORY_STRIPS_H
#define SIM_MEMORY_STRIPS_H
#include "sim/memory/page.h"

enum { STRIP_CELLS = 32, MOST_STRIPS = PAGE_BYTES / STRIP_CELLS, BRIEFLY_OPEN_STRIPS = 1024 };
enum { PLANE_WRITERS, PLANE_LATEST_OTHERS, PLANE_COUNT = 3 }; /* the arrays of Cells */

/* A page lists each strip as 0, as its first stroke's index, or as this plus an OpenStrip's. */
#define STRIP_IS_OPEN (1U << 31)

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
    uint32_t turn, next_spare;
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
    uint64_t used_bytes;
} Strips;

INLINE uint32_t strip_count(const Page *page)
{
    return ((page->bytes >> page->shift) + STRIP_CELLS - 1) / STRIP_CELLS;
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
void strips_forget(Sim *sim, Page *page);
void strips_free(Strips *strips);

#endif
