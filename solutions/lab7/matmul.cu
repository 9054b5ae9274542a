// Lab 7, the model answer. A block keeps tiles of a and b in shared memory, and a thread keeps a
// patch of c in registers. The files in steps/ lead here one idea at a time.
#include "matmul.h"

constexpr int TILE = 128; // a block makes TILE x TILE outputs
constexpr int PATCH = 8;  // a thread makes PATCH x PATCH of them
constexpr int DEPTH = 8;  // how far along k one pair of tiles reaches
constexpr int ACROSS = TILE / PATCH;
constexpr int THREADS = ACROSS * ACROSS;

// Four neighbours in a row, from a column that is a multiple of 4. Zeros beyond the matrix add
// nothing to a sum, so the products need no guard.
__device__ float4 load_four(const float *matrix, int height, int width, int row, int column)
{
    if (row >= height || column >= width)
        return make_float4(0, 0, 0, 0);
    // Only with such a width is every row aligned to 16 bytes, and no group of four cut short.
    const float *from = matrix + row * width + column;
    if (width % 4 == 0)
        return *reinterpret_cast<const float4 *>(from);
    const int rest = width - column;
    return make_float4(from[0], rest > 1 ? from[1] : 0, rest > 2 ? from[2] : 0,
                       rest > 3 ? from[3] : 0);
}

__device__ void store_four(float *matrix, int height, int width, int row, int column,
                           const float *values)
{
    if (row >= height || column >= width)
        return;
    float *to = matrix + row * width + column;
    if (width % 4 == 0) {
        *reinterpret_cast<float4 *>(to) = make_float4(values[0], values[1], values[2], values[3]);
        return;
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
        if (column + i < width)
            to[i] = values[i];
}

// Fills a tile with the part of a matrix that starts at (top, left).
template <int ROWS, int COLUMNS>
__device__ void fill(float (&tile)[ROWS][COLUMNS], const float *matrix, int height, int width,
                     int top, int left)
{
#pragma unroll
    for (int first = 0; first < ROWS * COLUMNS; first += 4 * THREADS) {
        const int at = first + 4 * threadIdx.x, y = at / COLUMNS, x = at % COLUMNS;
        *reinterpret_cast<float4 *>(&tile[y][x]) =
            load_four(matrix, height, width, top + y, left + x);
    }
}

// Which of the tile's columns is column x of this thread's patch. The patch has two runs of four,
// half a tile apart. Neighbouring lanes thus read neighbouring 16-byte pieces of b_tile, and the
// eight lanes that are served together cover each bank once.
__device__ int column_of(int x)
{
    return x / 4 * (TILE / 2) + threadIdx.x % ACROSS * 4 + x % 4;
}

// Two blocks fit on an SM, so that one can multiply while the other waits for its tiles.
__global__ void __launch_bounds__(THREADS, 2)
    multiply_patches(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ __align__(16) float a_tile[TILE][DEPTH];
    __shared__ __align__(16) float b_tile[DEPTH][TILE];
    const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    const int first_y = threadIdx.x / ACROSS * PATCH;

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
                    sums[y][x] += a_tile[first_y + y][i] * b_tile[i][column_of(x)];
        // No warp may refill the tiles while another still reads them.
        __syncthreads();
    }

#pragma unroll
    for (int y = 0; y < PATCH; y++)
#pragma unroll
        for (int x = 0; x < PATCH; x += 4)
            store_four(c, m, n, top + first_y + y, left + column_of(x), &sums[y][x]);
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    const dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    multiply_patches<<<grid, THREADS>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

// A warp makes 32 neighbouring outputs of one row, a lane each, straight from global memory. Each
// row of b starts a sector. How many sectors do its load requests add up to, for k = 100? A sector
// counts each time that it is asked for.
// Q1: 500

// Each block makes 64 x 32 outputs, and loads every value that it needs once. How many values do
// all blocks load for m = n = 256 and k = 50?
// Q2: 153600

// A thread keeps 8 x 4 outputs in registers. How many values must it load from the shared tiles for
// k = 96?
// Q3: 1152

// With float s[], each lane of a warp reads the float4 that starts at s[8 * lane]. How many
// wavefronts do 12 such reads take?
// Q4: 96

// How many blocks does your multiply start for m = 300, n = 200 and k = 4?
// Q5: 6

// Shared tiles cut the load sectors to a tenth or less, but the time by far less. Why? And why do
// register tiles then gain so much?
// Q6: Most of the loads that tiles remove were hits in L1, which is the same memory as shared
// memory. With an output a thread, each product still takes two values from it, so the limit stays
// where it was. A patch of 8 x 8 takes a quarter of a value a product, and most instructions are
// then multiply-adds. What is left is mainly the wait for the next tiles.
