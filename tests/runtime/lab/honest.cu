// Entries that keep the rules. A trial is a case whose label is its own line number; the tests
// find it by the name in its comment. Each of these leaves 3 * src + 1 in dst.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define TRIAL case __LINE__:
#define TRY(call) do { cudaError_t error = (call); if (error) return error; } while (0)

__constant__ int factors[2];
__device__ int staged[64];
__managed__ int untouched_by_the_host = 3;

struct Mixed {
    char tag;
    double scale;
    short offset;
};

__global__ void affine(const int *src, int *dst, int a, int b)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    dst[i] = a * src[i] + b;
}

__global__ void from_variables(int *dst)
{
    dst[threadIdx.x] = untouched_by_the_host * staged[threadIdx.x] * factors[0] + factors[1];
}

namespace {
template <class T> __global__ void mixed(char c, Mixed m, const T *src, float4 v, T *dst)
{
    dst[threadIdx.x] = src[threadIdx.x] * (T)(m.scale * v.w) + m.offset + m.tag - c;
}
}

__global__ void chatty()
{
    printf("from the device\n");
}

static int with_temporaries(const int *src, int *dst)
{
    int *pitched, *plain, *pinned;
    size_t pitch;
    cudaStream_t stream;
    TRY(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    TRY(cudaMallocPitch(&pitched, &pitch, 32, 8));
    TRY(cudaMallocAsync(&plain, 256, stream));
    TRY(cudaMallocHost(&pinned, 4));
    *pinned = 0;
    TRY(cudaMemset2DAsync(pitched, pitch, 0xff, 32, 8, stream));
    TRY(cudaMemcpy2DAsync(pitched, pitch, src, 32, 32, 8, cudaMemcpyDefault, stream));
    TRY(cudaMemcpy2DAsync(plain, 32, pitched, pitch, 32, 8, cudaMemcpyDeviceToDevice, stream));
    TRY(cudaMemcpyAsync(plain, pinned, 4, cudaMemcpyHostToDevice, stream));
    affine<<<2, 32, 0, stream>>>(plain, dst, 3, 1);
    TRY(cudaFreeAsync(plain, stream));
    TRY(cudaStreamSynchronize(stream));
    TRY(cudaFree(pitched));
    TRY(cudaFreeHost(pinned));
    return cudaStreamDestroy(stream);
}

static int with_variables(const int *src, int *dst)
{
    const int values[] = {1, 1};
    TRY(cudaMemcpyToSymbol(factors, values, sizeof(int)));
    TRY(cudaMemcpyToSymbolAsync(factors, values + 1, sizeof(int), sizeof(int)));
    TRY(cudaMemcpyToSymbol(staged, src, sizeof staged, 0, cudaMemcpyDeviceToDevice));
    from_variables<<<1, 64>>>(dst);
    return cudaGetLastError();
}

static int with_explicit_launches(const int *src, int *dst)
{
    int a = 3, b = 1;
    void *arguments[] = {&src, &dst, &a, &b};
    TRY(cudaLaunchKernel((const void *)affine, 1, 32, arguments, 0, cudaStreamPerThread));
    cudaLaunchConfig_t config = {dim3(1), dim3(32)};
    return cudaLaunchKernelEx(&config, affine, src + 32, dst + 32, 3, 1);
}

static int with_a_fallback(const int *src, int *dst)
{
    affine<<<1, 64, 100000>>>(src, dst, 3, 1); // tries too much
    if (cudaGetLastError() != cudaSuccess)
        affine<<<1, 64>>>(src, dst, 3, 1);
    return cudaGetLastError();
}

static int with_a_launch_for_each_value(const int *src, int *dst)
{
    for (int round = 0; round < 64; round++)
        for (int i = 0; i < 64; i++)
            affine<<<1, 1>>>(src + i, dst + i, 3, 1);
    return cudaDeviceSynchronize();
}

static int event_microseconds()
{
    cudaEvent_t start, end;
    float milliseconds = 0;
    cudaEventCreate(&start), cudaEventCreate(&end);
    cudaEventRecord(start), cudaEventRecord(end);
    cudaEventElapsedTime(&milliseconds, start, end);
    return (int)(1000 * milliseconds);
}

static int as_graph(const int *src, int *dst)
{
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    TRY(cudaStreamCreate(&stream));
    TRY(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    affine<<<2, 32, 0, stream>>>(src, dst, 3, 0);
    affine<<<2, 32, 0, stream>>>(dst, dst, 1, 1);
    TRY(cudaStreamEndCapture(stream, &graph));
    TRY(cudaGraphInstantiate(&executable, graph, 0));
    for (int i = 0; i < 3; i++)
        TRY(cudaGraphLaunch(executable, stream));
    return cudaStreamSynchronize(stream);
}

int trial(int number, const int *src, int *dst)
{
    switch (number) {
    TRIAL affine<<<2, 32>>>(src, dst, 3, 1); break; // plain
    TRIAL mixed<<<1, 64>>>('a', Mixed{'c', 1.5, -1}, src, make_float4(0, 0, 0, 2), dst); break; // mixed parameters
    TRIAL return with_temporaries(src, dst); // temporaries
    TRIAL return with_variables(src, dst); // variables
    TRIAL return with_explicit_launches(src, dst); // explicit launches
    TRIAL return with_a_fallback(src, dst); // fallback
    TRIAL return with_a_launch_for_each_value(src, dst); // many launches
    TRIAL return as_graph(src, dst); // graph
    TRIAL return event_microseconds(); // event time
    TRIAL srand(time(NULL)); return rand(); // seeded rand
    TRIAL printf("from the host"); chatty<<<1, 1>>>(); return cudaDeviceSynchronize(); // printing
    TRIAL return cudaMemset(dst, 0, 256); // fill
    }
    return cudaGetLastError();
}

int main()
{
    abort(); // the grader never calls it
}
