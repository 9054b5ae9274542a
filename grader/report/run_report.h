/* run_report.h: the two reports of `labcheck run`. */
#ifndef REPORT_RUN_REPORT_H
#define REPORT_RUN_REPORT_H
#include "report/terminal_style.h"
#include "result/run_result.h"

void run_terminal_report(const RunResult *result, const Terminal *terminal);
void run_json_report(const RunResult *result, Text *out);

#endif
