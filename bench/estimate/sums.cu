// Launches that mostly calculate: arithmetic of each kind, branches, tables and local arrays.
#include "launches.cuh"

template <class T> __global__ void polynomial(const T *in, T *out, int degree)
{
    T x = in[across()], sum = 1;
    for (int k = 0; k < degree; k++)
        sum = sum * x + T(0.5);
    out[across()] = sum;
}

template <class T> __global__ void mandelbrot(int *out, int n, int most)
{
    T cx = T(3) * across() / n - 2, cy = T(3) * down() / n - T(1.5), x = 0, y = 0;
    int k = 0;
    for (; k < most && x * x + y * y < 4; k++) {
        T next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    out[down() * n + across()] = k;
}

__global__ void attract(const float4 *bodies, float4 *pulls, int n)
{
    float4 me = bodies[across()], pull = {};
    for (int k = 0; k < n; k++) {
        float4 other = bodies[k];
        float x = other.x - me.x, y = other.y - me.y, z = other.z - me.z;
        float inverse = rsqrtf(x * x + y * y + z * z + 0.01F);
        float scale = other.w * inverse * inverse * inverse;
        pull = {pull.x + scale * x, pull.y + scale * y, pull.z + scale * z, 0};
    }
    pulls[across()] = pull;
}

__global__ void waves(const float *in, float *out, int terms)
{
    float x = in[across()], sum = 0;
    for (int k = 1; k <= terms; k++)
        sum += sinf(k * x) * cosf(x + k);
    out[across()] = sum;
}

__global__ void quick_waves(float *out, int terms)
{
    float sum = 0;
    for (int k = 0; k < terms; k++)
        sum += __sinf(sum + k) + __expf(-0.01F * (k + threadIdx.x));
    out[across()] = sum;
}

__global__ void price(const float *stock, const float *years, float *out)
{
    float s = 100 + stock[across()], t = 1 + years[across()], root = sqrtf(t);
    float d = (logf(s / 95) + 0.07F * t) / (0.3F * root);
    out[across()] = s * normcdff(d) - 95 * expf(-0.02F * t) * normcdff(d - 0.3F * root);
}

template <class T> __global__ void roots(T *out, int turns)
{
    T x = across() + 2;
    for (int k = 0; k < turns; k++)
        x = sqrt(x) + k / x;
    out[across()] = x;
}

__global__ void integrate(double *out, int steps)
{
    double sum = 0;
    for (int k = 0; k < steps; k++) {
        double x = (across() * steps + k + 0.5) * 1e-8;
        sum += 4 / (1 + x * x);
    }
    out[across()] = sum;
}

__global__ void hash(unsigned *out, int turns)
{
    unsigned x = across();
    for (int k = 0; k < turns; k++)
        x = scramble(x + k);
    out[across()] = x;
}

__global__ void darts(int *out, int throws)
{
    unsigned long long state = across();
    int hits = 0;
    for (int k = 0; k < throws; k++) {
        state = state * 6364136223846793005ULL + 1;
        float x = unsigned(state >> 40) / 16777216.0F,
              y = (unsigned(state >> 16) & 0xffffff) / 16777216.0F;
        hits += x * x + y * y < 1;
    }
    out[across()] = hits;
}

__global__ void divisors(int *out, int most)
{
    int count = 0;
    for (int k = 2; k < most; k++)
        count += across() % k == 0;
    out[across()] = count;
}

__global__ void collatz(int *out)
{
    int steps = 0;
    for (unsigned long long x = across() + 1; x != 1; steps++)
        x = x % 2 ? 3 * x + 1 : x / 2;
    out[across()] = steps;
}

__global__ void diverge(float *out, int ways, int turns)
{
    float x = threadIdx.x;
    for (int way = 0; way < ways; way++)
        if (threadIdx.x % ways == way)
            for (int k = 0; k < turns; k++)
                x = x * 0.99F + way;
    out[across()] = x;
}

__constant__ float table[256];

__global__ void look_up(float *out, int spread, int turns)
{
    float sum = 0;
    for (int k = 0; k < turns; k++)
        sum += table[(threadIdx.x % spread + k) % 256];
    out[across()] = sum;
}

template <int SLOTS> __global__ void tally(int *out, int turns, unsigned spread)
{
    int slots[SLOTS] = {}, most = 0;
    for (int k = 0; k < turns; k++)
        slots[(k * 7 + threadIdx.x * spread) % SLOTS] += k;
    for (int slot : slots)
        most = max(most, slot);
    out[across()] = most;
}

template <int BLOCKS>
__global__ void __launch_bounds__(256, BLOCKS) crowd(const float *in, float *out, int turns)
{
    float values[48], sum = 0;
    for (int i = 0; i < 48; i++)
        values[i] = in[threadIdx.x + 256 * i];
    for (int k = 0; k < turns; k++)
#pragma unroll
        for (int i = 0; i < 48; i++)
            values[i] = values[i] * values[(i + 7) % 48] + 0.25F;
    for (float value : values)
        sum += value;
    out[across()] = sum;
}

__global__ void nearest(const float2 *points, const float2 *centres, int *out, int count)
{
    float2 point = points[across()];
    float least = 1e30F;
    int best = 0;
    for (int k = 0; k < count; k++) {
        float x = point.x - centres[k].x, y = point.y - centres[k].y;
        if (x * x + y * y < least) {
            least = x * x + y * y;
            best = k;
        }
    }
    out[across()] = best;
}

static void record_all()
{
    Buffer<float> a(8 * M), b(8 * M), c(8 * M);
    Buffer<double> d(M), e(M);
    int *counts = (int *)c.data;
    RECORD("polynomial/float", polynomial<<<M / 256, 256>>>(a.data, b.data, 1024));
    RECORD("polynomial/double", polynomial<<<M / 256, 256>>>(d.data, e.data, 512));
    RECORD("polynomial/one-warp", polynomial<<<132, 32>>>(a.data, b.data, 100000));
    RECORD("polynomial/short", polynomial<<<8 * M / 256, 256>>>(a.data, b.data, 32));
    RECORD("mandelbrot/float",
           mandelbrot<float><<<dim3(64, 64), dim3(16, 16)>>>(counts, 1024, 512));
    RECORD("mandelbrot/double",
           mandelbrot<double><<<dim3(32, 128), dim3(32, 8)>>>(counts, 1024, 256));
    RECORD("attract/8192", attract<<<32, 256>>>((float4 *)a.data, (float4 *)b.data, 8192));
    RECORD("attract/512", attract<<<1024, 128>>>((float4 *)a.data, (float4 *)b.data, 512));
    RECORD("waves/16", waves<<<M / 256, 256>>>(a, b, 16));
    RECORD("quick-waves/128", quick_waves<<<M / 2 / 256, 256>>>(b, 128));
    RECORD("price/256", price<<<4 * M / 256, 256>>>(a, b, c));
    RECORD("roots/float", roots<<<M / 2 / 256, 256>>>(b.data, 64));
    RECORD("roots/double", roots<<<M / 4 / 256, 256>>>(d.data, 64));
    RECORD("integrate/256", integrate<<<1024, 256>>>(d, 128));
    RECORD("hash/64", hash<<<M / 256, 256>>>((unsigned *)counts, 64));
    RECORD("hash/one-block", hash<<<1, 1024>>>((unsigned *)counts, 8192));
    RECORD("darts/256", darts<<<1024, 256>>>(counts, 256));
    RECORD("divisors/64", divisors<<<M / 2 / 256, 256>>>(counts, 64));
    RECORD("collatz/256", collatz<<<M / 2 / 256, 256>>>(counts));
    RECORD("diverge/2", diverge<<<1024, 256>>>(b, 2, 2048));
    RECORD("diverge/32", diverge<<<1024, 256>>>(b, 32, 128));
    RECORD("look-up/1", look_up<<<1024, 256>>>(b, 1, 512));
    RECORD("look-up/4", look_up<<<1024, 256>>>(b, 4, 256));
    RECORD("look-up/32", look_up<<<1024, 256>>>(b, 32, 128));
    RECORD("tally/16", tally<16><<<2048, 256>>>(counts, 64, 0));
    RECORD("tally/64", tally<64><<<1024, 256>>>(counts, 32, 5));
    RECORD("crowd/free", crowd<1><<<1056, 256>>>(a, b, 64));
    RECORD("crowd/spilled", crowd<6><<<1056, 256>>>(a, b, 64));
    RECORD("nearest/32",
           nearest<<<2 * M / 256, 256>>>((float2 *)a.data, (float2 *)b.data, counts, 32));
}
