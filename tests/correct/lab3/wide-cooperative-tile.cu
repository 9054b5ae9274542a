// The barrier is that of a cooperative tile as wide as the block.
#include "halo.h"
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

constexpr int TILE = 256;

__device__ int mirror(int x, int width)
{
    if (x >= 0 && x < width)
        return x;
    if (width == 1)
        return 0;
    const int period = 2 * (width - 1);
    const int phase = abs(x) % period;
    return phase < width ? phase : period - phase;
}

__global__ void filter_tile(const float *src, float *dst, int width, int radius)
{
    extern __shared__ float tile[];
    const size_t row = (size_t)blockIdx.y * width;
    const int start = blockIdx.x * TILE;
    const int count = min(TILE, width - start);

    for (int i = threadIdx.x; i < count + 2 * radius; i += TILE)
        tile[i] = src[row + mirror(start - radius + i, width)];

    cg::tiled_partition<TILE>(cg::this_thread_block()).sync();

    const int t = threadIdx.x;
    if (t >= count)
        return;

    float sum = 0;
    for (int k = 0; k <= 2 * radius; k++)
        sum += tile[t + k];
    dst[row + start + t] = sum;
}

cudaError_t row_filter(const float *src, float *dst, int width, int height, int radius)
{
    const dim3 grid((width + TILE - 1) / TILE, height);
    const size_t shared_bytes = (TILE + 2 * radius) * sizeof(float);
    filter_tile<<<grid, TILE, shared_bytes>>>(src, dst, width, radius);
    return cudaGetLastError();
}
