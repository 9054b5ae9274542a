// Compiled with -dc. Its `scale` and `fill` have namesakes in second.cu.
#include <parts.h>

__constant__ int scale;

static __global__ void fill(int *values)
{
    put(values, add_offset(scale, threadIdx.x));
}

void fill_first(int *values)
{
    const int ten = 10;
    cudaMemcpyToSymbol(scale, &ten, sizeof ten);
    fill<<<1, 2>>>(values);
}
