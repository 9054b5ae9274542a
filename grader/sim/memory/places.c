#include "sim/memory/places.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "device/dim3.h"
#include "sim/memory/kernel_heap.h"

Phrase phrase(const char *format, ...)
{
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    text_vfit(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Dim3 dim3_unflatten(uint64_t index, Dim3 size)
{
    return (Dim3){(uint32_t)(index % size.x), (uint32_t)(index / size.x % size.y),
                  (uint32_t)(index / size.x / size.y)};
}

Phrase name_of_block(const Sim *sim, Dim3 index)
{
    return phrase("%s", dim3_index_text(index, sim->launch.grid).text);
}

Phrase name_of_thread(const Sim *sim, unsigned thread)
{
    Dim3 size = sim->launch.block;
    return phrase("thread %s", dim3_index_text(dim3_unflatten(thread, size), size).text);
}

Phrase name_of_lane(const Sim *sim, unsigned lane)
{
    return phrase("%s of block %s", name_of_thread(sim, sim_thread(sim, lane)).text,
                  name_of_block(sim, sim->block.index).text);
}

/* A mangled name ends in the length of the variable's own name, that name, and perhaps an "E" or
 * a number that tells namesakes apart: _ZZ6filterPfE4tile_0. */
Phrase name_of_variable(const PtxVariable *variable)
{
    if (variable->space == PTX_PARAM)
        return phrase("a kernel parameter");
    const char *name = variable->name, *end = name + strlen(name);
    for (const char *at = name; text_starts_with(name, "_Z") && at < end; at++) {
        char *own;
        unsigned long length = isdigit((unsigned char)*at) ? strtoul(at, &own, 10) : 0;
        if (length == 0 || length > (size_t)(end - own))
            continue;
        const char *rest = own + length;
        if (!*rest || strcmp(rest, "E") == 0 || (rest[0] == '_' && end - rest == 2))
            return phrase("`%.*s`", (int)length, own);
    }
    return phrase("`%.100s`", name);
}

bool history_of(const Sim *sim, const Allocation *allocation, SimHistory *history)
{
    return sim->host.history && sim->host.history(sim->host.context, allocation->address, history);
}

Phrase name_of_allocation(const Sim *sim, const Allocation *allocation)
{
    SimHistory history;
    if (allocation->described_at)
        return phrase("`%.*s`", (int)sizeof allocation->buffer.name, allocation->buffer.name);
    if (allocation->variable)
        return name_of_variable(allocation->variable);
    if (kernel_heap_is_near(sim, allocation->address))
        return kernel_heap_name(sim, allocation->address);
    if (!history_of(sim, allocation, &history))
        return phrase("allocation %" PRIu64, allocation->number);
    if (!allocation->pitch)
        return phrase("%s", history.name);
    return phrase("%s (pitch %zu)", history.name, allocation->pitch);
}

static Phrase place_in_rows(const Sim *sim, const Allocation *allocation, int64_t offset)
{
    const SimBuffer *buffer = &allocation->buffer;
    int64_t pitch = (int64_t)buffer->pitch, element = (int64_t)buffer->element_bytes;
    int64_t row = offset / pitch - (offset % pitch < 0), in_row = offset - row * pitch;
    int64_t rows = ((int64_t)allocation->bytes + pitch - 1) / pitch;
    int64_t columns = (int64_t)buffer->row_bytes / element;
    /* Just before the buffer, "column -1" says more than the last column of row -1. */
    if (row == -1 && pitch - in_row < in_row) {
        row = 0;
        in_row = offset - element + 1;
    }
    Phrase place = phrase("%s at row %" PRId64 ", column %" PRId64 " (byte %" PRId64 ")",
                          name_of_allocation(sim, allocation).text, row, in_row / element, offset);
    if (offset < 0 || row >= rows || in_row / element >= columns)
        return phrase("%s; it has %" PRId64 " row%s of %" PRId64 " column%s", place.text, rows,
                      rows == 1 ? "" : "s", columns, columns == 1 ? "" : "s");
    return place;
}

static Phrase place_in_list(const Sim *sim, const Allocation *allocation, int64_t offset)
{
    const int64_t element = (int64_t)allocation->buffer.element_bytes;
    const int64_t index = offset / element - (offset % element < 0);
    const int64_t count = (int64_t)allocation->bytes / element;
    Phrase place =
        phrase("element %" PRId64 " of %s", index, name_of_allocation(sim, allocation).text);
    return index >= 0 && index < count ? place
                                       : phrase("%s, which has %" PRId64, place.text, count);
}

static bool has_rows(const Allocation *allocation)
{
    return allocation->buffer.pitch && allocation->buffer.element_bytes;
}

Phrase place_in_allocation(const Sim *sim, const Allocation *allocation, int64_t offset)
{
    if (allocation->buffer.is_list)
        return place_in_list(sim, allocation, offset);
    if (has_rows(allocation))
        return place_in_rows(sim, allocation, offset);
    return phrase("byte %" PRId64 " of %s", offset, name_of_allocation(sim, allocation).text);
}

static Phrase place_near_allocation(const Sim *sim, const Allocation *allocation, int64_t offset)
{
    Phrase place = place_in_allocation(sim, allocation, offset);
    return has_rows(allocation)
               ? place
               : phrase("%s, which has %" PRIu64 " bytes", place.text, allocation->bytes);
}

Phrase place_of_byte(const Sim *sim, uint64_t address)
{
    if (kernel_heap_is_near(sim, address))
        return kernel_heap_place(sim, address);
    const Allocation *allocation = heap_nearest(&sim->heap, address);
    return place_in_allocation(sim, allocation, (int64_t)(address - allocation->address));
}

Phrase place_in_heap(const Sim *sim, uint64_t address)
{
    enum { LOWEST_HOST_ADDRESS = 4 << 20 }; /* the host's variables and heap start here */
    if (address < LOWEST_HOST_ADDRESS)
        return phrase("address 0x%" PRIx64 ", through a null pointer", address);
    if (kernel_heap_is_near(sim, address))
        return kernel_heap_place(sim, address);
    const Allocation *nearest = heap_nearest(&sim->heap, address);
    if (nearest && nearest->is_hosts && address - nearest->address < 2 * nearest->bytes)
        return place_near_allocation(sim, nearest, (int64_t)(address - nearest->address));
    if (address < HEAP_START / 256)
        return phrase("address 0x%" PRIx64 ", through a host pointer or a null one", address);
    if (!nearest || address < HEAP_START / 2)
        return phrase("address 0x%" PRIx64 ", which is not device memory", address);
    int64_t offset = (int64_t)(address - nearest->address);
    int32_t low_bits = (int32_t)(uint32_t)offset;
    if (nearest >= sim->heap.freed && nearest < sim->heap.freed + REMEMBERED_FREES)
        return phrase("byte %" PRId64 " of %s, which has been freed", offset,
                      name_of_allocation(sim, nearest).text);
    if (offset > INT32_MAX && llabs(low_bits) < (1 << 20) + (int64_t)nearest->bytes)
        return phrase("%" PRId64 " GiB beyond %s, as when an unsigned index goes below zero",
                      ((offset >> 29) + 1) >> 1, name_of_allocation(sim, nearest).text);
    if (address >= HEAP_END)
        return phrase("address 0x%" PRIx64 ", which is not device memory: is it a host pointer?",
                      address);
    return place_near_allocation(sim, nearest, offset);
}

/* "`tile[9]`" or "`tile[2][7]`", for an array whose element is known. */
static Phrase name_of_element(const PtxVariable *array, int64_t offset)
{
    const int64_t element = array->element_bytes, columns = array->columns;
    const int64_t index = offset / element - (offset % element < 0);
    const int64_t within = offset - index * element;
    const int64_t row = columns && index > 0 ? index / columns : 0;
    Phrase name = name_of_variable(array);
    name.text[strlen(name.text) - 1] = '\0';
    name = columns ? phrase("%s[%" PRId64 "][%" PRId64 "]`", name.text, row, index - row * columns)
                   : phrase("%s[%" PRId64 "]`", name.text, index);
    return within ? phrase("byte %" PRId64 " of %s", within, name.text) : name;
}

/* A launch gives its shared memory in bytes, so those stand beside the element. */
static Phrase place_in_dynamic(const Sim *sim, int64_t offset)
{
    const PtxVariable *array = sim->program->only_extern_array;
    Phrase byte = phrase("%sshared byte %" PRId64,
                         sim->program->static_shared_bytes ? "dynamic " : "", offset);
    return array && array->element_bytes
               ? phrase("%s (%s)", name_of_element(array, offset).text, byte.text)
               : byte;
}

static Phrase place_in_static(const PtxVariable *array, int64_t offset)
{
    return array->element_bytes
               ? name_of_element(array, offset)
               : phrase("byte %" PRId64 " of shared %s", offset, name_of_variable(array).text);
}

static Phrase place_in_window(const Sim *sim, const Window *window, int64_t offset)
{
    const PtxVariable *array = window->variable;
    const uint32_t bytes = window->end - window->start;
    if (!array)
        return phrase("%s; the launch gave %u bytes", place_in_dynamic(sim, offset).text, bytes);
    const Phrase place = place_in_static(array, offset);
    if (!array->element_bytes)
        return phrase("%s, which has %u bytes", place.text, bytes);
    const uint32_t count = bytes / array->element_bytes;
    if (array->columns)
        return phrase("%s; the array has %u rows of %u", place.text, count / array->columns,
                      array->columns);
    return phrase("%s; the array has %u element%s", place.text, count, count == 1 ? "" : "s");
}

Phrase place_in_shared(const Sim *sim, int64_t offset)
{
    for (size_t number = 1; number < sim->program->window_count; number++) {
        const Window *window = &sim->shared.windows[number];
        int64_t within = offset - shared_offset(window->start);
        if (within >= 0 && within < window->end - window->start)
            return place_in_static(window->variable, within);
    }
    const Window *dynamic = &sim->shared.windows[sim->program->window_count];
    return place_in_dynamic(sim, offset - shared_offset(dynamic->start));
}

Phrase place_near_window(const Sim *sim, uint32_t address)
{
    size_t number = address >> WINDOW_SHIFT, last = sim->program->window_count;
    if (number == RESERVED_WINDOW && sim->program->uses_reserved_window)
        return phrase("beyond the shared memory that the card sets aside for cooperative groups");
    if (number < 1 || number > last) {
        bool skips_dynamic = last > 1 && sim->launch.dynamic_shared_bytes == 0;
        number = (int32_t)address < 1 << WINDOW_SHIFT ? 1 : last - skips_dynamic;
    }
    const Window *window = &sim->shared.windows[number];
    return place_in_window(sim, window, (int32_t)(address - window->start));
}
