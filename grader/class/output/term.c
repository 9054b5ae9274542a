#include "class/output/term.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/scoring/gate.h"
#include "class/scoring/score.h"
#include "class/support/names.h"
#include "report/html/template.h"

int term_open(const char *out, const char *gradebook, Term *term, Error *error)
{
    *term = (Term){0};
    if (gradebook && !gradebook_read(gradebook, &term->gradebook, error))
        return EXIT_WRONG_CALL;
    if (term->gradebook.lms == LMS_MOODLE) {
        error_format(error,
                     "%s is the worksheet of one assignment. For a term, export Moodle's grades",
                     gradebook);
        return EXIT_WRONG_CALL;
    }
    if (file_exists(pool_format(&term->pool, "%s/" LEDGER_FILE, out))) {
        error_format(error, "%s holds a lab's results: give the term a folder of its own", out);
        return EXIT_WRONG_CALL;
    }
    if (!folder_open(out, &term->folder, error) ||
        !folder_write(&term->folder, folder_path(&term->folder, TERM_FILE), &(Text){0}, error))
        return EXIT_NOT_GRADED;
    upload_remove(&term->folder);
    gradebook_enrol(&term->gradebook, &term->roster, &term->notices);
    return 0;
}

/* Moodle's numbers are those of one assignment, so there the address or the name tells. */
static size_t position_of(Term *term, const ClassRun *run, const Student *student)
{
    bool is_moodle = run->gradebook.lms == LMS_MOODLE || run->download_lms == LMS_MOODLE;
    const char *key = !is_moodle       ? student->id
                      : student->email ? student->email
                                       : student_label(student);
    Matches known = is_moodle ? roster_find(&term->roster, key) : roster_by_id(&term->roster, key);
    return known.count == 1 ? known.items[0] : roster_add(&term->roster, key, student->name);
}

/* From the term's folder, so that the two can be moved together. */
static const char *link_to(Term *term, const char *root)
{
    size_t shared = (size_t)(file_base_name(term->folder.root) - term->folder.root);
    return strncmp(root, term->folder.root, shared) == 0
               ? pool_format(&term->pool, "../%s", root + shared)
               : pool_string(&term->pool, root);
}

static TermScore score_of(Term *term, ClassRun *run, const Student *student, const char *link)
{
    const Score *score = &student->score;
    const char *state = student->is_held || student->out_of_date ? "held"
                        : score->awaits_gpu                      ? "pending"
                                            : student_status_names[score->status];
    double percent = 100 * score->points / class_run_total(run), kept;
    if (student->is_left_alone && !student->is_held) {
        const char *cell = gate_lms_value(run, student);
        percent = sheet_number(cell, &kept) ? 100 * kept / gate_worth(run) : NAN;
        state = !isnan(percent) ? "graded" : strcasecmp(cell, "EX") == 0 ? "excused" : "not-graded";
    } else if (score->status == STATUS_ABSENT &&
               sheet_number(gate_lms_value(run, student), &kept)) {
        percent = 100 * kept / gate_worth(run); /* staff gave them a score in the LMS */
        state = student->is_held ? state : "graded";
    }
    return (TermScore){
        state, percent, student->slip_days > 0 ? student->slip_days : 0,
        student->key ? pool_format(&term->pool, "%s/students/%s/report.html", link, student->id)
                     : NULL};
}

bool term_add(Term *term, ClassRun *run, const Publication *publication, Error *error)
{
    Pool *pool = &term->pool;
    const Tally *tally = &publication->tally;
    const UploadPlan *upload = &publication->upload;
    bool shares_gradebook = run->gradebook.lms != LMS_MOODLE;
    TermLab *lab = APPEND(term->labs, term->lab_count);
    *lab = (TermLab){pool_string(pool, run->assignment.lab), link_to(term, run->folder.root),
                     run->due.weight, .unsettled = tally->unsettled,
                     .no_upload = upload->file ? NULL : pool_string(pool, upload->explanation)};
    lab->score_count = term->roster.count + tally->row_count;
    lab->scores = pool_keep(pool, memory_zeroed(lab->score_count, sizeof *lab->scores));
    UploadColumn column = {
        shares_gradebook ? upload->column.column : NO_COLUMN, lab->lab,
        pool_keep(pool, memory_zeroed(term->gradebook.sheet.row_count + 1, sizeof(char *)))};
    for (const TallyRow *row = tally->rows; row < tally->rows + tally->row_count; row++) {
        const Student *student = row->student;
        size_t position = position_of(term, run, student);
        lab->scores[position] = score_of(term, run, student, lab->link);
        const char *value = upload->file && student->row
                                ? upload->column.values[student->row - run->gradebook.sheet.rows]
                                : NULL;
        const SheetRow *own = term->roster.students[position]->row;
        if (own && student->is_export_in_doubt)
            *APPEND(term->doubted_rows, term->doubted_count) =
                (size_t)(own - term->gradebook.sheet.rows);
        if (own && value)
            column.values[own - term->gradebook.sheet.rows] = pool_string(pool, value);
    }
    for (size_t i = 0; upload->file && i < term->column_count; i++)
        if (column.column != NO_COLUMN && term->columns[i].column == column.column)
            return FAIL(
                error,
                "%s and %s have the same column of the gradebook: grade one again with --column",
                term->columns[i].title, lab->lab);
    if (upload->file)
        *APPEND(term->columns, term->column_count) = column;
    return true;
}

static TermScore score_in(const TermLab *lab, size_t student)
{
    bool is_listed = student < lab->score_count && lab->scores[student].state;
    return is_listed ? lab->scores[student] : (TermScore){"absent", NAN, 0, NULL};
}

