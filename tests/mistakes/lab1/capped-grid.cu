// A flat grid stops at 65535 blocks, and nothing does the rest.
// loses only: sizes speed
// says: who does the rest?
#include "resize.h"

constexpr int BLOCK_WIDTH = 32;
constexpr int BLOCK_HEIGHT = 32;

__global__ void shrink(const unsigned char *src, size_t src_pitch, int width, int height,
                       unsigned char *dst, size_t dst_pitch)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int x = i % ((width + 1) / 2);
    const int y = i / ((width + 1) / 2);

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
    dst[y * dst_pitch + x] = (centre >> 2) + (edges >> 3) + (corners >> 4);
}

cudaError_t resize_half(const unsigned char *src, size_t src_pitch, int width, int height,
                        unsigned char *dst, size_t dst_pitch)
{
    const int dst_width = (width + 1) / 2;
    const int dst_height = (height + 1) / 2;
    const dim3 block(BLOCK_WIDTH, BLOCK_HEIGHT);
    const dim3 grid((dst_width + block.x - 1) / block.x, (dst_height + block.y - 1) / block.y);
    shrink<<<min((dst_width * dst_height + 255) / 256, 65535), 256>>>(src, src_pitch, width, height, // expect: unwritten-output
                                                                      dst, dst_pitch);
    return cudaGetLastError();
}
