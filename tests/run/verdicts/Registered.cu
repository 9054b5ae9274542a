// A kernel gets both ends of a registered range.
// prints: 64
#include <cstdio>
#include <vector>
__global__ void k(int *b, int *e)
{
    for (int *p = b + threadIdx.x; p < e; p += 32)
        *p = 1;
}
int main()
{
    std::vector<int> v(64);
    cudaHostRegister(v.data(), 256, 0);
    k<<<1, 32>>>(v.data(), v.data() + 64);
    cudaDeviceSynchronize();
    int s = 0;
    for (int x : v)
        s += x;
    printf("%d\n", s);
}
