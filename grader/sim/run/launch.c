/* launch.c: sets a launch up, runs its blocks, and adds up its counts. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "sim/decode/decode.h"
#include "sim/memory/access.h"
#include "sim/memory/junk.h"
#include "sim/memory/places.h"
#include "sim/run/grid.h"
#include "sim/run/nonfinite.h"
#include "sim/run/recorder.h"
#include "sim/run/run.h"
#include "sim/run/sampling.h"
#include "sim/run/stopping.h"

enum { INSTRUCTIONS_PER_PAUSE = 1 << 20 };
enum { CHEAP_SHARED_BYTES = 64 }; /* to fill, for each thread of a block */
#define SECONDS_PER_PROGRESS 0.25

void launch_pause(Sim *sim)
{
    const SimOptions *options = &sim->options;
    if (sim_is_out_of_time(sim))
        sim_time_out(sim);
    sim->pause_at = sim->spent + INSTRUCTIONS_PER_PAUSE;
    if (options->instruction_limit && sim->pause_at > options->instruction_limit)
        sim->pause_at = options->instruction_limit + 1;
    if (options->explains_stops)
        stopping_pause(sim);
    if (options->progress && clock_seconds() - sim->progress_shown_at >= SECONDS_PER_PROGRESS) {
        sim->progress_shown_at = clock_seconds();
        options->progress(options->progress_context, sim->program->kernel->name,
                          sim->result->blocks_run, sim->launch_blocks);
    }
}

static uint64_t volume(Dim3 size)
{
    return (uint64_t)size.x * size.y * size.z;
}

static bool is_within(Dim3 size, Dim3 most)
{
    return size.x - 1 < most.x && size.y - 1 < most.y && size.z - 1 < most.z;
}

static bool has_valid_shape(const Launch *launch, const PtxKernel *kernel)
{
    const Dim3 grid = {ARCHITECTURE_GRID_WIDTH, ARCHITECTURE_GRID_HEIGHT, ARCHITECTURE_GRID_HEIGHT};
    const Dim3 block = {ARCHITECTURE_BLOCK_THREADS, ARCHITECTURE_BLOCK_THREADS,
                        ARCHITECTURE_BLOCK_DEPTH};
    return is_within(launch->grid, grid) && is_within(launch->block, block) &&
           volume(launch->block) <= ARCHITECTURE_BLOCK_THREADS &&
           (!kernel->bounds.max_threads || volume(launch->block) <= kernel->bounds.max_threads) &&
           launch->parameter_bytes >= kernel->parameter_bytes;
}

static void set_up_shared(Sim *sim)
{
    const DecodedKernel *program = sim->program;
    SharedMemory *shared = &sim->shared;
    memset(shared->windows, 0, sizeof shared->windows);
    memcpy(&shared->windows[1], program->windows, program->window_count * sizeof(Window));
    Window *dynamic = &shared->windows[program->window_count];
    dynamic->end += sim->launch.dynamic_shared_bytes;
    shared->bytes = (uint32_t)shared_offset(dynamic->end);
    if (program->uses_reserved_window) {
        uint32_t offset = (shared->bytes + 127) / 128 * 128;
        uint32_t start = ((uint32_t)RESERVED_WINDOW << WINDOW_SHIFT) + SHARED_BIAS + offset;
        shared->windows[RESERVED_WINDOW] = (Window){start, start + RESERVED_WINDOW_BYTES, NULL};
        shared->bytes = offset + RESERVED_WINDOW_BYTES;
    }
    shared->starts_as_junk = shared->bytes <= CHEAP_SHARED_BYTES * volume(sim->launch.block);
}

static void make_shared(Sim *sim)
{
    SharedMemory *shared = &sim->shared;
    shared->page = (Page){.bytes = (shared->bytes + 15) / 16 * 16};
    page_make_cells(sim, &shared->page, 4);
    page_make_data(sim, &shared->page);
    shared->taints =
        sim->options.trace_values ? memory_zeroed(shared->bytes, sizeof *shared->taints) : NULL;
    sim->spent += shared->bytes / 256;
}

static uint64_t pointer_at(const Sim *sim, uint32_t parameter_offset)
{
    return element_load(sim->parameters + parameter_offset, sizeof(uint64_t), false);
}

