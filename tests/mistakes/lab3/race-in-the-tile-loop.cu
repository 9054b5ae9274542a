// A block takes several tiles only in the widest rows, and has no barrier between them.
// earns nothing for: races
// says: the loop's next round's
#include "halo.h"
__device__ int mirror(int x, int w)
{
    if (w == 1)
        return 0;
    int p = 2 * (w - 1);
    x = abs(x) % p;
    return x < w ? x : p - x;
}
__global__ void filter(const float *src, float *dst, int w, int r)
{
    __shared__ float tile[256 + 1024];
    const float *row = src + (size_t)blockIdx.y * w;
    for (int x0 = blockIdx.x * 256; x0 < w; x0 += gridDim.x * 256) {
        for (int i = threadIdx.x; i < 256 + 2 * r; i += 256)
            tile[i] = row[mirror(x0 + i - r, w)];
        __syncthreads();
        float s = 0;
        for (int k = 0; k <= 2 * r; k++)
            s += tile[threadIdx.x + k]; // expect: race-shared
        if (x0 + threadIdx.x < w)
            dst[(size_t)blockIdx.y * w + x0 + threadIdx.x] = s;
    }
}
cudaError_t row_filter(const float *src, float *dst, int w, int h, int r)
{
    filter<<<dim3(min((w + 255) / 256, 1024), h), 256>>>(src, dst, w, r);
    return cudaGetLastError();
}
