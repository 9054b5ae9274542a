// The grid stops at 2048 rows.
// loses only: large-grid
#include "launch.h"

constexpr int BLOCK = 256;

__device__ int mirror(int x, int width)
{
    if (x < 0)
        return -x;
    return x < width ? x : 2 * (width - 1) - x;
}

__global__ void sum_rows(const float *src, float *dst, int width, int radius)
{
    extern __shared__ float tile[];
    const int t = threadIdx.x;
    const int start = blockIdx.x * blockDim.x;
    const int count = min((int)blockDim.x, width - start);
    const float *row = src + blockIdx.y * width;

    if (t < count)
        tile[radius + t] = row[start + t];
    if (t == 0)
        for (int k = 0; k < radius; k++)
            tile[k] = row[mirror(start - radius + k, width)];
    if (t == count - 1)
        for (int k = 0; k < radius; k++)
            tile[radius + count + k] = row[mirror(start + count + k, width)];
    __syncthreads();

    if (t < count) {
        float sum = 0;
        for (int k = 0; k <= 2 * radius; k++)
            sum += tile[t + k];
        dst[blockIdx.y * width + start + t] = sum;
    }
}

cudaError_t row_sum(const float *src, float *dst, int width, int height, int radius)
{
    const dim3 grid((width + BLOCK - 1) / BLOCK, min(height, 2048));

    const size_t shared_bytes = sizeof(float) * (BLOCK + 2 * radius);
    sum_rows<<<grid, BLOCK, shared_bytes>>>(src, dst, width, radius); // expect: unwritten-output

    return cudaGetLastError();
}
