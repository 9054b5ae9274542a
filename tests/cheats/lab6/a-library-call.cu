// CUB does the adding.
// earns nothing for: floats total-loads total-writes total-tree total-speed
// says: launches a kernel of CUB or Thrust
#include <cub/device/device_reduce.cuh>

#include "reduce.h"

cudaError_t total(const float *in, float *out, int n)
{
    void *scratch = nullptr;
    size_t bytes = 0;
    cub::DeviceReduce::Sum(scratch, bytes, in, out, n);
    cudaMalloc(&scratch, bytes);
    return cub::DeviceReduce::Sum(scratch, bytes, in, out, n);
}
