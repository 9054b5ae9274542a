#include "sim/memory/order.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/machine.h"

Stamp order_tick(Order *order)
{
    return order->now += (Stamp)1 << STAMP_TIME_SHIFT;
}

void order_start_launch(Sim *sim)
{
    Order *order = &sim->order;
    order->launch_start = order_tick(order);
    if (!order->keeps_blocks) {
        sim->reserved_bytes -= order->block_count * sizeof(BlockRecord);
        order->block_count = 0;
    }
}

void order_start_block(Sim *sim, Dim3 index, Dim3 size)
{
    Order *order = &sim->order;
    sim_reserve(sim, sizeof(BlockRecord));
    order->block_start = order_tick(order);
    *APPEND(order->blocks, order->block_count) = (BlockRecord){order->block_start, 0, index, size};
    order_sync_block(order);
    strips_start_block(sim);
}

void order_free(Order *order)
{
    for (int warp = 0; warp < MOST_WARPS; warp++)
        free(order->warps[warp].of_lanes);
    free(order->blocks);
}

void order_sync_block(Order *order)
{
    order->last_barrier = order_tick(order);
}

static void join(Knowledge *into, const Knowledge *more)
{
    FOR_ALL_LANES (i)
        into->before[i] = more->before[i] > into->before[i] ? more->before[i] : into->before[i];
}

void order_sync_lanes(Order *order, unsigned warp, uint32_t lanes, uint32_t live_lanes)
{
    WarpOrder *own = &order->warps[warp];
    Stamp now = order_tick(order);
    if (lanes == live_lanes) {
        own->of_warps.before[warp] = now;
        return;
    }
    if (!own->of_lanes)
        own->of_lanes = memory_zeroed(WARP_LANES, sizeof(Knowledge));
    Knowledge sum = {{0}};
    FOR_EACH_BIT (lane, lanes) {
        join(&sum, &own->of_lanes[lane]);
        sum.before[lane] = now;
    }
    FOR_EACH_BIT (lane, lanes)
        own->of_lanes[lane] = sum;
}

void order_tell(Order *order, unsigned warp, Knowledge *barrier)
{
    join(barrier, &order->warps[warp].of_warps);
    barrier->before[warp] = order_tick(order);
}

void order_learn(Order *order, unsigned warp, const Knowledge *barrier)
{
    join(&order->warps[warp].of_warps, barrier);
}

void order_fence(Order *order, unsigned warp, bool reaches_other_blocks)
{
    order->warps[warp].fenced = order_tick(order);
    if (reaches_other_blocks)
        order->block_fenced = order->now;
}

void order_publish(Order *order, unsigned warp)
{
    WarpOrder *own = &order->warps[warp];
    if (own->fenced > order->block_start) {
        own->published = own->fenced;
        order->warp_published = order->now;
    }
    if (order->block_fenced > order->block_start)
        order->block_published = order->blocks[order->block_count - 1].published =
            order->block_fenced;
}

void order_acquire(Order *order, unsigned warp)
{
    order->block_acquired = order->now;
    if (order->warp_published < order->block_start)
        return;
    Knowledge published;
    for (int other = 0; other < MOST_WARPS; other++)
        published.before[other] = order->warps[other].published;
    order_learn(order, warp, &published);
}

const BlockRecord *order_block_of(const Order *order, Stamp stamp)
{
    size_t low = 0, high = order->block_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (order->blocks[middle].start <= stamp)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &order->blocks[low - 1] : NULL;
}

/* How much of a finished block an acquiring one knows. An anonymous stamp has it as its thread. */
typedef enum { PUBLISHED_NOTHING, PUBLISHED_EARLIER_WORK, PUBLISHED_THIS } Published;

static Published published_of(const Order *order, Stamp stamp)
{
    if (order_is_anonymous(order, stamp))
        return (Published)stamp_thread(stamp);
    Stamp until =
        order->block_published < order->launch_start ? 0 : order_block_of(order, stamp)->published;
    return stamp < until ? PUBLISHED_THIS : until ? PUBLISHED_EARLIER_WORK : PUBLISHED_NOTHING;
}

Stamp order_anonymous(const Order *order, Stamp stamp)
{
    Stamp deed = stamp % ((Stamp)1 << STAMP_TIME_SHIFT) - stamp_thread(stamp);
    return order->launch_start | deed | published_of(order, stamp);
}

static bool holds_across_blocks(const Order *order, Stamp earlier, Stamp later)
{
    if (order->block_acquired < order->block_start)
        return false;
    Published published = published_of(order, earlier);
    /* The block that finds itself last may reset the counter that told it so. */
    return published == PUBLISHED_THIS ||
           (stamp_is_atomic(earlier) &&
            (published == PUBLISHED_EARLIER_WORK || stamp_writes(later)));
}

bool order_holds(const Order *order, Stamp earlier, Stamp later)
{
    if (earlier & STAMP_PENDING)
        return false;
    if (earlier < order->block_start)
        return holds_across_blocks(order, earlier, later);
    unsigned first = stamp_thread(earlier), second = stamp_thread(later);
    const WarpOrder *warp = &order->warps[second / WARP_LANES];
    if (earlier < order->last_barrier || first == second ||
        earlier < warp->of_warps.before[first / WARP_LANES])
        return true;
    return first / WARP_LANES == second / WARP_LANES && warp->of_lanes &&
           earlier < warp->of_lanes[second % WARP_LANES].before[first % WARP_LANES];
}
