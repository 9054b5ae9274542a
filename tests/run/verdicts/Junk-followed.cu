// Junk that goes through shared memory, a call, a second kernel and a copy within the device.
// says: had returned. Was this its slot to fill?
#include <cstdio>
__device__ __noinline__ float twice(float x) { return 2 * x; }
__global__ void neighbours(float *out)
{
    __shared__ float tile[32];
    if (threadIdx.x >= 20)
        return;
    tile[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = twice(tile[threadIdx.x + 1]); // error: uninitialized-shared
}
__global__ void add_one(float *out) { out[threadIdx.x] += 1; }
__global__ void count(const int *in, int divisor)
{
    int tally[40];
    tally[in[0] + 1] = 1, tally[in[0] + 2] = divisor;
    printf("%d\n", tally[in[1]]); // error: uninitialized-local
    printf("%d\n", in[0] / divisor); // error: division-by-zero
}
__global__ void decide(const int *never_written, int *out)
{
    for (int i = 0; i < *never_written; i++) // warning: uninitialized-global
        atomicAdd(out, i);
}
int main()
{
    float *first, *second, host[20];
    int *zeros, *fresh;
    cudaMalloc(&first, 80), cudaMalloc(&second, 80), cudaMalloc(&zeros, 8), cudaMalloc(&fresh, 4);
    cudaMemset(zeros, 0, 8);
    cudaMemcpy(host, fresh, 4, cudaMemcpyDeviceToHost); // error: uninitialized-global
    neighbours<<<1, 32>>>(first);
    add_one<<<1, 20>>>(first);
    cudaMemcpy(second, first, 80, cudaMemcpyDeviceToDevice);
    count<<<1, 1>>>(zeros, 0);
    decide<<<1, 1>>>(fresh, zeros);
    cudaMemcpy(host, second, 80, cudaMemcpyDeviceToHost);
}
