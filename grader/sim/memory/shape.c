#include "sim/memory/shape.h"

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
    bool is_dense = !off_run && !((lanes + (1U << first)) & lanes) &&
                    lane_count(site->used_elements) * site->element_bytes == site->bytes;
    site->shape = (Shape){.delta = deltas,
                          .lanes = lanes,
                          .kind = kind,
                          .lowest = lowest,
                          .highest = highest,
                          .delta_bits = bits,
                          .is_dense = is_dense,
.is_word_run = is_dense && lanes == ALL_LANES &&
                                         site->element_bytes == 4 && site->bytes == 4};
}

static void spread(const Shape *shape, uint64_t address, uint64_t addresses[32])
{
    FOR_ALL_LANES (i)
        addresses[i] = address + (uint64_t)(int32_t)shape->delta.lane[i];
}

void shape_learn_cost(Sim *sim, const Op *op, uint64_t address, unsigned phase)
{
    Shape *shape = &op->site->shape;
    uint64_t addresses[WARP_LANES];
    spread(shape, address, addresses);
    Cost cost = count_cost(op->site, shape->kind, addresses, shape->lanes);
    shape->cost[phase] = (uint8_t)cost.actual;
    shape->ideal = (uint8_t)cost.ideal;
    shape->leaps = (uint8_t)cost.leaps;
    shape->pairing_cost = (uint8_t)cost.pairing_cost;
    bool is_shared = shape->kind == ACCESS_SHARED_LOAD || shape->kind == ACCESS_SHARED_STORE;
    if (is_shared && is_worst_for_banks(sim, cost))
        count_worst_banks(sim, op, addresses, cost);
}
