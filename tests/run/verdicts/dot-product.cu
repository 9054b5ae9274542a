// A product goes straight into an atomic add, with which it cannot be fused.
// prints: dot 10416
#include <cstdio>
__global__ void dot(float *out)
{
    const float mine = threadIdx.x;
    atomicAdd(out, mine * mine);
}
int main()
{
    float *out, sum;
    cudaMalloc(&out, sizeof sum);
    cudaMemset(out, 0, sizeof sum);
    dot<<<1, 32>>>(out);
    cudaMemcpy(&sum, out, sizeof sum, cudaMemcpyDeviceToHost);
    printf("dot %g\n", sum);
}
