/* async_copies.c: the time between an asynchronous copy into shared memory and the wait for it.
 *
 * The bytes move at once, but their cells get a pending stamp, which races with every access, even
 * the copying thread's own. A wait turns it into the stamp of an ordinary store. */
#include <stdlib.h>

#include "base/memory.h"
#include "sim/memory/access.h"
#include "sim/memory/shadow.h"
#include "sim/run/handlers.h"
#include "sim/run/run.h"

/* This time makes the quick proofs of quiet.h fail for every thread. */
static Stamp pending_stamp(const Sim *sim, const PendingCopy *copy)
{
    return stamp_with_time(copy->issued, STAMP_PENDING | sim->order.block_start);
}

static void restamp(const Sim *sim, const PendingCopy *copy, Stamp from, Stamp to)
{
    const Page *page = &sim->shared.page;
    for (uint32_t cell = copy->offset >> page->shift;
         cell < (copy->offset + copy->bytes) >> page->shift; cell++)
        if (page->cells->writers[cell] == from)
            page->cells->writers[cell] = to;
}

void run_async_store(Sim *sim, const Op *op, Row *rows)
{
    Warp *warp = sim->warp;
    access_handler(op, PTX_SHARED)(sim, op, rows);
    sim->shared.starts_as_junk = false;
    sim_reserve(sim, lane_count(sim->lanes) * sizeof(PendingCopy));
    FOR_EACH_BIT (lane, sim->lanes) {
        uint32_t offset = (uint32_t)shared_offset((uint32_t)access_address(op, rows, lane));
        bool is_within = (uint64_t)offset + op->site->bytes <= sim->shared.bytes;
        PendingCopy *copy = APPEND(warp->copies, warp->copy_count);
        *copy = (PendingCopy){.issued = op_stamp(sim, op, TOUCH_WRITE) + lane,
                              .offset = is_within ? offset : 0,
                              .bytes = is_within ? op->site->bytes : 0,
                              .group = warp->committed[lane],
                              .is_bulk = !op->is_instruction};
        restamp(sim, copy, copy->issued, pending_stamp(sim, copy));
    }
}

static unsigned lane_of(const PendingCopy *copy)
{
    return stamp_thread(copy->issued) % WARP_LANES;
}

/* Gives the stamp with which a copy arrives, or 0 if it stays pending. */
typedef Stamp Arrival(const Sim *sim, const PendingCopy *copy, uint32_t detail);

static void settle(Sim *sim, Warp *warp, Arrival *arrival, uint32_t detail)
{
    size_t kept = 0;
    for (size_t i = 0; i < warp->copy_count; i++) {
        const PendingCopy *copy = &warp->copies[i];
        Stamp stamp = arrival(sim, copy, detail);
        if (stamp)
            restamp(sim, copy, pending_stamp(sim, copy), stamp);
        else
            warp->copies[kept++] = *copy;
    }
    sim->spent += warp->copy_count / WARP_LANES;
    sim->reserved_bytes -= (warp->copy_count - kept) * sizeof(PendingCopy);
    warp->copy_count = kept;
}

static Stamp arrives_with_group(const Sim *sim, const PendingCopy *copy, uint32_t groups_left)
{
    bool arrives = sim->lanes >> lane_of(copy) & 1 && !copy->is_bulk &&
                   sim->warp->committed[lane_of(copy)] - copy->group > groups_left;
    return arrives ? stamp_with_time(copy->issued, sim->order.now) : 0;
}

/* The barrier's own release and acquire then order it, as they would any store. */
static Stamp arrives_at_barrier(const Sim *sim, const PendingCopy *copy, uint32_t barrier)
{
    (void)sim;
    return !barrier || copy->barrier == barrier ? copy->issued : 0;
}

void run_commit_copies(Sim *sim, const Op *op, Row *rows)
{
    (void)op, (void)rows;
    FOR_EACH_BIT (lane, sim->lanes)
        sim->warp->committed[lane]++;
}

void run_wait_for_groups(Sim *sim, const Op *op, Row *rows)
{
    if (op->detail == ALL_GROUPS)
        run_commit_copies(sim, op, rows);
    settle(sim, sim->warp, arrives_with_group, op->detail == ALL_GROUPS ? 0 : op->detail);
}

static uint32_t barrier_of(const Op *op, const Row *rows, unsigned lane)
{
    return rows[op->in[0]].lane[lane] + op->detail;
}

void run_report_copies(Sim *sim, const Op *op, Row *rows)
{
    const Warp *warp = sim->warp;
    for (PendingCopy *copy = warp->copies; copy < warp->copies + warp->copy_count; copy++)
        if (!copy->barrier && (copy->is_bulk || sim->lanes >> lane_of(copy) & 1))
            copy->barrier =
                barrier_of(op, rows, copy->is_bulk ? first_lane(sim->lanes) : lane_of(copy));
}

void run_wait_at_barrier(Sim *sim, const Op *op, Row *rows)
{
    uint32_t latest = 0;
    FOR_EACH_BIT (lane, sim->lanes) {
        if (barrier_of(op, rows, lane) == latest)
            continue;
        latest = barrier_of(op, rows, lane);
        for (Warp *warp = sim->block.warps; warp < sim->block.warps + MOST_WARPS; warp++)
            settle(sim, warp, arrives_at_barrier, latest);
    }
}

void async_copies_end(Sim *sim, Warp *warp)
{
    if (!warp->copies)
        return;
    settle(sim, warp, arrives_at_barrier, 0);
    free(warp->copies);
    warp->copies = NULL;
}
