// Asynchronous copies, barriers in shared memory, vector atomics, and the heap of kernels.
// On purpose: runtime-error
#include "results.cuh"

constexpr int BLOCK = 64;

__device__ unsigned shared_address(const void *pointer)
{
    return (unsigned)__cvta_generic_to_shared(pointer);
}

// cp.async

// The input ends after `bytes`, in the middle of one lane's piece. The rest arrives as zeros.
template <int SIZE> __global__ void fill_with_zeros(const char *in, int bytes, int *out)
{
    __shared__ __align__(16) int tile[BLOCK * SIZE / 4];
    int at = threadIdx.x * SIZE;
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;\n"
                 "cp.async.wait_all;" ::"r"(shared_address(tile) + at),
                 "l"(in + at), "n"(SIZE), "r"(min(max(bytes - at, 0), SIZE))
                 : "memory");
    __syncthreads();
    for (int i = 0; i < SIZE / 4; i++)
        out[i * BLOCK + threadIdx.x] = tile[i * BLOCK + threadIdx.x];
}

__global__ void ignore_source(const int4 *in, int4 *out)
{
    __shared__ int4 tile[2 * BLOCK];
    int t = threadIdx.x;
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %2, 0;\n"
                 "cp.async.cg.shared.global.L2::128B [%0], [%1], 16, p; }\n"
                 "cp.async.commit_group;\n"
                 "cp.async.cg.shared.global [%0 + 1024], [%1 + 1024], 16, 6;\n"
                 "cp.async.commit_group;\n"
                 "cp.async.wait_group 1;" ::"r"(shared_address(&tile[t])),
                 "l"(in + t), "r"(t & 4)
                 : "memory");
    out[t] = tile[t];
    asm volatile("cp.async.wait_group 0;" ::: "memory");
    out[BLOCK + t] = tile[BLOCK + t];
}

// mbarrier

// An instruction whose barrier is %0.
#define AT(barrier, text, ...) \
    asm volatile(text ::"r"(shared_address(barrier)), ##__VA_ARGS__ : "memory")

__device__ void set_up(uint64_t *barrier, int count)
{
    if (threadIdx.x == 0)
        AT(barrier, "mbarrier.init.shared.b64 [%0], %1; fence.proxy.async;", "r"(count));
    __syncthreads();
}

__device__ uint64_t arrive(uint64_t *barrier)
{
    uint64_t token;
    asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
    return token;
}

__device__ int is_past(uint64_t *barrier, uint64_t token)
{
    int is_over;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2;"
                 "selp.s32 %0, 1, 0, p; }"
                 : "=r"(is_over)
                 : "r"(shared_address(barrier)), "l"(token)
                 : "memory");
    return is_over;
}

__device__ void wait_for(uint64_t *barrier, int parity)
{
    AT(barrier,
       "{ .reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1, 1000;"
       "@!p bra again; }",
       "r"(parity));
}

// One thread takes a barrier through its states.
__global__ void barrier_states(int *out)
{
    __shared__ uint64_t barrier;
    set_up(&barrier, 5);
    uint64_t token;
    asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%2], 2;"
                 "mbarrier.pending_count.b64 %1, %0;"
                 : "=l"(token), "=r"(out[0])
                 : "r"(shared_address(&barrier))
                 : "memory");
    out[1] = is_past(&barrier, token);
    AT(&barrier, "mbarrier.arrive_drop.shared.b64 _, [%0], 2;");
    out[2] = is_past(&barrier, token);
    arrive(&barrier);
    out[3] = is_past(&barrier, token);
    token = arrive(&barrier); // three are expected now
    AT(&barrier, "mbarrier.expect_tx.shared.b64 [%0], 48; mbarrier.arrive.shared.b64 _, [%0], 2;");
    out[4] = is_past(&barrier, token);
    AT(&barrier, "mbarrier.complete_tx.shared.b64 [%0], 32;");
    out[5] = is_past(&barrier, token);
    AT(&barrier, "mbarrier.complete_tx.shared.b64 [%0], 16;");
    out[6] = is_past(&barrier, token);
    AT(&barrier, "mbarrier.inval.shared.b64 [%0];");
    set_up(&barrier, 1);
    out[7] = is_past(&barrier, arrive(&barrier));
}

// The second warp fills a slot, and the first empties it.
__global__ void hand_over(const int *in, int *out)
{
    __shared__ uint64_t full, empty;
    __shared__ int slot[32];
    set_up(&full, 32), set_up(&empty, 32);
    int lane = threadIdx.x % 32;
#pragma unroll 1
    for (int round = 0; round < 5; round++) {
        if (threadIdx.x < 32) {
            wait_for(&full, round % 2);
            out[32 * round + lane] = slot[31 - lane];
            arrive(&empty);
        } else {
            wait_for(&empty, 1 - round % 2);
            slot[lane] = in[32 * round + lane];
            arrive(&full);
        }
    }
}

__global__ void copies_arrive(const int *in, int *out)
{
    __shared__ uint64_t barrier;
    __shared__ __align__(16) int tile[2 * BLOCK];
    int t = threadIdx.x;
    set_up(&barrier, BLOCK);
    AT(&tile[t], "cp.async.ca.shared.global [%0], [%1], 4;", "l"(in + t));
    AT(&barrier, "cp.async.mbarrier.arrive.noinc.shared.b64 [%0];");
    wait_for(&barrier, 0);
    out[t] = tile[BLOCK - 1 - t];
    AT(&tile[BLOCK + t], "cp.async.ca.shared.global [%0], [%1], 4;", "l"(in + BLOCK + t));
    AT(&barrier, "cp.async.mbarrier.arrive.shared.b64 [%0];");
    for (uint64_t token = arrive(&barrier); !is_past(&barrier, token);)
        ;
    out[BLOCK + t] = tile[2 * BLOCK - 1 - t];
}

