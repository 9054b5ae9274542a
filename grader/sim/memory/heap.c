#include "sim/memory/heap.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "sim/machine.h"
#include "sim/run/repeats.h"

#define SPACIOUS_STEP ((uint64_t)1 << 35)
#define CROWDED_GAP ((uint64_t)1 << 26)
#define LARGEST_BYTES ((uint64_t)1 << 40)
enum { MOST_ALLOCATIONS = 1 << 18, GRANULE_BYTES = 512, NEAR_BYTES = 1 << 20 };

/* The index of the first allocation that starts above the address. */
static size_t index_above(const Heap *heap, uint64_t address)
{
    size_t low = 0, high = heap->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (heap->items[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t end_of(const Allocation *allocation)
{
    return allocation->address + allocation->bytes;
}

/* Addresses only rise until they run out, so a stale pointer meets no newer allocation. Their low
 * bits are scattered, so an index that is wrong by a multiple of 2^32 meets none either. */
static uint64_t choose_address(Heap *heap, uint64_t bytes)
{
    uint64_t start = heap->next_address ? heap->next_address : HEAP_START;
    for (size_t tries = 0; tries < heap->count + 2; tries++) {
        bool is_spacious = start < HEAP_CROWDED_START;
        uint64_t gap = is_spacious ? SPACIOUS_STEP : CROWDED_GAP;
        Random scatter = {start};
        uint64_t address = (start + random_next(&scatter) % (gap / 8)) & ~(uint64_t)0xffff;
        uint64_t after = (address + bytes + gap + gap / 2) / gap * gap;
        size_t above = index_above(heap, after - 1);
        if (after > HEAP_END) {
            start = HEAP_CROWDED_START;
        } else if (above > 0 && end_of(heap->items[above - 1]) + CROWDED_GAP / 2 > address) {
            start = (end_of(heap->items[above - 1]) / CROWDED_GAP + 2) * CROWDED_GAP;
        } else {
            heap->next_address = after;
            return address;
        }
    }
    return 0;
}

static uint64_t footprint(uint64_t bytes)
{
    return (bytes + GRANULE_BYTES - 1) / GRANULE_BYTES * GRANULE_BYTES;
}

/* Running out of entries or addresses is our limit, and no card's. */
static Allocation *insert(Sim *sim, uint64_t address, uint64_t bytes, const PtxVariable *variable)
{
    Heap *heap = &sim->heap;
    if (heap->count == MOST_ALLOCATIONS || (!address && !(address = choose_address(heap, bytes)))) {
        findings_add(sim->options.findings, FINDING_UNSUPPORTED, 0,
                     "the simulator cannot hold this many allocations at once");
        return NULL;
    }
    Allocation *allocation = memory_zeroed(1, sizeof *allocation);
    *allocation = (Allocation){.address = address,
                               .bytes = bytes,
                               .number = variable ? 0 : ++heap->calls,
                               .variable = variable};
    size_t at = index_above(heap, address), later = heap->count - at;
    (void)APPEND(heap->items, heap->count);
    memmove(&heap->items[at + 1], &heap->items[at], later * sizeof(Allocation *));
    return heap->items[at] = allocation;
}

Allocation *heap_add(Sim *sim, uint64_t bytes, const PtxVariable *variable)
{
    Heap *heap = &sim->heap;
    if (bytes > LARGEST_BYTES ||
        heap->used_bytes + footprint(bytes) > sim->device.info.memory_bytes)
        return NULL;
    Allocation *allocation = insert(sim, 0, bytes, variable);
    heap->used_bytes += allocation ? footprint(bytes) : 0;
    return allocation;
}

Allocation *heap_add_at(Sim *sim, uint64_t address, uint64_t bytes)
{
    return insert(sim, address, bytes, NULL);
}

Allocation *heap_add_hosts(Sim *sim, uint64_t address, uint64_t bytes)
{
    size_t hint = 0;
    Allocation *allocation = heap_search(&sim->heap, address, bytes, &hint);
    if (!allocation || !allocation->variable) {
        bytes += address - touched_base(address);
        allocation = bytes > LARGEST_BYTES ? NULL : insert(sim, touched_base(address), bytes, NULL);
    }
    if (allocation) {
        allocation->is_hosts = true;
        sim->heap.hosts_count++;
    }
    return allocation;
}

static size_t page_count(const Allocation *allocation)
{
    return (allocation->bytes + PAGE_BYTES - 1) >> PAGE_SHIFT;
}

Page *allocation_open_page(Sim *sim, Allocation *allocation, size_t index)
{
    if (!allocation->pages) {
        sim_reserve(sim, page_count(allocation) * sizeof(Page));
        allocation->pages = memory_zeroed(page_count(allocation), sizeof(Page));
    }
    Page *page = &allocation->pages[index];
    if (page->bytes)
        return page;
    *APPEND(allocation->opened, allocation->opened_count) = (uint32_t)index;
    uint64_t rest = allocation->bytes - ((uint64_t)index << PAGE_SHIFT);
    page->bytes = rest < PAGE_BYTES ? (uint32_t)(rest + 15) / 16 * 16 : PAGE_BYTES;
    sim->heap.opened_bytes += page->bytes;
    const SimBuffer *buffer = &allocation->buffer;
    if (allocation->variable || buffer->make)
        page->background = stamp_at(0, TOUCH_WRITE, HOST_LINE);
    if (buffer->make) {
        sim->spent += CHARGE_MADE_PAGE;
        buffer->make(buffer->context, (uint64_t)index << PAGE_SHIFT, page_data(sim, page),
                     page->bytes);
    }
    return page;
}

Page *allocation_come_to_page(Sim *sim, Allocation *allocation, size_t index, bool reads)
{
    Page *page = allocation_open_page(sim, allocation, index);
    if (page->seen_in != sim->heap.epoch)
        repeats_note_page(sim, allocation, page);
    page->seen_in = sim->heap.epoch;
    page->read_in = reads ? sim->heap.epoch : page->read_in;
    return page;
}

static void allocation_free(Sim *sim, Allocation *allocation)
{
    if (allocation->pages) {
        for (size_t i = 0; i < allocation->opened_count; i++) {
            Page *page = &allocation->pages[allocation->opened[i]];
            sim->heap.opened_bytes -= page->bytes;
            page_free(sim, page);
        }
        sim->reserved_bytes -= page_count(allocation) * sizeof(Page);
    }
    free(allocation->opened);
    free(allocation->pages);
    free(allocation);
}

bool heap_remove(Sim *sim, uint64_t address)
{
    Heap *heap = &sim->heap;
    size_t above = index_above(heap, address);
    Allocation *allocation = above ? heap->items[above - 1] : NULL;
    if (!allocation || allocation->address != address || allocation->variable)
        return false;
    memmove(&heap->items[above - 1], &heap->items[above],
            (heap->count-- - above) * sizeof(Allocation *));
    heap->used_bytes -=
        allocation->is_hosts || address >= KERNEL_HEAP_START ? 0 : footprint(allocation->bytes);
    heap->hosts_count -= allocation->is_hosts;
    Allocation *memento = &heap->freed[heap->free_count++ % REMEMBERED_FREES];
    *memento = *allocation;
    memento->pages = NULL;
    memento->opened = NULL;
    repeats_note_free(sim, allocation);
    allocation_free(sim, allocation);
    return true;
}

void heap_free(Sim *sim)
{
    for (size_t i = 0; i < sim->heap.count; i++)
        allocation_free(sim, sim->heap.items[i]);
    free(sim->heap.items);
    free(sim->kernel_heap.mallocs);
    contents_free(&sim->heap.contents);
    strips_free(&sim->strips);
}

Allocation *heap_search(const Heap *heap, uint64_t address, uint64_t bytes, size_t *hint)
{
    size_t above = index_above(heap, address);
    if (above == 0 || !allocation_holds(heap->items[above - 1], address, bytes))
        return NULL;
    *hint = above - 1;
    return heap->items[above - 1];
}

static uint64_t distance_to(const Allocation *allocation, uint64_t address)
{
    if (address < allocation->address)
        return allocation->address - address;
    return address > end_of(allocation) ? address - end_of(allocation) : 0;
}

/* An unsigned index that wraps below zero leaves the low 32 bits close to where they belong. */
static const Allocation *nearest_modulo_wrap(const Heap *heap, uint64_t address)
{
    const Allocation *nearest = NULL;
    uint64_t least = NEAR_BYTES;
    for (size_t i = 0; i < heap->count && heap->items[i]->address < address; i++) {
        const Allocation *allocation = heap->items[i];
        int32_t offset = (int32_t)(uint32_t)(address - allocation->address);
        uint64_t distance = distance_to(allocation, allocation->address + (uint64_t)offset);
        if (distance < least) {
            least = distance;
            nearest = allocation;
        }
    }
    return nearest;
}

const Allocation *heap_nearest(const Heap *heap, uint64_t address)
{
    for (size_t i = 0; i < REMEMBERED_FREES; i++)
        if (heap->freed[i].address && distance_to(&heap->freed[i], address) == 0)
            return &heap->freed[i];
    size_t above = index_above(heap, address);
    const Allocation *nearest = above > 0 ? heap->items[above - 1] : NULL;
    if (above < heap->count &&
        (!nearest || distance_to(heap->items[above], address) < distance_to(nearest, address)))
        nearest = heap->items[above];
    if (!nearest || distance_to(nearest, address) < (uint64_t)1 << 31)
        return nearest;
    const Allocation *wrapped = nearest_modulo_wrap(heap, address);
    return wrapped ? wrapped : nearest;
}
