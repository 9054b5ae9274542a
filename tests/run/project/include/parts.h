#pragma once

extern "C" int size_of_a_letter(void);
void fill_first(int *values);
void fill_second(int *values, int count);

#ifdef __CUDACC_RDC__
extern __device__ int offsets[2];
__device__ int add_offset(int value, int index);
#endif

#ifdef __CUDACC__
static __device__ inline void put(int *values, int value)
{
    values[threadIdx.x] = value;
}
#endif
