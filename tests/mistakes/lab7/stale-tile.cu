// Skips the loads beyond k, so the last tiles still hold values of those before.
#include "matmul.h"

__global__ void product(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float as[16][16], bs[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
    float sum = 0;
    for (int t = 0; t < k; t += 16) {
        if (row < m && t + x < k)
            as[y][x] = a[row * k + t + x];
        if (t + y < k && col < n)
            bs[y][x] = b[(t + y) * n + col];
        __syncthreads();
        for (int i = 0; i < 16; i++)
            sum += as[y][i] * bs[i][x]; // expect: uninitialized-shared
        __syncthreads();
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    dim3 grid((n + 15) / 16, (m + 15) / 16);
    product<<<grid, dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
