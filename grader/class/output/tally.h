/* tally.h: what the class's pages and tables need from all results, gathered one result at a time
 * so that they need not be in memory together. */
#ifndef CLASS_OUTPUT_TALLY_H
#define CLASS_OUTPUT_TALLY_H
#include "class/model/class_run.h"
#include "class/scoring/likeness.h"
#include "result/result.h"

typedef struct {
    Student *student;
    const char *fingerprint;    /* of the PTX, or "" */
    const char *card;           /* or NULL if nothing was timed */
    double share;               /* of a copy's speed, averaged over the timed cases */
    const char *comment;        /* a line of feedback for the gradebook, or NULL */
    const char *order;          /* its place among the names, without accents */
    int cause;                  /* the FindingId that they should see to first; -1 for none */
    const TokenShape *likeness; /* the solution that the file is a copy of, or NULL */
    int likeness_percent;
} TallyRow;

typedef struct {
    size_t passed, scored;
} CheckTally;

typedef struct {
    TallyRow *rows; /* in the order of the names */
    size_t row_count;
    size_t by_status[STATUS_COUNT];
    size_t awaiting_gpu;
    size_t unsettled;    /* students who are held, not graded or out of date */
    CheckTally *checks;  /* in the rubric's order */
    const char *toolkit; /* of the first result, or NULL */
} Tally;

void tally_begin(ClassRun *run, Tally *tally); /* its arrays belong to the run */
/* Counts a student who has been scored, and notes a compile error or a starter. `result` may be
 * NULL. */
void tally_add(ClassRun *run, Tally *tally, TallyRow *row, const Result *result);

#endif
