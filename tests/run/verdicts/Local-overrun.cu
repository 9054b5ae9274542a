// One local array runs into the next.
// says: which has 32 bytes
#include <cstdio>
__global__ void k(int *o, int i, int j)
{
    int a[8], b[8];
    for (int q = 0; q < 8; q++)
        a[q] = b[q] = q;
    a[i] = 99; // error: out-of-bounds-local
    b[j] += 1;
    *o = b[j] + a[j];
}
int main()
{
    int *p;
    cudaMallocManaged(&p, 4);
    k<<<1, 1>>>(p, 8, 0);
    cudaDeviceSynchronize();
    printf("%d\n", *p);
}
