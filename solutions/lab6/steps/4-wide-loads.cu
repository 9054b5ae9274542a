// Lab 6, one step past the model answer: a thread loads 16 bytes at a time. With a byte a load, a
// warp asks for only 32 bytes and then waits, which is too little to keep DRAM busy.
#include "reduce.h"

constexpr int WARP = 32, THREADS = 256, WARPS = THREADS / WARP, BINS = 256, MOST_BLOCKS = 1024;
constexpr unsigned ALL_LANES = 0xffffffff;
static_assert(THREADS == BINS, "each thread clears one bin, and hands it on");

// At least one, for the values that fill no whole load.
static int blocks_for(int loads)
{
    return min(loads / THREADS + 1, MOST_BLOCKS);
}

// Lane 0 gets the sum of the warp's 32 values. Each step halves the lanes that still matter, and
// the values pass from register to register. All 32 lanes have to call this.
__device__ float sum_in_warp(float value)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(ALL_LANES, value, distance);
    return value;
}

__global__ void add_up(const float *in, float *out, int n)
{
    __shared__ float warp_sums[WARPS];
    const int t = threadIdx.x, first = blockIdx.x * THREADS + t;

    float sum = first < n % 4 ? in[n - 1 - first] : 0;
    for (int i = first; i < n / 4; i += gridDim.x * THREADS) {
        const float4 four = reinterpret_cast<const float4 *>(in)[i];
        sum += (four.x + four.y) + (four.z + four.w);
    }

    sum = sum_in_warp(sum);
    if (t % WARP == 0)
        warp_sums[t / WARP] = sum;
    __syncthreads();

    if (t < WARP) {
        sum = sum_in_warp(t < WARPS ? warp_sums[t] : 0);
        if (t == 0)
            atomicAdd(out, sum);
    }
}

cudaError_t total(const float *in, float *out, int n)
{
    cudaMemsetAsync(out, 0, sizeof *out);
    add_up<<<blocks_for(n / 4), THREADS>>>(in, out, n);
    return cudaGetLastError();
}

__device__ void count_word(unsigned *own, unsigned word)
{
    for (int shift = 0; shift < 32; shift += 8)
        atomicAdd(&own[word >> shift & 255], 1);
}

__global__ void count(const unsigned char *in, unsigned *bins, int n)
{
    __shared__ unsigned own[BINS];
    const int t = threadIdx.x, first = blockIdx.x * THREADS + t;
    own[t] = 0;
    __syncthreads();

    if (first < n % 16)
        atomicAdd(&own[in[n - 1 - first]], 1);
    for (int i = first; i < n / 16; i += gridDim.x * THREADS) {
        const uint4 words = reinterpret_cast<const uint4 *>(in)[i];
        count_word(own, words.x);
        count_word(own, words.y);
        count_word(own, words.z);
        count_word(own, words.w);
    }
    __syncthreads();

    atomicAdd(&bins[t], own[t]);
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    cudaMemsetAsync(bins, 0, BINS * sizeof *bins);
    count<<<blocks_for(n / 16), THREADS>>>(in, bins, n);
    return cudaGetLastError();
}
