// The simulator's records run out. The program is not told that the device is full.
// says: labcheck's limit
// ends as: unsupported
#include <cstdlib>
__device__ __noinline__ int descend(int depth)
{
    volatile char kept[400000];
    kept[depth] = 1;
    return depth ? descend(depth - 1) + kept[depth] : 0; // error: resource-limit
}
__global__ void start(int *p) { *p = descend(500); } // warning: spill
int main()
{
    int *p;
    cudaMalloc(&p, sizeof *p);
    start<<<1, 1>>>(p);
    if (cudaDeviceSynchronize() != cudaSuccess)
        abort();
}
