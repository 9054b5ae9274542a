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
/* The parts of that table. `warp_lanes` is how many lanes the launch's warps have, on average. */
void terminal_traffic_heading(const char *title, const char *cases, const Terminal *terminal);
void terminal_traffic_rows(const LineTable *lines, double warp_lanes, const Listing *listing,
                           const Terminal *terminal);
void terminal_sweep(const Result *result, const Terminal *terminal);
void terminal_banks(const Result *result, const Terminal *terminal);
void terminal_bank_grid(const BankAccess *access, const Terminal *terminal); /* only its drawing */
void terminal_mismatch(const Mismatch *mismatch, const Terminal *terminal);

/* terminal_case.c: the input, the expected output and the actual one, where they are small. */
void terminal_own_case(const Result *result, const Terminal *terminal);

/* terminal_code.c */
/* For each launched kernel that spills: its limit, and the lines that spill most. `gap` says why if
 * those are unknown. */
void terminal_spills(const KernelResult *kernels, size_t count, const char *gap, bool every_line,
                     const Listing *listing, const Terminal *terminal);
/* A table by line, and then every instruction. Without SASS it gives the PTX. */
void terminal_machine_code(const KernelResult *kernel, bool with_ptx, const Listing *listing,
                           const Terminal *terminal);
void terminal_code_gap(const char *gap, const Terminal *terminal); /* prints nothing for "" */

#endif
