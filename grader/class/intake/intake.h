/* intake.h: turns the downloads and the gradebook into a roster with each student's attempts. */
#ifndef CLASS_INTAKE_INTAKE_H
#define CLASS_INTAKE_INTAKE_H
#include "class/model/class_run.h"

typedef struct {
    const char *submissions; /* this run's download, or NULL */
    bool forgets;            /* it is to be taken off the shelf */
    const char *gradebook;   /* the path of one that is new to the folder, "" for none, or NULL */
    const char *release;     /* as for decisions_read */
} Arrival;

/* Adds what has arrived to the shelf, in memory. Returns 0, EXIT_WRONG_CALL or EXIT_NOT_GRADED. One
 * student's trouble is a notice or a hold, not a failure. */
int intake_read(ClassRun *run, const Arrival *arrival, Error *error);

#endif
