/* image.h: a page of global memory between launches, when no one will ask who wrote it.
 *
 * All that a later kernel can learn from it is then its bytes, which of them nothing wrote, and
 * which are junk. An image keeps that, and a fingerprint stands for it. */
#ifndef SIM_MEMORY_IMAGE_H
#define SIM_MEMORY_IMAGE_H
#include "sim/machine.h"

/* It shares its data with the page, until that is next written. */
typedef struct {
    uint8_t *data;
    uint32_t *written; /* for each strip, a bit a cell; NULL if `is_written` speaks for all */
    Doubt *doubts;
    Fingerprint fingerprint;
    uint32_t bytes;
    uint8_t shift, fill;
    bool is_written;
} PageImage;

/* In these, `bytes` are those of the page that lie within its allocation. */
bool page_is_overwritten(const Sim *sim, const Page *page, uint32_t bytes, Stamp since);
/* Drops all else that is known of the page, and gives it its fingerprint. */
void page_settle(Sim *sim, Page *page, uint32_t bytes);

PageImage image_take(const Sim *sim, const Page *settled);
void image_restore(Sim *sim, const PageImage *image, Page *page);
size_t image_own_bytes(const PageImage *image); /* besides the data */
void image_free(Sim *sim, PageImage *image);

INLINE bool fingerprints_agree(Fingerprint a, Fingerprint b)
{
    return a.low == b.low && a.high == b.high;
}

#endif