/* A pointer may lie outside its array, as when indexes start at 1. */
void launch_start_phase(Sim *sim)
{
    order_start_launch(sim);
    const Reach *writes = &sim->program->writes, *plain = &sim->program->plain_accesses;
    size_t hint = 0;
    for (size_t i = 0; i < writes->parameter_count; i++) {
        Allocation *allocation =
            heap_search(&sim->heap, pointer_at(sim, writes->parameters[i]), 0, &hint);
        if (allocation)
            allocation->writable_in = sim->order.launch_start;
    }
    for (size_t i = 0; sim->options.forgets_writers && i < plain->parameter_count; i++) {
        uint64_t pointer = pointer_at(sim, plain->parameters[i]);
        const Allocation *nearest = pointer >> 32 ? heap_nearest(&sim->heap, pointer) : NULL;
        Allocation *allocation =
            nearest ? heap_search(&sim->heap, nearest->address, 0, &hint) : NULL;
        if (allocation)
            allocation->plain_in = sim->order.launch_start;
    }
}

static void set_up_parameters(Sim *sim)
{
    const DecodedKernel *program = sim->program;
    const PtxKernel *kernel = program->kernel;
    const uint64_t *homes = &program->addresses[program->routines->function->first_variable];
    sim->parameters = memory_copy(sim->launch.parameters, kernel->parameter_bytes);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (homes[i])
            heap_write(sim, homes[i], sim->parameters + kernel->parameters[i].offset,
                       kernel->parameters[i].bytes);
    launch_start_phase(sim);
    sim->spent += kernel->parameter_count + program->writes.parameter_count;
}

static void number_threads(Sim *sim)
{
    for (unsigned thread = 0; thread < volume(sim->launch.block); thread++) {
        Row *index = sim->block.warps[thread / WARP_LANES].thread_index;
        Dim3 point = dim3_unflatten(thread, sim->launch.block);
        index[0].lane[thread % WARP_LANES] = point.x;
        index[1].lane[thread % WARP_LANES] = point.y;
        index[2].lane[thread % WARP_LANES] = point.z;
    }
}

static void start_warps(Sim *sim)
{
    ThreadBlock *block = &sim->block;
    unsigned threads = (unsigned)volume(sim->launch.block);
    block->live_warps = block->parked_warps = block->busy_barriers = 0;
    for (unsigned index = 0; index * WARP_LANES < threads; index++) {
        Warp *warp = &block->warps[index];
        unsigned left = threads - index * WARP_LANES;
        warp->index = index;
        warp->live_lanes = left < WARP_LANES ? (1U << left) - 1 : ALL_LANES;
        warp->path_count = warp->spinning_lanes = warp->meeting_lanes = 0;
        warp->has_started = false;
        warp->ops_run = 0;
        block->live_warps |= 1U << index;
    }
    block->ready_warps = block->live_warps;
}

static void end_warps(Sim *sim)
{
    for (uint64_t index = 0; index * WARP_LANES < volume(sim->launch.block) && index < MOST_WARPS;
         index++)
        async_copies_end(sim, &sim->block.warps[index]);
}

/* Cooperative groups count on the card to clear it. */
static void clear_reserved_window(Sim *sim)
{
    Page *page = &sim->shared.page;
    uint32_t start = (uint32_t)shared_offset(sim->shared.windows[RESERVED_WINDOW].start);
    memset(page->data + start, 0, RESERVED_WINDOW_BYTES);
    page_set_writers(sim, page, start, RESERVED_WINDOW_BYTES,
                     stamp_at(sim->order.block_start, TOUCH_WRITE, HOST_LINE));
}

/* By loads or by stores so far. An atomic is both. */
static uint64_t moved_bytes(const Sim *sim, AccessKind kind)
{
    const LineTable *lines = &sim->program->lines;
    uint64_t bytes = 0;
    for (size_t i = 0;
         (sim->options.trace_values || sim->options.sample_blocks) && i < lines->count; i++)
        bytes += lines->items[i].traffic.access[kind].bytes +
                 lines->items[i].traffic.access[ACCESS_GLOBAL_ATOMIC].bytes;
    return bytes;
}

static void tell_end_of_block(const Sim *sim, SimListener *listener)
{
    uint64_t ops = 0, longest = 0;
    for (uint64_t i = 0; i * WARP_LANES < volume(sim->launch.block); i++) {
        ops += sim->block.warps[i].ops_run;
        longest = sim->block.warps[i].ops_run > longest ? sim->block.warps[i].ops_run : longest;
    }
    listener->end_block(listener, ops, longest);
}

static void end_block(Sim *sim)
{
    const ThreadBlock *block = &sim->block;
    SimLaunch *result = sim->result;
    end_warps(sim);
    result->blocks_run++;
    if (block->loaded_bytes > result->block_loaded_bytes)
        result->block_loaded_bytes = block->loaded_bytes;
    if (block->input_bytes > result->block_input_bytes)
        result->block_input_bytes = block->input_bytes;
    if (block->stored_bytes > result->block_stored_bytes)
        result->block_stored_bytes = block->stored_bytes;
    if (sim->shared.touched_bytes > result->shared_bytes_touched)
        result->shared_bytes_touched = sim->shared.touched_bytes;
}

