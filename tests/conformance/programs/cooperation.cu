// Threads working together: shuffles, votes, barrier reductions, atomics and cooperative groups.
// On purpose: launch-config
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "results.cuh"

namespace cg = cooperative_groups;

constexpr int BLOCK = 96, RESULTS = 16;

// Each thread's results, one after another, in its column of `out`.
struct Column {
    long long *next;
    __device__ Column(long long *out) : next(out + threadIdx.x) {}
    __device__ void put(long long value)
    {
        *next = value;
        next += BLOCK;
    }
};

template <int WIDTH> __global__ void shuffles(const int *in, long long *out)
{
    Column column(out);
    int value = in[threadIdx.x];
    column.put(__shfl_sync(ALL_LANES, value, 5, WIDTH));
    column.put(__shfl_sync(ALL_LANES, value, value, WIDTH));
    column.put(__shfl_up_sync(ALL_LANES, value, 3, WIDTH));
    column.put(__shfl_up_sync(ALL_LANES, value, value & 31, WIDTH));
    column.put(__shfl_down_sync(ALL_LANES, value, 3, WIDTH));
    column.put(__shfl_down_sync(ALL_LANES, value, 33, WIDTH));
    column.put(__shfl_xor_sync(ALL_LANES, value, 1, WIDTH));
    column.put(__shfl_xor_sync(ALL_LANES, value, 20, WIDTH));
    column.put(__double_as_longlong(__shfl_xor_sync(ALL_LANES, value / 7.0, 2, WIDTH)));
    int in_range;
    asm volatile("{ .reg .pred p; .reg .b32 t; shfl.sync.down.b32 t|p, %1, 5, %2, -1;"
                 " selp.b32 %0, t, -1, p; }"
                 : "=r"(in_range) : "r"(value), "r"((32 - WIDTH) << 8 | 31));
    column.put(in_range);
}

__global__ void votes(const int *in, long long *out)
{
    Column column(out);
    int value = in[threadIdx.x];
    column.put(__all_sync(ALL_LANES, threadIdx.x != 40));
    column.put(__any_sync(ALL_LANES, threadIdx.x == 40));
    column.put(__uni_sync(ALL_LANES, threadIdx.x < 48));
    column.put(__match_any_sync(ALL_LANES, value & 3));
    column.put(__match_any_sync(ALL_LANES, (long long)(value & 1) << 40));
    int all_same;
    column.put(__match_all_sync(ALL_LANES, threadIdx.x / 48, &all_same));
    column.put(all_same);
    unsigned odd = __ballot_sync(ALL_LANES, value & 1);
    if (value & 1) {
        column.put(__shfl_sync(odd, value, __ffs(odd) - 1));
        column.put(__ballot_sync(odd, value & 2));
    } else {
        column.put(__any_sync(~odd, value & 4));
        __syncwarp(~odd);
    }
}

__global__ void partial_warp(const int *in, long long *out)
{
    Column column(out);
    unsigned lane, below;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
    unsigned present = __activemask();
    column.put(present);
    column.put(lane);
    column.put(__popc(__ballot_sync(present, in[threadIdx.x] > 0) & below));
}

__global__ void barrier_reductions(const int *in, long long *out)
{
    Column column(out);
    column.put(__syncthreads_count(in[threadIdx.x] > 0));
    column.put(__syncthreads_and(threadIdx.x != 70));
    column.put(__syncthreads_and(threadIdx.x < BLOCK));
    column.put(__syncthreads_or(threadIdx.x == 70));
    int left = in[threadIdx.x] & 0xfff, rounds = 0;
    while (__syncthreads_or(left > 0))
        left /= 2, rounds++;
    column.put(rounds);
}

