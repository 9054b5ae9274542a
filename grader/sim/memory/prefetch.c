/* prefetch.c: asks the host early for the data and the stamps that scattered lanes will need. */
#include "sim/memory/access.h"

/* Each loop follows one more pointer for all lanes, so that its misses overlap. */
void prefetch_lanes(const Sim *sim, const Allocation *allocation, const uint64_t addresses[32])
{
    const Page *pages[WARP_LANES];
    uint32_t cells[WARP_LANES], lanes = 0, stamped = 0;
    FOR_EACH_BIT (lane, allocation->pages ? sim->lanes : 0) {
        uint64_t offset = addresses[lane] - allocation->address;
        lanes |= (uint32_t)(offset < allocation->bytes) << lane;
        pages[lane] = &allocation->pages[offset < allocation->bytes ? offset >> PAGE_SHIFT : 0];
        __builtin_prefetch(pages[lane]);
    }
    FOR_EACH_BIT (lane, lanes) {
        const Page *page = pages[lane];
        uint32_t at = (addresses[lane] - allocation->address) % PAGE_BYTES;
        cells[lane] = at >> page->shift;
        if (page->data)
            __builtin_prefetch(page->data + at);
        if (page->strips)
            __builtin_prefetch(&page->strips[cells[lane] / STRIP_CELLS]);
        stamped |= (uint32_t)(page->strips != NULL) << lane;
    }
    FOR_EACH_BIT (lane, stamped) {
        uint32_t entry = pages[lane]->strips[cells[lane] / STRIP_CELLS];
        if (entry & STRIP_IS_OPEN) {
            const OpenStrip *open = sim->strips.open[entry - STRIP_IS_OPEN];
            __builtin_prefetch(open);
            for (unsigned plane = 0; plane < (pages[lane]->has_others ? PLANE_COUNT : 1); plane++)
                __builtin_prefetch(&open->stamps[plane][cells[lane] % STRIP_CELLS]);
        } else if (entry) {
            __builtin_prefetch(&sim->strips.strokes[entry & ~STRIP_IS_SHARED]);
        }
    }
}