/* An absence counts as 0, and an excused lab not at all. NAN while a lab is unsettled. */
static double total_of(const Term *term, size_t student, int *slip_days)
{
    double sum = 0, weights = 0;
    *slip_days = 0;
    for (const TermLab *lab = term->labs; lab < term->labs + term->lab_count; lab++) {
        TermScore score = score_in(lab, student);
        *slip_days += score.slip_days;
        if (strcmp(score.state, "excused") == 0 || lab->weight == 0)
            continue;
        weights += lab->weight;
        sum += strcmp(score.state, "graded") == 0   ? lab->weight * score.percent
               : strcmp(score.state, "absent") == 0 ? 0
                                                    : NAN;
    }
    return weights > 0 ? sum / weights : NAN;
}

static void add_student(const Term *term, size_t position, SheetWriter *table, Slots *page)
{
    const Student *student = term->roster.students[position];
    sheet_put_text(table, student->id);
    sheet_put_text(table, student_label(student));
    Slots *row = slots_add(page, "students");
    slots_text(row, "name", student_label(student));
    slots_text(row, "id", student->id);
    for (const TermLab *lab = term->labs; lab < term->labs + term->lab_count; lab++) {
        TermScore score = score_in(lab, position);
        char cell[32];
        TEXT_SET(cell, POINTS_FORMAT, points_round(score.percent));
        const char *shown = strcmp(score.state, "graded") == 0 ? cell : score.state;
        sheet_put_text(table, shown);
        Slots *column = slots_add(row, "scores");
        slots_text(column, "score", shown);
        slots_path(column, "report", score.link);
    }
    int slip_days;
    double total = total_of(term, position, &slip_days);
    sheet_put_number(table, total);
    sheet_put_number(table, slip_days);
    sheet_end_row(table);
    if (!isnan(total))
        slots_set(row, "total", "%g", points_round(total));
    slots_set(row, "slip_days", "%d", slip_days);
}

typedef struct {
    const char *key;
    size_t position;
} Place;

static int by_key(const void *left, const void *right)
{
    const Place *one = left, *other = right;
    int order = strcmp(one->key, other->key);
    return order ? order : (one->position > other->position) - (one->position < other->position);
}

static void add_students(Term *term, SheetWriter *table, Slots *page)
{
    sheet_put_names(table, "id,name");
    for (size_t i = 0; i < term->lab_count; i++)
        sheet_put_text(table, term->labs[i].lab);
    sheet_put_names(table, "total,slip_days");
    sheet_end_row(table);
    Place *places = pool_keep(&term->pool, memory_zeroed(term->roster.count + 1, sizeof *places));
    for (size_t i = 0; i < term->roster.count; i++)
        places[i] =
            (Place){names_for_sorting(&term->pool, student_label(term->roster.students[i])), i};
    qsort(places, term->roster.count, sizeof *places, by_key);
    for (size_t i = 0; i < term->roster.count; i++)
        add_student(term, places[i].position, table, page);
}

static void add_labs(const Term *term, Slots *page)
{
    for (const TermLab *lab = term->labs; lab < term->labs + term->lab_count; lab++) {
        Slots *row = slots_add(page, "labs");
        slots_text(row, "lab", lab->lab);
        slots_path(row, "folder", lab->link);
        slots_set(row, "weight", "%g", lab->weight);
        slots_set(row, "unsettled", "%zu", lab->unsettled);
        slots_text(row, "no_upload", lab->no_upload);
    }
}

bool term_publish(Term *term, const char **outcome, Error *error)
{
    Folder *folder = &term->folder;
    size_t unsettled = 0;
    for (size_t i = 0; i < term->doubted_count * term->column_count; i++)
        term->columns[i % term->column_count].values[term->doubted_rows[i / term->column_count]] =
            NULL;
    for (size_t i = 0; i < term->lab_count; i++)
        unsettled += term->labs[i].unsettled;
    const char *file = gradebook_is_given(&term->gradebook) && term->column_count
                           ? upload_name(&term->gradebook)
                           : NULL;
    const char *explanation =
        file
            ? pool_format(
                  &term->pool, "%zu of %zu labs%s", term->column_count, term->lab_count,
                  unsettled ? pool_format(
                                  &term->pool,
                                  ". Scores that it lacks, as held, not graded or out of date: %zu",
                                  unsettled)
                            : "")
        : term->column_count ? "it is made from the LMS's export, which --gradebook names"
                             : "no lab has one yet";
    *outcome = file ? pool_format(&term->pool, "%s holds %s", file, explanation)
                    : pool_format(&term->pool, "No upload file: %s", explanation);
    SheetWriter table = {0};
    Text page = {0};
    Slots *slots = slots_new();
    slots_text(slots, "page_title", "The term");
    slots_text(slots, "upload_file", file);
    slots_text(slots, "upload_explanation", explanation);
    slots_text(slots, "upload_tone",
               !unsettled && term->column_count == term->lab_count ? "good" : "warn");
    add_labs(term, slots);
    add_students(term, &table, slots);
    template_render("term.html", slots, &page);
    slots_free(slots);
    Text bytes = sheet_finish(&table);
    bool done = folder_write(folder, folder_path(folder, "scores.csv"), &bytes, error) &&
                folder_write(folder, folder_path(folder, "index.html"), &page, error) &&
                (!file || upload_write(folder, &term->gradebook, term->columns, term->column_count,
                                       NULL, error));
    text_free(&bytes);
    text_free(&page);
    return done;
}

void term_close(Term *term)
{
    free(term->labs);
    free(term->columns);
    free(term->doubted_rows);
    notices_free(&term->notices);
    roster_free(&term->roster);
    gradebook_free(&term->gradebook);
    folder_close(&term->folder);
    pool_free(&term->pool);
}
