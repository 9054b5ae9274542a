/* frames.h: finds the lines behind a kernel's stack frame. */
#ifndef ANALYSIS_FRAMES_H
#define ANALYSIS_FRAMES_H
#include "device/traffic.h"
#include "ptx/ptx.h"

/* Of the lines with local traffic, the busiest that indexes at run time, else the busiest of all.
 * 0 if there is none, or if the frame only serves a library function such as printf or sinf. */
Position frames_blame(const PtxModule *module, const LineTable *lines);
/* Counts the unsigned indexes that are widened before the kernel's first loop and used again after
 * it, so that they take registers all through it. Gives their line. */
Position frames_unsigned_offsets(const PtxModule *module, const PtxKernel *kernel, int *count);

#endif
