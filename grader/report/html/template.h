/* template.h: fills the pages of report/pages/ with text.
 *
 * C gives only names and plain text, and the page gives all markup:
 *
 *     Slots *page = slots_new();                      <h1>{{title}}</h1>
 *     slots_text(page, "title", "a < b");             {{?rows}}<ul>
 *     slots_set(slots_add(page, "rows"), "n", "%d", 1);   {{#rows}}<li>{{n}}</li>{{/rows}}
 *     template_render("list.html", page, &out);       </ul>{{/rows}}
 *
 *     {{name}}               the text, escaped so that it stays text, between tags or in quotes
 *     {{#name}}..{{/name}}   once for each row, with that row's names and no others
 *     {{?name}}..{{/name}}   once, if it has text or rows; with ^ in place of ?, if it has none
 *     {{>file}}              another file: a template if it ends in .html, else as it is
 *     {{! comment}}
 *
 * A name that was never set is empty. */
#ifndef REPORT_HTML_TEMPLATE_H
#define REPORT_HTML_TEMPLATE_H
#include "base/text.h"

typedef struct Slots Slots;

/* Names are not copied; texts are. Setting a name again replaces its text. */
Slots *slots_new(void);
void slots_text(Slots *slots, const char *name, const char *text); /* which may be NULL */
void slots_set(Slots *slots, const char *name, const char *format, ...) PRINTF_LIKE(3);
void slots_flag(Slots *slots, const char *name, bool is_set);
void slots_path(Slots *slots, const char *name, const char *path); /* for a link; may be NULL */
/* For the inside of a script element. Each "<" becomes its JSON escape, so nothing can end that. */
void slots_json(Slots *slots, const char *name, const Text *json);
/* Not escaped: only for a drawing that one of our own tools has made. */
void slots_drawing(Slots *slots, const char *name, const char *svg);
Slots *slots_add(Slots *slots, const char *name); /* a further row, which `slots` owns */
void slots_free(Slots *slots);

void template_render(const char *file, const Slots *slots, Text *out);
void html_escape(Text *out, const char *text); /* as slots_text does it */

/* The build makes this table, with scripts/embed-pages.sh. It ends with a NULL name. */
typedef struct {
    const char *name;
    const unsigned char *text;
} PageFile;

extern const PageFile page_files[];

#endif
