/* access.h: executes loads, stores and atomics. */
#ifndef SIM_MEMORY_ACCESS_H
#define SIM_MEMORY_ACCESS_H
#include "sim/cost.h"
#include "sim/machine.h"

/* by_warp.c: the handler for a memory op whose Site is complete. It takes the whole warp at once
 * where all is in order, and else leaves the op to access_by_lane. */
Handler access_handler(const Op *op, PtxSpace space);

/* by_lane.c: executes any memory op in one space, and reports what is wrong with it. */
void access_by_lane(Sim *sim, const Op *op, Row *rows, PtxSpace space);
/* Reads a byte at a generic address, uncounted and unrecorded. False if it is out of bounds. */
bool access_peek(Sim *sim, unsigned lane, uint64_t address, uint8_t *byte);

/* local.c: the frame and the row that hold a local address's word; NULL if it is out of bounds. */
Frame *local_find(const Sim *sim, uint64_t address, unsigned bytes, RowIndex *row);
void local_access(Sim *sim, const Op *op, Row *rows);

/* touches.c. Before a memory op: fetches the host's memory that it needs, and notes its bytes. */
void touches_note(Sim *sim, const Op *op, const Row *rows);
void touches_fetch(Sim *sim, uint64_t address);
void touches_forget(Sim *sim);
void touches_free(Touched *touches, size_t count);

/* extern_arrays.c: the handler for a shared access whose Site has an extern array. */
void run_extern_access(Sim *sim, const Op *op, Row *rows);

/* prefetch.c: lanes far apart would wait for one miss of the host's cache after another. This asks
 * for all their memory at once. Addresses outside the allocation do no harm. */
void prefetch_lanes(const Sim *sim, const Allocation *allocation, const uint64_t addresses[32]);

/* counts.c */
Cost count_cost(const Site *site, AccessKind kind, const uint64_t addresses[32], uint32_t lanes);
void count_addresses(Sim *sim, const Op *op, PtxSpace space, const uint64_t addresses[32]);
void count_worst_banks(Sim *sim, const Op *op, const uint64_t addresses[32], Cost cost);

INLINE AccessKind access_kind(const Site *site, PtxSpace space)
{
    AccessKind load = space == PTX_SHARED  ? ACCESS_SHARED_LOAD
                      : space == PTX_LOCAL ? ACCESS_LOCAL_LOAD
                                           : ACCESS_GLOBAL_LOAD;
    /* ACCESS_TABLE lists a space's load, store and atomic in that order. */
    return space == PTX_CONST ? ACCESS_CONSTANT_LOAD
                              : load + site->is_store + (site->is_atomic && space != PTX_LOCAL);
}

INLINE void count_requests(const Op *op, AccessKind kind, unsigned requests, unsigned lanes,
                           unsigned bytes, Cost cost)
{
    AccessCounts *counts = &op->traffic->access[kind];
    counts->requests += requests;
    counts->lanes += requests * lanes;
    counts->bytes += requests * lanes * bytes;
    counts->cost += requests * (unsigned)cost.actual;
    counts->ideal += requests * (unsigned)cost.ideal;
    counts->leaps += (unsigned)cost.leaps;
    counts->pairing_cost += requests * (unsigned)cost.pairing_cost;
}

INLINE void tell_request(Sim *sim, const Op *op, AccessKind kind, int cost,
                         const uint64_t *addresses, uint64_t first_address)
{
    SimListener *listener = sim->options.listener;
    bool stays_in_sm = kind == ACCESS_CONSTANT_LOAD ||
                       (kind >= ACCESS_SHARED_LOAD && kind <= ACCESS_SHARED_ATOMIC);
    if (stays_in_sm ? sim->block.is_followed : listener != NULL)
        listener->request(listener,
                          &(SimRequest){op, kind, sim->warp->index, sim->lanes, sim->warp->ops_run,
                                        cost, addresses, first_address});
}

INLINE bool is_worst_for_banks(const Sim *sim, Cost cost)
{
    const BankAccess *worst = &sim->result->worst_bank_access;
    return cost.actual - cost.ideal > worst->wavefronts - worst->ideal || worst->wavefronts == 0;
}

INLINE uint64_t access_address(const Op *op, const Row *rows, unsigned lane)
{
    return op_input(op, rows, 0, lane) + op->site->offset;
}

INLINE uint64_t element_load(const uint8_t *data, unsigned bytes, bool is_signed)
{
    uint64_t value = 0;
    switch (bytes) {
    case 1: memcpy(&value, data, 1); break;
    case 2: memcpy(&value, data, 2); break;
    case 4: memcpy(&value, data, 4); break;
    default: memcpy(&value, data, 8);
    }
    return is_signed ? extend(value, bytes, true) : value;
}

INLINE void element_store(uint8_t *data, unsigned bytes, uint64_t value)
{
    switch (bytes) {
    case 1: memcpy(data, &value, 1); break;
    case 2: memcpy(data, &value, 2); break;
    case 4: memcpy(data, &value, 4); break;
    default: memcpy(data, &value, 8);
    }
}

/* What a load that is out of bounds gives. */
INLINE uint64_t element_junk(const Op *op)
{
    return extend(0x0101010101010101U * JUNK_BYTE, op->site->element_bytes,
                  type_is_signed(op->form.type));
}

INLINE const char *access_verb(const Site *site)
{
    return site->is_atomic ? "updated" : site->is_store ? "wrote" : "read";
}

#endif
