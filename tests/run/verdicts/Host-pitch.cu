// The device's pitch is given for the packed host array too.
// says: Is that the device's pitch?
#include <cstdio>
#include <vector>
__global__ void twice(float *m, size_t pitch, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h)
        return;
    float *row = (float *)((char *)m + y * pitch);
    row[x] *= 2;
}
int main()
{
    const int w = 50, h = 16;
    std::vector<float> in(w * h), out(w * h);
    for (int i = 0; i < w * h; i++)
        in[i] = i + 1;
    float *m;
    size_t pitch;
    cudaMallocPitch(&m, &pitch, w * sizeof(float), h);
    cudaMemcpy2D(m, pitch, in.data(), pitch, w * sizeof(float), h, cudaMemcpyHostToDevice); // error: out-of-bounds-host
    twice<<<dim3(2, 2), dim3(32, 8)>>>(m, pitch, w, h);
    cudaMemcpy2D(out.data(), w * sizeof(float), m, pitch, w * sizeof(float), h,
                 cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int i = 0; i < w * h; i++)
        wrong += out[i] != 2 * in[i];
    printf("wrong %d\n", wrong);
}
