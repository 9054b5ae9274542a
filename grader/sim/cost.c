#include "sim/cost.h"

#include "sim/lanes.h"

enum { SECTOR_SHIFT = 5, WORD_BYTES = 4, BANKS = 32, LEAP_BYTES = 256 };

/* One lane for each distinct value of address >> shift. */
static uint32_t distinct_lanes(const uint64_t addresses[32], uint32_t lanes, int shift)
{
    uint8_t seen[256] = {0}; /* a hash table of lane + 1 */
    uint32_t distinct = 0;
    FOR_EACH_BIT (lane, lanes) {
        uint64_t key = addresses[lane] >> shift;
        uint8_t slot = (uint8_t)(key * 0x9e3779b97f4a7c15U >> 56);
        while (seen[slot] && addresses[seen[slot] - 1] >> shift != key)
            slot++;
        distinct |= (uint32_t)!seen[slot] << lane;
        seen[slot] = (uint8_t)(lane + 1);
    }
    return distinct;
}

static bool partners_agree(const uint64_t addresses[32], uint32_t lanes, unsigned distance)
{
    FOR_EACH_BIT (lane, lanes)
        if (lanes >> (lane ^ distance) & 1 && addresses[lane] != addresses[lane ^ distance])
            return false;
    return true;
}

/* The most distinct words that one bank has to serve. A wide access covers whole groups of banks,
 * so its first word speaks for the rest. */
static int deepest_bank(const uint64_t addresses[32], uint32_t lanes)
{
    uint8_t depth[BANKS] = {0};
    int deepest = 0;
    FOR_EACH_BIT (lane, distinct_lanes(addresses, lanes, 2)) {
        int words = ++depth[addresses[lane] / WORD_BYTES % BANKS];
        deepest = words > deepest ? words : deepest;
    }
    return deepest;
}

static Cost cost_in_runs(const uint64_t addresses[32], uint32_t lanes, int runs)
{
    int run_lanes = WARP_LANES / runs;
    Cost cost = {0};
    for (int first = 0; first < WARP_LANES; first += run_lanes) {
        uint32_t run = lanes & ALL_LANES >> (WARP_LANES - run_lanes) << first;
        cost.actual += deepest_bank(addresses, run);
        cost.ideal += run != 0;
    }
    return cost;
}

Cost cost_of_shared(const uint64_t addresses[32], uint32_t lanes, int bytes, bool is_store)
{
    /* Wide accesses are served by half- and quarter-warps, or by twice as many lanes at once
     * where neighbours load the same address. */
    int runs = bytes > WORD_BYTES ? bytes / WORD_BYTES : 1;
    Cost apart = cost_in_runs(addresses, lanes, runs);
    if (runs == 1 || is_store ||
        !(partners_agree(addresses, lanes, 1) || partners_agree(addresses, lanes, 2)))
        return apart;
    Cost paired = cost_in_runs(addresses, lanes, runs / 2);
    paired.pairing_cost =
        (paired.actual < apart.ideal ? paired.actual : apart.ideal) - paired.ideal;
    return paired;
}

Cost cost_of_global(const uint64_t addresses[32], uint32_t lanes, int bytes)
{
    uint32_t distinct = distinct_lanes(addresses, lanes, 0);
    Cost cost = {.actual = (int)lane_count(distinct_lanes(addresses, distinct, SECTOR_SHIFT)),
                 .ideal = ((int)lane_count(distinct) * bytes + 31) >> SECTOR_SHIFT};
    uint64_t before = lanes ? addresses[first_lane(lanes)] : 0;
    FOR_EACH_BIT (lane, lanes) {
        cost.leaps += addresses[lane] - before + (LEAP_BYTES - 1) >= 2 * LEAP_BYTES - 1;
        before = addresses[lane];
    }
    return cost;
}

Cost cost_of_constant(const uint64_t addresses[32], uint32_t lanes)
{
    return (Cost){.actual = (int)lane_count(distinct_lanes(addresses, lanes, 0)), .ideal = 1};
}

int cost_of_turns(const uint64_t addresses[32], uint32_t lanes)
{
    uint8_t seen[256] = {0}, crowds[WARP_LANES + 1] = {0}; /* as in distinct_lanes */
    int most = 0;
    FOR_EACH_BIT (lane, lanes) {
        uint8_t slot = (uint8_t)(addresses[lane] * 0x9e3779b97f4a7c15U >> 56);
        while (seen[slot] && addresses[seen[slot] - 1] != addresses[lane])
            slot++;
        seen[slot] = seen[slot] ? seen[slot] : (uint8_t)(lane + 1);
        int crowd = ++crowds[seen[slot]];
        most = crowd > most ? crowd : most;
    }
    return most;
}
