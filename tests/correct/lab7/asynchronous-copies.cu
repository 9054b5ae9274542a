// Three stages of dynamic shared memory, filled by asynchronous copies. Tiles are 64 x 128, and a
// thread's rows are interleaved with its neighbours'.
#include <cuda_pipeline.h>

#include "matmul.h"

namespace {

constexpr int kRows = 64, kCols = 128, kDepth = 16, kStages = 3, kThreads = 128;

struct Matrix {
    const float *data;
    int rows, cols;
};

struct Stage {
    float4 a[kRows][kDepth / 4];
    float4 b[kDepth][kCols / 4];
};

__device__ void request(float4 *slot, Matrix from, int row, int col)
{
    const bool inside = row < from.rows && col < from.cols;
    if (inside && from.cols % 4 == 0) {
        __pipeline_memcpy_async(slot, from.data + row * from.cols + col, sizeof *slot);
    } else if (!inside) {
        *slot = float4{};
    } else {
        float *words = &slot->x;
        for (int i = 0; i < 4; i++) {
            if (col + i < from.cols)
                __pipeline_memcpy_async(words + i, from.data + row * from.cols + col + i, 4);
            else
                words[i] = 0.0f;
        }
    }
}

__device__ void add_scaled(float4 &sum, float scale, float4 v)
{
    sum.x += scale * v.x, sum.y += scale * v.y, sum.z += scale * v.z, sum.w += scale * v.w;
}

__global__ void pipelined(Matrix a, Matrix b, float *c)
{
    extern __shared__ Stage stages[];
    const int x = threadIdx.x, y = threadIdx.y, id = y * 16 + x;
    const int row0 = blockIdx.y * kRows, col0 = blockIdx.x * kCols;
    const int steps = (a.cols + kDepth - 1) / kDepth;
    auto start = [&](int step) {
        Stage &stage = stages[step % kStages];
        if (step < steps) {
            for (int i = id; i < kRows * 4; i += kThreads)
                request(&stage.a[i / 4][i % 4], a, row0 + i / 4, step * kDepth + i % 4 * 4);
            for (int i = id; i < kDepth * 32; i += kThreads)
                request(&stage.b[i / 32][i % 32], b, step * kDepth + i / 32, col0 + i % 32 * 4);
        }
        __pipeline_commit();
    };

    float4 sum[8][2] = {};
    start(0);
    start(1);
    for (int step = 0; step < steps; step++) {
        __pipeline_wait_prior(1);
        __syncthreads();
        start(step + 2);
        const Stage &stage = stages[step % kStages];
#pragma unroll
        for (int q = 0; q < kDepth / 4; q++) {
#pragma unroll
            for (int r = 0; r < 8; r++) {
                const float4 four = stage.a[8 * r + y][q];
#pragma unroll
                for (int h = 0; h < 2; h++) {
                    add_scaled(sum[r][h], four.x, stage.b[4 * q + 0][16 * h + x]);
                    add_scaled(sum[r][h], four.y, stage.b[4 * q + 1][16 * h + x]);
                    add_scaled(sum[r][h], four.z, stage.b[4 * q + 2][16 * h + x]);
                    add_scaled(sum[r][h], four.w, stage.b[4 * q + 3][16 * h + x]);
                }
            }
        }
    }
#pragma unroll
    for (int r = 0; r < 8; r++) {
#pragma unroll
        for (int h = 0; h < 2; h++) {
            const int row = row0 + 8 * r + y, col = col0 + 64 * h + 4 * x;
            const int left = row < a.rows ? b.cols - col : 0;
            float *out = c + (long long)row * b.cols + col;
            if (left > 0) out[0] = sum[r][h].x;
            if (left > 1) out[1] = sum[r][h].y;
            if (left > 2) out[2] = sum[r][h].z;
            if (left > 3) out[3] = sum[r][h].w;
        }
    }
}

} // namespace

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    const dim3 blocks((n + kCols - 1) / kCols, (m + kRows - 1) / kRows);
    pipelined<<<blocks, dim3(16, 8), kStages * sizeof(Stage)>>>({a, m, k}, {b, k, n}, c);
    return cudaGetLastError();
}
