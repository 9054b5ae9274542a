/* scale.h: the contract of an example lab. twice sets out[i] = 2 * in[i] for each i below n, where
 * 1 <= n <= 1048576. Both are device arrays, and they never overlap. */
#ifndef SCALE_H
#define SCALE_H
#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t twice(const float *in, float *out, int n);

#ifdef __cplusplus
}
#endif
#endif
