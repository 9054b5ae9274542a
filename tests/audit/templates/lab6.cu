// Lab 6. Blocks of THREADS threads take EACH values a thread, or stride if the grid has BLOCKS at most.
//
// vary THREADS: 64 128 256 256 512 1024
// vary EACH,BLOCKS: 1,132 1,528 1,1056 4,2048 32,1000000 64,1000000
// vary SUM: TREE SHUFFLES_THEN_SHARED SHUFFLES_THEN_ATOMIC
// vary ENDING: ATOMIC SECOND_LAUNCH
// vary COPIES: 1 1 2 4
// vary EMPTY_BINS: SENT SKIPPED
#include "reduce.h"

enum Style { TREE, SHUFFLES_THEN_SHARED, SHUFFLES_THEN_ATOMIC, ATOMIC, SECOND_LAUNCH, SENT, SKIPPED };

static int blocks_for(int n)
{
    return min(BLOCKS_FOR(n, THREADS * EACH), BLOCKS);
}

HELPER __device__ float sum_in_warp(float value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0u, value, distance);
    return value;
}

// Thread 0 gets the sum.
HELPER __device__ float sum_in_block(float value, float *slots)
{
    const int t = threadIdx.x;
    slots[t] = SUM == TREE ? value : 0;
    for (int half = THREADS / 2; SUM == TREE && half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            slots[t] += slots[t + half];
    }
    if (SUM == TREE)
        return slots[t];
    __syncthreads();
    value = sum_in_warp(value);
    if (t % 32 == 0 && SUM == SHUFFLES_THEN_SHARED)
        slots[t / 32] = value;
    if (t % 32 == 0 && SUM == SHUFFLES_THEN_ATOMIC)
        atomicAdd(slots, value);
    __syncthreads();
    return SUM == SHUFFLES_THEN_SHARED ? sum_in_warp(slots[t % 32]) : slots[0];
}

__global__ void __launch_bounds__(THREADS) add_up(const float *RESTRICT in, float *RESTRICT out, int n)
{
    SHARED_ARRAY(float, slots, THREADS);
    float sum = 0;
    FOR(i, blockIdx.x * THREADS + threadIdx.x, n, (int)gridDim.x * THREADS)
        sum += in[(INDEX)i];
    sum = sum_in_block(sum, slots);
    if (threadIdx.x == 0 && ENDING == ATOMIC)
        atomicAdd(out, sum);
    if (threadIdx.x == 0 && ENDING == SECOND_LAUNCH)
        out[blockIdx.x] = sum;
}

cudaError_t total(const float *in, float *out, int n)
{
    const size_t bytes = SHARED_BYTES(float, THREADS);
    float *parts = out;
    if (ENDING == ATOMIC)
        cudaMemset(out, 0, sizeof *out);
    else
        cudaMalloc(&parts, blocks_for(n) * sizeof *parts);
    add_up<<<blocks_for(n), THREADS, bytes>>>(in, parts, n);
    if (ENDING == SECOND_LAUNCH) {
        add_up<<<1, THREADS, bytes>>>(parts, out, blocks_for(n));
        cudaFree(parts);
    }
    return cudaGetLastError();
}

__global__ void __launch_bounds__(THREADS) count(const unsigned char *RESTRICT in, unsigned *RESTRICT bins, int n)
{
    SHARED_ARRAY(unsigned, own, 256 * COPIES);
    FOR(slot, threadIdx.x, 256 * COPIES, THREADS)
        own[slot] = 0;
    __syncthreads();
    FOR(i, blockIdx.x * THREADS + threadIdx.x, n, (int)gridDim.x * THREADS)
        atomicAdd(&own[threadIdx.x / 32 % COPIES * 256 + in[(INDEX)i]], 1);
    __syncthreads();
    FOR(bin, threadIdx.x, 256, THREADS) {
        unsigned sum = 0;
        FOR(copy, 0, COPIES, 1)
            sum += own[copy * 256 + bin];
        if (sum || EMPTY_BINS == SENT)
            atomicAdd(&bins[bin], sum);
    }
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    cudaMemset(bins, 0, 256 * sizeof *bins);
    count<<<blocks_for(n), THREADS, SHARED_BYTES(unsigned, 256 * COPIES)>>>(in, bins, n);
    return cudaGetLastError();
}
