/* parts.h: the parts of what publish.c writes, which need the whole class. */
#ifndef CLASS_OUTPUT_PARTS_H
#define CLASS_OUTPUT_PARTS_H
#include "class/output/publish.h"
#include "class/output/tally.h"

/* changes.c: enters this run in the ledger, with the scores that moved since the last one. */
/* Returns how many moved: they are the last of the ledger's changes. Nothing is written yet. */
size_t changes_record(ClassRun *run, const Tally *tally, bool has_upload);

/* plots.c: the class's charts, drawn by gnuplot as SVG that can stand inside a page.
 * Each function returns false, and adds nothing, if gnuplot is missing or fails. */
bool plot_scores(const ClassRun *run, const Tally *tally, Text *out, Error *error);
bool plot_pass_rates(const ClassRun *run, const Tally *tally, Text *out, Error *error);

/* overview.c: index.html, the class at a glance. It is for staff. */
bool overview_write(ClassRun *run, const Publication *publication, Error *error);

#endif
