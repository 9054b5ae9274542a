// Both arrays begin at one address.
#include <cstdio>
__global__ void pair_up(int *out)
{
    extern __shared__ int keys[];
    extern __shared__ int values[];
    int t = threadIdx.x;
    keys[t] = t;
    values[t] = 1000; // error: shared-alias
    __syncthreads();
    out[t] = keys[63 - t] + values[63 - t];
}
int main()
{
    int *out, back[64];
    cudaMalloc(&out, sizeof back);
    pair_up<<<1, 64, 2 * 64 * sizeof(int)>>>(out);
    cudaMemcpy(back, out, sizeof back, cudaMemcpyDeviceToHost);
    printf("first %d\n", back[0]);
}
