// cublas.cu: lab 5's transpose and lab 7's product by cuBLAS, which stores matrices by columns.
#include <cublas_v2.h>

#include "lab5/banks.h"
#include "lab7/matmul.h"

static const float ONE = 1, ZERO = 0;

// Null if cuBLAS cannot start, and then every call fails. A new handle does not use TF32.
static cublasHandle_t handle()
{
    static cublasHandle_t handle;
    if (!handle && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS)
        handle = nullptr;
    return handle;
}

static cudaError_t as_cuda_error(cublasStatus_t status)
{
    return status == CUBLAS_STATUS_SUCCESS ? cudaSuccess : cudaErrorUnknown;
}

cudaError_t transpose(const float *src, float *dst, int width, int height)
{
    // dst = 1 * src transposed + 0 * dst. To cuBLAS, dst has height rows.
    return as_cuda_error(cublasSgeam(handle(), CUBLAS_OP_T, CUBLAS_OP_N, height, width, &ONE, src,
                                     width, &ZERO, dst, height, dst, height));
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    // cuBLAS sees each matrix transposed, and c transposed is b transposed times a transposed.
    return as_cuda_error(
        cublasSgemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &ONE, b, n, a, k, &ZERO, c, n));
}
