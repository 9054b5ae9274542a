/* start.h: opens a run, from the command line and what the output folder remembers. */
#ifndef CLI_LABGRADE_START_H
#define CLI_LABGRADE_START_H
#include "class/intake/intake.h"
#include "cli/labgrade/request.h"

/* Returns 0 or an exit status. Close the run even after a failure. */
int start_run(const CommandLine *request, ClassRun *run, Arrival *arrival, Error *error);
/* Has the folder keep what has arrived, the seed and the options, once they have proved usable. */
bool remember_run(ClassRun *run, Error *error);
void end_run(ClassRun *run);

#endif
