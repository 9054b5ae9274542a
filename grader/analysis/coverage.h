/* coverage.h: says how much of a program ran, when a stop or a sample left some of it out. */
#ifndef ANALYSIS_COVERAGE_H
#define ANALYSIS_COVERAGE_H
#include "result/run_result.h"

/* A launch that needs this long on the simulator is worth a sample. */
#define COVERAGE_LONG_LAUNCH_S 120.0
#define COVERAGE_SURE_PACE_S 2.0  /* after so long, its pace tells how long it needs */
enum { COVERAGE_FEW_BLOCKS = 8 }; /* no sample is smaller */

uint64_t coverage_blocks(const RunLaunch *launch); /* of its grid */
/* The launch in which the run was stopped; NULL if it was between launches, or not stopped. */
const RunLaunch *coverage_stopped_launch(const RunResult *result);
/* How many launches left blocks out because of --sample. */
size_t coverage_sampled_launches(const RunResult *result);

/* Each adds a few sentences, or nothing if it has nothing to say. */
void coverage_describe_stop(const RunResult *result, Text *out); /* why, and how far the run got */
void coverage_describe_sample(const RunResult *result, Text *out);
void coverage_suggest(const RunResult *result, Text *out); /* how to get further, or sooner */

void coverage_add_duration(Text *out, double seconds); /* "40 seconds", "12 minutes", "3 hours" */

#endif
