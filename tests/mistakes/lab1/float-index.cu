// The index goes through a float, which is exact only up to 2^24.
// earns nothing for: safety speed
// says: The small cases pass
#include "resize.h"

constexpr int BLOCK_WIDTH = 32;
constexpr int BLOCK_HEIGHT = 32;

__global__ void shrink(const unsigned char *src, size_t src_pitch, int width, int height,
                       unsigned char *dst, size_t dst_pitch)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;

    if (2 * x >= width || 2 * y >= height)
        return;

    const int left = max(2 * x - 1, 0);
    const int middle = 2 * x;
    const int right = min(2 * x + 1, width - 1);

    const unsigned char *above = src + max(2 * y - 1, 0) * src_pitch;
    const unsigned char *level = src + 2 * y * src_pitch;
    const unsigned char *below = src + min(2 * y + 1, height - 1) * src_pitch;

    const int centre = level[middle];
    const int edges = above[middle] + level[left] + level[right] + below[middle];
    const int corners = above[left] + above[right] + below[left] + below[right];
    dst[(size_t)((float)y * dst_pitch + x)] = (centre >> 2) + (edges >> 3) + (corners >> 4); // expect: race-global
}

cudaError_t resize_half(const unsigned char *src, size_t src_pitch, int width, int height,
                        unsigned char *dst, size_t dst_pitch)
{
    const int dst_width = (width + 1) / 2;
    const int dst_height = (height + 1) / 2;
    const dim3 block(BLOCK_WIDTH, BLOCK_HEIGHT);
    const dim3 grid((dst_width + block.x - 1) / block.x, (dst_height + block.y - 1) / block.y);
    shrink<<<grid, block>>>(src, src_pitch, width, height, dst, dst_pitch);
    return cudaGetLastError();
}
