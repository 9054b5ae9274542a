/* parts.h: what html_report.c makes a page of. */
#ifndef REPORT_HTML_PARTS_H
#define REPORT_HTML_PARTS_H
#include "report/html/template.h"
#include "report/html_report.h"
#include "report/json.h"

/* A page shows so much of each source file. */
enum { PAGE_MOST_SOURCE_BYTES = 120000, PAGE_MOST_SOURCE_LINES = 4000 };

/* listing.c: the source with its counts, and the findings, which point into it. */
void listing_add(Slots *page, const Result *result);

/* sections.c: the tables and pictures. See HtmlOptions for the remarks. */
void sections_add(Slots *page, const Result *result, const char *const *check_remarks);

/* snapshot.c: what "Before and after" compares, which the next page can take over from this one.
 * `run` is NULL for a lab. */
void snapshot_add(Slots *page, const Result *result, const RunResult *run,
                  const HtmlOptions *options);

/* details.c: machine code and recordings, in about so many bytes. */
void details_add(Slots *page, const Result *result, size_t budget_bytes);

/* steps.c: recordings as JSON, in the form that pages/explorer/data.js reads. */
void steps_put_arrays(Json *json, const TraceArray *arrays, size_t count); /* "arrays" */
void steps_put_step(Json *json, const char *key, const TraceStep *step, const TraceArray *arrays);
/* "recordings". If not all steps fit, those that tell least are left out, and counted. */
void steps_put_recordings(Json *json, const Result *result, size_t budget_bytes);

#endif
