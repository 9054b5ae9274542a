// Launches over matrices and pictures: transposes, stencils and products.
#include "launches.cuh"

__global__ void transpose_plain(const float *in, float *out, int n)
{
    out[across() * n + down()] = in[down() * n + across()];
}

__global__ void transpose_gathering(const float *in, float *out, int n)
{
    out[down() * n + across()] = in[across() * n + down()];
}

template <int PAD> __global__ void transpose_tiled(const float *in, float *out, int n)
{
    __shared__ float tile[32][32 + PAD];
    int left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int y = threadIdx.y; y < 32; y += blockDim.y)
        tile[y][threadIdx.x] = in[(top + y) * n + left + threadIdx.x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += blockDim.y)
        out[(left + y) * n + top + threadIdx.x] = tile[threadIdx.x][y];
}

__global__ void add_by_columns(const float *a, const float *b, float *c, int n)
{
    int i = across() * n + down();
    c[i] = a[i] + b[i];
}

__global__ void five_points(const float *in, float *out, int n)
{
    int x = across(), y = down(), i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void seven_points(const float *in, float *out, int n)
{
    int x = across(), y = down(), z = blockIdx.z, i = (z * n + y) * n + x;
    if (x > 0 && y > 0 && z > 0 && x < n - 1 && y < n - 1 && z < n - 1)
        out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] -
                 6 * in[i];
}

__global__ void blur(const unsigned char *in, unsigned char *out, int n, int radius)
{
    int sum = 0, count = 0;
    for (int y = down() - radius; y <= down() + radius; y++)
        for (int x = across() - radius; x <= across() + radius; x++)
            if (x >= 0 && y >= 0 && x < n && y < n) {
                sum += in[y * n + x];
                count++;
            }
    out[down() * n + across()] = sum / count;
}

__constant__ float weights[81];

template <int SIDE> __global__ void convolve(const float *in, float *out, int n)
{
    float sum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            sum +=
                weights[y * SIDE + x] * in[min(down() + y, n - 1) * n + min(across() + x, n - 1)];
    out[down() * n + across()] = sum;
}

template <int SIDE> __global__ void convolve_tiled(const float *in, float *out, int n)
{
    const int span = 16 + SIDE - 1;
    __shared__ float tile[span][span];
    for (int i = threadIdx.y * 16 + threadIdx.x; i < span * span; i += 256)
        tile[i / span][i % span] =
            in[(blockIdx.y * 16 + i / span) * n + blockIdx.x * 16 + i % span];
    __syncthreads();
    float sum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            sum += weights[y * SIDE + x] * tile[threadIdx.y + y][threadIdx.x + x];
    out[down() * n + across()] = sum;
}

__global__ void window(const float *in, const float *taps, float *out, int count)
{
    float sum = 0;
    for (int k = 0; k < count; k++)
        sum += taps[k] * in[across() + k];
    out[across()] = sum;
}

__global__ void halve(const float *in, float *out, int n)
{
    const float *corner = in + 2 * down() * 2 * n + 2 * across();
    out[down() * n + across()] = (corner[0] + corner[1] + corner[2 * n] + corner[2 * n + 1]) / 4;
}

template <bool IS_TURNED>
__global__ void product_plain(const float *a, const float *b, float *c, int n)
{
    int row = IS_TURNED ? across() : down(), column = IS_TURNED ? down() : across();
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

template <class T, int SIDE> __global__ void product_tiled(const T *a, const T *b, T *c, int n)
{
    __shared__ T left[SIDE][SIDE], right[SIDE][SIDE];
    T sum = 0;
    for (int start = 0; start < n; start += SIDE) {
        left[threadIdx.y][threadIdx.x] = a[down() * n + start + threadIdx.x];
        right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + across()];
        __syncthreads();
        for (int k = 0; k < SIDE; k++)
            sum += left[threadIdx.y][k] * right[k][threadIdx.x];
        __syncthreads();
    }
    c[down() * n + across()] = sum;
}

// Each of 16 x 16 threads makes EACH x EACH outputs.
template <int EACH> __global__ void product_blocked(const float *a, const float *b, float *c, int n)
{
    const int side = 16 * EACH, x = threadIdx.x, y = threadIdx.y;
    const int top = blockIdx.y * side, first = blockIdx.x * side;
    __shared__ float left[side][16], right[16][side];
    float sums[EACH][EACH] = {};
    for (int start = 0; start < n; start += 16) {
        for (int i = 0; i < EACH; i++) {
            left[y + 16 * i][x] = a[(top + y + 16 * i) * n + start + x];
            right[y][x + 16 * i] = b[(start + y) * n + first + x + 16 * i];
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    sums[i][j] += left[y + 16 * i][k] * right[k][x + 16 * j];
        __syncthreads();
    }
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++)
            c[(top + y + 16 * i) * n + first + x + 16 * j] = sums[i][j];
}

__global__ void times_vector(const float *matrix, const float *x, float *y, int n)
{
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += matrix[across() * n + k] * x[k];
    y[across()] = sum;
}

__global__ void times_vector_by_warps(const float *matrix, const float *x, float *y, int n)
{
    int row = across() / 32;
    float sum = 0;
    for (int k = threadIdx.x % 32; k < n; k += 32)
        sum += matrix[row * n + k] * x[k];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0U, sum, distance);
    if (threadIdx.x % 32 == 0)
        y[row] = sum;
}

