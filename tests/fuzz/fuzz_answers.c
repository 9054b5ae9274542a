/* fuzz_answers.c: the `// Q1:` lines of a source file, the numbers in them, and its id line. */
#include <stdlib.h>
#include <string.h>

#include "lab/answer_value.h"
#include "lab/answers.h"
#include "targets.h"

static void ask_for_bytes(Asking *asking)
{
    ask_text(asking, "How many bytes are %d floats?", ask_between(asking, "floats", 2, 3, 99, 1));
}

static void reword(const char *source)
{
    static const Question questions[] = {{.ask = ask_for_bytes}, {.ask = ask_for_bytes}};
    Quiz quiz = quiz_choose(&(Lab){.name = "fuzz"}, &(Course){0}, NULL, source);
    quiz.questions = (Questions){"fuzz", questions, 2, NULL};
    quiz.student = (StudentId){"ada"};
    Text out = {0}, reworded = {0};
    quiz_write(&quiz, source, &out, &reworded);
    REQUIRE(strstr(out.data, quiz_ask(&quiz, 1, NULL).text) != NULL);
    text_free(&out);
    text_free(&reworded);
}

bool fuzz_answers(const char *bytes, size_t length)
{
    static const double keys[] = {1088, 1.5, 0};
    bool gives_a_key = false;
    for (int number = 1; number <= 3; number++) {
        int line = 0;
        char *answer = answers_find(bytes, number, &line);
        REQUIRE(line >= 0 && (size_t)line <= length && (line > 0 || !*answer));
        gives_a_key |=
            answer_value(answer, "How many bytes?", keys[number - 1]) == keys[number - 1];
        free(answer);
    }
    reword(bytes);
    return gives_a_key;
}
