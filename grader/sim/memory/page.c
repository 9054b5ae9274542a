#include "sim/memory/page.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/machine.h"

enum { WORD_SHIFT = 2 };

static uint8_t blank_byte(const Page *page)
{
    return page->background ? page->fill : JUNK_BYTE;
}

const uint8_t *page_blank(Sim *sim, const Page *page)
{
    if (sim->blank[0] != blank_byte(page))
        memset(sim->blank, blank_byte(page), sizeof sim->blank);
    return sim->blank;
}

uint8_t *page_make_data(Page *page)
{
    page->data = memory_resize(NULL, page->bytes, 1);
    return memset(page->data, blank_byte(page), page->bytes);
}

static size_t cell_count(const Page *page)
{
    return page->bytes >> page->shift;
}

static size_t record_bytes(const Page *page)
{
    size_t stamps = (page->writers ? 1 : 0) + (page->others ? 2 : 0);
    return cell_count(page) * stamps * sizeof(Stamp);
}

static void *split_cells(void *cells, size_t count, size_t cell_bytes, unsigned extra_shift)
{
    char *split = memory_resize(NULL, count << extra_shift, cell_bytes);
    for (size_t i = 0; i < count << extra_shift; i++)
        memcpy(split + i * cell_bytes, (char *)cells + (i >> extra_shift) * cell_bytes, cell_bytes);
    free(cells);
    return split;
}

void page_make_cells(Sim *sim, Page *page, unsigned grain)
{
    uint8_t shift = (uint8_t)__builtin_ctz(grain | 1U << WORD_SHIFT);
    if (!page->writers) {
        size_t count = page->bytes >> shift;
        sim_reserve(sim, count * sizeof(Stamp));
        Stamp *writers = memory_resize(NULL, count, sizeof(Stamp)), background = page->background;
        for (size_t i = 0; i < count; i++)
            writers[i] = background;
        page->writers = writers;
    } else {
        unsigned extra = page->shift - shift;
        sim_reserve(sim, (record_bytes(page) << extra) - record_bytes(page));
        page->writers = split_cells(page->writers, cell_count(page), sizeof(Stamp), extra);
        if (page->others)
            page->others = split_cells(page->others, cell_count(page), sizeof *page->others, extra);
    }
    page->shift = shift;
}

void page_make_others(Sim *sim, Page *page)
{
    sim_reserve(sim, cell_count(page) * sizeof *page->others);
    page->others = memory_zeroed(cell_count(page), sizeof *page->others);
}

void page_forget_cells(Sim *sim, Page *page)
{
    sim->reserved_bytes -= record_bytes(page);
    free(page->writers);
    free(page->others);
    page->writers = NULL;
    page->others = NULL;
    page->others_added_at = 0;
}

void page_forget_doubts(Sim *sim, Page *page)
{
    if (page->doubts) {
        sim->reserved_bytes -= page->bytes / 4 * sizeof(Doubt);
        sim->junk.doubtful_pages -= page != &sim->shared.page;
    }
    free(page->doubts);
    page->doubts = NULL;
}

void page_free(Sim *sim, Page *page)
{
    page_forget_doubts(sim, page);
    page_forget_cells(sim, page);
    free(page->data);
    *page = (Page){0};
}
