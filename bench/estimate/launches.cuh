// launches.cuh: the frame of a program whose launches hold the time estimate to a card.
//
// With the argument `time`, it prints each launch's name and its median time in microseconds.
// With none, as under the profiler and the simulator, it makes each launch once and prints its
// name. With names as arguments, it does that for those launches only.
#pragma once
#include <string>

#include "../card/stopwatch.cuh"

static std::vector<std::string> arguments;

template <class Launch> void record(const char *name, Launch launch)
{
    auto is_given = [](const char *word) {
        return std::count(arguments.begin(), arguments.end(), word);
    };
    if (is_given("time")) {
        std::printf("%s,%.2f\n", name, 1e6 * median_seconds(launch));
        return;
    }
    if (!arguments.empty() && !is_given(name))
        return;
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

#define OVER(side, x, y) cover(side, side, dim3(x, y)), dim3(x, y)
#define EACH(count, threads) (count) / (threads), (threads)

inline std::vector<int> random_numbers(int count, unsigned below)
{
    std::vector<int> numbers(count);
    for (int i = 0; i < count; i++)
        numbers[i] = scramble(i + 1) % below;
    return numbers;
}

const int M = 1 << 20;

static void record_all();

int main(int count, char **words)
{
    arguments.assign(words + 1, words + count);
    record_all();
}
