/* bulk_copy.c: a copy from global to shared memory that one thread orders and the SM carries out.
 *
 * The thread's warp stands in for the copy engine. It moves 512 bytes a step with an ordinary load
 * and store, so the bytes are checked and counted as any others. */
#include "sim/run/handlers.h"
#include "sim/run/run.h"

enum { LANE_BYTES = 16, STEP_BYTES = WARP_LANES * LANE_BYTES };

static void copy_for_lane(Sim *sim, const Op *op, Row *rows, unsigned owner)
{
    uint64_t bytes = op_input(op, rows, 2, owner);
    for (uint64_t done = 0; done + LANE_BYTES <= bytes; done += STEP_BYTES) {
        uint64_t pieces = (bytes - done) / LANE_BYTES;
        sim_set_lanes(sim, pieces < WARP_LANES ? (1U << pieces) - 1 : ALL_LANES);
        for (unsigned side = 0; side < 2; side++) {
            uint64_t start = op_input(op, rows, side, owner) + done;
            FOR_EACH_BIT (lane, sim->lanes)
                op_output(op, rows, side, lane, start + (uint64_t)lane * LANE_BYTES);
            watch_op(sim, op - 2 + side, rows, (op - 2 + side)->run_unguarded);
        }
        sim->spent += CHARGE_LANE_BY_LANE;
    }
}

void run_bulk_copy(Sim *sim, const Op *op, Row *rows)
{
    uint32_t owners = sim->lanes;
    FOR_EACH_BIT (owner, owners)
        copy_for_lane(sim, op, rows, owner);
    sim_set_lanes(sim, owners);
}
