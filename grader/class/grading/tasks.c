#include "class/grading/tasks.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/grading/speed.h"
#include "class/intake/attempts.h"
#include "class/result_reader.h"
#include "class/scoring/gate.h"
#include "class/scoring/lateness.h"
#include "class/support/digest.h"
#include "report/reports.h"

static const char *stored_path(ClassRun *run, const char *key)
{
    return folder_path(&run->folder, STORED_RESULTS "/%s.json", key);
}

static const char *draft_path(ClassRun *run, const char *key)
{
    return folder_path(&run->folder, WORK_FOLDER "/%s.json", key);
}

static const char *timed_path(ClassRun *run, const char *digest)
{
    return folder_path(&run->folder, TIMED_RESULTS "/%s.json", digest);
}

static bool fits_rubric(const Assignment *assignment, const Result *result)
{
    bool fits =
        strcmp(result->lab, assignment->lab) == 0 && result->check_count == assignment->check_count;
    for (size_t i = 0; fits && i < assignment->check_count; i++) {
        const CheckResult *check = result_find_check(result, assignment->checks[i].id);
        fits = check && fabs(check->max_score - assignment->checks[i].max_score) < 0.005;
    }
    return fits;
}

/* Why this is not a whole result of this class's lab, or NULL. */
static const char *fault_in(ClassRun *run, const Result *result)
{
    if (!result_is_graded(result))
        return pool_string(&run->pool, result->not_graded_reason);
    for (size_t i = 0; i < result->check_count; i++)
        if (result->checks[i].status == CHECK_NOT_GRADED)
            return pool_format(&run->pool, "the check %s could not be graded: %s",
                               result->checks[i].id, result->checks[i].detail);
    if (strstr(result_pending_for(result), "answers"))
        return "this labcheck was built without the keys to the questions, as in a student's kit";
    bool fits = fits_rubric(&run->assignment, result) &&
                result->seed == strtoull(run->ledger.settings.seed, NULL, 10);
    return fits ? NULL : "the result does not fit the rubric, which may have changed meanwhile";
}

static bool store(ClassRun *run, const char *path, const Result *result, Error *error)
{
    Text json = {0};
    json_report(result, &json);
    bool done = folder_write(&run->folder, path, &json, error);
    text_free(&json);
    return done;
}

/* Returns why the draft was not stored, or NULL. A faulty one stays, to be shown to staff. */
static const char *take_draft(ClassRun *run, const Task *task, const char *trouble)
{
    Result draft = {0}, stored = {0};
    Error error;
    if (!result_read(task->draft, &draft, &error))
        return trouble ? trouble : pool_string(&run->pool, error.message);
    const char *fault = fault_in(run, &draft), *path = stored_path(run, task->key);
    bool done = fault || !speed_is_timed(&draft) ||
                store(run, timed_path(run, task->digest), &draft, &error);
    if (done && !fault && result_read(path, &stored, &error)) {
        /* A speed pass adds only speed, and a regrade without a GPU does not lose it. */
        Result *kept = task->speed_only ? &stored : &draft;
        speed_fill_in(kept, task->speed_only ? &draft : &stored);
        done = store(run, path, kept, &error);
        if (done)
            unlink(task->draft);
    } else if (done && !fault) {
        done = folder_move(&run->folder, task->draft, path, &error);
    }
    result_free(&draft);
    result_free(&stored);
    return done ? fault : pool_string(&run->pool, error.message);
}

static const char *key_of(ClassRun *run, const char *digest)
{
    const char *all = pool_format(&run->pool, "%s %s %s %s", run->assignment.lab,
                                  run->assignment.stamp, run->ledger.settings.seed, digest);
    return digest_of(&run->pool, all, strlen(all));
}

static bool is_among(const Matches *matches, size_t student)
{
    for (size_t i = 0; i < matches->count; i++)
        if (matches->items[i] == student)
            return true;
    return false;
}

