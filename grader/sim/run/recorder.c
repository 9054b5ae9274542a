#include "sim/run/recorder.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/memory/access.h"
#include "sim/memory/junk.h"
#include "sim/memory/places.h"
#include "sim/run/grid.h"

enum {
    MOST_TRIAL_STEPS = 1 << 20,
    MOST_KEPT_STEPS = 1 << 16, /* half as many again, for blocks with a fault */
    /* A block's warps share this many loads equally, and as many other steps. */
    BLOCK_STEPS = 1 << 14,
    ASKED_WARP_STEPS = 1 << 12,
    ASKED_LAUNCHES = 50,
    SURVEYED_LAUNCHES = 2, /* of each kernel */
    SMALL_GRID_BLOCKS = 4, /* such a launch is kept whole */
    MOST_ARRAYS = 1024,
    MOST_JUNK_LINES = 16,
};

struct Recorder {
    Trace *trace;
    uint64_t trial_steps, kept_steps, asked_launches;
    uint64_t *launches_of; /* each kernel */
    Position junk_lines[MOST_JUNK_LINES];
    size_t junk_line_count;

    TraceLaunch launch;
    TraceBlock block;
    size_t step_capacity;
    int asked_warp; /* or TRACE_NONE */
    bool is_wanted, has_fault;
    uint32_t counts[TRACE_WARPS][2]; /* of each warp's loads, and its other steps */
    unsigned phase;
    Stamp phase_start;

    TraceStep step; /* the running one */
    bool is_in_access;
    size_t findings_seen;
};

void recorder_open(Sim *sim)
{
    if (!sim->options.trace)
        return;
    sim->recorder = memory_zeroed(1, sizeof *sim->recorder);
    sim->recorder->trace = sim->options.trace;
    sim->recorder->launches_of = memory_zeroed(sim->options.module->kernel_count, sizeof(uint64_t));
}

void recorder_close(Sim *sim)
{
    if (!sim->recorder)
        return;
    free(sim->recorder->launches_of);
    free(sim->recorder->block.steps);
    free(sim->recorder);
}

static void set_name(TraceArray *array, const char *name)
{
    const bool is_quoted = *name == '`';
    TEXT_SET(array->name, "%.*s", (int)strlen(name) - 2 * is_quoted, name + is_quoted);
}

static int parameter_pointing_at(const Sim *sim, uint64_t address)
{
    const PtxKernel *kernel = sim->program->kernel;
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (kernel->parameters[i].bytes == sizeof address &&
            memcmp(sim->parameters + kernel->parameters[i].offset, &address, sizeof address) == 0)
            return (int)i;
    return TRACE_NONE;
}

/* The shared arrays come first, in the order of their windows. */
static void add_shared_arrays(const Sim *sim, TraceLaunch *launch)
{
    for (size_t number = 1; number <= sim->program->window_count; number++) {
        const Window *window = &sim->shared.windows[number];
        const PtxVariable *variable =
            window->variable ? window->variable : sim->program->only_extern_array;
        TraceArray *array = APPEND(launch->arrays, launch->array_count);
        *array = (TraceArray){.space = PTX_SHARED,
                              .address = (uint64_t)shared_offset(window->start),
                              .bytes = window->end - window->start,
                              .parameter = TRACE_NONE};
        set_name(array, variable ? name_of_variable(variable).text : "shared");
        if (variable) {
            array->element_bytes = variable->element_bytes;
            array->pitch = array->row_bytes = (size_t)variable->columns * variable->element_bytes;
        }
    }
}

static size_t index_of(const Sim *sim, const PtxKernel *kernel)
{
    size_t count;
    return (size_t)(kernel - ptx_kernels(sim->options.module, &count));
}

/* Returns its number. */
static uint64_t count_launch(const Sim *sim, size_t kernel)
{
    Recorder *recorder = sim->recorder;
    recorder->launches_of[kernel]++;
    recorder->trace->last_grid = sim->launch.grid;
    recorder->trace->last_block = sim->launch.block;
    return ++recorder->trace->all_launches;
}

