#include "class/scoring/decisions.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/scoring/gate.h"
#include "class/support/names.h"
#include "class/support/sheet_writer.h"

#define HELD_FILE "held.csv"

static bool is_header(const SheetRow *row)
{
    return sheet_column(row, "student") != NO_COLUMN && sheet_column(row, "decision") != NO_COLUMN;
}

static const char *cell_of(ClassRun *run, const SheetRow *row, const char *column)
{
    return sheet_text(&run->pool, row, sheet_column(&run->held.header, column));
}

/* The column `case` holds the hold's id, "@", and the shelf's last number at the time. */
static Decision decision_of(ClassRun *run, const SheetRow *row)
{
    const char *text = cell_of(run, row, "decision"), *hold = cell_of(run, row, "case"),
               *at = strchr(hold, '@');
    text += text_starts_with(text, SHELF_FOLDER "/") ? strlen(SHELF_FOLDER "/") : 0;
    return (Decision){names_among(text, "release|released|yes|y|x|ok") ? DECIDE_RELEASE
                      : names_among(text, "keep")                      ? DECIDE_KEEP
                                                                       : DECIDE_FILE,
                      cell_of(run, row, "student"),
                      names_among(text, "no|hold|held") ? "" : names_clean(&run->pool, text),
                      pool_slice(&run->pool, hold, strcspn(hold, "@")),
                      at ? atoi(at + 1) : run->shelf.last_number,
                      cell_of(run, row, "lms"),
                      cell_of(run, row, "ours"),
                      cell_of(run, row, "reason"),
                      row->line,
                      NULL};
}

bool decisions_read(ClassRun *run, Error *error)
{
    const char *path = folder_path(&run->folder, HELD_FILE);
    if (file_exists(path) &&
        !sheet_read(path, is_header, "the columns student and decision", &run->held, error))
        return false;
    for (size_t i = 0; i < run->held.row_count; i++) {
        Decision decision = decision_of(run, &run->held.rows[i]);
        if (*decision.text)
            *APPEND(run->decisions, run->decision_count) = decision;
    }
    return true;
}

static const Student *student_named(ClassRun *run, const char *who)
{
    Matches known = roster_find(&run->roster, who);
    return known.count == 1 ? roster_first(&run->roster, known) : NULL;
}

/* Only what staff have been shown. `student` is NULL for everyone. */
static void decide_listed(ClassRun *run, const Student *student, Decision as)
{
    for (size_t i = 0; i < run->held.row_count; i++) {
        Decision listed = decision_of(run, &run->held.rows[i]);
        listed.student = student_named(run, listed.who);
        if (*listed.text || !*listed.hold || (student && listed.student != student))
            continue;
        listed.kind = as.kind;
        listed.text = as.text;
        *APPEND(run->decisions, run->decision_count) = listed;
    }
}

/* A student who has left is among the changes. */
static bool was_ever_in_class(const Ledger *ledger, const char *id)
{
    for (size_t i = 0; i < ledger->change_count; i++)
        if (strcmp(ledger->changes[i].id, id) == 0)
            return true;
    return ledger_find(ledger, id) != NULL;
}

bool decisions_resolve(ClassRun *run, const char *release, Error *error)
{
    for (size_t i = 0, count = run->decision_count; i < count; i++) {
        Decision *row = &run->decisions[i];
        row->student = student_named(run, row->who);
        /* A spreadsheet may have turned a long id into 1.23E+11. */
        if (!row->student && (!*row->hold || !was_ever_in_class(&run->ledger, row->who)))
            return FAIL(error, HELD_FILE ":%d: '%s' is not one student of this class", row->line,
                        row->who);
        if (!*row->hold && row->kind != DECIDE_FILE)
            decide_listed(run, row->student, *row);
    }
    const Decision as = {.kind = DECIDE_RELEASE, .text = "release"};
    for (char *rest = release ? pool_string(&run->pool, release) : NULL, *who;
         (who = strsep(&rest, ","));) {
        Matches students = {0};
        if (strcmp(who = text_trim(who), "all") == 0)
            decide_listed(run, NULL, as);
        else if (!roster_resolve(&run->roster, who, &students, error))
            return false;
        for (size_t i = 0; i < students.count; i++)
            decide_listed(run, run->roster.students[students.items[i]], as);
    }
    return true;
}

const Decision *decisions_find(const ClassRun *run, const Student *student, const char *hold)
{
    for (const Decision *row = run->decisions; row < run->decisions + run->decision_count; row++)
        if (row->student == student && row->kind != DECIDE_FILE && strcmp(row->hold, hold) == 0)
            return row;
    return NULL;
}

bool decisions_lists(ClassRun *run, const Student *student, const char *hold)
{
    int column = sheet_column(&run->held.header, "case");
    for (const SheetRow *row = run->held.rows; row < run->held.rows + run->held.row_count; row++)
        if (text_starts_with(sheet_cell(row, column), hold) &&
            student_named(run, cell_of(run, row, "student")) == student)
            return true;
    return false;
}

static void put_row(ClassRun *run, SheetWriter *writer, const Decision *row)
{
    const char *cells[] = {
        row->student ? row->student->id : row->who,
        row->student ? row->student->name : "",
        row->lms,
        row->ours,
        row->text,
        row->reason,
        pool_format(&run->pool, "%s@%d", *row->hold ? row->hold : "file", row->seen)};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        sheet_put_text(writer, cells[i]);
    sheet_end_row(writer);
}

/* Leave to replace a value in the LMS ends with that value: if it is typed again, it is meant. */
static bool is_spent(ClassRun *run, const Decision *row)
{
    if (!*row->hold)
        return row->kind != DECIDE_FILE;
    return row->student && row->student->row && text_starts_with(row->hold, "lms-") &&
           strcmp(row->hold, gate_hold_id(run, "lms", gate_lms_value(run, row->student))) != 0;
}

bool decisions_write(ClassRun *run, Error *error)
{
    SheetWriter writer = {.separator = run->held.separator, .encoding = run->held.encoding};
    sheet_put_names(&writer, "student,name,lms,ours,decision,reason,case");
    sheet_end_row(&writer);
    for (size_t i = 0; i < run->roster.count; i++) {
        const Student *student = run->roster.students[i];
        Decision row = {.text = "",
                        .hold = "",
                        .seen = run->shelf.last_number,
                        .student = student,
                        .lms = gate_lms_value(run, student),
                        .ours = gate_our_value(run, student),
                        .reason = student->work.problem};
        if (student->work.problem && student->score.status == STATUS_NOT_GRADED)
            put_row(run, &writer, &row);
        for (const Hold *hold = student->holds; hold < student->holds + student->hold_count;
             hold++) {
            row.hold = hold->id;
            row.reason = hold->reason;
            if (!decisions_find(run, student, hold->id))
                put_row(run, &writer, &row);
        }
    }
    for (size_t i = 0; i < run->decision_count; i++)
        if (!is_spent(run, &run->decisions[i]))
            put_row(run, &writer, &run->decisions[i]);
    Text bytes = sheet_finish(&writer);
    const char *path = folder_path(&run->folder, HELD_FILE);
    bool was_saved = file_exists(path) && !folder_holds(path, &run->held.bytes);
    if (was_saved)
        notices_add(&run->notices, NOTICE_CONFIRM, NULL,
                    HELD_FILE " was saved during this run: run again");
    bool done = was_saved || folder_write_durably(&run->folder, path, &bytes, error);
    text_free(&bytes);
    return done;
}
