/* lateness.h: applies the course's late policy, if this lab has a deadline. */
#ifndef CLASS_SCORING_LATENESS_H
#define CLASS_SCORING_LATENESS_H
#include "class/model/class_run.h"

/* What tells a student in every lab's folder. Moodle numbers them anew for each assignment. */
const char *lateness_person(ClassRun *run, const Student *student);
/* Counts the slip days that the folders beside this one show for the labs that were due before. */
void lateness_recall(ClassRun *run);
/* Whether the policy lets this attempt count, if the student has another. */
bool lateness_allows(ClassRun *run, const Student *student, const Attempt *attempt);
double lateness_loss_percent(ClassRun *run, const Student *student, const Attempt *attempt);
/* Sets the student's days, and adds the loss to their adjustments, or holds them. */
void lateness_apply(ClassRun *run, Student *student);
time_t lateness_time(ClassRun *run, const Student *student, const Attempt *attempt); /* or 0 */

#endif
