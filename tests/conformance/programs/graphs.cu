// Graphs, by capture and by hand, with the errors that their calls return.
#include "results.cuh"

constexpr int COUNT = 256, BYTES = COUNT * sizeof(int);

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))
#define SHOW_VALUE(value) printf("%s = %lld\n", #value, (long long)(value))

__device__ int table[COUNT];

__global__ void scale_and_add(int *data, int factor, int term)
{
    data[global_thread()] = data[global_thread()] * factor + term;
}

__global__ void combine(int *to, const int *from)
{
    to[global_thread()] += from[global_thread()] + table[global_thread()];
}

static void print_sum(void *data)
{
    int sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += ((int *)data)[i];
    printf("sum %d\n", sum);
}

static cudaStream_t first, second;
static cudaEvent_t forked, joined;
static int *pinned;

static void describe(cudaGraph_t graph)
{
    cudaGraphNode_t nodes[16];
    size_t count = 16, roots, edges;
    CHECK(cudaGraphGetNodes(graph, nodes, &count));
    CHECK(cudaGraphGetRootNodes(graph, nullptr, &roots));
#if CUDART_VERSION >= 13000
    CHECK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges));
#else
    CHECK(cudaGraphGetEdges(graph, nullptr, nullptr, &edges));
#endif
    printf("%zu roots, %zu edges, types", roots, edges);
    for (size_t i = 0; i < count; i++) {
        cudaGraphNodeType type;
        CHECK(cudaGraphNodeGetType(nodes[i], &type));
        printf(" %d", type);
    }
    printf("\n");
}

static cudaError_t add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to)
{
#if CUDART_VERSION >= 13000
    return cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
#else
    return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

static cudaError_t remove_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to)
{
#if CUDART_VERSION >= 13000
    return cudaGraphRemoveDependencies(graph, &from, &to, nullptr, 1);
#else
    return cudaGraphRemoveDependencies(graph, &from, &to, 1);
#endif
}

static void launch_and_wait(cudaGraphExec_t executable)
{
    CHECK(cudaGraphLaunch(executable, first));
    CHECK(cudaStreamSynchronize(first));
}

static cudaGraph_t capture_diamond(int *a, int *b, int factor)
{
    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    CHECK(cudaMemsetAsync(b, 1, BYTES / 2, first));
    CHECK(cudaEventRecord(forked, first));
    CHECK(cudaStreamWaitEvent(second, forked));
    scale_and_add<<<2, COUNT / 2, 0, first>>>(a, factor, 1);
    scale_and_add<<<2, COUNT / 2, 0, second>>>(b, 1, factor);
    CHECK(cudaEventRecord(joined, second));
    CHECK(cudaStreamWaitEvent(first, joined));
    combine<<<2, COUNT / 2, 0, first>>>(a, b);
    CHECK(cudaMemcpyAsync(pinned, a, BYTES, cudaMemcpyDeviceToHost, first));
    CHECK(cudaLaunchHostFunc(first, print_sum, pinned));
    CHECK(cudaStreamEndCapture(first, &graph));
    return graph;
}

static void show_update(cudaGraphExec_t executable, cudaGraph_t graph)
{
    cudaGraphExecUpdateResultInfo info;
    cudaError_t status = cudaGraphExecUpdate(executable, graph, &info);
    printf("update: %s, result %d\n", cudaGetErrorName(status), info.result);
    cudaGetLastError();
}

