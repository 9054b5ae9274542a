/* upload.h: writes scores into a file of the gradebook's own form, for the LMS to import.
 * A student without a score gets no row, so the LMS keeps whatever it has. */
#ifndef CLASS_OUTPUT_UPLOAD_H
#define CLASS_OUTPUT_UPLOAD_H
#include "class/output/tally.h"

typedef struct {
    int column;          /* of the export; NO_COLUMN for a new one */
    const char *title;   /* of a new one */
    const char **values; /* for each row of the export: as gate_our_value gives it, or NULL */
} UploadColumn;

typedef struct {
    const char *file;        /* "upload.csv"; NULL if none is written */
    const char *explanation; /* what it holds, or why there is none */
    UploadColumn column;
    const char **comments; /* for each row of the export, or NULL */
} UploadPlan;

/* An earlier run's file must never pass for this one's. */
void upload_remove(Folder *folder);
const char *upload_name(const Gradebook *gradebook);
/* After the gate. */
UploadPlan upload_plan(ClassRun *run, const Tally *tally);
/* In a row that has a value for some column, the others repeat the export: an empty cell would
 * erase a score. */
bool upload_write(Folder *folder, const Gradebook *gradebook, const UploadColumn *columns,
                  size_t count, const char *const *comments, Error *error);

#endif
