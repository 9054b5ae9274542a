#include "sim/run/grid.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sim/memory/access.h"
#include "sim/memory/places.h"
#include "sim/run/run.h"

enum { CHARGE_RESUME = 64 };

/* What a block has to itself. It changes places with the same parts of the Sim. */
struct ParkedBlock {
    ThreadBlock block;
    Page page;
    uint16_t *taints;
    struct ExternUse *extern_uses;
    uint32_t touched_bytes;
};

bool grid_is_barrier(const Sim *sim, const Op *op, const Row *rows)
{
    return sim->launch.is_cooperative && op->site->may_join_grid &&
           access_address(op, rows, first_lane(sim->lanes)) == GRID_BARRIER_ADDRESS;
}

/* Of the word, cooperative groups look only at the top bit. */
void run_unless_grid_barrier(Sim *sim, const Op *op, Row *rows)
{
    Grid *grid = &sim->grid;
    ThreadBlock *block = &sim->block;
    if (!grid_is_barrier(sim, op, rows)) {
        access_handler(op, (PtxSpace)op->detail)(sim, op, rows);
        return;
    }
    sim->op = op;
    sim->obstacle = "the model has no time for grid.sync()";
    if (op->site->is_atomic && block->grid_arrivals == grid->phase) {
        block->grid_arrivals++;
        grid->arrivals++;
        grid->line = sim_line(sim);
    } else if (!op->site->is_store && block->grid_arrivals > grid->phase) {
        block->parked_warps |= 1U << sim->warp->index;
        sim->warp->spinning_lanes |= sim->lanes;
        sim->pause_at = 0;
    }
    op_output_all(op, rows, 0, (grid->phase & 1) << 31);
}

static void swap_bytes(void *left, void *right, size_t bytes)
{
    uint8_t held[sizeof(Warp)], *a = left, *b = right;
    for (size_t done = 0, step; done < bytes; done += step) {
        step = bytes - done < sizeof held ? bytes - done : sizeof held;
        memcpy(held, a + done, step);
        memcpy(a + done, b + done, step);
        memcpy(b + done, held, step);
    }
}
#define SWAP(a, b) swap_bytes(&(a), &(b), sizeof(a))

static unsigned warps_of_block(const Sim *sim)
{
    const Dim3 size = sim->launch.block;
    return (size.x * size.y * size.z + WARP_LANES - 1) / WARP_LANES;
}

static void change_places(Sim *sim, ParkedBlock *parked)
{
    const size_t rest = offsetof(ThreadBlock, index);
    swap_bytes(sim->block.warps, parked->block.warps, warps_of_block(sim) * sizeof(Warp));
    swap_bytes((char *)&sim->block + rest, (char *)&parked->block + rest,
               sizeof(ThreadBlock) - rest);
    SWAP(sim->shared.page, parked->page);
    SWAP(sim->shared.taints, parked->taints);
    swap_bytes(&sim->shared.extern_uses, &parked->extern_uses, sizeof(struct ExternUse *));
    SWAP(sim->shared.touched_bytes, parked->touched_bytes);
}

void grid_park_block(Sim *sim)
{
    sim_reserve(sim, sizeof(ParkedBlock));
    ParkedBlock *parked = memory_zeroed(1, sizeof *parked);
    *APPEND(sim->grid.parked, sim->grid.parked_count) = parked;
    change_places(sim, parked);
    for (unsigned i = 0; i < warps_of_block(sim); i++)
        memcpy(sim->block.warps[i].thread_index, parked->block.warps[i].thread_index,
               sizeof parked->block.warps[i].thread_index);
}

/* What the block did in shared memory is dated to its new start, so that it still counts as its own
 * and as done before the latest barrier. Stamps from before its old start are another block's. */
static void redate_shared(Sim *sim, Stamp old_start)
{
    const Page *page = &sim->shared.page;
    Stamp *writers = page->cells->writers, start = sim->order.block_start;
    for (uint32_t cell = 0; cell < page->bytes >> page->shift; cell++)
        if (writers[cell] >= old_start)
            writers[cell] = stamp_with_time(writers[cell], (writers[cell] & STAMP_PENDING) | start);
    FOR_EACH_BIT (index, ALL_LANES >> (MOST_WARPS - warps_of_block(sim))) {
        const Warp *warp = &sim->block.warps[index];
        for (size_t i = 0; i < warp->copy_count; i++)
            warp->copies[i].issued = stamp_with_time(warp->copies[i].issued, start);
    }
    sim->spent += CHARGE_RESUME + page->bytes / 256;
}

static void resume(Sim *sim, ParkedBlock *parked)
{
    ThreadBlock *block = &sim->block;
    change_places(sim, parked);
    order_start_block(sim, block->index, sim->launch.block);
    redate_shared(sim, block->started_at);
    block->ready_warps = block->parked_warps;
    block->parked_warps = 0;
    launch_run_phase(sim);
    change_places(sim, parked);
}

static _Noreturn void report_absence(Sim *sim, const ParkedBlock *waiting)
{
    sim_report(sim, FINDING_DIVERGENT_BARRIER, sim->grid.line,
               "block %s waits at this grid.sync() for ever: %" PRIu64 " of the launch's %" PRIu64
               " blocks ended without it",
               name_of_block(sim, waiting->block.index).text,
               sim->grid.started_blocks - sim->grid.arrivals, sim->grid.started_blocks);
    sim_hint(sim, FINDING_DIVERGENT_BARRIER, sim->grid.line,
             "Every block has to call grid.sync() equally often, and its first thread speaks for "
             "it. Does a thread return early, or a loop's length differ by block?");
    sim_halt(sim, DEVICE_LAUNCH_TIMEOUT);
}

static const ParkedBlock *first_waiting(const Grid *grid)
{
    for (size_t i = 0; i < grid->parked_count; i++)
        if (grid->parked[i]->block.parked_warps)
            return grid->parked[i];
    return NULL;
}

void grid_run_phases(Sim *sim)
{
    Grid *grid = &sim->grid;
    for (const ParkedBlock *waiting; (waiting = first_waiting(grid));) {
        if (grid->arrivals < grid->started_blocks)
            report_absence(sim, waiting);
        grid->arrivals = 0;
        grid->phase++;
        sim->sample.has_synced_grid = true;
        launch_start_phase(sim);
        for (size_t i = 0; i < grid->parked_count; i++)
            if (grid->parked[i]->block.parked_warps)
                resume(sim, grid->parked[i]);
    }
}

void grid_end_launch(Sim *sim)
{
    for (size_t i = 0; i < sim->grid.parked_count; i++) {
        launch_free_block(sim);
        change_places(sim, sim->grid.parked[i]);
        free(sim->grid.parked[i]);
        sim->reserved_bytes -= sizeof(ParkedBlock);
    }
    free(sim->grid.parked);
    sim->grid = (Grid){0};
}
