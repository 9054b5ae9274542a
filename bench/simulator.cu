// The kernels that bench/simulator.c times, written as a learner would.

extern "C" __global__ void row_sum(const float *in, float *out, int width, int radius)
{
    extern __shared__ float tile[];
    const float *row = in + (size_t)blockIdx.y * width;
    const int start = blockIdx.x * blockDim.x;
    for (int i = threadIdx.x; i < blockDim.x + 2 * radius; i += blockDim.x) {
        const int x = abs(start + i - radius);
        tile[i] = row[x < width ? x : 2 * (width - 1) - x];
    }
    __syncthreads();
    float sum = 0;
    for (int k = 0; k <= 2 * radius; k++)
        sum += tile[threadIdx.x + k];
    out[(size_t)blockIdx.y * width + start + threadIdx.x] = sum;
}

extern "C" __global__ void resize(const unsigned char *in, unsigned char *out, int width,
                                  int height)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int sum = 0;
    for (int dy = -1; dy <= 1; dy++) {
        const unsigned char *row = in + (size_t)min(max(2 * y + dy, 0), height - 1) * width;
        for (int dx = -1; dx <= 1; dx++)
            sum += row[min(max(2 * x + dx, 0), width - 1)] * (2 - abs(dx)) * (2 - abs(dy));
    }
    out[(size_t)y * (width / 2) + x] = sum / 16;
}

extern "C" __global__ void transpose(const float *in, float *out, int width, int height)
{
    __shared__ float tile[32][33];
    const int left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int y = threadIdx.y; y < 32; y += 8)
        tile[y][threadIdx.x] = in[(size_t)(top + y) * width + left + threadIdx.x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        out[(size_t)(left + y) * height + top + threadIdx.x] = tile[threadIdx.x][y];
}

// Neighbouring lanes take different arms, and leave the loop at different times.
extern "C" __global__ void collatz(const float *in, float *out, int width, int)
{
    const size_t i = (size_t)blockIdx.y * width + blockIdx.x * blockDim.x + threadIdx.x;
    int steps = 0;
    for (unsigned n = (unsigned)in[i] + 1; n != 1; steps++) {
        if (n % 2)
            n = 3 * n + 1;
        else
            for (n /= 2; n % 2 == 0; n /= 2)
                steps++;
    }
    out[i] = steps;
}

// The rest are for simulator_memory.c. Each works on a table of n elements.

extern "C" __global__ void triad(double *table, unsigned n)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x, third = n / 3;
    if (i < third)
        table[i] = table[third + i] + 3 * table[2 * third + i];
}

extern "C" __global__ void in_place(float *table, unsigned n)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        table[i] = 2 * table[i] + 1;
}

extern "C" __global__ void in_place_bytes(unsigned char *table, unsigned n)
{
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        table[i] = 255 - table[i];
}

// A different place for each thread, since the factor is a prime that does not divide n.
__device__ unsigned scattered(unsigned n)
{
    return (blockIdx.x * blockDim.x + threadIdx.x) * 2654435761ull % n;
}

extern "C" __global__ void random_atomics(unsigned *table, unsigned n)
{
    atomicAdd(&table[scattered(n)], 1);
}

extern "C" __global__ void random_stores(unsigned *table, unsigned n)
{
    table[scattered(n)] = threadIdx.x;
}
