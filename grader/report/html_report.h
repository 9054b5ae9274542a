/* html_report.h: a result as one self-contained page. */
#ifndef REPORT_HTML_REPORT_H
#define REPORT_HTML_REPORT_H
#include "result/result.h"

/* A change that staff made to the score. */
typedef struct {
    const char *what, *reason;
    double points;
} HtmlAdjustment;

/* What a class run adds; {0} for a student's own run. All of it is plain text. */
typedef struct {
    const char *student; /* NULL: no name is shown */
    bool hide_seed;
    const char *final_score; /* "72.5 / 100", "excused"; NULL: the result's own */
    const HtmlAdjustment *adjustments;
    size_t adjustment_count;
    const char *staff_diff; /* of a corrected copy that stands in for the file, or NULL */
    /* For each of the result's checks, what staff made of it, such as "excused"; or NULL. */
    const char *const *check_remarks;
    bool is_speed_settled; /* without a measurement: no points are still to come */
} HtmlOptions;

void html_report(const Result *result, const HtmlOptions *options, Text *out);

#endif
