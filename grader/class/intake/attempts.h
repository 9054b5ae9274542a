/* attempts.h: a student's attempts in all downloads, and the one that counts.
 *
 * Within one system the newest counts: by its numbers or dates, or else the one that was given
 * last. Between a system and a plain file, it is the one that came to the folder later. Where that
 * may be wrong, the student is held. The course's policy can prefer an earlier attempt. */
#ifndef CLASS_INTAKE_ATTEMPTS_H
#define CLASS_INTAKE_ATTEMPTS_H
#include "class/intake/owners.h"

void attempts_collect(ClassRun *run, const OwnedFiles *owned, Student *student);
/* Sets each student's work, and leaves only the attempts that the policy allows. It needs their
 * adjustments, for extensions. */
bool attempts_choose(ClassRun *run, Error *error);
/* Lets this attempt count, with staff's corrected copy if there is one. */
bool attempts_take(ClassRun *run, Student *student, const Attempt *attempt, Error *error);

#endif
