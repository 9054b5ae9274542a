// caches.cuh: an SM's own memories, its link to L2, and L2.
#pragma once
#include "common.cuh"

enum { TURNS = 2048, LINE_WORDS = 32, TABLE_WORDS = 256 };
__constant__ unsigned constant_zeros[TABLE_WORDS];

// Each turn makes one access. Where `follows`, it waits for the value of the one before, which is
// 0.
template <bool follows, class Access> __global__ void repeat(unsigned *words, Access access)
{
    __shared__ unsigned tile[2048];
    for (unsigned i = threadIdx.x; i < 2048; i += blockDim.x)
        tile[i] = 0;
    __syncthreads();
    unsigned sum = 0;
#pragma unroll 16
    for (unsigned turn = 0; turn < TURNS; turn++)
        sum = follows ? access(words, tile, sum) : sum + access(words, tile, turn);
    __syncthreads();
    if (sum + tile[threadIdx.x] == 0x12345)
        *words = sum;
}

// Cycles of an SM for one warp's access, while `busy` SMs make them.
template <class Access> double rate_of(int busy, unsigned *words, Access access)
{
    return net_cycles([&] { repeat<false><<<busy, 1024>>>(words, access); }, false) / TURNS / 32;
}

template <class Access> double latency_of(unsigned *words, int threads, Access access)
{
    return net_cycles([&] { repeat<true><<<1, threads>>>(words, access); }, false) / TURNS;
}

#define ACCESS(value) \
    [=] __device__(unsigned *words, unsigned *tile, unsigned turn) -> unsigned { return value; }

// Through L1, and even if the compiler knows the value.
__device__ inline unsigned load_again(const unsigned *word)
{
    unsigned value;
    asm volatile("ld.relaxed.cta.global.u32 %0, [%1];" : "=r"(value) : "l"(word));
    return value;
}

// One thread visits each line in turn. The words are 0, but it has to wait to learn that.
__global__ void walk_lines(unsigned *zeros, unsigned lines, unsigned step, unsigned visits)
{
    unsigned line = 0, value = 0;
    for (unsigned i = 0; i < visits; i++) {
        value = zeros[line * LINE_WORDS + value];
        line = line + step < lines ? line + step : line + step - lines;
    }
    *zeros = value;
}

static double walk_latency(unsigned *zeros, unsigned lines, unsigned step, unsigned visits)
{
    return net_cycles([&] { walk_lines<<<1, 1>>>(zeros, lines, step, visits); }) / visits;
}

// The largest size, to within 1%, for which `fits` holds.
template <class Test> double largest(double low, double high, Test fits)
{
    while (high > 1.01 * low)
        (fits((low + high) / 2) ? low : high) = (low + high) / 2;
    return low;
}

// The latency of a visit once the first round has filled the caches.
static double warm_latency(unsigned *zeros, unsigned lines)
{
    return 2 * walk_latency(zeros, lines, 1, 4 * lines) - walk_latency(zeros, lines, 1, 2 * lines);
}

static void measure_sm_memory()
{
    Buffer<unsigned> zeros(1 << 20, 0);
    double l1 = latency_of(zeros, 32, ACCESS(__ldca(words + turn))), l2 = warm_latency(zeros, 8192);
    put("l1-kb", largest(64, 4096, [&](double lines) {
                     return warm_latency(zeros, lines) < (l1 + l2) / 2;
                 }) / 8);
    put("l1-latency", l1);
    put("l1-request-cycles",
        rate_of(sms, zeros, ACCESS(load_again(words + threadIdx.x + turn % 16 * 32))));
    put("l1-line-cycles", rate_of(sms, zeros,
                                  ACCESS(load_again(words + scramble(threadIdx.x) % 512 * 32 +
                                                    threadIdx.x % 32 + turn % 16 * 32))) /
                              32);
    put("shared-latency", latency_of(zeros, 32, ACCESS(tile[turn])));
    put("wavefront-cycles",
        rate_of(sms, zeros,
                ACCESS(((volatile unsigned *)tile)[threadIdx.x % 32 * 32 + turn % 16])) /
            32);
    // An atomic on a float in shared memory is a loop of compare-and-swap. In the second test, each
    // 256 threads, as many as a usual block has, compete for four floats.
    put("swap-cycles",
        rate_of(sms, zeros, ACCESS((atomicAdd((float *)tile + threadIdx.x, 1.0F), 0))));
    put("swap-retry-cycles",
        rate_of(sms, zeros,
                ACCESS((atomicAdd((float *)tile + threadIdx.x / 256 * 32 + threadIdx.x % 4, 1.0F),
                        0))) /
            8);
    put("swap-latency", latency_of(zeros, 32, ACCESS((atomicAdd((float *)tile, 1.0F), 0))) / 32);
    put("constant-latency", latency_of(zeros, 32, ACCESS(constant_zeros[turn + threadIdx.x / 32])));
    put("constant-cycles",
        rate_of(sms, zeros, ACCESS(constant_zeros[(threadIdx.x % 32 + turn) % TABLE_WORDS])) / 32);
}

