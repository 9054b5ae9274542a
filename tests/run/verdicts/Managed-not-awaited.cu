// The host reads what a kernel may still be writing.
// says: k (line 6, launched on line 13) writes it
#include <cstdio>
__global__ void k(int *p)
{
    *p = 42;
}
int main()
{
    int *p;
    cudaMallocManaged(&p, 4);
    *p = 0;
    k<<<1, 1>>>(p);
    printf("%d\n", *p); // error: race-host
}
