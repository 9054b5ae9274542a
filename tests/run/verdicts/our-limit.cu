// The simulator's records run out. The program is not told that the device is full.
// says: labcheck's limit
// ends as: unsupported
#include <cstdlib>
__global__ void touch(char *p) { p[(blockIdx.x * 32 + threadIdx.x) * 4096L] = 1; } // error: resource-limit
int main()
{
    char *p;
    cudaMalloc(&p, 1L << 30);
    touch<<<8192, 32>>>(p);
    if (cudaDeviceSynchronize() != cudaSuccess)
        abort();
}
