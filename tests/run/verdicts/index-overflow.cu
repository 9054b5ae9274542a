// An int index passes 2^31.
// says: wrapped
#include <cstdio>
__global__ void stamp(unsigned char *table, int rows, int columns)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    int at = row * columns;
    table[at] = 7; // error: out-of-bounds-global
}
int main()
{
    const int rows = 2200, columns = 1000000;
    unsigned char *table, last = 0;
    if (cudaMalloc(&table, (size_t)rows * columns) != cudaSuccess)
        return 2;
    stamp<<<(rows + 127) / 128, 128>>>(table, rows, columns);
    cudaMemcpy(&last, table + (size_t)(rows - 1) * columns, 1, cudaMemcpyDeviceToHost);
    printf("last %d\n", last);
}
