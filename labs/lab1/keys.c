/* keys.c: the answers to lab 1's numeric questions. */
#include "lab/question.h"
#include "lab/trial.h"
#include "sim/cost.h"
#include "sim/lanes.h"

static double sectors(int lanes, int stride)
{
    uint64_t addresses[WARP_LANES];
    for (int lane = 0; lane < WARP_LANES; lane++)
        addresses[lane] = (uint64_t)lane * stride;
    return cost_of_global(addresses, UINT32_MAX >> (WARP_LANES - lanes), 1).actual;
}

static double key(int question, const Asking *asking, const Trial *trial)
{
    switch (question) {
    case 1: return sectors(WARP_LANES, asked(asking, "stride"));
    case 2: return sectors(asked(asking, "rows"), asked(asking, "pitch"));
    case 3: return asked(asking, "y") * asked(asking, "pitch") + asked(asking, "x");
    default: return trial_threads(trial);
    }
}
KEYS_REGISTER("lab1", key)
