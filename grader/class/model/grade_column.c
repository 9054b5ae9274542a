#include "class/model/grade_column.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "class/support/names.h"

const char *grade_column_id(Lms lms, const char *header)
{
    const char *mark = strrchr(header, lms == LMS_CANVAS ? '(' : '|');
    size_t digits = mark ? strspn(mark + 1, DIGITS) : 0;
    return digits && strcmp(mark + 1 + digits, lms == LMS_CANVAS ? ")" : "") == 0 ? mark + 1 : NULL;
}

static const char *title_of(Gradebook *gradebook, const char *header)
{
    const char *id = grade_column_id(gradebook->lms, header);
    const char *end = id ? id - 1 : header + strlen(header);
    if (gradebook->lms == LMS_BLACKBOARD && strrchr(header, '['))
        end = strrchr(header, '[');
    return names_fold(&gradebook->sheet.pool,
                      pool_slice(&gradebook->sheet.pool, header, (size_t)(end - header)));
}

/* The 3 of "lab3", "cudalab03halo" or "labor3"; -1 if the folded title names no lab. */
static long lab_number(const char *title)
{
    const char *word = strstr(title, "lab");
    const char *number = word ? strpbrk(word, DIGITS) : NULL;
    return number && number - word <= (long)strlen("laboratorio") ? strtol(number, NULL, 10) : -1;
}

static bool is_candidate(const Gradebook *gradebook, int column)
{
    const char *header = gradebook->sheet.header.cells[column];
    if (gradebook->lms == LMS_CANVAS || gradebook->lms == LMS_BLACKBOARD)
        return grade_column_id(gradebook->lms, header) && /* and no sum of other columns */
               !(gradebook->lms == LMS_BLACKBOARD && strchr(header, '[') &&
                 strstr(strrchr(header, '['), "up to"));
    return *header && column != gradebook->columns.id && column != gradebook->columns.name;
}

typedef enum { BY_HEADER, BY_TITLE, BY_ID, BY_LAB, BY_BEING_ALONE } Rule;

static bool fits(Gradebook *gradebook, int column, Rule rule, const char *wanted)
{
    const char *header = gradebook->sheet.header.cells[column];
    const char *id = grade_column_id(gradebook->lms, header), *title = title_of(gradebook, header);
    switch (rule) {
    case BY_HEADER: return strcmp(header, wanted) == 0;
    case BY_TITLE: return strcmp(title, names_fold(&gradebook->sheet.pool, wanted)) == 0;
    case BY_ID: return id && names_is_number(wanted) && atol(id) == atol(wanted);
    case BY_LAB: /* `wanted` is "lab3 halo" */
        return lab_number(title) >= 0 ? lab_number(title) == lab_number(wanted)
                                      : strstr(title, strchr(wanted, ' ') + 1) != NULL;
    case BY_BEING_ALONE: return id != NULL;
    }
    return false;
}

/* Takes the column if exactly one fits; returns how many do. */
static int take_if_unique(Gradebook *gradebook, Rule rule, const char *wanted)
{
    int count = 0, found = NO_COLUMN;
    for (int column = 0; column < gradebook->sheet.header.count; column++)
        if (is_candidate(gradebook, column) && fits(gradebook, column, rule, wanted)) {
            count++;
            found = column;
        }
    gradebook->columns.grade = count == 1 ? found : NO_COLUMN;
    return count;
}

static const char *list_candidates(Gradebook *gradebook)
{
    Text list = {0};
    for (int column = 0; column < gradebook->sheet.header.count; column++)
        if (is_candidate(gradebook, column))
            text_addf(&list, "%s\"%s\"", list.length ? ", " : "",
                      gradebook->sheet.header.cells[column]);
    if (!list.length)
        text_add(&list, "none: make the assignment in the LMS, and export again");
    return pool_keep(&gradebook->sheet.pool, text_take(&list));
}

