/* changes.h: enters this run in the ledger, with the scores that moved since the last one. */
#ifndef CLASS_OUTPUT_CHANGES_H
#define CLASS_OUTPUT_CHANGES_H
#include "class/output/tally.h"

/* Returns how many moved: they are the last of the ledger's changes. Nothing is written yet. */
size_t changes_record(ClassRun *run, const Tally *tally, bool has_upload);

#endif
