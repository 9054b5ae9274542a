#include "class/output/answers.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/scoring/adjustments.h"
#include "class/scoring/gate.h"

void answer_table_begin(ClassRun *run, AnswerTable *table)
{
    const Sheet *saved = &run->answers;
    *table = (AnswerTable){.run = run,
                           .writer = {.separator = saved->separator, .encoding = saved->encoding}};
    sheet_put_names(&table->writer, ADJUSTMENT_COLUMNS ",answer,question");
    for (int column = 0; column < saved->header.count; column++)
        if (adjustments_is_staffs_column(&saved->header, column)) {
            *APPEND(table->own_columns, table->own_count) = column;
            const char *name = sheet_text(&run->pool, &saved->header, column);
            sheet_put_text(&table->writer, *name ? name : "unnamed");
        }
    sheet_end_row(&table->writer);
}

static void put_row(AnswerTable *table, const Student *student, const Result *result,
                    const Mark *mark)
{
    ClassRun *run = table->run;
    SheetWriter *writer = &table->writer;
    const char *question = "", *answer = gate_answer(result, mark->question);
    if (mark->answer && !gate_is_same_text(run, mark->answer, answer))
        answer = mark->answer; /* a mark stays beside the text that it was given for */
    for (size_t i = 0; !mark->answer && *mark->points && i < student->hold_count; i++)
        answer = text_starts_with(student->holds[i].id, "file-") ? "" : answer; /* not that text */
    for (size_t i = 0; i < run->assignment.question_count; i++)
        if (strcmp(run->assignment.questions[i].id, mark->question) == 0)
            question = run->assignment.questions[i].text;
    for (size_t i = 0; result && *result->student && i < result->answer_count; i++)
        if (strcmp(result->answers[i].id, mark->question) == 0)
            question = result->answers[i].question; /* with the student's own numbers */
    sheet_put_text(writer, student->id);
    sheet_put_text(writer, mark->question);
    sheet_put_exact(writer, mark->points); /* which has been read as points */
    sheet_put_text(writer, mark->reason);
    sheet_put_text(writer, answer);
    sheet_put_text(writer, question);
    for (size_t i = 0; i < table->own_count; i++)
        sheet_put_text(writer, sheet_text(&run->pool, mark->row, table->own_columns[i]));
    sheet_end_row(writer);
}

static bool has_points(const Student *student, const char *question)
{
    for (size_t i = 0; i < student->adjustment_count; i++)
        if (strcmp(student->adjustments[i].what, question) == 0 &&
            !student->adjustments[i].is_stale)
            return true;
    return false;
}

void answer_table_add(AnswerTable *table, const Student *student, const Result *result)
{
    ClassRun *run = table->run;
    for (size_t i = 0; i < student->mark_count; i++)
        put_row(table, student, result, &student->marks[i]);
    for (size_t i = 0; result && i < result->answer_count; i++) {
        const AnswerResult *answer = &result->answers[i];
        if (!answer->text || !*answer->text ||
            !(answer->is_written || answer->status == ANSWER_UNCLEAR))
            continue;
        bool has_row = false;
        for (const Mark *mark = student->marks; mark < student->marks + student->mark_count; mark++)
            has_row |= strcmp(mark->question, answer->id) == 0 &&
                       (!mark->answer || gate_is_same_text(run, mark->answer, answer->text));
        if (!has_row)
            put_row(table, student, result, &(Mark){answer->id, "", "", NULL, NULL});
        table->unmarked_count += answer->is_written && !has_points(student, answer->id) &&
                                 student->score.status == STATUS_GRADED;
    }
}

bool answer_table_end(AnswerTable *table, bool keep, Error *error)
{
    ClassRun *run = table->run;
    const char *path = folder_path(&run->folder, "answers.csv");
    if (table->unmarked_count && run->written_worth > 0)
        notices_add(&run->notices, NOTICE_CONFIRM, NULL,
                    "written answers that have no mark yet, and so count as 0: %zu",
                    table->unmarked_count);
    Text bytes = sheet_finish(&table->writer);
    if (keep && file_exists(path) && !folder_holds(path, &run->answers.bytes))
        notices_add(&run->notices, NOTICE_CONFIRM, NULL,
                    "answers.csv was saved while this run was reading it: run again");
    else
        keep = keep && folder_write_durably(&run->folder, path, &bytes, error);
    text_free(&bytes);
    free(table->own_columns);
    return keep;
}
