/* questions.c: the wording of lab 7's questions, and the numbers that a student's id draws. */
#include "lab/question.h"

static void plain_sectors(Asking *asking)
{
    ask_text(asking,
             "A warp makes 32 neighbouring outputs of one row, a lane each, straight from global "
             "memory. Each row of b starts a sector. How many sectors do its load requests add up "
             "to, for "
             "k = %d? A sector counts each time that it is asked for.",
             ask_between(asking, "k", 100, 30, 990, 1));
}

static void tile_loads(Asking *asking)
{
    int rows = ASK_AMONG(asking, "rows", 64, 64, 128);
    int columns = ASK_AMONG(asking, "columns", 32, 16, 32);
    int k = ask_between(asking, "k", 50, 20, 400, 10);
    ask_text(asking,
             "Each block makes %d x %d outputs, and loads every value that it needs once. How many "
             "values do all blocks load for m = n = 256 and k = %d?",
             rows, columns, k);
}

static void patch_loads(Asking *asking)
{
    int rows = ask_between(asking, "rows", 8, 6, 12, 1);
    int columns = ask_between(asking, "columns", 4, 2, 5, 1);
    int k = ask_between(asking, "k", 96, 16, 256, 8);
    ask_text(asking,
             "A thread keeps %d x %d outputs in registers. How many values must it load from the "
             "shared tiles for k = %d?",
             rows, columns, k);
}

static void patch_wavefronts(Asking *asking)
{
    int stride = ASK_AMONG(asking, "stride", 8, 8, 16, 24, 40, 48);
    int steps = ask_between(asking, "steps", 12, 5, 60, 1);
    ask_text(
        asking,
        "With float s[], each lane of a warp reads the float4 that starts at s[%d * lane]. How "
        "many wavefronts do %d such reads take?",
        stride, steps);
}

static void own_blocks(Asking *asking)
{
    Case *test = ask_case(asking);
    test->parameter = 4;
    test->width = ask_between(asking, "m", 300, 130, 1200, 2);
    test->height = ask_between(asking, "n", 200, 130, 600, 2);
    ask_text(asking, "How many blocks does your multiply start for m = %d, n = %d and k = %d?",
             test->width, test->height, test->parameter);
}

static const Question questions[] = {
    {.ask = plain_sectors},
    {.ask = tile_loads},
    {.ask = patch_loads},
    {.ask = patch_wavefronts},
    {.ask = own_blocks, .about = "oblong"},
    {.written =
         "Shared tiles cut the load sectors to a tenth or less, but the time by far less. Why? "
         "And why do register tiles then gain so much?"},
    {0},
};
QUESTIONS_REGISTER("lab7", questions)