static void by_capture()
{
    Array<int> a(COUNT, 100), b(COUNT, 100);
    cudaGraph_t graph = capture_diamond(a, b, 2), clone;
    cudaGraphExec_t executable;
    describe(graph);
    SHOW(cudaGraphInstantiate(&executable, graph, 0));
    SHOW(cudaGraphClone(&clone, graph));
    SHOW(cudaGraphDestroy(graph));
    SHOW(cudaGraphUpload(executable, first));
    launch_and_wait(executable);
    show_update(executable, capture_diamond(a, b, 3));
    launch_and_wait(executable);

    cudaGraphNode_t nodes[8], extra;
    size_t count = 8;
    cudaKernelNodeParams kernel;
    cudaMemsetParams fill;
    cudaMemcpy3DParms copy;
    cudaHostNodeParams host;
    CHECK(cudaGraphGetNodes(clone, nodes, &count));
    SHOW(cudaGraphMemsetNodeGetParams(nodes[0], &fill));
    SHOW(cudaGraphKernelNodeGetParams(nodes[1], &kernel));
    SHOW(cudaGraphMemcpyNodeGetParams(nodes[4], &copy));
    SHOW(cudaGraphHostNodeGetParams(nodes[5], &host));
    printf("%zu %u %u, %u %d %d, %zu %d, %d %d\n", fill.width, fill.elementSize, fill.value,
           kernel.blockDim.x, *(int *)kernel.kernelParams[1], kernel.func == (void *)scale_and_add,
           copy.extent.width, copy.dstPtr.ptr == pinned, host.userData == pinned, !nodes[6]);
    SHOW(cudaGraphKernelNodeGetParams(nodes[0], &kernel));
    CHECK(cudaGraphAddEmptyNode(&extra, clone, nodes, 1));
    show_update(executable, clone);
    SHOW(cudaGraphDestroyNode(extra));
    show_update(executable, clone);
    CHECK(remove_edge(clone, nodes[2], nodes[3]));
    CHECK(add_edge(clone, nodes[2], nodes[4]));
    show_update(executable, clone);
    SHOW(cudaGraphExecDestroy(executable));
    a.report("captured");
}

static cudaKernelNodeParams kernel_of(void *function, void **arguments)
{
    cudaKernelNodeParams kernel = {};
    kernel.func = function;
    kernel.gridDim = 1, kernel.blockDim = COUNT;
    kernel.kernelParams = arguments;
    return kernel;
}

static void by_hand()
{
    Array<int> a(COUNT, 100), b(COUNT, 100);
    cudaGraph_t graph, inner, clone;
    cudaGraphNode_t fill, upload, scale, child, meet, sum, back, host, found;
    int factor = 2, term = 5;
    void *scaling[] = {&a.device, &factor, &term}, *summing[] = {&a.device, &b.device};
    cudaKernelNodeParams kernel = kernel_of((void *)scale_and_add, scaling);
    cudaKernelNodeParams adder = kernel_of((void *)combine, summing);
    cudaMemsetParams pattern = {b.device, 128, 0x01020304, 4, 20, 3};
    cudaHostNodeParams printer = {print_sum, pinned};
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(a.device, BYTES, COUNT, 1);
    copy.dstPtr = make_cudaPitchedPtr(pinned, BYTES, COUNT, 1);
    copy.extent = make_cudaExtent(BYTES, 1, 1), copy.kind = cudaMemcpyDeviceToHost;

    CHECK(cudaGraphCreate(&graph, 0));
    CHECK(cudaGraphCreate(&inner, 0));
    CHECK(cudaGraphAddKernelNode(&scale, inner, nullptr, 0, &kernel));
    CHECK(cudaGraphAddKernelNode(&sum, graph, nullptr, 0, &adder));
    CHECK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern));
    CHECK(cudaGraphAddMemcpyNodeToSymbol(&upload, graph, nullptr, 0, table, b.host, 400, 8,
                                         cudaMemcpyHostToDevice));
    CHECK(cudaGraphAddChildGraphNode(&child, graph, nullptr, 0, inner));
    cudaGraphNode_t three[] = {fill, upload, child};
    CHECK(cudaGraphAddEmptyNode(&meet, graph, three, 3));
    CHECK(add_edge(graph, meet, sum));
    factor = 1;
    CHECK(cudaGraphAddKernelNode(&scale, graph, &sum, 1, &kernel));
    CHECK(cudaGraphAddMemcpyNode(&back, graph, &scale, 1, &copy));
    CHECK(cudaGraphAddHostNode(&host, graph, &back, 1, &printer));
    describe(graph);

    cudaGraphExec_t executable, other;
    CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    b.host[0] = 1000; // a copy node reads its source at each launch
    launch_and_wait(executable);
    term = 7, pattern.value = 9;
    SHOW(cudaGraphKernelNodeSetParams(scale, &kernel));
    launch_and_wait(executable);
    SHOW(cudaGraphExecKernelNodeSetParams(executable, scale, &kernel));
    SHOW(cudaGraphExecMemsetNodeSetParams(executable, fill, &pattern));
    SHOW(cudaGraphExecMemcpyNodeSetParams1D(executable, back, pinned, b, BYTES,
                                            cudaMemcpyDeviceToHost));
    launch_and_wait(executable);
    unsigned is_enabled;
    SHOW(cudaGraphNodeSetEnabled(executable, sum, 0));
    SHOW(cudaGraphNodeGetEnabled(executable, sum, &is_enabled));
    SHOW_VALUE(is_enabled);
    launch_and_wait(executable);
    a.report("by_hand");

    SHOW(cudaGraphClone(&clone, graph));
    SHOW(cudaGraphNodeFindInClone(&found, child, clone));
    SHOW(cudaGraphChildGraphNodeGetGraph(found, &inner));
    describe(inner);
    SHOW(cudaGraphDestroy(inner));
    SHOW(cudaGraphNodeFindInClone(&found, child, graph));
    SHOW(cudaGraphExecKernelNodeSetParams(executable, fill, &kernel));
    SHOW(cudaGraphNodeSetEnabled(executable, meet, 0));
    SHOW(add_edge(graph, meet, sum));
    SHOW(add_edge(graph, sum, sum));
    SHOW(add_edge(clone, fill, sum));
    SHOW(remove_edge(graph, fill, host));
    SHOW(cudaGraphAddEmptyNode(&found, graph, nullptr, 1));
    three[1] = fill;
    SHOW(cudaGraphAddEmptyNode(&found, graph, three, 2));
    SHOW(cudaGraphCreate(&inner, 1));
    SHOW(cudaGraphLaunch(nullptr, first));
    kernel.blockDim = 2048;
    SHOW(cudaGraphAddKernelNode(&found, graph, nullptr, 0, &kernel));
    pattern.elementSize = 3;
    SHOW(cudaGraphAddMemsetNode(&found, graph, nullptr, 0, &pattern));
    pattern.elementSize = 1, pattern.value = 256;
    SHOW(cudaGraphAddMemsetNode(&found, graph, nullptr, 0, &pattern));
    SHOW(cudaGraphAddMemcpyNode1D(&found, graph, nullptr, 0, a, b, 1 << 30, cudaMemcpyDefault));
    SHOW(cudaGraphAddMemcpyNode1D(&found, graph, nullptr, 0, a, b, 0, cudaMemcpyDefault));
    SHOW(add_edge(graph, host, fill));
    SHOW(cudaGraphInstantiate(&other, graph, 0));
    cudaGetLastError();
}

