// A cooperative tile of two warps.
// prints: 64
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
namespace cg = cooperative_groups;
__global__ void k(int *o)
{
    auto t = cg::tiled_partition<64>(cg::this_thread_block());
    int s = cg::reduce(t, 1, cg::plus<int>());
    if (threadIdx.x == 0)
        *o = s;
}
int main()
{
    int *p;
    cudaMallocManaged(&p, 4);
    k<<<1, 128>>>(p);
    cudaDeviceSynchronize();
    printf("%d\n", *p);
}
