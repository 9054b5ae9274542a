// Half of the lanes are not in their own mask.
// says: lane 16
#include <cstdio>
__global__ void spread(int *out)
{
    int mine = 70 + threadIdx.x;
    out[threadIdx.x] = __shfl_sync(0xffffu, mine, 0); // error: warp-mask
}
int main()
{
    int *out, back[32];
    cudaMalloc(&out, sizeof back);
    spread<<<1, 32>>>(out);
    cudaMemcpy(back, out, sizeof back, cudaMemcpyDeviceToHost);
    printf("lane 3 has %d, lane 20 has %d\n", back[3], back[20]);
}
