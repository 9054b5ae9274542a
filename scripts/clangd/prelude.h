/* prelude.h: what nvcc puts before every file, for clangd. No build reads it. */
#pragma clang system_header

/* Older versions of clang expect the textures that CUDA 12 removed. */
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
#include <__clang_cuda_runtime_wrapper.h>
#include <stdio.h>

/* clang makes a launch into this call when it has not looked for a toolkit itself. */
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                         cudaStream_t stream = 0);

/* nvcc has these on the host too. */
template <class A, class B> __host__ auto min(A a, B b) -> decltype(a + b);
template <class A, class B> __host__ auto max(A a, B b) -> decltype(a + b);

#undef __maxnreg__
#define __maxnreg__(registers)