static void finish_capture(const char *name, cudaError_t status)
{
    cudaStreamCaptureStatus state;
    cudaGraph_t graph = nullptr;
    size_t nodes = 0;
    printf("%s: %s", name, cudaGetErrorName(status));
    CHECK(cudaStreamIsCapturing(first, &state));
    printf(", state %d, end %s", state, cudaGetErrorName(cudaStreamEndCapture(first, &graph)));
    if (graph)
        CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
    CHECK(cudaStreamIsCapturing(second, &state));
    printf(", %zu nodes, the other %d\n", nodes, state);
    cudaGetLastError();
}

// Makes the call in the middle of a capture, whose only node so far `forked` follows.
#define CAPTURING(mode, call)                                               \
    do {                                                                    \
        CHECK(cudaStreamBeginCapture(first, cudaStreamCaptureMode##mode));  \
        CHECK(cudaMemsetAsync(a, 0, BYTES, first));                         \
        CHECK(cudaEventRecord(forked, first));                              \
        finish_capture(#mode " " #call, (call));                            \
    } while (0)

static cudaError_t launch_on(cudaStream_t stream, int *data, int threads = COUNT)
{
    cudaGetErrorName(cudaGetLastError());
    scale_and_add<<<1, threads, 0, stream>>>(data, 1, 1);
    return cudaGetLastError();
}

static cudaError_t merge_captures()
{
    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(second, cudaStreamCaptureModeGlobal));
    cudaError_t status = cudaStreamWaitEvent(second, forked);
    cudaGetErrorName(status);
    SHOW(cudaStreamEndCapture(second, &graph));
    return status;
}

static void errors_of_capture()
{
    Array<int> a(COUNT);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStream_t apart;
    cudaEvent_t outside, unrecorded;
    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaStreamCaptureStatus state;
    void *memory;
    float milliseconds;
    CHECK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    CHECK(cudaEventCreate(&outside));
    CHECK(cudaEventCreate(&unrecorded));
    CHECK(cudaEventRecord(outside, apart));
    CHECK(cudaGraphCreate(&graph, 0));
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    SHOW(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(first, &graph));
    CAPTURING(Global, cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    CAPTURING(Global, cudaStreamSynchronize(first));
    CAPTURING(Relaxed, cudaStreamQuery(first));
    CAPTURING(Global, cudaStreamSynchronize(apart));
    CAPTURING(Relaxed, cudaStreamSynchronize(apart));
    CAPTURING(Global, cudaDeviceSynchronize());
    CAPTURING(Relaxed, cudaDeviceSynchronize());
    CAPTURING(Global, cudaEventSynchronize(forked));
    CAPTURING(Relaxed, cudaEventQuery(forked));
    CAPTURING(Global, cudaEventQuery(outside));
    CAPTURING(Global, cudaEventSynchronize(outside));
    CAPTURING(Global, cudaEventElapsedTime(&milliseconds, outside, forked));
    CAPTURING(Global, cudaMalloc(&memory, 4));
    CAPTURING(Relaxed, cudaMalloc(&memory, 4));
    CAPTURING(ThreadLocal, cudaFree(memory));
    CAPTURING(Global, cudaMallocHost(&memory, 4));
    CAPTURING(Global, cudaMemcpy(a, a.host, BYTES, cudaMemcpyHostToDevice));
    CAPTURING(Global, cudaMemset(a, 0, BYTES));
    CAPTURING(Global, cudaMemcpyAsync(a, a.host, BYTES, cudaMemcpyHostToDevice, first));
    CAPTURING(Global, cudaMemcpyAsync(a, a.host, 0, cudaMemcpyHostToDevice, first));
    CAPTURING(Global, cudaMemsetAsync(a, 0, 1 << 30, first));
    CAPTURING(Global, cudaMemsetAsync(a, 0, BYTES, apart));
    CAPTURING(Global, launch_on(nullptr, a));
    CAPTURING(Global, launch_on(first, a, 2048));
    CAPTURING(Global, (cudaGetErrorName(cudaStreamQuery(first)), launch_on(first, a)));
    CAPTURING(Global, cudaStreamIsCapturing(nullptr, &state));
    CAPTURING(Global, cudaStreamWaitEvent(first, outside));
    CAPTURING(Global, cudaStreamWaitEvent(nullptr, forked));
    CAPTURING(Global, cudaStreamWaitEvent(second, forked));
    CAPTURING(Global, (cudaStreamWaitEvent(second, forked), launch_on(second, a)));
    CAPTURING(Global, (cudaStreamWaitEvent(second, forked), cudaStreamEndCapture(second, &graph)));
    CAPTURING(Global, merge_captures());
    CAPTURING(Global, cudaStreamWaitEvent(first, unrecorded));
    CAPTURING(Global, cudaStreamQuery(apart));
    CAPTURING(Global, cudaStreamSynchronize(nullptr));
    CAPTURING(Global, cudaEventRecord(outside, nullptr));
    CAPTURING(Global, cudaFree(nullptr));
    CAPTURING(Global, cudaMallocArray(&array, &format, 4));
    CAPTURING(Global, cudaHostRegister(a.host, BYTES, 0));
    CAPTURING(Global, cudaGraphLaunch(executable, first));
    SHOW(cudaEventSynchronize(forked));
    SHOW(cudaEventElapsedTime(&milliseconds, outside, forked));
    SHOW(cudaStreamWaitEvent(second, forked));
    cudaGetLastError();

    CHECK(cudaDeviceSynchronize());
    cudaStream_t blocking = first;
    first = apart;
    CAPTURING(Global, cudaMemcpy(a, a.host, BYTES, cudaMemcpyHostToDevice));
    CAPTURING(Global, cudaMemset(a, 0, BYTES));
    CAPTURING(Global, launch_on(nullptr, a));
    first = cudaStreamPerThread;
    CAPTURING(Global, launch_on(first, a));
    first = blocking;
}

static void run_all()
{
    CHECK(cudaStreamCreate(&first));
    CHECK(cudaStreamCreate(&second));
    CHECK(cudaEventCreate(&forked));
    CHECK(cudaEventCreate(&joined));
    CHECK(cudaMallocHost(&pinned, BYTES));
    by_capture();
    by_hand();
    errors_of_capture();
}
