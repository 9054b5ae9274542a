/* terminal_tables.h: the tables and drawings of a result's screen. Each adds nothing if the result
 * has nothing for it, and otherwise starts with an empty line. */
#ifndef REPORT_TERMINAL_TABLES_H
#define REPORT_TERMINAL_TABLES_H
#include "report/terminal_style.h"
#include "result/result.h"

void terminal_kernels(const KernelResult *kernels, size_t count, const Terminal *terminal);
/* `cases` names what was counted, for the heading; it may be empty. */
void terminal_traffic(const KernelResult *kernels, size_t count, const char *cases, bool every_line,
                      const Listing *listing, const Terminal *terminal);
void terminal_sweep(const Result *result, const Terminal *terminal);
void terminal_banks(const Result *result, const Terminal *terminal);
void terminal_mismatch(const Mismatch *mismatch, const Terminal *terminal);

#endif
