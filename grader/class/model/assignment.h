/* assignment.h: a lab's rubric, as `labcheck rubric` describes it. */
#ifndef CLASS_MODEL_ASSIGNMENT_H
#define CLASS_MODEL_ASSIGNMENT_H
#include "base/error.h"
#include "base/exit_status.h"
#include "class/support/pool.h"

typedef struct {
    const char *id, *title;
    double max_score;
} AssignmentCheck;

typedef struct {
    const char *id, *text;
    bool is_written;
} AssignmentQuestion;

typedef struct {
    Pool pool;
    const char *labcheck; /* the program's path */
    const char *course;   /* the settings that it is given, or "" */
    const char *lab, *title;
    const char *file, *stem; /* "halo.cu", "halo" */
    const char *stamp;       /* changes with anything of the grader's that could move a score */
    double total;
    AssignmentCheck *checks;
    size_t check_count;
    AssignmentQuestion *questions;
    size_t question_count;
    bool expects_student; /* each file must record whose questions it answers */
    const char *others;   /* a line "lab4 registers" for each other lab and its file's stem */
} Assignment;

/* Returns 0, EXIT_WRONG_CALL or EXIT_NOT_GRADED. Free the assignment even after a failure. */
int assignment_load(const char *lab, const char *course, Assignment *assignment, Error *error);
void assignment_free(Assignment *assignment);

#endif
