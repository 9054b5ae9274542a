/* addresses.h: the simulated address space.
 *
 * Everything that can be overrun lies far from everything else, so that an address alone tells
 * which object it was meant for, however large the mistake. */
#ifndef SIM_ADDRESSES_H
#define SIM_ADDRESSES_H
#include "ptx/types.h"

/* Global allocations: the first thousand get 32 GiB each, later ones a gap of 64 MiB. */
#define HEAP_START ((uint64_t)1 << 40)
#define HEAP_CROWDED_START ((uint64_t)0x2000 << 32)
#define HEAP_END ((uint64_t)0x4fff << 32)

#define FUNCTION_START ((uint64_t)0x6000 << 32)
enum { FUNCTION_STEP = 16 };

/* A shared address has 32 bits: a window's number, then SHARED_BIAS plus the real offset. Shared
 * and local addresses lie where the host has none, since kernels may use registered memory. */
#define SHARED_START ((uint64_t)0x9000 << 32)
enum { WINDOW_SHIFT = 24, SHARED_BIAS = 1 << 23, MOST_WINDOWS = 254 };
/* The last window is what sm_80 and later set aside for cooperative groups. */
enum { RESERVED_WINDOW = MOST_WINDOWS + 1, RESERVED_WINDOW_BYTES = 288 };

/* A local address has the frame's depth and area above bit 32. Below, it is built like a shared
 * one: the number of the array that it is meant for (0: any), then LOCAL_BIAS plus the offset. */
#define LOCAL_START ((uint64_t)0x9800 << 32)
enum { LOCAL_BIAS = SHARED_BIAS, MOST_LOCAL_ARRAYS = 127 };

/* What %envreg1 and %envreg2 point at in a cooperative launch, and grid.sync()'s word in it. */
#define GRID_WORKSPACE ((uint64_t)0xaf00 << 32)
#define GRID_BARRIER_ADDRESS (GRID_WORKSPACE + 4)

/* What malloc gives in a kernel. */
#define KERNEL_HEAP_START ((uint64_t)0xb000 << 32)
#define KERNEL_HEAP_END ((uint64_t)0xffff << 32)

static inline PtxSpace address_space(uint64_t generic)
{
    const uint64_t margin = (uint64_t)0x400 << 32;
    if (generic - (SHARED_START - margin) < 2 * margin)
        return PTX_SHARED;
    return generic - (LOCAL_START - margin) < 4 * margin ? PTX_LOCAL : PTX_GLOBAL;
}

static inline uint64_t function_address(uint32_t index)
{
    return FUNCTION_START + (uint64_t)FUNCTION_STEP * index;
}

/* What a local address gains with each call. */
#define LOCAL_DEPTH_STEP ((uint64_t)2 << 32)

static inline int32_t shared_offset(uint32_t address)
{
    return (int32_t)(address & ((1U << WINDOW_SHIFT) - 1)) - SHARED_BIAS;
}

static inline int32_t local_offset(uint64_t address)
{
    return shared_offset((uint32_t)address);
}

#endif
