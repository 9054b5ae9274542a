#include "cli/labgrade/start.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/intake/migration.h"
#include "class/model/grade_column.h"
#include "class/output/upload.h"

static bool is_readable(const char *path, Error *error)
{
    return access(path, R_OK) == 0 || FAIL(error, "cannot read %s: %s", path, strerror(errno));
}

static int open_folder(const CommandLine *request, ClassRun *run, Error *error)
{
    return folder_open(request->out, &run->folder, error) &&
                   ledger_read(folder_path(&run->folder, LEDGER_FILE), &run->ledger, error)
               ? 0
               : EXIT_NOT_GRADED;
}

static int load_assignment(const CommandLine *request, ClassRun *run, Error *error)
{
    const char *course = request->course ? request->course : run->ledger.settings.course;
    if (*course && !is_readable(course, error))
        return EXIT_WRONG_CALL;
    const char *absolute = pool_keep(&run->pool, realpath(course, NULL));
    int status = assignment_load(request->lab, absolute ? absolute : "", &run->assignment, error);
    if (status || !policy_read(run->assignment.course, &run->policy, error))
        return status ? status : EXIT_WRONG_CALL;
    run->due = policy_of_lab(&run->policy, run->assignment.lab);
    const char *lab = run->ledger.settings.lab;
    if (*lab && strcmp(lab, run->assignment.lab) != 0) {
        error_format(error, "%s holds the results of %s: give %s a folder of its own", request->out,
                     lab, run->assignment.lab);
        return EXIT_WRONG_CALL;
    }
    return 0;
}

static void add_export(ClassRun *run, const Gradebook *gradebook, int number)
{
    Export *export = APPEND(run->exports, run->export_count);
    export->number = number;
    Pool pool = {0};
    for (const SheetRow *row = gradebook->sheet.rows;
         gradebook->lms == LMS_MOODLE && row < gradebook->sheet.rows + gradebook->sheet.row_count;
         row++)
        lookup_add(
            &export->times, gradebook_id(gradebook, row, &pool),
            (size_t)policy_read_time(sheet_cell(row, gradebook->columns.submitted), run->due.zone));
    pool_free(&pool);
}

static bool is_empty_file(const char *path)
{
    return folder_holds(path, &(Text){0});
}

/* Reads a gradebook on the shelf for what it knew. If a new one replaces it, they must be one
 * class's. */
static bool recall_export(ClassRun *run, const ShelfEntry *entry, bool is_replaced, Error *error)
{
    Gradebook earlier;
    LedgerSettings *settings = &run->ledger.settings;
    bool done = gradebook_read(entry->path, &earlier, error);
    size_t then = 0, now = run->roster.count;
    size_t staying = done && earlier.lms == run->gradebook.lms
                         ? gradebook_recall(&earlier, &run->roster, &then)
                         : 0;
    Error ignored;
    if (done)
        add_export(run, &earlier, entry->number);
    if (done && is_replaced && run->ledger.format_1 &&
        grade_column_choose(&earlier, &run->assignment, settings->column, &settings->column_id,
                            &ignored))
        settings->column_id = pool_string(&run->pool, settings->column_id);
    if (is_replaced && 2 * staying <= now && 2 * staying < then)
        done = FAIL(error,
                    "this is another class: the gradebook has only %zu of the %zu students that "
                    "this folder "
                    "knows. Choose another --out",
                    staying, then);
    gradebook_free(&earlier);
    return done;
}

static bool choose_column(const CommandLine *request, ClassRun *run, Error *error)
{
    LedgerSettings *settings = &run->ledger.settings;
    if (request->column && strcmp(request->column, settings->column) != 0) {
        settings->column = request->column;
        settings->column_id = "";
    }
    if (!gradebook_is_given(&run->gradebook)) {
        settings->column = settings->column_id = "";
        return !request->column || !*request->column || FAIL(error, "--column needs --gradebook");
    }
    bool done = grade_column_choose(&run->gradebook, &run->assignment, settings->column,
                                    &settings->column_id, error);
    run->column_worth = grade_column_worth(&run->gradebook);
    return done;
}

static bool load_gradebook(const CommandLine *request, ClassRun *run, Arrival *arrival,
                           Error *error)
{
    const ShelfEntry *last = shelf_last(&run->shelf, SHELF_GRADEBOOK);
    const char *kept = last && !is_empty_file(last->path) ? last->path : "",
               *path = request->gradebook ? request->gradebook : kept;
    if (request->is_term && *kept) { /* on Moodle, a lab stays with its own worksheet */
        path = gradebook_read(kept, &run->gradebook, error) && run->gradebook.lms == LMS_MOODLE
                   ? kept
                   : path;
        gradebook_free(&run->gradebook);
    }
    if (*path && !gradebook_read(path, &run->gradebook, error))
        return false;
    gradebook_enrol(&run->gradebook, &run->roster, &run->notices);
    if (*path ? !*kept || !folder_holds(kept, &run->gradebook.sheet.bytes) : *kept)
        arrival->gradebook = path;
    for (const ShelfEntry *entry = run->shelf.entries;
         entry < run->shelf.entries + run->shelf.count; entry++)
        if (entry->kind == SHELF_GRADEBOOK && !is_empty_file(entry->path) &&
            !recall_export(run, entry, entry == last && arrival->gradebook && *path, error))
            return false;
    if (arrival->gradebook && *path)
        add_export(run, &run->gradebook, 0); /* intake gives it its number */
    return choose_column(request, run, error);
}

