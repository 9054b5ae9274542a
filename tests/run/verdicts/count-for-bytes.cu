// An allocation is given a count of elements.
// says: Is a sizeof missing?
// says: byte 200 of the cudaMalloc from line
#include <cstdio>
__global__ void drift(double *pos, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        pos[i] += 0.5; // error: out-of-bounds-global
}
int main()
{
    const int n = 200;
    double pos[n], *d;
    for (int i = 0; i < n; i++)
        pos[i] = i;
    cudaMalloc(&d, n);
    cudaMemcpy(d, pos, n, cudaMemcpyHostToDevice);
    drift<<<2, 128>>>(d, n);
    cudaMemcpy(pos, d, n, cudaMemcpyDeviceToHost);
    printf("last %g\n", pos[n - 1]);
}
