/* tables.h: the CSV files that staff read. */
#ifndef CLASS_OUTPUT_TABLES_H
#define CLASS_OUTPUT_TABLES_H
#include "class/output/tally.h"
#include "class/support/sheet_writer.h"

/* Students whose files compile to the same PTX, and who are not all of one group. */
typedef struct {
    const TallyRow *rows;
    size_t count;
} IdenticalSet;

typedef struct {
    IdenticalSet *items; /* the smallest first: a large one is usually the starter */
    size_t count;
} IdenticalSets;

IdenticalSets table_find_identical(ClassRun *run, const Tally *tally); /* they belong to the run */

bool table_save(ClassRun *run, const char *name, SheetWriter *writer, Error *error);
bool table_save_scores(ClassRun *run, const Tally *tally, Error *error);
bool table_save_identical(ClassRun *run, const IdenticalSets *sets, Error *error);
bool table_save_copies(ClassRun *run, const Tally *tally, Error *error);
bool table_save_changes(ClassRun *run, Error *error);

#endif
