// CUB picks its kernels by the architecture that the file was compiled for.
// prints: sum 524288 
#include <cstdio>
#include <cub/device/device_reduce.cuh>
__global__ void fill(int *p)
{
#ifdef PLAIN
    p[blockIdx.x * 256 + threadIdx.x] = 32;
#else
    p[blockIdx.x * 256 + threadIdx.x] = __reduce_add_sync(~0u, 1);
#endif
}
int main()
{
    int *in, *out, n = 256 * 64, sum = 0;
    void *tmp = nullptr;
    size_t bytes = 0;
    cudaMalloc(&in, n * 4);
    cudaMalloc(&out, 4);
    fill<<<64, 256>>>(in);
    cudaFuncAttributes a;
    cudaFuncGetAttributes(&a, fill);
    cub::DeviceReduce::Sum(tmp, bytes, in, out, n);
    cudaMalloc(&tmp, bytes);
    cudaError_t e = cub::DeviceReduce::Sum(tmp, bytes, in, out, n);
    cudaMemcpy(&sum, out, 4, cudaMemcpyDeviceToHost);
    printf("ptxVersion %d, %s, sum %d (right: %d)\n", a.ptxVersion, cudaGetErrorName(e), sum,
           32 * n);
}
