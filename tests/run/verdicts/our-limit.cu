// The simulator's records run out. The program is not told that the device is full.
// says: labcheck's limit
// ends as: unsupported
#include <cooperative_groups.h>
#include <cstdlib>
__global__ void keep(int *p, int at)
{
    volatile char kept[40000];
    kept[at] = 1;
    cooperative_groups::this_grid().sync(); // error: resource-limit
    p[blockIdx.x * 1024 + threadIdx.x] = kept[at];
}
int main()
{
    int *p, at = 30000;
    cudaMalloc(&p, 64 * 1024 * sizeof *p);
    void *arguments[] = {&p, &at};
    cudaLaunchCooperativeKernel((void *)keep, 64, 1024, arguments);
    if (cudaDeviceSynchronize() != cudaSuccess)
        abort();
}
