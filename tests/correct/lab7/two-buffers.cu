// Keeps a's tile transposed and padded, gives each warp a part of its own, and fetches the next
// tiles into registers while it multiplies. Two buffers leave one barrier a step. Where the
// tiles divide a size, the grid has spare blocks.
#include "matmul.h"

#define BM 128
#define BN 128
#define BK 8

template <bool ALIGNED>
static __device__ float4 get(const float *p, int rows, int cols, int r, int c)
{
    float4 v = {0, 0, 0, 0};
    p += (size_t)r * cols + c;
    if (ALIGNED) {
        if (r < rows && c < cols) v = __ldg((const float4 *)p);
    } else if (r < rows) {
        if (c < cols) v.x = p[0];
        if (c + 1 < cols) v.y = p[1];
        if (c + 2 < cols) v.z = p[2];
        if (c + 3 < cols) v.w = p[3];
    }
    return v;
}

template <bool ALIGNED>
__global__ __launch_bounds__(256, 2) void sgemm(int M, int N, int K, const float *A, const float *B, float *C)
{
    __shared__ __align__(16) float As[2][BK][BM + 4];
    __shared__ float4 Bs[2][BK][BN / 4];
    const int tid = threadIdx.x, warp = tid >> 5, lane = tid & 31;
    const int m0 = blockIdx.x * BM, n0 = blockIdx.y * BN;
    const int r0 = (warp >> 1) * 32 + (lane >> 3) * 4, c0 = (warp & 1) * 16 + (lane & 7);
    float acc[8][8] = {};
    float4 na = get<ALIGNED>(A, M, K, m0 + tid / 2, tid % 2 * 4);
    float4 nb = get<ALIGNED>(B, K, N, warp, n0 + lane * 4);
    for (int k0 = 0, s = 0; k0 < K; k0 += BK, s ^= 1) {
        As[s][tid % 2 * 4 + 0][tid / 2] = na.x;
        As[s][tid % 2 * 4 + 1][tid / 2] = na.y;
        As[s][tid % 2 * 4 + 2][tid / 2] = na.z;
        As[s][tid % 2 * 4 + 3][tid / 2] = na.w;
        Bs[s][warp][lane] = nb;
        __syncthreads();
        na = get<ALIGNED>(A, M, K, m0 + tid / 2, k0 + BK + tid % 2 * 4);
        nb = get<ALIGNED>(B, K, N, k0 + BK + warp, n0 + lane * 4);
#pragma unroll
        for (int kk = 0; kk < BK; kk++) {
            float4 a0 = *(float4 *)&As[s][kk][r0], a1 = *(float4 *)&As[s][kk][r0 + 16];
            float4 b0 = Bs[s][kk][c0], b1 = Bs[s][kk][c0 + 8];
            float ra[8] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
            float rb[8] = {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w};
#pragma unroll
            for (int e = 0; e < 64; e++)
                acc[e / 8][e % 8] = fmaf(ra[e / 8], rb[e % 8], acc[e / 8][e % 8]);
        }
    }
#pragma unroll
    for (int e = 0; e < 64; e += ALIGNED ? 4 : 1) {
        const int i = e / 8, j = e % 8;
        const int r = m0 + r0 + i / 4 * 16 + i % 4, c = n0 + c0 * 4 + j / 4 * 32 + j % 4;
        if (r >= M || c >= N)
            continue;
        if constexpr (ALIGNED)
            *(float4 *)&C[(size_t)r * N + c] = {acc[i][j], acc[i][j + 1], acc[i][j + 2], acc[i][j + 3]};
        else
            C[(size_t)r * N + c] = acc[i][j];
    }
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    auto kernel = (n | k) & 3 ? sgemm<false> : sgemm<true>;
    kernel<<<dim3(m / BM + 1, n / BN + 1), 256>>>(m, n, k, a, b, c);
    return cudaPeekAtLastError();
}
