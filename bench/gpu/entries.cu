// entries.cu: the table of entries, with each one's cases, sizes and call.
#include "entries.cuh"

#include "references.cuh"

// On either side of every vector, warp and tile size that a rung uses.
static const int AWKWARD_SIZES[] = {1, 2, 3, 15, 16, 17, 31, 33, 64, 65, 127, 132, 513, 1030};

static std::vector<Case> image_cases(Data data, int timed_side)
{
    std::vector<Case> cases = {{Use::CHECK, data, 65535, 5, 0}, {Use::CHECK, data, 5, 65535, 0}};
    for (int width : AWKWARD_SIZES)
        for (int height : AWKWARD_SIZES)
            cases.push_back({Use::CHECK, data, width, height, 0});
    cases.push_back({Use::TIME, data, timed_side, timed_side, 0});
    return cases;
}

static std::vector<Case> resize_cases()
{
    return image_cases(Data::BITS, 16384);
}

static std::vector<Case> transpose_cases()
{
    return image_cases(Data::FLOATS, 8192);
}

static std::vector<Case> transpose_wide_cases()
{
    return image_cases(Data::FLOATS, 4096);
}

static std::vector<Case> row_filter_cases()
{
    constexpr int SIDE = 8192;
    std::vector<Case> cases = {{Use::CHECK, Data::WHOLE_FLOATS, 1048576, 2, 512},
                               {Use::CHECK, Data::WHOLE_FLOATS, 3, 65535, 5}};
    for (int width : {1, 2, 3, 7, 31, 255, 257, 513, 1024, 2047, 2048, 3072, 3073, 4099, 9001})
        for (int radius : {0, 1, 2, 3, 7, 8, 32, 63, 255, 300, 511, 512}) {
            cases.push_back({Use::CHECK, Data::WHOLE_FLOATS, width, 35, radius});
            // A window that holds a short row many times over repeats the same rounding error,
            // and then even a plain loop strays by more than the tolerance.
            if (radius < width)
                cases.push_back({Use::CHECK, Data::NEAR_ONE, width, 35, radius});
        }
    for (int radius = 1; radius <= 64; radius++) {
        const bool power_of_two = (radius & (radius - 1)) == 0;
        cases.push_back(
            {power_of_two ? Use::TIME : Use::SWEEP, Data::FRACTIONS, SIDE, SIDE, radius});
    }
    cases.push_back({Use::SWEEP, Data::FRACTIONS, SIDE, SIDE, 512});
    for (int radius : {1, 32, 63, 512})
        cases.push_back({Use::SWEEP, Data::FRACTIONS, SIDE - 1, SIDE, radius});
    return cases;
}

static std::vector<Case> records_cases()
{
    std::vector<Case> cases;
    for (int n : AWKWARD_SIZES)
        cases.push_back({Use::CHECK, Data::WHOLE_DOUBLES, n, 1, 0});
    cases.push_back({Use::TIME, Data::WHOLE_DOUBLES, 1 << 23, 1, 0});
    return cases;
}

// Each size from 1 to 33 leaves another tail behind the last wide load.
static std::vector<Case> list_cases(Data data)
{
    std::vector<Case> cases;
    for (int n = 1; n <= 33; n++)
        cases.push_back({Use::CHECK, data, n, 1, 0});
    for (int n : {255, 1030, 32767, 32768, 32769, 1000003, (1 << 24) + 4099})
        cases.push_back({Use::CHECK, data, n, 1, 0});
    return cases;
}

static std::vector<Case> total_cases()
{
    std::vector<Case> cases = list_cases(Data::SIGNED_FLOATS);
    cases.push_back({Use::TIME, Data::SIGNED_FLOATS, 1 << 26, 1, 0});
    cases.push_back({Use::PEERS, Data::SIGNED_FLOATS, 1 << 28, 1, 0});
    return cases;
}

static std::vector<Case> count_bytes_cases()
{
    std::vector<Case> cases = list_cases(Data::BITS);
    for (Data data : {Data::BITS, Data::PHOTOGRAPH, Data::EQUAL})
        cases.push_back({Use::TIME, data, 1 << 28, 1, 0});
    return cases;
}

