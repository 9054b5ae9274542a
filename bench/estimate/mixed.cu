// More launches of all the other files' kinds.
#include "launches.cuh"

__global__ void scale_in_place(float *values, int n, int each)
{
    int first = blockIdx.x * blockDim.x * each + threadIdx.x;
    for (int k = 0; k < each; k++)
        if (first + k * blockDim.x < n)
            values[first + k * blockDim.x] *= 1.5F;
}

__global__ void blend(const float2 *a, const float2 *b, const float2 *c, float2 *out)
{
    float2 x = a[across()], y = b[across()], z = c[across()];
    out[across()] = {x.x * y.x - x.y * y.y + z.x, x.x * y.y + x.y * y.x + z.y};
}

__global__ void widen(const short *in, double *out)
{
    out[across()] = in[across()] / 32768.0;
}

__global__ void split(const float *pairs, float *evens, float *odds)
{
    evens[across()] = pairs[2 * across()];
    odds[across()] = pairs[2 * across() + 1];
}

__global__ void one_field(const double *records, double *out, int fields)
{
    out[across()] = records[across() * fields + 1];
}

__global__ void to_records(const float *planes, float *records, int n)
{
    for (int k = 0; k < 5; k++)
        records[across() * 5 + k] = planes[k * n + across()];
}

__global__ void activate(const float *in, const float *bias, float *out, int width)
{
    float x = in[across()] + bias[across() % width];
    out[across()] = 0.5F * x * (1 + tanhf(0.79788F * (x + 0.044715F * x * x * x)));
}

__global__ void descend(float *weights, const float *slopes, float *means, float *squares)
{
    int i = across();
    means[i] = 0.9F * means[i] + 0.1F * slopes[i];
    squares[i] = 0.99F * squares[i] + 0.01F * slopes[i] * slopes[i];
    weights[i] -= 0.001F * means[i] / (sqrtf(squares[i]) + 1e-8F);
}

__global__ void turn(const uchar4 *in, uchar4 *out, int n)
{
    out[down() * n + across()] = in[(n - 1 - across()) * n + down()];
}

__global__ void transpose_doubles(const double *in, double *out, int n)
{
    __shared__ double tile[16][17];
    tile[threadIdx.y][threadIdx.x] = in[down() * n + across()];
    __syncthreads();
    out[(blockIdx.x * 16 + threadIdx.y) * n + blockIdx.y * 16 + threadIdx.x] =
        tile[threadIdx.x][threadIdx.y];
}

__global__ void edges(const unsigned char *in, unsigned char *out, int n)
{
    int x = across(), y = down();
    if (x == 0 || y == 0 || x >= n - 1 || y >= n - 1)
        return;
    const unsigned char *p = in + y * n + x;
    int gx = p[1 - n] + 2 * p[1] + p[1 + n] - p[-1 - n] - 2 * p[-1] - p[n - 1];
    int gy = p[n - 1] + 2 * p[n] + p[n + 1] - p[-n - 1] - 2 * p[-n] - p[1 - n];
    out[y * n + x] = min(255, abs(gx) + abs(gy));
}

__global__ void life(const int *in, int *out, int n)
{
    int around = 0, me = in[down() * n + across()] & 1;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            around += in[(down() + y + n) % n * n + (across() + x + n) % n] & 1;
    out[down() * n + across()] = around == 3 || (me && around == 4);
}

__global__ void filter_columns(const float *in, float *out, int n, int radius)
{
    float sum = 0;
    for (int k = 0; k <= 2 * radius; k++)
        sum += in[(down() + k) * n + across()];
    out[down() * n + across()] = sum;
}

__global__ void halo_rows(const float *in, float *out)
{
    __shared__ float tile[256 + 16];
    tile[threadIdx.x] = in[across()];
    if (threadIdx.x < 16)
        tile[256 + threadIdx.x] = in[across() + 256];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k <= 16; k++)
        sum += tile[threadIdx.x + k];
    out[across()] = sum;
}

__global__ void march(const float *in, float *out, int n, int depth)
{
    int i = (down() + 1) * n + across() + 1;
    float behind = in[i], here = in[i + n * n];
    for (int z = 1; z < depth - 2; z++) {
        i += n * n;
        float ahead = in[i + n * n];
        out[i] = behind + ahead + in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - 6 * here;
        behind = here;
        here = ahead;
    }
}

