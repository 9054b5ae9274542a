// Lab 7, rung 2: a block walks along k, and keeps a tile of a and a tile of b in shared memory.
// Each global load now serves 32 products. But every product still takes two shared loads.
#include "matmul.h"

constexpr int TILE = 32;

__global__ void multiply_tiles(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;

    // A thread outside c stays, since it has values to fetch for the others.
    float sum = 0;
    for (int start = 0; start < k; start += TILE) {
        // Zeros beyond an edge add nothing, so the sum below needs no guard.
        a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
        b_tile[y][x] = start + y < k && column < n ? b[(start + y) * n + column] : 0;
        __syncthreads();

        for (int i = 0; i < TILE; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        // No warp may refill the tiles while another still reads them.
        __syncthreads();
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    const dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    multiply_tiles<<<grid, dim3(TILE, TILE)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
