#include "class/model/gradebook.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "class/model/grade_column.h"
#include "class/support/names.h"

#define PLAIN_IDS                                                                            \
    "id|studentid|sid|userid|username|login|loginid|netid|identifier|orgdefinedid|idnumber|" \
    "studentnumber|email|emailaddress|student"
#define LOGINS \
    PLAIN_IDS "|sisuserid|sisloginid|integrationid|githubusername|emailadresse|adressedecourriel"

static const GradebookColumns no_columns = {NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN,
                                            NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN};

static int first_column(const SheetRow *header)
{
    int column = 0;
    while (!*header->cells[column])
        column++;
    return column;
}

static bool as_canvas(const SheetRow *header, GradebookColumns *columns)
{
    columns->id = sheet_column(header, "id");
    columns->name = sheet_column(header, "student");
    columns->first_name = sheet_column(header, "firstname");
    columns->last_name = sheet_column(header, "lastname");
    return columns->id != NO_COLUMN && sheet_column(header, "section") != NO_COLUMN &&
           (columns->name != NO_COLUMN || columns->last_name != NO_COLUMN);
}

/* Moodle translates every header. In any language it has "Last modified (submission)" and "Last
 * modified (grade)", and the word in the second pair of parentheses heads the grade column. */
static bool find_moodle_dates(const SheetRow *header, GradebookColumns *columns)
{
    Pool pool = {0};
    const char *earlier = "";
    bool found = false;
    for (int column = 0; column < header->count && !found; column++) {
        const char *cell = header->cells[column];
        const char *open = strchr(cell, '(') ? strchr(cell, '(') : strstr(cell, "（");
        if (!open || !(text_ends_with(cell, ")") || text_ends_with(cell, "）")) ||
            isdigit((unsigned char)open[1]))
            continue;
        found = open > cell && strncmp(cell, earlier, (size_t)(open - cell) + 1) == 0;
        if (found)
            columns->grade = sheet_column(header, names_fold(&pool, open));
        else
            columns->submitted = column;
        earlier = cell;
    }
    pool_free(&pool);
    return found;
}

static bool as_moodle(const SheetRow *header, GradebookColumns *columns)
{
    enum { FEWEST_COLUMNS = 7 };
    columns->id = sheet_column(header, "identifier");
    columns->name = sheet_column(header, "fullname");
    columns->status = sheet_column(header, "status");
    columns->grade = sheet_column(header, "grade");
    columns->group = sheet_column(header, "group|gruppe|groupe|grupo|gruppo|groep");
    columns->submitted = sheet_column(header, "lastmodifiedsubmission");
    if (columns->id != NO_COLUMN && columns->grade != NO_COLUMN)
        return sheet_column(header, "fullname|maximumgrade|lastmodifiedgrade") != NO_COLUMN;
    columns->id = first_column(header);
    if (header->count < FEWEST_COLUMNS || !find_moodle_dates(header, columns))
        return false;
    /* Under blind marking only the status, and perhaps the group, stand before the grade. */
    if (columns->grade == NO_COLUMN ||
        columns->grade - columns->id > 2 + (columns->group != NO_COLUMN))
        columns->name = columns->id + 1;
    return columns->grade != NO_COLUMN ||
           names_among(header->cells[columns->id], "id|識別碼|标识符|識別子") ||
           strncasecmp(header->cells[columns->id], "ident", 5) == 0;
}

static bool as_blackboard(const SheetRow *header, GradebookColumns *columns)
{
    bool has_grades = false;
    for (int column = 0; column < header->count; column++)
        has_grades |= grade_column_id(LMS_BLACKBOARD, header->cells[column]) != NULL;
    int first = first_column(header);
    columns->id = sheet_column(header, "username");
    bool translated = columns->id == NO_COLUMN;
    columns->last_name = translated ? first : sheet_column(header, "lastname");
    columns->first_name = translated ? first + 1 : sheet_column(header, "firstname");
    columns->feedback = sheet_column(header, "feedbacktolearner");
    if (translated)
        columns->id = first + 2;
    return has_grades && columns->id < header->count - translated;
}