__global__ void enlarge(const float *in, float *out, int n)
{
    float x = across() * 0.37F, y = down() * 0.37F, s = x - int(x), t = y - int(y);
    const float *p = in + int(y) * n + int(x);
    out[down() * n + across()] =
        (1 - t) * ((1 - s) * p[0] + s * p[1]) + t * ((1 - s) * p[n] + s * p[n + 1]);
}

__global__ void relax_paths(int *distances, int n, int via)
{
    if (across() != via && down() != via)
        distances[down() * n + across()] =
            min(distances[down() * n + across()],
                distances[down() * n + via] + distances[via * n + across()]);
}

__global__ void times_transposed(const float *a, const float *b, float *c, int n, int depth)
{
    float sum = 0;
    for (int k = 0; k < depth; k++)
        sum += a[down() * depth + k] * b[across() * depth + k];
    c[down() * n + across()] = sum;
}

__global__ void product_strips(const float *a, const float *b, float *c, int n)
{
    __shared__ float left[64][8], right[8][64];
    int t = threadIdx.x, top = blockIdx.y * 64, first = blockIdx.x * 64;
    float sums[8] = {};
    for (int start = 0; start < n; start += 8) {
        left[t / 8][t % 8] = a[(top + t / 8) * n + start + t % 8];
        right[t / 64][t % 64] = b[(start + t / 64) * n + first + t % 64];
        __syncthreads();
        for (int k = 0; k < 8; k++)
            for (int i = 0; i < 8; i++)
                sums[i] += left[t / 64 * 8 + i][k] * right[k][t % 64];
        __syncthreads();
    }
    for (int i = 0; i < 8; i++)
        c[(top + t / 64 * 8 + i) * n + first + t % 64] = sums[i];
}

__global__ void small_products(const float *a, const float *b, float *c)
{
    int first = across() / 64 * 64, row = threadIdx.x / 8 % 8, column = threadIdx.x % 8;
    float sum = 0;
    for (int k = 0; k < 8; k++)
        sum += a[first + row * 8 + k] * b[first + k * 8 + column];
    c[across()] = sum;
}

__global__ void padded_sparse(const int *columns, const float *values, const float *x, float *y,
                              int rows, int width)
{
    float sum = 0;
    for (int k = 0; k < width; k++)
        sum += values[k * rows + across()] * x[across() + columns[k * rows + across()] % 4096];
    y[across()] = sum;
}

__global__ void remap(const unsigned char *in, const float *table, float *out)
{
    out[across()] = table[in[across()]];
}

__global__ void probe(const int *keys, const int *slots, int *out, int mask)
{
    int at = keys[across()] & mask, tries = 0;
    while (tries < 8 && slots[(at + tries) & mask] % 3)
        tries++;
    out[across()] = tries;
}

