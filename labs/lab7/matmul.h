/* matmul.h: the contract of lab 7. The grader uses its own copy, so edit matmul.cu only.
 *
 * multiply sets c to the matrix product of a and b. a has m rows of k values, b has k rows of n
 * values, and c has m rows of n values:
 *
 *     c[row * n + column] = the sum over i of a[row * k + i] * b[i * n + column]
 *
 * c holds junk when the entry starts.
 *
 * Sizes      1 <= m, n, k <= 65535, and fewer than 2^29 values in each matrix.
 * Alignment  a, b and c are device pointers aligned to 256 bytes, and never overlap. Rows are
 *            dense, so all are aligned to 16 bytes only if their length is a multiple of 4.
 * Tolerance  Exact on whole numbers, as long as a sum's products, without their signs, add up to
 *            less than 2^24. On data in [-1, 1], within k / 1000000 of the true sum, which admits
 *            adding in any order. NaN is never right.
 * Arithmetic No tensor cores and no libraries.
 *
 * An entry chooses its own launch and returns the launch's error. It may allocate and free device
 * memory, copy to and within the device, set memory, use streams and events, and query the device.
 * It may not copy device data to the host, open files or start processes. */
#ifndef MATMUL_H
#define MATMUL_H
#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k);

#ifdef __cplusplus
}
#endif
#endif
