// Wide loads, with a launch of its own for the tail. Equal neighbours share one atomic, and each
// lane counts in a bank of its own.
#include "reduce.h"

template <typename T> __device__ float sum_of(T value);
template <> __device__ float sum_of(float value) { return value; }
template <> __device__ float sum_of(float4 v) { return v.x + v.y + v.z + v.w; }

template <typename T> __global__ void add_up(const T *__restrict__ in, float *out, int n)
{
    __shared__ float sums[128];
    float sum = 0;
    for (int k = 0, i = blockIdx.x * 1024 + threadIdx.x; k < 8 && i < n; k++, i += 128)
        sum += sum_of(in[i]);
    sums[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int i = 1; i < 128; i++)
            sum += sums[i];
        atomicAdd(out, sum);
    }
}

cudaError_t total(const float *in, float *out, int n)
{
    cudaMemset(out, 0, sizeof *out);
    if (n >= 4)
        add_up<<<(n / 4 + 1023) / 1024, 128>>>((const float4 *)in, out, n / 4);
    if (n % 4)
        add_up<<<1, 128>>>(in + n / 4 * 4, out, n % 4);
    return cudaGetLastError();
}

__global__ void count_words(const unsigned long long *in, unsigned *bins, int words)
{
    __shared__ unsigned own[256][32];
    const int t = threadIdx.x, lane = t % 32;
    for (int bin = t / 32; bin < 256; bin += 8)
        own[bin][lane] = 0;
    __syncthreads();
    for (int i = blockIdx.x * 256 + t; i < words; i += gridDim.x * 256) {
        unsigned long long word = in[i];
        for (int k = 0, run = 1; k < 8; k++, run++, word >>= 8) {
            if (k == 7 || (word & 255) != (word >> 8 & 255)) {
                atomicAdd(&own[word & 255][lane], run);
                run = 0;
            }
        }
    }
    __syncthreads();
    unsigned sum = 0;
    for (int k = 0; k < 32; k++)
        sum += own[t][(k + lane) % 32];
    atomicAdd(&bins[t], sum);
}

__global__ void count_tail(const unsigned char *in, unsigned *bins)
{
    atomicAdd(&bins[in[threadIdx.x]], 1);
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    cudaMemset(bins, 0, 256 * sizeof *bins);
    count_words<<<min(n / 8192 + 1, 792), 256>>>((const unsigned long long *)in, bins, n / 8);
    if (n % 8)
        count_tail<<<1, n % 8>>>(in + n / 8 * 8, bins);
    return cudaGetLastError();
}
