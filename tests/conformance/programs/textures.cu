// Textures, surfaces and arrays: filtering, address modes, read modes, copies and their errors.
#include <initializer_list>

#include "results.cuh"

constexpr int SAMPLES = 512, WIDTH = 13, HEIGHT = 6, DEPTH = 5;

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))
#define SHOW_VALUE(value) printf("%s = %lld\n", #value, (long long)(value))

enum Lookup { FETCH, ONE_D, TWO_D, THREE_D, ONE_D_LAYERED, TWO_D_LAYERED, GATHER };

// Each lookup gives the same four registers whatever their type, so floats serve for all.
__global__ void sample(cudaTextureObject_t texture, Lookup lookup, const float *points, float4 scale,
                       float4 *out)
{
    int i = global_thread(), layer = i % (DEPTH + 1);
    float x = points[i] * scale.x, y = points[SAMPLES + i] * scale.y;
    float z = points[2 * SAMPLES + i] * scale.z;
    switch (lookup) {
    case FETCH: out[i] = tex1Dfetch<float4>(texture, i % WIDTH); break;
    case ONE_D: out[i] = tex1D<float4>(texture, x); break;
    case TWO_D: out[i] = tex2D<float4>(texture, x, y); break;
    case THREE_D: out[i] = tex3D<float4>(texture, x, y, z); break;
    case ONE_D_LAYERED: out[i] = tex1DLayered<float4>(texture, x, layer); break;
    case TWO_D_LAYERED: out[i] = tex2DLayered<float4>(texture, x, y, layer); break;
    case GATHER: out[i] = tex2Dgather<float4>(texture, x, y, 1); break;
    }
}

static cudaMemcpy3DParms whole_copy(cudaExtent size)
{
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(size.width, size.height ? size.height : 1,
                                  size.depth ? size.depth : 1);
    copy.kind = cudaMemcpyDefault;
    return copy;
}

template <class T> static cudaChannelFormatDesc format_of(int channels)
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    format.y = channels > 1 ? format.x : 0;
    format.z = format.w = channels > 2 ? format.x : 0;
    return format;
}

static cudaResourceDesc array_of(void *texels, cudaChannelFormatDesc format, cudaExtent size,
                                 unsigned flags = 0)
{
    cudaResourceDesc resource = {};
    CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, size, flags));
    cudaMemcpy3DParms copy = whole_copy(size);
    size_t row_bytes = size.width * (format.x + format.y + format.z + format.w) / 8;
    copy.srcPtr = make_cudaPitchedPtr(texels, row_bytes, size.width, copy.extent.height);
    copy.dstArray = resource.res.array.array;
    CHECK(cudaMemcpy3D(&copy));
    return resource;
}

static cudaResourceDesc linear_of(void *texels, cudaChannelFormatDesc format, size_t bytes)
{
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {texels, format, bytes};
    return resource;
}

static cudaResourceDesc pitched_of(void *texels, cudaChannelFormatDesc format, size_t width,
                                   size_t height, size_t pitch)
{
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {texels, format, width, height, pitch};
    return resource;
}

static cudaTextureDesc sampling_of(int address_mode, bool filters, bool is_normalised,
                                   bool reads_fractions = false)
{
    cudaTextureDesc sampling = {};
    for (auto &mode : sampling.addressMode)
        mode = (cudaTextureAddressMode)address_mode;
    sampling.filterMode = filters ? cudaFilterModeLinear : cudaFilterModePoint;
    sampling.readMode = reads_fractions ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    sampling.normalizedCoords = is_normalised;
    return sampling;
}

static void try_texture(const char *name, cudaResourceDesc resource, cudaTextureDesc sampling,
                        Lookup lookup)
{
    Array<float> points(3 * SAMPLES, 3 << 20, -(1 << 20), 1.0 / (1 << 20)), out(4 * SAMPLES);
    float4 scale = sampling.normalizedCoords ? float4{1, 1, 1} : float4{WIDTH, HEIGHT, DEPTH};
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    sample<<<SAMPLES / 128, 128>>>(texture, lookup, points, scale, out.as<float4>());
    printf("mode %d filter %d normalised %d read %d ", sampling.addressMode[0], sampling.filterMode,
           sampling.normalizedCoords, sampling.readMode);
    out.report(name);
    CHECK(cudaDestroyTextureObject(texture));
}

