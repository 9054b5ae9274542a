// Lab 3. A block filters THREADS * EACH outputs in each of ROWS rows. A tile of 64 outputs loads
// twice the minimum at radius 32, which is above the rubric's target.
//
// vary THREADS,EACH,ROWS: 128,1,1 160,1,1 256,1,1 512,1,1 1024,1,1 32,8,1 96,3,1 256,4,1 128,1,2 64,2,4 64,1,1(sectors)
// vary HALOS_APART: 0 1
// vary MIRROR_LOOPS: 0 1
// vary SUM: float double
// vary MOST_BLOCKS: 1000000 1000000 1024 96
// vary STREAMS: 0 0 1
#include "halo.h"

constexpr int OUTPUTS = THREADS * EACH;

HELPER __device__ float mirrored(const float *row, int x, int width)
{
    if (width == 1)
        return row[0];
#if MIRROR_LOOPS
    while (x < 0 || x >= width)
        x = x < 0 ? -x : 2 * (width - 1) - x;
    return row[x];
#else
    x = abs(x) % (2 * (width - 1));
    return row[min(x, 2 * (width - 1) - x)];
#endif
}

__global__ void filter(const float *RESTRICT src, float *RESTRICT dst, int width, int height,
                       int radius)
{
    SHARED_ARRAY(float, tiles, ROWS * (OUTPUTS + 2 * 512));
    float *tile = tiles + threadIdx.y * (OUTPUTS + 2 * radius);
    const int y = blockIdx.y * ROWS + threadIdx.y, first = blockIdx.x * OUTPUTS;
    const INDEX row = (INDEX)y * width;

  for (int start = first; start < width; start += gridDim.x * OUTPUTS) {
    if (start != first)
        __syncthreads();
    if (y < height) {
#if HALOS_APART
        FOR(i, threadIdx.x, OUTPUTS, THREADS)
            tile[radius + i] = mirrored(src + row, start + i, width);
        FOR(k, threadIdx.x, radius, THREADS) {
            tile[k] = mirrored(src + row, start - radius + k, width);
            tile[radius + OUTPUTS + k] = mirrored(src + row, start + OUTPUTS + k, width);
        }
#else
        FOR(i, threadIdx.x, OUTPUTS + 2 * radius, THREADS)
            tile[i] = mirrored(src + row, start - radius + i, width);
#endif
    }
    __syncthreads();

    FOR(i, threadIdx.x, OUTPUTS, THREADS) {
        if (y >= height || start + i >= width)
            break;
        SUM sum = 0;
        FOR(k, -radius, radius + 1, 1)
            sum += tile[radius + i + k];
        dst[row + start + i] = sum;
    }
  }
}

cudaError_t row_filter(const float *src, float *dst, int width, int height, int radius)
{
    const dim3 grid(min(BLOCKS_FOR(width, OUTPUTS), MOST_BLOCKS), BLOCKS_FOR(height, ROWS));
    cudaStream_t clearing = 0, filtering = 0;
#if STREAMS
    cudaEvent_t cleared;
    cudaStreamCreateWithFlags(&clearing, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&filtering, cudaStreamNonBlocking);
    cudaEventCreate(&cleared);
    cudaMemsetAsync(dst, 0, sizeof(float) * width * height, clearing);
    cudaEventRecord(cleared, clearing);
    cudaStreamWaitEvent(filtering, cleared);
#endif
    filter<<<grid, dim3(THREADS, ROWS), SHARED_BYTES(float, ROWS * (OUTPUTS + 2 * radius)), filtering>>>(
        src, dst, width, height, radius);
    return cudaGetLastError();
}
