// Lab N: double an array. The contract is in example.h.
//
// This file is your whole submission. `make labN` grades it and names the next thing to fix.
#include "example.h"

__global__ void double_each(const float *in, float *out, int n)
{
    // Your kernel goes here.
}

cudaError_t twice(const float *in, float *out, int n)
{
    // Choose the launch: it has to cover every value.
    double_each<<<1, 1>>>(in, out, n);
    return cudaGetLastError();
}

// ---- Questions ----
//
// Put each answer after its colon. A written answer may run on over further comment lines.

// How many sectors do 32 neighbouring floats fill?
// Q1:

// In your own words: Why should neighbouring threads take neighbouring values?
// Q2:
