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

/* Drops all else that is known of the page, and gives it its fingerprint. `bytes` are those that
 * lie within its allocation. The second form does so only if all have been written since that time.
 */
void page_settle(Sim *sim, Page *page, uint32_t bytes);
bool page_settle_if_overwritten(Sim *sim, Page *page, uint32_t bytes, Stamp since);

PageImage image_take(const Sim *sim, const Page *settled);
void image_restore(Sim *sim, const PageImage *image, Page *page);
size_t image_own_bytes(const PageImage *image); /* besides the data */
void image_free(Sim *sim, PageImage *image);

INLINE bool fingerprints_agree(Fingerprint a, Fingerprint b)
{
    return a.low == b.low && a.high == b.high;
}

#endif
