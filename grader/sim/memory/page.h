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

INLINE Stamp stamp_with_time(Stamp stamp, Stamp time)
{
    return (stamp & (((Stamp)1 << STAMP_TIME_SHIFT) - 1)) | time;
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

enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT, WORD_SHIFT = 2, JUNK_BYTE = 0xcd };

/* See junk.h. */
typedef struct {
    uint32_t bits, origin;
} Doubt;

/* The stamps of some cells in a row. */
typedef struct {
    Stamp *writers; /* each cell's last */
    /* For each cell, two further accesses that a write could race with: the latest, and the one
     * least likely to be ordered with the same threads as that. NULL until there is one. */
    Stamp *others[2];
    Stamp others_added_at;
} Cells;

/* Stands for all that a kernel could learn from a page. See image.h. */
typedef struct {
    uint64_t low, high;
} Fingerprint;

/* Each array comes to exist when it is first needed. Start from {0} with `bytes` set. */
typedef struct {
    uint8_t *data; /* NULL: every byte is `fill`, or junk if nothing wrote the page */
    /* Shared memory has all its stamps in `cells`, and global memory packs them in `strips`. With
     * neither, `background` is every cell's writer. */
    Cells *cells;
    uint32_t *strips;
    Stamp background;
    uint32_t seen_in, read_in; /* the Heap's latest epoch with any access, and with a read */
    uint32_t bytes;            /* a multiple of 16 */
    uint8_t shift; /* a cell has 1 << shift bytes: four, until a narrower access splits it */
    uint8_t fill;
    bool has_others;
    bool is_writable; /* it has data of its own, and no fingerprint to keep true */

    Doubt *doubts; /* one for each word; NULL: none holds junk that a kernel stored */
    Fingerprint fingerprint;
    bool has_fingerprint;
    bool has_holes; /* some cells were set back to unwritten */
    /* When it was last fetched from the host and touched, and the latest Touched. */
    uint32_t fetched_in, touched_in, latest_touch;
} Page;

/* Where the data of whole pages comes from. Start from {0}. */
typedef struct {
    void **chunks;
    size_t chunk_count;
    uint8_t *next, *end; /* in the latest chunk */
    struct Content *spare;
    uint64_t used_bytes;
} Contents;

/* contents.c: data that several pages and images may hold at once. */
uint8_t *contents_take(Contents *contents, uint32_t bytes);
uint8_t *contents_share(uint8_t *data); /* accepts NULL */
bool contents_are_shared(const uint8_t *data);
void contents_release(Contents *contents, uint8_t *data); /* accepts NULL */
void contents_free(Contents *contents);

uint8_t *page_make_data(Sim *sim, Page *page);
const uint8_t *page_blank(Sim *sim, const Page *page);
/* For a write of the whole page: drops its stamps and its junk. */
void page_start_over(Sim *sim, Page *page, Stamp background);
void page_fill(Sim *sim, Page *page, uint8_t value); /* every byte; it then takes no memory */
void page_make_cells(Sim *sim, Page *page, unsigned grain);
void page_make_others(Sim *sim, Page *page, Cells *cells);
void page_set_writers(Sim *sim, Page *page, uint32_t offset, uint32_t bytes, Stamp stamp);
void page_make_doubts(Sim *sim, Page *page);
void page_forget_cells(Sim *sim, Page *page);
void page_forget_doubts(Sim *sim, Page *page);
void page_free(Sim *sim, Page *page);
Stamp strips_writer(const Sim *sim, const Page *page, uint32_t cell);

/* For writing. Valid until the launch ends. */
INLINE uint8_t *page_data(Sim *sim, Page *page)
{
    return page->is_writable ? page->data : page_make_data(sim, page);
}

/* Valid until the next call. Reading what nothing wrote must not take memory. */
INLINE const uint8_t *page_to_read(Sim *sim, const Page *page)
{
    return page->data ? page->data : page_blank(sim, page);
}

INLINE bool page_has_cells(const Page *page)
{
    return page->strips || page->cells;
}

/* Afterwards the page has cells, and `grain` is a multiple of their size. */
INLINE void page_need_cells(Sim *sim, Page *page, unsigned grain)
{
    if (!page_has_cells(page) || (grain & ((1U << page->shift) - 1)))
        page_make_cells(sim, page, grain);
}

INLINE Stamp page_writer(const Sim *sim, const Page *page, uint32_t offset)
{
    if (page->cells)
        return page->cells->writers[offset >> page->shift];
    return page->strips ? strips_writer(sim, page, offset >> page->shift) : page->background;
}

#endif
