// The launches together are far past the instruction limit, but only the first has to run.
// prints: 2.0 in each, 2000 times as long
#include <cmath>
#include <cstdio>
__global__ void halve_the_gap(float *x, int rounds)
{
    float value = 0;
    for (int i = 0; i < rounds; i++)
        value = 0.5f * value + 1;
    x[blockIdx.x * blockDim.x + threadIdx.x] = value;
}
static float time_of(int launches, float *x)
{
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start);
    for (int i = 0; i < launches; i++) {
        cudaMemset(x, 0, 4096 * sizeof *x);
        halve_the_gap<<<16, 256>>>(x, 20000);
    }
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, end);
    return milliseconds;
}
int main()
{
    float *x, last;
    cudaMalloc(&x, 4096 * sizeof *x);
    const float one = time_of(1, x), many = time_of(2000, x);
    cudaMemcpy(&last, x + 4095, sizeof last, cudaMemcpyDeviceToHost);
    printf("%.1f in each, %.0f times as long\n", last, 10 * roundf(many / one / 10));
}
