/* causes.c: looks at the numbers around a stray global access for the slip behind it. */
#include <inttypes.h>

#include "sim/memory/kernel_heap.h"

/* Whether the launch was given this number, or two whose product it is. */
static bool is_argument(const Sim *sim, uint64_t number, bool or_product)
{
    const PtxKernel *kernel = sim->program->kernel;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const PtxParameter *parameter = &kernel->parameters[i];
        uint64_t value = 0;
        if (parameter->bytes == 4 || parameter->bytes == 8)
            memcpy(&value, sim->parameters + parameter->offset, parameter->bytes);
        if (value > 1 && (value == number || (or_product && number % value == 0 &&
                                              is_argument(sim, number / value, false))))
            return true;
    }
    return false;
}

/* Whether this is the thread's row, as nearly every kernel works it out. */
static bool is_row_of(const Sim *sim, unsigned lane, uint64_t row)
{
    uint64_t y =
        (uint64_t)sim->block.index.y * sim->launch.block.y + sim->warp->thread_index[1].lane[lane];
    return row > 0 && row == y;
}

static size_t borrowed_pitch(const Sim *sim, unsigned lane, const Allocation *own, uint64_t offset)
{
    for (size_t i = 0; i < sim->heap.count; i++) {
        size_t pitch = sim->heap.items[i]->pitch;
        if (pitch && pitch != own->pitch && is_row_of(sim, lane, offset / pitch) &&
            is_argument(sim, pitch, false))
            return pitch;
    }
    return 0;
}

Phrase cause_of_overrun(const Sim *sim, const Site *site, unsigned lane, uint64_t address)
{
    const Phrase of_heap = kernel_heap_cause(sim, address);
    if (*of_heap.text)
        return of_heap;
    const Allocation *meant = heap_nearest(&sim->heap, address);
    if (!meant || (!meant->is_hosts && (address < HEAP_START / 256 || address >= HEAP_END)))
        return phrase("Where does this pointer come from? A kernel needs one from cudaMalloc, and "
                      "its data from cudaMemcpy.");
    uint64_t offset = address - meant->address, element = site->bytes;
    if (meant >= sim->heap.freed && meant < sim->heap.freed + REMEMBERED_FREES)
        return phrase("Is this memory freed before its last use?");
    if ((int64_t)offset < 0 &&
        (offset + (element << 32) < meant->bytes || offset + ((uint64_t)1 << 32) < meant->bytes))
        return phrase("The index is negative, as when an int has passed 2147483647 and wrapped. "
                      "In which type is it worked out?");
    if (meant->pitch && element > 1 && is_row_of(sim, lane, offset / (meant->pitch * element)))
        return phrase("The pitch counts bytes, but here each row moves the pointer by %zu elements "
                      "of %" PRIu64 " bytes. To which type of pointer is it added?",
                      meant->pitch, element);
    size_t pitch = borrowed_pitch(sim, lane, meant, offset);
    if (pitch)
        return phrase("The rows are walked with a pitch of %zu bytes, which is another buffer's. "
                      "How far apart are this one's rows?",
                      pitch);
    if (!meant->pitch && !meant->variable && element > 1 && is_argument(sim, meant->bytes, true))
        return phrase("The allocation has %" PRIu64 " bytes, and the kernel is told of %" PRIu64
                      " elements of %" PRIu64 " bytes. Is a sizeof missing?",
                      meant->bytes, meant->bytes, element);
    return (Phrase){""};
}
