// The toolkit's small floats, wide vectors and access hints, which become instructions of their own
// on later architectures. The host works each result out too, and the two must agree.
#include <cstdio>
#include <cstring>
#include <cuda/annotated_ptr>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

constexpr int COUNT = 4096, RESULTS = 24;

struct alignas(32) Results {
    unsigned value[RESULTS];
};

struct alignas(32) Doubles {
    double value[4];
};

template <typename T> __host__ __device__ unsigned bits_of(T value)
{
    unsigned bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

// The switch is dense enough for a table of branches.
__host__ __device__ unsigned pick(unsigned which, unsigned a, unsigned b)
{
    switch (which % 12) {
    case 0: return a / (b | 1);
    case 1: return a % (b | 1);
    case 2: return a * b;
    case 3: return a ^ b;
    case 4: return a << b % 32;
    case 5: return a >> b % 32;
    case 6: return b / (a | 1);
    case 7: return b % (a | 1);
    case 8: return a * a;
    case 9: return b * b + 1;
    case 10: return ~a;
    default: return a - b;
    }
}

__host__ __device__ Results work_out(unsigned i, float x, float y)
{
    const __nv_bfloat16 a = __float2bfloat16(x), b = __float2bfloat16(y);
    const __half c = __float2half(x), d = __float2half(y);
    const unsigned m = bits_of(x) * 2654435761U, n = bits_of(y) * 2246822519U;
    const __nv_fp8_storage_t finite = i % 0x7b | (i & 0x80);
    const __nv_fp8x2_storage_t pair = finite << 8 | i % 0x77;
    return {{
        bits_of(a),
        bits_of(__float2bfloat16_rz(x)),
        bits_of(__floats2bfloat162_rn(x, y)),
        bits_of(__floats2half2_rn(x, y)),
        bits_of(__hadd(a, b)),
        bits_of(__hmul(a, b)),
        bits_of(__hmax(a, b)),
        bits_of(__hmin(c, d)),
        bits_of(__hneg(a)),
        bits_of(__hlt(a, b)),
        bits_of(__bfloat162int_rz(a)),
        bits_of(__int2bfloat16_rn((int)m)),
        bits_of(__double2bfloat16(x * 1.1)),
        __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E4M3),
        __nv_cvt_float2_to_fp8x2(make_float2(x, y), __NV_SATFINITE, __NV_E5M2),
        __nv_cvt_halfraw_to_fp8(c, __NV_SATFINITE, __NV_E4M3),
        __nv_cvt_halfraw2_to_fp8x2(__halves2half2(c, d), __NV_SATFINITE, __NV_E5M2),
        bits_of(__nv_cvt_fp8x2_to_halfraw2(pair, __NV_E4M3)),
        bits_of(__nv_cvt_fp8_to_halfraw(finite, __NV_E5M2)),
        __vimax3_s16x2_relu(m, n, m ^ n),
        __viaddmin_u16x2(m, n, ~m),
        (unsigned)__viaddmax_s32_relu((int)m / 2, (int)n / 2, (int)i),
        bits_of(fmaxf(fmaxf(x, y), 0.5f)),
        pick(i, m, n),
    }};
}

__global__ void compute(cuda::annotated_ptr<const float, cuda::access_property::streaming> in,
                        Results *out)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = work_out(i, in[i], in[COUNT - 1 - i]);
}

template <typename T> __global__ void copy(const T *from, T *to)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    to[i] = from[i];
}

int main()
{
    static float values[COUNT];
    static Results results[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = ldexpf(i % 2 ? -1 - i % 64 / 64.0f : 1 + i % 61 / 61.0f, i / 100 - 22);
    float *in;
    Results *first, *second;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&first, sizeof results);
    cudaMalloc(&second, sizeof results);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    compute<<<COUNT / 256, 256>>>(
        cuda::annotated_ptr<const float, cuda::access_property::streaming>(in), first);
    copy<<<sizeof results / sizeof(Doubles) / 256, 256>>>((Doubles *)first, (Doubles *)second);
    copy<<<COUNT / 256, 256>>>(second, first);
    cudaMemcpy(results, first, sizeof results, cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int i = 0; i < COUNT; i++) {
        const Results expected = work_out(i, values[i], values[COUNT - 1 - i]);
        for (int k = 0; k < RESULTS; k++)
            if (results[i].value[k] != expected.value[k] && wrong++ < 10)
                printf("result %d of input %d is %x, not %x\n", k, i, results[i].value[k],
                       expected.value[k]);
    }
    printf("%d wrong\n", wrong);
}
