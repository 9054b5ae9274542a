/* verdict.h: decides whether a simulated call went right, and says what went wrong. */
#ifndef LAB_VERDICT_H
#define LAB_VERDICT_H
#include "lab/stage.h"

/* Judges how the call ended. If that is as it should be, the trial stays TRIAL_NOT_RUN. */
void verdict_on_ending(const Stage *stage, const Program *program, const SessionOutcome *outcome);
/* Judges the outputs of a call that returned. */
void verdict_on_output(const Stage *stage, const Program *program);
/* Whether a kernel ended early. Then the state of the output says nothing more. */
bool verdict_was_stopped(const Trial *trial);
/* Adds the finding about one wrong cell of the shown output, on the line that stored it. `more`
 * ends its message. */
Finding *verdict_report_cell(const Stage *stage, int x, int y, const char *actual,
                             const char *expected, const char *more);

#endif
