/* answers.h: finds the `// Q1: 4` lines of a source file. score_answers (marking.h) marks them. */
#ifndef LAB_ANSWERS_H
#define LAB_ANSWERS_H
#include "lab/quiz.h"
#include "result/result.h"

/* The last answer given to a question, with the comment lines that carry it on, as a string that
 * the caller frees. It is empty if there is none. */
char *answers_find(const char *source, int number, int *line);
/* Lists the questions in the result, with the answers in its source, as yet unmarked. */
void answers_collect(const Quiz *quiz, Result *result);
/* Adds a note if the file, the id that was given and the course's settings do not go together. */
void answers_add_notes(const Quiz *quiz, const Course *course, Result *result);
/* Whether the questions are those of one of the submitters, a list for quiz_id_is_among. */
bool answers_belong_to(const Result *result, const Course *course, const char *submitters,
                       Error *error);
/* The result as a kit without keys would show it. Free only its `checks` and `findings.items`. */
Result answers_concealed(const Result *result);

#endif
