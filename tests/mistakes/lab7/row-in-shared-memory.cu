// Keeps a whole row of a in shared memory, which a long row outgrows.
#include "matmul.h"

__global__ void product(const float *a, const float *b, float *c, int n, int k)
{
    extern __shared__ float row[];
    for (int i = threadIdx.x; i < k; i += 64)
        row[i] = a[blockIdx.y * k + i];
    __syncthreads();
    int col = blockIdx.x * 64 + threadIdx.x;
    if (col >= n)
        return;
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += row[i] * b[i * n + col];
    c[blockIdx.y * n + col] = sum;
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    product<<<dim3((n + 63) / 64, m), 64, 4 * k>>>(a, b, c, n, k); // expect: launch-shared-size
    return cudaGetLastError();
}
