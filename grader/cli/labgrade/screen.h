/* screen.h: what labgrade shows while it works, and at the end. */
#ifndef CLI_LABGRADE_SCREEN_H
#define CLI_LABGRADE_SCREEN_H
#include "class/grading/tasks.h"
#include "class/output/publish.h"

/* Shows on standard error how far grading has come: as a bar on a terminal, and
 * otherwise as a line for each tenth. */
void progress_begin(const Tasks *tasks);
void progress_show(const Tasks *tasks);
void progress_end(void);

/* What labgrade prints at the end of a run. */
/* `out` is the output folder as the user named it. */
void summary_print(const ClassRun *run, const Publication *publication, const char *out);

#endif
