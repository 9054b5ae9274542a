/* sim.c: the simulator as a Device. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "sim/decode/decode.h"
#include "sim/memory/access.h"
#include "sim/memory/junk.h"
#include "sim/memory/places.h"
#include "sim/run/nonfinite.h"
#include "sim/run/recorder.h"
#include "sim/run/repeats.h"
#include "sim/run/run.h"
#include "sim/run/sampling.h"
#include "sim/run/stopping.h"
#include "sim/texture/textures.h"

/* Evaluates a call that may halt, as the body of a function that returns a status. */
#define RETURN_UNLESS_HALTED(sim, call) \
    do {                                \
        if (setjmp((sim)->halt))        \
            return (sim)->halt_status;  \
        return (call);                  \
    } while (0)

static Sim *sim_of(Device *device)
{
    return (Sim *)device;
}

static DeviceStatus address_of(const Sim *sim, const Allocation *added, DeviceAddress *address)
{
    *address = added ? added->address : 0;
    if (added)
        return DEVICE_OK;
    return findings_find(sim->options.findings, FINDING_UNSUPPORTED, 0) ? DEVICE_NOT_SUPPORTED
                                                                        : DEVICE_OUT_OF_MEMORY;
}

static DeviceStatus allocate(Device *device, size_t bytes, DeviceAddress *address)
{
    return address_of(sim_of(device), heap_add(sim_of(device), bytes, NULL), address);
}

static DeviceStatus release(Device *device, DeviceAddress address)
{
    return heap_remove(sim_of(device), address) ? DEVICE_OK : DEVICE_INVALID_VALUE;
}

static DeviceStatus write_bytes(Device *device, DeviceAddress to, const void *data, size_t bytes)
{
    sampling_note_copy(sim_of(device), to, 0);
    RETURN_UNLESS_HALTED(sim_of(device), heap_write(sim_of(device), to, data, bytes));
}

static DeviceStatus read_bytes(Device *device, DeviceAddress from, void *data, size_t bytes)
{
    sampling_note_copy(sim_of(device), 0, from);
    RETURN_UNLESS_HALTED(sim_of(device), heap_read(sim_of(device), from, data, bytes));
}

static DeviceStatus copy(Device *device, DeviceRows to, DeviceAddress from, size_t from_pitch)
{
    sampling_note_copy(sim_of(device), to.address, from);
    RETURN_UNLESS_HALTED(sim_of(device), heap_copy(sim_of(device), to, from, from_pitch));
}

static DeviceStatus fill(Device *device, DeviceRows to, uint8_t value)
{
    RETURN_UNLESS_HALTED(sim_of(device), heap_fill(sim_of(device), to, value));
}

static DeviceStatus find_symbol(Device *device, const char *name, DeviceAddress *address,
                                size_t *bytes)
{
    const Sim *sim = sim_of(device);
    const PtxModule *module = sim->options.module;
    for (size_t i = 0; i < module->variable_count; i++) {
        if (sim->variable_addresses[i] && strcmp(module->variables[i].name, name) == 0) {
            *address = sim->variable_addresses[i];
            *bytes = module->variables[i].bytes;
            return DEVICE_OK;
        }
    }
    return sim->variables_fit ? DEVICE_INVALID_SYMBOL : DEVICE_OUT_OF_MEMORY;
}

static DeviceStatus try_launch(Sim *sim)
{
    RETURN_UNLESS_HALTED(sim, repeats_start_launch(sim) ? DEVICE_OK : launch_run(sim));
}

static DeviceStatus launch(Device *device, const Launch *launch, double *seconds)
{
    Sim *sim = sim_of(device);
    double start = clock_seconds();
    sim->launch = *launch;
    sim->result = APPEND(sim->launches, sim->launch_count);
    sim->launch_attempts++;
    DeviceStatus status = sampling_end_launch(sim, try_launch(sim));
    launch_finish(sim, status);
    repeats_end_launch(sim, status);
    if (seconds)
        *seconds = clock_seconds() - start;
    return status;
}

