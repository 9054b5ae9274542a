// The example lab, solved. A real lab keeps this in solutions/, and a starter here.
#include "scale.h"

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

// How many sectors do 32 neighbouring floats fill?
// Q1: 4
