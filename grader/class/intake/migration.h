/* migration.h: opens a folder of format 1, whose ledger listed the files of every download.
 *
 * Each download is laid out again under downloads/, from the files that state/files/ kept. Where
 * the present rules could choose another file for a student, held.csv names the one that counted.
 */
#ifndef CLASS_INTAKE_MIGRATION_H
#define CLASS_INTAKE_MIGRATION_H
#include "class/model/class_run.h"

/* Does nothing in a folder of the present format. If it is cut off, the next run starts it again.
 */
bool migration_run(ClassRun *run, Error *error);

#endif
