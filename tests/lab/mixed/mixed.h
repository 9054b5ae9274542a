/* mixed.h: the contract of a lab that tests use. It has one argument of each kind.
 *
 * lift sets each data[i] below floors[i] to that floor, and leaves the others. It also sets
 * scaled[i] = factor * data[i], with the new value, and *lifted to the number of values changed. */
#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C"
#endif
    cudaError_t
    lift(float *scaled, int *data, const short *floors, long long *lifted, float factor, int n);
