// The first kernel both spills and has a local array, which use the same instructions.
__global__ void __launch_bounds__(1024, 2) crowded(unsigned *data, int rounds)
{
    unsigned v[40], counts[16] = {};
#pragma unroll
    for (int k = 0; k < 40; k++)
        v[k] = data[32 * k + threadIdx.x];
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int k = 0; k < 40; k++)
            v[k] = 5 * v[k] + (v[(k + 1) % 40] >> 3);
        counts[v[0] % 16]++;
    }
    unsigned result = counts[rounds];
#pragma unroll
    for (int k = 0; k < 40; k++)
        result ^= v[k];
    data[threadIdx.x] = result;
}

__global__ void __launch_bounds__(768) quads(unsigned *data)
{
    __shared__ unsigned tile[128];
    const int t = threadIdx.x;
    tile[t] = data[t];
    __syncthreads();
    if (t < 32)
        data[t] = tile[4 * t] + tile[4 * t + 1] + tile[4 * t + 2] + tile[4 * t + 3];
}

int main()
{
    unsigned *data;
    cudaMalloc(&data, 40 * 32 * sizeof *data);
    cudaMemset(data, 1, 40 * 32 * sizeof *data);
    crowded<<<1, 32>>>(data, 3);
    quads<<<1, 128>>>(data);
    return cudaDeviceSynchronize();
}