static void close_device(Device *device)
{
    Sim *sim = sim_of(device);
    sim_forget_launches(device);
    for (size_t i = 0; i < sim->options.module->kernel_count; i++)
        program_discard(sim->programs[i]);
    recorder_close(sim);
    nonfinite_free(sim);
    sampling_free(sim);
    stopping_free(sim);
    touches_forget(sim);
    repeats_forget(sim);
    heap_free(sim);
    junk_free(&sim->junk);
    order_free(&sim->order);
    text_free(&sim->printed);
    free(sim->programs);
    free(sim->textures);
    free(sim->variable_addresses);
    free(sim->shared.log);
    free(sim);
}

static void initialise(Sim *sim, const PtxVariable *variable, uint64_t address)
{
    heap_write(sim, address, variable->initial.data, variable->initial.length);
    for (size_t i = 0; i < variable->relocation_count; i++) {
        const PtxRelocation *relocation = &variable->relocations[i];
        const PtxTerm *target = &relocation->target;
        uint64_t value = target->kind == PTX_TERM_FUNCTION ? function_address(target->index)
                                                           : sim->variable_addresses[target->index];
        value = (value + target->value) >> relocation->shift_bits;
        heap_write(sim, address + relocation->offset, &value, relocation->bytes);
    }
}

static DeviceStatus place_variables(Sim *sim)
{
    const PtxModule *module = sim->options.module;
    for (size_t i = 0; i < module->variable_count; i++) {
        const PtxVariable *variable = &module->variables[i];
        if (variable->space != PTX_GLOBAL && variable->space != PTX_CONST)
            continue;
        const Allocation *allocation = heap_add(sim, variable->bytes, variable);
        if (!allocation)
            return DEVICE_OUT_OF_MEMORY;
        sim->variable_addresses[i] = allocation->address;
    }
    for (size_t i = 0; i < module->variable_count; i++)
        if (sim->variable_addresses[i])
            initialise(sim, &module->variables[i], sim->variable_addresses[i]);
    return DEVICE_OK;
}

static DeviceStatus try_place_variables(Sim *sim)
{
    RETURN_UNLESS_HALTED(sim, place_variables(sim));
}

DeviceInfo sim_default_info(const Architecture *architecture)
{
    bool is_large = architecture->threads_per_sm == 2048; /* made for data centres */
    DeviceInfo info = {.architecture = *architecture,
                       .multiprocessors = is_large ? 132 : 40,
                       .l2_bytes = (size_t)(is_large ? 60 : 4) << 20,
                       .memory_bytes = (size_t)8 << 30};
    TEXT_SET(info.name, "Simulated GPU (%s)", architecture->name);
    return info;
}

Device *sim_open(const SimOptions *options)
{
    static const DeviceOperations operations = {
        allocate,    release, write_bytes,  read_bytes,   copy,           fill,
        find_symbol, launch,  close_device, textures_add, textures_remove};
    Sim *sim = memory_zeroed(1, sizeof *sim);
    sim->device = (Device){&operations, options->info, true};
    sim->options = *options;
    sim->heap.epoch = 1;
    sim->shared.log = memory_zeroed(1, sizeof *sim->shared.log);
    sim->programs = memory_zeroed(options->module->kernel_count, sizeof(DecodedKernel *));
    sim->variable_addresses = memory_zeroed(options->module->variable_count, sizeof(uint64_t));
    recorder_open(sim);
    sim->variables_fit = try_place_variables(sim) == DEVICE_OK;
    return &sim->device;
}

void sim_describe_buffer(Device *device, DeviceAddress address, const SimBuffer *buffer)
{
    Sim *sim = sim_of(device);
    size_t hint = 0;
    Allocation *allocation = heap_search(&sim->heap, address, 0, &hint);
    if (!allocation)
        return;
    sim_set_pitch(device, address, buffer->pitch, buffer->row_bytes);
    allocation->buffer = *buffer;
    allocation->described_at = order_tick(&sim->order);
    sim->order.keeps_blocks = true;
}

