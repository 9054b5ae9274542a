/* policy.h: the course's rules for deadlines and weights, from its settings file. */
#ifndef CLASS_MODEL_POLICY_H
#define CLASS_MODEL_POLICY_H
#include <time.h>

#include "base/error.h"

enum { SECONDS_A_DAY = 86400 };

typedef enum { COUNT_UNSAID, COUNT_LAST, COUNT_LAST_ON_TIME, COUNT_BEST } CountedAttempt;

typedef struct {
    char lab[32];
    time_t deadline; /* 0 if it has none */
    char zone[64];
    double weight;
} LabPolicy;

typedef struct {
    double loss_percent; /* for each day begun */
    double grace_minutes;
    double cutoff_days; /* later work earns nothing; below 0 if there is no such day */
    double slip_days;   /* for the whole term */
    CountedAttempt attempt;
    LabPolicy *labs;
    size_t lab_count;
} Policy;

/* `course` is "" for the shipped settings. Free the policy even after a failure. */
bool policy_read(const char *course, Policy *policy, Error *error);
LabPolicy policy_of_lab(const Policy *policy, const char *lab);
bool policy_comes_before(const LabPolicy *one, const LabPolicy *other); /* by deadline, then name */
void policy_free(Policy *policy);

/* Reads a time as Moodle, Blackboard or Gradescope write it. One without an offset is of the zone.
 * Gives 0 if it is none of those. */
time_t policy_read_time(const char *text, const char *zone);
void policy_write_time(time_t time, const char *zone, char text[32]); /* "2031-03-04 21:07:55" */

#endif
