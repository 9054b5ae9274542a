// arithmetic.cuh: the rate and the latency of each kind of instruction.
#pragma once
#include "common.cuh"

enum { CHAIN_TURNS = 64, CHAIN_STEPS = 128 };

template <int CHAINS, class T, class Step>
__global__ void run_chains(T *out, T first, T operand, Step step)
{
    T values[CHAINS], sum = 0;
    for (int i = 0; i < CHAINS; i++)
        values[i] = first + T(threadIdx.x + i);
#pragma unroll 1
    for (int turn = 0; turn < CHAIN_TURNS; turn++)
#pragma unroll
        for (int k = 0; k < CHAIN_STEPS; k++)
            values[k % CHAINS] = step(values[k % CHAINS], operand);
    for (T value : values)
        sum += value;
    if (sum == operand)
        *out = sum;
}

// The rate is that of one scheduler with 8 warps of 4 chains. The latency is that of a lone chain,
// and is also returned.
template <class T, class Step> double measure_step(const char *name, T first, T operand, Step step)
{
    const double steps = CHAIN_TURNS * CHAIN_STEPS;
    Buffer<T> out(1);
    put(name,
        net_cycles([&] { run_chains<4><<<sms, 1024>>>(out.data, first, operand, step); }, false) /
            steps / 8,
        "-cycles");
    return put(
        name,
        net_cycles([&] { run_chains<1><<<1, 32>>>(out.data, first, operand, step); }, false) /
            steps,
        "-latency");
}

#define MEASURE_STEP(name, T, constraint, first, operand, code)     \
    measure_step<T>(name, first, operand, [] __device__(T x, T y) { \
        asm volatile(code : "+" constraint(x) : constraint(y));     \
        return x;                                                   \
    })

// A turn is a chain of STEPS products, and a branch. That may have to wait for the chain's end.
template <int STEPS, bool WAITS> __global__ void run_loop(float *out, float x, float one, int turns)
{
#pragma unroll 1
    for (int turn = 0; WAITS ? x < turns : turn < turns; turn++)
        for (int k = 0; k < STEPS; k++)
            x = x * one + (k ? 0.0F : one);
    if (x < 0)
        *out = x;
}

static void measure_branch(double step_latency)
{
    const int turns = 8192;
    Buffer<float> out(1);
    auto turn_cycles = [&](auto kernel, int blocks, int threads) {
        return net_cycles([&] { kernel<<<blocks, threads>>>(out, 0, 1, turns); }) / turns;
    };
    // Besides the branch, a turn issues a product, an addition and a comparison.
    put("branch-cycles", std::max(turn_cycles(run_loop<1, false>, sms, 1024) / 8 - 3, 1.0));
    double free = turn_cycles(run_loop<8, false>, 1, 32);
    put("branch-latency", std::max(free - 7 * step_latency - 1, 1.0));
    put("predicate-latency",
        std::max(turn_cycles(run_loop<8, true>, 1, 32) - free - 2 * step_latency + 1, 1.0));
}

static void measure_arithmetic()
{
    using Long = long long;
    double float_latency = MEASURE_STEP("float", float, "f", 1, 0.5F, "fma.rn.f32 %0, %0, %1, %1;");
    MEASURE_STEP("integer", int, "r", 1, 0x3120, "prmt.b32 %0, %0, %1, %0;");
    MEASURE_STEP("multiply", int, "r", 1, 3, "mad.lo.s32 %0, %0, %0, %1;");
    MEASURE_STEP("double", double, "d", 1, 0.5, "fma.rn.f64 %0, %0, %1, %1;");
    MEASURE_STEP("special", float, "f", 1, 3, "rsqrt.approx.ftz.f32 %0, %0;");
    MEASURE_STEP("shuffle", int, "r", 1, 3, "shfl.sync.bfly.b32 %0, %0, %1, 31, -1;");
    MEASURE_STEP("barrier", int, "r", 1, 3, "bar.sync 0;");
    measure_branch(float_latency);
    // Each of these becomes a short routine.
    MEASURE_STEP("divide", int, "r", 1, 1 << 30, "div.s32 %0, %1, %0;");
    MEASURE_STEP("long-divide", Long, "l", 1, 1 << 30, "div.s64 %0, %1, %0;");
    MEASURE_STEP("float-divide", float, "f", 1, 3, "div.rn.f32 %0, %1, %0;");
    MEASURE_STEP("float-root", float, "f", 1, 3, "sqrt.rn.f32 %0, %0;");
    MEASURE_STEP("double-divide", double, "d", 1, 3, "div.rn.f64 %0, %1, %0;");
}
