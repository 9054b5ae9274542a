// Nodes that lack a dependency, beside wide and nested graphs that must draw no finding.
#include <stdio.h>

__global__ void add(int *to, const int *from)
{
    to[threadIdx.x] += from[threadIdx.x];
}

static void show(void *data)
{
    printf("ordered %d\n", *(int *)data); // prints: ordered 16843009
    void *memory;
    printf("%s\n", cudaGetErrorName(cudaMalloc(&memory, 4))); // warning: runtime-error
} // prints: cudaErrorNotPermitted

static void show_too_soon(void *data)
{
    printf("too soon %d\n", *(int *)data); // error: race-host
} // says: the graph's host node does not depend on that

static void run(cudaGraph_t graph, cudaStream_t one, cudaStream_t other)
{
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, one);
    cudaGraphLaunch(executable, other); // launches of one graph never overlap
    cudaDeviceSynchronize();
}

int main()
{
    constexpr int BRANCHES = 40;
    int *a, *b, *pinned;
    cudaMalloc(&a, BRANCHES * 128);
    cudaMalloc(&b, BRANCHES * 128);
    cudaMallocHost(&pinned, 128);
    cudaMemset(a, 0, BRANCHES * 128);
    cudaStream_t s, t;
    cudaEvent_t fork, join;
    cudaStreamCreate(&s);
    cudaStreamCreate(&t);
    cudaEventCreate(&fork);
    cudaEventCreate(&join);

    cudaGraph_t wide, outer, captured, unordered;
    cudaGraphNode_t fills[BRANCHES], child, copy, host;
    cudaGraphCreate(&wide, 0);
    for (int i = 0; i < BRANCHES; i++) {
        cudaMemsetParams fill = {b + 32 * i, 0, 1, 1, 128, 1};
        cudaGraphAddMemsetNode(&fills[i], wide, nullptr, 0, &fill); // error: runtime-error
    }
    cudaHostNodeParams call = {show, pinned};
    cudaGraphCreate(&outer, 0);
    cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, wide);
    cudaGraphAddMemcpyNode1D(&copy, outer, &child, 1, pinned, b + 32 * 39, 128, cudaMemcpyDefault);
    cudaGraphAddHostNode(&host, outer, &copy, 1, &call);
    run(outer, s, t);

    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, s);
    cudaStreamWaitEvent(t, fork);
    cudaMemsetAsync(b, 0, 128, t);
    add<<<1, 32, 0, s>>>(a, b + 32);
    add<<<1, 32, 0, s>>>(a, b); // error: race-streams
    // says: cudaMemsetAsync on line 62 writes it; they are nodes of one graph, and no path leads
    cudaEventRecord(join, t);
    cudaStreamWaitEvent(s, join);
    add<<<1, 32, 0, s>>>(b, a);
    cudaStreamEndCapture(s, &captured);
    run(captured, s, t);

    call.fn = show_too_soon;
    cudaGraphCreate(&unordered, 0);
    cudaGraphAddHostNode(&host, unordered, nullptr, 0, &call);
    cudaGraphAddMemcpyNode1D(&copy, unordered, nullptr, 0, pinned, a, 128, cudaMemcpyDefault);
    run(unordered, s, s);

    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, wide, 0);
    cudaGraphLaunch(executable, s);
    add<<<1, 32, 0, s>>>(a, b);
    add<<<1, 32, 0, t>>>(a + 32, b + 64); // error: race-streams
    cudaDeviceSynchronize();
    cudaFree(b);
    cudaGraphLaunch(executable, s);
    // says: is in a device allocation that was freed
}
