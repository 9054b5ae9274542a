// fast.cu: the top of lab 6's ladder. Both entries run about as fast as the card can read.
//
// Each has one job to do well, which is to keep DRAM busy. So a thread loads 16 bytes at a time,
// and issues several loads before it uses the first. All the rest has to hide behind those loads.
#include "reduce.h"

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;
constexpr int THREADS = WARP * WARP; // so that one warp can add up the sums of all warps

static int divide_up(int count, int size)
{
    return (count + size - 1) / size;
}

// Every lane gets the sum of all 32 values.
__device__ float sum_in_warp(float value)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

constexpr int QUADS = 8; // float4 loads a thread
constexpr int FLOATS_PER_BLOCK = THREADS * QUADS * 4;

// A block adds up 128 KB and ends. That is enough work to hide its one atomic, and little enough
// that all SMs finish together: an SM that gets its data sooner simply takes more blocks.
__global__ void __launch_bounds__(THREADS)
    add_blocks(const float *__restrict__ in, float *out, int n)
{
    __shared__ float warp_sums[WARP];
    const int t = threadIdx.x, start = blockIdx.x * FLOATS_PER_BLOCK;
    const int count = min(FLOATS_PER_BLOCK, n - start);
    const float4 *quads = reinterpret_cast<const float4 *>(in + start);

    float4 loaded[QUADS];
#pragma unroll
    for (int q = 0; q < QUADS; q++)
        loaded[q] = q * THREADS + t < count / 4 ? quads[q * THREADS + t] : float4{};

    // Up to three values at the array's end do not fill a float4.
    float sum = t < count % 4 ? in[n - 1 - t] : 0;
    for (const float4 &quad : loaded)
        sum += (quad.x + quad.y) + (quad.z + quad.w);

    sum = sum_in_warp(sum);
    if (t % WARP == 0)
        warp_sums[t / WARP] = sum;
    __syncthreads();
    if (t < WARP) {
        sum = sum_in_warp(warp_sums[t]);
        if (t == 0)
            atomicAdd(out, sum);
    }
}

cudaError_t total(const float *in, float *out, int n)
{
    if (const cudaError_t error = cudaMemsetAsync(out, 0, sizeof *out))
        return error;
    add_blocks<<<divide_up(n, FLOATS_PER_BLOCK), THREADS>>>(in, out, n);
    return cudaGetLastError();
}

constexpr int BINS = 256;
constexpr int CHUNK = sizeof(uint4); // bytes a load
constexpr int CHUNKS = 2;            // loads that a thread has in flight together

// A block keeps 32 copies of the bins: one for each lane, and not for each warp. Lane 5 of every
// warp counts in copies[byte][5], which lies in bank 5 whatever the byte is. So a warp's 32 atomics
// never share a bank, let alone a word, and random bytes take no longer than equal ones.
using Copies = unsigned[BINS][WARP];

__device__ void count_chunk(Copies &copies, uint4 chunk, int lane)
{
    const unsigned words[] = {chunk.x, chunk.y, chunk.z, chunk.w};
    // __byte_perm picks a byte in one instruction, where a shift and a mask take two. Each digit
    // names the source of one byte of the result, and 4 is the second argument's first byte.
#pragma unroll
    for (int i = 0; i < CHUNK; i++)
        atomicAdd(&copies[__byte_perm(words[i / 4], 0, 0x4440 + i % 4)][lane], 1);
}

__global__ void __launch_bounds__(THREADS)
    count_by_lane(const unsigned char *__restrict__ in, unsigned *bins, int n)
{
    __shared__ Copies copies;
    const int t = threadIdx.x, lane = t % WARP;
    for (int bin = t / WARP; bin < BINS; bin += THREADS / WARP)
        copies[bin][lane] = 0;
    __syncthreads();

    const uint4 *chunks = reinterpret_cast<const uint4 *>(in);
    const int count = n / CHUNK, stride = gridDim.x * THREADS * CHUNKS;
    for (int first = blockIdx.x * THREADS * CHUNKS + t; first < count; first += stride) {
        uint4 loaded[CHUNKS];
#pragma unroll
        for (int i = 0; i < CHUNKS; i++)
            if (first + i * THREADS < count)
                loaded[i] = chunks[first + i * THREADS];
#pragma unroll
        for (int i = 0; i < CHUNKS; i++)
            if (first + i * THREADS < count)
                count_chunk(copies, loaded[i], lane);
    }
    if (blockIdx.x == 0 && t < n % CHUNK)
        atomicAdd(&copies[in[n - 1 - t]][lane], 1);
    __syncthreads();

    // A thread adds up one bin. Each lane starts at its own copy, to stay in a bank of its own.
    if (t < BINS) {
        unsigned sum = 0;
        for (int i = 0; i < WARP; i++)
            sum += copies[t][(lane + i) % WARP];
        atomicAdd(&bins[t], sum);
    }
}

cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    // Clearing and adding up 32 KB of copies is dear, so no more blocks start than run at once.
    int device, sms, threads_per_sm;
    cudaError_t error;
    if ((error = cudaGetDevice(&device)) ||
        (error = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device)) ||
        (error = cudaDeviceGetAttribute(&threads_per_sm, cudaDevAttrMaxThreadsPerMultiProcessor,
                                        device)) ||
        (error = cudaMemsetAsync(bins, 0, BINS * sizeof *bins)))
        return error;
    const int blocks =
        min(sms * (threads_per_sm / THREADS), divide_up(n, THREADS * CHUNKS * CHUNK));
    count_by_lane<<<blocks, THREADS>>>(in, bins, n);
    return cudaGetLastError();
}
