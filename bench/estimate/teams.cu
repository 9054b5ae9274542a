// Launches whose threads work together: reductions, scans, sorting steps and atomics.
#include "launches.cuh"

template <bool INTERLEAVES> __global__ void tree_sum(const float *in, float *out)
{
    extern __shared__ float sums[];
    unsigned t = threadIdx.x;
    sums[t] = in[across()];
    __syncthreads();
    for (unsigned s = INTERLEAVES ? 1 : blockDim.x / 2; s && s < blockDim.x;
         s = INTERLEAVES ? 2 * s : s / 2) {
        if (INTERLEAVES ? t % (2 * s) == 0 : t < s)
            sums[t] += sums[t + s];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = sums[0];
}

__global__ void sum_in_place(float *values)
{
    float *mine = values + 2 * blockIdx.x * blockDim.x;
    for (int s = blockDim.x; s > 0; s /= 2) {
        if (threadIdx.x < s)
            mine[threadIdx.x] += mine[threadIdx.x + s];
        __syncthreads();
    }
}

__device__ float warp_sum(float value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

__global__ void shuffle_sum(const float *in, float *out, int n)
{
    float sum = 0;
    for (int i = across(); i < n; i += gridDim.x * blockDim.x)
        sum += in[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        atomicAdd(out, sum);
}

__global__ void dot(const float *a, const float *b, float *out, int n)
{
    __shared__ float sums[256];
    float sum = 0;
    for (int i = across(); i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    sums[threadIdx.x] = sum;
    for (int s = 128; s > 0; s /= 2) {
        __syncthreads();
        if (threadIdx.x < s)
            sums[threadIdx.x] += sums[threadIdx.x + s];
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = sums[0];
}

template <class T> __global__ void atomic_sum(const T *in, T *out)
{
    atomicAdd(out, in[across()]);
}

__global__ void scan(const float *in, float *out)
{
    extern __shared__ float sums[];
    sums[threadIdx.x] = in[across()];
    for (int s = 1; s < blockDim.x; s *= 2) {
        __syncthreads();
        float before = threadIdx.x >= s ? sums[threadIdx.x - s] : 0;
        __syncthreads();
        sums[threadIdx.x] += before;
    }
    out[across()] = sums[threadIdx.x];
}

__global__ void softmax(const float *in, float *out, int width)
{
    int first = across() / 32 * width;
    float sum = 0;
    for (int k = threadIdx.x % 32; k < width; k += 32)
        sum += expf(in[first + k]);
    sum = warp_sum(sum);
    for (int k = threadIdx.x % 32; k < width; k += 32)
        out[first + k] = expf(in[first + k]) / sum;
}

__global__ void normalise(const float *in, float *out, int width)
{
    __shared__ float parts[32];
    const float *row = in + blockIdx.x * width;
    float sum = 0;
    for (int k = threadIdx.x; k < width; k += blockDim.x)
        sum += row[k] * row[k];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        parts[threadIdx.x / 32] = sum;
    __syncthreads();
    float scale =
        rsqrtf(warp_sum(threadIdx.x % 32 < blockDim.x / 32 ? parts[threadIdx.x % 32] : 0));
    for (int k = threadIdx.x; k < width; k += blockDim.x)
        out[blockIdx.x * width + k] = row[k] * scale;
}

__global__ void sort_blocks(const int *in, int *out)
{
    __shared__ int keys[512];
    int t = threadIdx.x;
    keys[t] = in[across()];
    for (int size = 2; size <= 512; size *= 2)
        for (int step = size / 2; step > 0; step /= 2) {
            __syncthreads();
            if ((t ^ step) > t && (keys[t] > keys[t ^ step]) == !(t & size)) {
                int kept = keys[t];
                keys[t] = keys[t ^ step];
                keys[t ^ step] = kept;
            }
        }
    __syncthreads();
    out[across()] = keys[t];
}

__global__ void count_globally(const int *keys, int *bins, int mask)
{
    atomicAdd(&bins[keys[across()] & mask], 1);
}

template <class T> __global__ void count_privately(const int *keys, T *bins, int n, int mask)
{
    __shared__ T own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = across(); i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[keys[i] & mask], T(1));
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void accumulate(const float *in, float *sums, int mask)
{
    atomicAdd(&sums[across() & mask], in[across()]);
}

__global__ void compact(const int *keys, int *kept, int *count)
{
    int key = keys[across()];
    if (key % 4 == 0)
        kept[atomicAdd(count, 1)] = key;
}

__global__ void largest(const int *keys, int *most)
{
    atomicMax(most, keys[across()]);
}

__global__ void read_banks(float *out, int stride, int turns)
{
    __shared__ float tile[2048];
    for (int i = threadIdx.x; i < 2048; i += blockDim.x)
        tile[i] = i;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < turns; k++)
        sum += tile[(threadIdx.x * stride + k) % 2048];
    out[across()] = sum;
}

static void record_all()
{
    Buffer<float> a(16 * M), b(16 * M), c(M, 0);
    Buffer<int> keys(random_numbers(8 * M, 64 * M)), bins(8 * M, 0), count(1, 0);
    RECORD("tree/interleaved", tree_sum<true><<<4 * M / 256, 256, 1024>>>(a, b));
    RECORD("tree/halves", tree_sum<false><<<8 * M / 256, 256, 1024>>>(a, b));
    RECORD("tree/1024", tree_sum<false><<<4 * M / 1024, 1024, 4096>>>(a, b));
    RECORD("in-place/256", sum_in_place<<<4 * M / 256, 256>>>(b));
    RECORD("shuffle-sum/1056", shuffle_sum<<<1056, 256>>>(a, c, 16 * M));
    RECORD("shuffle-sum/all", shuffle_sum<<<4 * M / 256, 256>>>(a, c, 4 * M));
    RECORD("dot/1024", dot<<<1024, 256>>>(a, b, c, 16 * M));
    RECORD("dot/32", dot<<<32, 256>>>(a, b, c, 8 * M));
    RECORD("atomic-sum/float", atomic_sum<<<M / 256, 256>>>(a.data, c.data));
    RECORD("atomic-sum/int", atomic_sum<<<4 * M / 256, 256>>>(keys.data, bins.data));
    RECORD("scan/256", scan<<<4 * M / 256, 256, 1024>>>(a, b));
    RECORD("scan/1024", scan<<<4 * M / 1024, 1024, 4096>>>(a, b));
    RECORD("softmax/256", softmax<<<4096, 256>>>(a, b, 256));
    RECORD("softmax/8192", softmax<<<256, 256>>>(a, b, 8192));
    RECORD("normalise/1024", normalise<<<8192, 256>>>(a, b, 1024));
    RECORD("normalise/65536", normalise<<<256, 512>>>(a, b, 65536));
    RECORD("sort/512", sort_blocks<<<M / 512, 512>>>(keys, bins));
    RECORD("count-globally/1", count_globally<<<M / 256, 256>>>(keys, bins, 0));
    RECORD("count-globally/256", count_globally<<<2 * M / 256, 256>>>(keys, bins, 255));
    RECORD("count-globally/4096", count_globally<<<2 * M / 256, 256>>>(keys, bins, 4095));
    RECORD("count-globally/1M", count_globally<<<4 * M / 256, 256>>>(keys, bins, M - 1));
    RECORD("count-privately/random", count_privately<<<4096, 256>>>(keys, bins.data, 8 * M, 255));
    RECORD("count-privately/equal", count_privately<<<132, 256>>>(keys, bins.data, 8 * M, 0));
    RECORD("count-privately/float", count_privately<<<528, 256>>>(keys, c.data, 8 * M, 15));
    RECORD("accumulate/1024", accumulate<<<8 * M / 256, 256>>>(a, c, 1023));
    RECORD("accumulate/all", accumulate<<<8 * M / 256, 256>>>(a, b, 8 * M - 1));
    RECORD("compact/quarter", cudaMemsetAsync(count, 0, sizeof(int));
           compact<<<4 * M / 256, 256>>>(keys, bins, count));
    RECORD("largest/256", largest<<<4 * M / 256, 256>>>(keys, count));
    RECORD("banks/1", read_banks<<<1056, 256>>>(b, 1, 1024));
    RECORD("banks/4", read_banks<<<1056, 256>>>(b, 4, 256));
    RECORD("banks/32", read_banks<<<1056, 256>>>(b, 32, 256));
}
