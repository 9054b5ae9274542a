/* barriers.c: __syncthreads and its kin. Threads that have exited hold up no barrier. */
#include <stdlib.h>

#include "base/memory.h"
#include "sim/memory/places.h"
#include "sim/run/handlers.h"
#include "sim/run/recorder.h"
#include "sim/run/run.h"

void run_barrier(Sim *sim, const Op *op, Row *rows)
{
    (void)rows;
    if (sim->is_recording)
        recorder_note_barrier(sim, STEP_BARRIER, op->line, sim->lanes);
    warp_add_path(sim->warp, (Path){sim->frame, sim->code, sim->lanes, 0, PATH_AT_BARRIER, NULL});
}

static uint32_t operand_of(const Path *path, unsigned input)
{
    return path->frame->rows[path->block->last->in[input]].lane[first_lane(path->lanes)];
}

static unsigned thread_of(const Warp *warp, const Path *path)
{
    return warp->index * WARP_LANES + first_lane(path->lanes);
}

static void report_two_barriers(Sim *sim, const Barrier *barrier, const Warp *warp,
                                const Path *path)
{
    int line = barrier->first.block->last->line;
    REPORT(sim, FINDING_DIVERGENT_BARRIER, line,
           "%s of block %s waits at the barrier on %s, but %s at another one, on %s",
           name_of_thread(sim, barrier->first_thread).text,
           name_of_block(sim, sim->block.index).text, position_words(line).text,
           name_of_thread(sim, thread_of(warp, path)).text,
           position_words(path->block->last->line).text);
}

/* Whether a thread has made an access there, since the last barrier, and cannot come back. */
static bool ran_beyond(const Sim *sim, const Block *block, const Block *barrier)
{
    return block->visited_at == sim->order.last_barrier && block->access_line &&
           block->rank > barrier->loops_rank;
}

static const Block *find_run_behind(const Sim *sim, const Routine *routine, const Block *barrier)
{
    bool *is_seen = memory_zeroed(routine->block_count, sizeof *is_seen);
    const Block **pending = memory_zeroed(routine->block_count + 1, sizeof(Block *)), *found = NULL;
    size_t count = 0;
    for (pending[count++] = barrier; count > 0 && !found;) {
        const Block *block = pending[--count], *targets[] = {block->next.to, block->taken.to};
        found = ran_beyond(sim, block, barrier) ? block : NULL;
        for (size_t i = 0; i < COUNT_OF(targets); i++) {
            if (targets[i] && !is_seen[targets[i] - routine->blocks]) {
                is_seen[targets[i] - routine->blocks] = true;
                pending[count++] = targets[i];
            }
        }
    }
    free(is_seen);
    free(pending);
    return found;
}

/* A thread may return before a barrier, but not pass it by and do what comes after it. */
static void check_for_skips(Sim *sim, const Barrier *barrier)
{
    const Routine *routine = barrier->first.frame->routine;
    const Block *place = barrier->first.block, *block = routine->blocks;
    sim->spent += routine->block_count / 8;
    while (block < routine->blocks + routine->block_count && !ran_beyond(sim, block, place))
        block++;
    if (block == routine->blocks + routine->block_count ||
        !(block = find_run_behind(sim, routine, place)) ||
        sim->block.warps[block->visitor / WARP_LANES].live_lanes >> block->visitor % WARP_LANES & 1)
        return;
    REPORT(sim, FINDING_DIVERGENT_BARRIER, place->last->line,
           "%s of block %s waits at this barrier, but %s skipped it and went on to %s",
           name_of_thread(sim, barrier->first_thread).text,
           name_of_block(sim, sim->block.index).text, name_of_thread(sim, block->visitor).text,
           position_words(block->access_line).text);
}

static void note_deserter(Sim *sim, const Barrier *barrier)
{
    ThreadBlock *block = &sim->block;
    unsigned thread = 0;
    while (block->warps[thread / WARP_LANES].live_lanes >> thread % WARP_LANES & 1)
        thread++;
    block->deserter = thread;
    block->deserted_line = barrier->first.block->last->line;
}

typedef struct {
    uint32_t threads, in_favour;
} Tally;

static Tally count_votes(const Sim *sim, uint32_t warps)
{
    Tally tally = {0};
    FOR_EACH_BIT (index, warps) {
        const Warp *warp = &sim->block.warps[index];
        for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
            tally.threads += lane_count(path->lanes);
            tally.in_favour +=
                lane_count(path->lanes & op_predicate(path->block->last, path->frame->rows, 2));
        }
    }
    return tally;
}

