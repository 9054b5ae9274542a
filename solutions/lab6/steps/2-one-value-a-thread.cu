// Lab 6, step 2: a tree and private bins, in shared memory. But a block takes only 256 values, so
// count hands on as many bins as it has counted bytes.
#include "reduce.h"

constexpr int THREADS = 256, BINS = 256;
static_assert(THREADS == BINS, "each thread clears one bin, and hands it on");

static int blocks_for(int n)
{
    return (n + THREADS - 1) / THREADS;
}

__global__ void add_up(const float *in, float *out, int n)
{
    __shared__ float sums[THREADS];
    const int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    sums[t] = i < n ? in[i] : 0;

    // The back half is added to the front half, so the active threads are neighbours: whole warps
    // drop out, and no two lanes meet in a bank.
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            sums[t] += sums[t + half];
    }
    if (t == 0)
        atomicAdd(out, sums[0]);
}

cudaError_t total(const float *in, float *out, int n)
{
    cudaMemsetAsync(out, 0, sizeof *out);
    add_up<<<blocks_for(n), THREADS>>>(in, out, n);
    return cudaGetLastError();
}

__global__ void count(const unsigned char *in, unsigned *bins, int n)
{
    __shared__ unsigned own[BINS];
    const int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    own[t] = 0;
    __syncthreads();
    if (i < n)
        atomicAdd(&own[in[i]], 1);
    __syncthreads();
    atomicAdd(&bins[t], own[t]);
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    cudaMemsetAsync(bins, 0, BINS * sizeof *bins);
    count<<<blocks_for(n), THREADS>>>(in, bins, n);
    return cudaGetLastError();
}
