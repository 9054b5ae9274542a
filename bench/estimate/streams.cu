// Launches that pass over long arrays: copies, strides, records and indexed accesses.
#include "launches.cuh"

template <class T> __global__ void copy(const T *in, T *out, int n)
{
    int i = across();
    if (i < n)
        out[i] = in[i];
}

__global__ void add(const float *a, const float *b, float *c, int n)
{
    int i = across();
    if (i < n)
        c[i] = a[i] + b[i];
}

__global__ void saxpy(float a, const float *x, float *y, int n)
{
    for (int i = across(); i < n; i += gridDim.x * blockDim.x)
        y[i] += a * x[i];
}

__global__ void fill(float *out, int n)
{
    int i = across();
    if (i < n)
        out[i] = i;
}

__global__ void triad(const double *__restrict__ a, const double *__restrict__ b, double *c,
                      size_t n)
{
    for (size_t i = across(); i < n; i += size_t(gridDim.x) * blockDim.x)
        c[i] = a[i] + 3 * b[i];
}

__global__ void read_strided(const float *in, float *out, int stride)
{
    out[across()] = in[across() * stride];
}

__global__ void write_strided(const float *in, float *out, int stride)
{
    out[across() * stride] = in[across()];
}

__global__ void bump_strided(float *values, int stride, int offset)
{
    values[across() * stride + offset] += 1;
}

__global__ void copy_chunks(const float *in, float *out, int chunk)
{
    for (int k = 0; k < chunk; k++)
        out[across() * chunk + k] = 2 * in[across() * chunk + k];
}

template <int FIELDS> __global__ void sum_fields(const float *records, float *out)
{
    float sum = 0;
    for (int k = 0; k < FIELDS; k++)
        sum += records[across() * FIELDS + k];
    out[across()] = sum;
}

struct Particle {
    float x, y, z, vx, vy, vz;
};

__global__ void move(Particle *particles, float step)
{
    Particle &p = particles[across()];
    p.x += step * p.vx;
    p.y += step * p.vy;
    p.z += step * p.vz;
}

__global__ void to_grey(const unsigned char *colours, unsigned char *grey)
{
    const unsigned char *pixel = colours + 3 * across();
    grey[across()] = 0.3F * pixel[0] + 0.6F * pixel[1] + 0.1F * pixel[2];
}

__global__ void reverse(const int *in, int *out, int n)
{
    out[n - 1 - across()] = in[across()];
}

__global__ void gather(const float *in, const int *index, float *out, int mask)
{
    out[across()] = in[index[across()] & mask];
}

__global__ void scatter(const float *in, float *out, unsigned mask)
{
    unsigned place = across() * 0x2c1b3c6dU & mask;
    out[(place ^ place >> 9) * 0x297a2d39U & mask] = in[across()];
}

__global__ void chase(const int *next, int *out, int steps, int mask)
{
    int at = across();
    for (int k = 0; k < steps; k++)
        at = (next[at] + k) & mask;
    out[across()] = at;
}

__global__ void bisect(const int *keys, int *out, int n)
{
    int low = 0, high = n, wanted = scramble(across()) % n;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        (keys[middle] + middle <= wanted ? low : high) = middle;
    }
    out[across()] = low;
}

__global__ void sparse_rows(const int *columns, const float *values, const float *x, float *y,
                            int width, int mask)
{
    float sum = 0;
    for (int k = across() * width; k < (across() + 1) * width; k++)
        sum += values[k] * x[columns[k] & mask];
    y[across()] = sum;
}

__global__ void embed(const float *table, const int *index, float *out, int width, int mask)
{
    int row = index[blockIdx.x] & mask;
    for (int k = threadIdx.x; k < width; k += blockDim.x)
        out[blockIdx.x * width + k] = table[row * width + k];
}

