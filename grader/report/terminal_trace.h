/* terminal_trace.h: the steps of the thread that --trace asks for, as a table. */
#ifndef REPORT_TERMINAL_TRACE_H
#define REPORT_TERMINAL_TRACE_H
#include "report/terminal_style.h"
#include "result/result.h"

/* `case_name` is empty for a whole program. Adds nothing unless the trace asks for a thread. */
void terminal_trace(const Terminal *terminal, const Trace *trace, const KernelResult *kernels,
                    const char *case_name);

#endif
