// Compiled with -dc, into a static library.
#include <parts.h>

__device__ int offsets[2] = {1, 2};

__device__ int add_offset(int value, int index)
{
    return value + offsets[index];
}
