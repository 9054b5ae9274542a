/* estimate.h: how long a launch would take on a card, and why. model/ works it out. */
#ifndef DEVICE_ESTIMATE_H
#define DEVICE_ESTIMATE_H
#include "base/text.h"
#include "device/traffic.h"

/* X(name, id in JSON, name in a sentence) */
#define LIMIT_TABLE(X)                               \
    X(DRAM, "dram", "DRAM")                          \
    X(L2, "l2", "L2")                                \
    X(L1, "l1", "L1 and shared memory")              \
    X(CONSTANT, "constant", "constant loads")        \
    X(ATOMICS, "atomics", "atomics")                 \
    X(ISSUE, "issue", "instruction issue")           \
    X(ARITHMETIC, "arithmetic", "arithmetic")        \
    X(LATENCY, "latency", "too few warps in flight") \
    X(BLOCKS, "blocks", "starting blocks")

#define AS_ENUM(name, ...) LIMIT_##name,
typedef enum { LIMIT_TABLE(AS_ENUM) LIMIT_COUNT } Limit;
#undef AS_ENUM

extern const char *const limit_ids[LIMIT_COUNT];
extern const char *const limit_names[LIMIT_COUNT];

/* All zeros: none was asked for. */
typedef struct {
    double seconds;        /* 0 if there is an obstacle */
    double launch_seconds; /* the part that even an empty kernel takes */
    const char *obstacle;  /* why there is no estimate: "the kernel prints"; or NULL */
    /* What each limit alone would take. Latency's is all of the time if it is the limit, else 0. */
    double limit_seconds[LIMIT_COUNT];
    Limit limit, next_limit;
    Position line;       /* that pays most toward the limit; 0 if no line does */
    AccessKind access;   /* what that line does there; ACCESS_KIND_COUNT if it is no access */
    double copy_seconds; /* of a copy of as many bytes as the launch reads and writes */

    /* The memory chart, of global and local memory together. */
    uint64_t requests, load_sectors;
    uint64_t l2_read_sectors, l2_write_sectors, dram_read_bytes, dram_write_bytes;
    uint64_t useful_bytes; /* distinct bytes read, plus distinct bytes written */
    uint64_t atomic_turns; /* that atomics take one after another at the busiest address */

    double blocks;
    int threads, warps_per_sm, most_warps_per_sm, busy_sms, sms;
    bool spills; /* how often is a guess */
} Estimate;

/* The loads' sectors that never left the SM. */
static inline uint64_t estimate_l1_hits(const Estimate *estimate)
{
    return estimate->load_sectors - estimate->l2_read_sectors;
}

/* Adds a later launch. The limit, and what explains it, stay those of the longest one. */
void estimate_add(Estimate *sum, double *longest_seconds, const Estimate *more);

#endif
