/* source.h: turns a file as a student saved it into one that compilers can read. */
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

#endif
