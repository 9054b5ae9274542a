/* questions.c: lab N's questions. Their keys are in keys.c. */
#include "lab/question.h"

static void sectors(Asking *asking)
{
    ask_text(asking, "How many sectors do %d neighbouring floats fill?",
             ask_between(asking, "floats", 32, 40, 400, 8));
}

static const Question questions[] = {
    {.ask = sectors},
    {.written = "Why should neighbouring threads take neighbouring values?"},
    {0},
};
QUESTIONS_REGISTER("labN", questions)
