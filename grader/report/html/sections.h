/* sections.h: the parts of a student's page. Each adds nothing if the result has nothing for it. */
#ifndef REPORT_HTML_SECTIONS_H
#define REPORT_HTML_SECTIONS_H
#include "report/html.h"
#include "result/result.h"

void html_checks(const Result *result, const char *const *remarks, Text *out); /* see HtmlOptions */
void html_findings(const Result *result, Text *out);
void html_output(const Result *result, Text *out); /* the mismatch grid and the pictures */
void html_banks(const Result *result, Text *out);
void html_source(const Result *result, Text *out);
void html_kernels(const Result *result, Text *out);
void html_sweep(const Result *result, Text *out);
void html_timings(const Result *result, Text *out);
void html_answers(const Result *result, Text *out);

void html_section_begin(Text *out, const char *id, const char *heading);
void html_section_end(Text *out);
/* Opens a table and its body. Headings are parted by '|'; those of numbers start with '>'. */
void html_table_begin(Text *out, const char *label, const char *headings);
void html_table_end(Text *out);
/* Opens a <div> that scrolls sideways on a narrow screen, by keyboard too. */
void html_scroller_begin(Text *out, const char *label);
/* "line 23", as a link into the source if the page shows that line. */
void html_line_link(Text *out, const Result *result, Position line);
void html_line_id(Text *out, const Result *result, Position line); /* what such a link leads to */
const char *html_severity_tone(Severity severity);

#endif