static void record_all()
{
    Buffer<float> a(64 * M), b(64 * M), c(16 * M);
    Buffer<int> index(random_numbers(4 * M, 64 * M)), zeros(4 * M, 0);
    auto bytes = [](float *values) { return (unsigned char *)values; };
    RECORD("copy/256", copy<<<16 * M / 256, 256>>>(a.data, b.data, 16 * M));
    RECORD("copy/1024", copy<<<16 * M / 1024, 1024>>>(a.data, b.data, 16 * M));
    RECORD("copy/64", copy<<<8 * M / 64, 64>>>(a.data, b.data, 8 * M));
    RECORD("copy/8", copy<<<M / 8, 8>>>(a.data, b.data, M));
    RECORD("copy/bytes", copy<<<16 * M / 256, 256>>>(bytes(a), bytes(b), 16 * M));
    RECORD("copy/float4", copy<<<8 * M / 256, 256>>>((float4 *)a.data, (float4 *)b.data, 8 * M));
    RECORD("add/256", add<<<16 * M / 256, 256>>>(a, b, c, 16 * M));
    RECORD("add/128", add<<<6 * M / 128, 128>>>(a, b, c, 6 * M));
    RECORD("saxpy/1056", saxpy<<<1056, 256>>>(2, a, b, 16 * M));
    RECORD("saxpy/132", saxpy<<<132, 256>>>(2, a, b, 8 * M));
    RECORD("saxpy/1", saxpy<<<1, 256>>>(2, a, b, M));
    RECORD("fill/256", fill<<<24 * M / 256, 256>>>(a, 24 * M));
    RECORD("fill/1024", fill<<<24 * M / 1024, 1024>>>(a, 24 * M));
    RECORD("triad/2048",
           triad<<<2048, 256>>>((double *)a.data, (double *)b.data, (double *)c.data, 8 * M));
    RECORD("triad/32",
           triad<<<32, 512>>>((double *)a.data, (double *)b.data, (double *)c.data, 4 * M));
    RECORD("read-strided/2", read_strided<<<8 * M / 256, 256>>>(a, b, 2));
    RECORD("read-strided/8", read_strided<<<4 * M / 256, 256>>>(a, b, 8));
    RECORD("read-strided/32", read_strided<<<2 * M / 256, 256>>>(a, b, 32));
    RECORD("write-strided/2", write_strided<<<8 * M / 256, 256>>>(a, b, 2));
    RECORD("write-strided/8", write_strided<<<4 * M / 256, 256>>>(a, b, 8));
    RECORD("write-strided/32", write_strided<<<M / 256, 256>>>(a, b, 32));
    RECORD("bump/offset", bump_strided<<<12 * M / 256, 256>>>(a, 1, 3));
    RECORD("bump/4", bump_strided<<<4 * M / 256, 256>>>(a, 4, 0));
    RECORD("bump/17", bump_strided<<<M / 256, 256>>>(a, 17, 0));
    RECORD("chunks/4", copy_chunks<<<2 * M / 256, 256>>>(a, b, 4));
    RECORD("chunks/64", copy_chunks<<<M / 8 / 256, 256>>>(a, b, 64));
    RECORD("fields/3", sum_fields<3><<<6 * M / 256, 256>>>(a, b));
    RECORD("fields/16", sum_fields<16><<<M / 256, 256>>>(a, b));
    RECORD("particles/256", move<<<3 * M / 256, 256>>>((Particle *)a.data, 0.1F));
    RECORD("grey/256", to_grey<<<12 * M / 256, 256>>>(bytes(a), bytes(b)));
    RECORD("reverse/512", reverse<<<12 * M / 512, 512>>>((int *)a.data, (int *)b.data, 12 * M));
    RECORD("gather/4MB", gather<<<4 * M / 256, 256>>>(a, index, b, M - 1));
    RECORD("gather/32MB", gather<<<4 * M / 256, 256>>>(a, index, b, 8 * M - 1));
    RECORD("gather/256MB", gather<<<2 * M / 256, 256>>>(a, index, b, 64 * M - 1));
    RECORD("scatter/16MB", scatter<<<4 * M / 256, 256>>>(a, b, 4 * M - 1));
    RECORD("scatter/128MB", scatter<<<M / 256, 256>>>(a, b, 32 * M - 1));
    RECORD("chase/one", chase<<<1, 1>>>(index, (int *)b.data, 4000, 4 * M - 1));
    RECORD("chase/many", chase<<<132, 64>>>(index, (int *)b.data, 200, M - 1));
    RECORD("bisect/4M", bisect<<<M / 2 / 256, 256>>>(zeros, (int *)b.data, 4 * M));
    RECORD("sparse/8", sparse_rows<<<M / 2 / 256, 256>>>(index, a, b, c, 8, M / 2 - 1));
    RECORD("sparse/64", sparse_rows<<<M / 16 / 128, 128>>>(index, a, b, c, 64, M / 16 - 1));
    RECORD("embed/128", embed<<<65536, 128>>>(a, index, b, 128, 262143));
    RECORD("embed/1024", embed<<<8192, 128>>>(a, index, b, 1024, 4095));
}
