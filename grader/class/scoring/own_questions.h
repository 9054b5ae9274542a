/* own_questions.h: whether a file answers the questions of the student who handed it in.
 *
 * labcheck marks a file against the id that the file records, so its result is the same whoever
 * hands it in, and can be stored by the file alone. Only here does that id meet the roster. */
#ifndef CLASS_SCORING_OWN_QUESTIONS_H
#define CLASS_SCORING_OWN_QUESTIONS_H
#include "class/model/class_run.h"
#include "result/result.h"

/* Holds the row unless the id is one of the student's own, or of a member of their group. */
void own_questions_review(ClassRun *run, Student *student, const Result *result);

#endif
