// Launches that are held out: the model is never tuned on them.
#include "launches.cuh"

__global__ void clip(float *values, int n)
{
    int i = across();
    if (i < n)
        values[i] = fminf(fmaxf(values[i], 0), 6);
}

__global__ void sum_three(const int *a, const int *b, const int *c, int *out, int n)
{
    for (int i = across(); i < n; i += gridDim.x * blockDim.x)
        out[i] = a[i] + b[i] + c[i];
}

__global__ void copy_pairs(const double2 *in, double2 *out, int n)
{
    for (int i = across(); i < n; i += gridDim.x * blockDim.x)
        out[i] = in[i];
}

__global__ void shift(const float *in, float *out, int by)
{
    out[across() + by] = in[across() + 2 * by];
}

__global__ void invert(unsigned char *pixels)
{
    pixels[across()] = 255 - pixels[across()];
}

__global__ void swap_channels(const uchar3 *in, uchar3 *out)
{
    uchar3 pixel = in[across()];
    out[across()] = {pixel.z, pixel.y, pixel.x};
}

__global__ void thin(const int *in, int *out, int step)
{
    out[across()] = in[across() * step];
}

__global__ void spread(const double *in, double *out, int step)
{
    out[across() * step] = in[across()];
}

__global__ void sum_runs(const float *in, float *out, int run)
{
    float sum = 0;
    for (int k = 0; k < run; k++)
        sum += in[across() * run + k];
    out[across()] = sum;
}

__global__ void differences(const float *in, float *out)
{
    out[across()] = in[across() + 1] - in[across()];
}

struct Body {
    double x, y, z, mass;
};

__global__ void moments(const Body *bodies, double *out)
{
    const Body &body = bodies[across()];
    out[across()] = body.mass * (body.x * body.x + body.y * body.y + body.z * body.z);
}

__global__ void shuffle_rows(const float4 *in, const int *order, float4 *out, int width, int mask)
{
    out[across()] = in[(order[across() / width] & mask) * width + across() % width];
}

__global__ void pick_twice(const int *index, const double *table, double *out, int mask)
{
    out[across()] = table[index[index[across()] % M] & mask];
}

__global__ void mark(const int *index, int *marks, int mask)
{
    atomicOr(&marks[index[across()] & mask], 1);
}

__global__ void add_matrices(const float *a, const float *b, float *c, int n)
{
    if (across() < n && down() < n)
        c[down() * n + across()] = a[down() * n + across()] + b[down() * n + across()];
}

__global__ void add_mirrored(const float *in, float *out, int n)
{
    out[down() * n + across()] = in[down() * n + across()] + in[across() * n + down()];
}

__global__ void scale_rows(float *matrix, const float *factors, int width)
{
    for (int x = threadIdx.x; x < width; x += blockDim.x)
        matrix[blockIdx.x * width + x] *= factors[blockIdx.x];
}

template <int SIDE, int PAD> __global__ void flip_tiles(const int *in, int *out, int n)
{
    __shared__ int tile[SIDE][SIDE + PAD];
    for (int y = threadIdx.y; y < SIDE; y += blockDim.y)
        tile[threadIdx.x][y] = in[(blockIdx.y * SIDE + y) * n + across()];
    __syncthreads();
    for (int y = threadIdx.y; y < SIDE; y += blockDim.y)
        out[(blockIdx.x * SIDE + y) * n + blockIdx.y * SIDE + threadIdx.x] = tile[y][threadIdx.x];
}

__global__ void heat(const double *in, double *out, int n)
{
    int i = (down() + 1) * (n + 2) + across() + 1;
    out[i] = in[i] + 0.1 * (in[i - 1] + in[i + 1] + in[i - n - 2] + in[i + n + 2] - 4 * in[i]);
}

