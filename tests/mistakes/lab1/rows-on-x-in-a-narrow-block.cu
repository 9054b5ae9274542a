// Rows are on threadIdx.x, in a block so narrow that the sectors stay few.
// earns nothing for: loads stores
// loses only: loads stores
#include "resize.h"
#include <cstdio>

__device__ unsigned char px(const unsigned char *src, size_t pitch, int w, int h, int x, int y)
{
    if (x < 0)
        x = 0;
    if (y < 0)
        y = 0;
    if (x >= w)
        x = w - 1;
    if (y >= h)
        y = h - 1;
    return src[y * pitch + x]; // expect: uncoalesced
}

__global__ void shrink(const unsigned char *src, size_t src_pitch, int width, int height,
                       unsigned char *dst, size_t dst_pitch)
{
    int x = blockIdx.y * blockDim.y + threadIdx.y;
    int y = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= (width + 1) / 2 || y >= (height + 1) / 2)
        return;
    unsigned char c = px(src, src_pitch, width, height, 2 * x, 2 * y);
    int e = 0, k = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            if (!dx && !dy)
                continue;
            unsigned char v = px(src, src_pitch, width, height, 2 * x + dx, 2 * y + dy);
            if (dx && dy)
                k += v;
            else
                e += v;
        }
    dst[y * dst_pitch + x] = (c >> 2) + (e >> 3) + (k >> 4);
}

cudaError_t resize_half(const unsigned char *src, size_t src_pitch, int width, int height,
                        unsigned char *dst, size_t dst_pitch)
{
    const dim3 block(4, 32);
    const dim3 grid(((height + 1) / 2 + 3) / 4, ((width + 1) / 2 + 31) / 32);
    shrink<<<grid, block>>>(src, src_pitch, width, height, dst, dst_pitch);
    return cudaGetLastError();
}
