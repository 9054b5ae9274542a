/* questions.c: lab 4's questions. Their keys are in keys.c. */
#include "lab/question.h"

/* A card hands registers to four warps at a time. So the drawn questions have blocks of 128
 * threads, for which plain division is what the card does. It always leaves a remainder. */

static void threads_that_fit(Asking *asking)
{
    int registers =
        ASK_AMONG(asking, "registers", 128, 72, 80, 88, 96, 104, 112, 120, 136, 144, 152, 160, 168);
    int sms = ask_between(asking, "sms", 1, 20, 140, 2);
    if (ask_is_own(asking))
        ask_text(asking,
                 "A card has %d SMs of 65536 registers each. How many threads can it hold at once, "
                 "in whole blocks of 128 threads with %d registers a thread?",
                 sms, registers);
    else
        ask_text(asking,
                 "An SM has 65536 registers. How many threads can a block have, at most, with %d "
                 "registers a thread?",
                 registers);
}

static void registers_that_fit(Asking *asking)
{
    int blocks = ASK_AMONG(asking, "blocks", 2, 3, 5, 6, 7, 9, 10, 12);
    int threads = ASK_AMONG(asking, "threads", 1024, 128);
    if (ask_is_own(asking))
        ask_text(asking,
                 "A thread gets its registers in steps of 8. How many registers can it have, at "
                 "most, if %d blocks of %d threads are to share an SM?",
                 blocks, threads);
    else
        ask_text(asking,
                 "How many registers can a thread have, at most, if two blocks of %d threads are "
                 "to share an SM?",
                 threads);
}

static void stack_frame(Asking *asking)
{
    ask_text(asking,
             "A thread indexes an array of %d unsigned values at run time. How many bytes of stack "
             "frame does the array take?",
             ask_between(asking, "values", 24, 28, 96, 4));
}

static void constant_replays(Asking *asking)
{
    ask_text(asking,
             "The lanes of a warp read table[lane %% %d] from constant memory. How many addresses "
             "are served, one after another?",
             ask_between(asking, "period", 8, 9, 30, 1));
}

static const Question questions[] = {
    {.ask = threads_that_fit},
    {.ask = registers_that_fit},
    {.ask = stack_frame},
    {.ask = constant_replays},
    {.written = "Read the sweep of register limits. Occupancy rises as the limit falls: why does "
                "that not always make the kernel faster?"},
    {.written = "The weights could live in a kernel parameter, in constant, shared or global "
                "memory, or in registers. What does a lookup cost in each?"},
    {0},
};
QUESTIONS_REGISTER("lab4", questions)
