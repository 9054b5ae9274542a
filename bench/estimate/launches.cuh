// launches.cuh: the frame of a program whose launches hold the time estimate to a card.
//
// With the argument `time`, it prints each launch's name and its median time in microseconds.
// With none, as under the profiler and the simulator, it makes each launch once and prints its
// name. A name is the kernel's family, a slash, and what sets this launch apart.
#pragma once
#include "../card/stopwatch.cuh"

static bool is_timing;

template <class Launch> void record(const char *name, Launch launch)
{
    if (is_timing) {
        std::printf("%s,%.2f\n", name, 1e6 * median_seconds(launch));
        return;
    }
    launch();
    require(cudaDeviceSynchronize());
    std::puts(name);
}

#define RECORD(name, ...) record(name, [&] { __VA_ARGS__; })

__device__ inline int across()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int down()
{
    return blockIdx.y * blockDim.y + threadIdx.y;
}

inline dim3 cover(int width, int height, dim3 block)
{
    return dim3((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
}

inline std::vector<int> random_numbers(int count, unsigned below)
{
    std::vector<int> numbers(count);
    for (int i = 0; i < count; i++)
        numbers[i] = scramble(i + 1) % below;
    return numbers;
}

const int M = 1 << 20;

static void record_all();

int main(int count, char **)
{
    is_timing = count > 1;
    record_all();
}