static void give_result(const Path *path, Tally tally)
{
    const Op *op = path->block->last;
    Row *rows = path->frame->rows;
    bool holds = HAS(&op->form, and) ? tally.in_favour == tally.threads : tally.in_favour > 0;
    if (HAS(&op->form, popc))
        FOR_EACH_BIT (lane, path->lanes)
            op_output(op, rows, 0, lane, tally.in_favour);
    else
        predicate_set(&rows[op->out[0]], path->lanes, all_ones_if(holds));
}

static void resume_warp(Sim *sim, Warp *warp, Tally tally)
{
    for (unsigned i = warp->path_count; i-- > 0;) {
        Path *path = &warp->paths[i];
        if (path->block->last->output_count)
            give_result(path, tally);
        warp_resume(warp, path, path->lanes);
    }
    sim->block.ready_warps |= 1U << warp->index;
}

static void release_if_full(Sim *sim, unsigned number)
{
    ThreadBlock *block = &sim->block;
    Barrier *barrier = &block->barriers[number];
    bool has_all = !(block->live_warps & ~barrier->arrived_warps);
    if (barrier->threads ? lane_count(barrier->arrived_warps) * WARP_LANES < barrier->threads &&
                               barrier->waiting_warps != block->live_warps
                         : !has_all)
        return;
    if (barrier->waiting_warps == block->live_warps) {
        if (!barrier->threads && block->last_exit >= sim->order.last_barrier) {
            check_for_skips(sim, barrier);
            note_deserter(sim, barrier);
        }
        order_sync_block(&sim->order);
        read_log_clear(sim->shared.log);
    } else {
        FOR_EACH_BIT (warp, barrier->waiting_warps)
            order_learn(&sim->order, warp, &barrier->knowledge);
    }
    bool reduces = barrier->first.block->last->output_count > 0;
    Tally tally = count_votes(sim, reduces ? barrier->waiting_warps : 0);
    FOR_EACH_BIT (warp, barrier->waiting_warps)
        resume_warp(sim, &block->warps[warp], tally);
    block->busy_barriers &= ~(1U << number);
}

void barrier_arrive(Sim *sim, Warp *warp)
{
    const Path *first = &warp->paths[0];
    unsigned number = operand_of(first, 0) % BARRIER_COUNT;
    Barrier *barrier = &sim->block.barriers[number];
    if (!(sim->block.busy_barriers >> number & 1))
        *barrier = (Barrier){.threads = operand_of(first, 1),
                             .first = *first,
                             .first_thread = thread_of(warp, first)};
    sim->block.busy_barriers |= 1U << number;
    barrier->arrived_warps |= 1U << warp->index;
    /* A barrier with a count of threads is made for meeting from different places. */
    if (barrier->threads)
        order_tell(&sim->order, warp->index, &barrier->knowledge);
    else
        for (const Path *path = first; path < first + warp->path_count; path++)
            if (path->block != barrier->first.block)
                report_two_barriers(sim, barrier, warp, path);
    if (HAS(&first->block->last->form, arrive))
        resume_warp(sim, warp, (Tally){0});
    else
        barrier->waiting_warps |= 1U << warp->index;
    release_if_full(sim, number);
}

void barriers_note_exit(Sim *sim)
{
    FOR_EACH_BIT (number, sim->block.busy_barriers)
        release_if_full(sim, number);
}

void barriers_report_deadlock(Sim *sim)
{
    const Warp *warp = &sim->block.warps[first_lane(sim->block.live_warps)];
    sim_report(sim, FINDING_DIVERGENT_BARRIER, warp->paths[0].block->last->line,
               "%s of block %s waits at this barrier for threads that wait at another, for ever",
               name_of_thread(sim, thread_of(warp, warp->paths)).text,
               name_of_block(sim, sim->block.index).text);
    sim_halt(sim, DEVICE_LAUNCH_TIMEOUT);
}

void barriers_report_endless_wait(Sim *sim)
{
    sim_report(sim, FINDING_DIVERGENT_BARRIER, sim_line(sim),
               "%s waits at this barrier for ever: no thread is left to end its phase",
               name_of_lane(sim, first_lane(sim->lanes)).text);
    sim_hint(sim, FINDING_DIVERGENT_BARRIER, sim_line(sim),
             "How many arrivals and bytes was the barrier told to expect, and how many come?");
    sim_halt(sim, DEVICE_LAUNCH_TIMEOUT);
}
