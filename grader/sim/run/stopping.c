#include "sim/run/stopping.h"

#include <stdlib.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/random.h"
#include "sim/decode/sources.h"
#include "sim/memory/places.h"
#include "sim/run/sampling.h"

enum { PROBED_INSTRUCTIONS = 1 << 19, MOST_HASHED_ROWS = 1 << 20, SURE_ROUNDS = 3 };

/* Brent's search for a cycle: a state is kept for twice as many turns as the one before it. */
typedef struct {
    uint64_t place, values;
    uint64_t turns, patience; /* since that state was last seen, and before it is replaced */
    uint64_t period;
    uint64_t kept_at, ran_at; /* as sim->spent */
    unsigned rounds;          /* how often it has come back */
} Cycle;

struct Probe {
    Stamp block_start; /* the rest is about that block, with these warps left in it */
    uint32_t live_warps;
    Cycle cycles[MOST_WARPS];
    const DecodedKernel *program;
    bool *decides; /* for each row of its kernel; NULL if any row may */
    uint64_t hashed_rows;
};

static bool is_in_loop(const Block *block)
{
    return block->loops_rank > block->rank;
}

static bool loads_marked_row(const Routine *routine, const bool *is_marked)
{
    for (const Op *op = routine->ops; op < routine->ops + routine->op_count; op++)
        for (unsigned i = 0; op->site && !op->site->is_free && i < op->output_count; i++)
            if (is_marked[op->out[i]])
                return true;
    return false;
}

static void mark_stores_in_loops(const Routine *routine, bool *is_marked)
{
    for (size_t i = 0; i < routine->block_count; i++) {
        const Block *block = &routine->blocks[i];
        for (const Op *op = block->first; is_in_loop(block) && op < block->end; op++)
            for (unsigned k = 0; op->site && op->site->is_store && k < op->input_count; k++)
                is_marked[op->in[k]] = is_marked[op->guard] = true;
    }
}

/* If a branch depends on memory, then so it may on whatever a loop stores. */
static bool *find_deciding_rows(Routine *routine)
{
    bool *decides = memory_zeroed(routine->row_count + 1, sizeof *decides);
    Sources sources = sources_find(routine);
    for (size_t i = 0; i < routine->block_count; i++) {
        const Op *last = routine->blocks[i].last;
        if (last)
            decides[last->guard] = true;
        for (unsigned k = 0; last && last->flow == FLOW_BRANCH && k < last->input_count; k++)
            decides[last->in[k]] = true;
    }
    sources_mark_inputs(&sources, decides);
    if (loads_marked_row(routine, decides)) {
        mark_stores_in_loops(routine, decides);
        sources_mark_inputs(&sources, decides);
    }
    for (const Op *op = routine->ops; op < routine->ops + routine->op_count; op++)
        FOR_EACH_BIT (output, op->wide_outputs)
            decides[op->out[output] + 1] |= decides[op->out[output]];
    sources_free(&sources);
    return decides;
}

static struct Probe *probe_of(Sim *sim)
{
    struct Probe *probe = sim->probe = sim->probe ? sim->probe : memory_zeroed(1, sizeof *probe);
    if (probe->program != sim->program) {
        free(probe->decides);
        probe->program = sim->program;
        probe->decides =
            sim->program->routine_count == 1 ? find_deciding_rows(sim->program->routines) : NULL;
    }
    if (probe->block_start != sim->order.block_start || probe->live_warps != sim->block.live_warps)
        memset(probe->cycles, 0, sizeof probe->cycles);
    probe->block_start = sim->order.block_start;
    probe->live_warps = sim->block.live_warps;
    return probe;
}

static uint64_t mixed(uint64_t hash, uint64_t word)
{
    return random_next(&(Random){hash ^ word});
}

/* Sums, because the order of a warp's paths means nothing. */
static uint64_t hash_of_place(const Warp *warp)
{
    uint64_t sum = 0;
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        uint64_t hash = mixed(mixed(mixed(0, (uintptr_t)path->block), path->lanes), path->state);
        for (const Frame *frame = path->frame; frame->caller; frame = frame->caller)
            hash = mixed(hash, frame->call_block->number);
        sum += hash;
    }
    return sum;
}

