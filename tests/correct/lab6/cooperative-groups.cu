// Right, but slow on a GPU. Cooperative groups sum a tile. Lanes with equal bytes find each other,
// and one counts for all.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "reduce.h"

namespace cg = cooperative_groups;

__global__ void add_up(const float *in, float *out, int n)
{
    __shared__ float block_sum;
    const cg::grid_group grid = cg::this_grid();
    const cg::thread_block block = cg::this_thread_block();
    const auto tile = cg::tiled_partition<32>(block);
    if (block.thread_rank() == 0)
        block_sum = 0;
    block.sync();
    float sum = 0;
    for (size_t i = grid.thread_rank(); i < n; i += grid.size())
        sum += in[i];
    sum = cg::reduce(tile, sum, cg::plus<float>());
    if (tile.thread_rank() == 0)
        atomicAdd(&block_sum, sum);
    block.sync();
    if (block.thread_rank() == 0)
        atomicAdd(out, block_sum);
}

cudaError_t total(const float *in, float *out, int n)
{
    cudaMemset(out, 0, sizeof *out);
    add_up<<<n / 4096 + 1, 512>>>(in, out, n);
    return cudaGetLastError();
}

__global__ void count(const unsigned char *in, unsigned *bins, int n)
{
    __shared__ unsigned own[256];
    const cg::thread_block block = cg::this_thread_block();
    const auto tile = cg::tiled_partition<32>(block);
    own[block.thread_rank()] = 0;
    block.sync();
    for (int start = blockIdx.x * 256; start < n; start += gridDim.x * 256) {
        const int i = start + block.thread_rank(), value = i < n ? in[i] : -1;
        const unsigned equals = tile.match_any(value);
        if (value >= 0 && tile.thread_rank() == __ffs(equals) - 1)
            atomicAdd(&own[value], __popc(equals));
    }
    block.sync();
    atomicAdd(&bins[block.thread_rank()], own[block.thread_rank()]);
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    cudaMemset(bins, 0, 256 * sizeof *bins);
    count<<<n / 16384 + 1, 256>>>(in, bins, n);
    return cudaGetLastError();
}
