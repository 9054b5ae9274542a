/* staff_page.h: what the class's page and the term's have in common. */
#ifndef CLASS_OUTPUT_STAFF_PAGE_H
#define CLASS_OUTPUT_STAFF_PAGE_H
#include "report/html.h"

/* The table inside an element with the id "students" sorts and filters. */
void page_begin(Text *out, const char *title);
void page_end(Text *out);

void page_begin_card(Text *out, const char *title, const char *remark); /* the remark may be NULL */
/* Headings are parted by '|'; those of numbers start with '#'. */
void page_begin_table(Text *out, const char *headings);
void page_end_table_card(Text *out);
void page_add_path(Text *out, const char *path); /* for a link: all but slashes are escaped */
void page_add_upload(Text *out, const char *file, const char *explanation, bool is_settled);

#endif