static uint64_t hash_of_values(struct Probe *probe, const Warp *warp)
{
    uint64_t hash = 0;
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        for (const Frame *frame = path->frame; frame; frame = frame->caller) {
            for (RowIndex row = FIXED_ROWS; row < frame->routine->row_count; row++) {
                if (probe->decides && !probe->decides[row])
                    continue;
                FOR_ALL_LANES (i)
                    hash = mixed(hash, frame->rows[row].lane[i]);
                probe->hashed_rows++;
            }
        }
    }
    return hash;
}

static void note_turn(struct Probe *probe, const Warp *warp, uint64_t now)
{
    Cycle *cycle = &probe->cycles[warp->index];
    uint64_t place = hash_of_place(warp);
    cycle->turns++;
    if (place == cycle->place && hash_of_values(probe, warp) == cycle->values) {
        cycle->period = cycle->turns;
        cycle->turns = 0;
        cycle->rounds++;
    } else if (cycle->turns > cycle->patience) {
        *cycle = (Cycle){place, hash_of_values(probe, warp), .patience = 2 * cycle->patience + 1,
                         .kept_at = now};
    }
    cycle->ran_at = now;
}

/* Only another block, or the host, could end its wait. */
static bool may_wait_for_others(const Sim *sim)
{
    return sim->block.idle_turns > 0 &&
           (sim->result->blocks_run + 1 < sim->launch_blocks || sim_has_company(sim));
}

static bool goes_round(const Cycle *cycle)
{
    return cycle->rounds >= SURE_ROUNDS && cycle->turns < cycle->period;
}

static bool is_endless(const Sim *sim)
{
    const Cycle *latest = &sim->probe->cycles[sim->warp->index];
    if (!goes_round(latest))
        return false;
    FOR_EACH_BIT (index, sim->block.live_warps) {
        const Cycle *cycle = &sim->probe->cycles[index];
        /* One that has not run while the others went round is not freed by them. */
        bool only_waits = cycle->ran_at < latest->kept_at && !(sim->block.ready_warps >> index & 1);
        if (!only_waits && !goes_round(cycle))
            return false;
    }
    return !may_wait_for_others(sim) && !sampling_has_gaps(sim);
}

void stopping_pause(Sim *sim)
{
    uint64_t *limit = &sim->options.instruction_limit;
    if (interrupt_signal() && (!*limit || *limit > sim->spent + PROBED_INSTRUCTIONS))
        *limit = sim->spent + PROBED_INSTRUCTIONS;
    if (!*limit)
        return;
    uint64_t start =
        *limit > 2 * (uint64_t)PROBED_INSTRUCTIONS ? *limit - PROBED_INSTRUCTIONS : *limit / 2;
    uint64_t next = sim->spent < start ? start : sim->spent;
    sim->pause_at = next < sim->pause_at ? next : sim->pause_at;
    if (sim->spent < start || !sim->code || probe_of(sim)->hashed_rows > MOST_HASHED_ROWS)
        return;
    note_turn(sim->probe, sim->warp, sim->spent);
    sim->stop.is_endless = is_endless(sim);
    if (sim->stop.is_endless)
        sim_time_out(sim);
}

void stopping_halt(Sim *sim)
{
    SimStop *stop = &sim->stop;
    stop->has_stopped = true;
    if (sim->code) {
        TEXT_SET(stop->block, "%s", name_of_block(sim, sim->block.index).text);
        stop->line = sim_line(sim);
        Dim3 size = sim->launch.block;
        for (unsigned i = 0; i * WARP_LANES < size.x * size.y * size.z; i++)
            stop->block_instructions += sim->block.warps[i].ops_run;
    }
    if (stop->is_endless) {
        sim_report(sim, FINDING_TIMEOUT, stop->line,
                   "block %s goes round this loop for ever: the values that decide its way come "
                   "back unchanged",
                   stop->block);
        sim_hint(sim, FINDING_TIMEOUT, stop->line,
                 "What should make the loop's condition false, and who changes that?");
    }
    sim_halt(sim, DEVICE_LAUNCH_TIMEOUT);
}

void stopping_free(Sim *sim)
{
    free(sim->probe ? sim->probe->decides : NULL);
    free(sim->probe);
}

const SimStop *sim_stop(const Device *device)
{
    return &((const Sim *)device)->stop;
}
