// Ends in the way that its argument names.
#include <signal.h>
#include <stdio.h>
#include <string.h>

__global__ void store(int *data, int index)
{
    data[index] = 1; // stores
}

__global__ void spin(volatile int *flag)
{
    while (*flag == 0)
        continue;
}

__global__ void greet(int n)
{
    printf("kernel %d\n", n);
}

int main(int, char **argv)
{
    int *data;
    cudaGraph_t graph = nullptr;
    cudaMalloc(&data, 16);
    cudaMemset(data, 0, 16);
    printf("before\n");
    if (strcmp(argv[1], "overrun") == 0)
        store<<<1, 1>>>(data, 4);
    if (strcmp(argv[1], "ignored") == 0 || strcmp(argv[1], "handled") == 0)
        store<<<1, 2048>>>(data, 0); // too many threads
    if (strcmp(argv[1], "handled") == 0)
        puts(cudaGetErrorString(cudaGetLastError()));
    if (strcmp(argv[1], "crash") == 0)
        return data[1]; // follows a device pointer
    if (strcmp(argv[1], "endless") == 0)
        spin<<<1, 1>>>(data);
    if (strcmp(argv[1], "graph") == 0)
        cudaGraphDebugDotPrint(graph, "graph.dot", 0); // lacks
    if (strcmp(argv[1], "killed") == 0)
        raise(SIGKILL);
    if (strcmp(argv[1], "status") == 0) {
        greet<<<1, 1>>>(1);
        printf("host\n");
        cudaDeviceSynchronize();
        printf("after\n");
        greet<<<1, 1>>>(2);
        return 7;
    }
    return 0;
}
