#include "lab/question.h"

static double key(int question, const Asking *asking, const Trial *trial)
{
    (void)question;
    (void)trial;
    return asked(asking, "floats") / 8.0;
}
KEYS_REGISTER("doubling", key)