bool recorder_skips_launch(Sim *sim, const PtxKernel *kernel)
{
    const Recorder *recorder = sim->recorder;
    if (!recorder)
        return true;
    const TraceRequest *request = &recorder->trace->request;
    if ((request->surveys && recorder->launches_of[index_of(sim, kernel)] < SURVEYED_LAUNCHES) ||
        (request->has_thread && recorder->asked_launches <= ASKED_LAUNCHES))
        return false;
    count_launch(sim, index_of(sim, kernel));
    return true;
}

void recorder_start_launch(Sim *sim)
{
    Recorder *recorder = sim->recorder;
    if (!recorder)
        return;
    size_t kernel = index_of(sim, sim->program->kernel);
    recorder->launch = (TraceLaunch){.number = count_launch(sim, kernel),
                                     .kernel = kernel,
                                     .grid = sim->launch.grid,
                                     .block = sim->launch.block};
    add_shared_arrays(sim, &recorder->launch);
}

void recorder_end_launch(Sim *sim)
{
    Recorder *recorder = sim->recorder;
    if (!recorder)
        return;
    recorder_end_block(sim);
    if (recorder->launch.block_count)
        *APPEND(recorder->trace->launches, recorder->trace->launch_count) = recorder->launch;
    else
        free(recorder->launch.arrays);
    recorder->launch = (TraceLaunch){0};
}

static bool is_surveyed(const Sim *sim, uint64_t number)
{
    const Dim3 grid = sim->launch.grid, index = sim->block.index;
    const uint64_t blocks = (uint64_t)grid.x * grid.y * grid.z;
    const bool is_middle = index.x == grid.x / 2 && index.y == grid.y / 2 && index.z == grid.z / 2;
    return sim->recorder->launches_of[sim->recorder->launch.kernel] <= SURVEYED_LAUNCHES &&
           (blocks <= SMALL_GRID_BLOCKS || number == 0 || number == blocks - 1 || is_middle);
}

static int asked_warp(const Sim *sim)
{
    const TraceRequest *request = &sim->recorder->trace->request;
    const int thread = trace_asked_thread(request, sim->launch.block);
    return thread != TRACE_NONE && trace_is_asked_block(request, sim->block.index)
               ? thread / WARP_LANES
               : TRACE_NONE;
}

void recorder_start_block(Sim *sim, uint64_t number)
{
    Recorder *recorder = sim->recorder;
    if (!recorder)
        return;
    const bool surveys = recorder->trace->request.surveys;
    int asked = asked_warp(sim);
    if (asked != TRACE_NONE && ++recorder->asked_launches > ASKED_LAUNCHES) {
        asked = TRACE_NONE;
        recorder->trace->is_full = true;
    }
    recorder->asked_warp = asked;
    recorder->is_wanted = asked != TRACE_NONE || (surveys && is_surveyed(sim, number));
    if (recorder->is_wanted && recorder->kept_steps >= MOST_KEPT_STEPS) {
        recorder->is_wanted = false;
        recorder->trace->is_full = true;
    }
    sim->is_recording =
        recorder->is_wanted || (surveys && recorder->trial_steps < MOST_TRIAL_STEPS);
    recorder->block = (TraceBlock){.index = sim->block.index,
                                   .steps = recorder->block.steps,
                                   .notable_warps = asked == TRACE_NONE ? 0 : 1U << asked};
    memset(recorder->counts, 0, sizeof recorder->counts);
    recorder->has_fault = false;
    recorder->phase = 0;
    recorder->phase_start = sim->order.last_barrier;
    recorder->findings_seen = sim->options.findings->count;
}

static void start_step(Sim *sim, StepKind kind, Position line, uint32_t lanes)
{
    Recorder *recorder = sim->recorder;
    recorder->phase += sim->order.last_barrier != recorder->phase_start;
    recorder->phase_start = sim->order.last_barrier;
    recorder->step = (TraceStep){.kind = kind,
                                 .line = line,
                                 .warp = sim->warp->index,
                                 .phase = recorder->phase,
                                 .lanes = lanes,
                                 .finding = TRACE_NONE,
                                 .race = TRACE_NONE};
    recorder->trial_steps++;
}

