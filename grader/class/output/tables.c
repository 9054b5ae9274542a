#include "class/output/tables.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "class/scoring/lateness.h"
#include "class/scoring/score.h"

bool table_save(ClassRun *run, const char *name, SheetWriter *writer, Error *error)
{
    Text bytes = sheet_finish(writer);
    bool done = folder_write(&run->folder, folder_path(&run->folder, "%s", name), &bytes, error);
    text_free(&bytes);
    return done;
}

static const char *note_on(ClassRun *run, const Student *student)
{
    Text note = {0};
    text_add(&note, student->score.reason ? student->score.reason : "");
    if (student_is_corrected(student))
        text_addf(&note, "%scorrected by staff", note.length ? "; " : "");
    if (student->out_of_date)
        text_addf(&note, "%sout of date", note.length ? "; " : "");
    for (size_t i = 0; i < student->adjustment_count; i++) {
        const Adjustment *adjustment = &student->adjustments[i];
        if (*adjustment->reason && student->score.status == STATUS_GRADED)
            text_addf(&note, "%s%s: %s", note.length ? "; " : "", adjustment->what,
                      adjustment->reason);
    }
    return pool_keep(&run->pool, text_take(&note));
}

bool table_save_scores(ClassRun *run, const Tally *tally, Error *error)
{
    SheetWriter writer = {0};
    sheet_put_names(&writer, "id,name,status,score,max_score,pending,adjustment");
    for (size_t i = 0; i < run->assignment.check_count; i++)
        sheet_put_text(&writer, run->assignment.checks[i].id);
    sheet_put_names(&writer, "late,submitted_at,group,file,note,held,days_late,slip_days");
    sheet_end_row(&writer);
    for (size_t i = 0; i < tally->row_count; i++) {
        const Student *student = tally->rows[i].student;
        const Score *score = &student->score;
        sheet_put_text(&writer, student->id);
        sheet_put_text(&writer, student_label(student));
        sheet_put_text(&writer, student_status_names[score->status]);
        sheet_put_number(&writer, score->points);
        sheet_put_number(&writer, score->out_of);
        sheet_put_number(&writer, score->pending);
        sheet_put_number(&writer, score->adjustment);
        for (size_t check = 0; check < run->assignment.check_count; check++)
            sheet_put_number(&writer, score->checks[check]);
        sheet_put_text(&writer, student->work.late ? "yes" : "");
        char when[32] = "";
        if (lateness_time(run, student, &student->work))
            policy_write_time(lateness_time(run, student, &student->work), run->due.zone, when);
        sheet_put_text(&writer, when);
        sheet_put_text(&writer, student->group);
        sheet_put_text(&writer, student->work.file);
        sheet_put_text(&writer, note_on(run, student));
        sheet_put_text(&writer, student->is_held ? "yes" : "");
        sheet_put_number(&writer, student->days_late > 0 ? student->days_late : (double)NAN);
        sheet_put_number(&writer, student->slip_days > 0 ? student->slip_days : (double)NAN);
        sheet_end_row(&writer);
    }
    return table_save(run, "scores.csv", &writer, error);
}

static int by_fingerprint(const void *left, const void *right)
{
    const TallyRow *one = left, *other = right;
    int order = strcmp(one->fingerprint, other->fingerprint);
    return order ? order : strcmp(one->student->id, other->student->id);
}

static int by_size(const void *left, const void *right)
{
    const IdenticalSet *one = left, *other = right;
    return one->count != other->count ? (one->count > other->count ? 1 : -1)
                                      : by_fingerprint(one->rows, other->rows);
}

IdenticalSets table_find_identical(ClassRun *run, const Tally *tally)
{
    TallyRow *rows =
        pool_keep(&run->pool, memory_copy(tally->rows, tally->row_count * sizeof *rows));
    qsort(rows, tally->row_count, sizeof *rows, by_fingerprint);
    IdenticalSets sets = {
        pool_keep(&run->pool, memory_zeroed(tally->row_count, sizeof *sets.items)), 0};
    for (size_t first = 0, end; first < tally->row_count; first = end) {
        bool is_lead = false;
        for (end = first + 1;
             end < tally->row_count && strcmp(rows[end].fingerprint, rows[first].fingerprint) == 0;
             end++)
            is_lead |= !students_work_together(rows[first].student, rows[end].student);
        if (is_lead && *rows[first].fingerprint)
            sets.items[sets.count++] = (IdenticalSet){&rows[first], end - first};
    }
    qsort(sets.items, sets.count, sizeof *sets.items, by_size);
    return sets;
}

bool table_save_identical(ClassRun *run, const IdenticalSets *sets, Error *error)
{
    SheetWriter writer = {0};
    sheet_put_names(&writer, "set,size,id,name,group,score,file");
    sheet_end_row(&writer);
    for (size_t set = 0; set < sets->count; set++)
        for (size_t i = 0; i < sets->items[set].count; i++) {
            const Student *student = sets->items[set].rows[i].student;
            sheet_put_number(&writer, (double)set + 1);
            sheet_put_number(&writer, (double)sets->items[set].count);
            sheet_put_text(&writer, student->id);
            sheet_put_text(&writer, student_label(student));
            sheet_put_text(&writer, student->group);
            sheet_put_number(&writer, student->score.points);
            sheet_put_text(&writer, student->work.file);
            sheet_end_row(&writer);
        }
    return table_save(run, "identical.csv", &writer, error);
}

bool table_save_copies(ClassRun *run, const Tally *tally, Error *error)
{
    SheetWriter writer = {0};
    sheet_put_names(&writer, "id,name,solution,percent,file");
    sheet_end_row(&writer);
    for (const TallyRow *row = tally->rows; row < tally->rows + tally->row_count; row++) {
        if (!row->likeness)
            continue;
        sheet_put_text(&writer, row->student->id);
        sheet_put_text(&writer, student_label(row->student));
        sheet_put_text(&writer, row->likeness->path);
        sheet_put_number(&writer, row->likeness_percent);
        sheet_put_text(&writer, row->student->work.file);
        sheet_end_row(&writer);
    }
    return table_save(run, "copies.csv", &writer, error);
}

bool table_save_changes(ClassRun *run, Error *error)
{
    SheetWriter writer = {0};
    sheet_put_names(&writer, "when,id,name,before,after,cause");
    sheet_end_row(&writer);
    for (size_t i = 0; i < run->ledger.change_count; i++) {
        const LedgerChange *change = &run->ledger.changes[i];
        const char *cells[] = {change->when,   change->id,    change->name,
                               change->before, change->after, change->cause};
        for (size_t cell = 0; cell < COUNT_OF(cells); cell++)
            sheet_put_text(&writer, cells[cell]);
        sheet_end_row(&writer);
    }
    return table_save(run, "changes.csv", &writer, error);
}
