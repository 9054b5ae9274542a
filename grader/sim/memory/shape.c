#include "sim/memory/shape.h"

static uint32_t find_run_starts(const Row *deltas, uint32_t lanes, unsigned bytes)
{
    enum { LEAST_LANES_EACH = 4 };
    uint32_t follow = 0;
    for (int i = 1; i < WARP_LANES; i++)
        follow |= all_ones_if(deltas->lane[i] == deltas->lane[i - 1] + bytes) & lane_bits.lane[i];
    uint32_t starts = lanes & ~(follow & lanes << 1);
    if (lane_count(starts) * LEAST_LANES_EACH > lane_count(lanes))
        return 0;
    FOR_EACH_BIT (start, starts & (starts - 1)) {
        int before = 31 - __builtin_clz(lanes & ((1U << start) - 1));
        if ((int32_t)deltas->lane[start] <= (int32_t)deltas->lane[before])
            return 0;
    }
    return starts;
}

void shape_learn(Site *site, const Row *address, const Row *mask, uint32_t lanes, AccessKind kind)
{
    uint32_t first = first_lane(lanes), base = address->lane[first], bits = 0, off_run = 0;
    int32_t lowest = 0, highest = 0;
    Row deltas;
    FOR_ALL_LANES (i) {
        int32_t delta = (int32_t)((address->lane[i] - base) & mask->lane[i]);
        deltas.lane[i] = (uint32_t)delta;
        lowest = delta < lowest ? delta : lowest;
        highest = delta > highest ? delta : highest;
        bits |= (uint32_t)delta;
        off_run |= ((uint32_t)delta ^ site->bytes * ((uint32_t)i - first)) & mask->lane[i];
    }
    bool is_whole = lane_count(site->used_elements) * site->element_bytes == site->bytes;
    bool is_dense = is_whole && !off_run && !((lanes + (1U << first)) & lanes);
    uint32_t run_starts = is_dense ? 1U << first : 0;
    if (is_whole && !is_dense && kind != ACCESS_SHARED_LOAD && kind != ACCESS_SHARED_STORE)
        run_starts = find_run_starts(&deltas, lanes, site->bytes);
    site->shape = (Shape){.delta = deltas,
                          .lanes = lanes,
                          .kind = kind,
                          .lowest = lowest,
                          .highest = highest,
                          .delta_bits = bits,
                          .run_starts = run_starts,
                          .is_dense = is_dense,
                          .is_word_run = is_dense && lanes == ALL_LANES &&
                                         site->element_bytes == 4 && site->bytes == 4};
}

static void spread(const Shape *shape, uint64_t address, uint64_t addresses[32])
{
    FOR_ALL_LANES (i)
        addresses[i] = address + (uint64_t)(int32_t)shape->delta.lane[i];
}

/* See Traffic.lane_spacings. */
static unsigned spacing_of(uint32_t lanes)
{
    lanes >>= first_lane(lanes);
    return lanes == 0x55555555 ? 2 : lanes == 0x11111111 ? 4 : lanes == 0x01010101 ? 8 : 0;
}

void shape_learn_cost(Sim *sim, const Op *op, uint64_t address, unsigned phase)
{
    Shape *shape = &op->site->shape;
    uint64_t addresses[WARP_LANES];
    spread(shape, address, addresses);
    Cost cost = count_cost(op->site, shape->kind, addresses, shape->lanes);
    op->traffic->lane_spacings |= spacing_of(shape->lanes);
    shape->cost[phase] = (uint8_t)cost.actual;
    shape->ideal = (uint8_t)cost.ideal;
    shape->leaps = (uint8_t)cost.leaps;
    shape->pairing_cost = (uint8_t)cost.pairing_cost;
    bool is_shared = shape->kind == ACCESS_SHARED_LOAD || shape->kind == ACCESS_SHARED_STORE;
    if (is_shared && is_worst_for_banks(sim, cost))
        count_worst_banks(sim, op, addresses, cost);
}
