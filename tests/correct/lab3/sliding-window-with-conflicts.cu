// Each thread slides a window over 8 outputs. Its bank conflicts are for lab 5 to teach.
#include "halo.h"
__device__ int mirror(int x, int w)
{
    if (w == 1)
        return 0;
    int p = 2 * (w - 1);
    x = abs(x) % p;
    return x < w ? x : p - x;
}
constexpr int B = 256, K = 8, T = B * K;
__global__ void filter(const float *src, float *dst, int w, int r)
{
    extern __shared__ float tile[];
    const float *row = src + (size_t)blockIdx.y * w;
    int x0 = blockIdx.x * T;
    for (int i = threadIdx.x; i < T + 2 * r; i += B)
        tile[i] = row[mirror(x0 + i - r, w)];
    __syncthreads();
    int o = threadIdx.x * K;
    float s = 0;
    for (int k = 0; k < 2 * r; k++)
        s += tile[o + k];
    for (int j = 0; j < K; j++) {
        s += tile[o + j + 2 * r];
        if (x0 + o + j < w)
            dst[(size_t)blockIdx.y * w + x0 + o + j] = s;
        s -= tile[o + j];
    }
}
cudaError_t row_filter(const float *src, float *dst, int w, int h, int r)
{
    filter<<<dim3((w + T - 1) / T, h), B, (T + 2 * r) * 4>>>(src, dst, w, r);
    return cudaGetLastError();
}
