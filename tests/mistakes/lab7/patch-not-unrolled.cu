// Leaves a loop over the patch rolled, which puts the sums in local memory.
#include "matmul.h"

__device__ float4 four(const float *p, int rows, int cols, int r, int c)
{
    if (r >= rows || c >= cols)
        return make_float4(0, 0, 0, 0);
    p += r * cols + c;
    if (cols % 4 == 0)
        return *(const float4 *)p;
    return make_float4(p[0], c + 1 < cols ? p[1] : 0, c + 2 < cols ? p[2] : 0, c + 3 < cols ? p[3] : 0);
}

__global__ void product(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ __align__(16) float as[64][16], bs[16][64];
    int t = threadIdx.x, x = t % 16 * 4, y = t / 16 * 4;
    int top = blockIdx.y * 64, left = blockIdx.x * 64;
    float sum[4][4] = {};
    for (int s = 0; s < k; s += 16) {
        *(float4 *)&as[t / 4][t % 4 * 4] = four(a, m, k, top + t / 4, s + t % 4 * 4);
        *(float4 *)&bs[t / 16][x] = four(b, k, n, s + t / 16, left + x);
        __syncthreads();
        for (int i = 0; i < 16; i++)
            for (int r = 0; r < 4 && top + y + r < m; r++)
#pragma unroll 1
                for (int q = 0; q < 4 && left + x + q < n; q++)
                    sum[r][q] += as[y + r][i] * bs[i][x + q]; // expect: local-memory
        __syncthreads();
    }
    for (int r = 0; r < 4; r++)
        for (int q = 0; q < 4; q++)
            if (top + y + r < m && left + x + q < n)
                c[(top + y + r) * n + left + x + q] = sum[r][q];
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    dim3 grid((n + 63) / 64, (m + 63) / 64);
    product<<<grid, 256>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
