/* workers.c: runs the tasks on this machine, several at a time. */
#include "class/grading/tasks.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

typedef struct {
    Command command;
    Task *task; /* NULL while idle */
} Worker;

static bool start(Tasks *tasks, Worker *worker, Task *task, const char *cases_at_once)
{
    Error error;
    tasks_add_command(tasks, &worker->command);
    COMMAND_ADD(&worker->command, "--jobs", cases_at_once, "--device", tasks_device(tasks, task),
                "--json", task->draft, task->source);
    if (command_start(&worker->command, NULL, &error))
        worker->task = task;
    else
        tasks_finish(tasks, task, pool_string(&tasks->run->pool, error.message));
    return worker->task != NULL;
}

static void finish(Tasks *tasks, Worker *worker, int wait_status)
{
    Pool pool = {0};
    CommandResult ending = command_collect(&worker->command, wait_status, &pool);
    if (ending.status > EXIT_NOT_GRADED || ending.status == EXIT_WRONG_CALL)
        unlink(worker->task->draft);
    tasks_finish(tasks, worker->task,
                 pool_string(&tasks->run->pool, command_failure("labcheck", &ending, &pool)));
    worker->task = NULL;
    pool_free(&pool);
}

void workers_run(Tasks *tasks, size_t jobs, TaskProgress *progress)
{
    size_t count = jobs < tasks->count ? jobs : tasks->count, next = 0;
    Worker *workers = memory_zeroed(count, sizeof *workers);
    /* With fewer files than cores, each labcheck runs several cases at once. */
    const char *cases_at_once = pool_format(&tasks->run->pool, "%zu", count ? jobs / count : 1);
    while (tasks->finished_count < tasks->count) {
        bool any_busy = false;
        for (size_t i = 0; i < count; i++)
            any_busy |= workers[i].task ||
                        (next < tasks->count &&
                         start(tasks, &workers[i], &tasks->items[next++], cases_at_once));
        int wait_status = 0;
        pid_t ended = any_busy ? wait(&wait_status) : 0;
        bool none_left = ended < 0 && errno == ECHILD;
        for (size_t i = 0; i < count; i++)
            if (workers[i].task && (workers[i].command.process == ended || none_left))
                finish(tasks, &workers[i], wait_status);
        progress(tasks);
    }
    free(workers);
}
