#include "sim/memory/image.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"

/* The fingerprint is the hash NH: the sum of the products of pairs of words, with a random key
 * added to each word. Two different pages share one with a chance of at most 2^-64. */
__extension__ typedef unsigned __int128 Sum;

enum {
    KEY_OF_DATA = 0,
    KEY_OF_DOUBTS = KEY_OF_DATA + PAGE_BYTES / 8,
    KEY_OF_WRITTEN = KEY_OF_DOUBTS + PAGE_BYTES / 4,
    KEY_OF_FORM = KEY_OF_WRITTEN + MOST_STRIPS / 2,
    KEY_WORDS = KEY_OF_FORM + 2,
};

static uint64_t key[KEY_WORDS];

static void make_key(void)
{
    Random random = {1};
    for (size_t i = 0; i < KEY_WORDS; i++)
        key[i] = random_next(&random);
}

static Sum hash(const void *data, size_t bytes, size_t key_start)
{
    Sum sum = 0;
    for (size_t at = 0; at < bytes; at += 16) {
        uint64_t pair[2];
        memcpy(pair, (const uint8_t *)data + at, sizeof pair);
        sum += (Sum)(pair[0] + key[key_start + at / 8]) * (pair[1] + key[key_start + at / 8 + 1]);
    }
    return sum;
}

static void list_written(const Sim *sim, const Page *page, uint32_t written[MOST_STRIPS])
{
    for (uint32_t i = 0; i < MOST_STRIPS; i++)
        written[i] = i < strip_count(page) ? strips_written_since(sim, page, i, 1) : 0;
}

static Fingerprint fingerprint_of(Sim *sim, const Page *page)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    uint64_t form[2] = {page->strips ? 2U + page->shift : page->background != 0,
                        page->doubts != NULL};
    Sum sum = hash(form, sizeof form, KEY_OF_FORM) +
              hash(page_to_read(sim, page), page->bytes, KEY_OF_DATA);
    if (page->doubts)
        sum += hash(page->doubts, page->bytes / 4 * sizeof(Doubt), KEY_OF_DOUBTS);
    if (page->strips) {
        uint32_t written[MOST_STRIPS];
        list_written(sim, page, written);
        sum += hash(written, sizeof written, KEY_OF_WRITTEN);
    }
    return (Fingerprint){(uint64_t)sum, (uint64_t)(sum >> 64)};
}

static bool is_overwritten(const Sim *sim, const Page *page, uint32_t bytes, Stamp since)
{
    if (!page->strips)
        return page->background >= since;
    uint32_t cells = ((bytes - 1) >> page->shift) + 1;
    for (uint32_t first = 0; first < cells; first += STRIP_CELLS) {
        uint32_t beyond = cells - first < STRIP_CELLS ? ALL_LANES << (cells - first) : 0;
        if (~(strips_written_since(sim, page, first / STRIP_CELLS, since) | beyond))
            return false;
    }
    return true;
}

/* For a page with no cells. With no `written`, it is written everywhere or nowhere. */
static void mark_written(Sim *sim, Page *page, bool is_written, const uint32_t *written,
                         uint8_t shift)
{
    const Stamp long_ago = stamp_at(0, TOUCH_WRITE, HOST_LINE);
    page->background = is_written ? long_ago : 0;
    if (written)
        page_make_cells(sim, page, 1U << shift);
    for (uint32_t i = 0; written && i < strip_count(page); i++)
        if (written[i])
            strips_paint(sim, page, i, (Stroke){.first = long_ago, .cells = written[i]});
}

/* Joins the cells in pairs, unless the two of some pair differ. */
static bool join_cells(uint32_t written[MOST_STRIPS])
{
    uint32_t joined[MOST_STRIPS] = {0};
    for (unsigned i = 0; i < MOST_STRIPS; i++) {
        if ((written[i] ^ written[i] >> 1) & 0x55555555)
            return false;
        FOR_EACH_BIT (cell, written[i] & 0x55555555)
            joined[i / 2] |= 1U << (i % 2 * STRIP_CELLS + cell) / 2;
    }
    memcpy(written, joined, sizeof joined);
    return true;
}

/* The cells end as large as they can be, so that they tell nothing of how the page was used. */
static void settle_stamps(Sim *sim, Page *page, uint32_t bytes)
{
    uint32_t written[MOST_STRIPS], any = 0;
    bool is_written = (page->background && !page->has_holes) || is_overwritten(sim, page, bytes, 1);
    if (!is_written) {
        list_written(sim, page, written);
        for (uint32_t i = 0; i < strip_count(page); i++)
            any |= written[i];
    }
    uint8_t shift = page->shift;
    while (any && shift < WORD_SHIFT && join_cells(written))
        shift++;
    page_forget_cells(sim, page);
    mark_written(sim, page, is_written, any ? written : NULL, shift);
}

static void settle_doubts(Sim *sim, Page *page)
{
    uint32_t any = 0;
    for (Doubt *doubt = page->doubts; doubt < page->doubts + page->bytes / 4; doubt++) {
        doubt->origin = doubt->bits ? doubt->origin : 0;
        any |= doubt->bits;
    }
    if (!any)
        page_forget_doubts(sim, page);
}

void page_settle(Sim *sim, Page *page, uint32_t bytes)
{
    if (page->strips)
        settle_stamps(sim, page, bytes);
    if (page->has_fingerprint)
        return;
    if (page->doubts)
        settle_doubts(sim, page);
    page->fingerprint = fingerprint_of(sim, page);
    page->has_fingerprint = true;
    page->is_writable = false;
}

bool page_settle_if_overwritten(Sim *sim, Page *page, uint32_t bytes, Stamp since)
{
    if (!is_overwritten(sim, page, bytes, since))
        return false;
    page_forget_cells(sim, page);
    mark_written(sim, page, true, NULL, 0);
    page_settle(sim, page, bytes);
    return true;
}

static size_t doubt_bytes(const PageImage *image)
{
    return image->bytes / 4 * sizeof(Doubt);
}

PageImage image_take(const Sim *sim, const Page *page)
{
    PageImage image = {.data = contents_share(page->data),
                       .fingerprint = page->fingerprint,
                       .bytes = page->bytes,
                       .shift = page->shift,
                       .fill = page->fill,
                       .is_written = page->background != 0};
    if (page->strips) {
        image.written = memory_resize(NULL, MOST_STRIPS, sizeof *image.written);
        list_written(sim, page, image.written);
    }
    if (page->doubts)
        image.doubts = memory_copy(page->doubts, doubt_bytes(&image));
    return image;
}

void image_restore(Sim *sim, const PageImage *image, Page *page)
{
    if (page->data != image->data || !page->data) {
        page_fill(sim, page, image->fill);
        page->data = contents_share(image->data);
    } else if (page->has_fingerprint && fingerprints_agree(page->fingerprint, image->fingerprint)) {
        return;
    }
    page_start_over(sim, page, 0);
    mark_written(sim, page, image->is_written, image->written, image->shift);
    if (image->doubts) {
        page_make_doubts(sim, page);
        memcpy(page->doubts, image->doubts, doubt_bytes(image));
    }
    page->fingerprint = image->fingerprint;
    page->has_fingerprint = true;
}

size_t image_own_bytes(const PageImage *image)
{
    return (image->written ? MOST_STRIPS * sizeof *image->written : 0) +
           (image->doubts ? doubt_bytes(image) : 0);
}

void image_free(Sim *sim, PageImage *image)
{
    contents_release(&sim->heap.contents, image->data);
    free(image->written);
    free(image->doubts);
}
