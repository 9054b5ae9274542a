#include "class/scoring/adjustments.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/support/names.h"

#define STUDENT_NAMES "student|id|studentid"
#define TOTAL_LABELS "total|late|latepenalty|penalty|bonus|regrade|written"
#define EXCUSED "excused|excuse|ex"

enum { FORMAT = 1, MOST_POINTS = 1000 };

const char adjustments_template[] =
    ADJUSTMENT_COLUMNS "\n"
                       "# format 1,,,A row that starts with # is a comment. These are examples.\n"
                       "# ID,late,-10%,one day late\n"
                       "# ID,answers,2.5,adds to that check\n"
                       "# ID,answers,set 8,replaces that check's points\n"
                       "# ID,total,excused,ill\n"
                       "# ID,days,2,days late where the LMS does not say\n"
                       "# ID,extension,3,days added to their deadline\n";

typedef struct {
    int student, check, points, reason, answer;
} Columns;

static Columns columns_of(const SheetRow *header)
{
    return (Columns){sheet_column(header, STUDENT_NAMES), sheet_column(header, "check"),
                     sheet_column(header, "points"), sheet_column(header, "reason"),
                     sheet_column(header, "answer")};
}

static bool is_header(const SheetRow *row)
{
    Columns columns = columns_of(row);
    return columns.student != NO_COLUMN && columns.check != NO_COLUMN &&
           columns.points != NO_COLUMN && columns.reason != NO_COLUMN;
}

bool adjustments_is_staffs_column(const SheetRow *header, int column)
{
    Columns columns = columns_of(header);
    return column != columns.student && column != columns.check && column != columns.points &&
           column != columns.reason && column != columns.answer &&
           column != sheet_column(header, "question");
}

static bool read_target(ClassRun *run, const char *check, Adjustment *adjustment, Error *error)
{
    const Assignment *lab = &run->assignment;
    Text known = {0};
    for (size_t i = 0; i < lab->check_count + lab->question_count; i++) {
        bool is_check = i < lab->check_count;
        const char *id = is_check ? lab->checks[i].id : lab->questions[i - lab->check_count].id;
        text_addf(&known, "%s, ", id);
        if (names_among(check, names_fold(&run->pool, id))) {
            adjustment->target = is_check ? TARGET_CHECK : TARGET_QUESTION;
            adjustment->what = id;
        }
    }
    const char *choices = pool_keep(&run->pool, text_take(&known));
    if (!adjustment->what && names_among(check, "days|dayslate|latedays|extension")) {
        adjustment->target = names_among(check, "extension") ? TARGET_EXTENSION : TARGET_DAYS;
        adjustment->what = adjustment->target == TARGET_DAYS ? "days" : "extension";
        if (!run->due.deadline)
            return FAIL(error, "%s needs a deadline for %s in the course settings",
                        adjustment->what, lab->lab);
    }
    if (!adjustment->what && (!*check || names_among(check, TOTAL_LABELS "|" EXCUSED)))
        adjustment->what = *check ? names_lower(&run->pool, check) : "total";
    return adjustment->what ||
           FAIL(error, "'%s' is no check of %s; write %slate, bonus, total, days or extension",
                check, lab->lab, choices);
}

static bool read_points(ClassRun *run, const char *cell, Adjustment *adjustment, Error *error)
{
    if (adjustment->target == TARGET_DAYS || adjustment->target == TARGET_EXTENSION) {
        adjustment->kind = adjustment->target == TARGET_DAYS ? ADJUST_SET : ADJUST_ADD;
        return (sheet_number(cell, &adjustment->points) && adjustment->points >= 0 &&
                adjustment->points <= MOST_POINTS) ||
               FAIL(error, "%s takes a number of days, not '%s'", adjustment->what, cell);
    }
    if (names_among(cell, EXCUSED) || names_among(adjustment->what, EXCUSED)) {
        adjustment->kind = ADJUST_EXCUSE;
        if (*cell && !names_among(cell, EXCUSED))
            return FAIL(error, "an excuse takes no points, but the row has '%s'", cell);
        return adjustment->target != TARGET_QUESTION ||
               FAIL(error, "a written answer cannot be excused: give it points");
    }
    char *number = pool_string(&run->pool, cell);
    if (strncasecmp(number, "set", 3) == 0) {
        adjustment->kind = ADJUST_SET;
        number += 3;
    } else if (text_ends_with(number, "%")) {
        adjustment->kind = ADJUST_PERCENT;
        number[strlen(number) - 1] = '\0';
    }
    if (!sheet_number(text_trim(number), &adjustment->points) ||
        fabs(adjustment->points) > MOST_POINTS)
        return FAIL(error, "cannot read the points '%s'; write 2.5, -10, -10%%, set 8 or excused",
                    cell);
    if (adjustment->kind == ADJUST_PERCENT && adjustment->target != TARGET_TOTAL)
        return FAIL(error,
                    "a percentage is of the whole score: write late, bonus or total as the check");
    if (adjustment->kind == ADJUST_SET && adjustment->points < 0)
        return FAIL(error, "a score cannot be set below 0");
    for (size_t i = 0; i < run->assignment.check_count; i++) {
        const AssignmentCheck *check = &run->assignment.checks[i];
        if (check->id == adjustment->what && adjustment->kind == ADJUST_SET &&
            adjustment->points > check->max_score)
            return FAIL(error, "%s is worth %g points; a bonus goes on the total", check->id,
                        check->max_score);
    }
    if (names_among(adjustment->what, "late|latepenalty|penalty") &&
        adjustment->kind != ADJUST_SET && adjustment->points > 0)
        return FAIL(error, "'%s' would add points: a penalty has a minus sign", cell);
    return true;
}

