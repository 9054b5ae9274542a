// The output is cleared in one stream and written in another.
// loses only: races speed
#include "halo.h"

constexpr int TILE = 1024;

__device__ int mirror(int x, int width)
{
    if (x >= 0 && x < width)
        return x;
    if (width == 1)
        return 0;
    const int period = 2 * (width - 1);
    const int phase = abs(x) % period;
    return phase < width ? phase : period - phase;
}

__global__ void filter_tile(const float *src, float *dst, int width, int radius)
{
    extern __shared__ float tile[];
    const size_t row = (size_t)blockIdx.y * width;
    const int start = blockIdx.x * TILE;
    const int count = min(TILE, width - start);

    for (int i = threadIdx.x; i < count + 2 * radius; i += TILE)
        tile[i] = src[row + mirror(start - radius + i, width)];

    __syncthreads();

    const int t = threadIdx.x;
    if (t >= count)
        return;

    float sum = 0;
    for (int k = 0; k <= 2 * radius; k++)
        sum += tile[t + k];
    dst[row + start + t] = sum;
}

cudaError_t row_filter(const float *src, float *dst, int width, int height, int radius)
{
    const dim3 grid((width + TILE - 1) / TILE, height);
    const size_t shared_bytes = (TILE + 2 * radius) * sizeof(float);
    cudaStream_t a, b;
    cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
    cudaMemsetAsync(dst, 0, (size_t)width * height * 4, a);
    filter_tile<<<grid, TILE, shared_bytes, b>>>(src, dst, width, radius); // expect: race-streams
    return cudaGetLastError();
}
