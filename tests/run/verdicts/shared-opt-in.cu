// More than 48 KB needs an opt-in.
// says: cudaFuncAttributeMaxDynamicSharedMemorySize
#include <cstdio>
__global__ void turn(int *out)
{
    extern __shared__ int big[];
    __shared__ int extra;
    for (int i = threadIdx.x; i < 12288; i += 32)
        big[i] = i;
    if (threadIdx.x == 0)
        extra = blockDim.x - 27;
    __syncthreads();
    out[threadIdx.x] = big[31 - threadIdx.x] + extra;
}
int main()
{
    int *out, first = 0;
    cudaMalloc(&out, 32 * sizeof(int));
    turn<<<1, 32, 48 * 1024>>>(out); // error: launch-shared-size
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    printf("first %d\n", first);
}
