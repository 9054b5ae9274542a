// The loop over a piece has no #pragma unroll. ptxas unrolls it, and joins the loads from the tile
// of a across its rounds. The block's corner comes through shared memory too, by narrow loads.
#include "matmul.h"

enum { TALL = 8, WIDE = 4, DEEP = 8, ROWS = 16 * TALL, COLUMNS = 32 * WIDE };

__device__ float4 four(const float *matrix, int row, int column, int rows, int columns)
{
    const float *at = matrix + (size_t)row * columns + column;
    if (row >= rows || column >= columns)
        return {};
    if ((size_t)at % 16 == 0 && column + 3 < columns)
        return *(const float4 *)at;
    return {at[0], column + 1 < columns ? at[1] : 0, column + 2 < columns ? at[2] : 0, column + 3 < columns ? at[3] : 0};
}

__global__ void __launch_bounds__(512) product(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ __align__(16) float sa[ROWS][DEEP], sb[DEEP][COLUMNS];
    __shared__ int top_of_block;
    const int t = threadIdx.x, x = t % 32, y = t / 32;
    if (t == 0)
        top_of_block = ROWS * blockIdx.y;
    __syncthreads();
    const int top = top_of_block, left = COLUMNS * blockIdx.x;
    float patch[TALL][WIDE] = {};
    for (int from = 0; from < k; from += DEEP) {
        if (t < 256)
            *(float4 *)&sa[t / 2][t % 2 * 4] = four(a, top + t / 2, from + t % 2 * 4, m, k);
        else
            *(float4 *)&sb[y - 8][x * 4] = four(b, from + y - 8, left + x * 4, k, n);
        __syncthreads();
        for (int i = 0; i < DEEP; i++)
            for (int r = 0; r < TALL; r++)
                for (int s = 0; s < WIDE; s++)
                    patch[r][s] += sa[y * TALL + r][i] * sb[i][x * WIDE + s];
        __syncthreads();
    }
    for (int r = 0; r < TALL; r++)
        for (int s = 0; s < WIDE; s++) {
            const int row = top + y * TALL + r, column = left + x * WIDE + s;
            if (row < m && column < n)
                c[(size_t)row * n + column] = patch[r][s];
        }
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    product<<<dim3((n + COLUMNS - 1) / COLUMNS, (m + ROWS - 1) / ROWS), 512>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
