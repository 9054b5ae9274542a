/* architecture.h: the limits of each GPU generation, and how many blocks they let an SM hold. */
#ifndef DEVICE_ARCHITECTURE_H
#define DEVICE_ARCHITECTURE_H
#include <stddef.h>

/* What all these generations have in common. */
enum {
    ARCHITECTURE_WARP_THREADS = 32,
    ARCHITECTURE_BLOCK_THREADS = 1024,
    ARCHITECTURE_BLOCK_DEPTH = 64,
    ARCHITECTURE_GRID_WIDTH = 2147483647,
    ARCHITECTURE_GRID_HEIGHT = 65535, /* and depth */
    ARCHITECTURE_REGISTERS = 65536,   /* of an SM, and the most for a block */
    ARCHITECTURE_THREAD_REGISTERS = 255,
    ARCHITECTURE_SHARED_BYTES = 49152, /* for a block, unless its kernel opts in to more */
    ARCHITECTURE_CONSTANT_BYTES = 65536,
    ARCHITECTURE_PITCH_BYTES = 512, /* cudaMallocPitch rounds a row up to this */
};

typedef struct {
    const char *name; /* "sm_90" */
    int major, minor;
    int threads_per_sm, blocks_per_sm;
    int shared_bytes_per_sm, shared_bytes_opt_in, shared_bytes_reserved;
} Architecture;

const Architecture *architecture_all(size_t *count);
const Architecture *architecture_find(const char *name);   /* or NULL */
int architecture_number(const Architecture *architecture); /* 90 for sm_90 */

/* The largest block that the register file can hold, at this many registers a thread. */
int architecture_most_threads(int registers);
/* The most registers a thread at which an SM holds that many such blocks. */
int architecture_most_registers(int threads, int blocks);
/* 0 if such a block cannot launch. `shared_bytes` is static plus dynamic. */
int architecture_blocks_per_sm(const Architecture *architecture, int registers, int threads,
                               size_t shared_bytes);
/* Resident warps as a share of the most that an SM holds, from 0 to 1. */
double architecture_occupancy(const Architecture *architecture, int registers, int threads,
                              size_t shared_bytes);

#endif
