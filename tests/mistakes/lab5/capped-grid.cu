// The grid of records stops at 12000 blocks.
// loses only: records
#include "banks.h"

constexpr int TILE = 32;
constexpr int BLOCK_ROWS = 8;
constexpr int RECORDS = 256;
constexpr int FIELDS = 4;

__global__ void transpose_padded(const float *src, float *dst, int width, int height)
{
    __shared__ float tile[TILE][TILE + 1];
    const int lane = threadIdx.x;
    const int left = blockIdx.x * TILE;
    const int top = blockIdx.y * TILE;

    for (int row = threadIdx.y; row < TILE; row += blockDim.y)
        if (left + lane < width && top + row < height)
            tile[row][lane] = src[(top + row) * width + left + lane];
    __syncthreads();

    for (int column = threadIdx.y; column < TILE; column += blockDim.y)
        if (left + column < width && top + lane < height)
            dst[(left + column) * height + top + lane] = tile[lane][column];
}

__global__ void combine_records(const double *in, double *out, int n)
{
    constexpr int ROW = 16;
    __shared__ double tile[RECORDS * FIELDS / ROW][ROW + 1];
    const int t = threadIdx.x;
    const int first = blockIdx.x * RECORDS * FIELDS;
    const int count = min(RECORDS * FIELDS, n * FIELDS - first);

    for (int i = t; i < count; i += RECORDS)
        tile[i / ROW][i % ROW] = in[first + i];
    __syncthreads();

    if (t * FIELDS < count) {
        double *record = &tile[t * FIELDS / ROW][t * FIELDS % ROW];
        const double a = record[0], b = record[1], c = record[2], d = record[3];
        record[0] = a + b;
        record[1] = a - b;
        record[2] = c + d;
        record[3] = c - d;
    }
    __syncthreads();

    for (int i = t; i < count; i += RECORDS)
        out[first + i] = tile[i / ROW][i % ROW];
}

__global__ void transpose_swizzled(const float4 *src, float4 *dst, int width, int height)
{
    __shared__ float4 tile[TILE][TILE];
    const int lane = threadIdx.x;
    const int left = blockIdx.x * TILE;
    const int top = blockIdx.y * TILE;

    for (int row = threadIdx.y; row < TILE; row += blockDim.y)
        if (left + lane < width && top + row < height)
            tile[row][lane ^ row] = src[(top + row) * width + left + lane];
    __syncthreads();

    for (int column = threadIdx.y; column < TILE; column += blockDim.y)
        if (left + column < width && top + lane < height)
            dst[(left + column) * height + top + lane] = tile[lane][column ^ lane];
}

static dim3 tiles_over(int width, int height)
{
    return dim3((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
}

cudaError_t transpose(const float *src, float *dst, int width, int height)
{
    const dim3 block(TILE, BLOCK_ROWS);
    transpose_padded<<<tiles_over(width, height), block>>>(src, dst, width, height);
    return cudaGetLastError();
}

cudaError_t records(const double *in, double *out, int n)
{
    combine_records<<<min((n + RECORDS - 1) / RECORDS, 12000), RECORDS>>>(in, out, n); // expect: unwritten-output
    return cudaGetLastError();
}

cudaError_t transpose_wide(const float4 *src, float4 *dst, int width, int height)
{
    const dim3 block(TILE, BLOCK_ROWS);
    transpose_swizzled<<<tiles_over(width, height), block>>>(src, dst, width, height);
    return cudaGetLastError();
}
