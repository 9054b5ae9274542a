// Right code that makes junk: it is masked, selected away, overwritten, or a struct's padding.
// prints: 20 6 7 7 3
#include <cstdio>
struct Pair {
    double value;
    int key;
};
__global__ void guarded(int *out, int n, int zero)
{
    __shared__ int tile[32];
    __shared__ __align__(4) unsigned char bytes[8];
    int t = threadIdx.x;
    if (t < n)
        tile[t] = 1;
    if (t < 5)
        bytes[t] = t + 2;
    __syncthreads();
    int value = ((volatile int *)tile)[t], quotient = 5 / (t < n ? 5 : zero);
    atomicAdd(&out[0], t < n ? value * quotient : 0);
    if (t == 0)
        out[1] = ((volatile unsigned *)bytes)[1] & 0xff;
    out[4 + t] = value;
}
__global__ void overwrite(int *out) { out[4 + threadIdx.x] = 7; }
__global__ void move(Pair *out)
{
    __shared__ Pair pairs[32];
    pairs[threadIdx.x].value = 7, pairs[threadIdx.x].key = 3;
    __syncthreads();
    out[threadIdx.x] = pairs[31 - threadIdx.x];
}
int main()
{
    int *device, host[36];
    Pair *pairs, back[32];
    cudaMalloc(&device, sizeof host), cudaMalloc(&pairs, sizeof back), cudaMemset(device, 0, 16);
    guarded<<<1, 32>>>(device, 20, 0);
    overwrite<<<1, 32>>>(device);
    move<<<1, 32>>>(pairs);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    cudaMemcpy(back, pairs, sizeof back, cudaMemcpyDeviceToHost);
    printf("%d %d %d %g %d\n", host[0], host[1], host[35], back[9].value, back[9].key);
}
