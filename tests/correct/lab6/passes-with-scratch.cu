// Right, but slow on a GPU. No atomic touches global memory. Blocks store their parts in scratch
// memory, and later launches add those up: as many as it takes for the total, and one for the bins.
#include "reduce.h"

constexpr int THREADS = 256, EACH = 2 * THREADS;

__global__ void add_pairs(const float *in, float *parts, int n)
{
    __shared__ float sums[THREADS];
    const int t = threadIdx.x, i = blockIdx.x * EACH + t;
    sums[t] = (i < n ? in[i] : 0) + (i + THREADS < n ? in[i + THREADS] : 0);
    __syncthreads();
    for (int half = THREADS / 2; half >= 32; half /= 2) {
        if (t < half)
            sums[t] += sums[t + half];
        __syncthreads();
    }
    for (int half = 16; t < 32 && half > 0; half /= 2) {
        if (t < half)
            sums[t] += sums[t + half];
        __syncwarp();
    }
    if (t == 0)
        parts[blockIdx.x] = sums[0];
}

cudaError_t total(const float *in, float *out, int n)
{
    const int blocks = (n + EACH - 1) / EACH;
    float *parts = out;
    if (blocks > 1 && cudaMalloc(&parts, blocks * sizeof *parts) != cudaSuccess)
        return cudaErrorMemoryAllocation;
    add_pairs<<<blocks, THREADS>>>(in, parts, n);
    if (blocks == 1)
        return cudaGetLastError();
    const cudaError_t error = total(parts, out, blocks);
    cudaFree(parts);
    return error;
}

__global__ void count_parts(const unsigned char *in, unsigned *parts, int n)
{
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
        atomicAdd(&own[in[i]], 1);
    __syncthreads();
    parts[blockIdx.x * 256 + threadIdx.x] = own[threadIdx.x];
}

__global__ void add_parts(const unsigned *parts, unsigned *bins, int blocks)
{
    const int bin = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned sum = 0;
    for (int block = 0; block < blocks; block++)
        sum += parts[block * 256 + bin];
    bins[bin] = sum;
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    const int blocks = min(n / THREADS + 1, 1024);
    unsigned *parts;
    cudaMallocAsync(&parts, blocks * 256 * sizeof *parts, 0);
    count_parts<<<blocks, THREADS>>>(in, parts, n);
    add_parts<<<1, 256>>>(parts, bins, blocks);
    cudaFreeAsync(parts, 0);
    return cudaGetLastError();
}
