// references.cu: each contract, one output at a time, with no thought for speed.
#include "references.cuh"

#include "each.cuh"

cudaError_t reference_resize_half(const unsigned char *src, size_t src_pitch, int width, int height,
                                  unsigned char *dst, size_t dst_pitch)
{
    const size_t dst_width = (width + 1) / 2;
    return for_each_index(dst_width * ((height + 1) / 2), [=] __device__(size_t i) {
        const int x = i % dst_width, y = i / dst_width;
        int sums[3] = {}; // by steps from the centre: itself, edges, corners
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                sums[abs(dx) + abs(dy)] += src[min(max(2 * y + dy, 0), height - 1) * src_pitch +
                                               min(max(2 * x + dx, 0), width - 1)];
        dst[y * dst_pitch + x] = sums[0] / 4 + sums[1] / 8 + sums[2] / 16;
    });
}

cudaError_t reference_row_filter(const float *src, float *dst, int width, int height, int radius)
{
    return for_each_index((size_t)width * height, [=] __device__(size_t i) {
        const int x = i % width;
        double sum = 0;
        for (int offset = -radius; offset <= radius; offset++) {
            int column = width > 1 ? x + offset : 0;
            while (column < 0 || column >= width)
                column = column < 0 ? -column : 2 * (width - 1) - column;
            sum += src[i - x + column];
        }
        dst[i] = sum;
    });
}

template <typename T> cudaError_t transpose_elements(const T *src, T *dst, int width, int height)
{
    return for_each_index((size_t)width * height, [=] __device__(size_t i) {
        dst[i % width * height + i / width] = src[i];
    });
}

cudaError_t reference_transpose(const float *src, float *dst, int width, int height)
{
    return transpose_elements(src, dst, width, height);
}

cudaError_t reference_transpose_wide(const float4 *src, float4 *dst, int width, int height)
{
    return transpose_elements(src, dst, width, height);
}

cudaError_t reference_records(const double *in, double *out, int n)
{
    return for_each_index(4 * (size_t)n, [=] __device__(size_t i) {
        out[i] = i % 2 ? in[i - 1] - in[i] : in[i] + in[i + 1];
    });
}

// Exact on the whole numbers that it is given, whatever the order of the atomics.
cudaError_t reference_total(const float *in, float *out, int n)
{
    constexpr int PARTS = 65536;
    if (const cudaError_t error = cudaMemset(out, 0, sizeof *out))
        return error;
    return for_each_index(PARTS, [=] __device__(size_t part) {
        double sum = 0;
        for (int i = part; i < n; i += PARTS)
            sum += in[i];
        atomicAdd(out, (float)sum);
    });
}

cudaError_t reference_count_bytes(const unsigned char *in, unsigned *bins, int n)
{
    if (const cudaError_t error = cudaMemset(bins, 0, 256 * sizeof *bins))
        return error;
    return for_each_index(n, [=] __device__(size_t i) { atomicAdd(&bins[in[i]], 1); });
}

cudaError_t reference_multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    return for_each_index((size_t)m * n, [=] __device__(size_t cell) {
        const int row = cell / n, column = cell % n;
        double sum = 0;
        for (int i = 0; i < k; i++)
            sum += (double)a[row * k + i] * b[i * n + column];
        c[cell] = sum;
    });
}
