/* keys.c: the answers to lab N's numeric questions. */
#include "lab/question.h"

static double key(int question, const Asking *asking, const Trial *trial)
{
    const double floats_in_a_sector = 8;
    (void)question, (void)trial;
    return asked(asking, "floats") / floats_in_a_sector;
}
KEYS_REGISTER("labN", key)
