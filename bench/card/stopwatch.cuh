// stopwatch.cuh: times a launch as the estimate defines it: between two events, with L2 cold.
#pragma once
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void require(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(status));
    std::exit(1);
}

inline int attribute(cudaDeviceAttr which)
{
    int value;
    require(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

// Device memory in which every byte is the same. It is freed with its scope.
template <class T> struct Buffer {
    T *data;
    explicit Buffer(size_t count, int byte = 0x3c)
    {
        require(cudaMalloc(&data, count * sizeof(T)));
        require(cudaMemset(data, byte, count * sizeof(T)));
    }
    explicit Buffer(const std::vector<T> &values)
    {
        require(cudaMalloc(&data, values.size() * sizeof(T)));
        require(cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    }
    Buffer(const Buffer &) = delete;
    ~Buffer()
    {
        cudaFree(data);
    }
    operator T *() const
    {
        return data;
    }
};

__host__ __device__ inline unsigned scramble(unsigned x)
{
    x = (x ^ x >> 16) * 0x2c1b3c6dU;
    x = (x ^ x >> 13) * 0x297a2d39U;
    return x ^ x >> 16;
}

// Reading pushes the data out of L2 and leaves no dirty lines for the timed launch to pay for.
static __global__ void flush_l2(int4 *zeros)
{
    int4 value = zeros[blockIdx.x * blockDim.x + threadIdx.x];
    if (value.x | value.y | value.z | value.w)
        zeros[0] = value;
}

template <class Launch> double median_seconds(Launch launch, bool is_cold = true)
{
    const int flush_blocks = 1 << 16, repeats = 9; // 256 MB
    static Buffer<int4> zeros(flush_blocks * 256, 0);
    cudaEvent_t start, stop;
    require(cudaEventCreate(&start));
    require(cudaEventCreate(&stop));
    std::vector<float> times(repeats);
    for (float &milliseconds : times) {
        flush_l2<<<flush_blocks, 256>>>(zeros); // it also hides the host's time
        if (!is_cold)
            launch();
        require(cudaEventRecord(start));
        launch();
        require(cudaEventRecord(stop));
        require(cudaEventSynchronize(stop));
        require(cudaGetLastError());
        require(cudaEventElapsedTime(&milliseconds, start, stop));
    }
    require(cudaEventDestroy(start));
    require(cudaEventDestroy(stop));
    std::sort(times.begin(), times.end());
    return times[repeats / 2] / 1e3;
}
