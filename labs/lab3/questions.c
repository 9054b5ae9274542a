/* questions.c: lab 3's questions. Their keys are in keys.c. */
#include "lab/question.h"

/* Far enough out to be mirrored twice, and never three times. */
static void mirrored_index(Asking *asking)
{
    int width = ask_between(asking, "width", 4, 9, 24, 1);
    int x = ask_between(asking, "x", -5, 4 - 2 * width, -width, 1);
    ask_text(asking, "In a row of width %d, which index does x = %d mirror to?", width, x);
}

static void loads_without_a_tile(Asking *asking)
{
    ask_text(asking,
             "Without a tile, how many values are loaded from global memory per output at radius "
             "%d?",
             ask_between(asking, "radius", 32, 33, 99, 1));
}

/* An odd number of eighths of the tile, so that the answer always has two decimals. */
static void loads_with_a_tile(Asking *asking)
{
    int outputs = ASK_AMONG(asking, "outputs", 128, 64, 96, 128, 160, 192), eighth = outputs / 8;
    int radius = ask_between(asking, "radius", 32, eighth, 19 * eighth, 2 * eighth);
    ask_text(asking,
             "A block loads a tile and its halos for %d outputs at radius %d. How many values is "
             "that per output?",
             outputs, radius);
}

static void own_shared_bytes(Asking *asking)
{
    Case *test = ask_case(asking);
    test->parameter = ask_between(asking, "radius", 32, 9, 31, 1);
    ask_text(asking,
             "How many bytes of shared memory, static plus dynamic, does a block of your "
             "row_filter have on wide rows at radius %d?",
             test->parameter);
}

static const Question questions[] = {
    {.ask = mirrored_index},
    {.ask = loads_without_a_tile},
    {.ask = loads_with_a_tile},
    {.ask = own_shared_bytes, .about = "counted"},
    {.written = "Predict how much a tile gains over global memory at radius 1 and at radius 32. "
                "Compare the counts, and the times if you can, and explain."},
    {0},
};
QUESTIONS_REGISTER("lab3", questions)
