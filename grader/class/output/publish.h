/* publish.h: scores every student and writes all that people read or upload. */
#ifndef CLASS_OUTPUT_PUBLISH_H
#define CLASS_OUTPUT_PUBLISH_H
#include "class/output/tables.h"
#include "class/output/upload.h"

/* What it holds belongs to the run. */
typedef struct {
    Tally tally;
    IdenticalSets identical;
    UploadPlan upload;
    const LedgerChange *moved; /* in this run */
    size_t moved_count;
} Publication;

bool publish_class(ClassRun *run, Publication *publication, Error *error);

#endif
