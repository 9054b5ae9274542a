// No event lies between two streams.
// says: a (line 6, launched on line 19) writes it
#include <cstdio>
__global__ void a(int *p)
{
    *p = 41;
}
__global__ void b(int *p)
{
    *p += 1;
}
int main()
{
    int *d, h;
    cudaMalloc(&d, 4);
    cudaStream_t s, t;
    cudaStreamCreate(&s);
    cudaStreamCreate(&t);
    a<<<1, 1, 0, s>>>(d);
    b<<<1, 1, 0, t>>>(d); // error: race-streams
    cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost);
    printf("%d\n", h);
}
