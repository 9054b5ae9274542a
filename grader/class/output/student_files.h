/* student_files.h: writes students/ID/ and similarity/ID/. */
#ifndef CLASS_OUTPUT_STUDENT_FILES_H
#define CLASS_OUTPUT_STUDENT_FILES_H
#include "class/model/class_run.h"
#include "report/html_report.h"

/* What a student's report shows besides the result. Its strings belong to the pool. */
HtmlOptions student_report_options(ClassRun *run, const Student *student, const Result *result,
                                   Pool *pool);

/* `result` is NULL for a student with nothing to grade. */
bool student_files_write(ClassRun *run, const Student *student, const Result *result,
                         const HtmlOptions *options, const Text *page, Error *error);
/* Removes the folders of those who have no submission any more. Call it once the ledger is
 * written: before that, the next run would take a missing folder for a withdrawal. */
void student_files_sweep_up(ClassRun *run);

#endif
