// A plain allocation is walked with another buffer's pitch.
// says: which is another buffer's
#include <cstdio>
#include <vector>
__global__ void invert(const float *in, float *out, size_t pitch, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h)
        return;
    const float *from = (const float *)((const char *)in + y * pitch);
    float *to = (float *)((char *)out + y * pitch);
    to[x] = 1.0f - from[x]; // error: out-of-bounds-global
}
int main()
{
    const int w = 100, h = 24;
    std::vector<float> pic(w * h, 0.25f);
    float *image, *scratch;
    size_t pitch;
    cudaMallocPitch(&image, &pitch, w * sizeof(float), h);
    cudaMalloc(&scratch, w * h * sizeof(float));
    cudaMemcpy2D(image, pitch, pic.data(), w * sizeof(float), w * sizeof(float), h,
                 cudaMemcpyHostToDevice);
    invert<<<dim3(4, 3), dim3(32, 8)>>>(image, scratch, pitch, w, h);
    invert<<<dim3(4, 3), dim3(32, 8)>>>(scratch, image, pitch, w, h);
    cudaMemcpy2D(pic.data(), w * sizeof(float), image, pitch, w * sizeof(float), h,
                 cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (float v : pic)
        wrong += v != 0.25f;
    printf("wrong %d\n", wrong);
}
