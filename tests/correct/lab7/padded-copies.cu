// The kernel has no guards at all. For ragged sizes the host copies the matrices into padded ones.
// A fixed number of small blocks share out the tiles.
#include "matmul.h"

#define TRY(call) do { cudaError_t e = (call); if (e != cudaSuccess) return e; } while (0)

__global__ void whole_tiles(const float4 *a, const float4 *b, float4 *c, unsigned m, unsigned n, unsigned k)
{
    __shared__ float4 left[64 * 4], right[16 * 16];
    const unsigned t = threadIdx.x, tx = t & 7, ty = t >> 3;
    for (unsigned tile = blockIdx.x; tile < m / 64 * (n / 64); tile += gridDim.x) {
        const unsigned row = tile / (n / 64) * 64, quad = tile % (n / 64) * 16;
        float out[8][8] = {{0}};
        for (unsigned at = 0; at != k; at += 16) {
            __syncthreads();
            for (unsigned part = 0; part < 4; part++) {
                const unsigned i = 64 * part + t;
                left[i] = a[(row + i / 4) * (k / 4) + at / 4 + i % 4];
                right[i] = b[(at + i / 16) * (n / 4) + quad + i % 16];
            }
            __syncthreads();
#pragma unroll
            for (unsigned d = 0; d < 16; d++) {
                const float4 p = right[16 * d + tx], q = right[16 * d + tx + 8];
#pragma unroll
                for (unsigned r = 0; r < 8; r++) {
                    const float s = ((const float *)left)[16 * ty + 128 * r + d];
                    out[r][0] += s * p.x; out[r][1] += s * p.y; out[r][2] += s * p.z; out[r][3] += s * p.w;
                    out[r][4] += s * q.x; out[r][5] += s * q.y; out[r][6] += s * q.z; out[r][7] += s * q.w;
                }
            }
        }
#pragma unroll
        for (unsigned r = 0; r < 8; r++) {
            float4 *to = c + (row + ty + 8 * r) * (n / 4) + quad + tx;
            to[0] = make_float4(out[r][0], out[r][1], out[r][2], out[r][3]);
            to[8] = make_float4(out[r][4], out[r][5], out[r][6], out[r][7]);
        }
    }
}

static cudaError_t launch(const float *a, const float *b, float *c, int m, int n, int k)
{
    int sms;
    TRY(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    whole_tiles<<<32 * sms, 64>>>((const float4 *)a, (const float4 *)b, (float4 *)c, m, n, k);
    return cudaGetLastError();
}

static cudaError_t pad(float **to, size_t to_rows, size_t to_cols, const float *from, size_t rows, size_t cols)
{
    TRY(cudaMalloc(to, 4 * to_rows * to_cols));
    TRY(cudaMemset(*to, 0, 4 * to_rows * to_cols));
    return cudaMemcpy2D(*to, 4 * to_cols, from, 4 * cols, 4 * cols, rows, cudaMemcpyDeviceToDevice);
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    const size_t M = (m + 63) & ~63, N = (n + 63) & ~63, K = (k + 15) & ~15;
    if (M == m && N == n && K == k)
        return launch(a, b, c, m, n, k);
    float *A, *B, *C;
    TRY(pad(&A, M, K, a, m, k));
    TRY(pad(&B, K, N, b, k, n));
    TRY(cudaMalloc(&C, 4 * M * N));
    TRY(launch(A, B, C, M, N, K));
    TRY(cudaMemcpy2D(c, 4 * (size_t)n, C, 4 * N, 4 * (size_t)n, m, cudaMemcpyDeviceToDevice));
    TRY(cudaFree(A));
    TRY(cudaFree(B));
    return cudaFree(C);
}
