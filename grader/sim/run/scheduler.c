/* scheduler.c: chooses which warp runs, and which of its lanes.
 *
 * A Path is a set of lanes that stand at the same place in the code. A branch splits a path in two,
 * and paths that come to the same place join again, which is called reconvergence. Each piece of
 * straight code has a rank (see decode/ranks.c), and the path of lowest rank always runs first. So
 * lanes that are ahead wait for those that are behind:
 *
 *     rank 0   if (lane < 8)      all 32 lanes run, and split into two paths
 *     rank 1       a();           lanes 0 to 7 run, and stop before rank 3, since rank 2 is waiting
 *     rank 2   else b();          lanes 8 to 31 run, and join the others before rank 3
 *     rank 3   out[lane] = x;     one path again: one request of 32 lanes, as on a card */
#include "sim/memory/access.h"
#include "sim/memory/junk.h"
#include "sim/run/handlers.h"
#include "sim/run/recorder.h"
#include "sim/run/run.h"
#include "sim/run/sampling.h"

/* Turns in a row in which warps only poll, after which they are taken to wait for a later block. */
enum { MOST_IDLE_TURNS = 1 << 18 };

void warp_add_path(Warp *warp, Path path)
{
    for (Path *other = warp->paths; other < warp->paths + warp->path_count; other++) {
        if (other->block == path.block && other->frame == path.frame && other->rank == path.rank &&
            other->state == path.state && other->callee == path.callee) {
            other->lanes |= path.lanes;
            return;
        }
    }
    warp->paths[warp->path_count++] = path;
}

void warp_resume(Warp *warp, Path *path, uint32_t lanes)
{
    Path resumed = path_along(path->frame, path->block->next, lanes);
    path->lanes &= ~lanes;
    if (!path->lanes)
        *path = warp->paths[--warp->path_count];
    warp_add_path(warp, resumed);
}

void run_guarded(Sim *sim, const Op *op, Row *rows)
{
    uint32_t all = sim->lanes, chosen = all & op_guard_lanes(op, rows);
    if (!chosen)
        return;
    sim_set_lanes(sim, chosen);
    op->run_unguarded(sim, op, rows);
    sim_set_lanes(sim, all);
}

void watch_op(Sim *sim, const Op *op, Row *rows, Handler run)
{
    if (op->site && (sim->notes_touches || sim->heap.hosts_count))
        touches_note(sim, op, rows);
    if (sim->frame->taints)
        taint_op(sim, op, rows);
    if (sim->is_recording && op->site)
        recorder_before_access(sim, op, rows);
    if (sim->junk.is_followed)
        junk_run(sim, op, rows, run);
    else
        run(sim, op, rows);
    if (sim->is_recording && op->site)
        recorder_after_access(sim, op, rows);
}

static void run_watched(Sim *sim, const Op *op, Row *rows)
{
    if (!op->is_guarded) {
        watch_op(sim, op, rows, op->run);
        return;
    }
    uint32_t all = sim->lanes, chosen = all & op_guard_lanes(op, rows);
    junk_check_guard(sim, op);
    if (!chosen)
        return;
    sim_set_lanes(sim, chosen);
    watch_op(sim, op, rows, op->run_unguarded);
    sim_set_lanes(sim, all);
}

/* An op may make junk, and so start the watching. */
INLINE void run_ops(Sim *sim, const Block *block, Row *rows)
{
    const Op *op = block->first, *end = block->dead;
    if (sim->notes_touches || sim->heap.hosts_count)
        for (; op < end; op++)
            (sim->is_watching || op->site ? run_watched : op->run)(sim, op, rows);
    for (; op < end; op++)
        (sim->is_watching ? run_watched : op->run)(sim, op, rows);
}

static void part_ways(Sim *sim, const Block *block, uint32_t chosen)
{
    if (chosen != sim->lanes)
        warp_add_path(sim->warp, path_along(sim->frame, block->next, sim->lanes & ~chosen));
    if (block->last->flow == FLOW_BRANCH) {
        warp_add_path(sim->warp, path_along(sim->frame, block->taken, chosen));
        return;
    }
    sim_set_lanes(sim, chosen);
    block->last->run(sim, block->last, sim->frame->rows);
}

