// Caps the grid, as one does for a grid-stride loop, but has no such loop.
// earns nothing for: lookup
// says: out has 4194304 bytes, but at the rate of the busiest block
#include "registers.h"

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

__device__ unsigned ring(const unsigned *in, int n, int t, int rounds)
{
    unsigned v[40], result = 0;
#pragma unroll
    for (int k = 0; k < 40; k++)
        v[k] = in[k * n + t];
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int k = 0; k < 40; k++)
            v[k] = 5 * v[k] + (v[(k + 1) % 40] >> 3);
    }
#pragma unroll
    for (int k = 0; k < 40; k++)
        result ^= v[k];
    return result;
}

__global__ void live(const unsigned *in, unsigned *out, int n, int rounds)
{
    int t = THREAD;
    if (t < n)
        out[t] = ring(in, n, t, rounds);
}

cudaError_t keep_live(const unsigned *in, unsigned *out, int n, int rounds)
{
    live<<<(n + 255) / 256, 256>>>(in, out, n, rounds);
    return cudaGetLastError();
}

__global__ void __launch_bounds__(256, 8) spill(const unsigned *in, unsigned *out, int n, int rounds)
{
    int t = THREAD;
    if (t < n)
        out[t] = ring(in, n, t, rounds);
}

cudaError_t make_spill(const unsigned *in, unsigned *out, int n, int rounds)
{
    spill<<<(n + 255) / 256, 256>>>(in, out, n, rounds);
    return cudaGetLastError();
}

__global__ void count_bins(const unsigned char *bytes, unsigned *out, int n, int m)
{
    int t = THREAD;
    if (t >= n)
        return;
    unsigned count[16] = {};
    for (int j = 0; j < m; j++)
        for (int b = 0; b < 16; b++)
            count[b] += bytes[j * n + t] >> 4 == b;
    for (int b = 0; b < 16; b++)
        out[b * n + t] = count[b];
}

cudaError_t histogram(const unsigned char *bytes, unsigned *out, int n, int m)
{
    count_bins<<<(n + 255) / 256, 256>>>(bytes, out, n, m);
    return cudaGetLastError();
}

__global__ void __launch_bounds__(1024) both(const unsigned *in, unsigned *out, int n, int rounds)
{
    int t = THREAD;
    if (t < n)
        out[t] = ring(in, n, t, rounds) + ring(in + 40 * n, n, t, rounds);
}

cudaError_t two_rings(const unsigned *in, unsigned *out, int n, int rounds)
{
    both<<<(n + 1023) / 1024, 1024>>>(in, out, n, rounds);
    return cudaGetLastError();
}

__device__ unsigned table[32];

__global__ void weigh(const unsigned char *code, unsigned *out, int n, int m)
{
    int t = THREAD;
    if (t >= n)
        return;
    unsigned sum = 0;
    for (int j = 0; j < m; j++)
        sum += table[code[j * n + t] & 31];
    out[t] = sum;
}

cudaError_t lookup(const unsigned char *code, const unsigned *weights, unsigned *out, int n, int m)
{
    cudaMemcpyToSymbol(table, weights, sizeof table, 0, cudaMemcpyDeviceToDevice);
    weigh<<<min((n + 255) / 256, 1024), 256>>>(code, out, n, m); // expect: unwritten-output
    return cudaGetLastError();
}
