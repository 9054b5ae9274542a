/* file_kind.h: what a file's name says about its content. */
#ifndef CLASS_INTAKE_FILE_KIND_H
#define CLASS_INTAKE_FILE_KIND_H
#include <stdbool.h>
#include <stddef.h>

typedef enum {
    FILE_OTHER,
    FILE_CUDA,
    FILE_TEXT, /* could be CUDA under the wrong extension */
    FILE_HEADER,
    FILE_ARCHIVE,
} FileKind;

/* Also gives the length of the path without its extension, which may be ".tar.gz" or ".cu.txt". */
FileKind file_kind(const char *path, size_t *stem_length);
bool file_is_header(const char *path); /* also a .cuh file, whose kind is FILE_TEXT */
/* Whether the path lies in what operating systems, editors and git leave behind. */
bool file_is_litter(const char *path);
/* The length of a stem without the "-2", " (1)" or "-UUID" that a second upload gets. */
size_t file_without_resubmission(const char *stem, size_t length);

#endif