static void shapes_and_address_modes()
{
    Array<float> texels(4 * 16 * HEIGHT * DEPTH, 1 << 24, -(1 << 23), 1e-5);
    auto format = format_of<float>(4);
    const struct {
        const char *name;
        cudaResourceDesc resource;
        Lookup lookup;
    } shapes[] = {
        {"1d", array_of(texels, format, {WIDTH, 0, 0}), ONE_D},
        {"2d", array_of(texels, format, {WIDTH, HEIGHT, 0}), TWO_D},
        {"3d", array_of(texels, format, {WIDTH, HEIGHT, DEPTH}), THREE_D},
        {"1d_layered", array_of(texels, format, {WIDTH, 0, DEPTH}, cudaArrayLayered), ONE_D_LAYERED},
        {"2d_layered", array_of(texels, format, {WIDTH, HEIGHT, DEPTH}, cudaArrayLayered),
         TWO_D_LAYERED},
        {"gather", array_of(texels, format, {WIDTH, HEIGHT, 0}, cudaArrayTextureGather), GATHER},
        {"pitched", pitched_of(texels, format, WIDTH, HEIGHT, 256), TWO_D},
    };
    int turn = 0;
    for (const auto &shape : shapes) {
        bool tries_all = shape.lookup == TWO_D && shape.resource.resType == cudaResourceTypeArray;
        for (int i = 0; i < (tries_all ? 16 : 4); i++) {
            int style = tries_all ? i / 4 : turn++ % 3 + 1;
            cudaTextureDesc sampling = sampling_of(i % 4, style & 1, style & 2);
            sampling.borderColor[1] = 2.5f;
            try_texture(shape.name, shape.resource, sampling, shape.lookup);
        }
    }
    try_texture("linear", linear_of(texels, format, 16 * WIDTH), {}, FETCH);
}

template <class T> static void integer_format(const char *name, int channels)
{
    Array<int> texels(4 * WIDTH * HEIGHT * DEPTH, 1 << 30, -(1 << 29), 3);
    auto flat = array_of(texels, format_of<T>(channels), {WIDTH, HEIGHT, 0});
    try_texture(name, flat, sampling_of(cudaAddressModeBorder, false, false), TWO_D);
    if (sizeof(T) == 4)
        return;
    try_texture(name, flat, sampling_of(cudaAddressModeClamp, false, false, true), TWO_D);
    try_texture(name, flat, sampling_of(cudaAddressModeWrap, true, true, true), TWO_D);
    try_texture(name, array_of(texels, format_of<T>(channels), {WIDTH, HEIGHT, DEPTH}),
                sampling_of(cudaAddressModeMirror, true, true, true), THREE_D);
}

static void formats()
{
    integer_format<unsigned char>("u8", 4);
    integer_format<signed char>("s8", 2);
    integer_format<unsigned short>("u16", 1);
    integer_format<short>("s16", 4);
    integer_format<int>("s32", 2);
    Array<unsigned short> halves(WIDTH * HEIGHT, 0x2000, 0x3000);
    auto resource = array_of(halves, cudaCreateChannelDescHalf(), {WIDTH, HEIGHT, 0});
    try_texture("f16", resource, sampling_of(cudaAddressModeClamp, false, false), TWO_D);
    try_texture("f16", resource, sampling_of(cudaAddressModeWrap, true, true), TWO_D);
}

__global__ void shift_picture(cudaTextureObject_t picture, float offset, float *out)
{
    int x = global_thread(), y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * 64 + x] = tex2D<float>(picture, x + offset, y + offset);
}

__global__ void fetch_with_stride(cudaTextureObject_t values, int stride, float *out)
{
    out[global_thread()] = tex1Dfetch<float>(values, global_thread() * stride - 3);
}

// The accesses of textbook kernels, for their counts.
static void regular_patterns()
{
    Array<float> pixels(64 * 32, 1000), out(64 * 32);
    auto format = format_of<float>(1);
    cudaTextureObject_t texture;
    for (auto resource : {array_of(pixels, format, {64, 32, 0}), pitched_of(pixels, format, 64, 32, 256)}) {
        for (bool filters : {false, true}) {
            cudaTextureDesc sampling = sampling_of(cudaAddressModeClamp, filters, false);
            CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
            RUN(out, shift_picture, dim3(4, 2), dim3(16, 16), texture, 1.8f, out);
            RUN(out, shift_picture, dim3(2, 4), dim3(32, 8), texture, 0.5f, out);
        }
    }
    cudaResourceDesc resource = linear_of(pixels, format, 4 * pixels.count);
    cudaTextureDesc sampling = {};
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    RUN(out, fetch_with_stride, 2, 128, texture, 1, out);
    RUN(out, fetch_with_stride, 2, 128, texture, 9, out);
}

