// The stack frame is sinf's, and no array of the program's.
__global__ void wave(float *y)
{
    float x = 200000.0f + threadIdx.x;
    y[threadIdx.x] = sinf(x) * cosf(x);
}
int main()
{
    float *d;
    cudaMalloc(&d, 128);
    wave<<<1, 32>>>(d);
    return cudaDeviceSynchronize();
}
// no advice
