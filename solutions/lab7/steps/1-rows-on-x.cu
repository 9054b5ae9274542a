// Lab 7, before rung 1: a thread for each output. It is right, but the lanes of a warp run down a
// column of c, so each of them reads another row of a.
#include "matmul.h"

constexpr int SIDE = 32;

__global__ void multiply_plain(const float *a, const float *b, float *c, int m, int n, int k)
{
    const int row = blockIdx.x * SIDE + threadIdx.x;
    const int column = blockIdx.y * SIDE + threadIdx.y;
    if (row >= m || column >= n)
        return;

    // In each step a warp asks for 32 sectors of a, and for one of b.
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    const dim3 grid((m + SIDE - 1) / SIDE, (n + SIDE - 1) / SIDE);
    multiply_plain<<<grid, dim3(SIDE, SIDE)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
