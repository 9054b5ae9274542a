// Runs for a long time, or with many launches, in the way that its argument names.
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define I (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void strided(float *data, int stride)
{
    data[I * stride] = 1;
    if (threadIdx.x % 32 < 4) {
        __nanosleep(1);
    } // no row
}

__global__ void slow(float *data, int rounds)
{
    float x = threadIdx.x;
    for (int i = 0; i < rounds; i++)
        x = x / 2 + 1;
    data[threadIdx.x] = x;
}

__global__ void number(int *places, int n)
{
    if (I < n)
        places[I] = n - 1 - I;
}

__global__ void scatter(const int *places, float *data, int n)
{
    if (I < n)
        data[places[I]] = 1.0f / places[I];
}

__global__ void overrun(const float *in, float *out)
{
    out[I + 1] = in[I];
}

__global__ void repeat_a_row(const float *row, float *out)
{
    out[I] = row[threadIdx.x];
}

__global__ void keep_the_lock(int *lock)
{
    while (atomicCAS(lock, 0, 1) != 0)
        continue;
}

// The signal comes from another process, once labcheck has put some work into the launch.
static void signal_soon(pid_t target, int number)
{
    clockid_t clock;
    timespec start, now;
    clock_getcpuclockid(getppid(), &clock);
    clock_gettime(clock, &start);
    if (fork() != 0)
        return;
    while (usleep(1000) == 0 && clock_gettime(clock, &now) == 0)
        if (now.tv_sec - start.tv_sec + 1e-9 * (now.tv_nsec - start.tv_nsec) > 0.15)
            _exit(kill(target, number));
    _exit(1);
}

int main(int, char **argv)
{
    enum { N = 4096 * 256 - 100 };
    static float host[N];
    float *data, *out;
    int *places;
    cudaMalloc(&data, 4 * N + 400), cudaMalloc(&out, 4 * N + 400), cudaMalloc(&places, 4 * N);
    puts("before");
    if (strcmp(argv[1], "sweep") == 0) {
        for (int i = 0; i < 300; i++)
            strided<<<2, 64>>>(data, 1);
        for (int stride = 2; stride <= 32; stride++)
            strided<<<2, 64>>>(data, stride);
        for (int blocks = 1; blocks <= 200; blocks++)
            number<<<blocks, 32>>>(places, N);
    } else if (strcmp(argv[1], "sampled") == 0) {
        number<<<4096, 256>>>(places, N);
        scatter<<<4096, 256>>>(places, data, N);
        repeat_a_row<<<4096, 256>>>(data, out);
        if (argv[2])
            overrun<<<4096, 256>>>(data, out);
        cudaMemcpy(host, data, 4 * N, cudaMemcpyDeviceToHost);
        assert(host[N / 3] == 1.0f / (N / 3));
    } else if (strcmp(argv[1], "locked") == 0) {
        cudaMemset(places, 0, 4);
        keep_the_lock<<<1, 64>>>(places);
    } else if (strcmp(argv[1], "host") == 0) {
        strided<<<2, 64>>>(data, 1);
        cudaDeviceSynchronize();
        signal(SIGHUP, SIG_IGN);
        kill(getppid(), SIGHUP);
        pause();
    } else {
        if (argv[2])
            signal_soon(strcmp(argv[2], "group") == 0 ? 0 : getppid(), atoi(argv[3]));
        slow<<<1000000, 32>>>(data, 1000);
    }
    return cudaDeviceSynchronize();
}
