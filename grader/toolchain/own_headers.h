/* own_headers.h: makes the user's own headers visible to the compiler, under OWN_HEADERS.
 * For the files of this folder only. */
#ifndef TOOLCHAIN_OWN_HEADERS_H
#define TOOLCHAIN_OWN_HEADERS_H
#include "toolchain/program.h"

/* For a whole program: a link to its folder, since it may include anything. */
bool own_headers_link(const Program *program, const char *path, Error *error);
/* For a lab: copies of the headers that the file names, from its folder and below. They also go
 * into the program's `headers`. Too many or too large ones are rejected with a finding. */
BuildStatus own_headers_copy(Program *program, const char *path, FindingList *findings,
                             Error *error);
/* For a whole program: reads the headers in which a position was made. */
void own_headers_collect(Program *program);

#endif
