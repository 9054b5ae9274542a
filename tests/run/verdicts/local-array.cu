// The warning is on the line that indexes.
// prints: best 4
#include <cstdio>
__global__ void commonest(const int *digits, int *out, int n)
{
    int tally[10] = {};
    for (int j = 0; j < n; j++) {
        int d = digits[j * 32 + threadIdx.x];
        tally[d]++; // warning: local-memory
    }
    int best = 0;
#pragma unroll
    for (int k = 0; k < 10; k++)
        best = max(best, tally[k]);
    out[threadIdx.x] = best;
}
int main()
{
    int h[40 * 32], *digits, *out, best;
    for (int i = 0; i < 40 * 32; i++)
        h[i] = (i / 32 + i % 32) % 10;
    cudaMalloc(&digits, sizeof h);
    cudaMalloc(&out, 32 * sizeof(int));
    cudaMemcpy(digits, h, sizeof h, cudaMemcpyHostToDevice);
    commonest<<<1, 32>>>(digits, out, 40);
    cudaMemcpy(&best, out, sizeof best, cudaMemcpyDeviceToHost);
    printf("best %d\n", best);
}
