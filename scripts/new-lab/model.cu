// Lab N, model answer: one thread a value.
#include "example.h"

__global__ void double_each(const float *in, float *out, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = 2 * in[i];
}

cudaError_t twice(const float *in, float *out, int n)
{
    double_each<<<(n + 255) / 256, 256>>>(in, out, n);
    return cudaGetLastError();
}

// ---- Questions ----
//
// Put each answer after its colon. A written answer may run on over further comment lines.

// How many sectors do 32 neighbouring floats fill?
// Q1: 4

// In your own words: Why should neighbouring threads take neighbouring values?
// Q2: A warp's 32 values then lie in the fewest sectors.
