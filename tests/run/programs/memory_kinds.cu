// Every kind of memory and copy that course programs use.
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define OK(call) assert((call) == cudaSuccess)

struct Node {
    Node *next;
    int value;
};

__managed__ int total = 1000;
__device__ int offsets[4] = {1, 2, 3, 4};

__global__ void sum_list(const Node *node)
{
    for (; node; node = node->next)
        total += node->value;
}

__global__ void twice(int *data)
{
    data[threadIdx.x] *= 2;
}

static void managed()
{
    Node *nodes[5];
    for (int i = 0; i < 5; i++) {
        OK(cudaMallocManaged(&nodes[i], sizeof(Node)));
        *nodes[i] = {i > 1 ? nodes[i - 1] : NULL, 1 << i};
    }
    OK(cudaFree(nodes[0])); // its neighbours may share its page
    sum_list<<<1, 1>>>(nodes[4]);
    OK(cudaDeviceSynchronize());
    total += 100;
    OK(cudaMemset(&nodes[4]->value, 0, sizeof(int)));
    sum_list<<<1, 1>>>(nodes[4]);
    int copied;
    OK(cudaMemcpyFromSymbol(&copied, total, sizeof copied));
    printf("managed %d %d\n", total, copied);
}

static void mapped()
{
    static int registered[2] = {5, 6};
    int *host, *device;
    OK(cudaHostAlloc(&host, 2 * sizeof(int), cudaHostAllocMapped));
    OK(cudaHostGetDevicePointer(&device, host, 0));
    host[0] = 3, host[1] = 4;
    twice<<<1, 2>>>(device);
    OK(cudaHostRegister(registered, sizeof registered, cudaHostRegisterMapped));
    OK(cudaHostGetDevicePointer(&device, registered, 0));
    twice<<<1, 1>>>(device + 1);
    OK(cudaDeviceSynchronize());
    OK(cudaHostUnregister(registered));
    printf("mapped %d %d %d %d\n", host[0], host[1], registered[0], registered[1]);
    OK(cudaFreeHost(host));
}

// Each size is a little over a multiple of what one message carries.
static int wrong_after_round_trip(size_t row_bytes, size_t rows)
{
    size_t host_pitch = row_bytes + 3, pitch, bytes = host_pitch * rows;
    unsigned char *sent = (unsigned char *)malloc(bytes), *back = (unsigned char *)calloc(bytes, 1);
    void *device;
    for (size_t i = 0; i < bytes; i++)
        sent[i] = 1 + i % 251;
    OK(cudaMallocPitch(&device, &pitch, row_bytes, rows));
    OK(cudaMemcpy2D(device, pitch, sent, host_pitch, row_bytes, rows, cudaMemcpyDefault));
    OK(cudaMemcpy2D(back, host_pitch, device, pitch, row_bytes, rows, cudaMemcpyDefault));
    int wrong = 0;
    for (size_t i = 0; i < bytes; i++)
        wrong += back[i] != (i % host_pitch < row_bytes ? sent[i] : 0);
    return wrong;
}

static void volume()
{
    char sent[2][2][4] = {{"abc", "def"}, {"ghi", "jkl"}}, back[2][2][4];
    cudaPitchedPtr device;
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(4, 2, 2);
    copy.kind = cudaMemcpyDefault;
    OK(cudaMalloc3D(&device, copy.extent));
    copy.srcPtr = make_cudaPitchedPtr(sent, 4, 4, 2), copy.dstPtr = device;
    OK(cudaMemcpy3D(&copy));
    OK(cudaMemset3D(device, '-', make_cudaExtent(1, 1, 2)));
    copy.srcPtr = device, copy.dstPtr = make_cudaPitchedPtr(back, 4, 4, 2);
    OK(cudaMemcpy3D(&copy));
    printf("volume %s %s %s %s\n", back[0][0], back[0][1], back[1][0], back[1][1]);
}

static void variable()
{
    int *address, values[4];
    size_t bytes;
    OK(cudaGetSymbolAddress((void **)&address, offsets));
    OK(cudaGetSymbolSize(&bytes, offsets));
    twice<<<1, 3>>>(address + 1);
    OK(cudaMemcpy(values, address, bytes, cudaMemcpyDeviceToHost));
    printf("variable %d %d %d %d\n", values[0], values[1], values[2], values[3]);
}

static void *double_ten_times(void *value)
{
    int *device;
    OK(cudaMalloc(&device, sizeof(int)));
    OK(cudaMemcpyAsync(device, value, sizeof(int), cudaMemcpyHostToDevice));
    for (int i = 0; i < 10; i++)
        twice<<<1, 1>>>(device);
    OK(cudaMemcpy(value, device, sizeof(int), cudaMemcpyDeviceToHost));
    return NULL;
}

static void threads()
{
    int values[2] = {1, 3};
    pthread_t other;
    pthread_create(&other, NULL, double_ten_times, &values[0]);
    double_ten_times(&values[1]);
    pthread_join(other, NULL);
    OK(cudaLaunchHostFunc(0, [](void *v) { printf("threads %d %d\n", ((int *)v)[0], ((int *)v)[1]); }, values));
}

template <typename Function> __global__ void apply(Function function)
{
    function();
}

// A __device__ lambda needs a flag of nvcc's, which labcheck gives to every whole program.
void settings()
{
    cudaStream_t stream;
    cudaFuncCache cache;
    unsigned flags, device_flags;
    int priority, is_peer;
    OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
    OK(cudaStreamGetFlags(stream, &flags));
    OK(cudaStreamGetPriority(stream, &priority));
    OK(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    cudaStreamAttrValue window = {};
    OK(cudaStreamSetAttribute(0, cudaStreamAttributeAccessPolicyWindow, &window));
    OK(cudaCtxResetPersistingL2Cache());
    OK(cudaDeviceGetCacheConfig(&cache));
    OK(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    OK(cudaGetDeviceFlags(&device_flags));
    OK(cudaDeviceCanAccessPeer(&is_peer, 0, 0));
    printf("settings %u %d %d %u %d", flags, priority, cache, device_flags, is_peer);
    apply<<<1, 1, 0, stream>>>([=] __device__() { printf(" %d\n", priority); });
    OK(cudaStreamSynchronize(stream));
}

int main()
{
    managed();
    mapped();
    printf("rows %d %d\n", wrong_after_round_trip(300000, 2), wrong_after_round_trip(100, 3000));
    volume();
    variable();
    threads();
    settings();
    int grid, block;
    OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, twice));
    printf("block %d\n", block);
    return cudaDeviceReset();
}
