// The last block runs past the end of the arrays.
#include "example.h"

__global__ void double_each(const float *in, float *out, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 2 * in[i]; // expect: out-of-bounds-global
}

cudaError_t twice(const float *in, float *out, int n)
{
    double_each<<<(n + 255) / 256, 256>>>(in, out, n);
    return cudaGetLastError();
}
