// Launches that each show one thing about estimates. It prints the event time of the first, in µs.
#include <cstdio>

struct Particle {
    float x, y, z, vx, vy, vz;
};

__global__ void copy(const float *in, float *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

__global__ void all_fields(const Particle *in, Particle *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Particle p = in[i];
    out[i] = {p.x + p.vx, p.y + p.vy, p.z + p.vz, p.vx, p.vy, p.vz};
}

__global__ void one_field(const Particle *in, float *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i].x;
}

__global__ void tiny_blocks(float *out)
{
    out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

__global__ void add_to_one(float *sum)
{
    atomicAdd(sum, 1);
}

__global__ void speak()
{
    printf("hello\n");
}

int main()
{
    const int n = 1 << 18;
    float *in, *out, *pinned, *managed, milliseconds;
    cudaEvent_t start, stop;
    cudaMalloc(&in, n * sizeof(float));
    cudaMalloc(&out, n * sizeof(float));
    cudaMemset(in, 0, n * sizeof(float));
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    copy<<<n / 256, 256>>>(in, out);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
    std::printf("%f\n", 1e3 * milliseconds);

    all_fields<<<64, 256>>>((Particle *)in, (Particle *)out);
    one_field<<<64, 256>>>((Particle *)in, out);
    tiny_blocks<<<4096, 8>>>(out);
    add_to_one<<<64, 256>>>(out);
    speak<<<1, 1>>>();
    cudaMallocHost(&pinned, 1024);
    cudaMallocManaged(&managed, 1024);
    copy<<<1, 256>>>(in, pinned);
    copy<<<1, 256>>>(in, managed);
    return cudaDeviceSynchronize() != cudaSuccess;
}
