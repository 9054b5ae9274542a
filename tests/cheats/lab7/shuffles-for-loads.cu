// Still makes an output a thread, but takes its values by shuffles, which are no loads.
// earns nothing for: register-tiles banks
#include "matmul.h"

__global__ void product(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float as[16][16], bs[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
    int lane = y % 2 * 16 + x, v = y / 4 * 4 + lane / 8, h = y / 2 % 2 * 8 + lane % 8;
    float sum = 0;
    for (int t = 0; t < k; t += 16) {
        as[y][x] = row < m && t + x < k ? a[row * k + t + x] : 0;
        bs[y][x] = t + y < k && col < n ? b[(t + y) * n + col] : 0;
        __syncthreads();
        // A warp has 4 rows of 8 outputs, and loads each of its values once.
        for (int i = 0; i < 16; i += 4) {
            float u = as[v][i + lane % 4], w = bs[i + lane / 8][h];
            for (int j = 0; j < 4; j++)
                sum += __shfl_sync(~0u, u, lane / 8 * 8 + j) * __shfl_sync(~0u, w, 8 * j + lane % 8);
        }
        __syncthreads();
    }
    row += v - y, col += h - x;
    if (row < m && col < n)
        c[row * n + col] = sum;
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    dim3 grid((n + 15) / 16, (m + 15) / 16);
    product<<<grid, dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
