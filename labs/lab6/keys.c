/* keys.c: the answers to lab 6's numeric questions. */
#include "lab/question.h"
#include "lab/trial.h"

enum { WARP = 32, SHUFFLES_IN_A_SUM = 5, BINS = 256 };

static int warps_in_tree(int threads)
{
    int warps = 0;
    for (int active = threads / 2; active > 0; active /= 2)
        warps += (active + WARP - 1) / WARP;
    return warps;
}

static double lanes_that_write(const Trial *trial)
{
    uint64_t lanes = 0;
    for (size_t i = 0; i < trial->launches_run; i++) {
        const AccessCounts *access = trial->launch_traffic[i].access;
        lanes += access[ACCESS_GLOBAL_STORE].lanes + access[ACCESS_GLOBAL_ATOMIC].lanes;
    }
    return (double)lanes;
}

static double key(int question, const Asking *asking, const Trial *trial)
{
    switch (question) {
    case 1: return 2e-3 * 1e6 * asked(asking, "millions") * asked(asking, "percent") / 100;
    case 2: return asked(asking, "blocks") * warps_in_tree(asked(asking, "threads"));
    case 3:
        return asked(asking, "blocks") * SHUFFLES_IN_A_SUM *
               (asked(asking, "threads") / (double)WARP + 1);
    case 4: return BINS * asked(asking, "blocks") * asked(asking, "bytes");
    default: return lanes_that_write(trial);
    }
}
KEYS_REGISTER("lab6", key)
