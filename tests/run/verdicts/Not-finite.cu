// Each kernel gets 32 values from -1 to 30, so thread 0 has -1 and thread 1 has 0.
#include <cuda_fp16.h>
#include <math.h>
#include <mma.h>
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
    // says: by dividing 0 by 0. It is printed on line 70
    printf("%f\n", ratio);
}

__global__ void subtracts_two_start_values(const float *in, float *out)
{
    float best = in[T] > 100 ? in[T] : -INFINITY, other = in[T] > 200 ? 0 : -INFINITY;
    out[T] = best - other; // warning: not-finite
    // says: from infinities
}

__global__ void overflows_in_a_power(const float *in, float *out)
{
    out[T] = powf(in[T] + 2, 40); // warning: not-finite
}

__global__ void attracts_itself(const float *in, float *out, int n)
{
    float pull = 0;
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        float apart = in[i] - in[T];
        float weight = powf(apart * apart, -1.5f); // warning: not-finite
        pull += apart * weight;
    }
    out[T] = pull;
}

__global__ void takes_a_root_as_a_power(const float *in, double *out)
{
    out[T] = pow((double)in[T], 0.3); // warning: not-finite
}

__global__ void overflows_in_an_atomic(float *out, float term)
{
    atomicAdd(out, term); // warning: not-finite
    // says: thread 3 of block 0 makes an infinity here, because the sum is too large
}

__global__ void overflows_in_a_tensor_core(__half *out, float value)
{
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, __half, row_major> a;
    fragment<matrix_b, 16, 16, 16, __half, col_major> b;
    fragment<accumulator, 16, 16, 16, __half> c;
    fill_fragment(a, value), fill_fragment(b, value), fill_fragment(c, 0);
    mma_sync(c, a, b, c); // warning: not-finite
    store_matrix_sync(out, c, 16, mem_row_major);
}

// The rest are right.

__global__ void hands_it_to_functions(const float *given, double *out, float largest)
{
    float single = powf(given[T], 3.5f) + powf(largest, 1.5f);
    double both = log2(given[32 + T] + 1.0) + pow((double)given[32 + T], 0.3);
    out[T] = single;
    atomicAdd(&out[32], both);
}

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
    cudaMalloc(&in, 128), cudaMalloc(&out, 512), cudaMalloc(&masked, 256);
    cudaMemcpy(in, values, 128, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, 512);
    throws_it_away<<<1, 32>>>(in, out);
    starts_from_infinity<<<1, 32>>>(in, out, 32);
    masks<<<1, 32>>>(in, masked);
    inherits<<<1, 32>>>(masked, out, 32);
    hands_it_to_functions<<<1, 32>>>(masked, (double *)out, INFINITY);
    subtracts_two_start_values<<<1, 32>>>(in, out);
    divides<<<1, 32>>>(in, out);
    cudaMemset(out, 0, 256);
    passes_through_shared_memory<<<1, 32>>>(in, (double *)out);
    passes_through_a_shuffle<<<1, 32>>>(in, (double *)out);
    fails_early_in_a_loop<<<1, 32>>>(in, out, 32);
    overflows_in_exp<<<1, 32>>>(in, out);
    overflows_in_a_loop<<<1, 32>>>(in, out, 32);
    overflows_a_half<<<1, 32>>>(in, (__half *)out);
    overflows_in_a_power<<<1, 32>>>(in, out);
    attracts_itself<<<1, 32>>>(in, out, 32);
    takes_a_root_as_a_power<<<1, 32>>>(in, (double *)out);
    cudaMemset(out, 0, 4);
    overflows_in_an_atomic<<<1, 32>>>(out, 1e38f);
    overflows_in_a_tensor_core<<<1, 32>>>((__half *)out, 100);
    prints<<<1, 1>>>(in);
    return cudaDeviceSynchronize();
}
