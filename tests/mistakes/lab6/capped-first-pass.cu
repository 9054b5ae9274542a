// The grid stops growing at 65535 blocks, and no loop takes the rest. Two more launches finish.
// says: who does the rest
#include "reduce.h"

constexpr int THREADS = 256;

static int blocks_for(int n)
{
    return min((n + THREADS - 1) / THREADS, 512);
}

__global__ void add_up(const float *in, float *out, int n)
{
    __shared__ float sums[THREADS];
    const int t = threadIdx.x;
    const int i = blockIdx.x * THREADS + t;
    sums[t] = i < n ? in[i] : 0;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            sums[t] += sums[t + half];
    }
    if (t == 0)
        out[blockIdx.x] = sums[0];
}

cudaError_t total(const float *in, float *out, int n)
{
    const int blocks = min((n + THREADS - 1) / THREADS, 65535), groups = (blocks + THREADS - 1) / THREADS;
    float *partial;
    cudaMalloc(&partial, (blocks + groups) * sizeof(float));
    add_up<<<blocks, THREADS>>>(in, partial, n); // expect: wrong-output
    add_up<<<groups, THREADS>>>(partial, partial + blocks, blocks);
    add_up<<<1, THREADS>>>(partial + blocks, out, groups);
    cudaFree(partial);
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
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    cudaMemset(bins, 0, 256 * sizeof(unsigned));
    count<<<blocks_for(n), THREADS>>>(in, bins, n);
    return cudaGetLastError();
}
