/* keys.c: the answers to lab 3's numeric questions. */
#include "lab/question.h"
#include "lab/trial.h"

static double mirrored(int x, int width)
{
    int period = 2 * (width - 1), phase = -x % period;
    return phase < width ? phase : period - phase;
}

static double key(int question, const Asking *asking, const Trial *trial)
{
    switch (question) {
    case 1: return mirrored(asked(asking, "x"), asked(asking, "width"));
    case 2: return 2 * asked(asking, "radius") + 1;
    case 3: return 1 + 2.0 * asked(asking, "radius") / asked(asking, "outputs");
    default: return trial_shared_bytes(trial);
    }
}
KEYS_REGISTER("lab3", key)