/* Lets the result of the last run stand, if there is one that the rubric can still score. */
static bool keep_earlier_result(ClassRun *run, Student *student)
{
    const LedgerEntry *entry = student->before;
    Result earlier = {0};
    Error ignored;
    if (entry && *entry->key && result_read(stored_path(run, entry->key), &earlier, &ignored) &&
        fits_rubric(&run->assignment, &earlier)) {
        student->key = entry->key;
        student->out_of_date = true;
    }
    result_free(&earlier);
    return student->out_of_date;
}

static void plan_student(Tasks *tasks, const TaskRequest *request, size_t position)
{
    ClassRun *run = tasks->run;
    Student *student = run->roster.students[position];
    student->key = key_of(run, student_source(student));
    if (lookup_count(&tasks->by_key, student->key))
        return;
    Task task = {student->key, student_source(student),
                 folder_stored(&run->folder, run->assignment.file, student_source(student)),
                 draft_path(run, student->key), .speed_only = true};
    if (file_exists(task.draft)) /* from a run that was cut off */
        take_draft(run, &task, NULL);

    Result stored = {0};
    Error ignored;
    bool is_stored = result_read(stored_path(run, task.key), &stored, &ignored);
    task.speed_only = is_stored && !request->only;
    bool is_wanted = request->only
                         ? is_among(request->only, position)
                         : !is_stored || (request->fill_in_speed && speed_is_pending(&stored));
    result_free(&stored);
    if (is_wanted) {
        unlink(task.draft);
        lookup_add(&tasks->by_key, task.key, tasks->count);
        *APPEND(tasks->items, tasks->count) = task;
    } else if (is_stored) {
        tasks->unchanged_count++;
    } else if (keep_earlier_result(run, student)) {
        notices_add(&run->notices, NOTICE_CONFIRM, NULL,
                    "some scores are of an earlier file, seed or grader, and are not uploaded: "
                    "run without --only");
    }
}

static bool wants_best(const ClassRun *run, const Student *student)
{
    return run->policy.attempt == COUNT_BEST && student->attempt_count > 1 &&
           !student->own_corrected && student->work.digest;
}

bool tasks_plan(ClassRun *run, const TaskRequest *request, Tasks *tasks, Error *error)
{
    *tasks = (Tasks){.run = run, .request = request};
    for (size_t i = 0; i < run->roster.count; i++) {
        Student *student = run->roster.students[i];
        Attempt newest = student->work;
        size_t unchanged = tasks->unchanged_count;
        for (size_t k = 0; wants_best(run, student) && k < student->attempt_count; k++) {
            if (!student->attempts[k].digest || (request->only && !is_among(request->only, i)))
                continue;
            if (!attempts_take(run, student, &student->attempts[k], error))
                return false;
            plan_student(tasks, request, i);
        }
        student->work = newest;
        tasks->unchanged_count = unchanged;
        if (student_source(student))
            plan_student(tasks, request, i);
    }
    return true;
}

/* By the checks, less the loss for lateness. The newest wins a tie. */
static void take_best(ClassRun *run, Student *student)
{
    const char *newest = student->work.digest;
    const Attempt *best = NULL;
    double most = -1;
    for (const Attempt *attempt = student->attempts;
         attempt < student->attempts + student->attempt_count; attempt++) {
        Result result = {0};
        Error ignored;
        if (!attempt->digest)
            continue;
        if (!result_read(stored_path(run, key_of(run, attempt->digest)), &result, &ignored)) {
            gate_hold(run, student, "order", attempt->digest,
                      "%s could not be graded, and may be their best attempt", attempt->label);
            continue;
        }
        double points = result_totals(&result).score;
        for (size_t i = 0; i < result.check_count; i++)
            points += result.checks[i].status == CHECK_PENDING && !result.checks[i].blocked &&
                              run->pending_rule == PENDING_FULL
                          ? result.checks[i].max_score
                          : 0;
        points *= 1 - lateness_loss_percent(run, student, attempt) / 100;
        if (points > most || (points == most && strcmp(attempt->digest, newest) == 0)) {
            best = attempt;
            most = points;
        }
        result_free(&result);
    }
    if (best && !student->out_of_date) {
        student->work = *best;
        student->key = key_of(run, best->digest);
    }
}

