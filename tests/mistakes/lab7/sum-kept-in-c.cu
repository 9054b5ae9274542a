// Keeps the running sum in c, and so stores it after every product.
#include "matmul.h"

__global__ void product(const float *a, const float *b, float *c, int m, int n, int k)
{
    int col = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    if (row >= m || col >= n)
        return;
    c[row * n + col] = 0;
    for (int i = 0; i < k; i++)
        c[row * n + col] += a[row * k + i] * b[i * n + col]; // expect: redundant-stores
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    dim3 grid((n + 15) / 16, (m + 15) / 16);
    product<<<grid, dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
