/* traffic.h: the counts of a kernel's memory accesses. */
#ifndef DEVICE_TRAFFIC_H
#define DEVICE_TRAFFIC_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/position.h"

/* X(name, id in JSON, what its cost counts) */
#define ACCESS_TABLE(X)                             \
    X(GLOBAL_LOAD, "global_load", "sectors")        \
    X(GLOBAL_STORE, "global_store", "sectors")      \
    X(GLOBAL_ATOMIC, "global_atomic", "sectors")    \
    X(SHARED_LOAD, "shared_load", "wavefronts")     \
    X(SHARED_STORE, "shared_store", "wavefronts")   \
    X(SHARED_ATOMIC, "shared_atomic", "wavefronts") \
    X(LOCAL_LOAD, "local_load", "sectors")          \
    X(LOCAL_STORE, "local_store", "sectors")        \
    X(CONSTANT_LOAD, "constant_load", "addresses")  \
    X(TEXTURE_LOAD, "texture_load", "sectors")      \
    X(SURFACE_LOAD, "surface_load", "sectors")      \
    X(SURFACE_STORE, "surface_store", "sectors")

#define AS_ENUM(name, ...) ACCESS_##name,
typedef enum { ACCESS_TABLE(AS_ENUM) ACCESS_KIND_COUNT } AccessKind;
#undef AS_ENUM

extern const char *const access_ids[ACCESS_KIND_COUNT];
extern const char *const access_units[ACCESS_KIND_COUNT];

/* What the caches make of accesses, by the model of one card. Zeros if there is no estimate. */
typedef struct {
    uint64_t l2_sectors; /* a load's that miss L1, or a store's that reach L2 */
    uint64_t dram_read_bytes, dram_write_bytes;
    uint64_t turns; /* of atomics: the most lanes at one address, summed over the requests */
    /* In a sample of the sectors touched: their words, and those that the same block uses too. */
    uint64_t sector_words, used_words;
} CacheCounts;

/* CONSTANT_LOAD covers __constant__ data, and parameters read at a run-time index. */
typedef struct {
    uint64_t requests; /* warp-level accesses */
    uint64_t lanes;    /* active lanes, summed over the requests */
    uint64_t bytes;    /* that those lanes asked for */
    uint64_t cost;     /* in the kind's unit */
    uint64_t ideal;    /* the least that the same requests could cost, were the data well placed */
    /* Global: the lanes that are 256 bytes or more from the active lane before them. */
    uint64_t leaps;
    /* Shared: the cost above the ideal that half- or quarter-warps would have had in any case. It
     * arises where the card takes a wide load's lanes together, because half of them are idle. */
    uint64_t pairing_cost;
    uint64_t turns; /* Atomics: the most lanes at one address, summed over the requests. */
    CacheCounts caches;
} AccessCounts;

typedef struct {
    uint64_t warp_instructions, lane_instructions;
    uint64_t shuffles; /* those of the warp instructions that move a value between lanes */
    uint64_t matrix_instructions; /* those of the warp instructions that multiply on tensor cores */
    AccessCounts access[ACCESS_KIND_COUNT];
    /* Has the bit of value 2, 4 or 8 if just every 2nd, 4th or 8th lane took part in an access. */
    uint64_t lane_spacings;
} Traffic;

typedef struct {
    Position line; /* 0 gathers what belongs to no line of the user's code */
    Traffic traffic;
    /* From the machine code, if that was read: the most registers that are live at one of the
     * line's instructions, and how many of those are spills. */
    bool has_machine_code;
    int live_registers, spill_instructions;
} LineTraffic;

/* Sorted by line. Start from {0}; free the items. */
typedef struct {
    LineTraffic *items;
    size_t count;
} LineTable;

/* One warp's shared access, kept so that it can be drawn. */
typedef struct {
    char kernel[128];
    char place[128]; /* which of the line's accesses: "lane 0 is at `tile[4]`" */
    Position line;
    bool is_store;
    int bytes_per_lane;
    int wavefronts, ideal; /* 0 wavefronts: there was no shared access */
    int32_t offsets[32];   /* each lane's byte in the block's shared memory; -1 if inactive */
} BankAccess;

/* By wavefronts above the ideal; any access is worse than none. */
static inline bool bank_access_is_worse(const BankAccess *access, const BankAccess *than)
{
    return access->wavefronts && (!than->wavefronts || access->wavefronts - access->ideal >
                                                           than->wavefronts - than->ideal);
}

void traffic_add(Traffic *sum, const Traffic *more);
/* Multiplies by `weight` all that was counted since the traffic was as `before`. */
void traffic_weigh_since(Traffic *traffic, const Traffic *before, double weight);
void traffic_add_line(LineTable *table, Position line, const Traffic *more);
const Traffic *traffic_find_line(const LineTable *table, Position line); /* or NULL */
void traffic_add_lines(LineTable *table, const LineTable *more);

#endif
