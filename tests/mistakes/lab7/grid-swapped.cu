// Sizes the grid as rows by columns, but takes the column from x.
#include "matmul.h"

__global__ void product(const float *a, const float *b, float *c, int m, int n, int k)
{
    int col = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    if (row >= m || col >= n)
        return;
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    dim3 grid((m + 15) / 16, (n + 15) / 16);
    product<<<grid, dim3(16, 16)>>>(a, b, c, m, n, k); // expect: unwritten-output
    return cudaGetLastError();
}
