/* download.h: lists the files of a folder or an archive, and of the archives inside it.
 *
 * Nothing is ever unpacked under a name that an archive gives: source files are set aside in
 * the output folder, and the rest is only listed. */
#ifndef CLASS_INTAKE_DOWNLOAD_H
#define CLASS_INTAKE_DOWNLOAD_H
#include "class/model/class_run.h"

enum { MOST_SOURCE_BYTES = 1 << 20 };
#define GRADESCOPE_LIST "submission_metadata.yml"

typedef struct {
    const char *path;         /* of the download's own file, printable */
    const char *inner;        /* "", or the place inside that file: "/lab3/halo.cu" */
    const char *digest;       /* if it is a source file, else NULL */
    const char *refusal;      /* why it was not read, or NULL */
    const char *first_line;   /* of a text file; else "" */
    const char *other_digest; /* of a header, or of Gradescope's list of submissions; else NULL */
    time_t saved;             /* the file's own date */
    time_t committed;         /* for a file of a git commit; else 0 */
} Upload;

static inline bool upload_may_be_source(const Upload *upload)
{
    return upload->digest || upload->refusal;
}

typedef struct {
    Upload *items;
    size_t count;
} Download;

/* Returns 0, EXIT_WRONG_CALL if the download as a whole is unreadable, or EXIT_NOT_GRADED if the
 * store cannot be written. The caller frees the items. */
int download_read(ClassRun *run, const char *path, Download *download, Error *error);
/* repository.c: if the folder is a git repository, adds the files of each commit since the last one
 * before the deadline. `shown` is its path in the download, with a slash. False as for the store.
 */
bool repository_read(ClassRun *run, const char *real, const char *shown, Download *download,
                     Error *error);

#endif
