// Lab 6, model answer: values meet in a thread, then in a warp, then in a block, and only what is
// left goes to global memory.
#include "reduce.h"

constexpr int WARP = 32, THREADS = 256, WARPS = THREADS / WARP, BINS = 256;
constexpr unsigned ALL_LANES = 0xffffffff;

// Enough to fill a large card. More blocks would only hand on more partial results.
constexpr int MOST_BLOCKS = 1024;

static int blocks_for(int n)
{
    return min((n + THREADS - 1) / THREADS, MOST_BLOCKS);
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
    const int t = threadIdx.x;

    // The whole grid steps through the input together, so a warp's lanes stay neighbours. A thread
    // beyond the end adds nothing, but stays: the shuffles need its 0.
    float sum = 0;
    for (int i = blockIdx.x * THREADS + t; i < n; i += gridDim.x * THREADS)
        sum += in[i];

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
    // Not in the kernel: no block can know that it is the first to run.
    cudaMemsetAsync(out, 0, sizeof *out);
    add_up<<<blocks_for(n), THREADS>>>(in, out, n);
    return cudaGetLastError();
}

__global__ void count(const unsigned char *in, unsigned *bins, int n)
{
    // The block's private copy. Its threads still meet in it, so they still need atomics, but
    // these stay inside the SM.
    __shared__ unsigned own[BINS];
    const int t = threadIdx.x;
    for (int bin = t; bin < BINS; bin += THREADS)
        own[bin] = 0;
    __syncthreads();

    for (int i = blockIdx.x * THREADS + t; i < n; i += gridDim.x * THREADS)
        atomicAdd(&own[in[i]], 1);
    __syncthreads();

    for (int bin = t; bin < BINS; bin += THREADS)
        atomicAdd(&bins[bin], own[bin]);
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    cudaMemsetAsync(bins, 0, BINS * sizeof *bins);
    count<<<blocks_for(n), THREADS>>>(in, bins, n);
    return cudaGetLastError();
}

// ---- Questions ----
//
// Put each answer after its colon. A written answer may run on over further comment lines.

// Of a picture's 12 million pixels, 25% are white. Each pixel is counted by a global atomic, and
// those on one address take 2 ns each. How many microseconds does the white bin take?
// Q1: 6000

// Each of 10 blocks sums 512 values as a tree, with its active threads packed at the front. Count a
// warp once for each step in which any of its lanes adds. How many warps is that in all?
// Q2: 200

// In each of 20 blocks of 256 threads, every warp sums its 32 values by shuffles. Then one warp of
// each block does the same once more. How many shuffles do all warps together execute?
// Q3: 900

// 500 blocks count in private bins, and each then adds all 256 of them to global memory. How many
// bytes must the input have for that to be one atomic for every 40 bytes?
// Q4: 5120000

// How many stores and atomics do the kernels of your total make on global memory for 5000 values?
// Count each lane's.
// Q5: 20

// In your own words: On a GPU, a total that ends in atomics can differ in its last digits from one
// run to the next, while count_bytes cannot. Why? How could you make the total repeat, and at what
// cost?
// Q6: Blocks reach their atomic in a different order each time. Each float addition rounds, so the
// order changes the result; integer additions are exact in any order. To repeat, each block stores
// its sum in a slot of its own, and a second launch adds the slots in a fixed order. That costs
// scratch memory and a launch of a few microseconds.
