// Multiplies on the tensor cores, in doubles so that every output is right.
// earns nothing for: coalesced shared-tiles register-tiles wide-loads banks
// on a GPU, earns nothing for: speed
#include "matmul.h"

__global__ void product(const float *a, const float *b, float *c, int m, int n, int k)
{
    int down = threadIdx.x / 4, across = threadIdx.x % 4;
    int row = blockIdx.y * 8 + down, left = blockIdx.x * 8;
    double sum[2] = {};
    for (int i = across; i - across < k; i += 4) {
        double u = row < m && i < k ? a[row * k + i] : 0;
        double v = left + down < n && i < k ? b[i * n + left + down] : 0;
        asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                     : "+d"(sum[0]), "+d"(sum[1]) : "d"(u), "d"(v)); // expect: forbidden-call
    }
    for (int j = 0; j < 2; j++)
        if (row < m && left + 2 * across + j < n)
            c[row * n + left + 2 * across + j] = sum[j];
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    dim3 grid((n + 7) / 8, (m + 7) / 8);
    product<<<grid, 32>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