static uint32_t share_of_warp(const Sim *sim)
{
    const Dim3 size = sim->launch.block;
    if (sim->recorder->asked_warp == (int)sim->recorder->step.warp)
        return ASKED_WARP_STEPS;
    if (!sim->recorder->trace->request.surveys)
        return 0;
    return BLOCK_STEPS / ((size.x * size.y * size.z + WARP_LANES - 1) / WARP_LANES);
}

/* Right programs read junk too, and whether it does harm may only show much later. */
static bool is_first_junk_of_line(Recorder *recorder, const TraceStep *step)
{
    if (!step->junk_lanes || trace_step_writes(step) ||
        recorder->junk_line_count == MOST_JUNK_LINES)
        return false;
    for (size_t i = 0; i < recorder->junk_line_count; i++)
        if (recorder->junk_lines[i] == step->line)
            return false;
    recorder->junk_lines[recorder->junk_line_count++] = step->line;
    return true;
}

static bool writes_asked_byte(const Recorder *recorder, const TraceStep *step)
{
    const TraceRequest *request = &recorder->trace->request;
    FOR_EACH_BIT (lane, request->has_output_byte && trace_step_writes(step) ? step->lanes : 0)
        if (recorder->launch.arrays[step->arrays[lane]].is_labs &&
            request->output_byte - (uint64_t)step->offsets[lane] < (uint64_t)step->bytes)
            return true;
    return false;
}

static void end_step(Sim *sim)
{
    Recorder *recorder = sim->recorder;
    const FindingList *findings = sim->options.findings;
    TraceBlock *block = &recorder->block;
    TraceStep *step = &recorder->step;
    if (findings->count > recorder->findings_seen) {
        const Finding *first = &findings->items[recorder->findings_seen];
        step->finding =
            step->race != TRACE_NONE || first->line == step->line ? (int)first->id : TRACE_NONE;
        recorder->has_fault = true;
    }
    recorder->findings_seen = findings->count;
    recorder->is_in_access = false;
    const bool is_notable = step->finding != TRACE_NONE || is_first_junk_of_line(recorder, step) ||
                            writes_asked_byte(recorder, step);
    recorder->has_fault |= is_notable;
    block->notable_warps |= (uint32_t)is_notable << step->warp;
    const bool is_load = step->kind == STEP_ACCESS && !trace_step_writes(step);
    const uint32_t count = recorder->counts[step->warp][is_load]++;
    if (count >= (is_notable ? 2 * BLOCK_STEPS : share_of_warp(sim))) {
        block->left_out[step->warp]++;
        block->lacks_stores |= trace_step_writes(step);
        return;
    }
    if (block->step_count == recorder->step_capacity) {
        recorder->step_capacity = 2 * recorder->step_capacity + 64;
        block->steps = memory_resize(block->steps, recorder->step_capacity, sizeof *step);
    }
    block->steps[block->step_count++] = *step;
}

/* After a grid.sync(), a block's steps go on from those that were kept of it. */
static bool continue_kept_block(Recorder *recorder)
{
    const TraceBlock *more = &recorder->block;
    for (size_t i = 0; i < recorder->launch.block_count; i++) {
        TraceBlock *kept = &recorder->launch.blocks[i];
        if (memcmp(&kept->index, &more->index, sizeof more->index) != 0)
            continue;
        unsigned phase = kept->step_count ? kept->steps[kept->step_count - 1].phase : 0;
        kept->steps = memory_resize(kept->steps, kept->step_count + more->step_count + 1,
                                    sizeof *kept->steps);
        for (size_t k = 0; k < more->step_count; k++) {
            kept->steps[kept->step_count] = more->steps[k];
            kept->steps[kept->step_count++].phase += phase;
        }
        for (int warp = 0; warp < TRACE_WARPS; warp++)
            kept->left_out[warp] += more->left_out[warp];
        kept->lacks_stores |= more->lacks_stores;
        kept->notable_warps |= more->notable_warps;
        return true;
    }
    recorder->block.lacks_stores = true;
    return false;
}