void launch_run_phase(Sim *sim)
{
    SimListener *listener = sim->options.listener;
    ThreadBlock *block = &sim->block;
    block->started_at = sim->order.block_start;
    read_log_clear(sim->shared.log);
    sim->shared.quiet_low = sim->shared.quiet_high = 0;
    uint64_t stored_before = moved_bytes(sim, ACCESS_GLOBAL_STORE);
    uint64_t loaded_before = moved_bytes(sim, ACCESS_GLOBAL_LOAD);
    recorder_start_block(sim, block->number);
    sim->is_watching = sim->is_recording || sim->options.trace_values || sim->junk.is_followed;
    block->is_followed = listener && listener->start_block(listener, block->number);
    scheduler_run_block(sim);
    if (listener)
        tell_end_of_block(sim, listener);
    recorder_end_block(sim);
    block->stored_bytes += moved_bytes(sim, ACCESS_GLOBAL_STORE) - stored_before;
    block->loaded_bytes += moved_bytes(sim, ACCESS_GLOBAL_LOAD) - loaded_before;
    if (!block->parked_warps)
        end_block(sim);
}

void launch_run_block(Sim *sim, uint64_t number)
{
    ThreadBlock *block = &sim->block;
    SharedMemory *shared = &sim->shared;
    if (sim->options.patience && sim->spent > sim->options.patience) {
        sim->sample.lost_patience = true;
        sim_halt(sim, DEVICE_LAUNCH_TIMEOUT);
    }
    block->index = dim3_unflatten(number, sim->launch.grid);
    block->number = number;
    block->ordinal = sim->grid.started_blocks++;
    block->grid_arrivals = block->loaded_bytes = block->stored_bytes = block->input_bytes = 0;
    block->has_waited = false;
    block->deserted_line = 0;
    order_start_block(sim, block->index, sim->launch.block);
    if (!shared->page.cells)
        make_shared(sim);
    shared->touched_bytes = 0;
    if (shared->starts_as_junk)
        memset(shared->page.data, JUNK_BYTE, shared->page.bytes);
    if (shared->taints) {
        memset(shared->taints, 0, shared->bytes * sizeof *shared->taints);
        sim->spent += shared->bytes / 1024;
    }
    if (sim->program->uses_reserved_window)
        clear_reserved_window(sim);
    if (sim->grid.parked_count) /* the junk of those blocks is still being followed */
        page_forget_doubts(sim, &shared->page);
    else
        junk_start_block(sim);
    start_warps(sim);
    launch_run_phase(sim);
    if (block->parked_warps)
        grid_park_block(sim);
}

/* The first, the last, and one from each of the equal stretches between them. */
static void run_sample(Sim *sim, uint64_t blocks, uint32_t count)
{
    Random random = {sim->options.seed};
    launch_run_block(sim, 0);
    if (count > 1)
        launch_run_block(sim, blocks - 1);
    for (uint64_t i = 0; i + 2 < count; i++) {
        uint64_t stretch = (blocks - 2) / (count - 2);
        launch_run_block(sim, 1 + i * stretch + random_next(&random) % stretch);
    }
}

/* Whether an argument, or a member of one, points into a buffer that the grader has made read-only.
 */
static bool is_given_an_input(const Sim *sim)
{
    uint64_t address;
    for (size_t at = 0; at + sizeof address <= sim->launch.parameter_bytes; at += sizeof address) {
        size_t hint = 0;
        memcpy(&address, (const char *)sim->launch.parameters + at, sizeof address);
        const Allocation *allocation = heap_find(&sim->heap, address, 0, &hint);
        if (allocation && allocation->buffer.read_only)
            return true;
    }
    return false;
}