// Two ways through 4 MB, a warp at a time: along whole lines, or with each lane in a line of its
// own.
__device__ inline uint4 *along(unsigned *words, unsigned turn)
{
    return (uint4 *)words + (thread_number() + turn * 33 * 1024) % (1 << 18);
}

__device__ inline unsigned *apart(unsigned *words, unsigned turn)
{
    return words + (thread_number() * 40503 + turn * 1237) % (1 << 17) * 8;
}

__device__ inline unsigned total(uint4 value)
{
    return value.x + value.y + value.z + value.w;
}

// Picoseconds of the whole card for each of the `count` sectors or requests of an access.
template <class Access> double card_ps(int count, unsigned *words, Access access)
{
    return rate_of(sms, words, access) / count / sms / hertz * 1e12;
}

// Each lane of one warp loads a random line, and waits for all the others.
__global__ void hop(unsigned *zeros, unsigned lines, unsigned hops)
{
    unsigned value = 0;
    for (unsigned i = 0; i < hops; i++)
        value = __ldcg(zeros + scramble(i * 32 + threadIdx.x + 1) % lines * LINE_WORDS + value);
    *zeros = value;
}

__global__ void clear(unsigned *words)
{
    words[thread_number()] = 0;
}

// Stores leave the lines in L2, though not in the part of it that is nearest to the reader.
static double l2_latency(unsigned *zeros, int lanes)
{
    const unsigned lines = 1 << 14, hops = 8192 / 32;
    auto store = [&] { clear<<<lines / 8, 256>>>(zeros); };
    return (net_cycles([&] { store(), hop<<<1, lanes>>>(zeros, lines, hops); }) -
            net_cycles([&] { store(), hop<<<1, lanes>>>(zeros, lines, 0); })) /
           hops;
}

// All SMs read all of it, again and again, each time in other parts.
__global__ void reread(uint4 *words, unsigned count, unsigned *out)
{
    unsigned sum = 0, chunk = thread_number() / 32;
#pragma unroll 8
    for (unsigned turn = 0; turn < 256; turn++)
        sum += total(__ldcg(words + __umulhi(scramble(chunk * 256 + turn), count / 32) * 32 +
                            threadIdx.x % 32));
    if (sum == 0x12345)
        *out = sum;
}

// Of data far larger than itself, L2 holds a share. DRAM has to bring the rest, and sets the time.
// So the times for two sizes give the bytes that it holds, which are fewer than its nominal size.
static double l2_megabytes()
{
    const double nominal = attribute(cudaDevAttrL2CacheSize);
    Buffer<unsigned> zeros(size_t(3 * nominal), 0);
    auto seconds = [&](double bytes) {
        return net_seconds(
            [&] { reread<<<sms * 8, 256>>>((uint4 *)zeros.data, bytes / 16, zeros); }, false);
    };
    double ratio = seconds(3 * nominal) / seconds(12 * nominal);
    return nominal * (1 - ratio) / (1.0 / 3 - ratio / 12) / (1 << 20);
}

static void measure_l2()
{
    Buffer<unsigned> words(1 << 20, 0);
    auto read_apart = ACCESS(__ldcg(apart(words, turn)));
    auto write_along = ACCESS((__stcg(along(words, turn), uint4{}), 0));
    put("link-read-cycles", rate_of(1, words, read_apart) / 32);
    put("link-write-cycles", rate_of(1, words, write_along) / 16);
    put("l2-mb", l2_megabytes());
    put("l2-latency", l2_latency(words, 1));
    put("l2-slowest-latency", l2_latency(words, 32));
    put("l2-read-sector-ps", card_ps(16, words, ACCESS(total(__ldcg(along(words, turn))))));
    put("l2-read-request-ps", card_ps(32, words, read_apart));
    put("l2-write-ps", card_ps(16, words, write_along));
    put("atomic-sector-ps", card_ps(32, words, ACCESS((atomicAdd(apart(words, turn), turn), 0))));
    put("atomic-turn-ns",
        rate_of(16, words, ACCESS((threadIdx.x % 32 ? 0 : atomicAdd(words, turn), 0))) / 16 /
            hertz * 1e9);
    put("float-atomic-turn-ns",
        rate_of(4, words, ACCESS((atomicAdd((float *)words, 1.0F), 0))) / 32 / 4 / hertz * 1e9);
}
