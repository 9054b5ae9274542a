// Fills its tiles a float at a time, which takes four times the requests.
// loses only: wide-loads banks
#include "matmul.h"

__global__ void product(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ __align__(16) float as[64][16], bs[16][64];
    int t = threadIdx.x, x = t % 16 * 4, y = t / 16 * 4;
    int top = blockIdx.y * 64, left = blockIdx.x * 64;
    float sum[4][4] = {};
    for (int s = 0; s < k; s += 16) {
        for (int i = t; i < 1024; i += 256) {
            int ar = top + i / 16, ac = s + i % 16, br = s + i / 64, bc = left + i % 64;
            as[i / 16][i % 16] = ar < m && ac < k ? a[ar * k + ac] : 0; // expect either: narrow-loads
            bs[i / 64][i % 64] = br < k && bc < n ? b[br * n + bc] : 0; // expect either: narrow-loads
        }
        __syncthreads();
#pragma unroll
        for (int i = 0; i < 16; i++)
            for (int r = 0; r < 4; r++)
                for (int q = 0; q < 4; q++)
                    sum[r][q] += as[y + r][i] * bs[i][x + q];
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