__global__ void heat_tiled(const float *in, float *out, int n)
{
    __shared__ float tile[34][34];
    int x = threadIdx.x + 1, y = threadIdx.y + 1, i = (down() + 1) * (n + 2) + across() + 1;
    tile[y][x] = in[i];
    if (x == 1 || x == blockDim.x)
        tile[y][x == 1 ? 0 : x + 1] = in[x == 1 ? i - 1 : i + 1];
    if (y == 1 || y == blockDim.y)
        tile[y == 1 ? 0 : y + 1][x] = in[y == 1 ? i - n - 2 : i + n + 2];
    __syncthreads();
    out[i] = (tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x]) / 4;
}

__global__ void erode(const unsigned char *in, unsigned char *out, int n, int side)
{
    int least = 255;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            least = min(least, in[(down() + y) * n + across() + x]);
    out[down() * n + across()] = least;
}

__global__ void pool(const float *in, float *out, int n, int side)
{
    float most = 0;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            most = fmaxf(most, in[(down() * side + y) * n * side + across() * side + x]);
    out[down() * n + across()] = most;
}

__constant__ float taps[64];

__global__ void smooth(const float *in, float *out, int count)
{
    extern __shared__ float line[];
    for (int i = threadIdx.x; i < blockDim.x + count; i += blockDim.x)
        line[i] = in[blockIdx.x * blockDim.x + i];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < count; k++)
        sum += taps[k] * line[threadIdx.x + k];
    out[across()] = sum;
}

__global__ void layer(const float *in, const float *weights, float *out, int n, int channels)
{
    float sum = 0;
    for (int c = 0; c < channels; c++)
        for (int k = 0; k < 9; k++)
            sum += weights[(blockIdx.z * channels + c) * 9 + k] *
                   in[(c * n + down() + k / 3) * n + across() + k % 3];
    out[(blockIdx.z * n + down()) * n + across()] = sum;
}

__global__ void product_of_doubles(const double *a, const double *b, double *c, int n, int depth)
{
    double sum = 0;
    for (int k = 0; k < depth; k++)
        sum += a[down() * depth + k] * b[k * n + across()];
    c[down() * n + across()] = sum;
}

template <int SIDE>
__global__ void product_of_pairs(const float *a, const float *b, float *c, int n)
{
    __shared__ float left[2 * SIDE][SIDE], right[SIDE][SIDE];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 2 * SIDE;
    float upper = 0, lower = 0;
    for (int start = 0; start < n; start += SIDE) {
        left[y][x] = a[(top + y) * n + start + x];
        left[y + SIDE][x] = a[(top + y + SIDE) * n + start + x];
        right[y][x] = b[(start + y) * n + across()];
        __syncthreads();
        for (int k = 0; k < SIDE; k++) {
            upper += left[y][k] * right[k][x];
            lower += left[y + SIDE][k] * right[k][x];
        }
        __syncthreads();
    }
    c[(top + y) * n + across()] = upper;
    c[(top + y + SIDE) * n + across()] = lower;
}

__global__ void vector_times(const float *x, const float *matrix, float *y, int width, int height)
{
    float sum = 0;
    for (int k = 0; k < height; k++)
        sum += x[k] * matrix[k * width + across()];
    y[across()] = sum;
}

__global__ void run_down(const float *in, float *out, int width, int height)
{
    float sum = 0;
    for (int y = 0; y < height; y++)
        out[y * width + across()] = sum += in[y * width + across()];
}

__global__ void sparse_by_warps(const int *columns, const float *values, const float *x, float *y,
                                int width, int mask)
{
    float sum = 0;
    for (int k = across() / 32 * width + threadIdx.x % 32; k < (across() / 32 + 1) * width; k += 32)
        sum += values[k] * x[columns[k] & mask];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0U, sum, distance);
    if (threadIdx.x % 32 == 0)
        y[across() / 32] = sum;
}