__global__ void bulk_copy_arrives(const int *in, int *out)
{
    __shared__ uint64_t barrier;
    __shared__ __align__(16) int tile[BLOCK];
    set_up(&barrier, 1);
    if (threadIdx.x == 0)
        AT(&barrier,
           "mbarrier.arrive.expect_tx.shared.b64 _, [%0], 256;"
           "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
           "[%1], [%2], 256, [%0];",
           "r"(shared_address(tile)), "l"(in));
    wait_for(&barrier, 0);
    out[threadIdx.x] = tile[BLOCK - 1 - threadIdx.x];
}

// Vector atomics, which came with CUDA 12.1. The values make every sum exact, in any order.

__global__ void vector_atomics(const float4 *in, float4 *sums, float4 *old)
{
    int t = threadIdx.x;
    float4 v = in[t], tiny = {1e-40f, -1e-40f, 1e-30f, 0};
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1201
    atomicAdd(&sums[t % 4], v);
    atomicAdd((float2 *)&sums[4] + t % 3, float2{v.x, v.w});
    atomicAdd(&sums[8 + t], v);
    old[t] = atomicAdd(&sums[8 + t], v);
    atomicAdd(&sums[6], t ? float4{} : tiny);
    // Eight halves each: 1 and 2 are added, and the larger of 0 and 1 or -2 is kept.
    asm volatile("{ .reg .b16 a, b; mov.b16 a, 0x3c00; mov.b16 b, 0xc000;"
                 "red.global.add.noftz.v4.f16x2 [%0], {%2, %2, %2, %2};"
                 "red.global.max.noftz.v8.f16 [%1], {a, b, a, b, b, b, a, a}; }" ::"l"(&sums[7]),
                 "l"(&sums[8 + BLOCK]), "r"(0x40003c00)
                 : "memory");
#else
    for (int i = 0; i < 4; i++) {
        float value = (&v.x)[i];
        atomicAdd(&sums[t % 4].x + i, value);
        if (i % 3 == 0)
            atomicAdd(&sums[4].x + t % 3 * 2 + i / 3, value);
        atomicAdd(&sums[8 + t].x + i, 2 * value);
        atomicAdd(&sums[6].x + i, t ? 0 : (&tiny.x)[i]);
        atomicExch((int *)&sums[7] + i, 0x58005400);
        atomicExch((int *)&sums[8 + BLOCK] + i, i < 2 ? 0x3c00 : i == 2 ? 0 : 0x3c003c00);
    }
    old[t] = v;
#endif
}

// malloc, free, new and delete

struct Node {
    int value;
    Node *next;
};

__device__ Node *lists[BLOCK];

__global__ void use_heap(int step, int *out)
{
    int t = threadIdx.x;
    for (int i = 0; step == 0 && i < t % 5; i++)
        lists[t] = new Node{t + 100 * i, lists[t]};
    for (Node *node = lists[t], *next; step == 1 && node; node = next) {
        out[t] = 3 * out[t] + node->value + (int)((size_t)node % 16);
        next = node->next;
        delete node;
    }
    if (step == 1 && t == 0) {
        free(nullptr);
        for (int i = 0; i < 3; i++) { // the heap holds one of these at a time
            void *volatile first = malloc(20 << 20), *volatile second = malloc(20 << 20);
            out[BLOCK + i] = 10 * (first != nullptr) + (second != nullptr);
            free(first), free(second);
        }
    }
}

static void try_heap(Array<int> &out)
{
    size_t limit;
    CHECK(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
    use_heap<<<1, BLOCK>>>(0, out);
    RUN(out, use_heap, 1, BLOCK, 1, out);
    printf("a heap of %zu; changing it now: %s\n", limit,
           cudaGetErrorName(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20)));
    cudaGetLastError();
}

static void run_all()
{
    CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, (32 << 20) - 1000));
    Array<int> in(8 * BLOCK, 1 << 30), out(8 * BLOCK);
    Array<char> cut(199, 100, 1), longer(711, 100, 1);
    RUN(out, fill_with_zeros<4>, 1, BLOCK, cut, cut.count, out);
    RUN(out, fill_with_zeros<8>, 1, BLOCK, cut, cut.count, out);
    RUN(out, fill_with_zeros<16>, 1, BLOCK, longer, longer.count, out);
    RUN(out, ignore_source, 1, BLOCK, in.as<int4>(), out.as<int4>());
    RUN(out, barrier_states, 1, 1, out);
    RUN(out, hand_over, 1, BLOCK, in, out);
    RUN(out, copies_arrive, 1, BLOCK, in, out);
    RUN(out, bulk_copy_arrives, 1, BLOCK, in, out);

    Array<float> values(4 * BLOCK, 64, -32, 0.25), sums(4 * (9 + BLOCK));
    RUN(sums, vector_atomics, 1, BLOCK, values.as<float4>(), sums.as<float4>(), out.as<float4>());
    out.report("vector_atomics_old");
    try_heap(out);
}
