// Lab 7, rung 1: the lanes of a warp run along a row of c. Every value is still loaded once for
// each product that it takes part in, and only the caches keep those loads away from DRAM.
#include "matmul.h"

constexpr int SIDE = 32;

__global__ void multiply_plain(const float *a, const float *b, float *c, int m, int n, int k)
{
    const int row = blockIdx.y * SIDE + threadIdx.y;
    const int column = blockIdx.x * SIDE + threadIdx.x;
    if (row >= m || column >= n)
        return;

    // In each step all lanes read the same value of a, and 32 neighbours in b: five sectors.
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    const dim3 grid((n + SIDE - 1) / SIDE, (m + SIDE - 1) / SIDE);
    multiply_plain<<<grid, dim3(SIDE, SIDE)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
