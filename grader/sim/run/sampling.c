#include "sim/run/sampling.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "sim/decode/sources.h"
#include "sim/run/run.h"
#include "sim/texture/textures.h"

/* The spread blocks get about so many instructions between them. */
enum { SPREAD_INSTRUCTIONS = 1 << 20, FEWEST_SPREAD = 6, MOST_SPREAD = 128, EDGE_BLOCKS = 2 };

struct Sampling {
    bool has_gaps, host_has_gaps, has_doubted;
    /* Of the running launch. */
    size_t findings_before;
    bool is_running;
    uint64_t *chosen;
    size_t chosen_count;
    LineTraffic *before_spread;
};

bool sampling_has_gaps(const Sim *sim)
{
    return sim->sampling && sim->sampling->has_gaps;
}

bool sampling_hides_junk(const Sim *sim)
{
    return sim->sampling && sim->sampling->has_doubted;
}

/* Choosing and running the blocks */

static uint64_t blocks_of(const Sim *sim)
{
    return (uint64_t)sim->launch.grid.x * sim->launch.grid.y * sim->launch.grid.z;
}

bool sampling_start_launch(Sim *sim)
{
    if (!sim->options.samples_launches)
        return false;
    struct Sampling *sampling = sim->sampling ? sim->sampling : memory_zeroed(1, sizeof *sampling);
    sim->sampling = sampling;
    sampling->findings_before = sim->options.findings->count;
    sampling->chosen_count = 0;
    /* The blocks of a cooperative launch count on each other. */
    sampling->is_running =
        !sim->launch.is_cooperative && blocks_of(sim) > FEWEST_SPREAD + EDGE_BLOCKS;
    if (sim->options.listener)
        sim->options.listener->samples_once = sampling->is_running;
    return sampling->is_running;
}

static void run_once(Sim *sim, uint64_t number)
{
    struct Sampling *sampling = sim->sampling;
    for (size_t i = 0; i < sampling->chosen_count; i++)
        if (sampling->chosen[i] == number)
            return;
    *APPEND(sampling->chosen, sampling->chosen_count) = number;
    launch_run_block(sim, number);
}

/* Runs the block that is `rank` places from the start, among those that were not chosen. */
static void run_by_rank(Sim *sim, uint64_t rank)
{
    const struct Sampling *sampling = sim->sampling;
    for (size_t i = 0; i < sampling->chosen_count && sampling->chosen[i] <= rank; i++)
        rank++;
    launch_run_block(sim, rank);
}

static int lowest_first(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* One block from each of `count` equal stretches of the rest. */
static void run_spread(Sim *sim, uint64_t rest, uint64_t count)
{
    struct Sampling *sampling = sim->sampling;
    const LineTable *lines = &sim->program->lines;
    Random random = {sim->options.seed};
    qsort(sampling->chosen, sampling->chosen_count, sizeof *sampling->chosen, lowest_first);
    launch_count_instructions(sim);
    free(sampling->before_spread);
    sampling->before_spread = memory_copy(lines->items, lines->count * sizeof *lines->items);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t stretch = rest / count, first = i * stretch + i * (rest % count) / count;
        run_by_rank(sim, first + random_next(&random) % stretch);
    }
    launch_count_instructions(sim);
    for (size_t i = 0; i < lines->count; i++)
        traffic_weigh_since(&lines->items[i].traffic, &sampling->before_spread[i].traffic,
                            (double)rest / (double)count);
}

void sampling_run(Sim *sim)
{
    SimListener *listener = sim->options.listener;
    uint64_t blocks = blocks_of(sim), spent_before = sim->spent;
    for (uint64_t number; listener && listener->pick_block(listener, &number);)
        run_once(sim, number);
    run_once(sim, 0);
    run_once(sim, blocks - 1);
    uint64_t done = sim->sampling->chosen_count, rest = blocks - done;
    uint64_t count = SPREAD_INSTRUCTIONS * done / (sim->spent - spent_before + 1);
    count = count < FEWEST_SPREAD ? FEWEST_SPREAD : count > MOST_SPREAD ? MOST_SPREAD : count;
    if (rest > 0)
        run_spread(sim, rest, count < rest ? count : rest);
    sim->result->is_sampled = count < rest;
}

void sampling_excuse_wait(Sim *sim)
{
    if (!sim->sampling || !(sim->sampling->is_running || sim->sampling->has_gaps))
        return;
    sim->result->is_given_up = true;
    sim->obstacle = "a block waits for what the sample left out";
    sim_halt(sim, DEVICE_OK);
}

/* Following the gaps */

static void note_host_gaps(Sim *sim)
{
    sim->sampling->host_has_gaps = true;
    sim_note_guess(sim);
}

static Allocation *allocation_at(const Sim *sim, DeviceAddress address)
{
    size_t hint = 0;
    return address ? heap_search(&sim->heap, address, 1, &hint) : NULL;
}

void sampling_note_copy(Sim *sim, DeviceAddress to, DeviceAddress from)
{
    if (!sampling_has_gaps(sim))
        return;
    Allocation *target = allocation_at(sim, to);
    const Allocation *source = allocation_at(sim, from);
    if (!(source ? source->has_gaps : sim->sampling->host_has_gaps))
        return;
    if (target)
        target->has_gaps = true;
    if (!target || target->is_hosts)
        note_host_gaps(sim);
}