/* A comma that was typed without quotes splits a cell. In a reason that does no harm, but
 * "2,5,why" must not become 2 points. */
static bool read_reason(ClassRun *run, const Sheet *sheet, const SheetRow *row, int column,
                        const char **reason, Error *error)
{
    *reason = sheet_text(&run->pool, row, column);
    bool is_split = row->count > sheet->header.count;
    if (is_split && (column != sheet->header.count - 1 || names_is_number(*reason)))
        return FAIL(error,
                    "the row has more cells than the header; put double quotes around a "
                    "cell that holds a '%c'",
                    sheet->separator);
    for (int extra = column + 1; is_split && extra < row->count; extra++)
        *reason = pool_format(&run->pool, "%s%c %s", *reason, sheet->separator, row->cells[extra]);
    return true;
}

static void give(ClassRun *run, Student *student, const Adjustment *adjustment)
{
    for (size_t i = 0; i < student->adjustment_count; i++) {
        const Adjustment *other = &student->adjustments[i];
        if (strcmp(other->what, adjustment->what) == 0 && adjustment->target != TARGET_QUESTION &&
            other->kind == adjustment->kind && other->points == adjustment->points &&
            strcmp(other->reason, adjustment->reason) == 0)
            notices_add(&run->notices, NOTICE_CONFIRM, student->id, "%s and %s both count for %s",
                        other->place, adjustment->place, adjustment->what);
    }
    *APPEND(student->adjustments, student->adjustment_count) = *adjustment;
}

/* A file that is being read. */
typedef struct {
    ClassRun *run;
    const Sheet *sheet;
    Columns columns;
    bool is_answers;
} Reading;

static bool has_remark(const Reading *reading, const SheetRow *row)
{
    bool found = *sheet_cell(row, reading->columns.reason);
    for (int column = 0; column < reading->sheet->header.count; column++)
        found |= *sheet_cell(row, column) &&
                 adjustments_is_staffs_column(&reading->sheet->header, column);
    return found;
}

/* "#N/A" and "#REF!", in any language, are what a failed look-up leaves in place of a student. */
static bool is_comment(const char *cell)
{
    return *cell == '#' && !(isupper((unsigned char)cell[1]) && !strchr(cell, ' '));
}

static bool read_comment(const char *cell, Error *error)
{
    long format = text_starts_with(cell, "# format ") ? strtol(cell + 9, NULL, 10) : FORMAT;
    return format <= FORMAT ||
           FAIL(error, "the file has format %ld, and this release reads only up to %d", format,
                FORMAT);
}

static bool read_row(const Reading *reading, const SheetRow *row, const char *place, Error *error)
{
    ClassRun *run = reading->run;
    const Columns *columns = &reading->columns;
    const char *who = sheet_text(&run->pool, row, columns->student);
    const char *points = sheet_text(&run->pool, row, columns->points);
    if (is_comment(who) && !roster_find(&run->roster, who).count)
        return read_comment(who, error);
    bool is_unmarked = reading->is_answers && !*points;
    if (is_unmarked && !has_remark(reading, row))
        return true;
    const char *answer = sheet_text(&run->pool, row, columns->answer);
    Adjustment adjustment = {.place = place, .answer = *answer ? answer : NULL};
    Matches students;
    if (!roster_resolve(&run->roster, who, &students, error)) {
        Error cause = *error;
        return FAIL(
            error, "%s%s", cause.message,
            students.count
                ? ""
                : ": give the id, the login or the whole name. If they have left, delete the row");
    }
    if (!read_reason(run, reading->sheet, row, columns->reason, &adjustment.reason, error) ||
        !read_target(run, sheet_text(&run->pool, row, columns->check), &adjustment, error) ||
        (!is_unmarked && !read_points(run, points, &adjustment, error)))
        return false;
    for (size_t i = 0; i < students.count; i++) {
        Student *student = run->roster.students[students.items[i]];
        if (!is_unmarked)
            give(run, student, &adjustment);
        if (reading->is_answers)
            *APPEND(student->marks, student->mark_count) =
                (Mark){adjustment.what, points, adjustment.reason, adjustment.answer, row};
    }
    return true;
}

static bool read_file(ClassRun *run, const char *name, Sheet *sheet, Error *error)
{
    const char *path = folder_path(&run->folder, "%s", name);
    if (!file_exists(path))
        return true;
    bool done = sheet_read(path, is_header, ADJUSTMENT_COLUMNS, sheet, error);
    Reading reading = {run, sheet, columns_of(&sheet->header), sheet == &run->answers};
    for (size_t i = 0; done && i < sheet->row_count; i++) {
        const char *place = pool_format(&run->pool, "%s:%d", name, sheet->rows[i].line);
        Error problem;
        done = read_row(&reading, &sheet->rows[i], place, &problem) ||
               FAIL(error, "%s: %s", place, problem.message);
    }
    return done;
}

bool adjustments_read(ClassRun *run, Error *error)
{
    for (size_t i = 0; i < run->roster.count; i++)
        run->roster.students[i]->adjustment_count = run->roster.students[i]->mark_count = 0;
    sheet_free(&run->answers);
    Sheet adjustments = {0};
    bool done = read_file(run, "answers.csv", &run->answers, error) &&
                read_file(run, "adjustments.csv", &adjustments, error);
    sheet_free(&adjustments);
    return done;
}
