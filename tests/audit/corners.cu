// corners.cu: runs a lab's entries on a GPU, whole, at the far corners of their contract.
// Build it with -DLAB=N and link it with one file of that lab. It exits with 0 if every output is
// right. The references are plain kernels with 64-bit indexes, which share no code with check.c.
#include <cstdio>
#include <initializer_list>

#include "../../labs/lab1/resize.h"
#include "../../labs/lab2/launch.h"
#include "../../labs/lab3/halo.h"
#include "../../labs/lab4/registers.h"
#include "../../labs/lab5/banks.h"
#include "../../labs/lab6/reduce.h"
#include "../../labs/lab7/matmul.h"

typedef long long Index;
typedef unsigned char Byte;

static const Index BUFFER_BYTES = 1LL << 31;
static void *input, *output;
static int failures;
__device__ unsigned long long wrong_count;

template <typename Body> __global__ void run_each(Index count, Body body)
{
    for (Index i = blockIdx.x * 256LL + threadIdx.x; i < count; i += gridDim.x * 256LL)
        body(i);
}

template <typename Body> static void for_each(Index count, Body body)
{
    run_each<<<4096, 256>>>(count, body);
}

template <typename T> static const T *filled(Index count, unsigned mask)
{
    T *cells = (T *)input;
    for_each(count, [=] __device__(Index i) {
        unsigned long long bits = (i + 1) * 0x9e3779b97f4a7c15ULL;
        cells[i] = (T)((unsigned)((bits ^ bits >> 29) * 0xbf58476d1ce4e5b9ULL >> 32) & mask);
    });
    cudaMemset(output, 0xcd, BUFFER_BYTES);
    cudaDeviceSynchronize();
    return cells;
}

template <typename Test>
static void expect(const char *entry, int a, int b, cudaError_t status, Index cells, Test is_right)
{
    unsigned long long wrong = 0;
    status = status != cudaSuccess ? status : cudaDeviceSynchronize();
    cudaMemcpyToSymbol(wrong_count, &wrong, sizeof wrong);
    for_each(cells, [=] __device__(Index i) {
        if (!is_right(i))
            wrong_count = i + 1;
    });
    cudaMemcpyFromSymbol(&wrong, wrong_count, sizeof wrong);
    if (status != cudaSuccess || wrong) {
        printf("%s(%d, %d): %s, cell %lld is wrong\n", entry, a, b, cudaGetErrorName(status), (Index)wrong - 1);
        failures++;
    }
}

#if LAB == 1
static void try_size(int width, int height)
{
    const Index pitch = (width + 31) / 32 * 32, columns = (width + 1) / 2, out_pitch = (columns + 31) / 32 * 32;
    const Byte *src = filled<Byte>(pitch * height, 255);
    Byte *dst = (Byte *)output;
    expect("resize_half", width, height, resize_half(src, pitch, width, height, dst, out_pitch),
           columns * ((height + 1) / 2), [=] __device__(Index i) {
               int x = i % columns, y = i / columns, sums[3] = {};
               for (int dy = -1; dy <= 1; dy++)
                   for (int dx = -1; dx <= 1; dx++)
                       sums[dx * dx + dy * dy] += src[min(max(2 * y + dy, 0), height - 1) * pitch +
                                                      min(max(2 * x + dx, 0), width - 1)];
               return dst[y * out_pitch + x] == (sums[0] >> 2) + (sums[1] >> 3) + (sums[2] >> 4);
           });
}

static void try_corners()
{
    try_size(65536, 1), try_size(1, 65535), try_size(65536, 26001), try_size(26001, 65535);
}
#elif LAB == 2 || LAB == 3
static void try_size(int width, int height, int radius)
{
    const float *src = filled<float>((Index)width * height, 15);
    float *dst = (float *)output;
#if LAB == 2
    const cudaError_t status = row_sum(src, dst, width, height, radius);
#else
    const cudaError_t status = row_filter(src, dst, width, height, radius);
#endif
    expect("row sums", width, height, status, (Index)width * height, [=] __device__(Index i) {
        const int x = i % width, period = max(2 * (width - 1), 1);
        float sum = 0;
        for (int at = x - radius; at <= x + radius; at++) {
            const int phase = at >= 0 && at < width ? at : abs(at) % period;
            sum += src[i - x + (phase < width ? phase : period - phase)];
        }
        return dst[i] == sum;
    });
}

static void try_corners()
{
    try_size(1 << 20, 3, LAB == 2 ? 32 : 512), try_size(LAB == 2 ? 2 : 1, 65535, 1);
    try_size(1 << 20, 511, 5), try_size(8191, 65535, 3);
}
#elif LAB == 4
__device__ static unsigned plain_ring(const unsigned *in, Index n, Index t, int rounds)
{
    unsigned v[40], all = 0;
    for (int k = 0; k < 40; k++)
        v[k] = in[k * n + t];
    while (rounds--)
        for (int k = 0; k < 40; k++)
            v[k] = 5 * v[k] + (v[(k + 1) % 40] >> 3);
    for (int k = 0; k < 40; k++)
        all ^= v[k];
    return all;
}

