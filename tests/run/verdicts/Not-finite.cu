// Each kernel gets 32 values from -1 to 30, so thread 0 has -1 and thread 1 has 0.
#include <cuda_fp16.h>
#include <math.h>
#include <stdio.h>

#define T threadIdx.x

__global__ void divides(const float *in, float *out)
{
    float inverse = 1 / in[T]; // warning: not-finite
    // says: thread 1 of block 0 makes an infinity here, by dividing by zero
    out[T] = inverse - 2 * inverse;
}

__global__ void passes_through_shared_memory(const float *in, double *out)
{
    __shared__ double part[32];
    part[T] = sqrt((double)in[T]); // warning: not-finite
    // says: thread 0 of block 0 makes a NaN here, from the root of a negative number
    __syncthreads();
    if (T == 5)
        atomicAdd(out, part[0] + part[1]);
}

__global__ void passes_through_a_shuffle(const float *in, double *out)
{
    double value = log(fabs((double)in[T])); // warning: not-finite
    value += __shfl_down_sync(~0u, value, 1);
    if (T == 0)
        *out = value;
}

__global__ void fails_early_in_a_loop(const float *in, float *out, int n)
{
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        float term = logf(in[i]); // warning: not-finite
        sum += term;
    }
    out[T] = sum;
}

__global__ void overflows_in_exp(const float *in, float *out)
{
    float top = expf(10 * in[T]); // warning: not-finite
    // says: makes an infinity here, because the result is too large
    out[T] = top / (top + 1);
}

__global__ void overflows_in_a_loop(const float *in, float *out, int n)
{
    float x = in[T];
#pragma unroll 1
    for (int i = 0; i < n; i++)
        x = x * x; // warning: not-finite
    out[T] = x;
}

__global__ void overflows_a_half(const float *in, __half *out)
{
    out[T] = __float2half(in[T] * 10000); // warning: not-finite
}

__global__ void prints(const float *in)
{
    float ratio = in[1] / in[T + 1]; // warning: not-finite
    // says: by dividing 0 by 0. It is printed on line 69
    printf("%f\n", ratio);
}

__global__ void subtracts_two_start_values(const float *in, float *out)
{
    float best = in[T] > 100 ? in[T] : -INFINITY, other = in[T] > 200 ? 0 : -INFINITY;
    out[T] = best - other; // warning: not-finite
    // says: from infinities
}

// The rest are right.

__global__ void throws_it_away(const float *in, float *out)
{
    __shared__ float inverses[32];
    inverses[T] = 1 / in[T];
    __syncthreads();
    float inverse = inverses[T ^ 1];
    out[T] = fminf(fabsf(inverse), 9) + (in[T] > 0 ? logf(in[T]) : 0) + 1 / (1 + expf(9 * in[T]));
}

__global__ void starts_from_infinity(const float *in, float *out, int n)
{
    float most = -INFINITY, nearest = INFINITY;
    for (int i = 0; i < n; i++) {
        most = in[i] > T + 20 ? fmaxf(most, 2 * in[i]) : most;
        nearest = fminf(nearest, in[i] != 0 && T < 9 ? fabsf(3 / in[i]) : INFINITY);
    }
    out[T] = most + 1;
    out[32 + T] = nearest;
}

__global__ void masks(const float *in, float *out)
{
    out[T] = in[T] == 0 ? -INFINITY : 1 / in[T];
    out[32 + T] = in[T] < 0 ? NAN : sqrtf(in[T]);
}

__global__ void inherits(const float *given, float *out, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += given[i] / 3;
    out[T] = sum;
}

int main()
{
    float values[32], *in, *out, *masked;
    for (int i = 0; i < 32; i++)
        values[i] = i - 1;
    cudaMalloc(&in, 128), cudaMalloc(&out, 256), cudaMalloc(&masked, 256);
    cudaMemcpy(in, values, 128, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, 256);
    throws_it_away<<<1, 32>>>(in, out);
    starts_from_infinity<<<1, 32>>>(in, out, 32);
    masks<<<1, 32>>>(in, masked);
    inherits<<<1, 32>>>(masked, out, 32);
    subtracts_two_start_values<<<1, 32>>>(in, out);
    divides<<<1, 32>>>(in, out);
    cudaMemset(out, 0, 256);
    passes_through_shared_memory<<<1, 32>>>(in, (double *)out);
    passes_through_a_shuffle<<<1, 32>>>(in, (double *)out);
    fails_early_in_a_loop<<<1, 32>>>(in, out, 32);
    overflows_in_exp<<<1, 32>>>(in, out);
    overflows_in_a_loop<<<1, 32>>>(in, out, 32);
    overflows_a_half<<<1, 32>>>(in, (__half *)out);
    prints<<<1, 1>>>(in);
    return cudaDeviceSynchronize();
}
