/* keys.c: calculates the answers to lab 7's numeric questions. */
#include "lab/question.h"
#include "lab/trial.h"
#include "sim/cost.h"
#include "sim/lanes.h"

enum { SIDE = 256, SECTOR_FLOATS = 8 };

static double float4_wavefronts(int stride)
{
    uint64_t addresses[WARP_LANES];
    for (int lane = 0; lane < WARP_LANES; lane++)
        addresses[lane] = (uint64_t)lane * stride * sizeof(float);
    return cost_of_shared(addresses, UINT32_MAX, 4 * sizeof(float), false).actual;
}

/* For so many rows and columns of outputs: a row of a for each row, and a column of b for each. */
static double values_needed(const Asking *asking)
{
    return (double)(asked(asking, "rows") + asked(asking, "columns")) * asked(asking, "k");
}

static double key(int question, const Asking *asking, const Trial *trial)
{
    switch (question) {
    case 1: return (1 + (double)WARP_LANES / SECTOR_FLOATS) * asked(asking, "k");
    case 2:
        return values_needed(asking) * SIDE * SIDE / asked(asking, "rows") /
               asked(asking, "columns");
    case 3: return values_needed(asking);
    case 4: return float4_wavefronts(asked(asking, "stride")) * asked(asking, "steps");
    default: return (double)trial->blocks;
    }
}
KEYS_REGISTER("lab7", key)
