// entries.cu: the table of entries, with each one's cases.
#include "entries.cuh"

#include <cstring>
#include <utility>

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

template <typename T> static T read_as(uint64_t bits)
{
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

template <typename... Types, size_t... places>
static cudaError_t unpack(cudaError_t (*version)(Types...), const uint64_t *arguments,
                          std::index_sequence<places...>)
{
    return version(read_as<Types>(arguments[places])...);
}

// The reference has the type that the lab's header declares, and so has every version.
template <typename... Types>
static Entry entry(const char *lab, const char *name, std::vector<Case> (*cases)(),
                   cudaError_t (*reference)(Types...))
{
    const auto call = [](void *version, const uint64_t *arguments) {
        return unpack((cudaError_t(*)(Types...))version, arguments,
                      std::index_sequence_for<Types...>());
    };
    return {lab, name, cases, call, (void *)reference};
}

const std::vector<Entry> entries = {
    entry("lab1", "resize_half", resize_cases, reference_resize_half),
    entry("lab3", "row_filter", row_filter_cases, reference_row_filter),
    entry("lab5", "transpose", transpose_cases, reference_transpose),
    entry("lab5", "records", records_cases, reference_records),
    entry("lab5", "transpose_wide", transpose_wide_cases, reference_transpose_wide),
    entry("lab6", "total", total_cases, reference_total),
    entry("lab6", "count_bytes", count_bytes_cases, reference_count_bytes),
    entry("lab7", "multiply", multiply_cases, reference_multiply),
};
