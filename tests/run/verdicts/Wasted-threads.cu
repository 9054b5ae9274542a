// no advice is given beyond what the comments name.
#define T threadIdx.x

__global__ void one_thread(float *data, int n) // warning: single-thread
{
    for (int i = 0; i < n; i++)
        data[i] += 1;
}

__global__ void sets_a_value(float *data)
{
    *data = 1;
}

__global__ void interleaved(float *data)
{
    __shared__ float part[256];
    part[T] = data[T];
    for (int s = 1; s < blockDim.x; s *= 2) {
        __syncthreads();
        if (T % (2 * s) == 0)
            part[T] += part[T + s]; // warning: divergent-reduction
        // says: On average 5.43 of a warp's 32 lanes work
    }
    if (T == 0)
        *data = part[0];
}

__global__ void sequential(float *data)
{
    __shared__ float part[256];
    part[T] = data[T];
    for (int s = blockDim.x / 2; s > 0; s /= 2) {
        __syncthreads();
        if (T < s)
            part[T] += part[T + s];
    }
    if (T == 0)
        atomicAdd(data, part[0]);
}

__global__ void guards(float *data, int n)
{
    __shared__ float part[256];
    if (T % 2 == 0)
        part[T] = 1;
    else
        part[T] = data[T];
    if (T % 4 == 0)
        part[T] += 2;
    __syncthreads();
    if (T % 32 == 0 && T < n)
        data[T] = part[T + 1];
}

__global__ void every_thread_adds(const float *data, float *sum)
{
    atomicAdd(sum, data[T]); // warning: contended-atomics
    // says: 32 lanes of a warp update the same address
}

__global__ void every_warp_adds(float *sum)
{
    if (T % 32 == 0)
        atomicAdd(sum, 1); // warning: contended-atomics
    // says: atomics take turns at one place
}

__global__ void every_block_adds(float *sum)
{
    if (T == 0)
        atomicAdd(sum, 1);
}

int main()
{
    float *data, *sum;
    cudaMalloc(&data, 4096), cudaMemset(data, 0, 4096);
    cudaMalloc(&sum, 4), cudaMemset(sum, 0, 4);
    one_thread<<<1, 1>>>(data, 1024);
    sets_a_value<<<1, 1>>>(data);
    interleaved<<<1, 256>>>(data);
    sequential<<<1, 256>>>(data);
    sequential<<<1, 64>>>(data);
    guards<<<1, 256>>>(data, 200);
    every_thread_adds<<<16, 256>>>(data, sum);
    every_warp_adds<<<2048, 256>>>(sum);
    every_block_adds<<<16384, 128>>>(sum);
    return cudaDeviceSynchronize();
}
