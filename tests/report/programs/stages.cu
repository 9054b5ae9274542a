// Two blocks reverse their parts of an array through a tile, and then a kernel with a race runs.
#include <cstdio>

__global__ void __launch_bounds__(64) reverse(const float *__restrict__ in, // 128 values
                                              int spare, float *out)
{
    __shared__ float tile[80];
    const int t = threadIdx.x, start = blockIdx.x * 64;
    tile[t] = in[2 * (start + t)];
    __syncthreads();
    if (t < 40)
        out[start + t] = tile[63 - t] + spare;
}

__global__ void shift(int *data)
{
    __shared__ int ring[2048];
    const int t = threadIdx.x;
    ring[32 * t] = -t; // </script><xss>
    if (blockIdx.x == 5)
        data[t] = ring[32 * ((t + 1) % 64)];
}

int main()
{
    float values[256], *in, *out;
    int *data;
    for (int i = 0; i < 256; i++)
        values[i] = i + 0.5f;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, 128 * sizeof(float));
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    reverse<<<2, 64>>>(in, 0, out);
    shift<<<20, 64>>>(data);
    return cudaDeviceSynchronize();
}
