/* gradebook.h: reads a gradebook export of Canvas, Moodle or Blackboard, or any list of students
 * with a column of ids. */
#ifndef CLASS_MODEL_GRADEBOOK_H
#define CLASS_MODEL_GRADEBOOK_H
#include "class/model/notices.h"
#include "class/model/roster.h"
#include "class/model/student.h"

/* Columns of the sheet, or NO_COLUMN. */
typedef struct {
    int id, name, first_name, last_name;
    int group, status; /* Moodle's */
    int submitted;     /* the time of a submission, on Moodle and Gradescope */
    int feedback;
    int grade;
} GradebookColumns;

typedef struct {
    Sheet sheet; /* with no header if there is no gradebook */
    Lms lms;
    GradebookColumns columns;
    const SheetRow *points_row;  /* Canvas's "Points Possible", or NULL */
    const char *no_grade_column; /* why no column can take the scores, or NULL */
    bool decimal_comma;
} Gradebook;

/* Free the gradebook even after a failure. */
bool gradebook_read(const char *path, Gradebook *gradebook, Error *error);
/* Adds its students to the roster. Rows that name none are noted. */
void gradebook_enrol(const Gradebook *gradebook, Roster *roster, Notices *notices);
/* Tells the roster what an earlier export knew: former names, and who has left since. Returns how
 * many of its students are still there, and counts them all. */
size_t gradebook_recall(const Gradebook *earlier, Roster *roster, size_t *count);
const char *gradebook_id(const Gradebook *gradebook, const SheetRow *row, Pool *pool); /* or "" */
void gradebook_free(Gradebook *gradebook);

static inline bool gradebook_is_given(const Gradebook *gradebook)
{
    return gradebook->sheet.header.count > 0;
}

#endif
