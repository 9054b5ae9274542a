// main.cu: measures the constants of the time model, and prints them as a card's file.
// docs/estimate.md says what the model does with each.
#include "arithmetic.cuh"
#include "caches.cuh"
#include "dram.cuh"

__global__ void do_nothing()
{
}

__global__ void spin(long long cycles)
{
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
}

static void measure_clock()
{
    const long long cycles = 20000000;
    sms = attribute(cudaDevAttrMultiProcessorCount);
    launch_seconds = median_seconds([] { do_nothing<<<1, 32>>>(); });
    hertz = cycles / net_seconds([&] { spin<<<sms, 32>>>(cycles); });
    put("sms", sms);
    put("clock-mhz", hertz / 1e6);
    put("launch-us", launch_seconds * 1e6);
}

// The pause between two blocks shows where an SM has room for only one.
static void measure_blocks()
{
    const int turns = 1000, most_shared = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    require(
        cudaFuncSetAttribute(do_nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared));
    auto each = [&](int threads, int shared) {
        return net_cycles([&] { do_nothing<<<sms * turns, threads, shared>>>(); }) / turns;
    };
    double small = each(32, most_shared);
    put("block-start-cycles", each(32, 0));
    put("block-pause-cycles", small);
    put("warp-start-cycles", (each(1024, most_shared) - small) / 31);
}

int main()
{
    cudaDeviceProp card;
    require(cudaGetDeviceProperties(&card, 0));
    std::printf("# Written by `make calibrate`. docs/estimate.md explains the constants.\n"
                "format = 1\ntitle = %s\narchitecture = sm_%d%d\nmeasured = yes\n\n",
                card.name, card.major, card.minor);
    measure_clock();
    measure_blocks();
    std::puts("");
    measure_arithmetic();
    std::puts("");
    measure_sm_memory();
    std::puts("");
    measure_l2();
    std::puts("");
    measure_dram();
}
