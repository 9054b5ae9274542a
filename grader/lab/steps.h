/* steps.h: the steps of grading one file, in the order in which grade.c takes them. */
#ifndef LAB_STEPS_H
#define LAB_STEPS_H
#include "lab/grading.h"
#include "lab/trial.h"
#include "result/result.h"

/* simulation.c: runs a lab's cases on the simulator. */
/* Runs the trials, side by side. One that is not worth running stays TRIAL_NOT_RUN. */
void simulation_run_all(const Grading *grading);
/* Runs one more trial, whose input is this picture. */
void simulation_run_picture(const Grading *grading, Trial *trial, const Array *picture);

/* Runs a trial's case again, only to fill the trace. */
void simulation_replay(const Grading *grading, const Trial *trial, Trace *trace);

/* replay.c: adds the result's recordings, once all else is in it. */
void replay_cases(const Grading *grading, TraceRequest request);
/* Gives a recording the trial's inputs, and the part of its outputs around the first wrong cell. */
void replay_add_cells(Recording *recording, const Trial *trial);

/* Runs just the blocks that the estimator asks for. The trial stays TRIAL_NOT_RUN if the entry
 * returns. */
void simulation_estimate(const Grading *grading, Trial *trial, Random random);

/* speed_estimate.c. Adds the estimate of a check's timed case to the result. */
const EstimatedTiming *speed_estimate(const Marking *marking, const Trial *timed,
                                      double target_share);
void speed_estimate_own_case(const Grading *grading,
                             const Trial *trial);                       /* if it is large enough */
void speed_estimate_describe(const EstimatedTiming *timing, Text *out); /* for the check's row */
void speed_estimate_warn(Marking *marking, const Trial *timed, const EstimatedTiming *timing);

/* sweep.c: shows what register limits do to one kernel. It earns no points. */
/* Does nothing unless the lab asks for a sweep and the case that it names launched a kernel. */
void sweep_registers(const Grading *grading);

/* pictures.c: a trial's output as grey pictures. The trial must have one. */
/* Shrunk to fit a report. result_free releases them. */
Pictures pictures_for_report(const Trial *trial);
/* The actual output at its full size, black where nothing was written. Release with array_free. */
Array pictures_whole_output(const Trial *trial);

/* summary.c: picks what a report shows from all that the trials found. */
/* Kernels, traffic, the wrong output, pictures and printed text. */
void summary_of_trials(const Grading *grading);
/* Once the checks are marked: orders the findings, and names the next thing to do. */
void summary_advise(Result *result);

#endif
