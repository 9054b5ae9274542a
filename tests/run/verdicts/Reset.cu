// A reset gives the variables their first values again.
// prints: 8 1 8 1
#include <cstdio>
__device__ int seven = 7, zero;
__global__ void count() { printf("%d %d ", ++seven, ++zero); }
int main()
{
    for (int round = 0; round < 2; round++) {
        count<<<1, 1>>>();
        cudaDeviceReset();
    }
}
