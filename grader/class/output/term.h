/* term.h: all labs of a term in one table, one upload and one page. */
#ifndef CLASS_OUTPUT_TERM_H
#define CLASS_OUTPUT_TERM_H
#include "class/output/publish.h"

typedef struct {
    const char
        *state;     /* "held", "pending", or a status's name; NULL if the lab does not list them */
    double percent; /* NAN unless graded */
    int slip_days;
    const char *link; /* to the report, or NULL */
} TermScore;

typedef struct {
    const char *lab, *link;
    double weight;
    TermScore *scores; /* by the roster's positions */
    size_t score_count, unsettled;
    const char *no_upload; /* why the lab has no column in the upload, or NULL */
} TermLab;

typedef struct {
    Pool pool;
    Folder folder;
    Gradebook gradebook;
    Roster roster;
    Notices notices;
    TermLab *labs;
    size_t lab_count;
    UploadColumn *columns;
    size_t column_count;
    size_t *doubted_rows; /* of the export: the upload leaves them out, so as not to repeat an old
                             cell */
    size_t doubted_count;
} Term;

/* `gradebook` may be NULL. Returns 0 or an exit status. Close the term even after a failure. */
int term_open(const char *out, const char *gradebook, Term *term, Error *error);
bool term_add(Term *term, ClassRun *run, const Publication *publication, Error *error);
/* Gives a sentence about the upload. */
bool term_publish(Term *term, const char **outcome, Error *error);
void term_close(Term *term);

#endif
