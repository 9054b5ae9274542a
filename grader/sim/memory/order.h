/* order.h: which earlier accesses are sure to come before a thread's next one, on any GPU.
 *
 * Blocks run one after another, so a stamp's time tells its block. Barriers order a block and
 * __syncwarp its lanes. A fence followed by an atomic write publishes what came before, and any
 * later atomic read acquires it: addresses are not matched, which errs toward silence. */
#ifndef SIM_MEMORY_ORDER_H
#define SIM_MEMORY_ORDER_H
#include "sim/memory/page.h"
#include "sim/sim.h"

/* For each warp, or lane, the time before which its accesses are known. */
typedef struct {
    Stamp before[WARP_LANES];
} Knowledge;

typedef struct {
    Knowledge of_warps;
    Knowledge *of_lanes; /* one for each lane; NULL until part of the warp syncs */
    Stamp fenced, published;
} WarpOrder;

typedef struct {
    Stamp start, published;
    Dim3 index, size;
} BlockRecord;

/* Start from {0}. Time only rises, so what an earlier block left here does no harm. */
typedef struct {
    Stamp now, launch_start, block_start, last_barrier;
    Stamp block_fenced, block_acquired, warp_published, block_published;
    WarpOrder warps[MOST_WARPS];
    BlockRecord *blocks; /* the last is running */
    size_t block_count;
    bool keeps_blocks; /* of earlier launches too */
} Order;

Stamp order_tick(Order *order);
void order_start_launch(Sim *sim);
void order_start_block(Sim *sim, Dim3 index, Dim3 size);
void order_free(Order *order);

void order_sync_block(Order *order);
void order_sync_lanes(Order *order, unsigned warp, uint32_t lanes, uint32_t live_lanes);
/* For a barrier of some warps: each that arrives tells it what it knows, and those that waited
 * learn the sum. */
void order_tell(Order *order, unsigned warp, Knowledge *barrier);
void order_learn(Order *order, unsigned warp, const Knowledge *barrier);
void order_fence(Order *order, unsigned warp, bool reaches_other_blocks);
void order_publish(Order *order, unsigned warp);
void order_acquire(Order *order, unsigned warp);

/* For two stamps of this launch, the later one by the running block. */
bool order_holds(const Order *order, Stamp earlier, Stamp later);
const BlockRecord *order_block_of(const Order *order, Stamp stamp); /* or NULL */

/* For a stamp of a finished block of this launch: one that races with just the same later accesses,
 * but names no block or thread. It has the time of the launch's start. */
Stamp order_anonymous(const Order *order, Stamp stamp);

INLINE bool order_is_anonymous(const Order *order, Stamp stamp)
{
    return stamp >> STAMP_TIME_SHIFT == order->launch_start >> STAMP_TIME_SHIFT;
}

#endif
