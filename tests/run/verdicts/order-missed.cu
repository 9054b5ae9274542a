// Order that a program takes for granted, and does not have.
#include <cstdio>
#include <cstring>
#include <cuda_pipeline.h>
__global__ void count(int *p) { atomicAdd(p, 1); }
__global__ void copy(const int *from, int *to) { *to = *from; }
__global__ void one_group_short(const int *in, int *out)
{
    __shared__ int tile[2][32];
    for (int i = 0; i < 2; i++) {
        __pipeline_memcpy_async(&tile[i][threadIdx.x], in + threadIdx.x, 4);
        __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    out[threadIdx.x] = tile[0][threadIdx.x];
    out[32 + threadIdx.x] = tile[1][threadIdx.x]; // error: race-shared
}
int main(int argument_count, char **)
{
    int *device, *pinned, saved[2];
    cudaStream_t apart, other;
    cudaEvent_t too_early;
    cudaMalloc(&device, 512), cudaMallocHost(&pinned, 8), cudaEventCreate(&too_early);
    cudaMemset(device, 0, 512);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking), cudaStreamCreate(&other);
    count<<<1, 1, 0, apart>>>(device); // error: race-streams
    cudaDeviceSynchronize();

    cudaEventRecord(too_early, apart);
    copy<<<1, 1, 0, apart>>>(device, device + 1);
    cudaStreamWaitEvent(other, too_early);
    cudaMemsetAsync(device, 1, 4, other); // error: race-streams
    cudaDeviceSynchronize();

    pinned[0] = pinned[1] = 0;
    count<<<1, 1, 0, apart>>>(pinned);
    cudaStreamSynchronize(other);
    memcpy(saved, pinned, 4 * argument_count); // error: race-host
    cudaDeviceSynchronize();

    one_group_short<<<1, 32>>>(device, device + 32);
    return cudaDeviceSynchronize();
}
