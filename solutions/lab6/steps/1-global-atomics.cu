// Lab 6, step 1: right, with an atomic on global memory for each value. They all queue.
#include "reduce.h"

constexpr int THREADS = 256, BINS = 256;

static int blocks_for(int n)
{
    return (n + THREADS - 1) / THREADS;
}

__global__ void add_up(const float *in, float *out, int n)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n)
        atomicAdd(out, in[i]);
}

cudaError_t total(const float *in, float *out, int n)
{
    cudaMemsetAsync(out, 0, sizeof *out);
    add_up<<<blocks_for(n), THREADS>>>(in, out, n);
    return cudaGetLastError();
}

__global__ void count(const unsigned char *in, unsigned *bins, int n)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[in[i]], 1);
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    cudaMemsetAsync(bins, 0, BINS * sizeof *bins);
    count<<<blocks_for(n), THREADS>>>(in, bins, n);
    return cudaGetLastError();
}
