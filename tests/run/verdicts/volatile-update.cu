// volatile does not make an update one step.
// says: its update is lost
#include <cstdio>
__global__ void k(volatile int *p)
{
    *p = *p + 1; // error: race-global
}
int main()
{
    int *p;
    cudaMallocManaged(&p, 4);
    *p = 0;
    k<<<4, 64>>>(p);
    cudaDeviceSynchronize();
    printf("%d\n", *p);
}
