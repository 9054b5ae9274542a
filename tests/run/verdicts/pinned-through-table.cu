// A kernel finds a large pinned buffer through a table.
// prints: 42
#include <cstdio>
__global__ void k(int **t)
{
    t[0][0] = 42;
}
int main()
{
    int *h, **t;
    cudaMallocHost(&h, (1 << 20) + 4);
    h[0] = 0;
    cudaMalloc(&t, sizeof h);
    cudaMemcpy(t, &h, sizeof h, cudaMemcpyHostToDevice);
    k<<<1, 1>>>(t);
    cudaDeviceSynchronize();
    printf("%d\n", h[0]);
}
