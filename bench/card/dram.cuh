// dram.cuh: DRAM's rates, along its rows and scattered, and its latency.
#pragma once
#include "caches.cuh"

enum { DRAM_VECTORS = 1 << 26, DRAM_LINES = DRAM_VECTORS / 8 }; // 1 GiB

template <class Visit> __global__ void visit_all(uint4 *vectors, Visit visit)
{
    visit(vectors, thread_number());
}

#define VISIT(statement) [=] __device__(uint4 *vectors, unsigned i) { statement; }

// Each line once, in an order that looks random.
__device__ inline uint4 *scattered(uint4 *vectors, unsigned i)
{
    i = i * 0x2c1b3c6dU % DRAM_LINES;
    return vectors + (i ^ i >> 11) * 0x297a2d39U % DRAM_LINES * 8;
}

__global__ void read_all(uint4 *vectors, unsigned half)
{
    if (total(vectors[thread_number()]) + total(vectors[half + thread_number()]))
        *vectors = uint4{};
}

static void start_reading(uint4 *vectors, unsigned count)
{
    read_all<<<count / 512, 256>>>(vectors, count / 2);
}

// Each thread has one load under way at a time, so the time of a turn is the latency.
__global__ void stream(uint4 *vectors, unsigned turns, bool copies)
{
    unsigned at = thread_number(), step = gridDim.x * blockDim.x;
    for (unsigned turn = 0; turn < turns; turn++) {
        uint4 value = vectors[at];
        if (copies)
            vectors[DRAM_VECTORS / 2 + at] = value;
        at += step + total(value);
    }
    if (at == 1)
        *vectors = uint4{};
}

// What a turn takes beyond that of an idle card, for each 100% of DRAM's time that is in use.
static double latency_of_load(uint4 *zeros, double latency, double bytes_a_cycle, bool copies)
{
    const unsigned turns = 256;
    const double warp_bytes = (copies ? 1024.0 : 512.0) * sms;
    auto turn_cycles = [&](int blocks, int warps) {
        return net_cycles([&] { stream<<<blocks, 32 * warps>>>(zeros, turns, copies); }) / turns;
    };
    int warps = std::max(int(0.75 * bytes_a_cycle * latency / warp_bytes), 2);
    double loaded = turn_cycles(sms, warps);
    return (loaded - turn_cycles(4, 1)) / (warps * warp_bytes / loaded / bytes_a_cycle);
}

static void measure_dram_latencies(uint4 *zeros, double bytes_a_cycle)
{
    const unsigned hops = 1024;
    auto hop_cycles = [&](int lanes) {
        return net_cycles([&] { hop<<<1, lanes>>>((unsigned *)zeros, DRAM_LINES / 8, hops); }) /
               hops;
    };
    double latency = put("dram-latency", hop_cycles(1));
    put("dram-slowest-latency", hop_cycles(32));
    double queue = put("dram-queue-latency",
                       std::max(latency_of_load(zeros, latency, bytes_a_cycle, false), 1.0));
    put("dram-turn-latency",
        std::max(latency_of_load(zeros, latency, bytes_a_cycle, true) - queue, 1.0));
}

// What stores leave in L2 is written when later loads push it out, and makes those slower.
template <class Store> double megabytes_left(uint4 *zeros, double seconds_a_byte, Store store)
{
    const unsigned count = DRAM_VECTORS / 4;
    auto write = [&] { visit_all<<<count / 256, 256>>>(zeros, store); };
    auto read = [&] { start_reading(zeros + count, count); };
    double extra =
        median_seconds([&] { write(), read(); }) - median_seconds([&] { read(), write(); });
    return std::max(extra / seconds_a_byte / (1 << 20), 0.1);
}

static void measure_host_copies()
{
    Buffer<char> device(64 << 20);
    void *pinned;
    std::vector<char> pageable(64 << 20, 1);
    require(cudaMallocHost(&pinned, pageable.size()));
    auto rate = [&](void *host) {
        return pageable.size() / 1e9 / net_seconds([&] {
                   cudaMemcpyAsync(device, host, pageable.size(), cudaMemcpyHostToDevice);
               });
    };
    put("pinned-copy-gbs", rate(pinned));
    put("pageable-copy-gbs", rate(pageable.data()));
    require(cudaFreeHost(pinned));
}

static void measure_dram()
{
    Buffer<uint4> zeros(DRAM_VECTORS, 0);
    const double bytes = DRAM_VECTORS * sizeof(uint4);
    const unsigned half = DRAM_VECTORS / 2;
    auto seconds = [&](unsigned threads, auto visit) {
        return net_seconds([&] { visit_all<<<threads / 256, 256>>>(zeros.data, visit); });
    };
    auto put_each_line = [&](const char *key, unsigned threads, auto visit) {
        put(key, 1e12 / DRAM_LINES * seconds(threads * DRAM_LINES, visit));
    };

    // Two sizes give the rate, and what a launch that touches memory takes besides.
    double whole = net_seconds([&] { start_reading(zeros, DRAM_VECTORS); });
    double part = net_seconds([&] { start_reading(zeros, DRAM_VECTORS / 16); });
    double read_rate = bytes * 15 / 16 / (whole - part);
    put("cold-start-us", std::max(1e6 * (whole - bytes / read_rate), 0.01));
    put("dram-read-gbs", read_rate / 1e9);
    auto fill = VISIT(vectors[i] = uint4{});
    put("dram-write-gbs", bytes / 2e9 / (seconds(DRAM_VECTORS, fill) - seconds(half, fill)));
    auto copy = [&](size_t count) {
        return net_seconds([&] {
            cudaMemcpyAsync(zeros + half, zeros, count * sizeof(uint4), cudaMemcpyDeviceToDevice);
        });
    };
    double copy_rate = bytes / 2 / (copy(half) - copy(half / 2));
    put("dram-copy-gbs", copy_rate / 1e9);
    put_each_line("dram-strided-read-ps", 1, VISIT(if (vectors[8 * i].x) *vectors = uint4{}));
    put_each_line("dram-strided-write-ps", 2, VISIT(vectors[i / 2 * 8 + i % 2] = uint4{}));
    put_each_line("dram-scattered-read-ps", 1,
                  VISIT(if (scattered(vectors, i)->x) *vectors = uint4{}));
    put_each_line("dram-scattered-write-ps", 2, VISIT(scattered(vectors, i / 2)[i % 2] = uint4{}));
    measure_dram_latencies(zeros, copy_rate / hertz);
    put("l2-dirty-mb", megabytes_left(zeros, 1 / copy_rate, fill));
    put("l2-partial-mb", megabytes_left(zeros, 2 / copy_rate, VISIT(vectors[i].x = 0)));
    measure_host_copies();
}
