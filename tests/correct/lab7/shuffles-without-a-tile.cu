// It has no shared memory: a warp makes 64 x 64 outputs, keeps its pieces of a and b in its lanes'
// registers, and passes them round by shuffles. A plain kernel takes the sizes that do not fit.
#include "matmul.h"

__global__ void __launch_bounds__(32) by_warp(const float *a, const float *b, float *c, int n, int k)
{
    const int lane = threadIdx.x, down = lane / 4, across = lane % 4;
    a += (size_t)blockIdx.y * 64 * k;
    b += blockIdx.x * 64;
    float sum[8][16] = {};
    for (int base = 0; base < k; base += 8) {
        // Lane 2r + h has half h of rows r, r + 16, ... of a. Lane 4i + q has a quarter of b's row i.
        float4 mine_a[4], mine_b[4];
#pragma unroll
        for (int j = 0; j < 4; j++) {
            mine_a[j] = *(const float4 *)&a[(16 * j + lane / 2) * k + base + lane % 2 * 4];
            mine_b[j] = *(const float4 *)&b[(size_t)(base + down) * n + 16 * j + 4 * across];
        }
#pragma unroll
        for (int i = 0; i < 8; i++) {
            float u[8], v[16];
#pragma unroll
            for (int r = 0; r < 8; r++)
                u[r] = __shfl_sync(~0u, (&mine_a[r / 2].x)[i % 4], 2 * (r % 2 * 8 + down) + i / 4);
#pragma unroll
            for (int s = 0; s < 16; s++)
                v[s] = __shfl_sync(~0u, (&mine_b[s / 4].x)[s % 4], 4 * i + across);
#pragma unroll
            for (int e = 0; e < 128; e++)
                sum[e / 16][e % 16] += u[e / 16] * v[e % 16];
        }
    }
    c += ((size_t)blockIdx.y * 64 + down) * n + blockIdx.x * 64 + 4 * across;
#pragma unroll
    for (int e = 0; e < 128; e++)
        c[(size_t)(e / 16 * 8) * n + e % 16 / 4 * 16 + e % 4] = sum[e / 16][e % 16];
}

__global__ void by_thread(const float *a, const float *b, float *c, int m, int n, int k)
{
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= m * n)
        return;
    double sum = 0;
    for (int i = k - 1; i >= 0; i--)
        sum += (double)a[at / n * k + i] * b[i * n + at % n];
    c[at] = (float)sum;
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    if (m % 64 || n % 64 || k % 8)
        by_thread<<<(m * n + 127) / 128, 128>>>(a, b, c, m, n, k);
    else
        by_warp<<<dim3(n / 64, m / 64), 32>>>(a, b, c, n, k);
    return cudaGetLastError();
}
