#include "class/output/upload.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "class/model/grade_column.h"
#include "class/output/feedback_text.h"
#include "class/scoring/gate.h"
#include "class/support/names.h"
#include "class/support/sheet_writer.h"

typedef struct {
    const Gradebook *gradebook;
    SheetWriter writer;
    UploadColumn
        *columns; /* in the order in which they are written; the export's own have no values */
    size_t count;
} UploadSheet;

void upload_remove(Folder *folder)
{
    unlink(folder_path(folder, "upload.csv"));
    unlink(folder_path(folder, "upload.xls"));
}

const char *upload_name(const Gradebook *gradebook)
{
    return gradebook->lms == LMS_BLACKBOARD && gradebook->sheet.separator == '\t' ? "upload.xls"
                                                                                  : "upload.csv";
}

/* Canvas and Blackboard import every assignment's column that they are given, so any but ours would
 * put stale scores back. So would Moodle's comments, which come last, after its dates. */
static bool is_left_out(const Gradebook *gradebook, int column)
{
    const char *header = gradebook->sheet.header.cells[column];
    bool is_date = text_ends_with(header, ")") || text_ends_with(header, "）");
    if (gradebook->lms == LMS_MOODLE)
        return !*header || names_among(header, "feedbackcomments") ||
               (gradebook->columns.submitted != NO_COLUMN &&
                column > gradebook->columns.submitted && !is_date);
    return !*header || gradebook->lms == LMS_CANVAS ||
           (gradebook->lms == LMS_BLACKBOARD && grade_column_id(gradebook->lms, header));
}

static void choose_columns(UploadSheet *upload, const UploadColumn *ours, size_t count)
{
    static const char *const canvas_identity[] = {
        /* it wants them in this order */
        "lastname",   "firstname",     "student",     "id",     "sisuserid",
        "sisloginid", "integrationid", "rootaccount", "section"};
    const SheetRow *header = &upload->gradebook->sheet.header;
    for (size_t i = 0; upload->gradebook->lms == LMS_CANVAS && i < COUNT_OF(canvas_identity); i++)
        if (sheet_column(header, canvas_identity[i]) != NO_COLUMN)
            APPEND(upload->columns, upload->count)->column =
                sheet_column(header, canvas_identity[i]);
    for (int column = 0; column <= header->count; column++) {
        size_t before = upload->count;
        for (size_t i = 0; i < count; i++)
            if (ours[i].column == (column < header->count ? column : NO_COLUMN))
                *APPEND(upload->columns, upload->count) = ours[i];
        if (upload->count == before && column < header->count &&
            !is_left_out(upload->gradebook, column))
            APPEND(upload->columns, upload->count)->column = column;
    }
}

static SheetWriter writer_for(const Gradebook *gradebook)
{
    SheetWriter writer = {gradebook->sheet.separator, gradebook->sheet.encoding,
                          gradebook->lms == LMS_BLACKBOARD, gradebook->decimal_comma,
                          .in_row = false};
    if (gradebook->lms == LMS_CANVAS || gradebook->lms == LMS_MOODLE) {
        /* A spreadsheet may have saved the export in a form that the LMS does not read. */
        bool mark_harms = gradebook->lms == LMS_CANVAS && gradebook->columns.name == NO_COLUMN;
        if (writer.encoding == ENCODING_UTF16 || mark_harms)
            writer.encoding = ENCODING_PLAIN;
        if (writer.separator != ';')
            writer.separator = ',';
    }
    return writer;
}

/* Canvas takes a header with such words for one of its own sums, and matches the rest by the id. */
static void disguise_for_canvas(char *header)
{
    static const char *const sums[] = {"Current Score",  "Current Points", "Current Grade",
                                       "Final Score",    "Final Points",   "Final Grade",
                                       "Override Score", "Override Grade", "Override Status"};
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        for (char *at; (at = strstr(header, sums[i]));)
            *strchr(at, ' ') = '-';
}

static void put_headers(UploadSheet *upload)
{
    const Gradebook *gradebook = upload->gradebook;
    for (const UploadColumn *column = upload->columns; column < upload->columns + upload->count;
         column++) {
        char *header = memory_string(column->column == NO_COLUMN
                                         ? column->title
                                         : sheet_cell(&gradebook->sheet.header, column->column));
        if (gradebook->lms == LMS_CANVAS)
            disguise_for_canvas(header);
        sheet_put_exact(&upload->writer, header);
        free(header);
    }
    sheet_end_row(&upload->writer);
    if (gradebook->lms != LMS_CANVAS || !gradebook->points_row)
        return;
    for (size_t i = 0; i < upload->count; i++)
        sheet_put_exact(&upload->writer,
                        i == 0 ? "    Points Possible"
                        : upload->columns[i].values
                            ? sheet_cell(gradebook->points_row, upload->columns[i].column)
                            : "");
    sheet_end_row(&upload->writer);
}

