/* example.h: the contract of lab N. The grader uses its own copy, so edit example.cu only.
 *
 * twice sets out[i] = 2 * in[i] for each i below n.
 *
 * Sizes      1 <= n < 2^29.
 * Alignment  in and out are device arrays aligned to 256 bytes, and never overlap.
 * Tolerance  Results must be exact.
 *
 * An entry chooses its own launch and returns the launch's error. It may allocate and free device
 * memory, copy to and within the device, set memory, use streams and events, and query the device.
 * It may not copy device data to the host, open files or start processes. */
#ifndef EXAMPLE_H
#define EXAMPLE_H
#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t twice(const float *in, float *out, int n);

#ifdef __cplusplus
}
#endif
#endif
