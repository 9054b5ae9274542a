/* questions.c: lab 2's questions. Their keys are in keys.c. */
#include "lab/question.h"

static void tile_bytes(Asking *asking)
{
    int threads = ask_between(asking, "threads", 256, 128, 992, 32);
    int radius = ask_between(asking, "radius", 8, 9, 31, 1);
    ask_text(asking,
             "A block of %d threads keeps one float a thread and both halos, at radius %d. How "
             "many bytes is that?",
             threads, radius);
}

/* An odd width always leaves a remainder. */
static void blocks_for_a_row(Asking *asking)
{
    int threads = ASK_AMONG(asking, "threads", 256, 128, 192, 256, 384);
    int width = ask_between(asking, "width", 1000, 2001, 9999, 2);
    ask_text(asking, "How many blocks of %d threads cover a row of %d values?", threads, width);
}

static void dynamic_bytes_left(Asking *asking)
{
    ask_text(asking,
             "A kernel has a static shared array of %d floats. How many dynamic bytes can its "
             "launch ask for, without opting in to more?",
             ask_between(asking, "floats", 1024, 1088, 8192, 64));
}

static void own_shared_bytes(Asking *asking)
{
    Case *test = ask_case(asking);
    test->parameter = ask_between(asking, "radius", 8, 9, 31, 1);
    ask_text(asking,
             "How many bytes of shared memory, static plus dynamic, does a block of your row_sum "
             "have on wide rows at radius %d?",
             test->parameter);
}

static const Question questions[] = {
    {.ask = tile_bytes},
    {.ask = blocks_for_a_row},
    {.ask = dynamic_bytes_left},
    {.ask = own_shared_bytes, .about = "counted"},
    {.written = "Why does cudaDeviceSynchronize succeed after a launch that was refused?"},
    {0},
};
QUESTIONS_REGISTER("lab2", questions)
