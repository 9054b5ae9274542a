// Each wrong use of a texture or a surface, after right ones that must draw no finding.
#include <stdio.h>

__global__ void blend(cudaTextureObject_t picture, float x, float *out)
{
    *out = tex2D<float>(picture, x, 0.5f); // error: uninitialized-global
}

__global__ void blend_safely(cudaTextureObject_t picture, float *out)
{
    out[0] = tex2D<float>(picture, 1.25f, 0.5f);
    out[1] = tex2D<float>(picture, 1.5f, 0.5f); // the unwritten texel beside it has no weight
    out[2] = tex2D<float>(picture, -1e9f, -3);
}

__global__ void fetch_outside(cudaTextureObject_t values, float *out)
{
    out[threadIdx.x] = tex1Dfetch<float>(values, threadIdx.x + 30); // warning: texture-range
} // says: fetched element 32 of a texture that has 32, and got 0

__global__ void fetch_past_the_allocation(cudaTextureObject_t values, float *out)
{
    *out = tex1Dfetch<float>(values, 32); // error: out-of-bounds-global
}

__global__ void wrong_lookup(cudaTextureObject_t values, float *out)
{
    *out = tex1D<float>(values, 1); // error: texture-use
} // says: made of linear memory, which needs tex1Dfetch

__global__ void use_destroyed(cudaTextureObject_t values, float *out)
{
    *out = tex1Dfetch<float>(values, 1); // error: texture-use
} // says: that object has been destroyed

__global__ void update_in_place(cudaTextureObject_t values, float *same, float *out)
{
    same[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = tex1Dfetch<float>(values, threadIdx.x); // error: race-global
} // says: through the texture cache, and the same launch wrote it on line 38

__global__ void shift_in_place(cudaSurfaceObject_t row)
{
    float next = surf1Dread<float>(row, 4 * threadIdx.x + 4, cudaBoundaryModeZero); // error: race-global
    surf1Dwrite(next + threadIdx.x, row, 4 * threadIdx.x);
}

__global__ void paint(cudaSurfaceObject_t row, int x)
{
    surf1Dwrite(5.0f, row, x); // error: out-of-bounds-global
} // says: a surface at (16, 0, 0), and its size is 16 bytes x 1 x 1

int main()
{
    float known[4] = {10, 20, 30, 40}, back[3], *data, *out;
    cudaMalloc(&data, 32 * sizeof(float));
    cudaMalloc(&out, 32 * sizeof(float));
    cudaMemset(data, 0, 32 * sizeof(float));
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc array = {}, linear = {cudaResourceTypeLinear};
    cudaMallocArray(&array.res.array.array, &format, 4, 0, cudaArraySurfaceLoadStore);
    cudaMemcpy2DToArray(array.res.array.array, 0, 0, known, 8, 8, 1, cudaMemcpyHostToDevice);
    linear.res.linear = {data, format, 32 * sizeof(float)};
    cudaTextureDesc plain = {}, filtering = {};
    filtering.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t picture, values, too_long;
    cudaSurfaceObject_t row;
    cudaCreateTextureObject(&picture, &array, &filtering, nullptr);
    cudaCreateTextureObject(&values, &linear, &plain, nullptr);
    linear.res.linear.sizeInBytes *= 2;
    cudaCreateTextureObject(&too_long, &linear, &plain, nullptr);
    cudaCreateSurfaceObject(&row, &array);

    blend_safely<<<1, 1>>>(picture, out);
    cudaMemcpy(back, out, sizeof back, cudaMemcpyDeviceToHost);
    printf("%g %g %g\n", back[0], back[1], back[2]); // prints: 17.5 20 10
    blend<<<1, 1>>>(picture, 1.75f, out);
    cudaMemcpy(back, out, sizeof back, cudaMemcpyDeviceToHost);

    fetch_outside<<<1, 4>>>(values, out);
    fetch_past_the_allocation<<<1, 1>>>(too_long, out);
    wrong_lookup<<<1, 1>>>(values, out);
    update_in_place<<<1, 32>>>(values, data, out);
    use_destroyed<<<1, 1>>>(values, out);
    cudaDestroyTextureObject(values);
    use_destroyed<<<1, 1>>>(values, out); // the same launch again, but no repeat of it

    cudaDeviceSynchronize();
    cudaStream_t apart;
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaMemcpy2DToArrayAsync(array.res.array.array, 0, 0, data, 16, 16, 1, cudaMemcpyDefault, apart);
    blend_safely<<<1, 1>>>(picture, out); // error: race-streams
    cudaDeviceSynchronize();

    shift_in_place<<<1, 4>>>(row);
    paint<<<1, 1>>>(row, 16);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); // prints: cudaErrorIllegalAddress
}
