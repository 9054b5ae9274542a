/* terminal_style.h: what every report for a terminal shares: colour, wrapping and findings. */
#ifndef REPORT_TERMINAL_STYLE_H
#define REPORT_TERMINAL_STYLE_H
#include "base/findings.h"

enum { TERMINAL_COLUMNS = 100 };

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GOOD, STYLE_WARNING, STYLE_BAD } Style;

typedef struct {
    Text *out;
    bool colour;
} Terminal;

/* The code that a report quotes. */
typedef struct {
    const char *path;   /* of the main file, as the user would type it */
    const char *source; /* its text; may be NULL */
    const Headers *headers;
} Listing;

/* True for a terminal, unless NO_COLOR is set or TERM is "dumb". */
bool terminal_wants_colour(int descriptor);

void terminal_print(const Terminal *terminal, Style style, const char *format, ...) PRINTF_LIKE(3);
/* Goes on from the current column, breaks between words, indents the further lines, and ends the
 * last one. */
void terminal_wrap(const Terminal *terminal, Style style, int indent, const char *text);

/* Adds the line that starts there, without its indentation, made printable and cut to `columns`.
 * False if `line` is NULL. */
bool terminal_quote(Text *out, const char *line, int columns);
/* The place, title, source line, message and hint. */
void terminal_finding(const Terminal *terminal, const Finding *finding, const Listing *listing);
/* The same on one line, however long, for an editor. One without a line is put on the first. */
void terminal_finding_line(const Terminal *terminal, const Finding *finding, const char *path);

#endif
