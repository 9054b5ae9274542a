/* marking.h: gives a check its points. A lab's own score functions are built from these. */
#ifndef LAB_MARKING_H
#define LAB_MARKING_H
#include "lab/grading.h"

struct Marking {
    const Grading *grading;
    const Check *check;
    CheckResult *mark; /* starts as failed */
};

/* The share of the check's cases whose output is right. */
void score_cases(Marking *marking);
/* All or nothing: none of the check's `faults` in any case, in code that gets half of them right.
 */
void score_soundness(Marking *marking);
void score_speed(Marking *marking);
void score_answers(Marking *marking);

#define ANSWERS_CHECK                                                                         \
    {                                                                                         \
        .id = "answers", .title = "Answers", .points = 10, .score = score_answers,            \
        .goal = "Right answers to the numeric questions, as comment lines such as // Q1: 12." \
    }

/* The gates. If one gives NULL or false, it has marked the check: just return. */

/* The trial of the case `measured_on`, if its output is right. */
const Trial *marking_measured(Marking *marking);
/* Whether all the check's cases are right, with none of the check's `faults`. */
bool marking_all_right(Marking *marking);
/* Whether the trial's output came through shared memory; adds a finding if not. */
bool marking_through_shared(Marking *marking, const Trial *trial);

/* `share` is from 0 to 1. The text says why, in a few words. */
void marking_award(Marking *marking, double share, const char *format, ...) PRINTF_LIKE(3);
/* Awards by the check's scale. True if that is every point. */
bool marking_slide(Marking *marking, double value);
/* For a speed check that a gate has failed. Without a GPU, its points then stay pending. */
void marking_block_speed(Marking *marking);
/* For a trial that is TRIAL_NOT_GRADED, or a goal that this machine puts out of reach. */
void marking_withhold(Marking *marking, const char *reason);
int marking_line_of(const Marking *marking, const LaunchRecord *launch);
/* The result is valid until the next finding is added. */
Finding *marking_finding(Marking *marking, const Trial *trial, FindingId id, int line,
                         const char *format, ...) PRINTF_LIKE(5);

#endif