__global__ void sum_columns(const float *matrix, float *sums, int width, int height)
{
    float sum = 0;
    for (int y = 0; y < height; y++)
        sum += matrix[y * width + across()];
    sums[across()] = sum;
}

__global__ void outer_product(const float *a, const float *b, float *c, int n)
{
    c[down() * n + across()] = a[down()] * b[across()];
}

static void record_all()
{
    Buffer<float> a(17 * M), b(17 * M), c(17 * M);
    auto bytes = [](float *values) { return (unsigned char *)values; };
    auto doubles = [](float *values) { return (double *)values; };
    RECORD("transpose-plain/32x8", transpose_plain<<<OVER(2048, 32, 8)>>>(a, b, 2048));
    RECORD("transpose-plain/16x16", transpose_plain<<<OVER(4000, 16, 16)>>>(a, b, 4000));
    RECORD("transpose-gathering/32x8", transpose_gathering<<<OVER(4096, 32, 8)>>>(a, b, 4096));
    RECORD("transpose-gathering/32x32", transpose_gathering<<<OVER(3008, 32, 32)>>>(a, b, 3008));
    RECORD("transpose-tiled/conflicts",
           transpose_tiled<0><<<dim3(128, 128), dim3(32, 8)>>>(a, b, 4096));
    RECORD("transpose-tiled/padded",
           transpose_tiled<1><<<dim3(128, 128), dim3(32, 8)>>>(a, b, 4096));
    RECORD("transpose-tiled/32x32", transpose_tiled<1><<<dim3(96, 96), dim3(32, 32)>>>(a, b, 3072));
    RECORD("add-by-columns/16x16", add_by_columns<<<OVER(2048, 16, 16)>>>(a, b, c, 2048));
    RECORD("five-points/16x16", five_points<<<OVER(4096, 16, 16)>>>(a, b, 4096));
    RECORD("five-points/256x1", five_points<<<OVER(3000, 256, 1)>>>(a, b, 3000));
    RECORD("seven-points/32x4", seven_points<<<dim3(8, 64, 256), dim3(32, 4)>>>(a, b, 256));
    RECORD("seven-points/8x8", seven_points<<<dim3(24, 24, 192), dim3(8, 8)>>>(a, b, 192));
    RECORD("blur/1", blur<<<OVER(2048, 16, 16)>>>(bytes(a), bytes(b), 2048, 1));
    RECORD("blur/4", blur<<<OVER(1024, 32, 8)>>>(bytes(a), bytes(b), 1024, 4));
    RECORD("convolve/3", convolve<3><<<OVER(3072, 32, 8)>>>(a, b, 3072));
    RECORD("convolve/7", convolve<7><<<OVER(2048, 16, 16)>>>(a, b, 2048));
    RECORD("convolve-tiled/3", convolve_tiled<3><<<OVER(3072, 16, 16)>>>(a, b, 3072));
    RECORD("convolve-tiled/9", convolve_tiled<9><<<OVER(2048, 16, 16)>>>(a, b, 2048));
    RECORD("window/9", window<<<6 * M / 256, 256>>>(a, b, c, 9));
    RECORD("window/128", window<<<M / 256, 256>>>(a, b, c, 128));
    RECORD("halve/32x8", halve<<<OVER(2048, 32, 8)>>>(a, b, 2048));
    RECORD("product-plain/16x16", product_plain<false><<<OVER(512, 16, 16)>>>(a, b, c, 512));
    RECORD("product-plain/32x32", product_plain<false><<<OVER(768, 32, 32)>>>(a, b, c, 768));
    RECORD("product-plain/turned", product_plain<true><<<OVER(384, 32, 8)>>>(a, b, c, 384));
    RECORD("product-tiled/16", product_tiled<float, 16><<<OVER(512, 16, 16)>>>(a, b, c, 512));
    RECORD("product-tiled/32", product_tiled<float, 32><<<OVER(768, 32, 32)>>>(a, b, c, 768));
    RECORD("product-tiled/8", product_tiled<float, 8><<<OVER(512, 8, 8)>>>(a, b, c, 512));
    RECORD("product-tiled/double", product_tiled<double, 16>
           <<<OVER(512, 16, 16)>>>(doubles(a), doubles(b), doubles(c), 512));
    RECORD("product-blocked/4", product_blocked<4><<<dim3(16, 16), dim3(16, 16)>>>(a, b, c, 1024));
    RECORD("product-blocked/8", product_blocked<8><<<dim3(8, 8), dim3(16, 16)>>>(a, b, c, 1024));
    RECORD("times-vector/2048", times_vector<<<8, 256>>>(a, b, c, 2048));
    RECORD("times-vector/200", times_vector<<<256, 128>>>(a, b, c, 200));
    RECORD("by-warps/4096", times_vector_by_warps<<<512, 256>>>(a, b, c, 4096));
    RECORD("by-warps/128", times_vector_by_warps<<<16384, 256>>>(a, b, c, 128));
    RECORD("columns/4096", sum_columns<<<16, 256>>>(a, b, 4096, 4096));
    RECORD("columns/262144", sum_columns<<<1024, 256>>>(a, b, 262144, 64));
    RECORD("outer/16x16", outer_product<<<OVER(4096, 16, 16)>>>(a, b, c, 4096));
}
