/* lms_name.h: reads who handed a file in from the name that the LMS gave it.
 *
 *   Canvas      quillmara[_LATE]_4101_880231_halo.cu    [LATE_]anon_Xy7Qp_880231_halo.cu
 *   Moodle      Mara Quill_7305_assignsubmission_file[_]/halo.cu   or ..._file_halo.cu
 *   Blackboard  Lab 3_mquill_attempt_2031-03-04-21-07-55_halo.cu   and the receipt, ...-55.txt
 *
 *   Gradescope  submission_301000111/halo.cu
 *
 * The path may hold any bytes. */
#ifndef CLASS_INTAKE_LMS_NAME_H
#define CLASS_INTAKE_LMS_NAME_H
#include "class/model/student.h"
#include "class/support/pool.h"

/* No string is NULL: "" stands for a part that the name lacks. */
typedef struct {
    const char *owner;   /* a person or a group; on Blackboard the title, "_" and the user name */
    const char *id;      /* Canvas's user id or Moodle's participant id */
    const char *version; /* Canvas's attachment id or Blackboard's time stamp: later is larger */
    const char *file;    /* the student's own name for it; "" for a receipt */
    bool late;
} LmsName;

enum { LMS_MOST_READINGS = 2 };

/* Returns how many ways there are to read the path as this LMS's: 0, 1, or 2 for a Canvas name
 * such as team_7_4101_880231_halo.cu, where either of two numbers could be the id. */
int lms_name_parse(Lms lms, const char *path, Pool *pool, LmsName readings[LMS_MOST_READINGS]);
/* Orders two versions from one LMS, as strcmp does. "" comes first. */
int lms_compare_versions(const char *one, const char *other);

#endif
