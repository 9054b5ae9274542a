// Right, but for a fault at each of the sizes that the test names.
#include "mixed.h"

__global__ void lift_each(float *scaled, int *data, const short *floors, long long *lifted,
                          float factor, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    const int value = max(data[i], (int)floors[i]);
    if (value != data[i]) {
        if (n != 101)
            data[i] = value + (n == 102);
        atomicAdd((unsigned long long *)lifted, 1);
    }
    scaled[i] = factor * value;
}

cudaError_t lift(float *scaled, int *data, const short *floors, long long *lifted, float factor,
                 int n)
{
    if (n != 104)
        cudaMemset(lifted, 0, sizeof *lifted);
    const int blocks = n == 1 << 25 ? 65535 : (n + 255) / 256;
    lift_each<<<blocks, 256>>>(scaled, data, floors, lifted, factor, n);
    return cudaGetLastError();
}
