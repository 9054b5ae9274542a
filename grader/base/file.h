/* file.h: whole files and folders. */
#ifndef BASE_FILE_H
#define BASE_FILE_H
#include "base/error.h"

/* Adds a regular file's bytes to `out`. Refuses anything else, and files over the limit. */
bool file_read(const char *path, size_t limit_bytes, Text *out, Error *error);
/* Replaces the file in one step: a crash or a full disk leaves the old one whole. */
bool file_write(const char *path, const void *data, size_t bytes, Error *error);
bool file_make_folders(const char *path, Error *error); /* as mkdir -p */
void file_remove_tree(const char *path);                /* as rm -rf; follows no link */
/* A new private folder under $TMPDIR, as an absolute path that the caller frees; NULL on failure.
 */
char *file_scratch_folder(Error *error);
bool file_exists(const char *path);
const char *file_base_name(const char *path);
/* "a/./b/../c.h" as "a/c.h", from the text alone. The caller frees it. */
char *file_tidy_path(const char *relative_path);
/* With its links followed, if the file exists. The caller frees it. */
char *file_absolute(const char *path);
/* The way from one absolute path, a folder's, to another, such as "../b/c.h". The caller frees it.
 */
char *file_relative(const char *folder, const char *path);
/* An absolute path without its last components ("" for the root). The caller frees it. */
char *file_folder_of(const char *path, int levels_up);

#endif
