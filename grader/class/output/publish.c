#include "class/output/publish.h"

#include "base/file.h"
#include "base/memory.h"
#include "class/grading/tasks.h"
#include "class/output/answers.h"
#include "class/output/feedback.h"
#include "class/output/feedback_text.h"
#include "class/output/parts.h"
#include "class/output/student_files.h"
#include "class/scoring/adjustments.h"
#include "class/scoring/decisions.h"
#include "class/scoring/gate.h"
#include "class/scoring/lateness.h"
#include "class/scoring/score.h"
#include "class/support/names.h"

static void compare_with_gradebook(ClassRun *run, const Student *student)
{
    const Gradebook *gradebook = &run->gradebook;
    const Attempt *work = &student->work;
    const char *status = sheet_cell(student->row, gradebook->columns.status);
    if (work->label && student->withdrawn_until > work->last)
        notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                    "their group's file is not withdrawn: that takes deleting the folders of all "
                    "its members");
    if (work->remark)
        notices_add(&run->notices, NOTICE_CONFIRM, student->id, "graded %s, and not %s", work->file,
                    work->remark);
    if (gradebook_is_given(gradebook) && !student->row)
        notices_add(&run->notices, NOTICE_UNMATCHED, student->id,
                    "%s is of no one in the gradebook, so its score is not uploaded",
                    work->file ? work->file : "the submission");
    bool is_awaited =
        text_starts_with(status, "Submitted") ||
        strcmp(sheet_cell(student->row, gradebook->columns.grade), "Needs Grading") == 0;
    if (is_awaited && !student_source(student) && !work->problem)
        notices_add(&run->notices, NOTICE_UNMATCHED, student->id,
                    "the gradebook shows a submission, but the download has none");
    if (work->lms == LMS_MOODLE && text_starts_with(status, "Draft"))
        notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                    "graded a draft that was never submitted");
    if (work->lms == LMS_MOODLE && text_starts_with(status, "No submission"))
        notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                    "the worksheet shows no submission, so it cannot tell if this one is late: "
                    "export it again");
}

/* In one notice, since a download of latecomers leaves out nearly everyone. */
static void point_out_earlier_files(ClassRun *run, const Tally *tally)
{
    enum { MOST_IDS = 20 };
    NameList ids = {.most = MOST_IDS};
    for (const TallyRow *row = tally->rows; row < tally->rows + tally->row_count; row++)
        if (row->student->work.label && row->student->work.last < run->given_number)
            names_list_add(&ids, row->student->id);
    if (ids.count)
        notices_add(&run->notices, NOTICE_CONFIRM, NULL,
                    "%s: what counts is not in this download, but in an earlier one",
                    names_list_end(&ids, &run->pool));
}

static bool publish_student(ClassRun *run, Tally *tally, TallyRow *row, const Result *result,
                            Feedback *feedback, Error *error)
{
    Student *student = row->student;
    gate_close(run, student, result);
    tally->unsettled +=
        student->is_held || student->out_of_date || student->score.status == STATUS_NOT_GRADED;
    Pool pool = {0};
    Text page = {0}, comment = {0};
    HtmlOptions options = student_report_options(run, student, result, &pool);
    if (result)
        html_report(result, &options, &page);
    bool done = student_files_write(run, student, result, &options, &page, error);
    /* Why a file was not graded is for staff to read, not for the student. */
    if (done && result && student->score.status == STATUS_GRADED && result->check_count &&
        gate_is_open(student)) {
        done = feedback_add(feedback, student, result, &options, &page, error);
        feedback_as_comment(result, &options, &comment);
        row->comment = pool_keep(&run->pool, text_take(&comment));
    }
    text_free(&page);
    pool_free(&pool);
    return done;
}

static bool has_own_score(const Student *student)
{
    return student->work.digest && student->score.status == STATUS_GRADED &&
           !student->out_of_date && !student_is_corrected(student);
}