DeviceStatus launch_run(Sim *sim)
{
    const Launch *launch = &sim->launch;
    const PtxKernel *kernel = ptx_find_kernel(sim->options.module, launch->kernel);
    sim->result->kernel = kernel;
    touches_forget(sim);
    if (!kernel)
        return DEVICE_INVALID_FUNCTION;
    if (!has_valid_shape(launch, kernel))
        return DEVICE_INVALID_VALUE;
    if (!sim->variables_fit)
        return DEVICE_OUT_OF_MEMORY;
    DecodedKernel *program = program_of(sim, kernel);
    if (program->static_shared_bytes + launch->dynamic_shared_bytes >
        (uint64_t)sim->device.info.architecture.shared_bytes_opt_in)
        return DEVICE_INVALID_VALUE;
    uint64_t result_bytes = sizeof(SimLaunch) + program->lines.count * sizeof(LineTraffic);
    sim_reserve(sim, result_bytes);
    sim->launches_bytes += result_bytes;
    sim->program = program;
    sim->launch_number++;
    sim->obstacle = NULL;
    nonfinite_start_launch(sim);
    bool is_sampled = sampling_start_launch(sim);
    if (sim->options.listener)
        sim->options.listener->start_launch(sim->options.listener, program, launch);
    memset(sim->reported, 0, sizeof sim->reported);
    set_up_shared(sim);
    set_up_parameters(sim);
    number_threads(sim);
    recorder_start_launch(sim);

    uint64_t blocks = volume(launch->grid), sample = sim->options.sample_blocks;
    sim->launch_blocks = sample && sample < blocks ? sample : blocks;
    sim->progress_shown_at = clock_seconds();
    launch_pause(sim);
    SimListener *listener = sim->options.listener;
    if (is_sampled)
        sampling_run(sim);
    else if (listener && sample)
        for (uint64_t number; listener->pick_block(listener, &number);)
            launch_run_block(sim, number);
    else if (sim->launch_blocks < blocks)
        run_sample(sim, blocks, (uint32_t)sample);
    else
        for (uint64_t number = 0; number < blocks; number++)
            launch_run_block(sim, number);
    grid_run_phases(sim);
    sim->sample.most_loaded_bytes += (double)sim->result->block_loaded_bytes * (double)blocks;
    if (is_given_an_input(sim))
        sim->sample.most_input_bytes +=
            sim->sample.has_guessed ? INFINITY
                                    : (double)sim->result->block_loaded_bytes * (double)blocks;
    sim->sample.most_stored_bytes += (double)sim->result->block_stored_bytes * (double)blocks;
    return DEVICE_OK;
}

static void count_instructions(Block *block)
{
    for (const Op *op = block->first; block->runs && op < block->end; op++) {
        if (op->is_instruction) {
            op->traffic->warp_instructions += block->runs;
            op->traffic->lane_instructions += block->lanes_run;
            op->traffic->shuffles += op->form.mnemonic == DO_shfl ? block->runs : 0;
        }
        if (op->site) { /* the next launch looks for its own worst access, and its own waits */
            op->site->shape.lanes = 0;
            op->site->last_poll = op->site->same_polls = 0;
        }
    }
    block->runs = block->lanes_run = 0;
}

void launch_count_instructions(Sim *sim)
{
    const DecodedKernel *program = sim->program;
    for (size_t i = 0; i < program->routine_count; i++) {
        for (size_t k = 0; k < program->routines[i].block_count; k++)
            count_instructions(&program->routines[i].blocks[k]);
        sim->spent += program->routines[i].block_count / 8;
    }
}

static void collect_counts(Sim *sim)
{
    DecodedKernel *program = sim->program;
    SimLaunch *result = sim->result;
    launch_count_instructions(sim);
    for (size_t i = 0; i < program->lines.count; i++) {
        LineTraffic *line = &program->lines.items[i];
        if (!line->traffic.warp_instructions)
            continue;
        traffic_add(&result->traffic, &line->traffic);
        *APPEND(result->lines.items, result->lines.count) = *line;
        line->traffic = (Traffic){0};
    }
    sim->spent += program->lines.count / 8;
}

static const char *obstacle_to_estimate(const Sim *sim, DeviceStatus status)
{
    if (status != DEVICE_OK)
        return "the launch did not run to its end";
    for (size_t i = 0; sim->heap.hosts_count && i < sim->touch_count; i++) {
        size_t hint = 0;
        const Allocation *touched = heap_search(&sim->heap, sim->touches[i].start, 1, &hint);
        if (touched && touched->is_hosts &&
            sim->host.is_remote(sim->host.context, touched->address))
            return "the kernel reaches into the host's memory";
    }
    return sim->obstacle;
}

void launch_free_block(Sim *sim)
{
    end_warps(sim);
    free(sim->shared.extern_uses);
    sim->shared.extern_uses = NULL;
    page_free(sim, &sim->shared.page);
    free(sim->shared.taints);
    sim->shared.taints = NULL;
}

void launch_finish(Sim *sim, DeviceStatus status)
{
    SimListener *listener = sim->options.listener;
    if (sim->program && listener)
        listener->end_launch(listener, obstacle_to_estimate(sim, status), &sim->result->estimate);
    recorder_end_launch(sim);
    if (sim->program)
        collect_counts(sim);
    grid_end_launch(sim);
    launch_free_block(sim);
    frames_free(sim);
    free(sim->parameters);
    sim->parameters = NULL;
    sim->program = NULL;
    sim->result = NULL;
    sim->frame = NULL;
    sim->code = NULL;
    sim->op = NULL;
}
