// Odd and even lanes load apart, so the card serves each load as one whole warp.
// loses only: records
// at least: 65
// says: Every second lane is idle
#include "banks.h"

template <class T, int PAD, bool SWZ>
__global__ void tr(const T *__restrict__ src, T *__restrict__ dst, int width, int height)
{
    __shared__ T tile[32][32 + PAD];
    auto col = [](int r, int c) { return SWZ ? c ^ r : c; };
    size_t x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8)
        if (x < width && y + j < height)
            tile[threadIdx.y + j][col(threadIdx.y + j, threadIdx.x)] = src[(y + j) * width + x];
    __syncthreads();
    x = blockIdx.y * 32 + threadIdx.x;
    y = blockIdx.x * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8)
        if (x < height && y + j < width)
            dst[(y + j) * height + x] = tile[threadIdx.x][col(threadIdx.x, threadIdx.y + j)];
}

cudaError_t transpose(const float *src, float *dst, int width, int height)
{
    tr<float, 1, false>
        <<<dim3((width + 31) / 32, (height + 31) / 32), dim3(32, 8)>>>(src, dst, width, height);
    return cudaGetLastError();
}

constexpr int RECORDS = 256;

__global__ void combine(const double *in, double *out, int n)
{
    __shared__ double s[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    if (i < 4 * n)
        s[t] = in[i];
    __syncthreads();
    if (i < 4 * n)
        out[i] = t & 1 ? s[t - 1] - s[t] : s[t] + s[t + 1]; // expect: bank-conflict
}
cudaError_t records(const double *in, double *out, int n)
{
    combine<<<(4 * n + 255) / 256, 256>>>(in, out, n);
    return cudaGetLastError();
}

cudaError_t transpose_wide(const float4 *src, float4 *dst, int width, int height)
{
    tr<float4, 0, true>
        <<<dim3((width + 31) / 32, (height + 31) / 32), dim3(32, 8)>>>(src, dst, width, height);
    return cudaGetLastError();
}
