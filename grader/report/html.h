/* html.h: what all of our pages share: escaping, the head and the style sheet. */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H
#include "base/text.h"

/* Adds untrusted text so that it stays text, between tags or in a quoted attribute. */
void html_text(Text *out, const char *text);
void html_text_bytes(Text *out, const char *text, size_t length);
/* As text_addf, with every %s escaped. Knows %s, %d, %u, %f and %g; all but %s may have flags and
 * a precision in digits, and %u the modifiers l, ll and z. */
void html_addf(Text *out, const char *format, ...) PRINTF_LIKE(2);

/* Everything up to and including <main>. The page may hold inline styles, inline SVG and data:
 * images; its policy forbids scripts and requests. */
void html_begin(Text *out, const char *title);
/* The same for a page with one script, which has this SHA-256 in base64. */
void html_begin_with_script(Text *out, const char *title, const char *script_hash);
void html_end(Text *out);

#endif
