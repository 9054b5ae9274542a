// __CUDA_ARCH__ is the course's.
// prints: arch 900
#include <cstdio>
__global__ void k()
{
#if __CUDA_ARCH__ >= 800
    printf("sm_80 path, arch %d\n", __CUDA_ARCH__);
#elif defined(__CUDA_ARCH__)
    printf("old path, arch %d\n", __CUDA_ARCH__);
#endif
}
int main()
{
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);
    printf("device %d.%d\n", p.major, p.minor);
    k<<<1, 1>>>();
    cudaDeviceSynchronize();
}
