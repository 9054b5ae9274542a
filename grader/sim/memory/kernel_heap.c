#include "sim/memory/kernel_heap.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"

enum { GAP_BYTES = 1 << 20, CHARGE_MALLOC = 16 };

struct Malloc {
    uint64_t address, bytes;
    Position made_on, freed_on;
    bool is_freed;
};

/* About what an H100 takes of its heap: 4416 bytes for 4096. */
static uint64_t footprint(uint64_t bytes)
{
    return bytes + bytes / 16 + 64;
}

static void note_use(Sim *sim)
{
    sim->obstacle = "the kernel calls malloc or free";
    sim->is_unrepeatable = true;
    sim->spent += CHARGE_MALLOC;
    if (!sim->launch.heap_bytes)
        sim_unsupported(sim, "malloc, free, new and delete in a lab's kernel");
}

uint64_t kernel_heap_allocate(Sim *sim, uint64_t bytes)
{
    KernelHeap *heap = &sim->kernel_heap;
    note_use(sim);
    if (bytes > sim->launch.heap_bytes ||
        heap->used_bytes + footprint(bytes) > sim->launch.heap_bytes) {
        heap->refused_on = sim_line(sim);
        return 0;
    }
    const Malloc *last = heap->count ? &heap->mallocs[heap->count - 1] : NULL;
    uint64_t address =
        last ? ((last->address + last->bytes) / GAP_BYTES + 2) * GAP_BYTES : KERNEL_HEAP_START;
    sim_reserve(sim, sizeof(Malloc));
    if (address + bytes > KERNEL_HEAP_END)
        sim_unsupported(sim, "this many calls of malloc in kernels");
    if (!heap_add_at(sim, address, bytes))
        sim_halt(sim, DEVICE_NOT_SUPPORTED);
    *APPEND(heap->mallocs, heap->count) =
        (Malloc){.address = address, .bytes = bytes, .made_on = sim_line(sim)};
    heap->used_bytes += footprint(bytes);
    return address;
}

bool kernel_heap_is_near(const Sim *sim, uint64_t address)
{
    return sim->kernel_heap.count && address >= KERNEL_HEAP_START - GAP_BYTES / 2 &&
           address < KERNEL_HEAP_END;
}

/* The last that starts at most half a gap above the address. */
static Malloc *malloc_near(const Sim *sim, uint64_t address)
{
    const KernelHeap *heap = &sim->kernel_heap;
    size_t low = 0, high = heap->count - 1;
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (heap->mallocs[middle].address <= address + GAP_BYTES / 2)
            low = middle;
        else
            high = middle - 1;
    }
    return &heap->mallocs[low];
}

Phrase kernel_heap_name(const Sim *sim, uint64_t address)
{
    return phrase("the kernel's malloc or new on %s",
                  position_words(malloc_near(sim, address)->made_on).text);
}

Phrase kernel_heap_place(const Sim *sim, uint64_t address)
{
    const Malloc *near = malloc_near(sim, address);
    Phrase place = phrase("byte %" PRId64 " of %s", (int64_t)(address - near->address),
                          kernel_heap_name(sim, address).text);
    if (near->is_freed && !near->freed_on)
        return phrase("%s, which cudaDeviceReset has freed", place.text);
    if (near->is_freed)
        return phrase("%s, which was freed on %s", place.text, position_words(near->freed_on).text);
    return phrase("%s, which has %" PRIu64 " bytes", place.text, near->bytes);
}

Phrase kernel_heap_cause(const Sim *sim, uint64_t address)
{
    if (kernel_heap_is_near(sim, address))
        return phrase("%s", malloc_near(sim, address)->is_freed
                                ? "Is this memory freed before its last use, by any thread?"
                                : "How many bytes does that line ask for, and how many are used?");
    if (address >= GAP_BYTES || !sim->kernel_heap.refused_on)
        return (Phrase){""};
    return phrase("The malloc or new on %s gave a null pointer, since the heap of %" PRIu64
                  " bytes was full. Is a free missing, or should cudaDeviceSetLimit raise "
                  "cudaLimitMallocHeapSize?",
                  position_words(sim->kernel_heap.refused_on).text, sim->launch.heap_bytes);
}

static void release(Sim *sim, Malloc *freed, Position line)
{
    heap_remove(sim, freed->address);
    sim->kernel_heap.used_bytes -= footprint(freed->bytes);
    freed->is_freed = true;
    freed->freed_on = line;
}

/* A card stops at a second free and at a foreign pointer, and lets one into the middle pass. */
void kernel_heap_release(Sim *sim, unsigned lane, uint64_t address)
{
    note_use(sim);
    if (!address)
        return;
    Malloc *near = kernel_heap_is_near(sim, address) ? malloc_near(sim, address) : NULL;
    if (near && near->address == address && !near->is_freed) {
        sim->spent += sim->heap.count / 512; /* the list of allocations closes up */
        release(sim, near, sim_line(sim));
        return;
    }
    Phrase place = near ? kernel_heap_place(sim, address)
                        : phrase("a pointer that no malloc or new in a kernel gave");
    REPORT(sim, FINDING_INVALID_FREE, sim_line(sim), "%s frees %s", name_of_lane(sim, lane).text,
           place.text);
    if (!near || near->is_freed)
        sim_halt(sim, near ? DEVICE_LAUNCH_FAILURE : DEVICE_ILLEGAL_ADDRESS);
}

void sim_empty_kernel_heap(Device *device)
{
    Sim *sim = (Sim *)device;
    for (size_t i = sim->kernel_heap.count; i-- > 0;)
        if (!sim->kernel_heap.mallocs[i].is_freed)
            release(sim, &sim->kernel_heap.mallocs[i], 0);
    sim->kernel_heap.refused_on = 0;
}