__global__ void sum_squares(const double *in, double *out, int each)
{
    extern __shared__ double parts[];
    double sum = 0;
    for (int k = 0; k < each; k++) {
        double value = in[(blockIdx.x * each + k) * blockDim.x + threadIdx.x];
        sum += value * value;
    }
    parts[threadIdx.x] = sum;
    for (int s = blockDim.x / 2; s > 0; s /= 2) {
        __syncthreads();
        if (threadIdx.x < s)
            parts[threadIdx.x] += parts[threadIdx.x + s];
    }
    if (threadIdx.x == 0)
        atomicAdd(out, parts[0]);
}

__global__ void leader_sums(const float *in, float *out)
{
    extern __shared__ float line[];
    line[threadIdx.x] = in[across()];
    __syncthreads();
    float sum = 0;
    if (threadIdx.x == 0) {
        for (int k = 0; k < blockDim.x; k++)
            sum += line[k];
        out[blockIdx.x] = sum;
    }
}

__global__ void count_odd(const int *in, int *count)
{
    int odd = __popc(__ballot_sync(~0U, in[across()] & 1));
    if (threadIdx.x % 32 == 0)
        atomicAdd(count + blockIdx.x % 4 * 1024, odd);
}

__global__ void sweep_up(float *values)
{
    extern __shared__ float line[];
    line[threadIdx.x] = values[across()];
    for (int s = 1; s < blockDim.x; s *= 2) {
        __syncthreads();
        int i = (threadIdx.x + 1) * 2 * s - 1;
        if (i < blockDim.x)
            line[i] += line[i - s];
    }
    __syncthreads();
    values[across()] = line[threadIdx.x];
}

__global__ void rank(const int *keys, int *ranks)
{
    extern __shared__ int others[];
    int own = others[threadIdx.x] = keys[across()], below = 0;
    __syncthreads();
    for (int k = 0; k < blockDim.x; k++)
        below += others[k] < own;
    ranks[across()] = below;
}

__global__ void tally_bytes(const unsigned char *in, int *bins, int n, int mask)
{
    for (int i = across(); i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[in[i] & mask], 1);
}

__global__ void weigh_in_blocks(const int *keys, int *bins, int n, int mask)
{
    __shared__ int own[2048];
    for (int i = threadIdx.x; i < 2048; i += blockDim.x)
        own[i] = 0;
    __syncthreads();
    for (int i = across(); i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[keys[i] & mask], i & 7);
    __syncthreads();
    for (int i = threadIdx.x; i <= mask; i += blockDim.x)
        atomicAdd(&bins[i], own[i]);
}

__global__ void add_to_columns(const float *in, float *sums, int width)
{
    atomicAdd(&sums[across()], in[down() * width + across()]);
}

__global__ void walk_table(const int *start, int *out, int steps)
{
    __shared__ int next[4096];
    for (int i = threadIdx.x; i < 4096; i += blockDim.x)
        next[i] = start[i] % 4096;
    __syncthreads();
    int at = threadIdx.x;
    for (int k = 0; k < steps; k++)
        at = next[(at + k) % 4096];
    out[across()] = at;
}

__global__ void grade_by_constants(const int *keys, float *out, int mask)
{
    int key = keys[across()];
    out[across()] = taps[key & mask] + taps[key >> 8 & mask] + taps[key >> 16 & mask];
}

__global__ void logistic(float *out, int steps)
{
    float x = 0.1F + 1e-7F * across();
    for (int k = 0; k < steps; k++)
        x = 3.7F * x * (1 - x);
    out[across()] = x;
}

__global__ void sigmoid(const float *in, float *out, int times)
{
    float x = in[across()];
    for (int k = 0; k < times; k++)
        x = 1 / (1 + expf(-x));
    out[across()] = x;
}

__global__ void newton(double *out, int steps)
{
    double target = across() + 2, x = target;
    for (int k = 0; k < steps; k++)
        x = 0.5 * (x + target / x);
    out[across()] = x;
}