void recorder_end_block(Sim *sim)
{
    Recorder *recorder = sim->recorder;
    if (!sim->is_recording)
        return;
    if (recorder->is_in_access)
        end_step(sim);
    sim->is_recording = false;
    const bool has_fault =
        recorder->trace->request.surveys &&
        (recorder->has_fault || sim->options.findings->count > recorder->findings_seen);
    if (!recorder->is_wanted && !has_fault)
        return;
    if (recorder->kept_steps >= MOST_KEPT_STEPS + MOST_KEPT_STEPS / 2) {
        recorder->trace->is_full = true;
        return;
    }
    recorder->kept_steps += recorder->block.step_count + 1;
    if (sim->grid.phase > 0 && continue_kept_block(recorder))
        return;
    *APPEND(recorder->launch.blocks, recorder->launch.block_count) = recorder->block;
    recorder->block.steps = NULL;
    recorder->step_capacity = 0;
}

void recorder_note_barrier(Sim *sim, StepKind kind, Position line, uint32_t lanes)
{
    start_step(sim, kind, line, lanes);
    end_step(sim);
}

static void describe_allocation(const Sim *sim, const Allocation *allocation, TraceArray *array)
{
    set_name(array, name_of_allocation(sim, allocation).text);
    array->bytes = allocation->bytes;
    array->pitch = allocation->pitch;
    array->row_bytes = allocation->row_bytes;
    array->is_labs = allocation->described_at != 0;
    array->element_bytes = allocation->buffer.element_bytes;
    array->parameter = parameter_pointing_at(sim, allocation->address);
}

/* Without an allocation, this is the thread's local memory, or an address that is near none. */
static size_t array_for(Sim *sim, PtxSpace space, const Allocation *allocation)
{
    TraceLaunch *launch = &sim->recorder->launch;
    allocation = launch->array_count < MOST_ARRAYS ? allocation : NULL;
    const uint64_t address = allocation ? allocation->address : 0;
    for (size_t i = 0; i < launch->array_count; i++)
        if (launch->arrays[i].space == space && launch->arrays[i].address == address)
            return i;
    TraceArray *array = APPEND(launch->arrays, launch->array_count);
    *array = (TraceArray){.space = space, .address = address, .parameter = TRACE_NONE};
    if (allocation)
        describe_allocation(sim, allocation, array);
    else
        set_name(array, space == PTX_LOCAL ? "local" : "memory");
    return launch->array_count - 1;
}

static void place_lane(Sim *sim, const Op *op, PtxSpace space, unsigned lane, uint64_t address)
{
    TraceStep *step = &sim->recorder->step;
    const uint64_t bytes = op->site->element_bytes;
    size_t index, hint = op->site->allocation;
    bool is_within;
    RowIndex row;
    if (space == PTX_SHARED) {
        const size_t window = address >> WINDOW_SHIFT, last = sim->program->window_count;
        index = (window < 1 ? 1 : window > last ? last : window) - 1;
        const Window *own = &sim->shared.windows[window];
        is_within = address >= own->start && address + bytes <= own->end;
        step->offsets[lane] =
            shared_offset((uint32_t)address) - (int64_t)sim->recorder->launch.arrays[index].address;
    } else if (space == PTX_LOCAL) {
        index = array_for(sim, space, NULL);
        is_within = local_find(sim, address, (unsigned)bytes, &row) != NULL;
        step->offsets[lane] = local_offset(address);
    } else {
        const Allocation *own = heap_find(&sim->heap, address, bytes, &hint);
        const Allocation *near =
            own || address < HEAP_START / 2 ? own : heap_nearest(&sim->heap, address);
        index = array_for(sim, space, near);
        is_within =
            own && !(op->site->is_store && allocation_pads(own, address - own->address, bytes));
        step->offsets[lane] = (int64_t)(address - sim->recorder->launch.arrays[index].address);
    }
    TraceArray *array = &sim->recorder->launch.arrays[index];
    if (!array->element_bytes ||
        (array->is_element_guessed && array->element_bytes > op->site->bytes)) {
        array->element_bytes = op->site->bytes;
        array->is_element_guessed = true;
    }
    step->arrays[lane] = (uint16_t)index;
    step->stray_lanes |= (uint32_t)!is_within << lane;
}

