/* gate.h: the one gate before the LMS. A student's row is uploaded only if nothing speaks against
 * it.
 *
 * Any step may add a Hold. Its id is made of its kind and its facts, so that a decision in held.csv
 * lasts for as long as those do: leave to replace a 75 in the LMS is no leave to replace a 60. */
#ifndef CLASS_SCORING_GATE_H
#define CLASS_SCORING_GATE_H
#include "class/model/class_run.h"
#include "result/result.h"

const char *gate_hold_id(ClassRun *run, const char *kind, const char *facts);
/* Returns whether staff have released it. */
bool gate_hold(ClassRun *run, Student *student, const char *kind, const char *facts,
               const char *format, ...) PRINTF_LIKE(5);

/* These two take NULL for a student without a result. The first comes before scoring, since a mark
 * for another text does not count. The second is the last word. */
void gate_review_rows(ClassRun *run, Student *student, const Result *result);
void gate_close(ClassRun *run, Student *student, const Result *result);
bool gate_is_open(const Student *student);

bool gate_is_same_text(ClassRun *run, const char *one, const char *other);
const char *gate_answer(const Result *result, const char *question); /* its text, or "" */
const char *gate_rubric(ClassRun *run);                              /* as in LedgerSettings */
/* In the column's scale: "72.5", "EX", or "" for none. */
const char *gate_lms_value(ClassRun *run, const Student *student);
const char *gate_our_value(ClassRun *run, const Student *student);
double gate_worth(const ClassRun *run); /* of the column */
/* The student's LedgerEntry.sent after this run. */
const char *gate_sent(ClassRun *run, const Student *student, bool is_uploaded);

#endif