bool sim_last_writer(const Device *device, DeviceAddress address, SimWriter *writer)
{
    const Sim *sim = (const Sim *)device;
    size_t hint = 0;
    const Allocation *allocation = heap_search(&sim->heap, address, 1, &hint);
    if (!allocation || !allocation->pages)
        return false;
    uint64_t offset = address - allocation->address;
    Stamp stamp = page_writer(sim, &allocation->pages[offset >> PAGE_SHIFT], offset % PAGE_BYTES);
    if (stamp <= allocation->described_at)
        return false;
    const BlockRecord *block = order_block_of(&sim->order, stamp);
    *writer = (SimWriter){.line = stamp_line(stamp) == HOST_LINE ? 0 : stamp_line(stamp)};
    if (block && stamp_line(stamp) != HOST_LINE) {
        writer->block = block->index;
        writer->thread = dim3_unflatten(stamp_thread(stamp), block->size);
    }
    return true;
}

static bool is_kernels(const Allocation *allocation, Stamp writer)
{
    return writer > allocation->described_at && stamp_line(writer) != HOST_LINE;
}

void sim_visit_written(const Device *device, DeviceAddress buffer,
                       void (*visit)(void *context, uint64_t offset, uint32_t bytes), void *context)
{
    const Sim *sim = (const Sim *)device;
    size_t hint = 0;
    const Allocation *allocation = heap_search(&sim->heap, buffer, 1, &hint);
    for (size_t i = 0; allocation && i < allocation->opened_count; i++) {
        const Page *page = &allocation->pages[allocation->opened[i]];
        uint64_t start = (uint64_t)allocation->opened[i] << PAGE_SHIFT;
        for (uint32_t at = 0, end; page->strips && at < page->bytes;
             at = end + (1U << page->shift)) {
            for (end = at;
                 end < page->bytes && is_kernels(allocation, page_writer(sim, page, end));)
                end += 1U << page->shift;
            if (end > at)
                visit(context, start + at, end - at);
        }
    }
}

SimSample sim_sample(const Device *device)
{
    return ((const Sim *)device)->sample;
}

const Finding *sim_padding_read(const Device *device)
{
    return &((const Sim *)device)->padding_read;
}

void sim_describe_byte(const Device *device, DeviceAddress address, Text *out)
{
    text_add(out, place_in_heap((const Sim *)device, address).text);
}

void sim_set_host(Device *device, SimHost host)
{
    sim_of(device)->host = host;
}

void sim_set_pitch(Device *device, DeviceAddress address, size_t pitch, size_t row_bytes)
{
    size_t hint = 0;
    Allocation *allocation = heap_search(&sim_of(device)->heap, address, 0, &hint);
    if (allocation) {
        allocation->pitch = pitch;
        allocation->row_bytes = row_bytes;
    }
}

DeviceStatus sim_add_host_memory(Device *device, DeviceAddress *address, size_t bytes)
{
    return address_of(sim_of(device), heap_add_hosts(sim_of(device), *address, bytes), address);
}

void sim_note_one_stream(Device *device, bool has_one)
{
    sim_of(device)->has_one_stream = has_one;
}

void sim_note_touches(Device *device, bool notes)
{
    sim_of(device)->notes_touches = notes;
}

void sim_note_kept_values(Device *device, bool notes)
{
    sim_of(device)->notes_kept_values = notes;
}

const Touched *sim_touches(const Device *device, size_t *count)
{
    *count = ((const Sim *)device)->touch_count;
    return ((const Sim *)device)->touches;
}

const SimLaunch *sim_launches(const Device *device, size_t *count)
{
    const Sim *sim = (const Sim *)device;
    *count = sim->launch_count;
    return sim->launches;
}

void sim_forget_launches(Device *device)
{
    Sim *sim = sim_of(device);
    for (size_t i = 0; i < sim->launch_count; i++)
        free(sim->launches[i].lines.items);
    free(sim->launches);
    sim->launches = NULL;
    sim->reserved_bytes -= sim->launches_bytes;
    sim->launch_count = sim->launches_bytes = 0;
}

Traffic sim_copy_traffic(const Device *device)
{
    return ((const Sim *)device)->copy_traffic;
}