template <cudaSurfaceBoundaryMode mode>
__global__ void read_surfaces(cudaSurfaceObject_t row, cudaSurfaceObject_t flat,
                              cudaSurfaceObject_t volume, cudaSurfaceObject_t layers, int *out)
{
    int x = 4 * ((int)threadIdx.x - 2), y = (int)threadIdx.y - 1, z = (int)blockIdx.x - 1;
    out[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] =
        surf1Dread<int>(row, x, mode) + 3 * surf2Dread<int>(flat, x, y, mode) +
        5 * surf3Dread<int>(volume, x, y, z, mode) +
        7 * surf2DLayeredread<int>(layers, x, y, blockIdx.x % DEPTH, mode);
}

__global__ void write_surfaces(cudaSurfaceObject_t bytes, cudaSurfaceObject_t wide,
                               cudaSurfaceObject_t layers)
{
    int x = (int)threadIdx.x - 2, y = (int)threadIdx.y - 1;
    surf2Dwrite(make_uchar4(x, y, x + y, 200), bytes, 4 * x, y, cudaBoundaryModeZero);
    surf3Dwrite(make_float4(x, y, 1, 2), wide, 16 * x, y, 1, cudaBoundaryModeZero);
    if (x >= 0 && x < WIDTH && y >= 0 && y < DEPTH)
        surf1DLayeredwrite((short)(x * y), layers, 2 * x, y);
    if (x == 0 && y == 0)
        surf3Dwrite(make_float4(9, 8, 7, 6), wide, 1600, -3, 50, cudaBoundaryModeClamp);
}

static cudaSurfaceObject_t surface_of(cudaResourceDesc resource)
{
    cudaSurfaceObject_t surface;
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    return surface;
}

static void report_array(const char *name, cudaArray_t array)
{
    cudaChannelFormatDesc format;
    cudaExtent size;
    unsigned flags;
    CHECK(cudaArrayGetInfo(&format, &size, &flags, array));
    cudaMemcpy3DParms copy = whole_copy(size);
    size_t row_bytes = size.width * (format.x + format.y + format.z + format.w) / 8;
    Array<char> back(row_bytes * copy.extent.height * copy.extent.depth);
    copy.srcArray = array;
    copy.dstPtr = make_cudaPitchedPtr(back, row_bytes, size.width, copy.extent.height);
    CHECK(cudaMemcpy3D(&copy));
    printf("%zu x %zu x %zu flags %u kind %d ", size.width, size.height, size.depth, flags, format.f);
    back.report(name);
}