static bool as_plain(const SheetRow *header, GradebookColumns *columns)
{
    columns->id = sheet_column(header, PLAIN_IDS);
    columns->name = sheet_column(header, "name|fullname|studentname|student");
    columns->submitted = sheet_column(header, "submissiontime");
    columns->first_name = sheet_column(header, "firstname|givenname");
    columns->last_name = sheet_column(header, "lastname|surname|familyname");
    return columns->id != NO_COLUMN;
}

static bool recognise(const SheetRow *header, Lms *lms, GradebookColumns *columns)
{
    static const struct {
        Lms lms;
        bool (*fits)(const SheetRow *, GradebookColumns *);
    } forms[] = {{LMS_CANVAS, as_canvas},
                 {LMS_BLACKBOARD, as_blackboard},
                 {LMS_MOODLE, as_moodle},
                 {LMS_NONE, as_plain}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        *lms = forms[i].lms;
        *columns = no_columns;
        if (forms[i].fits(header, columns))
            return true;
    }
    return false;
}

static bool is_header(const SheetRow *row)
{
    Lms lms;
    GradebookColumns columns;
    return recognise(row, &lms, &columns);
}

static bool has_decimal_comma(const Gradebook *gradebook)
{
    const Sheet *sheet = &gradebook->sheet;
    for (size_t i = 0; i < sheet->row_count; i++)
        for (int column = 0; column < sheet->rows[i].count; column++) {
            const char *cell = sheet->rows[i].cells[column];
            double number;
            if (column != gradebook->columns.id && strpbrk(cell, ".,") &&
                sheet_number(cell, &number))
                return strchr(cell, ',') != NULL;
        }
    return false;
}

static const SheetRow *find_points_row(const Gradebook *gradebook)
{
    const GradebookColumns *columns = &gradebook->columns;
    int label = columns->name != NO_COLUMN ? columns->name : columns->last_name;
    for (size_t i = 0; i < gradebook->sheet.row_count; i++) {
        const SheetRow *row = &gradebook->sheet.rows[i];
        if (!*sheet_cell(row, columns->id) && names_among(sheet_cell(row, label), "pointspossible"))
            return row;
    }
    return NULL;
}

/* Where no header names it: the grade stands before its maximum, the last column of numbers before
 * the dates. */
static int find_grade_by_maximum(const Gradebook *gradebook)
{
    double maximum;
    for (int column = gradebook->columns.submitted - 1; column > gradebook->columns.id + 2;
         column--)
        if (sheet_number(sheet_cell(gradebook->sheet.rows, column), &maximum))
            return column - 1;
    return NO_COLUMN;
}

bool gradebook_read(const char *path, Gradebook *gradebook, Error *error)
{
    *gradebook = (Gradebook){.columns = no_columns};
    if (!sheet_read(path, is_header,
                    "a Canvas gradebook, a Moodle grading worksheet, a Blackboard Grade Center "
                    "file, or a list with a column named id",
                    &gradebook->sheet, error))
        return false;
    if (!gradebook->sheet.row_count)
        return FAIL(error, "%s lists no students", path);
    recognise(&gradebook->sheet.header, &gradebook->lms, &gradebook->columns);
    if (gradebook->lms == LMS_MOODLE && gradebook->columns.grade == NO_COLUMN)
        gradebook->columns.grade = find_grade_by_maximum(gradebook);
    gradebook->points_row = find_points_row(gradebook);
    gradebook->decimal_comma = has_decimal_comma(gradebook);
    return true;
}

/* The id that the LMS's file names carry. */
const char *gradebook_id(const Gradebook *gradebook, const SheetRow *row, Pool *pool)
{
    const char *id = names_clean(pool, sheet_text(pool, row, gradebook->columns.id));
    double number;
    if (gradebook->lms == LMS_MOODLE) { /* "Participant 7305" */
        id += strcspn(id, DIGITS);
        return names_is_number(id) ? id : "";
    }
    if (gradebook->lms != LMS_CANVAS || names_is_number(id))
        return id;
    bool is_whole = sheet_number(id, &number) && number == (double)(long)number;
    return is_whole ? pool_format(pool, "%.0f", number) : ""; /* a spreadsheet's "4101.0" */
}

