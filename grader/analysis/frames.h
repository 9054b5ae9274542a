/* frames.h: finds the line that keeps a kernel's array in local memory. */
#ifndef ANALYSIS_FRAMES_H
#define ANALYSIS_FRAMES_H
#include "device/traffic.h"
#include "ptx/ptx.h"

/* Of the lines with local traffic, the busiest that indexes at run time, else the busiest of all.
 * 0 if there is none, or if the frame only serves a library function such as printf or sinf. */
Position frames_blame(const PtxModule *module, const LineTable *lines);

#endif
