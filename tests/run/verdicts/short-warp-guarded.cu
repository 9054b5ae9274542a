// A shuffle's junk is thrown away.
// prints: sum 52
#include <cstdio>
__global__ void total(int *out)
{
    int lane = threadIdx.x % 32, v = 1;
    int live = min(32, (int)(blockDim.x - threadIdx.x / 32 * 32));
    unsigned mask = live == 32 ? 0xffffffff : (1u << live) - 1;
    for (int step = 16; step > 0; step /= 2) {
        int other = __shfl_down_sync(mask, v, step);
        if (lane + step < live)
            v += other;
    }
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
