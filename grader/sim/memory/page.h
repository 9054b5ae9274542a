/* page.h: a run of bytes, and for each cell of it a record of who touched it and when.
 * Global allocations are cut into pages; a block's shared memory is one. */
#ifndef SIM_MEMORY_PAGE_H
#define SIM_MEMORY_PAGE_H
#include "sim/program.h"

/* One access: time, Touch, line and thread, from the high bits down. Time ticks at every event
 * that orders threads, and a stamp with nothing but a time stands for that moment. 0 is never. */
typedef uint64_t Stamp;
enum { STAMP_LINE_SHIFT = 10, STAMP_TOUCH_SHIFT = 28, STAMP_TIME_SHIFT = 30 };
enum { HOST_LINE = (1 << (STAMP_TOUCH_SHIFT - STAMP_LINE_SHIFT)) - 1 }; /* a copy or a fill */

INLINE Stamp stamp_at(Stamp time, Touch touch, int line)
{
    return time | (Stamp)touch << STAMP_TOUCH_SHIFT | (Stamp)line << STAMP_LINE_SHIFT;
}

INLINE unsigned stamp_thread(Stamp stamp)
{
    return stamp & ((1U << STAMP_LINE_SHIFT) - 1);
}

INLINE int stamp_line(Stamp stamp)
{
    return (int)(stamp >> STAMP_LINE_SHIFT & HOST_LINE);
}

INLINE bool stamp_writes(Stamp stamp)
{
    return stamp >> STAMP_TOUCH_SHIFT & TOUCH_WRITE;
}

INLINE bool stamp_is_atomic(Stamp stamp)
{
    return stamp >> STAMP_TOUCH_SHIFT & TOUCH_ATOMIC_READ;
}

/* Marks the write of an asynchronous copy that nothing has waited for. It follows every access. */
#define STAMP_PENDING ((Stamp)1 << 63)

enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT, JUNK_BYTE = 0xcd };

/* See junk.h. */
typedef struct {
    uint32_t bits, origin;
} Doubt;

/* Each array comes to exist when it is first needed. Start from {0} with `bytes` set. */
typedef struct {
    uint8_t *data;  /* NULL: every byte is `fill`, or junk if nothing wrote the page */
    Stamp *writers; /* each cell's last; NULL: `background` for all */
    /* For each cell, two further accesses that a write could race with: the latest, and the one
     * least likely to be ordered with the same threads as that. */
    Stamp (*others)[2];
    Stamp background, others_added_at;
    Doubt *doubts; /* one for each word; NULL: none holds junk that a kernel stored */
    /* The launches that last fetched it from the host and touched it, and the latest Touched. */
    uint32_t fetched_in, touched_in, latest_touch;
    uint32_t bytes; /* a multiple of 16 */
    uint8_t shift;  /* a cell has 1 << shift bytes: four, until a narrower access splits it */
    uint8_t fill;
} Page;

uint8_t *page_make_data(Page *page);
const uint8_t *page_blank(Sim *sim, const Page *page);
void page_make_cells(Sim *sim, Page *page, unsigned grain);
void page_make_others(Sim *sim, Page *page);
void page_forget_cells(Sim *sim, Page *page);
void page_forget_doubts(Sim *sim, Page *page);
void page_free(Sim *sim, Page *page);

INLINE uint8_t *page_data(Page *page)
{
    return page->data ? page->data : page_make_data(page);
}

/* Valid until the next call. Reading what nothing wrote must not take memory. */
INLINE const uint8_t *page_to_read(Sim *sim, const Page *page)
{
    return page->data ? page->data : page_blank(sim, page);
}

/* Afterwards the page has writers, and `grain` is a multiple of its cells' size. */
INLINE void page_need_cells(Sim *sim, Page *page, unsigned grain)
{
    if (!page->writers || (grain & ((1U << page->shift) - 1)))
        page_make_cells(sim, page, grain);
}

INLINE Stamp page_writer(const Page *page, uint32_t offset)
{
    return page->writers ? page->writers[offset >> page->shift] : page->background;
}

#endif
