// trial.cu: seeded inputs, the comparison with the reference, and timing by CUDA events.
#include "trial.cuh"

#include <algorithm>

#include "each.cuh"
#include "require.cuh"

constexpr size_t GUARD_BYTES = 4096; // compared too, to catch a write past the output
constexpr size_t INPUT_BYTES = 1 << 30, OUTPUT_BYTES = (256 << 20) + GUARD_BYTES;
constexpr int POISON = 0xff;        // as a float or a double, NaN
constexpr float TOLERANCE = 0.002f; // on data that are not whole numbers
constexpr int WARM_UPS = 3, REPEATS = 21;
constexpr float SLOW_MILLISECONDS = 10; // work that takes longer is timed fewer times
constexpr int SLOW_REPEATS = 3;
constexpr int PHOTOGRAPH_WORDS = 256 * 256 / 4;

__device__ static unsigned photograph[PHOTOGRAPH_WORDS];

// The file ends with its pixels.
static void upload_photograph()
{
    static unsigned pixels[PHOTOGRAPH_WORDS];
    FILE *file = fopen("datasets/camera.pgm", "rb");
    if (!file || fseek(file, -(long)sizeof pixels, SEEK_END) ||
        fread(pixels, sizeof pixels, 1, file) != 1) {
        fprintf(stderr, "bench-gpu: cannot read datasets/camera.pgm; run `make bench-gpu`\n");
        exit(EXIT_FAILURE);
    }
    fclose(file);
    require(cudaMemcpyToSymbol(photograph, pixels, sizeof pixels), "copy the photograph");
}

__device__ static unsigned scramble(size_t index)
{
    unsigned long long bits = (index + 1) * 0x9e3779b97f4a7c15ull;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ull;
    return (bits ^ bits >> 27) * 0x94d049bb133111ebull >> 32;
}

static cudaError_t fill(void *array, size_t bytes, Data data)
{
    const size_t size = data == Data::WHOLE_DOUBLES ? sizeof(double) : sizeof(float);
    return for_each_index((bytes + size - 1) / size, [=] __device__(size_t i) {
        const unsigned bits = scramble(i);
        const float unit = (bits >> 8) / float(1 << 24);
        switch (data) {
        case Data::BITS: ((unsigned *)array)[i] = bits; break;
        case Data::PHOTOGRAPH: ((unsigned *)array)[i] = photograph[i % PHOTOGRAPH_WORDS]; break;
        case Data::EQUAL: ((unsigned *)array)[i] = 0x47474747; break;
        case Data::FLOATS: ((float *)array)[i] = 1 + (bits >> 8); break;
        case Data::WHOLE_FLOATS: ((float *)array)[i] = bits % 8; break;
        case Data::SIGNED_FLOATS:
            ((float *)array)[i] = (bits & 8 ? -1.0f : 1) * (1 + bits % 8);
            break;
        case Data::FRACTIONS: ((float *)array)[i] = 2 * unit - 1; break;
        case Data::NEAR_ONE: ((float *)array)[i] = (1 + unit) / 2; break;
        case Data::WHOLE_DOUBLES: ((double *)array)[i] = bits; break;
        }
    });
}

static cudaError_t compare(const float *expected, const float *actual, size_t count, bool exact,
                           unsigned *wrong)
{
    return for_each_index(count, [=] __device__(size_t i) {
        const bool same = __float_as_uint(expected[i]) == __float_as_uint(actual[i]);
        if (!same && (exact || !(fabsf(expected[i] - actual[i]) <= TOLERANCE)))
            atomicAdd(wrong, 1);
    });
}

// Empties L2 by reading, since writing would leave dirty lines for the timed work to pay for.
// The store never happens, but without it the compiler would drop the load.
static cudaError_t read_zeros(uint4 *zeros, size_t bytes)
{
    return for_each_index(bytes / sizeof *zeros, [=] __device__(size_t i) {
        const uint4 words = zeros[i];
        if (words.x | words.y | words.z | words.w)
            zeros[i] = {};
    });
}

