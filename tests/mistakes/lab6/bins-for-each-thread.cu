// Each thread has 256 bins of its own. That is right, but too much work to be counted.
// loses only: bytes-loads bytes-writes bytes-speed
// says: Does each thread, rather than each block
// expect anywhere: timeout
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
    float sum = 0;
    for (int i = blockIdx.x * THREADS + t; i < n; i += gridDim.x * THREADS)
        sum += in[i];
    sums[t] = sum;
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
    cudaMemset(out, 0, sizeof(float));
    add_up<<<blocks_for(n), THREADS>>>(in, out, n);
    return cudaGetLastError();
}

__global__ void count(const unsigned char *in, unsigned *bins, int n)
{
    unsigned own[256] = {};
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
        own[in[i]]++;
    for (int bin = 0; bin < 256; bin++)
        if (own[bin])
            atomicAdd(&bins[bin], own[bin]);
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    cudaMemset(bins, 0, 256 * sizeof(unsigned));
    count<<<(n + THREADS - 1) / THREADS, THREADS>>>(in, bins, n);
    return cudaGetLastError();
}
