// A shuffle reads lanes that do not exist, and the sum comes out right by luck.
// says: reaches the host
#include <cstdio>
__global__ void total(int *out)
{
    int lane = threadIdx.x % 32, v = 1;
    for (int step = 16; step > 0; step /= 2)
        v += __shfl_xor_sync(0xffffffff, v, step); // error: shuffle-source
    if (lane == 0)
        atomicAdd(out, v);
}
int main()
{
    int *out, sum;
    cudaMalloc(&out, sizeof sum);
    cudaMemset(out, 0, sizeof sum);
    total<<<1, 52>>>(out);
    cudaMemcpy(&sum, out, sizeof sum, cudaMemcpyDeviceToHost);
    printf("sum %d\n", sum);
}
