// Lab 7. A block makes HIGH x WIDE outputs, and a thread ROWS x COLUMNS of them. Its columns come in
// runs of four, spread evenly over the tile.
//
// vary HIGH,WIDE,ROWS,COLUMNS: 128,128,8,8 128,128,8,8 64,64,8,8 64,128,8,8 128,64,8,8 256,128,8,8 128,128,16,4 128,128,16,8 128,128,8,4 64,64,4,4(banks)
// vary DEPTH: 8 16
// vary A_TILE: AS_IT_IS TRANSPOSED
// vary BUFFERS: 1 2
// vary GRID: COLUMNS_ON_X ROWS_ON_X FLAT
#include "matmul.h"

enum { AS_IT_IS, TRANSPOSED, COLUMNS_ON_X, ROWS_ON_X, FLAT };

constexpr int ACROSS = WIDE / COLUMNS, THREADS = HIGH / ROWS * ACROSS;
constexpr int A_PITCH = A_TILE == TRANSPOSED ? HIGH + 4 : DEPTH;
constexpr int A_FLOATS = A_PITCH * (A_TILE == TRANSPOSED ? DEPTH : HIGH);
constexpr int BUFFER_QUADS = (A_FLOATS + DEPTH * WIDE) / 4;
// Two buffers of the largest tiles would not fit.
constexpr int COPIES = BUFFERS * BUFFER_QUADS * 16 <= 49152 ? BUFFERS : 1;

HELPER __device__ float4 fetch(const float *RESTRICT from, int rows, int columns, int row, int column)
{
    float v[4] = {};
    if (row >= rows || column >= columns)
        return {};
    const INDEX at = (INDEX)row * columns + column;
    if (at % 4 == 0 && column + 3 < columns)
        return *(const float4 *)&from[at];
#pragma unroll
    for (int i = 0; i < 4; i++)
        if (column + i < columns)
            v[i] = from[at + i];
    return {v[0], v[1], v[2], v[3]};
}

__global__ void __launch_bounds__(THREADS)
    product(const float *RESTRICT a, const float *RESTRICT b, float *RESTRICT c, int m, int n, int k)
{
    SHARED_ARRAY(float4, buffers, COPIES * BUFFER_QUADS);
    const int across = BLOCKS_FOR(n, WIDE);
    const int top = HIGH * (GRID == FLAT ? blockIdx.x / across : GRID == ROWS_ON_X ? blockIdx.x : blockIdx.y);
    const int left = WIDE * (GRID == FLAT ? blockIdx.x % across : GRID == ROWS_ON_X ? blockIdx.y : blockIdx.x);
    const int x = threadIdx.x % ACROSS, y = threadIdx.x / ACROSS;
    float sums[ROWS][COLUMNS] = {};
    FOR(start, 0, k, DEPTH) {
        float4 *a_quads = buffers + start / DEPTH % COPIES * BUFFER_QUADS, *b_quads = a_quads + A_FLOATS / 4;
        float *a_tile = (float *)a_quads;
        FOR(i, threadIdx.x, HIGH * DEPTH / 4, THREADS) {
            const int row = i / (DEPTH / 4), column = i % (DEPTH / 4) * 4;
            const float4 v = fetch(a, m, k, top + row, start + column);
            float *to = a_tile + column * A_PITCH + row;
            if (A_TILE == TRANSPOSED)
                to[0] = v.x, to[A_PITCH] = v.y, to[2 * A_PITCH] = v.z, to[3 * A_PITCH] = v.w;
            else
                a_quads[i] = v;
        }
        FOR(i, threadIdx.x, DEPTH * WIDE / 4, THREADS)
            b_quads[i] = fetch(b, k, n, start + i / (WIDE / 4), left + i % (WIDE / 4) * 4);
        __syncthreads();
#pragma unroll
        for (int i = 0; i < DEPTH; i++) {
#pragma unroll
            for (int run = 0; run < COLUMNS / 4; run++) {
                const float4 v = b_quads[i * WIDE / 4 + run * ACROSS + x];
#pragma unroll
                for (int r = 0; r < ROWS; r++) {
                    const float u = A_TILE == TRANSPOSED ? a_tile[i * A_PITCH + y * ROWS + r]
                                                         : a_tile[(y + r * (HIGH / ROWS)) * A_PITCH + i];
                    float *sum = &sums[r][4 * run];
                    sum[0] += u * v.x, sum[1] += u * v.y, sum[2] += u * v.z, sum[3] += u * v.w;
                }
            }
        }
        if (COPIES == 1)
            __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
#pragma unroll
        for (int s = 0; s < COLUMNS; s++) {
            const int row = top + (A_TILE == TRANSPOSED ? y * ROWS + r : y + r * (HIGH / ROWS));
            const int column = left + 4 * (s / 4 * ACROSS + x) + s % 4;
            if (row < m && column < n)
                c[(INDEX)row * n + column] = sums[r][s];
        }
    }
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    const int across = BLOCKS_FOR(n, WIDE), down = BLOCKS_FOR(m, HIGH);
    const dim3 grid = GRID == FLAT ? dim3(across * down) : GRID == ROWS_ON_X ? dim3(down, across) : dim3(across, down);
    product<<<grid, THREADS, SHARED_BYTES(float4, COPIES * BUFFER_QUADS)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
