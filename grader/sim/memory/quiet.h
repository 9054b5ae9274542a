/* quiet.h: quick proofs that an access needs none of shadow.h's checks. */
#ifndef SIM_MEMORY_QUIET_H
#define SIM_MEMORY_QUIET_H
#include "sim/memory/shadow.h"

/* Up to this many cells are quicker to scan in a row than lane by lane. */
enum { SCANNED_CELLS = 160 };

/* The top bit is set unless the stamp is from `from` up to `until`. */
INLINE Stamp outside(Stamp stamp, Stamp from, Stamp until)
{
    return (stamp - from) | (until - 1 - stamp);
}

/* The top bit is set if the stamp is recent enough to race, and not this lane's own. */
INLINE Stamp contests(const Visit *visit, Stamp stamp, unsigned lane)
{
    Stamp other_thread = 0 - (Stamp)stamp_thread(stamp ^ (visit->stamp + lane));
    return (visit->recent - 1 - stamp) & (other_thread | (stamp - visit->block_start));
}

INLINE bool cells_between(const Stamp *cells, size_t count, Stamp from, Stamp until)
{
    Stamp any = 0;
    for (size_t i = 0; i < count; i++)
        any |= outside(cells[i], from, until);
    return !(any >> 63);
}

/* Whether these bytes of shared memory were all written, and too long ago to race. */
INLINE bool range_is_quiet(const Visit *visit, uint32_t low, uint32_t high)
{
    const Page *page = visit->page;
    uint32_t first = low >> page->shift, count = ((high - 1) >> page->shift) + 1 - first;
    return count <= SCANNED_CELLS &&
           cells_between(page->cells->writers + first, count, visit->written, visit->recent);
}

typedef Stamp StampPiece __attribute__((vector_size(4 * sizeof(Stamp))));

/* Likewise for the lanes' own bytes. Inactive lanes have the first lane's address. */
INLINE bool lanes_are_quiet(const Visit *visit, uint32_t offset)
{
    const Page *page = visit->page;
    const Site *site = visit->op->site;
    Row cells;
    FOR_ALL_LANES (i)
        cells.lane[i] = (offset + site->shape.delta.lane[i]) >> page->shift;
    StampPiece any = {0};
    for (uint32_t at = 0; at << page->shift < site->bytes; at++) {
        const Stamp *writers = page->cells->writers + at;
        for (const uint32_t *cell = cells.lane; cell < cells.lane + WARP_LANES; cell += 4) {
            StampPiece stamps = {writers[cell[0]], writers[cell[1]], writers[cell[2]],
                                 writers[cell[3]]};
            any |= (stamps - visit->written) | (visit->recent - 1 - stamps);
        }
    }
    return !((any[0] | any[1] | any[2] | any[3]) >> 63);
}

/* For 32 shared words in a row: whether no other thread has touched any of them lately. */
INLINE bool run_is_own(const Visit *visit, uint32_t offset)
{
    const Cells *cells = visit->page->cells;
    const Stamp *writers = cells->writers + offset / 4;
    Stamp any = 0;
    if (!cells_between(writers, WARP_LANES, 0, visit->recent))
        FOR_ALL_LANES (i)
            any |= contests(visit, writers[i], (unsigned)i) | writers[i];
    for (int k = 0; cells->others_added_at >= visit->recent && k < 2; k++) {
        const Stamp *others = cells->others[k] + offset / 4;
        FOR_ALL_LANES (i)
            any |= contests(visit, others[i], (unsigned)i);
    }
    return !(any >> 63);
}

#endif
