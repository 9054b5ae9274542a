// Every way of ordering work, used rightly.
// prints: event 2, legacy 4, query 5, callback 6, halves 2 1, atomics 64, chunks 4096, flag 9, turns 4
#include <cstdio>
#include <cstring>
__global__ void add(int *p, int step = 1) { p[threadIdx.x * step] += 1; }
__global__ void count(int *p) { atomicAdd(p, 1); }
__global__ void publish(int *data, volatile int *flag)
{
    *data = 9;
    __threadfence_system();
    *flag = 1;
}
__global__ void take_turns(volatile int *turn)
{
    while (*turn != blockIdx.x)
        ;
    *turn = *turn + 1;
}
static int seen;
static void look(void *p) { seen = *(int *)p; }
int main()
{
    int *device, *pinned;
    cudaStream_t a, b, apart;
    cudaEvent_t done;
    cudaStreamCreate(&a), cudaStreamCreate(&b), cudaEventCreate(&done);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaMalloc(&device, 4096), cudaMallocHost(&pinned, 4096), cudaMemset(device, 0, 4096);

    add<<<1, 32, 0, a>>>(device);
    cudaEventRecord(done, a), cudaStreamWaitEvent(apart, done);
    add<<<1, 32, 0, apart>>>(device);
    cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, apart);
    cudaEventRecord(done, apart), cudaEventSynchronize(done);
    printf("event %d, ", *pinned);

    int pageable[2];
    add<<<1, 32, 0, a>>>(device);
    add<<<1, 32>>>(device);
    cudaMemcpyAsync(pageable, device, 4, cudaMemcpyDeviceToHost, b);
    printf("legacy %d, ", *pageable);

    add<<<1, 32, 0, a>>>(device);
    cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, a);
    while (cudaStreamQuery(a) == cudaErrorNotReady)
        ;
    printf("query %d, ", *pinned);

    add<<<1, 1, 0, b>>>(pinned);
    cudaLaunchHostFunc(b, look, pinned), cudaStreamSynchronize(b);
    printf("callback %d, ", seen);

    cudaMemset(device, 0, 4096);
    add<<<1, 32, 0, a>>>(device, 2), add<<<1, 32, 0, b>>>(device + 1, 2), add<<<1, 32, 0, a>>>(device, 2);
    count<<<1, 32, 0, a>>>(device + 100), count<<<1, 32, 0, b>>>(device + 100);
    cudaMemcpy(pinned, device, 4096, cudaMemcpyDeviceToHost);
    printf("halves %d %d, atomics %d, ", pinned[0], pinned[1], pinned[100]);

    for (int chunk = 0; chunk < 4; chunk++) {
        int *part = pinned + 256 * chunk;
        cudaStream_t stream = chunk % 2 ? a : b;
        for (int i = 0; i < 256; i++)
            part[i] = 3;
        cudaMemcpyAsync(device + 256 * chunk, part, 1024, cudaMemcpyHostToDevice, stream);
        add<<<1, 256, 0, stream>>>(device + 256 * chunk);
        cudaMemcpyAsync(part, device + 256 * chunk, 1024, cudaMemcpyDeviceToHost, stream);
    }
    cudaDeviceSynchronize();
    int sum = 0;
    for (int i = 0; i < 1024; i++)
        sum += pinned[i];
    printf("chunks %d, ", sum);

    memset(pinned, 0, 4096);
    publish<<<1, 1>>>(pinned, pinned + 64);
    while (!*(volatile int *)(pinned + 64))
        ;
    printf("flag %d, ", *pinned);

    cudaMemset(device, 0, 4);
    take_turns<<<4, 1>>>(device);
    cudaMemcpy(pageable, device, 4, cudaMemcpyDeviceToHost);
    printf("turns %d\n", *pageable);
}
