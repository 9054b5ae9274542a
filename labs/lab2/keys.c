/* keys.c: the answers to lab 2's numeric questions. */
#include <math.h>

#include "lab/question.h"
#include "lab/trial.h"

static double key(int question, const Asking *asking, const Trial *trial)
{
    const double float_bytes = sizeof(float);
    switch (question) {
    case 1: return float_bytes * (asked(asking, "threads") + 2 * asked(asking, "radius"));
    case 2: return ceil((double)asked(asking, "width") / asked(asking, "threads"));
    case 3: return 48 * 1024 - float_bytes * asked(asking, "floats");
    default: return trial_shared_bytes(trial);
    }
}
KEYS_REGISTER("lab2", key)
