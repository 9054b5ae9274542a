/* array_names.h: gives a trace's arrays the names by which its kernels know them. */
#ifndef ANALYSIS_ARRAY_NAMES_H
#define ANALYSIS_ARRAY_NAMES_H
#include "result/result.h"

/* "the cudaMalloc from line 12" becomes "in", if the kernel's parameter `in` points at its start.
 * PTX has no such names, so they are read from the kernel's heading in the source. A heading that
 * cannot be read changes nothing, and a lab's own arrays keep their names. */
void array_names_apply(Trace *trace, const KernelResult *kernels, const char *source,
                       const Headers *headers);

#endif
