#include "lab/question.h"

static void sectors(Asking *asking)
{
    ask_text(asking, "How many sectors do %d neighbouring floats fill?",
             ask_between(asking, "floats", 32, 40, 400, 8));
}

static const Question questions[] = {{.ask = sectors}, {0}};
QUESTIONS_REGISTER("doubling", questions)
