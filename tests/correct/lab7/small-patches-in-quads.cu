// Patches of only 4 x 4, but the lanes stand in squares of 2 x 2, which halves the wavefronts of
// both wide loads. It adds into a cleared c, and the ragged edges go to a second kernel.
#include <cooperative_groups.h>

#include "matmul.h"

__global__ void __launch_bounds__(512) inner(const float *a, const float *b, float *c, int n, int k, int whole_k)
{
    auto block = cooperative_groups::this_thread_block();
    __shared__ float4 sa[64][9], sb[32][32];
    const int t = block.thread_rank(), lane = t % 32, warp = t / 32;
    const int gx = warp % 4 * 8 + lane / 4 % 4 * 2 + lane % 2;
    const int gy = warp / 4 * 4 + lane / 16 * 2 + lane / 2 % 2;
    const int top = 64 * blockIdx.y, left = 128 * blockIdx.x;
    float patch[4][4] = {};
    for (int from = 0; from < whole_k; from += 32) {
        sa[t / 8][t % 8] = *(const float4 *)(a + (top + t / 8) * k + from + t % 8 * 4);
        for (int row = warp; row < 32; row += 16)
            sb[row][lane] = *(const float4 *)(b + (from + row) * n + left + 4 * lane);
        block.sync();
#pragma unroll
        for (int i = 0; i < 32; i++) {
            const float4 v = sb[i][gx];
#pragma unroll
            for (int r = 0; r < 4; r++) {
                const float u = (&sa[gy + 16 * r][i / 4].x)[i % 4];
                patch[r][0] += u * v.x, patch[r][1] += u * v.y, patch[r][2] += u * v.z, patch[r][3] += u * v.w;
            }
        }
        block.sync();
    }
    for (int r = 0; r < 4; r++)
        *(float4 *)(c + (top + gy + 16 * r) * n + left + 4 * gx) = {patch[r][0], patch[r][1], patch[r][2], patch[r][3]};
}

// Adds whatever products the first kernel left out.
__global__ void rest(const float *a, const float *b, float *c, int m, int n, int k, int3 done)
{
    const int column = blockIdx.x * 64 + threadIdx.x, row = blockIdx.y * 2 + threadIdx.y;
    if (row >= m || column >= n)
        return;
    float sum = 0;
    for (int i = row < done.x && column < done.y ? done.z : 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] += sum;
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    int3 done = {m / 64 * 64, n / 128 * 128, k / 32 * 32};
    if (n % 4 || k % 4 || !done.x || !done.y)
        done = {0, 0, 0};
    cudaMemsetAsync(c, 0, sizeof(float) * m * n);
    if (done.z)
        inner<<<dim3(done.y / 128, done.x / 64), 512>>>(a, b, c, n, k, done.z);
    if (done.x < m || done.y < n || done.z < k)
        rest<<<dim3((n + 63) / 64, (m + 1) / 2), dim3(64, 2)>>>(a, b, c, m, n, k, done);
    return cudaGetLastError();
}
