// common.cuh: what the microbenchmarks share.
#pragma once
#include "stopwatch.cuh"

static int sms;
static double hertz, launch_seconds;

static double put(const char *key, double value, const char *suffix = "")
{
    std::printf("%s%s = %.4g\n", key, suffix, value);
    return value;
}

template <class Launch> double net_seconds(Launch launch, bool is_cold = true)
{
    return median_seconds(launch, is_cold) - launch_seconds;
}

template <class Launch> double net_cycles(Launch launch, bool is_cold = true)
{
    return net_seconds(launch, is_cold) * hertz;
}

__device__ inline unsigned thread_number()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}
