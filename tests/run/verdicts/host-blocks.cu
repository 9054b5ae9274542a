// Copies past the end of each kind of host array, and copies that just fit.
#include <cstdlib>
static int global[10];
int main()
{
    int *device, stack[10] = {}, *heap = (int *)calloc(10, sizeof(int));
    cudaMalloc(&device, 4000);
    cudaMemcpy(device, global + 1, 36, cudaMemcpyHostToDevice);
    cudaMemcpy(device, heap + 1, 36, cudaMemcpyHostToDevice);
    cudaMemcpy(device, stack, 40, cudaMemcpyHostToDevice);
    cudaMemcpy(device, global + 1, 40, cudaMemcpyHostToDevice); // error: out-of-bounds-host
    cudaMemcpy(device, heap + 1, 40, cudaMemcpyHostToDevice);   // error: out-of-bounds-host
    cudaMemcpy(device, stack, 400, cudaMemcpyHostToDevice);     // error: out-of-bounds-host
}
