/* simulation.h: runs a lab's cases on the simulator. */
#ifndef LAB_SIMULATION_H
#define LAB_SIMULATION_H
#include "lab/grading.h"

/* Runs the trials, side by side. One that is not worth running stays TRIAL_NOT_RUN. */
void simulation_run_all(const Grading *grading);
/* Runs one more trial, whose input is this picture. */
void simulation_run_picture(const Grading *grading, Trial *trial, const Array *picture);

#endif
