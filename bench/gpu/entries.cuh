// entries.cuh: the entry points that have a ladder, and the cases to check and time them on.
#ifndef BENCH_ENTRIES_CUH
#define BENCH_ENTRIES_CUH
#include <cstdint>
#include <vector>

// X(name, label). The label names the input in the results.
#define DATA_TABLE(X)                                                                          \
    X(BITS, "random")           /* any pattern */                                              \
    X(PHOTOGRAPH, "photograph") /* the bytes of datasets/camera.pgm, over and over */          \
    X(EQUAL, "equal")           /* every byte the same */                                      \
    X(FLOATS, "whole")          /* 1 to 2^24, compared exactly */                              \
    X(WHOLE_FLOATS, "whole")    /* 0 to 7 */                                                   \
    X(SIGNED_FLOATS, "whole")   /* 1 to 8 with either sign, so that long sums stay exact */    \
    X(FRACTIONS, "fractions")   /* floats in [-1, 1) */                                        \
    X(NEAR_ONE, "fractions")    /* floats in [0.5, 1), on which running sums round the most */ \
    X(WHOLE_DOUBLES, "whole")   /* 0 to 2^32 - 1 */

#define AS_DATA_NAME(name, label) name,
#define AS_DATA_LABEL(name, label) label,
enum class Data { DATA_TABLE(AS_DATA_NAME) };
constexpr const char *DATA_LABELS[] = {DATA_TABLE(AS_DATA_LABEL)};

enum class Use {
    CHECK, // every version is checked
    TIME,  // every version is checked and timed
    PEERS, // the top of the ladder and the libraries are checked and timed
    SWEEP, // only the top of the ladder is checked and timed
};

struct Case {
    Use use;
    Data data;
    // A list of n values has width n and height 1. A product has m, n and k, in this order.
    int width, height, radius;
};

struct Entry {
    const char *lab, *name;
    std::vector<Case> (*cases)();
    // Calls a version of the entry, given as its address, with the arguments of a Call.
    cudaError_t (*call)(void *version, const uint64_t *arguments);
    void *reference; // a version that follows the contract word for word
};

extern const std::vector<Entry> entries;

#endif
