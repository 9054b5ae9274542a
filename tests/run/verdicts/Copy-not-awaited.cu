// A barrier does not wait for cp.async.
// says: nothing has waited for it yet
#include <cstdio>
__global__ void k(const int *in, int *out)
{
    __shared__ int s[32];
    int t = threadIdx.x;
    asm volatile(
        "cp.async.ca.shared.global [%0], [%1], 4;" ::"r"((unsigned)__cvta_generic_to_shared(&s[t])),
        "l"(in + t)
        : "memory");
    __syncthreads();
    out[t] = s[31 - t]; // error: race-shared
}
int main()
{
    int *a, *b;
    cudaMallocManaged(&a, 128);
    cudaMallocManaged(&b, 128);
    for (int i = 0; i < 32; i++)
        a[i] = i;
    k<<<1, 32>>>(a, b);
    cudaDeviceSynchronize();
    printf("%d\n", b[0]);
}