static bool read_written_worth(const CommandLine *request, ClassRun *run, Error *error)
{
    enum { MOST_POINTS = 1000 };
    LedgerSettings *settings = &run->ledger.settings;
    settings->written = request->written ? request->written : settings->written;
    return !*settings->written ||
           (sheet_number(settings->written, &run->written_worth) && run->written_worth >= 0 &&
            run->written_worth <= MOST_POINTS) ||
           FAIL(error, "--written takes points from 0 to %d, not '%s'", MOST_POINTS,
                settings->written);
}

/* Students know labcheck's own seed. Twelve digits are too many to try, and few enough to type. */
static bool choose_seed(const CommandLine *request, ClassRun *run, Error *error)
{
    const uint64_t least = 100000000000;
    uint64_t seed = request->seed;
    if (!request->has_seed && *run->ledger.settings.seed)
        return true;
    if (!request->has_seed && getrandom(&seed, sizeof seed, 0) != sizeof seed)
        return FAIL(error, "cannot draw a seed (%s): give one with --seed", strerror(errno));
    run->ledger.settings.seed =
        pool_format(&run->pool, "%" PRIu64, request->has_seed ? seed : least + seed % (9 * least));
    return true;
}

static PendingRule read_pending_rule(const CommandLine *request, LedgerSettings *settings)
{
    settings->pending = request->pending ? request->pending : settings->pending;
    for (PendingRule rule = 0; pending_rule_names[rule]; rule++)
        if (strcmp(settings->pending, pending_rule_names[rule]) == 0)
            return rule;
    return PENDING_HOLD;
}

int start_run(const CommandLine *request, ClassRun *run, Arrival *arrival, Error *error)
{
    *run = (ClassRun){.ledger.settings = LEDGER_NO_SETTINGS, .show_seed = request->show_seed};
    *arrival = (Arrival){request->submissions, request->forget, .release = request->release};
    /* A new folder is made only after the checks, so that a slip leaves none behind. */
    bool is_new = !file_exists(pool_format(&run->pool, "%s/" LEDGER_FILE, request->out));
    if (is_new && (!request->submissions ||
                   file_exists(pool_format(&run->pool, "%s/" TERM_FILE, request->out)))) {
        error_format(error,
                     request->submissions
                         ? "%s is a term's folder: choose another --out"
                         : "%s holds no downloads yet: name the submissions to grade",
                     request->out);
        return EXIT_WRONG_CALL;
    }
    if (request->submissions && !is_readable(request->submissions, error))
        return EXIT_WRONG_CALL;
    int status = is_new ? 0 : open_folder(request, run, error);
    if (status || (status = load_assignment(request, run, error)))
        return status;
    LedgerSettings *settings = &run->ledger.settings;
    if (!is_new && (!migration_run(run, error) ||
                    !shelf_read(&run->folder, atoi(settings->last_number), &run->shelf, error)))
        return EXIT_NOT_GRADED;
    if (!load_gradebook(request, run, arrival, error) || !read_written_worth(request, run, error))
        return EXIT_WRONG_CALL;
    run->pending_rule = read_pending_rule(request, settings);
    settings->lab = run->assignment.lab;
    settings->course = run->assignment.course;
    if (is_new && !folder_open(request->out, &run->folder, error))
        return EXIT_NOT_GRADED;
    if (is_new && file_exists(folder_path(&run->folder, LEDGER_FILE))) {
        error_format(error, "another labgrade has just made %s: run again", request->out);
        return EXIT_NOT_GRADED;
    }
    return choose_seed(request, run, error) ? 0 : EXIT_NOT_GRADED;
}

/* A withdrawal is on the shelf before the ledger forgets the missing folder, and the ledger is
 * there before the first download is. */
bool remember_run(ClassRun *run, Error *error)
{
    Folder *folder = &run->folder;
    upload_remove(folder);
    bool done = shelf_save(folder, &run->shelf, SHELF_WITHDRAWN, error) &&
                ledger_write(folder, &run->ledger, error) &&
                shelf_save(folder, &run->shelf, SHELF_DOWNLOAD, error) &&
                shelf_save(folder, &run->shelf, SHELF_AGAIN, error) &&
                shelf_save(folder, &run->shelf, SHELF_GRADEBOOK, error);
    run->ledger.settings.last_number = pool_format(&run->pool, "%d", run->shelf.last_number);
    return done;
}

void end_run(ClassRun *run)
{
    for (size_t i = 0; i < run->export_count; i++)
        lookup_free(&run->exports[i].times);
    free(run->exports);
    free(run->decisions);
    free(run->shelf.entries);
    policy_free(&run->policy);
    sheet_free(&run->answers);
    sheet_free(&run->held);
    notices_free(&run->notices);
    roster_free(&run->roster);
    gradebook_free(&run->gradebook);
    assignment_free(&run->assignment);
    ledger_free(&run->ledger);
    folder_close(&run->folder);
    pool_free(&run->pool);
}