/* Another lab's, or of something that only goes with a lab. */
static bool is_for_other_work(const char *title, const char *lab)
{
    static const char *const words[] = {"quiz", "prelab",     "postlab", "report", "survey",
                                        "exam", "attendance", "review",  "writeup"};
    bool found = lab_number(title) >= 0 && lab_number(title) != lab_number(lab);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        found |= strstr(title, words[i]) != NULL;
    return found;
}

static void choose_unasked(Gradebook *gradebook, const Assignment *lab)
{
    const char *words = pool_format(&gradebook->sheet.pool, "%s %s", lab->lab, lab->stem);
    if (gradebook->lms != LMS_MOODLE && !take_if_unique(gradebook, BY_TITLE, lab->lab) &&
        !take_if_unique(gradebook, BY_LAB, words))
        take_if_unique(gradebook, BY_BEING_ALONE, "");
    int *grade = &gradebook->columns.grade;
    if (gradebook->lms != LMS_MOODLE && *grade != NO_COLUMN &&
        is_for_other_work(title_of(gradebook, gradebook->sheet.header.cells[*grade]), lab->lab))
        *grade = NO_COLUMN;
    if (*grade == NO_COLUMN && gradebook->lms != LMS_NONE)
        gradebook->no_grade_column =
            pool_format(&gradebook->sheet.pool,
                        "say with --column which column of the gradebook is %s's; it has %s",
                        lab->lab, list_candidates(gradebook));
}

bool grade_column_choose(Gradebook *gradebook, const Assignment *lab, const char *wanted,
                         const char **id, Error *error)
{
    bool has_ids = gradebook->lms == LMS_CANVAS || gradebook->lms == LMS_BLACKBOARD;
    if (has_ids && **id)
        return take_if_unique(gradebook, BY_ID, *id) == 1 ||
               FAIL(error,
                    "this folder's scores belong in column %s, which the gradebook lacks. If it is "
                    "another "
                    "class's, choose another --out. If the assignment was made anew, name it with "
                    "--column: %s",
                    *id, list_candidates(gradebook));
    int count = 0;
    for (Rule rule = BY_HEADER; *wanted && !count && rule <= BY_ID; rule++)
        count = take_if_unique(gradebook, rule, wanted);
    if (*wanted && count != 1)
        return FAIL(error, "--column '%s' names %s column of the gradebook; it has %s", wanted,
                    count ? "more than one" : "no", list_candidates(gradebook));
    if (!*wanted)
        choose_unasked(gradebook, lab);
    if (gradebook->lms == LMS_MOODLE && sheet_column(&gradebook->sheet.header, "scale") >= 0)
        gradebook->no_grade_column = "the Moodle assignment is graded on a scale, not in points";
    const char *found = grade_column_id(
        gradebook->lms, sheet_cell(&gradebook->sheet.header, gradebook->columns.grade));
    if (has_ids && found)
        *id = pool_slice(&gradebook->sheet.pool, found, strspn(found, DIGITS));
    return true;
}

double grade_column_worth(const Gradebook *gradebook)
{
    const Sheet *sheet = &gradebook->sheet;
    int grade = gradebook->columns.grade;
    char cell[32] = "";
    double worth;
    if (grade != NO_COLUMN && gradebook->lms == LMS_CANVAS) {
        TEXT_SET(cell, "%s", sheet_cell(gradebook->points_row, grade));
    } else if (grade != NO_COLUMN && gradebook->lms == LMS_MOODLE) {
        int maximum = sheet_column(&sheet->header, "maximumgrade");
        for (size_t i = 0; i < sheet->row_count && !sheet_number(cell, &worth); i++)
            TEXT_SET(cell, "%s",
                     sheet_cell(&sheet->rows[i], maximum == NO_COLUMN ? grade + 1 : maximum));
    } else if (grade != NO_COLUMN && gradebook->lms == LMS_BLACKBOARD) {
        const char *bracket = strrchr(sheet->header.cells[grade], '[');
        const char *number = bracket ? bracket + strcspn(bracket, DIGITS "]") : "";
        TEXT_SET(cell, "%.*s", (int)strspn(number, DIGITS ".,"), number);
    }
    return sheet_number(cell, &worth) && worth > 0 ? worth : 0;
}
