/* reduce.h: the contract of lab 6. The grader uses its own copy, so edit reduce.cu only.
 *
 * total        *out = in[0] + in[1] + ... + in[n - 1]
 * count_bytes  bins[v], for each v below 256, is the number of i below n with in[i] == v
 *
 * out and bins start as junk, and the entry has to set all of them, empty bins too.
 *
 * Sizes      1 <= n < 2^29.
 * Alignment  All are device arrays aligned to 256 bytes; input and output never overlap. The input
 *            ends with its n-th value, and may not be changed.
 * Tolerance  Counts are exact. Floats may be added in any order. The grader's whole numbers are
 *            chosen so that no partial sum passes 2^24, so their total must be exact. The total of
 *            n fractions in [-1, 1] must be within n * n / 2^24 of the true sum.
 *
 * An entry makes as many launches as it likes, and returns their error. It may allocate and free
 * device memory, copy to and within the device, set memory, use streams and events, and query the
 * device. It may not copy device data to the host, launch kernels of CUB or Thrust, open files or
 * start processes. */
#ifndef REDUCE_H
#define REDUCE_H
#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t total(const float *in, float *out, int n);
cudaError_t count_bytes(const unsigned char *in, unsigned *bins, int n);

#ifdef __cplusplus
}
#endif
#endif
