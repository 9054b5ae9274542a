/* cost.h: what one warp's access costs the memory system, by rules that match Nsight Compute.
 *
 * Bit n of `lanes` says that lane n is active; the other lanes' addresses are ignored. A lane
 * accesses 1, 2, 4, 8 or 16 bytes, at a multiple of that size. */
#ifndef SIM_COST_H
#define SIM_COST_H
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int actual, ideal;
    int leaps, pairing_cost; /* see AccessCounts */
} Cost;

/* Wavefronts. The ideal is what the same lanes would take with no bank conflict. */
Cost cost_of_shared(const uint64_t addresses[32], uint32_t lanes, int bytes, bool is_store);
/* 32-byte sectors. The ideal is the fewest that could hold the distinct bytes. */
Cost cost_of_global(const uint64_t addresses[32], uint32_t lanes, int bytes);
/* Distinct addresses, which constant memory serves one at a time. The ideal is 1. */
Cost cost_of_constant(const uint64_t addresses[32], uint32_t lanes);
/* The most lanes at one address. Their atomics have to take turns. */
int cost_of_turns(const uint64_t addresses[32], uint32_t lanes);

#endif
