// A kernel finds a large pinned buffer through a variable.
// prints: 42
#include <cstdio>
__device__ int *p;
__global__ void k(int *o)
{
    *o = p[0];
}
int main()
{
    int *h, *o, r;
    cudaMallocHost(&h, 2 << 20);
    h[0] = 42;
    cudaMalloc(&o, 4);
    cudaMemcpyToSymbol(p, &h, sizeof h);
    k<<<1, 1>>>(o);
    cudaMemcpy(&r, o, 4, cudaMemcpyDeviceToHost);
    printf("%d\n", r);
}
