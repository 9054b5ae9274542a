/* questions.c: lab 5's questions. Their keys are in keys.c. */
#include "lab/question.h"

static void down_a_tile(Asking *asking)
{
    int lanes = ask_between(asking, "lanes", 32, 9, 30, 1);
    int column = ask_between(asking, "column", 0, 1, 31, 1);
    char who[32] = "the lanes";
    if (ask_is_own(asking))
        TEXT_SET(who, "only lanes 0 to %d", lanes - 1);
    ask_text(asking,
             "With float tile[32][32], %s of a warp read tile[lane][%d]. How many wavefronts is "
             "that?",
             who, column);
}

/* One warp's count is one of a few powers of two, so the drawn questions ask about several. */
static void ask_strided(Asking *asking, const char *type, char array, int stride)
{
    int warps = ask_between(asking, "warps", 1, 5, 19, 1);
    char index[32] = "lane";
    if (stride > 1)
        TEXT_SET(index, "%d * lane", stride);
    if (ask_is_own(asking))
        ask_text(asking,
                 "With %s %c[], all lanes of %d warps read %c[%s]. How many wavefronts in all?",
                 type, array, warps, array, index);
    else
        ask_text(asking, "With %s %c[], they read %c[%s]. How many wavefronts?", type, array, array,
                 index);
}

static void floats(Asking *asking)
{
    ask_strided(asking, "float", 's', ASK_AMONG(asking, "stride", 6, 10, 12, 14, 20, 24, 28, 40));
}

static void doubles(Asking *asking)
{
    ask_strided(asking, "double", 'd', ask_between(asking, "stride", 1, 3, 9, 2));
}

static void vectors(Asking *asking)
{
    ask_strided(asking, "float4", 'v', ask_between(asking, "stride", 1, 3, 9, 2));
}

static void vectors_apart(Asking *asking)
{
    ask_strided(asking, "float4", 'v', ASK_AMONG(asking, "stride", 2, 4, 6, 10, 12));
}

static const Question questions[] = {
    {.ask = down_a_tile},
    {.ask = floats},
    {.ask = doubles},
    {.ask = vectors},
    {.ask = vectors_apart},
    {.written = "Measure these patterns with labcheck run. Are wide accesses served by half- and "
                "quarter-warps? What shows it?"},
    {0},
};
QUESTIONS_REGISTER("lab5", questions)
