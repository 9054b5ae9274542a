/* html_report.h: a lab's result, or a program's run, as one self-contained page.
 *
 * pages/report.html holds all that can be read without scripts. The explorer, in pages/explorer/,
 * draws its views from the data that html/ puts into the page. */
#ifndef REPORT_HTML_REPORT_H
#define REPORT_HTML_REPORT_H
#include "result/run_result.h"

/* A change that staff made to the score. */
typedef struct {
    const char *what, *reason;
    double points;
} HtmlAdjustment;

/* What is added to the result, mostly by a class run; {0} for nothing. All of it is plain text. */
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
    /* For "Before and after": the text of a file that html_holds_result accepts; or NULL. If that
     * is a page of the same source, what stood before that one is taken. */
    const char *earlier;
} HtmlOptions;

void html_report(const Result *result, const HtmlOptions *options, Text *out);
void html_run_report(const RunResult *run, const HtmlOptions *options, Text *out);
/* Whether this is the text of such a page, or of a result as --json writes it. */
bool html_holds_result(const char *text);

#endif
