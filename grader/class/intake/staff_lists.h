/* staff_lists.h: reads what staff have saved about who is who, and whose file is which. Each does
 * nothing if the output folder has no such file. */
#ifndef CLASS_INTAKE_STAFF_LISTS_H
#define CLASS_INTAKE_STAFF_LISTS_H
#include "class/model/class_run.h"

/* A staff file that was saved as a workbook, such as answers.xlsx, takes the place of its CSV file.
 */
bool workbooks_take(ClassRun *run, Error *error);
bool groups_read(ClassRun *run, Error *error);       /* groups.csv */
bool github_names_read(ClassRun *run, Error *error); /* roster.csv, as GitHub Classroom writes it */
/* corrected/ID.cu. Returns 0, EXIT_WRONG_CALL for a file that names no student, or EXIT_NOT_GRADED.
 */
int corrections_read(ClassRun *run, Error *error);

#endif