static void put_student(UploadSheet *upload, size_t at, const char *comment)
{
    const Gradebook *gradebook = upload->gradebook;
    const SheetRow *row = &gradebook->sheet.rows[at];
    Pool pool = {0};
    for (const UploadColumn *column = upload->columns; column < upload->columns + upload->count;
         column++) {
        const char *cell = sheet_cell(row, column->column),
                   *value = column->values ? column->values[at] : NULL;
        bool may_comment = gradebook->lms == LMS_BLACKBOARD && comment &&
                           (!*cell || text_starts_with(cell, FEEDBACK_COMMENT_START));
        double number;
        if (value && strcmp(value, "EX") != 0)
            sheet_put_number(&upload->writer, atof(value));
        else if (value || column->column == gradebook->columns.feedback)
            sheet_put_exact(&upload->writer, value ? value : may_comment ? comment : cell);
        else if (column->column == gradebook->columns.id && gradebook->lms == LMS_CANVAS)
            sheet_put_exact(&upload->writer, gradebook_id(gradebook, row, &pool));
        else if (column->column == gradebook->columns.id || sheet_number(cell, &number))
            sheet_put_exact(&upload->writer, cell);
        else
            sheet_put_text(&upload->writer, cell);
    }
    sheet_end_row(&upload->writer);
    pool_free(&pool);
}

bool upload_write(Folder *folder, const Gradebook *gradebook, const UploadColumn *columns,
                  size_t count, const char *const *comments, Error *error)
{
    UploadSheet upload = {gradebook, .writer = writer_for(gradebook)};
    choose_columns(&upload, columns, count);
    put_headers(&upload);
    for (size_t at = 0; at < gradebook->sheet.row_count; at++) {
        bool has_value = false;
        for (size_t i = 0; i < count; i++)
            has_value |= columns[i].values[at] != NULL;
        if (has_value)
            put_student(&upload, at, comments ? comments[at] : NULL);
    }
    Text bytes = sheet_finish(&upload.writer);
    bool done =
        folder_write(folder, folder_path(folder, "%s", upload_name(gradebook)), &bytes, error);
    text_free(&bytes);
    free(upload.columns);
    return done;
}

static bool belongs_in_upload(ClassRun *run, const Student *student)
{
    Lms lms = run->gradebook.lms;
    if (!student->row || !gate_is_open(student))
        return false;
    if (student->score.status == STATUS_EXCUSED && (lms == LMS_MOODLE || lms == LMS_BLACKBOARD)) {
        notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                    "excuse them in %s itself: its import cannot", lms_title(lms));
        return false;
    }
    if (lms == LMS_MOODLE && student->score.points > class_run_total(run))
        notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                    "uploaded as %g, not %g: Moodle skips a grade above the maximum",
                    gate_worth(run),
                    student->score.points * gate_worth(run) / class_run_total(run));
    return true;
}

static const char *why_not(ClassRun *run, const Tally *tally)
{
    if (tally->awaiting_gpu)
        return pool_format(
            &run->pool,
            "speed points are pending for %zu %s. Run again where there is a GPU, or "
            "choose --pending rescale or --pending full",
            tally->awaiting_gpu, tally->awaiting_gpu == 1 ? "student" : "students");
    if (!gradebook_is_given(&run->gradebook))
        return "it is made from the LMS's export, which --gradebook names";
    return run->gradebook.no_grade_column;
}

UploadPlan upload_plan(ClassRun *run, const Tally *tally)
{
    UploadPlan plan = {.explanation = why_not(run, tally)};
    if (plan.explanation)
        return plan;
    const Gradebook *gradebook = &run->gradebook;
    double total = class_run_total(run);
    if (run->column_worth == 0 && gradebook->lms != LMS_NONE)
        notices_add(
            &run->notices, NOTICE_CONFIRM, NULL,
            "the gradebook does not say what its column is worth, so the upload is out of %g",
            total);
    size_t count = 0, rows = gradebook->sheet.row_count;
    plan.column = (UploadColumn){gradebook->columns.grade, run->assignment.lab,
                                 pool_keep(&run->pool, memory_zeroed(rows, sizeof(char *)))};
    plan.comments = pool_keep(&run->pool, memory_zeroed(rows, sizeof(char *)));
    for (const TallyRow *row = tally->rows; row < tally->rows + tally->row_count; row++)
        if (belongs_in_upload(run, row->student)) {
            plan.column.values[row->student->row - gradebook->sheet.rows] =
                gate_our_value(run, row->student);
            plan.comments[row->student->row - gradebook->sheet.rows] = row->comment;
            count++;
        }
    const char *column = sheet_cell(&gradebook->sheet.header, gradebook->columns.grade);
    plan.file = upload_name(gradebook);
    plan.explanation = pool_format(
        &run->pool, "%zu of the gradebook's students, in the column \"%s\"%s%s", count,
        *column ? names_clean(&run->pool, column) : run->assignment.lab,
        gate_worth(run) == total
            ? ""
            : pool_format(&run->pool, ", scaled to its %g points", gate_worth(run)),
        tally->unsettled
            ? pool_format(&run->pool, ". It lacks %zu who %s held, not graded or out of date",
                          tally->unsettled, tally->unsettled == 1 ? "is" : "are")
            : "");
    return plan;
}
