/* tasks.h: the labcheck runs that a class needs, and the store of their results.
 *
 * A result's key is a digest of the file, the seed and the grader's stamp. So a result is right
 * whoever wrote it and whenever: a run can be killed, or a cluster job can outlive it, and the next
 * run takes what is there. Equal files are graded once. */
#ifndef CLASS_GRADING_TASKS_H
#define CLASS_GRADING_TASKS_H
#include "class/model/class_run.h"
#include "class/support/command.h"
#include "result/result.h"

typedef struct {
    const char *key, *digest;
    const char *source, *draft; /* paths of what labcheck reads and writes */
    bool speed_only;            /* a result is stored, and waits for a GPU */
    bool finished;
    const char *failure; /* or NULL */
} Task;

typedef struct {
    const char *device;  /* "auto", "sim" or "gpu" */
    bool fill_in_speed;  /* a GPU is at hand */
    const Matches *only; /* the students to grade anew, and no one else; or NULL */
} TaskRequest;

typedef struct {
    ClassRun *run;
    const TaskRequest *request;
    Task *items;
    size_t count, finished_count;
    Lookup by_key;
    size_t unchanged_count; /* of students */
} Tasks;

/* Tells the caller that another task has finished. */
typedef void TaskProgress(const Tasks *tasks);

/* Sets each student's key. */
bool tasks_plan(ClassRun *run, const TaskRequest *request, Tasks *tasks, Error *error);
/* Adds labcheck and the options that all tasks share; a task adds its source, --json and --device.
 */
void tasks_add_command(const Tasks *tasks, Command *command);
const char *tasks_device(const Tasks *tasks, const Task *task);
/* Stores the task's draft if it is a whole result. `trouble` says what went wrong if there is none.
 */
void tasks_finish(Tasks *tasks, Task *task, const char *trouble);
/* Runs them on this machine, `jobs` at a time. labcheck lets only one timing at a time onto a card.
 * slurm.h is the other way to run them. */
void workers_run(Tasks *tasks, size_t jobs, TaskProgress *progress);
/* Takes the best attempts, if those count, and passes the failures on to the students.
 * Returns how many left an earlier result standing. */
size_t tasks_close(Tasks *tasks);
/* Removes what killed workers left behind. No cluster job may still be running. */
void tasks_sweep_up(ClassRun *run);

/* The result to show for a student with a key: the stored one, else one that says why not. */
void tasks_result(ClassRun *run, const Student *student, Result *result);

#endif
