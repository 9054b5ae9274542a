/* heap.h: the allocations of global and constant memory. */
#ifndef SIM_MEMORY_HEAP_H
#define SIM_MEMORY_HEAP_H
#include "sim/memory/page.h"
#include "sim/sim.h"

typedef struct {
    uint64_t address, bytes;
    uint64_t number;             /* counts the calls of ops->allocate, from 1 */
    const PtxVariable *variable; /* or NULL. A variable starts as zeros, not as junk. */
    Page *pages;                 /* NULL until the first is touched */
    uint32_t *opened;            /* the indexes of those in use */
    size_t opened_count;
    /* The start of the last launch that could write it, and that could do more than atomics. */
    Stamp writable_in, plain_in;
    Stamp described_at; /* 0: `buffer` is empty */
    SimBuffer buffer;
    size_t pitch, row_bytes; /* for messages; 0 unless it has rows */
    bool has_gaps; /* blocks that a sample left out should have written it; see sampling.h */
    bool is_hosts; /* the host holds its bytes, and they are fetched for each launch */
} Allocation;

enum { REMEMBERED_FREES = 16 };

/* Start from {0}, with an epoch of 1. */
typedef struct {
    Allocation **items; /* by address */
    size_t count;
    uint64_t used_bytes, next_address, calls;
    Allocation freed[REMEMBERED_FREES]; /* the latest, without their pages */
    size_t free_count, hosts_count;
    Contents contents;
    uint64_t opened_bytes; /* of the pages in use */
    uint32_t epoch;        /* rises before each launch that notes its pages */
} Heap;

Allocation *heap_add(Sim *sim, uint64_t bytes, const PtxVariable *variable); /* NULL: no room */
/* The host's memory takes none of the device's. An address of 0 is chosen here. */
Allocation *heap_add_hosts(Sim *sim, uint64_t address, uint64_t bytes);
/* For kernel_heap.h, which keeps its own count of the bytes. NULL after a finding. */
Allocation *heap_add_at(Sim *sim, uint64_t address, uint64_t bytes);
bool heap_remove(Sim *sim, uint64_t address);
void heap_free(Sim *sim);

/* The allocation that holds all these bytes, or NULL. `hint` keeps its index for next time. */
Allocation *heap_search(const Heap *heap, uint64_t address, uint64_t bytes, size_t *hint);
/* The one, perhaps freed, that a stray address was most likely meant for; NULL if none exists. */
const Allocation *heap_nearest(const Heap *heap, uint64_t address);
/* Use allocation_page, in machine.h. Only the second of these tells repeats.h of the page. */
Page *allocation_open_page(Sim *sim, Allocation *allocation, size_t index);
Page *allocation_come_to_page(Sim *sim, Allocation *allocation, size_t index, bool reads);

INLINE bool allocation_holds(const Allocation *allocation, uint64_t address, uint64_t bytes)
{
    uint64_t offset = address - allocation->address;
    return offset <= allocation->bytes && bytes <= allocation->bytes - offset;
}

INLINE Allocation *heap_find(const Heap *heap, uint64_t address, uint64_t bytes, size_t *hint)
{
    if (*hint < heap->count && allocation_holds(heap->items[*hint], address, bytes))
        return heap->items[*hint];
    return heap_search(heap, address, bytes, hint);
}

INLINE bool allocation_is_constant(const Allocation *allocation)
{
    return allocation->variable && allocation->variable->space != PTX_GLOBAL;
}

/* Whether any of these bytes lies between a described buffer's rows. */
INLINE bool allocation_pads(const Allocation *allocation, uint64_t offset, uint64_t bytes)
{
    const SimBuffer *buffer = &allocation->buffer;
    return buffer->pitch > buffer->row_bytes && offset % buffer->pitch + bytes > buffer->row_bytes;
}

/* transfer.c: copies and fills, for the host. Ranges outside one allocation are refused. */
DeviceStatus heap_write(Sim *sim, DeviceAddress to, const void *data, size_t bytes);
DeviceStatus heap_read(Sim *sim, DeviceAddress from, void *data, size_t bytes);
DeviceStatus heap_copy(Sim *sim, DeviceRows to, DeviceAddress from, size_t from_pitch);
DeviceStatus heap_fill(Sim *sim, DeviceRows to, uint8_t value);

#endif