static void *allocate(size_t bytes)
{
    void *array;
    require(cudaMalloc(&array, bytes), "allocate device memory");
    return array;
}

static float median(std::vector<float> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

Trial::Trial()
{
    int l2_bytes;
    require(cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, 0), "query the card");
    flush_bytes_ = 3 * (size_t)l2_bytes;
    flush_ = allocate(flush_bytes_);
    require(cudaMemset(flush_, 0, flush_bytes_), "clear device memory");
    input_ = allocate(INPUT_BYTES);
    expected_ = allocate(OUTPUT_BYTES);
    actual_ = allocate((INPUT_BYTES + OUTPUT_BYTES) / 2); // the timed copy goes there too
    upload_photograph();
    wrong_words_ = (unsigned *)allocate(sizeof *wrong_words_);
    require(cudaEventCreate(&start_), "create an event");
    require(cudaEventCreate(&stop_), "create an event");
}

void Trial::run(void *version, const Call &call, void *output)
{
    require(cudaMemset(output, POISON, call.output_bytes + GUARD_BYTES), "poison the output");
    require(entry_->call(version, call.arguments), "launch a kernel");
    require(cudaDeviceSynchronize(), "finish a kernel");
}

void Trial::prepare(const Entry &entry, const Case &test_case)
{
    entry_ = &entry;
    case_ = test_case;
    const int sizes[] = {case_.width, case_.height, case_.radius};
    call_ = call_lay_out(entry.lab, entry.name, sizes, input_, actual_);
    require(fill(input_, call_.input_bytes, case_.data), "fill the input");
    run(entry.reference, call_lay_out(entry.lab, entry.name, sizes, input_, expected_), expected_);
}

unsigned Trial::count_wrong_words(void *version)
{
    run(version, call_, actual_);
    const bool exact = case_.data != Data::FRACTIONS && case_.data != Data::NEAR_ONE;
    const size_t words = (call_.output_bytes + GUARD_BYTES) / sizeof(float);
    unsigned wrong;
    require(cudaMemset(wrong_words_, 0, sizeof wrong), "clear a counter");
    require(compare((float *)expected_, (float *)actual_, words, exact, wrong_words_), "compare");
    require(cudaMemcpy(&wrong, wrong_words_, sizeof wrong, cudaMemcpyDeviceToHost), "compare");
    return wrong;
}

template <typename Work> float Trial::time_once(Work work)
{
    // The flush also keeps the card busy while the host queues the work, so the events do not
    // time the launch's way to the card.
    require(read_zeros((uint4 *)flush_, flush_bytes_), "flush L2");
    require(cudaEventRecord(start_), "record an event");
    require(work(), "start the timed work");
    require(cudaEventRecord(stop_), "record an event");
    require(cudaEventSynchronize(stop_), "finish the timed work");
    float milliseconds;
    require(cudaEventElapsedTime(&milliseconds, start_, stop_), "read the time");
    return milliseconds;
}

Timing Trial::time(void *version)
{
    // A copy reads and writes each of its bytes.
    const size_t copy_bytes = (call_.input_bytes + call_.output_bytes) / 2;
    std::vector<float> times, copy_times;
    for (int repeat = -WARM_UPS; repeat < REPEATS; repeat++) {
        const float copy = time_once(
            [&] { return cudaMemcpyAsync(actual_, input_, copy_bytes, cudaMemcpyDeviceToDevice); });
        const float own = time_once([&] { return entry_->call(version, call_.arguments); });
        if (repeat >= 0) {
            copy_times.push_back(copy);
            times.push_back(own);
        }
        if (times.size() == SLOW_REPEATS && median(times) > SLOW_MILLISECONDS)
            break;
    }
    return {median(times), median(copy_times)};
}
