/* owners.h: says whose each file of a download is. */
#ifndef CLASS_INTAKE_OWNERS_H
#define CLASS_INTAKE_OWNERS_H
#include "class/intake/layout.h"

/* A download on the shelf, read. */
typedef struct {
    const char *name;
    size_t place; /* on the shelf */
    int *numbers; /* under which it came, rising */
    size_t number_count;
    Download files;
    Layout layout;
    const char *origin, *fingerprint; /* tell it from others: the first leaves headers out */
} Batch;

/* A file, and whose it is. */
typedef struct {
    const Upload *upload;
    const Batch *batch;
    Lms lms;             /* that gave it its name, if one did */
    const char *path;    /* below the download's root, without what is inside it; or NULL */
    const char *file;    /* as the student named it, with what is inside: "work.zip/halo.cu" */
    const char *version; /* as in LmsName */
    time_t time;         /* by the LMS, or 0 */
    bool late;
    Matches owners;
    Matches candidates;      /* whose it could be, if there are no owners */
    const char *doubt;       /* why there are no owners */
    bool is_groups;          /* it was handed in for a whole group */
    bool is_guessed;         /* a plain file whose name fits no one as it stands */
    const Student *uploader; /* on Canvas, which takes a group's feedback from that member */
} OwnedFile;

/* Start from {0}. */
typedef struct {
    OwnedFile *items; /* those of one batch are together */
    size_t count;
    Lookup by_student; /* by id */
} OwnedFiles;

/* Adds a download's files, and the students whom the roster lacks. Call it for the latest first.
 */
void owners_find(ClassRun *run, const Batch *batch, bool is_latest, OwnedFiles *owned);
const char *owned_name(ClassRun *run, const OwnedFile *item);
const char *owned_label(ClassRun *run, const OwnedFile *item); /* as in Attempt */

/* gradescope.c: gives the roster "submission_ID" as a login of each submitter that the export's own
 * list names, and files each one's time under the same. */
void gradescope_read_list(ClassRun *run, const Batch *batch, Lookup *times);

#endif
