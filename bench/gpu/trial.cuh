// trial.cuh: checks and times versions of an entry on one case after another.
#ifndef BENCH_TRIAL_CUH
#define BENCH_TRIAL_CUH
#include "call.h"
#include "entries.cuh"

struct Timing {
    float milliseconds, copy_milliseconds; // medians
};

// Holds its device memory until the program ends, so make only one.
class Trial
{
  public:
    Trial();
    // Makes the case's input and expected output, for the calls below.
    void prepare(const Entry &entry, const Case &test_case);
    // Counts the 32-bit words that a version gets wrong, padding and what follows it included.
    unsigned count_wrong_words(void *version);
    // Times a version, in turns with a device copy that moves as many bytes.
    Timing time(void *version);

  private:
    void run(void *version, const Call &call, void *output);
    template <typename Work> float time_once(Work work);

    const Entry *entry_ = nullptr;
    Case case_ = {};
    Call call_ = {}; // whose output is actual_
    void *input_, *expected_, *actual_, *flush_;
    size_t flush_bytes_;
    unsigned *wrong_words_;
    cudaEvent_t start_, stop_;
};

#endif
