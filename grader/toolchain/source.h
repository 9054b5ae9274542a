/* source.h: brings a file, as a student saved it, and its own headers before the compiler. */
#ifndef TOOLCHAIN_SOURCE_H
#define TOOLCHAIN_SOURCE_H
#include "toolchain/program.h"

/* Sets `source` to UTF-8 with "\n" line ends; line numbers stay as they were. A file that is empty,
 * too large or not text at all is rejected with a finding. */
BuildStatus source_load(const char *path, Text *source, FindingList *findings, Error *error);

/* The same for a header, which may be empty. False if it cannot be read, or is over the limit. */
bool source_load_header(const char *path, size_t limit_bytes, Text *source);

/* The file's base name, ending in ".cu" and with nothing in it that a shell would act on. */
void source_safe_name(const char *path, char *name, size_t size);

/* own_headers.c makes the headers visible under OWN_HEADERS. */

/* For a whole program: a link to its folder, since it may include anything. */
bool own_headers_link(const Program *program, const char *path, Error *error);
/* For a lab: copies of the headers that the file names, from its folder and below. They also go
 * into the program's `headers`. Too many or too large ones are rejected with a finding. */
BuildStatus own_headers_copy(Program *program, const char *path, FindingList *findings,
                             Error *error);
/* For a whole program: reads the headers in which a position was made. */
void own_headers_collect(Program *program);

#endif
