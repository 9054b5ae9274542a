// Lab 6: many values go in, and few come out. The contract is in reduce.h.
//
// This file is your whole submission. `make lab6` grades it and names the next thing to fix.
// The kernels below are the loops that a CPU would run, with a thread for each turn. Both are
// wrong. Start at step 1, and run it after each step.
//
// Step 1. Get both right with the smallest change. Threads meet at one address, and the outputs
//         start as junk.
// Step 2. Read the counts and the estimated times. How long is the queue at one address?
// Step 3. In total, let each block add up its own values, as a tree or by shuffles.
// Step 4. In count_bytes, let each block count in bins of its own.
// Step 5. Read the counts again. Does a block do enough work to pay for what it hands on?
#include "reduce.h"

constexpr int THREADS = 256;

__global__ void add_up(const float *in, float *out, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        *out += in[i];
}

cudaError_t total(const float *in, float *out, int n)
{
    add_up<<<(n + THREADS - 1) / THREADS, THREADS>>>(in, out, n);
    return cudaGetLastError();
}

__global__ void count(const unsigned char *in, unsigned *bins, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        bins[in[i]] += 1;
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    count<<<(n + THREADS - 1) / THREADS, THREADS>>>(in, bins, n);
    return cudaGetLastError();
}

// ---- Questions ----
//
// Put each answer after its colon. A written answer may run on over further comment lines.

// Of a picture's 12 million pixels, 25% are white. Each pixel is counted by a global atomic, and
// those on one address take 2 ns each. How many microseconds does the white bin take?
// Q1:

// Each of 10 blocks sums 512 values as a tree, with its active threads packed at the front. Count a
// warp once for each step in which any of its lanes adds. How many warps is that in all?
// Q2:

// In each of 20 blocks of 256 threads, every warp sums its 32 values by shuffles. Then one warp of
// each block does the same once more. How many shuffles do all warps together execute?
// Q3:

// 500 blocks count in private bins, and each then adds all 256 of them to global memory. How many
// bytes must the input have for that to be one atomic for every 40 bytes?
// Q4:

// How many stores and atomics do the kernels of your total make on global memory for 5000 values?
// Count each lane's.
// Q5:

// In your own words: On a GPU, a total that ends in atomics can differ in its last digits from one
// run to the next, while count_bytes cannot. Why? How could you make the total repeat, and at what
// cost?
// Q6:
