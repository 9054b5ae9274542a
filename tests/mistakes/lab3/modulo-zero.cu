// A row of width 1 has a period of 0.
// says: x % 0
#include "halo.h"

__device__ int mirror(int x, int w)
{
    int p = 2 * (w - 1);
    x = abs(x) % p; // expect: division-by-zero
    return x < w ? x : p - x;
}

__global__ void filter(const float *src, float *dst, int width, int radius)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= width)
        return;
    const float *row = src + (size_t)blockIdx.y * width;
    float s = 0;
    for (int k = -radius; k <= radius; k++)
        s += row[mirror(x + k, width)];
    dst[(size_t)blockIdx.y * width + x] = s;
}

cudaError_t row_filter(const float *src, float *dst, int width, int height, int radius)
{
    filter<<<dim3((width + 255) / 256, height), 256>>>(src, dst, width, radius);
    return cudaGetLastError();
}
