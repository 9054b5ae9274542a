#include "sim/memory/page.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/machine.h"
#include "sim/run/repeats.h"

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

uint8_t *page_make_data(Sim *sim, Page *page)
{
    Contents *contents = &sim->heap.contents;
    if (!page->data || contents_are_shared(page->data)) {
        repeats_make_room(sim);
        uint8_t *own = contents_take(contents, page->bytes);
        if (page->data)
            memcpy(own, page->data, page->bytes);
        else
            memset(own, blank_byte(page), page->bytes);
        contents_release(contents, page->data);
        page->data = own;
    }
    page->is_writable = true;
    page->has_fingerprint = false;
    return page->data;
}

void page_start_over(Sim *sim, Page *page, Stamp background)
{
    page_forget_cells(sim, page);
    page_forget_doubts(sim, page);
    page->background = background;
    page->has_fingerprint = false;
}

void page_fill(Sim *sim, Page *page, uint8_t value)
{
    contents_release(&sim->heap.contents, page->data);
    page->data = NULL;
    page->fill = value;
    page->is_writable = page->has_fingerprint = false;
}

static size_t cell_count(const Page *page)
{
    return page->bytes >> page->shift;
}

static size_t stamp_bytes(const Page *page)
{
    size_t stamps = (page_has_cells(page) ? 1 : 0) + (page->has_others ? 2 : 0);
    return cell_count(page) * stamps * sizeof(Stamp);
}

static void split_stamps(Stamp **stamps, size_t count, unsigned extra_shift)
{
    if (!*stamps)
        return;
    *stamps = memory_resize(*stamps, count << extra_shift, sizeof(Stamp));
    for (size_t i = count << extra_shift; i-- > 0;)
        (*stamps)[i] = (*stamps)[i >> extra_shift];
}

static void split_cells(Sim *sim, Page *page, uint8_t shift)
{
    unsigned extra = page->shift - shift;
    sim_reserve(sim, sim_limited_bytes(sim, (stamp_bytes(page) << extra) - stamp_bytes(page)));
    if (page->strips) {
        strips_split(sim, page, shift);
        return;
    }
    split_stamps(&page->cells->writers, cell_count(page), extra);
    for (int i = 0; i < 2; i++)
        split_stamps(&page->cells->others[i], cell_count(page), extra);
    page->shift = shift;
}

void page_make_cells(Sim *sim, Page *page, unsigned grain)
{
    uint8_t shift = (uint8_t)__builtin_ctz(grain | 1U << WORD_SHIFT);
    if (page_has_cells(page)) {
        split_cells(sim, page, shift);
        return;
    }
    sim_reserve(sim, sim_limited_bytes(sim, (page->bytes >> shift) * sizeof(Stamp)));
    page->shift = shift;
    if (page == &sim->shared.page) {
        page->cells = memory_zeroed(1, sizeof *page->cells);
        page->cells->writers = memory_zeroed(cell_count(page), sizeof(Stamp));
    } else {
        page->strips = memory_zeroed(strip_count(page), sizeof *page->strips);
    }
}

void page_make_others(Sim *sim, Page *page, Cells *cells)
{
    if (!page->has_others)
        sim_reserve(sim, sim_limited_bytes(sim, 2 * cell_count(page) * sizeof(Stamp)));
    page->has_others = true;
    if (cells && page->strips)
        strips_make_others(cells);
    for (int i = 0; cells && page->cells && i < 2; i++)
        cells->others[i] = memory_zeroed(cell_count(page), sizeof(Stamp));
}

void page_set_writers(Sim *sim, Page *page, uint32_t offset, uint32_t bytes, Stamp stamp)
{
    page_need_cells(sim, page, offset | bytes);
    page->has_holes |= !stamp;
    for (uint32_t cell = offset >> page->shift; cell < (offset + bytes) >> page->shift; cell++)
        *cells_stamp(page, page_cells(sim, page, cell), PLANE_WRITERS, cell) = stamp;
}

void page_make_doubts(Sim *sim, Page *page)
{
    sim_reserve(sim, sim_limited_bytes(sim, page->bytes / 4 * sizeof(Doubt)));
    page->doubts = memory_zeroed(page->bytes / 4, sizeof(Doubt));
    sim->junk.doubtful_pages += page != &sim->shared.page;
}

void page_forget_cells(Sim *sim, Page *page)
{
    sim->reserved_bytes -= sim_limited_bytes(sim, stamp_bytes(page));
    if (page->strips)
        strips_forget(sim, page);
    if (page->cells) {
        free(page->cells->writers);
        free(page->cells->others[0]);
        free(page->cells->others[1]);
        free(page->cells);
    }
    page->cells = NULL;
    page->has_others = page->has_holes = false;
}

void page_forget_doubts(Sim *sim, Page *page)
{
    if (!page->doubts)
        return;
    sim->reserved_bytes -= sim_limited_bytes(sim, page->bytes / 4 * sizeof(Doubt));
    sim->junk.doubtful_pages -= page != &sim->shared.page;
    free(page->doubts);
    page->doubts = NULL;
}

void page_free(Sim *sim, Page *page)
{
    page_start_over(sim, page, 0);
    page_fill(sim, page, 0);
    *page = (Page){0};
}