static void surfaces()
{
    const unsigned writable = cudaArraySurfaceLoadStore, layered = writable | cudaArrayLayered;
    Array<int> texels(4 * WIDTH * HEIGHT * DEPTH, 1000), out(16 * 8 * 7);
    auto ints = format_of<int>(1);
    auto row = surface_of(array_of(texels, ints, {WIDTH, 0, 0}, writable));
    auto flat = surface_of(array_of(texels, ints, {WIDTH, HEIGHT, 0}, writable));
    auto volume = surface_of(array_of(texels, ints, {WIDTH, HEIGHT, DEPTH}, writable));
    auto layers = surface_of(array_of(texels, ints, {WIDTH, HEIGHT, DEPTH}, layered));
    RUN(out, read_surfaces<cudaBoundaryModeClamp>, 7, dim3(16, 8), row, flat, volume, layers, out);
    RUN(out, read_surfaces<cudaBoundaryModeZero>, 7, dim3(16, 8), row, flat, volume, layers, out);
    SHOW(cudaDestroySurfaceObject(row));

    cudaResourceDesc targets[] = {
        array_of(texels, format_of<unsigned char>(4), {WIDTH, HEIGHT, 0}, writable),
        array_of(texels, format_of<float>(4), {WIDTH, HEIGHT, DEPTH}, writable),
        array_of(texels, format_of<short>(1), {WIDTH, 0, DEPTH}, layered)};
    write_surfaces<<<1, dim3(16, 8)>>>(surface_of(targets[0]), surface_of(targets[1]),
                                       surface_of(targets[2]));
    for (const auto &target : targets)
        report_array("written", target.res.array.array);
    try_texture("after_writing", targets[0], {}, TWO_D);
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static void array_copies()
{
    Array<short> data(4096, 30000), back(4096);
    auto shorts = format_of<short>(1);
    cudaArray_t a = array_of(data, shorts, {WIDTH, HEIGHT, 0}).res.array.array;
    cudaArray_t b = array_of(data + 99, shorts, {20, 9, 0}).res.array.array;
    cudaArray_t volume = array_of(data + 7, shorts, {WIDTH, HEIGHT, DEPTH}).res.array.array;
    SHOW(cudaMemcpy2DToArray(a, 4, 1, data.host + 500, 40, 12, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArrayAsync(a, 0, 5, data + 600, 40, 8, 1, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy2DArrayToArray(b, 6, 2, a, 2, 1, 10, 4));
    SHOW(cudaMemcpyToArray(b, 30, 6, data.host, 70, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyArrayToArray(a, 20, 0, b, 2, 7, 20));
    SHOW(cudaMemcpyFromArray(back, b, 8, 0, 100, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy2DFromArray(back + 100, 64, a, 2, 2, 20, 4, cudaMemcpyDefault));
    cudaMemcpy3DParms part = whole_copy({5, 3, 1});
    part.srcArray = b, part.srcPos = {3, 2, 0};
    part.dstArray = volume, part.dstPos = {1, 2, 3};
    SHOW(cudaMemcpy3DAsync(&part));
    part = whole_copy({5, 3, 2});
    part.srcPtr = make_cudaPitchedPtr(data.host, 32, 16, 7), part.srcPos = {6, 1, 2};
    part.dstArray = volume, part.dstPos = {8, 0, 1};
    SHOW(cudaMemcpy3D(&part));
    cudaMemcpy3DParms out = whole_copy({4, 2, 2});
    out.srcArray = volume, out.srcPos = {2, 1, 1};
    out.dstPtr = make_cudaPitchedPtr(back + 1000, 64, 32, 4), out.dstPos = {6, 1, 1};
    SHOW(cudaMemcpy3D(&out));
    back.report("from_arrays");
    report_array("a", a), report_array("b", b), report_array("volume", volume);

    part.dstPos.z = 4;
    SHOW(cudaMemcpy3D(&part));
    part.dstPos.z = 0, part.srcPtr.pitch = 8;
    SHOW(cudaMemcpy3D(&part));
    part.srcPtr.pitch = 32, part.srcArray = b;
    SHOW(cudaMemcpy3D(&part));
    SHOW(cudaMemcpy2DToArray(a, 0, 0, data.host, 64, 28, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(a, 0, 4, data.host, 64, 26, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(a, 0, 0, data.host, 13, 26, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(a, 1, 0, data.host, 64, 4, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(a, 0, 0, data.host, 64, 3, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(a, 0, 0, data.host, 64, 26, 3, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, data.host, 64, 26, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyToArray(a, 0, 0, data.host, 2 * WIDTH * HEIGHT + 2, cudaMemcpyHostToDevice));
    SHOW(cudaFreeArray(a));
    SHOW(cudaFreeArray(nullptr));
    cudaGetLastError();
}

static cudaError_t create(cudaResourceDesc resource, cudaTextureDesc sampling)
{
    cudaTextureObject_t texture;
    return cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
}

static cudaError_t allocate(cudaChannelFormatDesc format, cudaExtent size, unsigned flags = 0)
{
    cudaArray_t array;
    return cudaMalloc3DArray(&array, &format, size, flags);
}

static void refusals_and_queries()
{
    Array<float> data(4096);
    auto floats = format_of<float>(1), bytes = format_of<unsigned char>(1), ints = format_of<int>(1);
    SHOW(allocate(floats, {0, 4, 0}));
    SHOW(allocate(floats, {4, 0, 4}));
    SHOW(allocate(floats, {4, 4, 0}, cudaArrayLayered));
    SHOW(allocate(floats, {4, 4, 4}, cudaArrayTextureGather));
    SHOW(allocate(bytes, {131072, 0, 0}));
    SHOW(allocate(bytes, {131073, 0, 0}));
    SHOW(allocate(bytes, {131073, 2, 0}));
    SHOW(allocate(bytes, {2, 65537, 0}));
    SHOW(allocate(bytes, {16385, 2, 2}));
    SHOW(allocate(bytes, {2, 2, 2049}, cudaArrayLayered));
    SHOW(allocate({32, 32, 32, 0, cudaChannelFormatKindFloat}, {4, 4, 0}));
    SHOW(allocate({64, 0, 0, 0, cudaChannelFormatKindFloat}, {4, 4, 0}));
    SHOW(allocate({8, 0, 0, 0, cudaChannelFormatKindFloat}, {4, 4, 0}));
    SHOW(allocate({8, 16, 0, 0, cudaChannelFormatKindSigned}, {4, 4, 0}));
    SHOW(allocate(cudaCreateChannelDesc<double>(), {4, 4, 0}));

    auto filtering = sampling_of(cudaAddressModeClamp, true, false);
    auto fractions = sampling_of(cudaAddressModeClamp, false, false, true);
    SHOW(create(array_of(data, bytes, {4, 4, 0}), filtering));
    SHOW(create(array_of(data, ints, {4, 4, 0}), filtering));
    SHOW(create(array_of(data, ints, {4, 4, 0}), fractions));
    SHOW(create(array_of(data, floats, {4, 4, 0}), fractions));
    SHOW(create(linear_of(data, floats, 64), filtering));
    SHOW(create(linear_of(data + 1, floats, 64), {}));
    SHOW(create(linear_of(data + 8, floats, 64), {}));
    SHOW(create(linear_of(data + 64, floats, 64), {}));
    SHOW(create(linear_of(data + 128, floats, 64), {}));
    SHOW(create(linear_of(data, floats, 0), {}));
    SHOW(create(linear_of(data, floats, 1 << 15), {}));
    SHOW(create(linear_of(data.host, floats, 64), {}));
    SHOW(create(linear_of(nullptr, floats, 64), {}));
    SHOW(create(linear_of(data, {}, 64), {}));
    SHOW(create(pitched_of(data, floats, 5, 4, 20), {}));
    SHOW(create(pitched_of(data, floats, 5, 4, 32), {}));
    SHOW(create(pitched_of(data + 8, floats, 5, 4, 32), {}));
    SHOW(create(pitched_of(data, floats, 9, 4, 32), {}));
    SHOW(create(pitched_of(data, floats, 5, 0, 32), {}));
    SHOW(create(pitched_of(data, floats, 5, 1000, 32), {}));
    SHOW(create({}, {}));
    cudaSurfaceObject_t surface;
    cudaResourceDesc plain = array_of(data, floats, {4, 4, 0}), linear = linear_of(data, floats, 64);
    SHOW(cudaCreateSurfaceObject(&surface, &plain));
    SHOW(cudaCreateSurfaceObject(&surface, &linear));
    SHOW(cudaDestroyTextureObject(0));
    SHOW(cudaDestroySurfaceObject(0));

    cudaTextureObject_t texture;
    cudaResourceDesc resource = pitched_of(data, floats, 5, 4, 32);
    cudaTextureDesc sampling = sampling_of(cudaAddressModeMirror, true, true);
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    resource = {}, sampling = {};
    SHOW(cudaGetTextureObjectResourceDesc(&resource, texture));
    SHOW(cudaGetTextureObjectTextureDesc(&sampling, texture));
    SHOW(cudaGetChannelDesc(&bytes, plain.res.array.array));
    printf("%zu %d %d %d\n", resource.res.pitch2D.pitchInBytes, sampling.addressMode[1],
           sampling.filterMode, bytes.x);
    cudaDeviceProp card;
    CHECK(cudaGetDeviceProperties(&card, 0));
    printf("%d, %d %d, %d %d %d, %d %d, %d %d %d, %d %d %d, %d %d\n", card.maxTexture1D,
           card.maxTexture2D[0], card.maxTexture2D[1], card.maxTexture3D[0], card.maxTexture3D[1],
           card.maxTexture3D[2], card.maxTexture1DLayered[0], card.maxTexture1DLayered[1],
           card.maxTexture2DLayered[0], card.maxTexture2DLayered[1], card.maxTexture2DLayered[2],
           card.maxTexture2DLinear[0], card.maxTexture2DLinear[1], card.maxTexture2DLinear[2],
           card.maxSurface2D[0], card.maxSurface2D[1]);
    cudaGetLastError();
}

static void run_all()
{
    shapes_and_address_modes();
    formats();
    regular_patterns();
    surfaces();
    array_copies();
    refusals_and_queries();
}
