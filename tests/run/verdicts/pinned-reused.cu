// The source of an asynchronous copy changes too early.
// says: cudaMemcpyAsync on line 10 reads it
#include <cstdio>
int main()
{
    int *d, *h, r;
    cudaMalloc(&d, 4);
    cudaMallocHost(&h, 4);
    *h = 1;
    cudaMemcpyAsync(d, h, 4, cudaMemcpyHostToDevice);
    *h = 2; // error: race-host
    cudaMemcpy(&r, d, 4, cudaMemcpyDeviceToHost);
    printf("%d\n", r);
}
