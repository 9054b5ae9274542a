// A kernel waits for the host, which cannot run beside it here.
// ends as: unsupported
#include <cstdio>
__global__ void k(volatile int *f)
{
    while (!*f) // warning: unsupported
        ;
}
int main()
{
    int *f;
    cudaHostAlloc(&f, 4, cudaHostAllocMapped);
    *f = 0;
    k<<<1, 1>>>(f);
    *(volatile int *)f = 1;
    cudaDeviceSynchronize();
    puts("done");
}
