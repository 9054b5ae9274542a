/* grading.h: the state of grading one file, which the parts of lab/ share. */
#ifndef LAB_GRADING_H
#define LAB_GRADING_H
#include "gpu/gpu.h"
#include "lab/calibration.h"
#include "lab/quiz.h"
#include "lab/trial.h"
#include "result/result.h"

typedef struct {
    const Lab *lab;
    const Course *course;
    const Calibration *calibration;
    const CardProfile *card; /* for estimates; NULL if none are wanted */
    uint64_t seed;
    Quiz quiz;
    int jobs;
    const Program *program;
    Disassembly disassembly;

    Gpu *gpu;              /* NULL if there is none to use */
    Assembly gpu_assembly; /* for its architecture */
    bool gpu_is_required;  /* then its failure is "not graded" rather than "pending" */

    Trial *trials; /* one for each case of the plan, in order */
    size_t trial_count;
    Result *result;
} Grading;

/* The trial of the case with this label, which the lab's plan must have. */
Trial *grading_trial(const Grading *grading, const char *label);
/* The numbers from which a trial's data come: the same, whichever order the trials run in. */
Random grading_random(const Grading *grading, const Trial *trial);
/* Takes over a trial's findings. Each is reported once, with the first case that showed it. */
void grading_report_findings(const Grading *grading, const Trial *trial);
/* Marks the whole result as not graded. The first reason stays. */
void grading_give_up(const Grading *grading, const char *reason);

#endif
