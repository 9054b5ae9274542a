// Right, but slow on a GPU. One launch each, and nothing is cleared: the block that draws the last
// ticket writes the output.
#include "reduce.h"

constexpr int THREADS = 256, MOST_BLOCKS = 528;

__device__ float parts[MOST_BLOCKS];
__device__ unsigned all_bins[256], tickets;

// atomicInc wraps round, so the next launch finds the tickets at 0 again.
__device__ bool is_last_block()
{
    __shared__ bool is_last;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1;
    __syncthreads();
    __threadfence();
    return is_last;
}

__device__ float sum_in_block(float value)
{
    __shared__ float sums[THREADS];
    sums[threadIdx.x] = value;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] = value += sums[threadIdx.x + half];
    }
    return value;
}

__global__ void add_up(const float *in, float *out, int n)
{
    float sum = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
        sum += in[i];
    sum = sum_in_block(sum);
    if (threadIdx.x == 0)
        parts[blockIdx.x] = sum;
    if (!is_last_block())
        return;
    sum = 0;
    for (int i = threadIdx.x; i < gridDim.x; i += THREADS)
        sum += __ldcg(&parts[i]);
    sum = sum_in_block(sum);
    if (threadIdx.x == 0)
        *out = sum;
}

cudaError_t total(const float *in, float *out, int n)
{
    add_up<<<min(n / THREADS + 1, MOST_BLOCKS), THREADS>>>(in, out, n);
    return cudaGetLastError();
}

__global__ void count(const unsigned char *in, unsigned *bins, int n)
{
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
        atomicAdd(&own[in[i]], 1);
    __syncthreads();
    atomicAdd(&all_bins[threadIdx.x], own[threadIdx.x]);
    if (is_last_block())
        bins[threadIdx.x] = atomicExch(&all_bins[threadIdx.x], 0);
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    count<<<min(n / THREADS + 1, MOST_BLOCKS), THREADS>>>(in, bins, n);
    return cudaGetLastError();
}
