// What cooperative groups and libcu++ do in software on one architecture, they do with special
// instructions on another. Every kernel leaves a known value in each thread's output.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;
#pragma nv_diag_suppress static_var_with_dynamic_init

constexpr int THREADS = 128, BLOCKS = 2, COUNT = THREADS * BLOCKS;

__device__ int own_index()
{
    return blockIdx.x * THREADS + threadIdx.x;
}

__device__ int mirrored_thread()
{
    return THREADS - 1 - threadIdx.x;
}

template <int SIZE> __global__ void tile_sum(const int *in, int *out)
{
    __shared__ cg::block_tile_memory<THREADS> scratch;
    const auto tile = cg::tiled_partition<SIZE>(cg::this_thread_block(scratch));
    const int value = in[own_index()];
    const int all = cg::reduce(tile, value, cg::plus<int>());
    const int before = cg::exclusive_scan(tile, value);
    out[own_index()] = all + before + tile.shfl(value, 1);
}

__global__ void group_copy(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    const auto block = cg::this_thread_block();
    cg::memcpy_async(block, tile, in + blockIdx.x * THREADS, sizeof tile);
    cg::wait(block);
    out[own_index()] = tile[mirrored_thread()];
}

__global__ void primitive_copy(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[own_index()], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[own_index()] = tile[mirrored_thread()];
}

__global__ void barrier_rounds(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    __shared__ Barrier barrier;
    if (threadIdx.x == 0)
        init(&barrier, THREADS);
    __syncthreads();
    int value = in[own_index()];
    for (int round = 0; round < 3; round++) {
        tile[threadIdx.x] = value;
        barrier.arrive_and_wait();
        value = tile[mirrored_thread()];
        barrier.wait(barrier.arrive());
    }
    out[own_index()] = value;
}

// From sm_90 on, a copy that is aligned to 16 bytes is one instruction of one thread.
template <int ALIGNMENT> __global__ void barrier_copy(const int *in, int *out)
{
    __shared__ alignas(16) int tile[THREADS];
    __shared__ Barrier barrier;
    const auto block = cg::this_thread_block();
    if (threadIdx.x == 0)
        init(&barrier, THREADS);
    block.sync();
    cuda::memcpy_async(block, tile, in + blockIdx.x * THREADS,
                       cuda::aligned_size_t<ALIGNMENT>(sizeof tile), barrier);
    barrier.arrive_and_wait();
    out[own_index()] = tile[mirrored_thread()];
}

__global__ void staged_copy(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    const auto block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int round = 0; round < 3; round++) {
        pipeline.producer_acquire();
        cuda::memcpy_async(block, tile, in + blockIdx.x * THREADS, sizeof tile, pipeline);
        pipeline.producer_commit();
        pipeline.consumer_wait();
        out[own_index()] = tile[mirrored_thread()];
        pipeline.consumer_release();
        block.sync();
    }
}

static int mirrored(int i)
{
    return i / THREADS * THREADS + THREADS - 1 - i % THREADS;
}

template <int SIZE> static int tile_total(int i)
{
    const int first = i / SIZE * SIZE;
    int total = first + 1;
    for (int k = first; k < first + SIZE; k++)
        total += k < i ? 2 * k : k;
    return total;
}

static void check(const char *name, void (*kernel)(const int *, int *), int (*expected)(int))
{
    int values[COUNT], *in, *out, wrong = 0;
    for (int i = 0; i < COUNT; i++)
        values[i] = i;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof values);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    kernel<<<BLOCKS, THREADS>>>(in, out);
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
    for (int i = 0; i < COUNT; i++)
        wrong += values[i] != expected(i);
    printf("%s: %s\n", name, wrong ? "wrong" : "right");
    cudaFree(in);
    cudaFree(out);
}

int main()
{
    check("tile of 32", tile_sum<32>, tile_total<32>);
    check("tile of 64", tile_sum<64>, tile_total<64>);
    check("tile of 128", tile_sum<128>, tile_total<128>);
    check("group copy", group_copy, mirrored);
    check("primitive copy", primitive_copy, mirrored);
    check("barrier", barrier_rounds, mirrored);
    check("copy at a barrier", barrier_copy<4>, mirrored);
    check("bulk copy at a barrier", barrier_copy<16>, mirrored);
    check("pipeline", staged_copy, mirrored);
}
