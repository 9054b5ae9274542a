/* decisions.h: held.csv, which lists what is held and keeps what staff decided about it. */
#ifndef CLASS_SCORING_DECISIONS_H
#define CLASS_SCORING_DECISIONS_H
#include "class/model/class_run.h"

bool decisions_read(ClassRun *run, Error *error);
/* Once the roster is whole. `release` is NULL, "all", or students with commas between them: what
 * the file lists of theirs without a decision is released. */
bool decisions_resolve(ClassRun *run, const char *release, Error *error);
const Decision *decisions_find(const ClassRun *run, const Student *student,
                               const char *hold);                              /* or NULL */
bool decisions_lists(ClassRun *run, const Student *student, const char *hold); /* decided or not */
/* After the gate. It leaves the file alone if that was saved since it was read. */
bool decisions_write(ClassRun *run, Error *error);

#endif
