/* score.h: a student's score, from labcheck's result, the rule for pending points and staff's
 * adjustments. In this order:
 *
 *   1. each check, with its adjustments, kept between 0 and what it is worth;
 *   2. their sum, scaled up to the lab's total if checks are left out (rescaled or excused);
 *   3. or in place of that, a total that staff have set;
 *   4. plus the marks for written answers;
 *   5. plus percentages of that, plus points on the total; never below 0. */
#ifndef CLASS_SCORING_SCORE_H
#define CLASS_SCORING_SCORE_H
#include "class/model/class_run.h"
#include "result/result.h"

extern const char *const student_status_names[STATUS_COUNT];

/* Sets the student's score and each adjustment's effect. `result` is NULL if there is no file. */
void score_student(ClassRun *run, Student *student, const Result *result);
/* "72.5", or the name of the status. */
const char *score_outcome(Pool *pool, const Score *score);

#endif
