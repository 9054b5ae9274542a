/* on_gpu.h: runs a case on the GPU, after the simulator has found it sound. */
#ifndef LAB_ON_GPU_H
#define LAB_ON_GPU_H
#include "lab/grading.h"

typedef enum {
    ON_GPU_RIGHT,
    ON_GPU_WRONG,  /* the code's fault */
    ON_GPU_UNFIT,  /* nobody's: the card is busy, or cannot take a launch that the course allows */
    ON_GPU_FAILED, /* our fault or the machine's */
} GpuVerdict;

/* Anything but ON_GPU_RIGHT fills the error. */

/* Runs a simulated trial again and compares its output. */
GpuVerdict on_gpu_check(const Grading *grading, const Trial *simulated, Error *error);
/* Times a sampled trial's case, with the kernels of this assembly for the card. */
GpuVerdict on_gpu_time(const Grading *grading, Trial *sampled, const Assembly *assembly,
                       GpuTiming *timing, Error *error);

#endif
