/* reports.h: a result, or a run, as text or JSON. Each adds to a Text, and prints nothing. */
#ifndef REPORT_REPORTS_H
#define REPORT_REPORTS_H
#include "report/json.h"
#include "report/terminal_style.h"
#include "result/result.h"
#include "result/run_result.h"

/* json_report.c: a result as the JSON that docs/result-format.md describes. */
void json_report(const Result *result, Text *out);

/* The parts that `labcheck run` writes too. Each adds one member to the open object. */
void json_findings(Json *json, const FindingList *findings);              /* "findings" */
void json_kernels(Json *json, const KernelResult *kernels, size_t count); /* "kernels" */
void json_lines(Json *json, const LineTable *lines);                      /* "lines" */
void json_position(Json *json, const char *key, Position position); /* and "file", in a header */
/* One kernel's listings, as {"ptx": [...], "sass": [...]}. */
void json_machine_code(Json *json, const char *key, const MachineCode *code);

/* estimate_report.c */
/* Adds "estimate" and "no_estimate" to the open object. */
void json_estimate(Json *json, const Estimate *estimate, const EstimateCard *card);
void json_caches(Json *json, const CacheCounts *caches);   /* "caches", if there are any counts */
void json_lab_estimates(Json *json, const Result *result); /* "estimates" */
void terminal_lab_estimates(const Result *result, const Terminal *terminal);
void terminal_run_estimates(const RunResult *result, const Terminal *terminal);

/* gradescope_report.c: a result as Gradescope's results.json. */
/* `screen` is the text report, without colour or seed. A result that is not graded gets no score
 * at all, which Gradescope shows as a failure of the autograder rather than as a mark. The check
 * `secret`, if not NULL, stays hidden until the grades are published, and with it the total. */
void gradescope_report(const Result *result, const char *screen, const char *secret, Text *out);

/* terminal_report.c: a result as the screen that a student reads. It never shows the seed. */
/* `path` is how findings name the file. Unless `verbose`, only the most urgent findings and the
 * costliest lines are shown. */
void terminal_report(const Result *result, const char *path, bool verbose,
                     const Terminal *terminal);
/* Only the findings, each on one line, and the score. */
void terminal_brief_report(const Result *result, const char *path, const Terminal *terminal);

/* terminal_progress.c: how the work is getting on. */
/* What differs between two results of one lab, both of a file that compiled. */
void terminal_changes(const Result *before, const Result *after, const Terminal *terminal);
/* A lab's row in the table of all labs. */
void terminal_status(const Result *result, const Terminal *terminal);

/* launch_report.c: a run's groups of like launches. */
void terminal_launch_traffic(const RunResult *result, const Listing *listing,
                             const Terminal *terminal);
void terminal_launch_times(const RunResult *result, const Terminal *terminal); /* on a GPU */
/* Adds the kernel's name; of a library's long one, without the template's arguments. */
void launch_report_name(const KernelResult *kernel, Text *out);
/* Adds "launches 3 to 9, sampled", or "7 launches" if the kernel has no others. */
void launch_report_describe(const RunResult *result, const KernelResult *kernel,
                            const LaunchGroup *group, Text *out);

/* run_terminal.c and run_json.c: the two reports of `labcheck run`. */
void run_terminal_report(const RunResult *result, const Terminal *terminal);
void run_json_report(const RunResult *result, Text *out);
void run_json_start(const RunResult *result, size_t most_launches, Text *out); /* for a page */

#endif
