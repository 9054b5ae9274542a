// Entries that go wrong. A trial is a case whose label is its own line number, so its finding
// belongs on that line; the tests find it by the name in its comment.
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TRIAL case __LINE__:

__constant__ int table[4];
__managed__ int shared_with_the_host;

__global__ void touch(int *data)
{
    __shared__ int tile[256];
    tile[threadIdx.x % 256] = 1;
    __syncthreads();
    data[0] = tile[0];
}

static int recurse(int depth) { volatile char frame[4096] = {1}; return depth < 0 ? 0 : recurse(depth + 1) + frame[0]; } // recursion

int trial(int number, const int *src, int *dst)
{
    int host[64] = {0}, *p = NULL;
    volatile int zero = 0;
    cudaEvent_t event;
    cudaGraph_t graph = NULL;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
    cudaTextureObject_t texture;
    cudaResourceDesc resource = {};
    cudaTextureDesc sampling = {};
    cudaStream_t stream;
    float ms;
    switch (number) {
    TRIAL return cudaMemcpy(host, src, 4, cudaMemcpyDeviceToHost); // copy to host
    TRIAL return cudaMemcpy(host, src, 4, cudaMemcpyDefault); // inferred copy to host
    TRIAL return cudaMemcpy(host, src, 4, cudaMemcpyHostToHost); // mislabelled copy to host
    TRIAL return cudaMemcpy2DAsync(host, 8, src, 8, 4, 2, cudaMemcpyDeviceToHost); // rows to host
    TRIAL return cudaMemcpyFromSymbol(host, table, 4); // symbol to host
    TRIAL cudaGraphCreate(&graph, 0); cudaGraphAddMemcpyNode1D(&node, graph, NULL, 0, host, src, 4, cudaMemcpyDefault); cudaGraphInstantiate(&executable, graph, 0); return cudaGraphLaunch(executable, 0); // node to host
    TRIAL cudaMallocHost(&p, 4); return cudaMemcpy(p, src, 4, cudaMemcpyDeviceToDevice); // copy to pinned
    TRIAL cudaMallocHost(&p, 4); touch<<<1, 1>>>(p); break; // kernel writes pinned
    TRIAL cudaHostRegister(host, 4, 0); touch<<<1, 1>>>(host); break; // kernel writes registered
    TRIAL return cudaHostAlloc(&p, 4, cudaHostAllocMapped); // mapped
    TRIAL return cudaMallocManaged(&p, 4); // managed
    TRIAL return shared_with_the_host; // managed variable
    TRIAL return cudaFree(dst); // frees the output
    TRIAL return cudaDeviceReset(); // reset

    TRIAL return src[3]; // reads device memory
    TRIAL memcpy(dst, host, sizeof host + zero); break; // libc writes device memory
    TRIAL return cudaMalloc((void **)dst, 4); // result in device memory
    TRIAL return cudaMemcpy(dst, (void *)(1L << 36), 4, cudaMemcpyHostToDevice); // wild source
    TRIAL return *p; // null pointer
    TRIAL assert(zero); break; // assert
    TRIAL throw 1; // exception
    TRIAL return recurse(0); // overflows the stack
    TRIAL exit(3); // exit
    TRIAL return cudaGraphDebugDotPrint(graph, "graph.dot", 0); // lacking call
    TRIAL return cudaCreateTextureObject(&texture, &resource, &sampling, NULL); // texture
    TRIAL return cudaMallocArray(&resource.res.array.array, &resource.res.linear.desc, 4); // array
    TRIAL memset(host, 0xee, sizeof host); return write(3, host, sizeof host) + read(3, host, 1); // garbage

    TRIAL return cudaMemcpy(host, dst, 4, cudaMemcpyHostToDevice); // reversed
    TRIAL return cudaMemcpy(dst, host, 4, (cudaMemcpyKind)7); // no direction
    TRIAL return cudaMemcpy(dst + 60, host, 20, cudaMemcpyHostToDevice); // too long
    TRIAL return cudaMemcpy(dst + 128, host, 4, cudaMemcpyHostToDevice); // starts too late
    TRIAL return cudaMemcpy(dst, host, zero - 4, cudaMemcpyHostToDevice); // negative size
    TRIAL return cudaMemcpy2D(dst, 4, host, 16, 16, 2, cudaMemcpyHostToDevice); // pitch in elements
    TRIAL return cudaMemset(host, 0, 4); // fills the host
    TRIAL return cudaMemcpyToSymbol(&table, host, 4); // address for a symbol
    TRIAL return cudaMemcpy(table, host, 4, cudaMemcpyHostToDevice); // symbol for an address
    TRIAL return cudaMemcpyToSymbol(table, host, 20); // symbol too small
    TRIAL cudaMalloc(&p, 4); cudaFree(p); return cudaFree(p); // frees twice
    TRIAL cudaMalloc(&p, 4); cudaFree(p); return cudaMemset(p, 0, 4); // fills what it freed
    TRIAL cudaEventCreate(&event); return cudaEventElapsedTime(&ms, event, event); // unrecorded event
    TRIAL cudaStreamCreate(&stream); cudaStreamDestroy(stream); touch<<<1, 1, 0, stream>>>(dst); break; // destroyed stream
    TRIAL touch<<<1, dim3(64, 32)>>>(dst); break; // large block
    TRIAL touch<<<1, dim3(65536, 65536)>>>(dst); break; // block that wraps round
    TRIAL touch<<<zero, 32>>>(dst); break; // empty grid
    TRIAL touch<<<1, 32, 48 * 1024>>>(dst); break; // static and dynamic
    TRIAL touch<<<1, 32, (size_t)1 << 32>>>(dst); break; // shared bytes that wrap round

    TRIAL for (;;) cudaMalloc(&p, 1 << 30); // allocates for ever
    TRIAL for (;;) cudaMalloc(&p, 1); // allocates crumbs for ever
    TRIAL for (;;) { cudaMalloc(&p, 1 << 30); cudaFree(p); } // works for ever
    TRIAL for (;;) touch<<<0, 1>>>(dst); // launches for ever
    TRIAL cudaGraphCreate(&graph, 0); for (int i = 0; i < 1000; i++) cudaGraphAddEmptyNode(&node, graph, NULL, 0); cudaGraphInstantiate(&executable, graph, 0); for (;;) cudaGraphLaunch(executable, 0); // runs nodes for ever
    TRIAL cudaGraphCreate(&graph, 0); for (;;) cudaGraphAddChildGraphNode(&node, graph, NULL, 0, graph); // doubles a graph for ever
    }
    return cudaGetLastError();
}
