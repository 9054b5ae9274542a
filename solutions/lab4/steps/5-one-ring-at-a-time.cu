// Lab 4, step 5: halve the live values, and go back to 1024 threads.
#include "registers.h"

constexpr int VALUES = 40;
constexpr int BINS = 16;
constexpr int WEIGHTS = 32;
constexpr int BLOCK = 256;

static int blocks_for(int n, int threads)
{
    return (n + threads - 1) / threads;
}

__device__ int thread_index()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// ---- Part 1: keep_live ----

__device__ void load(unsigned (&v)[VALUES], const unsigned *in, int n, int t)
{
#pragma unroll
    for (int k = 0; k < VALUES; k++)
        v[k] = in[k * n + t];
}

__device__ void mix(unsigned (&v)[VALUES])
{
#pragma unroll
    for (int k = 0; k < VALUES; k++)
        v[k] = 5 * v[k] + (v[(k + 1) % VALUES] >> 3);
}

__device__ unsigned xor_all(const unsigned (&v)[VALUES])
{
    unsigned result = 0;
#pragma unroll
    for (int k = 0; k < VALUES; k++)
        result ^= v[k];
    return result;
}

__device__ unsigned ring(const unsigned *in, int n, int t, int rounds)
{
    unsigned v[VALUES];
    load(v, in, n, t);
    for (int round = 0; round < rounds; round++)
        mix(v);
    return xor_all(v);
}

__global__ void live_ring(const unsigned *in, unsigned *out, int n, int rounds)
{
    const int t = thread_index();
    if (t < n)
        out[t] = ring(in, n, t, rounds);
}

cudaError_t keep_live(const unsigned *in, unsigned *out, int n, int rounds)
{
    live_ring<<<blocks_for(n, BLOCK), BLOCK>>>(in, out, n, rounds);
    return cudaGetLastError();
}

// ---- Part 2: make_spill ----

// The limit of 32 registers is below the 40 live values, so ptxas has to park some of them in the
// stack frame. CUDA before 12.4 has no __maxnreg__. There, 8 blocks of 256 threads on one SM mean
// the same, on a card whose SM holds that many threads.
#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 4
#define __maxnreg__(registers) __launch_bounds__(BLOCK, 65536 / BLOCK / (registers))
#endif

__global__ void __maxnreg__(32) spilled_ring(const unsigned *in, unsigned *out, int n, int rounds)
{
    const int t = thread_index();
    if (t < n)
        out[t] = ring(in, n, t, rounds);
}

cudaError_t make_spill(const unsigned *in, unsigned *out, int n, int rounds)
{
    spilled_ring<<<blocks_for(n, BLOCK), BLOCK>>>(in, out, n, rounds);
    return cudaGetLastError();
}

// ---- Part 3: histogram ----

__global__ void count_bins(const unsigned char *bytes, unsigned *out, int n, int m)
{
    const int t = thread_index();
    if (t >= n)
        return;
    unsigned count[BINS] = {};
    for (int j = 0; j < m; j++) {
        const int bin = bytes[j * n + t] >> 4;
#pragma unroll
        for (int b = 0; b < BINS; b++)
            count[b] += bin == b;
    }
#pragma unroll
    for (int b = 0; b < BINS; b++)
        out[b * n + t] = count[b];
}

cudaError_t histogram(const unsigned char *bytes, unsigned *out, int n, int m)
{
    count_bins<<<blocks_for(n, BLOCK), BLOCK>>>(bytes, out, n, m);
    return cudaGetLastError();
}

// ---- Part 4: two_rings ----
//
// 1024 threads leave 64 registers for each, and two rings side by side need over 80. The rings do
// not depend on each other, so the second can take over the registers of the first. The bound makes
// ptxas keep to 64: without it, nothing tells ptxas how large the block will be.

__global__ void __launch_bounds__(1024)
    both_rings(const unsigned *in, unsigned *out, int n, int rounds)
{
    const int t = thread_index();
    if (t < n)
        out[t] = ring(in, n, t, rounds) + ring(in + VALUES * n, n, t, rounds);
}

cudaError_t two_rings(const unsigned *in, unsigned *out, int n, int rounds)
{
    both_rings<<<blocks_for(n, 1024), 1024>>>(in, out, n, rounds);
    return cudaGetLastError();
}

// ---- Part 5: lookup ----

__constant__ unsigned table[WEIGHTS];

__global__ void add_weights(const unsigned char *code, unsigned *out, int n, int m)
{
    const int t = thread_index();
    if (t >= n)
        return;
    unsigned sum = 0;
    for (int j = 0; j < m; j++)
        sum += table[code[j * n + t] % WEIGHTS];
    out[t] = sum;
}

cudaError_t lookup(const unsigned char *code, const unsigned *weights, unsigned *out, int n, int m)
{
    const cudaError_t error =
        cudaMemcpyToSymbol(table, weights, sizeof table, 0, cudaMemcpyDeviceToDevice);
    if (error != cudaSuccess)
        return error;
    add_weights<<<blocks_for(n, BLOCK), BLOCK>>>(code, out, n, m);
    return cudaGetLastError();
}
