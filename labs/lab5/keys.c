/* keys.c: the answers to lab 5's numeric questions. */
#include "lab/question.h"
#include "sim/cost.h"
#include "sim/lanes.h"

static double wavefronts(int lanes, int element_bytes, int stride)
{
    uint64_t addresses[WARP_LANES];
    for (int lane = 0; lane < WARP_LANES; lane++)
        addresses[lane] = (uint64_t)lane * stride * element_bytes;
    return cost_of_shared(addresses, UINT32_MAX >> (WARP_LANES - lanes), element_bytes, false)
        .actual;
}

static double key(int question, const Asking *asking, const Trial *trial)
{
    static const int element_bytes[] = {[2] = 4, [3] = 8, [4] = 16, [5] = 16};
    (void)trial;
    if (question == 1)
        return wavefronts(asked(asking, "lanes"), sizeof(float), 32);
    return asked(asking, "warps") *
           wavefronts(WARP_LANES, element_bytes[question], asked(asking, "stride"));
}
KEYS_REGISTER("lab5", key)