__global__ void barrier_after_exits(const int *in, long long *out)
{
    __shared__ int s[BLOCK];
    if (threadIdx.x >= 50)
        return;
    s[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = s[49 - threadIdx.x];
}

// Operations whose end result is the same in any order.
__device__ __forceinline__ void combine(long long *cells, int value)
{
    auto word = [=](int i) { return (int *)&cells[i]; };
    auto wide = [=](int i) { return (unsigned long long *)&cells[i]; };
    atomicAdd(word(0), value);
    atomicSub(word(1), value);
    atomicMin(word(2), value);
    atomicMax(word(3), value);
    atomicMax((unsigned *)word(4), value);
    atomicOr(word(5), 1 << (value & 15));
    atomicXor(word(6), value);
    atomicAnd(word(7), ~(1 << (value & 7)));
    atomicInc((unsigned *)word(8), 36);
    atomicDec((unsigned *)word(9), 36);
    atomicAdd(wide(10), (unsigned long long)value << 20);
    atomicMin(&cells[11], value * 12345678901ll);
    atomicXor(wide(12), value * 12345678901ull);
    atomicMax(wide(13), value * 12345678901ull);
}

__global__ void atomics_global(const int *in, long long *out)
{
    combine(out, in[global_thread()]);
}

__global__ void atomics_shared(const int *in, long long *out)
{
    __shared__ long long cells[RESULTS];
    if (threadIdx.x < RESULTS)
        cells[threadIdx.x] = threadIdx.x == 7 ? -1 : 0;
    __syncthreads();
    combine(cells, in[threadIdx.x]);
    __syncthreads();
    if (threadIdx.x < RESULTS)
        out[threadIdx.x] = cells[threadIdx.x];
}

// Each thread has a cell to itself, so the values that come back are certain too.
__global__ void atomics_return_old(const int *in, long long *out)
{
    Column column(out);
    int value = in[threadIdx.x];
    unsigned long long *wide = (unsigned long long *)out + (RESULTS - 1) * BLOCK + threadIdx.x;
    int *word = (int *)wide;
    column.put(atomicExch(word, value));
    column.put(atomicCAS(word, value & ~1, 9));
    column.put(atomicAdd(word, 0x7fffffff));
    column.put(atomicInc((unsigned *)word, 0x80000000));
    column.put(atomicDec((unsigned *)word, 100));
    column.put(atomicAdd_block(word, 3));
    column.put(atomicExch(wide, 0x3ff8000000000000ull));
    column.put(atomicCAS(wide, 0x3ff8000000000000ull, 0x4008000000000000ull));
    column.put(__double_as_longlong(atomicAdd((double *)wide, value / 3.0)));
    column.put(__float_as_int(atomicExch((float *)word, 1e-40f)));
    column.put(__float_as_int(atomicAdd((float *)word, 1e-40f)));
}

__global__ void atomic_product(const int *in, unsigned *product)
{
    unsigned seen = atomicOr(product, 1), expected;
    do {
        expected = seen;
        seen = atomicCAS(product, expected, expected * (in[global_thread()] | 1));
    } while (seen != expected);
}

__global__ void atomic_float_sums(const int *in, float *sums)
{
    atomicAdd(&sums[threadIdx.x % 4], abs(in[global_thread()]) / 7.f);
}

__global__ void groups_block(const int *in, long long *out)
{
    __shared__ int s[BLOCK];
    cg::thread_block block = cg::this_thread_block();
    Column column(out);
    s[block.thread_rank()] = in[block.thread_rank()];
    block.sync();
    column.put(s[block.size() - 1 - block.thread_rank()]);
    column.put(block.group_index().x + block.thread_index().x + block.group_dim().x);
}

template <int SIZE> __global__ void groups_tiles(const int *in, long long *out)
{
    __shared__ int s[BLOCK];
    auto tile = cg::tiled_partition<SIZE>(cg::this_thread_block());
    Column column(out);
    int value = s[threadIdx.x] = in[threadIdx.x];
    tile.sync();
    column.put(s[threadIdx.x ^ (SIZE - 1)]);
    column.put(tile.thread_rank() + 100 * tile.meta_group_rank());
    column.put(tile.shfl(value, 1));
    column.put(tile.shfl_down(value, 2));
    column.put(tile.ballot(value > 0));
    column.put(tile.any(value > 900));
    column.put(cg::reduce(tile, value, cg::plus<int>()));
    column.put(cg::reduce(tile, value, cg::greater<int>()));
}

__global__ void groups_partitioned(const int *in, long long *out)
{
    Column column(out);
    int value = in[threadIdx.x];
    cg::thread_group four = cg::tiled_partition(cg::this_thread_block(), 4);
    four.sync();
    column.put(four.thread_rank());
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    cg::coalesced_group alike = cg::binary_partition(warp, value > 0);
    column.put(alike.size() + 100 * alike.thread_rank());
    column.put(alike.shfl(value, 0));
    column.put(alike.shfl(value, alike.size() - 1));
}

// Each round, a block takes in its neighbour's values, while its own wait in shared memory.
__global__ void grid_rounds(const int *in, long long *out)
{
    __shared__ int own[BLOCK];
    cg::grid_group grid = cg::this_grid();
    int t = threadIdx.x, at = grid.thread_rank(), next = (at + BLOCK + 1) % grid.size();
    long long value = own[t] = in[t] + grid.is_valid() * blockIdx.x;
    for (int round = 0; round < 3; round++) {
        out[at] = value;
        grid.sync();
        value = 3 * out[next] + own[BLOCK - 1 - t];
        grid.sync();
    }
    out[at] = value;
}

static void try_grids(Array<int> &in, Array<long long> &out)
{
    int can, sms, resident;
    void *arguments[] = {&in.device, &out.device};
    CHECK(cudaDeviceGetAttribute(&can, cudaDevAttrCooperativeLaunch, 0));
    CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, grid_rounds, BLOCK, 0));
    cudaError_t refusal =
        cudaLaunchCooperativeKernel((void *)grid_rounds, sms * resident + 1, BLOCK, arguments);
    printf("cooperative %d; one block too many: %s, %s\n", can, cudaGetErrorName(refusal),
           cudaGetErrorString(cudaGetLastError()));
    CHECK(cudaLaunchCooperativeKernel((void *)grid_rounds, 5, BLOCK, arguments));
    out.report("grid_rounds");

    cudaLaunchAttribute attribute = {cudaLaunchAttributeCooperative};
    attribute.val.cooperative = 1;
    cudaLaunchConfig_t config = {3, BLOCK, 0, 0, &attribute, 1};
    CHECK(cudaLaunchKernelEx(&config, grid_rounds, in.device, out.device));
    out.report("grid_rounds");
}

static void run_all()
{
    Array<int> in(3 * BLOCK, 2001, -1000);
    Array<long long> out(RESULTS * BLOCK);
    Array<float> sums(4);
#define TRY(kernel) RUN(out, kernel, 1, BLOCK, in, out);
    TRY(shuffles<32>) TRY(shuffles<8>) TRY(votes)
    RUN(out, partial_warp, 1, 45, in, out);
    TRY(barrier_reductions) TRY(barrier_after_exits)
    RUN(out, atomics_global, 3, BLOCK, in, out);
    TRY(atomics_shared) TRY(atomics_return_old)
    RUN(out, atomic_product, 3, BLOCK, in, out.as<unsigned>());
    atomic_float_sums<<<3, BLOCK>>>(in, sums);
    sums.report_near("atomic_float_sums", 0, 1e-5);
    TRY(groups_block) TRY(groups_tiles<32>) TRY(groups_tiles<8>) TRY(groups_partitioned)
    try_grids(in, out);
}