static bool uses_texture(const Op *op)
{
    Handler run = op->run_unguarded ? op->run_unguarded : op->run;
    return run == run_texture_lookup || run == run_surface_access;
}

/* A site remembers the allocation that it touched last. A texture may be any of them. */
static bool reads_gaps(const Sim *sim, const Op *op)
{
    if (uses_texture(op))
        return op->output_count > 0;
    if (!op->site || !op->output_count || op->detail > PTX_CONST || op->loads_parameter ||
        op->site->allocation >= sim->heap.count)
        return false;
    const Allocation *allocation = sim->heap.items[op->site->allocation];
    return allocation->has_gaps || (allocation->is_hosts && sim->sampling->host_has_gaps);
}

static void mark_addresses(const Op *op, bool *is_marked)
{
    if (op->site && op->input_count > 0)
        is_marked[op->in[0]] = true;
    for (unsigned i = 0; uses_texture(op) && i < op->input_count; i++)
        is_marked[op->in[i]] = true;
}

/* All that can make the difference between a fault and none. */
static void mark_decisions(const Op *op, bool *is_marked)
{
    Mnemonic mnemonic = op->form.mnemonic;
    bool divides = (mnemonic == DO_div || mnemonic == DO_rem) && !type_is_float(op->form.type);
    mark_addresses(op, is_marked);
    is_marked[op->guard] = true;
    is_marked[op->in[1]] |= divides;
    for (unsigned i = 0; op->flow != FLOW_ON && i < op->input_count; i++)
        is_marked[op->in[i]] |= mnemonic != DO_shfl || i != 1; /* but what a shuffle moves */
}

/* Whether a gap can reach the rows that `mark` picks. Any may, by way of shared or local memory. */
static bool gaps_reach(const Sim *sim, void (*mark)(const Op *, bool *))
{
    bool reads_any = false, reaches = false, takes_detour = false;
    for (size_t i = 0; i < sim->program->routine_count; i++) {
        Routine *routine = &sim->program->routines[i];
        const Op *end = routine->ops + routine->op_count;
        Sources sources = sources_find(routine);
        bool *is_marked = memory_zeroed(routine->row_count, sizeof *is_marked);
        for (const Op *op = routine->ops; op < end; op++)
            mark(op, is_marked);
        sources_mark_inputs(&sources, is_marked);
        for (const Op *op = routine->ops; op < end; op++) {
            bool is_used = false;
            for (unsigned k = 0; k < op->output_count; k++)
                is_used |= is_marked[op->out[k]];
            reads_any |= reads_gaps(sim, op);
            reaches |= is_used && reads_gaps(sim, op);
            takes_detour |= is_used && op->site && !op->loads_parameter &&
                            op->detail != PTX_GLOBAL && op->detail != PTX_CONST;
        }
        free(is_marked);
        sources_free(&sources);
    }
    return reaches || (takes_detour && reads_any);
}

/* These are not the kernel's doing, and end the run whatever the reason. */
static bool is_our_stop(DeviceStatus status)
{
    return status == DEVICE_LAUNCH_TIMEOUT || status == DEVICE_NOT_SUPPORTED ||
           status == SIM_OUT_OF_RECORDS || status == DEVICE_INITIALIZATION;
}

static DeviceStatus withdraw_findings(Sim *sim, DeviceStatus status)
{
    FindingList *findings = sim->options.findings;
    for (size_t i = findings->count; i-- > sim->sampling->findings_before;)
        if (findings->items[i].id != FINDING_UNSUPPORTED &&
            findings->items[i].id != FINDING_RESOURCE_LIMIT)
            findings_remove(findings, i);
    sim->sampling->has_doubted = true;
    sim_note_guess(sim);
    if (status == DEVICE_OK || is_our_stop(status))
        return status;
    sim->result->is_given_up = true;
    sim->obstacle = "it needs values that the sample left out";
    return DEVICE_OK;
}

static void leave_gaps(Sim *sim)
{
    sim->sampling->has_gaps = true;
    for (size_t i = 0; i < sim->heap.count; i++) {
        Allocation *allocation = sim->heap.items[i];
        bool is_variable = allocation->variable && !allocation_is_constant(allocation);
        if (!is_variable && allocation->writable_in != sim->order.launch_start &&
            (!sim->program->writes.is_anywhere || allocation->variable))
            continue;
        allocation->has_gaps = true;
        if (allocation->is_hosts)
            note_host_gaps(sim);
    }
}

DeviceStatus sampling_end_launch(Sim *sim, DeviceStatus status)
{
    struct Sampling *sampling = sim->sampling;
    if (!sampling || !sim->program)
        return status;
    if (sampling->has_gaps) {
        sim->result->has_guessed_addresses = gaps_reach(sim, mark_addresses);
        if (sampling->host_has_gaps || gaps_reach(sim, mark_decisions))
            status = withdraw_findings(sim, status);
    }
    if (sampling->has_gaps || sim->result->is_sampled || sim->result->is_given_up)
        leave_gaps(sim);
    else
        sim->is_unrepeatable = true; /* by then its input may have gaps, and look the same */
    return status;
}

void sampling_free(Sim *sim)
{
    if (!sim->sampling)
        return;
    free(sim->sampling->chosen);
    free(sim->sampling->before_spread);
    free(sim->sampling);
}
