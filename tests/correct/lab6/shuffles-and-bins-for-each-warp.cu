// Each warp works alone: it sums by a butterfly of shuffles, and counts in bins of its own. The grid
// follows from the card, whatever n is.
#include "reduce.h"

constexpr int WARPS = 4;

static int blocks_for_the_card()
{
    int device, sms;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
    return 16 * sms;
}

__global__ void add_up(const float *in, float *out, size_t n)
{
    double sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += in[i];
    for (int partner = 1; partner < warpSize; partner *= 2)
        sum += __shfl_xor_sync(~0u, sum, partner);
    if (threadIdx.x % warpSize == 31)
        atomicAdd(out, (float)sum);
}

cudaError_t total(const float *in, float *out, int n)
{
    cudaMemsetAsync(out, 0, 4);
    add_up<<<blocks_for_the_card(), 32 * WARPS>>>(in, out, n);
    return cudaGetLastError();
}

__global__ void count(const unsigned char *in, unsigned *bins, int n)
{
    __shared__ unsigned own[WARPS][256];
    const int lane = threadIdx.x, warp = threadIdx.y;
    for (int bin = lane; bin < 256; bin += 32)
        own[warp][bin] = 0;
    __syncwarp();
    for (int i = (blockIdx.x * WARPS + warp) * 32 + lane; i < n; i += gridDim.x * WARPS * 32)
        atomicInc(&own[warp][in[i]], ~0u);
    __syncthreads();
    for (int bin = warp * 32 + lane; bin < 256; bin += WARPS * 32) {
        unsigned sum = 0;
        for (int w = 0; w < WARPS; w++)
            sum += own[w][bin];
        atomicAdd(&bins[bin], sum);
    }
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    cudaMemsetAsync(bins, 0, 1024);
    count<<<blocks_for_the_card(), dim3(32, WARPS)>>>(in, bins, n);
    return cudaGetLastError();
}
