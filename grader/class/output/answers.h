/* answers.h: writes answers.csv, the written and the unclear answers with a place for a mark beside
 * each. Staff type into it, so their cells, their own columns and the form that they saved it in
 * all stay. */
#ifndef CLASS_OUTPUT_ANSWERS_H
#define CLASS_OUTPUT_ANSWERS_H
#include "class/model/class_run.h"
#include "class/support/sheet_writer.h"
#include "result/result.h"

typedef struct {
    ClassRun *run;
    SheetWriter writer;
    int *own_columns; /* of the saved file, those that staff added */
    size_t own_count;
    size_t unmarked_count;
} AnswerTable;

/* Call answer_table_end even after a failure; it puts the file in place if `keep` is true. */
void answer_table_begin(ClassRun *run, AnswerTable *table);
void answer_table_add(AnswerTable *table, const Student *student, const Result *result);
bool answer_table_end(AnswerTable *table, bool keep, Error *error);

#endif
