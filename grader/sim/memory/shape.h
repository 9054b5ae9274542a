/* shape.h: keeps an op's Shape up to date, and counts the op's traffic by it. */
#ifndef SIM_MEMORY_SHAPE_H
#define SIM_MEMORY_SHAPE_H
#include "sim/memory/access.h"

void shape_learn(Site *site, const Row *address, const Row *mask, uint32_t lanes, AccessKind kind);
void shape_learn_cost(Sim *sim, const Op *op, uint64_t address, unsigned phase);

/* Returns the low half of the first active lane's address register. */
INLINE uint32_t shape_match(const Sim *sim, const Op *op, const Row *rows, AccessKind kind)
{
    const Row *address = &rows[op->in[0]];
    const Shape *shape = &op->site->shape;
    uint32_t base = address->lane[first_lane(sim->lanes)];
    uint32_t difference = (shape->lanes ^ sim->lanes) | (shape->kind ^ kind);
    FOR_ALL_LANES (i)
        difference |= ((address->lane[i] - base) & rows[MASK_ROW].lane[i]) ^ shape->delta.lane[i];
    if (difference)
        shape_learn(op->site, address, &rows[MASK_ROW], sim->lanes, kind);
    return base;
}

/* Moving a shape by whole words changes no wavefront, and by whole sectors no sector count. */
INLINE void shape_count(Sim *sim, const Op *op, uint64_t address, unsigned period,
                        unsigned requests, unsigned bytes)
{
    const Shape *shape = &op->site->shape;
    unsigned phase = address % period;
    if (!shape->cost[phase])
        shape_learn_cost(sim, op, address, phase);
    count_requests(op, shape->kind, requests, lane_count(sim->lanes), bytes,
                   (Cost){shape->cost[phase], shape->ideal, shape->leaps, shape->pairing_cost});
    tell_request(sim, op, shape->kind, shape->cost[phase], NULL, address);
}

#endif