static const char *name_of(const GradebookColumns *columns, const SheetRow *row, Pool *pool)
{
    const char *first = sheet_text(pool, row, columns->first_name);
    const char *last = sheet_text(pool, row, columns->last_name);
    if (columns->name != NO_COLUMN)
        return sheet_text(pool, row, columns->name);
    return pool_format(pool, "%s%s%s", last, *first && *last ? ", " : "", first);
}

/* In the place of a group, Moodle explains that a student is in none, or in several. */
static bool is_sentence(const char *cell)
{
    enum { LONGEST_NAME_WITH_A_STOP = 30 };
    return strlen(cell) > LONGEST_NAME_WITH_A_STOP &&
           (text_ends_with(cell, ".") || text_ends_with(cell, "。"));
}

void gradebook_enrol(const Gradebook *gradebook, Roster *roster, Notices *notices)
{
    const Sheet *sheet = &gradebook->sheet;
    Pool pool = {0};
    int *logins = NULL, login_count = 0, submission = sheet_column(&sheet->header, "submissionid");
    for (int column = 0; column < sheet->header.count; column++)
        if (column != gradebook->columns.name && names_among(sheet->header.cells[column], LOGINS))
            *APPEND(logins, login_count) = column;
    pool_keep(&pool, logins);
    for (size_t i = 0; i < sheet->row_count; i++) {
        const SheetRow *row = &sheet->rows[i];
        const char *id = gradebook_id(gradebook, row, &pool);
        const char *name = name_of(&gradebook->columns, row, &pool);
        if (!*id || roster_by_id(roster, id).count) {
            if (row != gradebook->points_row && (*name || *sheet_cell(row, gradebook->columns.id)))
                notices_add(notices, NOTICE_UNMATCHED, NULL, "gradebook line %d (%s) %s: left out",
                            row->line, *name ? name : sheet_cell(row, gradebook->columns.id),
                            *id ? "repeats an id" : "has no usable id");
            continue;
        }
        size_t student = roster_add(roster, id, name);
        roster->students[student]->row = row;
        for (int login = 0; login < login_count; login++)
            roster_add_login(roster, student, sheet_text(&pool, row, logins[login]));
        const char *group = sheet_text(&pool, row, gradebook->columns.group);
        if (!is_sentence(group))
            roster_join_group(roster, student, group);
        if (*sheet_cell(row, submission))
            roster_add_login(roster, student,
                             pool_format(&pool, "submission_%s", sheet_cell(row, submission)));
    }
    pool_free(&pool);
}

size_t gradebook_recall(const Gradebook *earlier, Roster *roster, size_t *count)
{
    size_t staying = 0;
    int emails =
        sheet_column(&earlier->sheet.header, "email|emailaddress|emailadresse|adressedecourriel");
    *count = 0;
    for (size_t i = 0; i < earlier->sheet.row_count; i++) {
        Pool pool = {0};
        const SheetRow *row = &earlier->sheet.rows[i];
        const char *id = gradebook_id(earlier, row, &pool);
        Matches same = *id ? roster_by_id(roster, id) : (Matches){0};
        const char *email = same.count ? roster_first(roster, same)->email : NULL;
        /* Moodle's numbers, and a plain list's, may have gone to someone else. */
        if (same.count && (earlier->lms == LMS_CANVAS || earlier->lms == LMS_BLACKBOARD ||
                           (email && strcasecmp(email, sheet_cell(row, emails)) == 0)))
            roster_add_former_name(roster, same.items[0], name_of(&earlier->columns, row, &pool));
        if (!same.count)
            lookup_add(&roster->departed, names_fold(&pool, id), 0);
        *count += *id != '\0';
        staying += same.count;
        pool_free(&pool);
    }
    return staying;
}

void gradebook_free(Gradebook *gradebook)
{
    sheet_free(&gradebook->sheet);
    *gradebook = (Gradebook){0};
}