static std::vector<Case> multiply_cases()
{
    constexpr Data WHOLE = Data::SIGNED_FLOATS;
    std::vector<Case> cases = {{Use::CHECK, WHOLE, 65535, 3, 5},
                               {Use::CHECK, WHOLE, 5, 65535, 3},
                               {Use::CHECK, WHOLE, 3, 5, 65535}};
    // With 2052 rows and columns, fast.cu takes its taller tile.
    for (int m : {1, 63, 128, 129, 2052})
        for (int n : {1, 4, 127, 128, 132, 2051, 2052})
            for (int k : {1, 4, 7, 8, 12, 16, 17, 36, 65})
                cases.push_back({Use::CHECK, WHOLE, m, n, k});
    for (int k : {4096, 512}) // the lab times the second
        cases.push_back({Use::TIME, Data::FRACTIONS, 4096, 4096, k});
    for (int side : {4095, 1024})
        cases.push_back({Use::PEERS, Data::FRACTIONS, side, side, side});
    return cases;
}

static size_t pitch_of(int width)
{
    return (width + 31) / 32 * 32;
}

static int half_of(int size)
{
    return (size + 1) / 2;
}

static Sizes resize_sizes(const Case &c)
{
    return {pitch_of(c.width) * c.height, pitch_of(half_of(c.width)) * half_of(c.height)};
}

template <typename Element> static Sizes dense_sizes(const Case &c)
{
    const size_t bytes = sizeof(Element) * c.width * c.height;
    return {bytes, bytes};
}

static Sizes total_sizes(const Case &c)
{
    return {sizeof(float) * c.width, sizeof(float)};
}

static Sizes count_bytes_sizes(const Case &c)
{
    return {(size_t)c.width, 256 * sizeof(unsigned)};
}

// The input holds a, and then b from the next multiple of 256 bytes on.
static size_t floats_before_b(const Case &c)
{
    return ((size_t)c.width * c.radius + 63) / 64 * 64;
}

static Sizes multiply_sizes(const Case &c)
{
    return {sizeof(float) * (floats_before_b(c) + (size_t)c.radius * c.height),
            sizeof(float) * c.width * c.height};
}

static cudaError_t call_resize(void *version, const void *input, void *output, const Case &c)
{
    return ((decltype(&resize_half))version)((const unsigned char *)input, pitch_of(c.width),
                                             c.width, c.height, (unsigned char *)output,
                                             pitch_of(half_of(c.width)));
}

static cudaError_t call_row_filter(void *version, const void *input, void *output, const Case &c)
{
    return ((decltype(&row_filter))version)((const float *)input, (float *)output, c.width,
                                            c.height, c.radius);
}

template <typename T>
static cudaError_t call_transpose(void *version, const void *input, void *output, const Case &c)
{
    using Transpose = cudaError_t (*)(const T *, T *, int, int);
    return ((Transpose)version)((const T *)input, (T *)output, c.width, c.height);
}

template <typename In, typename Out>
static cudaError_t call_on_list(void *version, const void *input, void *output, const Case &c)
{
    return ((cudaError_t(*)(const In *, Out *, int))version)((const In *)input, (Out *)output,
                                                             c.width);
}

static cudaError_t call_multiply(void *version, const void *input, void *output, const Case &c)
{
    const float *a = (const float *)input;
    return ((decltype(&multiply))version)(a, a + floats_before_b(c), (float *)output, c.width,
                                          c.height, c.radius);
}

const std::vector<Entry> entries = {
    {"lab1", "resize_half", resize_cases, resize_sizes, call_resize, (void *)reference_resize_half},
    {"lab3", "row_filter", row_filter_cases, dense_sizes<float>, call_row_filter,
     (void *)reference_row_filter},
    {"lab5", "transpose", transpose_cases, dense_sizes<float>, call_transpose<float>,
     (void *)reference_transpose},
    {"lab5", "records", records_cases, dense_sizes<double[4]>, call_on_list<double, double>,
     (void *)reference_records},
    {"lab5", "transpose_wide", transpose_wide_cases, dense_sizes<float4>, call_transpose<float4>,
     (void *)reference_transpose_wide},
    {"lab6", "total", total_cases, total_sizes, call_on_list<float, float>,
     (void *)reference_total},
    {"lab6", "count_bytes", count_bytes_cases, count_bytes_sizes,
     call_on_list<unsigned char, unsigned>, (void *)reference_count_bytes},
    {"lab7", "multiply", multiply_cases, multiply_sizes, call_multiply, (void *)reference_multiply},
};
