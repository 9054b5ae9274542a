/* counts.c: adds a warp's access to the traffic of its line. */
#include "sim/memory/access.h"
#include "sim/memory/places.h"

/* Local memory interleaves the lanes word by word, and each word is a request's worth of data. */
static Cost cost_of_local(const Site *site, const uint64_t addresses[32], uint32_t lanes)
{
    uint64_t interleaved[WARP_LANES];
    FOR_ALL_LANES (i)
        interleaved[i] = (addresses[i] / 4 * WARP_LANES + (unsigned)i) * 4;
    Cost cost = cost_of_global(interleaved, lanes, 4);
    int words = (site->bytes + 3) / 4;
    return (Cost){.actual = cost.actual * words, .ideal = cost.ideal * words};
}

static void fuse(const Site *site, const uint64_t addresses[32], uint64_t fused[32])
{
    FOR_ALL_LANES (i)
        fused[i] = addresses[i] + (uint64_t)site->fused_offset;
}

Cost count_cost(const Site *site, AccessKind kind, const uint64_t addresses[32], uint32_t lanes)
{
    uint64_t fused[WARP_LANES];
    switch (kind) {
    case ACCESS_SHARED_LOAD:
    case ACCESS_SHARED_STORE:
    case ACCESS_SHARED_ATOMIC:
        fuse(site, addresses, fused);
        return cost_of_shared(fused, lanes, site->fused_bytes,
                              site->is_store || site->moves_matrix_rows);
    case ACCESS_LOCAL_LOAD:
    case ACCESS_LOCAL_STORE: return cost_of_local(site, addresses, lanes);
    case ACCESS_CONSTANT_LOAD: return cost_of_constant(addresses, lanes);
    default: return cost_of_global(addresses, lanes, site->bytes);
    }
}

void count_worst_banks(Sim *sim, const Op *op, const uint64_t addresses[32], Cost cost)
{
    const Site *site = op->site;
    BankAccess *worst = &sim->result->worst_bank_access;
    *worst = (BankAccess){.line = op->line,
                          .is_store = site->is_store,
                          .bytes_per_lane = site->fused_bytes,
                          .wavefronts = cost.actual,
                          .ideal = cost.ideal};
    FOR_ALL_LANES (i) {
        int32_t offset = shared_offset((uint32_t)addresses[i]) + site->fused_offset;
        worst->offsets[i] = sim->lanes >> i & 1 && offset >= 0 ? offset : -1;
    }
    unsigned lane = first_lane(sim->lanes);
    TEXT_SET(worst->place, "lane %u is at %s", lane,
             place_in_shared(sim, worst->offsets[lane]).text);
}

void count_addresses(Sim *sim, const Op *op, PtxSpace space, const uint64_t addresses[32])
{
    const Site *site = op->site;
    bool is_shared = space == PTX_SHARED;
    if (site->is_free ||
        (is_shared && !site_shared_requests(site, (uint32_t)addresses[first_lane(sim->lanes)])))
        return;
    AccessKind kind = access_kind(site, space);
    Cost cost = count_cost(site, kind, addresses, sim->lanes);
    count_requests(op, kind, is_shared ? site->fused_requests : 1, lane_count(sim->lanes),
                   is_shared ? site->fused_bytes : site->bytes, cost);
    if (site->is_atomic)
        op->traffic->access[kind].turns += (unsigned)cost_of_turns(addresses, sim->lanes);
    tell_request(sim, op, kind, cost.actual, addresses, 0);
    if (is_shared && !site->is_atomic && is_worst_for_banks(sim, cost))
        count_worst_banks(sim, op, addresses, cost);
}