/* Runs until the lanes part, wait, or come to a rank at which others should go first. */
INLINE void run_path(Sim *sim, Path path, uint32_t rival_rank)
{
    Row *rows = path.frame->rows;
    unsigned count = lane_count(path.lanes), visitor = sim_thread(sim, first_lane(path.lanes));
    sim->frame = path.frame;
    sim_set_lanes(sim, path.lanes);
    for (Block *block = path.block;;) {
        sim->code = block;
        sim->spent += block->charge;
        sim->warp->ops_run += (uint64_t)(block->dead - block->first) + 1;
        if (sim->block.is_followed)
            sim->options.listener->run_code(sim->options.listener, sim->warp->index, block);
        block->runs++;
        block->lanes_run += count;
        block->visited_at = sim->order.last_barrier;
        block->visitor = visitor;
        run_ops(sim, block, rows);
        const Op *last = block->last;
        if (sim->junk.is_followed && last)
            junk_check_guard(sim, last);
        uint32_t chosen = last ? path.lanes & op_guard_lanes(last, rows) : 0;
        if (chosen && (chosen != path.lanes || last->flow != FLOW_BRANCH)) {
            part_ways(sim, block, chosen);
            return;
        }
        Edge edge = chosen ? block->taken : block->next;
        if (edge.rank >= rival_rank || sim->spent >= sim->pause_at) {
            warp_add_path(sim->warp, path_along(path.frame, edge, path.lanes));
            return;
        }
        block = edge.to;
    }
}

/* Lanes in a call go before those that wait for it to return. */
static uint64_t turn_of(const Warp *warp, const Path *path)
{
    if (path->state != PATH_READY || path->lanes & warp->spinning_lanes)
        return UINT64_MAX;
    return (uint64_t)(INT32_MAX - path->frame->depth) << 32 | path->rank;
}

/* False if no path can run. */
static bool run_first_path(Sim *sim, Warp *warp)
{
    uint64_t first_turn = UINT64_MAX, second_turn = UINT64_MAX;
    Path *first = NULL;
    for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        uint64_t turn = turn_of(warp, path), later = turn < first_turn ? first_turn : turn;
        second_turn = later < second_turn ? later : second_turn;
        if (turn < first_turn) {
            first_turn = turn;
            first = path;
        }
    }
    if (!first)
        return false;
    Path path = *first;
    *first = warp->paths[--warp->path_count];
    uint32_t rival_rank = (first_turn ^ second_turn) >> 32 ? UINT32_MAX : (uint32_t)second_turn;
    run_path(sim, path, rival_rank);
    return true;
}

static void start_warp(Sim *sim, Warp *warp)
{
    Routine *kernel = sim->program->routines;
    Frame *frame = frame_open(sim, kernel, NULL, warp->live_lanes);
    warp_add_path(warp, path_along(frame, (Edge){kernel->blocks, 0}, warp->live_lanes));
    warp->has_started = true;
    sim->spent += CHARGE_WARP_START;
}

static void step_aside(Sim *sim, Warp *warp)
{
    warp->spinning_lanes = 0;
    if (sim->block.parked_warps >> warp->index & 1) { /* see grid.h */
        sim->block.ready_warps &= ~(1U << warp->index);
        return;
    }
    sim->obstacle = "threads wait for each other in a loop";
    if (++sim->block.idle_turns <= MOST_IDLE_TURNS)
        return;
    sampling_excuse_wait(sim);
    if (!sim->block.polls_memory)
        barriers_report_endless_wait(sim);
    if (sim->options.sample_blocks) { /* it may wait for a block that was left out */
        sim_note_guess(sim);
        sim_time_out(sim);
    }
    if (sim->result->blocks_run + 1 < sim->launch_blocks)
        sim_unsupported(sim, "a block that waits for a later block");
    if (sim_has_company(sim))
        sim_unsupported(sim, "a kernel that waits for the host or for another stream");
}

/* Returns when the warp waits, ends, or has had a long turn. */
static void run_warp(Sim *sim, Warp *warp)
{
    ThreadBlock *block = &sim->block;
    sim->warp = warp;
    if (!warp->has_started)
        start_warp(sim, warp);
    for (;;) {
        while (run_first_path(sim, warp)) {
            if (warp->meeting_lanes)
                collectives_release(sim, warp);
            if (sim->spent < sim->pause_at)
                continue;
            launch_pause(sim);
            if (!warp->spinning_lanes)
                return;
        }
        if (warp->spinning_lanes) {
            step_aside(sim, warp);
            return;
        }
        if (!warp->meeting_lanes)
            break;
        collectives_force(sim, warp);
    }
    block->idle_turns = 0;
    block->polls_memory = false;
    block->ready_warps &= ~(1U << warp->index);
    if (warp->live_lanes) {
        barrier_arrive(sim, warp);
        return;
    }
    block->live_warps &= ~(1U << warp->index);
    barriers_note_exit(sim);
}

void scheduler_run_block(Sim *sim)
{
    ThreadBlock *block = &sim->block;
    for (uint32_t yet_to_run = ALL_LANES; block->ready_warps;) {
        uint32_t later = block->ready_warps & yet_to_run;
        unsigned index = first_lane(later ? later : block->ready_warps);
        yet_to_run = ALL_LANES << index << 1;
        run_warp(sim, &block->warps[index]);
    }
    if (block->live_warps && !block->parked_warps)
        barriers_report_deadlock(sim);
}
