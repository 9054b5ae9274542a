// Nothing set the managed memory.
__global__ void bump(int *p)
{
    *p += 1; // error: uninitialized-global
}
int main(int argc, char **)
{
    int *p;
    if (argc > 1)
        cudaMalloc(&p, 4);
    else
        cudaMallocManaged(&p, 4);
    bump<<<1, 1>>>(p);
    return cudaDeviceSynchronize();
}
