/* position.h: a file and a line of the user's code, as one int.
 *
 * In the main file a position is simply the line. A line of one of the user's own headers gets a
 * larger number the first time that it is seen: line 4 of tile.cuh may become 131076. Those numbers
 * hold within one process, so whatever is stored or shown goes through the functions below.
 *
 * The toolkit's and the system's headers have no positions. Their code is charged to the user's
 * line that called it. Everything here is safe to call from several threads. */
#ifndef BASE_POSITION_H
#define BASE_POSITION_H
#include "base/words.h"

typedef int Position; /* 0: no place in the user's code */

/* Compilers find the user's headers in a folder of this name, which tells them from all others. */
#define OWN_HEADERS "your-headers"

/* `header` is a path from the main file's folder, or "" for the main file itself. */
Position position_at(const char *header, int line);
/* From a path as a compiler prints it. 0 if that is neither `main_name` nor an own header. */
Position position_in_path(const char *path, int line, const char *main_name);
/* For a project, whose files are compiled where they lie. From now on every file is the user's, but
 * those in `system_folders`. Call it at most once, before any position is made. */
void position_set_project(const char *main_path, const Words *system_folders);

const char *position_header(Position position); /* "" in the main file */
int position_line(Position position);
/* As strcmp: the main file first, then the headers by name, each from top to bottom. */
int position_compare(Position a, Position b);
Words position_headers(void); /* all in which a position was made so far; the caller frees them */

typedef struct {
    char text[160];
} PositionWords;

PositionWords position_words(Position position); /* "line 12", or "line 12 of tile.cuh" */

/* One of the user's own headers, kept so that a report can quote it. */
typedef struct {
    char *name; /* as position_header gives it */
    char *text;
} Header;

/* Start from {0}; release with headers_free. */
typedef struct {
    Header *items;
    size_t count;
} Headers;

void headers_add(Headers *headers, const char *name, const Text *text); /* a printable copy */
const Header *headers_find(const Headers *headers, const char *name);   /* or NULL */
/* Where that line starts, in `main_text` or in a header's; NULL if there is no such line. */
const char *headers_line_at(const Headers *headers, const char *main_text, Position position);
void headers_free(Headers *headers);

#endif