/* Where nine in ten of a download's files earn nothing, it is likely the wrong one. */
static void review_zeros(ClassRun *run, const Tally *tally)
{
    enum { FEWEST_ZEROS = 3 };
    struct {
        size_t files, zeros;
    } *counts =
        pool_keep(&run->pool, memory_zeroed((size_t)run->shelf.last_number + 1, sizeof *counts));
    Lookup seen = {0};
    for (const TallyRow *row = tally->rows; row < tally->rows + tally->row_count; row++) {
        const Attempt *work = &row->student->work;
        if (has_own_score(row->student) && !lookup_count(&seen, work->label)) {
            lookup_add(&seen, work->label, 0);
            counts[work->first].files++;
            counts[work->first].zeros += row->student->score.earns_nothing;
        }
    }
    lookup_free(&seen);
    for (const TallyRow *row = tally->rows; row < tally->rows + tally->row_count; row++) {
        const Attempt *work = &row->student->work;
        size_t zeros = counts[work->first].zeros;
        if (!has_own_score(row->student) || !row->student->score.earns_nothing)
            continue;
        /* The doubt stays while the others are being mended. */
        if ((zeros >= FEWEST_ZEROS && 10 * zeros >= 9 * counts[work->first].files) ||
            decisions_lists(run, row->student, gate_hold_id(run, "zeros", work->digest)))
            gate_hold(run, row->student, "zeros", work->digest,
                      "nearly every file of its download earns nothing. If that is not %s's, grade "
                      "it again with --forget",
                      run->assignment.lab);
    }
}

/* One result at a time is in memory. The zeros are published last, once they can be counted. */
static bool publish_students(ClassRun *run, Tally *tally, Error *error)
{
    AnswerTable answers;
    answer_table_begin(run, &answers);
    Feedback feedback;
    bool done = feedback_begin(run, &feedback, error);
    for (int of_zeros = 0; done && of_zeros < 2; of_zeros++) {
        if (of_zeros)
            review_zeros(run, tally);
        for (TallyRow *row = tally->rows; done && row < tally->rows + tally->row_count; row++) {
            Student *student = row->student;
            if (of_zeros && !student->score.earns_nothing)
                continue;
            Result loaded = {0};
            const Result *result = student->key ? &loaded : NULL;
            if (result)
                tasks_result(run, student, &loaded);
            if (!of_zeros) {
                compare_with_gradebook(run, student);
                gate_review_rows(run, student, result);
                lateness_apply(run, student);
                score_student(run, student, result);
                tally_add(run, tally, row, result);
                answer_table_add(&answers, student, result);
            }
            if (of_zeros == student->score.earns_nothing)
                done = publish_student(run, tally, row, result, &feedback, error);
            result_free(&loaded);
        }
    }
    return answer_table_end(&answers, feedback_end(&feedback, done, error), error);
}

static bool offer_adjustments(ClassRun *run, Error *error)
{
    const char *path = folder_path(&run->folder, "adjustments.csv");
    if (file_exists(path))
        return true;
    Text text = {0};
    text_add(&text, adjustments_template);
    bool done = folder_write(&run->folder, path, &text, error);
    text_free(&text);
    return done;
}

bool publish_class(ClassRun *run, Publication *publication, Error *error)
{
    *publication = (Publication){0};
    Tally *tally = &publication->tally;
    tally_begin(run, tally);
    point_out_earlier_files(run, tally);
    if (!publish_students(run, tally, error) || !decisions_write(run, error))
        return false;
    UploadPlan *upload = &publication->upload;
    *upload = upload_plan(run, tally);
    publication->identical = table_find_identical(run, tally);
    publication->moved_count = changes_record(run, tally, upload->file != NULL);
    if (publication->moved_count)
        publication->moved =
            run->ledger.changes + run->ledger.change_count - publication->moved_count;
    /* A run that is cut off before the ledger lists the same moves again. The upload comes after
     * it, so that the LMS never has a value of ours that the ledger does not know. */
    bool done = table_save_scores(run, tally, error) &&
                table_save_identical(run, &publication->identical, error) &&
                table_save_copies(run, tally, error) && table_save_changes(run, error) &&
                offer_adjustments(run, error) &&
                file_make_folders(folder_path(&run->folder, "corrected"), error) &&
                overview_write(run, publication, error) &&
                ledger_write(&run->folder, &run->ledger, error) &&
                (!upload->file || upload_write(&run->folder, &run->gradebook, &upload->column, 1,
                                               upload->comments, error));
    if (done)
        student_files_sweep_up(run);
    return done;
}