__global__ void transform(const float2 *in, float2 *out, int n)
{
    float2 sum = {};
    for (int k = 0; k < n; k++) {
        float sine, cosine;
        __sincosf(1e-3F * k * across(), &sine, &cosine);
        sum = {sum.x + in[k].x * cosine - in[k].y * sine,
               sum.y + in[k].x * sine + in[k].y * cosine};
    }
    out[across()] = sum;
}

__global__ void attract_tiled(const float4 *bodies, float *out, int n)
{
    __shared__ float4 tile[128];
    float4 me = bodies[across()];
    float sum = 0;
    for (int start = 0; start < n; start += 128) {
        __syncthreads();
        tile[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
        for (const float4 &other : tile) {
            float x = other.x - me.x, y = other.y - me.y, z = other.z - me.z;
            sum += other.w * rsqrtf(x * x + y * y + z * z + 0.1F);
        }
    }
    out[across()] = sum;
}

__global__ void checksum(const unsigned *in, unsigned *out, int bits)
{
    unsigned sum = in[across()];
    for (int k = 0; k < bits; k++)
        sum = sum & 1 ? sum >> 1 ^ 0xedb88320 : sum >> 1;
    out[across()] = sum;
}

__global__ void primes(int *out)
{
    int n = 2 * across() + 3, k = 3;
    while (k * k <= n && n % k)
        k += 2;
    out[across()] = k * k > n;
}

__global__ void wander(float *out, int steps)
{
    unsigned state = across() + 1;
    float price = 100;
    for (int k = 0; k < steps; k++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        price *= 1 + 0.01F * (state * 2.3e-10F - 0.5F);
    }
    out[across()] = price;
}

__global__ void ring(const int *keys, int *out, int turns)
{
    int slots[32] = {}, key = keys[across() / 32];
    for (int k = 0; k < turns; k++)
        slots[(key + k) % 32] += slots[(key + 3 * k + 1) % 32] + k;
    out[across()] = slots[key % 32];
}

static void record_streams(float *a, float *b, float *c, float *d, int *keys)
{
    RECORD("clip/256", clip<<<EACH(16 * M, 256)>>>(d, 16 * M));
    RECORD("clip/1024", clip<<<EACH(10 * M, 1024)>>>(d, 10 * M));
    RECORD("clip/16", clip<<<EACH(2 * M, 16)>>>(d, 2 * M));
    RECORD("sum-three/4096", sum_three<<<4096, 256>>>(keys, (int *)a, (int *)b, (int *)d, 8 * M));
    RECORD("sum-three/264", sum_three<<<264, 128>>>(keys, (int *)a, (int *)b, (int *)d, 6 * M));
    RECORD("sum-three/8", sum_three<<<8, 1024>>>(keys, (int *)a, (int *)b, (int *)d, 2 * M));
    RECORD("pairs/528", copy_pairs<<<528, 512>>>((double2 *)a, (double2 *)d, 4 * M));
    RECORD("pairs/66", copy_pairs<<<66, 256>>>((double2 *)a, (double2 *)d, 4 * M));
    RECORD("pairs/16384", copy_pairs<<<16384, 256>>>((double2 *)a, (double2 *)d, 4 * M));
    RECORD("thin/7", thin<<<EACH(2 * M, 1024)>>>((int *)a, (int *)d, 7));
    RECORD("differences/64", differences<<<EACH(4 * M, 64)>>>(a, d));
    RECORD("shift/1", shift<<<EACH(12 * M, 256)>>>(a, d, 1));
    RECORD("shift/8", shift<<<EACH(12 * M, 512)>>>(a, d, 8));
    RECORD("invert/512", invert<<<EACH(16 * M, 512)>>>((unsigned char *)d));
    RECORD("invert/128", invert<<<EACH(8 * M, 128)>>>((unsigned char *)d));
    RECORD("channels/256", swap_channels<<<EACH(8 * M, 256)>>>((uchar3 *)a, (uchar3 *)d));
    RECORD("thin/3", thin<<<EACH(5 * M, 256)>>>((int *)a, (int *)d, 3));
    RECORD("thin/16", thin<<<EACH(M, 256)>>>((int *)a, (int *)d, 16));
    RECORD("spread/2", spread<<<EACH(4 * M, 256)>>>((double *)a, (double *)d, 2));
    RECORD("spread/8", spread<<<EACH(M, 256)>>>((double *)a, (double *)d, 8));
    RECORD("runs/8", sum_runs<<<EACH(2 * M, 256)>>>(a, d, 8));
    RECORD("runs/32", sum_runs<<<EACH(M / 2, 256)>>>(a, d, 32));
    RECORD("runs/1024", sum_runs<<<EACH(8192, 64)>>>(a, d, 1024));
    RECORD("differences/256", differences<<<EACH(12 * M, 256)>>>(a, d));
    RECORD("moments/256", moments<<<EACH(2 * M, 256)>>>((Body *)a, (double *)d));
    RECORD("rows/4", shuffle_rows<<<EACH(4 * M, 256)>>>((float4 *)a, keys, (float4 *)d, 4, M - 1));
    RECORD("rows/64",
           shuffle_rows<<<EACH(4 * M, 256)>>>((float4 *)a, keys, (float4 *)d, 64, 65535));
    RECORD("pick/512kB", pick_twice<<<EACH(2 * M, 256)>>>(keys, (double *)c, (double *)d, 65535));
    RECORD("pick/64MB",
           pick_twice<<<EACH(2 * M, 256)>>>(keys, (double *)c, (double *)d, 8 * M - 1));
}

static void record_grids(float *a, float *b, float *d)
{
    auto bytes = [](float *values) { return (unsigned char *)values; };
    RECORD("matrices/16x16", add_matrices<<<OVER(3000, 16, 16)>>>(a, b, d, 3000));
    RECORD("matrices/32x32", add_matrices<<<OVER(4096, 32, 32)>>>(a, b, d, 4096));
    RECORD("matrices/2x128", add_matrices<<<OVER(2048, 2, 128)>>>(a, b, d, 2048));
    RECORD("mirrored/16x16", add_mirrored<<<OVER(3072, 16, 16)>>>(a, d, 3072));
    RECORD("mirrored/128x1", add_mirrored<<<OVER(2048, 128, 1)>>>(a, d, 2048));
    RECORD("scale-rows/4096", scale_rows<<<4096, 256>>>(d, a, 4096));
    RECORD("scale-rows/300", scale_rows<<<32768, 64>>>(d, a, 300));
    RECORD("flip/32", flip_tiles<32, 0><<<dim3(100, 100), dim3(32, 4)>>>((int *)a, (int *)d, 3200));
    RECORD("flip/33", flip_tiles<32, 1><<<dim3(100, 100), dim3(32, 4)>>>((int *)a, (int *)d, 3200));
    RECORD("flip/64", flip_tiles<64, 1><<<dim3(64, 64), dim3(64, 8)>>>((int *)a, (int *)d, 4096));
    RECORD("flip/16",
           flip_tiles<16, 0><<<dim3(192, 192), dim3(16, 16)>>>((int *)a, (int *)d, 3072));
    RECORD("heat/32x8", heat<<<OVER(2560, 32, 8)>>>((double *)a, (double *)d, 2560));
    RECORD("heat/8x32", heat<<<OVER(2048, 8, 32)>>>((double *)a, (double *)d, 2048));
    RECORD("heat-tiled/32x32", heat_tiled<<<OVER(3072, 32, 32)>>>(a, d, 3072));
    RECORD("heat-tiled/16x16", heat_tiled<<<OVER(3072, 16, 16)>>>(a, d, 3072));
    RECORD("erode/3", erode<<<OVER(2560, 32, 8)>>>(bytes(a), bytes(d), 2560, 3));
    RECORD("erode/11", erode<<<OVER(1024, 16, 16)>>>(bytes(a), bytes(d), 1024, 11));
    RECORD("erode/5", erode<<<OVER(1536, 8, 8)>>>(bytes(a), bytes(d), 1536, 5));
    RECORD("mirrored/32x32", add_mirrored<<<OVER(2560, 32, 32)>>>(a, d, 2560));
    RECORD("pool/2", pool<<<OVER(2048, 16, 16)>>>(a, d, 2048, 2));
    RECORD("pool/8", pool<<<OVER(512, 16, 16)>>>(a, d, 512, 8));
    RECORD("smooth/7", smooth<<<EACH(6 * M, 256), 2048>>>(a, d, 7));
    RECORD("smooth/63", smooth<<<EACH(3 * M, 512), 4096>>>(a, d, 63));
    RECORD("layer/16", layer<<<dim3(8, 8, 64), dim3(16, 16)>>>(a, b, d, 128, 16));
    RECORD("layer/3", layer<<<dim3(16, 64, 16), dim3(32, 8)>>>(a, b, d, 512, 3));
    RECORD("doubles/64", product_of_doubles<<<OVER(1024, 32, 8)>>>((double *)a, (double *)b,
                                                                   (double *)d, 1024, 64));
    RECORD("doubles/1024", product_of_doubles<<<OVER(256, 16, 16)>>>((double *)a, (double *)b,
                                                                     (double *)d, 256, 1024));
    RECORD("product-pairs/16", product_of_pairs<16><<<dim3(48, 24), dim3(16, 16)>>>(a, b, d, 768));
    RECORD("product-pairs/32", product_of_pairs<32><<<dim3(32, 16), dim3(32, 32)>>>(a, b, d, 1024));
    RECORD("vector-times/2048", vector_times<<<EACH(2048, 128)>>>(b, a, d, 2048, 2048));
    RECORD("vector-times/65536", vector_times<<<EACH(65536, 256)>>>(b, a, d, 65536, 256));
    RECORD("run-down/4096", run_down<<<EACH(4096, 128)>>>(a, d, 4096, 1024));
    RECORD("run-down/262144", run_down<<<EACH(262144, 256)>>>(a, d, 262144, 48));
}

static void record_teams(float *a, float *b, float *d, int *keys)
{
    int *out = (int *)d;
    RECORD("sparse-warps/32", sparse_by_warps<<<EACH(4 * M, 256)>>>(keys, a, b, d, 32, M - 1));
    RECORD("sparse-warps/512", sparse_by_warps<<<EACH(M / 2, 256)>>>(keys, a, b, d, 512, 16383));
    RECORD("squares/1", sum_squares<<<EACH(4 * M, 256), 2048>>>((double *)a, (double *)d, 1));
    RECORD("squares/16", sum_squares<<<EACH(M / 2, 128), 1024>>>((double *)a, (double *)d, 16));
    RECORD("leader/64", leader_sums<<<EACH(4 * M, 64), 256>>>(a, d));
    RECORD("leader/1024", leader_sums<<<EACH(4 * M, 1024), 4096>>>(a, d));
    RECORD("count-odd/256", count_odd<<<EACH(8 * M, 256)>>>(keys, out));
    RECORD("sweep/128", sweep_up<<<EACH(4 * M, 128), 512>>>(d));
    RECORD("sweep/1024", sweep_up<<<EACH(4 * M, 1024), 4096>>>(d));
    RECORD("rank/64", rank<<<EACH(4 * M, 64), 256>>>(keys, out));
    RECORD("rank/1024", rank<<<EACH(M / 4, 1024), 4096>>>(keys, out));
    RECORD("tally-bytes/7", tally_bytes<<<512, 256>>>((unsigned char *)keys, out, 2 * M, 7));
    RECORD("tally-bytes/255", tally_bytes<<<4096, 256>>>((unsigned char *)keys, out, 2 * M, 255));
    RECORD("weigh/3", weigh_in_blocks<<<528, 512>>>(keys, out, 8 * M, 3));
    RECORD("weigh/2047", weigh_in_blocks<<<2048, 256>>>(keys, out, 8 * M, 2047));
    RECORD("add-to-columns/2048", add_to_columns<<<OVER(2048, 32, 8)>>>(a, d, 2048));
    RECORD("squares/256", sum_squares<<<EACH(32768, 512), 4096>>>((double *)a, (double *)d, 256));
    RECORD("weigh/255", weigh_in_blocks<<<132, 1024>>>(keys, out, 8 * M, 255));
    RECORD("mark/63", mark<<<EACH(M, 256)>>>(keys, out, 63));
    RECORD("mark/2M", mark<<<EACH(4 * M, 256)>>>(keys, out, 2 * M - 1));
    RECORD("walk/wide", walk_table<<<1056, 256>>>(keys, out, 256));
    RECORD("walk/long", walk_table<<<64, 32>>>(keys, out, 4000));
    RECORD("constants/3", grade_by_constants<<<EACH(4 * M, 256)>>>(keys, d, 3));
    RECORD("constants/63", grade_by_constants<<<EACH(2 * M, 256)>>>(keys, d, 63));
}

static void record_sums(float *a, float *d, int *keys)
{
    RECORD("logistic/wide", logistic<<<EACH(M, 256)>>>(d, 256));
    RECORD("logistic/long", logistic<<<EACH(2048, 32)>>>(d, 20000));
    RECORD("sigmoid/1", sigmoid<<<EACH(8 * M, 256)>>>(a, d, 1));
    RECORD("sigmoid/32", sigmoid<<<EACH(M, 256)>>>(a, d, 32));
    RECORD("sigmoid/512", sigmoid<<<EACH(16384, 128)>>>(a, d, 512));
    RECORD("newton/wide", newton<<<EACH(M, 256)>>>((double *)d, 32));
    RECORD("newton/long", newton<<<EACH(8192, 64)>>>((double *)d, 1000));
    RECORD("transform/4096", transform<<<EACH(4096, 128)>>>((float2 *)a, (float2 *)d, 4096));
    RECORD("transform/256", transform<<<EACH(M / 4, 256)>>>((float2 *)a, (float2 *)d, 256));
    RECORD("attract-tiled/8192", attract_tiled<<<EACH(8192, 128)>>>((float4 *)a, d, 8192));
    RECORD("attract-tiled/512", attract_tiled<<<EACH(M / 4, 128)>>>((float4 *)a, d, 512));
    RECORD("checksum/32", checksum<<<EACH(6 * M, 256)>>>((unsigned *)keys, (unsigned *)d, 32));
    RECORD("checksum/512", checksum<<<EACH(M / 2, 512)>>>((unsigned *)keys, (unsigned *)d, 512));
    RECORD("primes/256", primes<<<EACH(M / 4, 256)>>>((int *)d));
    RECORD("primes/32", primes<<<EACH(M / 8, 32)>>>((int *)d));
    RECORD("wander/wide", wander<<<EACH(M / 2, 256)>>>(d, 252));
    RECORD("wander/long", wander<<<EACH(16384, 128)>>>(d, 5000));
    RECORD("ring/64", ring<<<EACH(M / 4, 256)>>>(keys, (int *)d, 64));
    RECORD("ring/1000", ring<<<EACH(16384, 128)>>>(keys, (int *)d, 1000));
}

static void record_all()
{
    Buffer<float> a(17 * M), b(17 * M), c(16 * M), d(17 * M);
    Buffer<int> keys(random_numbers(8 * M, 64 * M));
    record_streams(a, b, c, d, keys);
    record_grids(a, b, d);
    record_teams(a, b, d, keys);
    record_sums(a, d, keys);
}