__global__ void row_maxima(const float *in, float *out, int width)
{
    __shared__ float most[128];
    float own = 0;
    for (int k = threadIdx.x; k < width; k += 128)
        own = fmaxf(own, in[blockIdx.x * width + k]);
    most[threadIdx.x] = own;
    for (int s = 64; s > 0; s /= 2) {
        __syncthreads();
        if (threadIdx.x < s)
            most[threadIdx.x] = fmaxf(most[threadIdx.x], most[threadIdx.x + s]);
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = most[0];
}

__global__ void strided_tree(const int *in, int *out)
{
    __shared__ int sums[512];
    sums[threadIdx.x] = in[2 * across()] / 1024 + in[2 * across() + 1] / 1024;
    for (int s = 1; s < 512; s *= 2) {
        __syncthreads();
        if (2 * s * threadIdx.x < 512)
            sums[2 * s * threadIdx.x] += sums[2 * s * threadIdx.x + s];
    }
    if (threadIdx.x == 0)
        atomicAdd(out, sums[0]);
}

__global__ void warp_scan(const int *in, int *out)
{
    int sum = in[across()];
    for (int distance = 1; distance < 32; distance *= 2) {
        int before = __shfl_up_sync(~0U, sum, distance);
        sum += threadIdx.x % 32 >= distance ? before : 0;
    }
    out[across()] = sum;
}

__global__ void lone_sum(const float *in, float *out, int n)
{
    float sum = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        sum += in[i];
    out[threadIdx.x] = sum;
}

__global__ void exchange(int *keys, int step)
{
    int i = across() / step * 2 * step + across() % step, a = keys[i], b = keys[i + step];
    keys[i] = min(a, b);
    keys[i + step] = max(a, b);
}

__global__ void count_letters(const unsigned char *text, unsigned *bins, int n)
{
    __shared__ unsigned own[64];
    if (threadIdx.x < 64)
        own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = across(); i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[text[i] % 64], 1);
    __syncthreads();
    if (threadIdx.x < 64)
        atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void deposit(const int *cells, const float *charges, float *grid, int mask)
{
    atomicAdd(&grid[cells[across()] & mask], charges[across()]);
}

__global__ void add_to_rows(const float *in, float *sums, int width)
{
    atomicAdd(&sums[across() / width], in[across()]);
}

__constant__ float4 atoms[128];

__global__ void potential(float *out, int n)
{
    float sum = 0;
    for (int k = 0; k < 128; k++) {
        float x = across() - atoms[k].x, y = down() - atoms[k].y;
        sum += atoms[k].w * rsqrtf(x * x + y * y + atoms[k].z + 1);
    }
    out[down() * n + across()] = sum;
}

__global__ void own_atom(float *out, int turns)
{
    float sum = 0;
    for (int k = 0; k < turns; k++)
        sum += atoms[scramble(across() + k) % 16].x;
    out[across()] = sum;
}

__global__ void julia(unsigned char *out, int n)
{
    float x = 3.0F * across() / n - 1.5F, y = 3.0F * down() / n - 1.5F;
    int k = 0;
    while (k < 200 && x * x + y * y < 1000) {
        float next = x * x - y * y - 0.8F;
        y = 2 * x * y + 0.156F;
        x = next;
        k++;
    }
    out[down() * n + across()] = k;
}

__global__ void swing(double *out, int steps)
{
    double angle = 1e-6 * across(), speed = 0;
    for (int k = 0; k < steps; k++) {
        speed -= 0.01 * (angle - angle * angle * angle / 6);
        angle += 0.01 * speed;
    }
    out[across()] = angle;
}

__global__ void grow(const double *in, double *out)
{
    out[across()] = exp(in[across()]) + log(2 + in[across()]);
}

__global__ void common_divisors(const int *in, int *out)
{
    unsigned a = in[across()] + 1, b = across() + 1;
    while (b) {
        unsigned rest = a % b;
        a = b;
        b = rest;
    }
    out[across()] = a;
}

__global__ void stir(unsigned *out, int rounds)
{
    unsigned a = across(), b = 0x9e37;
    for (int k = 0; k < rounds; k++) {
        a += (b << 4 ^ b >> 5) + b ^ k;
        b += (a << 4 ^ a >> 5) + a ^ __popc(a);
    }
    out[across()] = a ^ b;
}

__global__ void middle_of_nine(const int *in, int *out)
{
    int kept[9];
    for (int k = 0; k < 9; k++) {
        int value = in[across() + k], at = k;
        for (; at > 0 && kept[at - 1] > value; at--)
            kept[at] = kept[at - 1];
        kept[at] = value;
    }
    out[across()] = kept[4];
}

__global__ void starved(const float *in, float *out)
{
    extern __shared__ float unused[];
    out[across()] = in[across()] + 1;
}

static void record_streams(float *a, float *b, float *c, float *d)
{
    RECORD("scale/4", scale_in_place<<<EACH(4 * M, 256)>>>(a, 16 * M, 4));
    RECORD("scale/64", scale_in_place<<<EACH(M / 4, 128)>>>(a, 16 * M, 64));
    RECORD("blend/512",
           blend<<<EACH(4 * M, 512)>>>((float2 *)a, (float2 *)b, (float2 *)c, (float2 *)d));
    RECORD("blend/32",
           blend<<<EACH(2 * M, 32)>>>((float2 *)a, (float2 *)b, (float2 *)c, (float2 *)d));
    RECORD("scale/1", scale_in_place<<<EACH(12 * M, 1024)>>>(a, 12 * M, 1));
    RECORD("split/96", split<<<EACH(3 * M, 96)>>>(a, c, d));
    RECORD("widen/384", widen<<<EACH(6 * M, 384)>>>((short *)a, (double *)d));
    RECORD("split/256", split<<<EACH(8 * M, 256)>>>(a, c, d));
    RECORD("one-field/3", one_field<<<EACH(5 * M / 2, 256)>>>((double *)a, (double *)d, 3));
    RECORD("one-field/8", one_field<<<EACH(M, 128)>>>((double *)a, (double *)d, 8));
    RECORD("to-records/256", to_records<<<EACH(2 * M, 256)>>>(a, d, 2 * M));
    RECORD("activate/768", activate<<<EACH(6 * M, 256)>>>(a, b, d, 768));
    RECORD("descend/512", descend<<<EACH(4 * M, 512)>>>(a, b, c, d));
    RECORD("starved/2", starved<<<EACH(4 * M, 128), 48 * 1024>>>(a, d));
    RECORD("starved/10", starved<<<EACH(8 * M, 128), 20 * 1024>>>(a, d));
    RECORD("lone-sum/1024", lone_sum<<<1, 1024>>>(a, d, 2 * M));
    RECORD("lone-sum/32", lone_sum<<<1, 32>>>(a, d, M / 8));
}

static void record_grids(float *a, float *b, float *d)
{
    auto bytes = [](float *values) { return (unsigned char *)values; };
    RECORD("turn/16x16", turn<<<OVER(3072, 16, 16)>>>((uchar4 *)a, (uchar4 *)d, 3072));
    RECORD("turn/64x2", turn<<<OVER(2560, 64, 2)>>>((uchar4 *)a, (uchar4 *)d, 2560));
    RECORD("transpose-doubles/16",
           transpose_doubles<<<OVER(2560, 16, 16)>>>((double *)a, (double *)d, 2560));
    RECORD("edges/32x8", edges<<<OVER(3000, 32, 8)>>>(bytes(a), bytes(d), 3000));
    RECORD("edges/8x8", edges<<<OVER(2000, 8, 8)>>>(bytes(a), bytes(d), 2000));
    RECORD("life/16x16", life<<<OVER(2048, 16, 16)>>>((int *)a, (int *)d, 2048));
    RECORD("filter-columns/4", filter_columns<<<OVER(3072, 128, 2)>>>(a, d, 3072, 4));
    RECORD("filter-columns/24", filter_columns<<<OVER(1536, 32, 16)>>>(a, d, 1536, 24));
    RECORD("life/128x1", life<<<OVER(2560, 128, 1)>>>((int *)a, (int *)d, 2560));
    RECORD("turn/4x32", turn<<<OVER(2048, 4, 32)>>>((uchar4 *)a, (uchar4 *)d, 2048));
    RECORD("halo-rows/256", halo_rows<<<EACH(8 * M, 256)>>>(a, d));
    RECORD("march/512", march<<<OVER(512, 32, 8)>>>(a, d, 544, 40));
    RECORD("march/128", march<<<OVER(128, 32, 4)>>>(a, d, 160, 256));
    RECORD("enlarge/32x8", enlarge<<<OVER(3072, 32, 8)>>>(a, d, 3072));
    RECORD("paths/32x32", relax_paths<<<OVER(3072, 32, 32)>>>((int *)d, 3072, 7));
    RECORD("times-transposed/100", times_transposed<<<OVER(1024, 16, 16)>>>(a, b, d, 1024, 100));
    RECORD("times-transposed/256", times_transposed<<<OVER(512, 8, 8)>>>(a, b, d, 512, 256));
    RECORD("strips/1024", product_strips<<<dim3(16, 16), 512>>>(a, b, d, 1024));
    RECORD("strips/512", product_strips<<<dim3(8, 8), 512>>>(a, b, d, 512));
    RECORD("small-products/256", small_products<<<EACH(6 * M, 256)>>>(a, b, d));
}

static void record_teams(float *a, float *b, float *d, int *keys)
{
    int *out = (int *)d;
    RECORD("padded-sparse/8", padded_sparse<<<EACH(M, 256)>>>(keys, a, b, d, M, 8));
    RECORD("padded-sparse/128", padded_sparse<<<EACH(M / 32, 128)>>>(keys, a, b, d, M / 32, 128));
    RECORD("remap/256", remap<<<EACH(12 * M, 256)>>>((unsigned char *)keys, a, d));
    RECORD("probe/2MB", probe<<<EACH(2 * M, 256)>>>(keys, keys, out, M / 2 - 1));
    RECORD("probe/32MB", probe<<<EACH(2 * M, 256)>>>(keys, keys, out, 8 * M - 1));
    RECORD("row-maxima/512", row_maxima<<<32768, 128>>>(a, d, 512));
    RECORD("row-maxima/50000", row_maxima<<<300, 128>>>(a, d, 50000));
    RECORD("strided-tree/512", strided_tree<<<EACH(4 * M, 512)>>>(keys, out));
    RECORD("warp-scan/256", warp_scan<<<EACH(8 * M, 256)>>>(keys, out));
    RECORD("row-maxima/4096", row_maxima<<<4096, 128>>>(a, d, 4096));
    RECORD("deposit/1024", deposit<<<EACH(2 * M, 512)>>>(keys, a, d, 1023));
    RECORD("exchange/2", exchange<<<EACH(8 * M, 256)>>>(out, 2));
    RECORD("exchange/4096", exchange<<<EACH(8 * M, 256)>>>(out, 4096));
    RECORD("letters/2048",
           count_letters<<<2048, 256>>>((unsigned char *)keys, (unsigned *)d, 16 * M));
    RECORD("letters/64", count_letters<<<64, 1024>>>((unsigned char *)keys, (unsigned *)d, 8 * M));
    RECORD("deposit/16", deposit<<<EACH(M, 256)>>>(keys, a, d, 15));
    RECORD("deposit/65536", deposit<<<EACH(4 * M, 256)>>>(keys, a, d, 65535));
    RECORD("deposit/16M", deposit<<<EACH(2 * M, 256)>>>(keys, a, d, 16 * M - 1));
    RECORD("add-to-rows/64", add_to_rows<<<EACH(4 * M, 256)>>>(a, d, 64));
    RECORD("add-to-rows/4096", add_to_rows<<<EACH(2 * M, 256)>>>(a, d, 4096));
}

static void record_sums(float *a, float *d, int *keys)
{
    RECORD("potential/16x16", potential<<<OVER(768, 16, 16)>>>(d, 768));
    RECORD("potential/few", potential<<<OVER(256, 32, 32)>>>(d, 256));
    RECORD("own-atom/64", own_atom<<<EACH(M / 4, 256)>>>(d, 64));
    RECORD("julia/16x16", julia<<<OVER(1536, 16, 16)>>>((unsigned char *)d, 1536));
    RECORD("julia/1x1", julia<<<OVER(256, 1, 1)>>>((unsigned char *)d, 256));
    RECORD("julia/256x1", julia<<<OVER(1280, 256, 1)>>>((unsigned char *)d, 1280));
    RECORD("swing/wide", swing<<<EACH(M / 2, 256)>>>((double *)d, 64));
    RECORD("swing/long", swing<<<EACH(4096, 64)>>>((double *)d, 2000));
    RECORD("grow/256", grow<<<EACH(4 * M, 256)>>>((double *)a, (double *)d));
    RECORD("divisors-in-common/256", common_divisors<<<EACH(2 * M, 256)>>>(keys, (int *)d));
    RECORD("stir/wide", stir<<<EACH(M, 128)>>>((unsigned *)d, 64));
    RECORD("stir/long", stir<<<EACH(8448, 64)>>>((unsigned *)d, 4096));
    RECORD("middle/256", middle_of_nine<<<EACH(2 * M, 256)>>>(keys, (int *)d));
}

static void record_all()
{
    Buffer<float> a(17 * M), b(16 * M), c(16 * M), d(17 * M);
    Buffer<int> keys(random_numbers(8 * M, 64 * M));
    record_streams(a, b, c, d);
    record_grids(a, b, d);
    record_teams(a, b, d, keys);
    record_sums(a, d, keys);
}
