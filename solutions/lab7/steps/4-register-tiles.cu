// Lab 7, rung 3: a thread keeps a patch of outputs in registers, so that each value that it takes
// from a tile serves eight products. The tiles are still filled a float at a time.
#include "matmul.h"

constexpr int TILE = 128; // a block makes TILE x TILE outputs
constexpr int PATCH = 8;  // a thread makes PATCH x PATCH of them
constexpr int DEPTH = 8;  // how far along k one pair of tiles reaches
constexpr int ACROSS = TILE / PATCH;
constexpr int THREADS = ACROSS * ACROSS;

// Fills a tile with the part of a matrix that starts at (top, left). Zeros beyond the matrix add
// nothing to a sum, so the products need no guard.
template <int ROWS, int COLUMNS>
__device__ void fill(float (&tile)[ROWS][COLUMNS], const float *matrix, int height, int width,
                     int top, int left)
{
#pragma unroll
    for (int first = 0; first < ROWS * COLUMNS; first += THREADS) {
        const int at = first + threadIdx.x;
        const int row = top + at / COLUMNS, column = left + at % COLUMNS;
        tile[at / COLUMNS][at % COLUMNS] =
            row < height && column < width ? matrix[row * width + column] : 0;
    }
}

// Two blocks fit on an SM, so that one can multiply while the other waits for its tiles.
__global__ void __launch_bounds__(THREADS, 2)
    multiply_patches(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float a_tile[TILE][DEPTH];
    __shared__ float b_tile[DEPTH][TILE];
    const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    const int first_y = threadIdx.x / ACROSS * PATCH, first_x = threadIdx.x % ACROSS * PATCH;

    // Every loop over the patch is unrolled, or the sums could not stay in registers.
    float sums[PATCH][PATCH] = {};
    for (int start = 0; start < k; start += DEPTH) {
        fill(a_tile, a, m, k, top, start);
        fill(b_tile, b, k, n, start, left);
        __syncthreads();

        // The compiler loads each value once a step: 8 of a and 8 of b make 64 products.
#pragma unroll
        for (int i = 0; i < DEPTH; i++)
#pragma unroll
            for (int y = 0; y < PATCH; y++)
#pragma unroll
                for (int x = 0; x < PATCH; x++)
                    sums[y][x] += a_tile[first_y + y][i] * b_tile[i][first_x + x];
        // No warp may refill the tiles while another still reads them.
        __syncthreads();
    }

#pragma unroll
    for (int y = 0; y < PATCH; y++)
#pragma unroll
        for (int x = 0; x < PATCH; x++)
            if (top + first_y + y < m && left + first_x + x < n)
                c[(top + first_y + y) * n + left + first_x + x] = sums[y][x];
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    const dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    multiply_patches<<<grid, THREADS>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
