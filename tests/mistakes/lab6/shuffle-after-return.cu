// Lanes beyond the end leave before the shuffles that read them.
#include "reduce.h"

constexpr int THREADS = 256;

static int blocks_for(int n)
{
    return min((n + THREADS - 1) / THREADS, 512);
}

__global__ void add_up(const float *in, float *out, int n)
{
    const int t = threadIdx.x;
    const int first = blockIdx.x * THREADS + t;
    if (first >= n)
        return;
    float sum = 0;
    for (int i = first; i < n; i += gridDim.x * THREADS)
        sum += in[i];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance); // expect: shuffle-source
    if (t % 32 == 0)
        atomicAdd(out, sum);
}

cudaError_t total(const float *in, float *out, int n)
{
    cudaMemset(out, 0, sizeof(float));
    add_up<<<blocks_for(n), THREADS>>>(in, out, n);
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
