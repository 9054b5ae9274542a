// Lab 7: a matrix product, from a plain kernel to a fast one. The contract is in matmul.h.
//
// This file is your whole submission, and the design is yours. `make lab7` grades it, and names the
// next rung to climb. Keep a copy of each version that works.
//
// Rung 1. A thread for each output, with the lanes of a warp along a row of c.
// Rung 2. Let a block fetch each value that it needs just once, into tiles in shared memory.
// Rung 3. Let a thread make a patch of outputs, so that it uses each value several times.
// Rung 4. Fetch 16 bytes at a time, wherever the rows allow it.
// Rung 5. Arrange the patches and the tiles so that the banks keep up.
#include "matmul.h"

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    // Write a kernel above, and launch it here.
    return cudaGetLastError();
}

// ---- Questions ----
//
// Put each answer after its colon. A written answer may run on over further comment lines.

// A warp makes 32 neighbouring outputs of one row, a lane each, straight from global memory. Each
// row of b starts a sector. How many sectors do its load requests add up to, for k = 100? A sector
// counts each time that it is asked for.
// Q1:

// Each block makes 64 x 32 outputs, and loads every value that it needs once. How many values do
// all blocks load for m = n = 256 and k = 50?
// Q2:

// A thread keeps 8 x 4 outputs in registers. How many values must it load from the shared tiles for
// k = 96?
// Q3:

// With float s[], each lane of a warp reads the float4 that starts at s[8 * lane]. How many
// wavefronts do 12 such reads take?
// Q4:

// How many blocks does your multiply start for m = 300, n = 200 and k = 4?
// Q5:

// In your own words: Shared tiles cut the load sectors to a tenth or less, but the time by far
// less. Why? And why do register tiles then gain so much?
// Q6:
