/* feedback.h: writes feedback.zip in the form that the LMS takes back.
 *
 *   Moodle   NAME_ID_assignsubmission_file_/lab3-report.html, with a group's id if the download has
 * that Canvas   the name of the student's upload. Canvas hands the file over under its original
 * name, so it is of the same kind: the source with comments, or an archive with the page. others
 * ID/lab3-report.html, for handing out in some other way */
#ifndef CLASS_OUTPUT_FEEDBACK_H
#define CLASS_OUTPUT_FEEDBACK_H
#include "class/model/class_run.h"
#include "report/html_report.h"

typedef struct {
    ClassRun *run;
    struct archive *archive;
    Lookup teams; /* that have their page */
} Feedback;

/* Call feedback_end even after a failure; it puts the zip in place if `keep` is true. */
bool feedback_begin(ClassRun *run, Feedback *feedback, Error *error);
bool feedback_add(Feedback *feedback, const Student *student, const Result *result,
                  const HtmlOptions *options, const Text *page, Error *error);
bool feedback_end(Feedback *feedback, bool keep, Error *error);

#endif
