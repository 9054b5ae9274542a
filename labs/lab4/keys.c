/* keys.c: the answers to lab 4's numeric questions. */
#include "lab/question.h"

enum { REGISTERS_PER_SM = 65536, THREAD_STEP = 128, REGISTER_STEP = 8 };

/* The most that an SM's registers allow of one factor, given the other. */
static int most(int other, int step)
{
    return REGISTERS_PER_SM / other / step * step;
}

static double key(int question, const Asking *asking, const Trial *trial)
{
    (void)trial;
    switch (question) {
    case 1: return asked(asking, "sms") * most(asked(asking, "registers"), THREAD_STEP);
    case 2: return most(asked(asking, "blocks") * asked(asking, "threads"), REGISTER_STEP);
    case 3: return asked(asking, "values") * (double)sizeof(unsigned);
    default: return asked(asking, "period");
    }
}
KEYS_REGISTER("lab4", key)