void tasks_add_command(const Tasks *tasks, Command *command)
{
    const Assignment *assignment = &tasks->run->assignment;
    COMMAND_ADD(command, assignment->labcheck, assignment->lab, "--seed",
                tasks->run->ledger.settings.seed, "--require-sandbox", "--quiet");
    if (*assignment->course)
        COMMAND_ADD(command, "--course", assignment->course);
}

const char *tasks_device(const Tasks *tasks, const Task *task)
{
    return task->speed_only ? "gpu" : tasks->request->device;
}

void tasks_finish(Tasks *tasks, Task *task, const char *trouble)
{
    task->failure = take_draft(tasks->run, task, trouble);
    task->finished = true;
    tasks->finished_count++;
}

static bool has_same_file_as_before(const Student *student)
{
    const LedgerEntry *entry = student->before;
    return entry && strcmp(entry->graded, student_source(student)) == 0;
}

/* Returns whether an earlier result stands where the user asked for a new one. */
static bool pass_on_failure(const Tasks *tasks, const Task *task, Student *student)
{
    ClassRun *run = tasks->run;
    student->failure = task->failure;
    if (task->speed_only) {
        notices_add(&run->notices, NOTICE_CONFIRM, NULL, "speed could not be measured: %s",
                    task->failure);
        return strcmp(tasks->request->device, "auto") != 0; /* which may do without a GPU */
    }
    bool stands = file_exists(stored_path(run, task->key)) ||
                  (has_same_file_as_before(student) && keep_earlier_result(run, student));
    if (stands)
        notices_add(&run->notices, NOTICE_NOT_GRADED, student->id,
                    "not graded anew, so the earlier result stands: %s", task->failure);
    return stands;
}

size_t tasks_close(Tasks *tasks)
{
    const Roster *roster = &tasks->run->roster;
    size_t failures = 0;
    for (size_t i = 0; i < roster->count; i++) {
        Student *student = roster->students[i];
        if (wants_best(tasks->run, student))
            take_best(tasks->run, student);
        if (!student->key || !lookup_count(&tasks->by_key, student->key))
            continue;
        const Task *task = &tasks->items[lookup_get(&tasks->by_key, student->key, 0)];
        failures += task->failure && pass_on_failure(tasks, task, student);
    }
    free(tasks->items);
    lookup_free(&tasks->by_key);
    return failures;
}

void tasks_sweep_up(ClassRun *run)
{
    DIR *work = opendir(folder_path(&run->folder, WORK_FOLDER));
    for (const struct dirent *entry; work && (entry = readdir(work));)
        if (!text_ends_with(entry->d_name, ".json"))
            unlinkat(dirfd(work), entry->d_name, 0);
    if (work)
        closedir(work);
}

/* The machine with the GPU often has another build of the grader, and so other keys. Coming back
 * from it must not lose the times. */
static void recall_speed(ClassRun *run, const Student *student, Result *result)
{
    Result timed = {0};
    Error ignored;
    if (speed_is_pending(result) && !student->out_of_date &&
        result_read(timed_path(run, student_source(student)), &timed, &ignored) &&
        speed_carry_over(result, &timed))
        notices_add(&run->notices, NOTICE_CONFIRM, NULL,
                    "some speed points were measured under another seed, rubric, grader or "
                    "toolkit; a run on a GPU measures them again");
    result_free(&timed);
}

void tasks_result(ClassRun *run, const Student *student, Result *result)
{
    Error ignored;
    *result = (Result){0};
    if (result_read(stored_path(run, student->key), result, &ignored)) {
        recall_speed(run, student, result);
        return;
    }
    const char *reason = student->failure ? student->failure : "not run yet: run without --only";
    if (result_read(draft_path(run, student->key), result, &ignored) && fault_in(run, result)) {
        reason = fault_in(run, result);
    } else {
        result_free(result);
        TEXT_SET(result->lab, "%s", run->assignment.lab);
        TEXT_SET(result->title, "%s", run->assignment.title);
        TEXT_SET(result->file, "%s", run->assignment.file);
    }
    TEXT_SET(result->not_graded_reason, "%s", reason);
}
