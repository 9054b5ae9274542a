/* fuzz_answers.c: the `// Q1:` lines of a source file, and the numbers in them. */
#include <stdlib.h>

#include "lab/answer_value.h"
#include "lab/answers.h"
#include "targets.h"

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
    return gives_a_key;
}
