/* questions.c: lab 6's questions. Their keys are in keys.c. */
#include "lab/question.h"

static void queue(Asking *asking)
{
    int millions = ask_between(asking, "millions", 12, 8, 60, 1);
    int percent = ask_between(asking, "percent", 25, 10, 45, 5);
    ask_text(asking,
             "Of a picture's %d million pixels, %d%% are white. Each pixel is counted by a global "
             "atomic, and those on one address take 2 ns each. How many microseconds does the "
             "white bin take?",
             millions, percent);
}

static void tree(Asking *asking)
{
    int blocks = ask_between(asking, "blocks", 10, 11, 60, 1);
    int threads = ASK_AMONG(asking, "threads", 512, 128, 256, 512, 1024);
    ask_text(asking,
             "Each of %d blocks sums %d values as a tree, with its active threads packed at the "
             "front. Count a warp once for each step in which any of its lanes adds. How many "
             "warps is that in all?",
             blocks, threads);
}

static void shuffles(Asking *asking)
{
    int blocks = ask_between(asking, "blocks", 20, 11, 60, 1);
    int threads = ask_between(asking, "threads", 256, 128, 1024, 128);
    ask_text(asking,
             "In each of %d blocks of %d threads, every warp sums its 32 values by shuffles. Then "
             "one warp of each block does the same once more. How many shuffles do all warps "
             "together execute?",
             blocks, threads);
}

static void private_bins(Asking *asking)
{
    int blocks = ask_between(asking, "blocks", 500, 200, 2000, 100);
    int bytes = ask_between(asking, "bytes", 40, 20, 90, 5);
    ask_text(asking,
             "%d blocks count in private bins, and each then adds all 256 of them to global "
             "memory. How many bytes must the input have for that to be one atomic for every %d "
             "bytes?",
             blocks, bytes);
}

static void own_writes(Asking *asking)
{
    int n = ask_between(asking, "n", 5000, 3000, 60000, 1);
    ask_case(asking)->width = n;
    ask_text(asking,
             "How many stores and atomics do the kernels of your total make on global memory for "
             "%d values? Count each lane's.",
             n);
}

static const Question questions[] = {
    {.ask = queue},
    {.ask = tree},
    {.ask = shuffles},
    {.ask = private_bins},
    {.ask = own_writes, .about = "asked"},
    {.written = "On a GPU, a total that ends in atomics can differ in its last digits from one run "
                "to the next, while count_bytes cannot. Why? How could you make the total repeat, "
                "and at what cost?"},
    {0},
};
QUESTIONS_REGISTER("lab6", questions)
