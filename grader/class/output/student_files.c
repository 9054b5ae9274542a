#include "class/output/student_files.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/intake/download.h"
#include "class/scoring/score.h"
#include "class/support/command.h"
#include "report/reports.h"

#define PROBLEM_FILE "not-graded.txt"

static const char *staff_diff(ClassRun *run, const Student *student, Pool *pool)
{
    const char *file = run->assignment.file;
    Command diff = {0};
    COMMAND_ADD(&diff, "diff", "-a", "-u", "--strip-trailing-cr", "-L", "handed in", "-L",
                "corrected by staff",
                student->work.digest ? folder_stored(&run->folder, file, student->work.digest)
                                     : "/dev/null",
                folder_stored(&run->folder, file, student->corrected));
    CommandResult answer = command_run(&diff, NULL, pool);
    if (answer.status > 1)
        notices_add(&run->notices, NOTICE_CONFIRM, student->id, "the correction has no diff: %s",
                    command_failure("diff", &answer, pool));
    return answer.out;
}

static const char *const *check_remarks(const ClassRun *run, const Student *student,
                                        const Result *result, Pool *pool)
{
    const char **remarks = pool_keep(pool, memory_zeroed(result->check_count + 1, sizeof *remarks));
    for (size_t i = 0; i < result->check_count; i++) {
        const CheckResult *check = &result->checks[i];
        const Adjustment *set = student_adjustment(student, TARGET_CHECK, ADJUST_SET, check->id);
        if (student_adjustment(student, TARGET_CHECK, ADJUST_EXCUSE, check->id))
            remarks[i] = "excused";
        else if (set)
            remarks[i] = pool_format(pool, "set to %g by staff", set->points);
        else if (check->status == CHECK_PENDING && run->pending_rule != PENDING_HOLD)
            remarks[i] = run->pending_rule == PENDING_RESCALE ? "left out"
                         : check->blocked                     ? "not granted"
                                                              : "granted";
    }
    return remarks;
}

HtmlOptions student_report_options(ClassRun *run, const Student *student, const Result *result,
                                   Pool *pool)
{
    const Score *score = &student->score;
    HtmlAdjustment *changes = NULL;
    size_t count = 0;
    if (score->by_pending_rule != 0)
        *APPEND(changes, count) = (HtmlAdjustment){
            "speed",
            run->pending_rule == PENDING_FULL ? "Not measured, and granted in full."
                                              : "Not measured; the other points are scaled up.",
            score->by_pending_rule};
    for (size_t i = 0; i < student->adjustment_count && score->status == STATUS_GRADED; i++) {
        const Adjustment *adjustment = &student->adjustments[i];
        if (adjustment->target < TARGET_DAYS && !adjustment->is_stale)
            *APPEND(changes, count) =
                (HtmlAdjustment){adjustment->what, adjustment->reason, adjustment->effect};
    }
    return (HtmlOptions){
        .student = student_label(student),
        .hide_seed = !run->show_seed,
        .final_score =
            score->status == STATUS_GRADED
                ? pool_format(pool, POINTS_FORMAT " / " POINTS_FORMAT, score->points, score->out_of)
            : score->status == STATUS_EXCUSED ? score_outcome(pool, score)
                                              : NULL,
        .check_remarks = result ? check_remarks(run, student, result, pool) : NULL,
        .is_speed_settled = score->status == STATUS_GRADED && score->pending == 0,
        .adjustments = pool_keep(pool, changes),
        .adjustment_count = count,
        .staff_diff = student_is_corrected(student) ? staff_diff(run, student, pool) : NULL,
    };
}

/* With no digest, it removes the copy. */
static bool copy_source(ClassRun *run, const char *digest, const char *path, Error *error)
{
    if (!digest) {
        unlink(path);
        return true;
    }
    Text bytes = {0};
    bool done = file_read(folder_stored(&run->folder, run->assignment.file, digest),
                          MOST_SOURCE_BYTES, &bytes, error) &&
                folder_write(&run->folder, path, &bytes, error);
    text_free(&bytes);
    return done;
}

/* MOSS and JPlag get what the student wrote, and staff's copy only for want of that. */
static bool write_for_comparison(ClassRun *run, const Student *student, Error *error)
{
    const char *place = folder_path(&run->folder, "similarity/%s", student->id);
    const char *digest = student->work.digest ? student->work.digest : student->corrected;
    if (!digest)
        file_remove_tree(place);
    return copy_source(run, digest, pool_format(&run->pool, "%s/%s", place, run->assignment.file),
                       error);
}

/* The source stays, for staff to save as a corrected copy. */
static void remove_results(ClassRun *run, const char *id)
{
    static const char *const names[] = {"report.html", "result.json", "staff.diff"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        unlink(folder_path(&run->folder, "students/%s/%s", id, names[i]));
}

static bool write_problem(ClassRun *run, const Student *student, Error *error)
{
    Text text = {0};
    text_addf(&text, "%s\n", student->work.problem);
    bool done = folder_write(&run->folder,
                             folder_path(&run->folder, "students/%s/" PROBLEM_FILE, student->id),
                             &text, error);
    text_free(&text);
    remove_results(run, student->id);
    return done;
}

bool student_files_write(ClassRun *run, const Student *student, const Result *result,
                         const HtmlOptions *options, const Text *page, Error *error)
{
    if (!write_for_comparison(run, student, error))
        return false;
    if (!result)
        return !student->work.problem || write_problem(run, student, error);
    unlink(folder_path(&run->folder, "students/%s/" PROBLEM_FILE, student->id));
    Folder *folder = &run->folder;
    const char *id = student->id, *diff_path = folder_path(folder, "students/%s/staff.diff", id);
    Text json = {0}, diff = {0};
    json_report(result, &json);
    if (options->staff_diff)
        text_add(&diff, options->staff_diff);
    else
        unlink(diff_path);
    bool done =
        folder_write(folder, folder_path(folder, "students/%s/result.json", id), &json, error) &&
        folder_write(folder, folder_path(folder, "students/%s/report.html", id), page, error) &&
        (!options->staff_diff || folder_write(folder, diff_path, &diff, error)) &&
        copy_source(run, student->work.digest,
                    folder_path(folder, "students/%s/%s", id, run->assignment.file), error);
    text_free(&json);
    text_free(&diff);
    return done;
}

static bool has_submission(ClassRun *run, const char *id)
{
    Matches known = roster_by_id(&run->roster, id);
    const Student *student = known.count ? run->roster.students[known.items[0]] : NULL;
    return student && (student->key || student->work.problem);
}

void student_files_sweep_up(ClassRun *run)
{
    Folder *folder = &run->folder;
    for (int of_sources = 0; of_sources < 2; of_sources++) {
        const char *parent = folder_path(folder, of_sources ? "similarity" : "students");
        DIR *listing = opendir(parent);
        for (const struct dirent *entry; listing && (entry = readdir(listing));) {
            const char *id = entry->d_name;
            if (*id == '.' || has_submission(run, id))
                continue;
            if (!of_sources)
                remove_results(run, id);
            unlink(pool_format(&run->pool, "%s/%s/%s", parent, id, run->assignment.file));
            unlink(pool_format(&run->pool, "%s/%s/" PROBLEM_FILE, parent, id));
            rmdir(pool_format(&run->pool, "%s/%s", parent, id));
        }
        if (listing)
            closedir(listing);
    }
}
