// Right, but slow on a GPU. One value a thread in a tree of 128, and blocks of 1024 that count a
// stretch of 8192 bytes each.
#include "reduce.h"

__global__ void add_up(const float *in, float *out, int n)
{
    extern __shared__ float sums[];
    const unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    sums[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
        if (t < half)
            sums[t] += sums[t + half];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(out, sums[0]);
}

cudaError_t total(const float *in, float *out, int n)
{
    const float zero = 0;
    cudaMemcpy(out, &zero, sizeof zero, cudaMemcpyHostToDevice);
    add_up<<<(n + 127) / 128, 128, 128 * sizeof(float)>>>(in, out, n);
    return cudaGetLastError();
}

constexpr int STRETCH = 8192;

__global__ void clear(unsigned *bins)
{
    bins[threadIdx.x] = 0;
}

__global__ void count(const unsigned char *in, unsigned *bins, int n)
{
    __shared__ int own[256];
    const int t = threadIdx.x, start = blockIdx.x * STRETCH;
    if (t < 256)
        own[t] = 0;
    __syncthreads();
    for (int i = start + t; i < min(start + STRETCH, n); i += blockDim.x)
        atomicAdd(own + in[i], 1);
    __syncthreads();
    if (t < 256 && own[t])
        atomicAdd(bins + t, own[t]);
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    clear<<<1, 256>>>(bins);
    count<<<(n + STRETCH - 1) / STRETCH, 1024>>>(in, bins, n);
    return cudaGetLastError();
}