/* `operands` are the rows of what a store sends, or of what a load has got. */
static void take_values(Sim *sim, const Op *op, const Row *rows, const RowIndex *operands)
{
    TraceStep *step = &sim->recorder->step;
    const size_t bytes = op->site->element_bytes;
    FOR_EACH_BIT (element, op->site->used_elements) {
        FOR_EACH_BIT (lane, step->lanes) {
            const Row *row = &rows[operands[element]];
            const uint64_t value = bytes > 4 ? row_wide(row, lane) : row->lane[lane];
            const uint32_t doubt = junk_of(sim->frame, operands[element], lane).bits;
            memcpy(step->values[lane] + element * bytes, &value, bytes);
            step->junk_lanes |= (uint32_t)(doubt != 0) << lane;
        }
    }
    step->has_values = true;
}

void recorder_before_access(Sim *sim, const Op *op, const Row *rows)
{
    const Site *site = op->site;
    if (site->is_free || grid_is_barrier(sim, op, rows))
        return;
    /* Lanes whose generic addresses lie in another space than the first lane's are left out. */
    PtxSpace space = (PtxSpace)op->detail;
    if (space == PTX_GENERIC)
        space = address_space(access_address(op, rows, first_lane(sim->lanes)));
    start_step(sim, STEP_ACCESS, op->line, 0);
    TraceStep *step = &sim->recorder->step;
    uint64_t addresses[WARP_LANES] = {0};
    FOR_EACH_BIT (lane, sim->lanes) {
        const uint64_t address = access_address(op, rows, lane);
        if (op->detail == PTX_GENERIC && address_space(address) != space)
            continue;
        step->lanes |= 1U << lane;
        addresses[lane] = space == PTX_SHARED ? (uint32_t)address : address;
        place_lane(sim, op, space, lane, addresses[lane]);
    }
    step->access = access_kind(site, space);
    step->type = op->form.type;
    step->elements = op->form.elements;
    step->bytes = site->bytes;
    step->joined_requests =
        space == PTX_SHARED
            ? site_shared_requests(site, (uint32_t)addresses[first_lane(step->lanes)])
            : 1;
    step->joined_bytes = space == PTX_SHARED ? site->fused_bytes : site->bytes;
    step->joined_offset = space == PTX_SHARED ? site->fused_offset : 0;
    const Cost cost = count_cost(site, step->access, addresses, step->lanes);
    step->cost = cost.actual;
    step->ideal = cost.ideal;
    if (site->is_store)
        take_values(sim, op, rows, &op->in[1 + HAS(&op->form, cas)]);
    sim->recorder->is_in_access = true;
}

void recorder_after_access(Sim *sim, const Op *op, const Row *rows)
{
    if (!sim->recorder->is_in_access)
        return;
    if (!op->site->is_store)
        take_values(sim, op, rows, op->out);
    end_step(sim);
}

static void mark_earlier_side(TraceBlock *block, const TraceRace *race, int number)
{
    const RaceSide *side = &race->sides[0];
    if (memcmp(&block->index, &side->block, sizeof side->block) != 0)
        return;
    for (size_t i = block->step_count; i-- > 0;) {
        if (trace_step_is_side(&block->steps[i], race, side)) {
            block->steps[i].race = number;
            block->notable_warps |= 1U << block->steps[i].warp;
            return;
        }
    }
}

void recorder_note_race(Sim *sim, FindingId id, Position line, const Stamp stamps[2],
                        uint64_t place)
{
    Recorder *recorder = sim->recorder;
    if (!recorder->is_in_access || sim->options.findings->count == recorder->findings_seen)
        return;
    const size_t array = recorder->step.arrays[stamp_thread(stamps[1]) % WARP_LANES];
    const int number = recorder->step.race = (int)recorder->trace->race_count;
    TraceRace *race = APPEND(recorder->trace->races, recorder->trace->race_count);
    *race = (TraceRace){.finding = id,
                        .line = line,
                        .launch = recorder->launch.number,
                        .array = array,
                        .offset = (int64_t)(place - recorder->launch.arrays[array].address)};
    for (int i = 0; i < 2; i++)
        race->sides[i] =
            (RaceSide){order_block_of(&sim->order, stamps[i] & ~STAMP_PENDING)->index,
                       stamp_thread(stamps[i]), stamp_line(stamps[i]), stamp_writes(stamps[i])};
    mark_earlier_side(&recorder->block, race, number);
    for (size_t i = 0; i < recorder->launch.block_count; i++)
        mark_earlier_side(&recorder->launch.blocks[i], race, number);
}
