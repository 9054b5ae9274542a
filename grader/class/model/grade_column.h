/* grade_column.h: which column of a gradebook takes a lab's scores, and on what scale. */
#ifndef CLASS_MODEL_GRADE_COLUMN_H
#define CLASS_MODEL_GRADE_COLUMN_H
#include "class/model/assignment.h"
#include "class/model/gradebook.h"

/* Where the id starts in "Lab 3 (55012)" or "Lab 3 [Total Pts: 100] |48211"; NULL if the header
 * is not an assignment's. */
const char *grade_column_id(Lms lms, const char *header);

/* Takes the column that `wanted` names by header, title or id, and fails if there is none.
 * With "", it takes the one that is plainly the lab's, or sets no_grade_column. A plain list
 * without one is left with NO_COLUMN, and gets a new column. Once `id` is set, only that counts. */
bool grade_column_choose(Gradebook *gradebook, const Assignment *lab, const char *wanted,
                         const char **id, Error *error);

/* What the gradebook says that the column is worth; 0 if it does not say. */
double grade_column_worth(const Gradebook *gradebook);

#endif