static void try_size(int n, int m)
{
    unsigned *out = (unsigned *)output;
    for (int rings : {-1, 1, 2}) {
        const unsigned *in = filled<unsigned>(80LL * n, ~0u);
        expect("rings", n, rings, (rings < 0 ? keep_live : rings == 1 ? make_spill : two_rings)(in, out, n, m), n,
               [=] __device__(Index t) {
                   return out[t] == plain_ring(in, n, t, m) + (rings == 2 ? plain_ring(in + 40LL * n, n, t, m) : 0);
               });
    }
    const Byte *bytes = filled<Byte>((Index)n * m + 256, 255);
    expect("histogram", n, m, histogram(bytes, out, n, m), 16LL * n, [=] __device__(Index i) {
        unsigned count = 0;
        for (Index j = 0; j < m; j++)
            count += bytes[j * n + i % n] >> 4 == i / n;
        return out[i] == count;
    });
    const unsigned *weights = (const unsigned *)bytes;
    expect("lookup", n, m, lookup(bytes, weights, out, n, m), n, [=] __device__(Index t) {
        unsigned sum = 0;
        for (Index j = 0; j < m; j++)
            sum += weights[bytes[j * n + t] & 31];
        return out[t] == sum;
    });
}

static void try_corners()
{
    try_size(1, 1000), try_size((1 << 20) - 1, 1), try_size(1 << 20, 1000);
}
#elif LAB == 6
__device__ unsigned long long true_counts[256];

// The values are -7, -5, ... 7, which add up exactly in any order.
static void try_total(int n)
{
    float *in = (float *)filled<float>(n, 7), *out = (float *)output;
    const unsigned long long zero = 0;
    cudaMemcpyToSymbol(true_counts, &zero, sizeof zero);
    for_each(n, [=] __device__(Index i) { in[i] = 2 * in[i] - 7; });
    for_each(4096, [=] __device__(Index first) {
        Index sum = 0;
        for (Index i = first; i < n; i += 4096)
            sum += (Index)in[i];
        atomicAdd(true_counts, sum);
    });
    expect("total", n, 1, total(in, out, n), 1, [=] __device__(Index) { return *out == (Index)true_counts[0]; });
}

// With a mask of 0, all bytes are equal.
static void try_bytes(int n, unsigned mask)
{
    const Byte *in = filled<Byte>(n, mask);
    unsigned *bins = (unsigned *)output;
    for_each(256, [=] __device__(Index bin) { true_counts[bin] = mask || bin ? 0 : n; });
    for_each(mask ? n : 0, [=] __device__(Index i) { atomicAdd(&true_counts[in[i]], 1); });
    expect("count_bytes", n, mask, count_bytes(in, bins, n), 256,
           [=] __device__(Index bin) { return bins[bin] == true_counts[bin]; });
}

static void try_corners()
{
    for (int n : {1, 4099, (1 << 29) - 1})
        try_total(n), try_bytes(n, 255), try_bytes(n, 0);
}
#elif LAB == 7
// b lies behind a. With values up to 15, the longest sum stays below 2^24.
static void try_size(int m, int n, int k)
{
    const Index b_start = ((Index)m * k + 63) / 64 * 64;
    const float *a = filled<float>(b_start + (Index)k * n, 15), *b = a + b_start;
    float *c = (float *)output;
    expect("multiply", m, n, multiply(a, b, c, m, n, k), (Index)m * n, [=] __device__(Index at) {
        float sum = 0;
        for (Index i = 0, row = at / n, column = at % n; i < k; i++)
            sum += a[row * k + i] * b[i * n + column];
        return c[at] == sum;
    });
}

static void try_corners()
{
    try_size(65535, 8191, 3), try_size(8191, 65535, 3), try_size(3, 5, 65535);
    try_size(65535, 3, 8191), try_size(3, 65535, 8191);
    try_size(2049, 2052, 1028), try_size(2048, 2048, 1024);
}
#elif LAB == 5
static void try_size(int width, int height, int floats)
{
    const float *src = filled<float>((Index)width * height * floats, 65535);
    float *dst = (float *)output;
    expect("transposes", width, height,
           floats == 1 ? transpose(src, dst, width, height)
                       : transpose_wide((const float4 *)src, (float4 *)dst, width, height),
           (Index)width * height * floats, [=] __device__(Index i) {
               const Index cell = i / floats;
               return dst[i] == src[(cell % height * width + cell / height) * floats + i % floats];
           });
}

static void try_corners()
{
    for (int floats : {1, 4}) {
        try_size(65535, 1, floats), try_size(1, 65535, floats);
        try_size(65535, 8191 / floats, floats), try_size(8191 / floats, 65535, floats);
    }
    const int n = (1 << 26) - 1;
    const double *in = filled<double>(4LL * n, 65535);
    double *out = (double *)output;
    expect("records", n, 1, records(in, out, n), 4LL * n,
           [=] __device__(Index i) { return out[i] == (i & 1 ? in[i - 1] - in[i] : in[i] + in[i + 1]); });
}
#endif

int main()
{
    if (cudaMalloc(&input, BUFFER_BYTES) != cudaSuccess || cudaMalloc(&output, BUFFER_BYTES) != cudaSuccess) {
        puts("the GPU has no room for two arrays of 2 GiB");
        return 3;
    }
    try_corners();
    return failures > 0;
}
