// Compiled without -dc, so even its public names are its own.
#include <parts.h>

__constant__ int scale;

static __global__ void fill(int *values)
{
#ifdef __CUDA_ARCH__
    put(values, scale + __CUDA_ARCH__);
#endif
}

void fill_second(int *values, int count)
{
    const int three = 3;
    cudaMemcpyToSymbol(scale, &three, sizeof three);
    fill<<<1, count>>>(values);
}
