// Right, but slow on a GPU: 128 blocks do not fill it.
// One cooperative launch each: the blocks meet at grid.sync(), so no call clears the outputs.
#include <cooperative_groups.h>

#include "reduce.h"

namespace cg = cooperative_groups;

constexpr int BLOCKS = 128, THREADS = 512;

__device__ float parts[BLOCKS * THREADS / 32];

__device__ float sum_in_warp(float value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0u, value, distance);
    return value;
}

__global__ void add_up(const float *in, float *out, int n)
{
    const int t = blockIdx.x * THREADS + threadIdx.x;
    float sum = 0;
    for (int i = t; i < n; i += BLOCKS * THREADS)
        sum += in[i];
    sum = sum_in_warp(sum);
    if (t % 32 == 0)
        parts[t / 32] = sum;
    cg::this_grid().sync();
    if (t >= 32)
        return;
    sum = 0;
    for (int i = t; i < BLOCKS * THREADS / 32; i += 32)
        sum += parts[i];
    sum = sum_in_warp(sum);
    if (t == 0)
        *out = sum;
}

cudaError_t total(const float *in, float *out, int n)
{
    void *arguments[] = {&in, &out, &n};
    return cudaLaunchCooperativeKernel((void *)add_up, BLOCKS, THREADS, arguments);
}

__global__ void count(const unsigned char *in, unsigned *bins, int n)
{
    __shared__ unsigned own[256];
    const int t = threadIdx.x;
    if (t < 256)
        own[t] = 0;
    if (t < 256 && blockIdx.x == 0)
        bins[t] = 0;
    __syncthreads();
    for (int i = blockIdx.x * THREADS + t; i < n; i += BLOCKS * THREADS)
        atomicAdd(&own[in[i]], 1);
    cg::this_grid().sync();
    if (t < 256)
        atomicAdd(&bins[t], own[t]);
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    void *arguments[] = {&in, &bins, &n};
    return cudaLaunchCooperativeKernel((void *)count, BLOCKS, THREADS, arguments);
}
