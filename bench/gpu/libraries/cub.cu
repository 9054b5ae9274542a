// cub.cu: lab 6's entries by CUB.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>

#include "../require.cuh"
#include "lab6/reduce.h"

// More than CUB asks for on any card. It is allocated once, so that no timed call pays for it.
constexpr size_t SCRATCH_BYTES = 64 << 20;

static void *scratch()
{
    static void *memory;
    if (!memory)
        require(cudaMalloc(&memory, SCRATCH_BYTES), "allocate CUB's scratch memory");
    return memory;
}

cudaError_t total(const float *in, float *out, int n)
{
    size_t bytes = SCRATCH_BYTES;
    return cub::DeviceReduce::Sum(scratch(), bytes, in, out, n);
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    // 257 evenly spaced edges, from 0 to 256, bound the 256 bins.
    size_t bytes = SCRATCH_BYTES;
    return cub::DeviceHistogram::HistogramEven(scratch(), bytes, in, bins, 257, 0, 256, n);
}
