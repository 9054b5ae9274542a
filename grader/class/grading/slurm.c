#include "class/grading/slurm.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/support/names.h"

#define JOB_FILE "state/slurm-job"
#define UNSHARED_HINT "; can the nodes write in the output folder?"

enum { MOST_FAILED_POLLS = 20, MOST_LOG_BYTES = 1 << 16 };

/* Reads what `sbatch --parsable` prints: "4711" or "4711;cluster". */
static bool parse_job(const char *text, SlurmJob *job)
{
    int digits = (int)strspn(text, DIGITS);
    const char *cluster = text + digits + (text[digits] == ';');
    TEXT_SET(job->id, "%.*s", digits, text);
    TEXT_SET(job->cluster, "%.*s", (int)strcspn(cluster, "\n"), cluster);
    return digits > 0 && strchr(";\n", text[digits]);
}

bool slurm_unfinished_job(Folder *folder, SlurmJob *job)
{
    Text text = {0};
    Error ignored;
    bool found = file_read(folder_path(folder, JOB_FILE), sizeof *job, &text, &ignored) &&
                 parse_job(text_string(&text), job);
    text_free(&text);
    return found;
}

/* At least 1, even where an earlier run's job is collected with no tasks. */
static size_t element_count(const Tasks *tasks, size_t most_elements)
{
    size_t count = tasks->count < most_elements ? tasks->count : most_elements;
    return count ? count : 1;
}

static const char *beside(Tasks *tasks, const Task *task, const char *extension)
{
    return folder_path(&tasks->run->folder, WORK_FOLDER "/%s.%s", task->key, extension);
}

/* The script holds the list of tasks itself, so a later run cannot change what a queued job does.
 * A requeued element skips what it has done. */
static void write_script(Tasks *tasks, size_t elements, Text *script)
{
    const char *root = tasks->run->folder.root;
    Command check = {0};
    tasks_add_command(tasks, &check);
    text_add(script, "#!/bin/sh\ncd");
    command_quote(script, root);
    text_add(script,
             " || exit 1\n"
             "check() {\n"
             "    out=" WORK_FOLDER "/$2\n"
             "    [ \"$1\" = \"$SLURM_ARRAY_TASK_ID\" ] && [ ! -e \"$out.status\" ] || return 0\n"
             "   ");
    for (size_t i = 0; i < check.count; i++)
        command_quote(script, check.words[i]);
    text_add(script, " --jobs \"${SLURM_CPUS_PER_TASK:-1}\" --device \"$3\" \\\n"
                     "        --json \"$out.json\" \"$4\" 2>\"$out.log\"\n"
                     "    echo $? >\"$out.status\"\n"
                     "}\n");
    command_free(&check);
    for (size_t i = 0; i < tasks->count; i++) {
        const Task *task = &tasks->items[i];
        unlink(beside(tasks, task, "status"));
        text_addf(script, "check %zu %s %s", i % elements, task->key, tasks_device(tasks, task));
        command_quote(script, task->source + strlen(root) + 1);
        text_add(script, "\n");
    }
}

bool slurm_submit(Tasks *tasks, size_t most_elements, char *const *site_options, int option_count,
                  SlurmJob *job, Error *error)
{
    ClassRun *run = tasks->run;
    size_t elements = element_count(tasks, most_elements);
    Text script = {0};
    write_script(tasks, elements, &script);
    Command sbatch = {0};
    COMMAND_ADD(&sbatch, "sbatch",
                pool_format(&run->pool, "--job-name=labgrade-%s", run->assignment.lab),
                "--output=/dev/null", "--chdir=/");
    /* Our --array replaces the site's, but for the "%8" that says how many may run at once. */
    const char *array = ledger_text(getenv("SBATCH_ARRAY_INX"));
    for (int i = 0; i < option_count; i++) {
        const char *word = site_options[i];
        bool stands_alone = strcmp(word, "-a") == 0 || strcmp(word, "--array") == 0;
        if (stands_alone || text_starts_with(word, "-a") || text_starts_with(word, "--array="))
            array = stands_alone && i + 1 < option_count ? site_options[++i] : word;
        else
            COMMAND_ADD(&sbatch, word);
    }
    COMMAND_ADD(
        &sbatch, "--parsable",
        pool_format(&run->pool, "--array=0-%zu%s", elements - 1, ledger_text(strchr(array, '%'))));
    CommandResult answer = command_run(&sbatch, text_string(&script), &run->pool);
    text_free(&script);

    /* A site's wrapper may print a banner first. */
    const char *printed = text_trim(pool_string(&run->pool, answer.out));
    printed = strrchr(printed, '\n') ? strrchr(printed, '\n') + 1 : printed;
    if (answer.status != 0 || !parse_job(printed, job))
        return FAIL(error, "no job was submitted: %s",
                    command_failure("sbatch", &answer, &run->pool));
    Text note = {0};
    text_addf(&note, "%s\n", printed);
    bool done = folder_write(&run->folder, folder_path(&run->folder, JOB_FILE), &note, error);
    text_free(&note);
    return done;
}

static const char *read_small_file(Pool *pool, const char *path)
{
    Text text = {0};
    Error ignored;
    file_read(path, MOST_LOG_BYTES, &text, &ignored);
    return pool_keep(pool, text_take(&text));
}

/* `lost` says what became of an element that left no status; NULL while the job goes on. */
static void finish_if_done(Tasks *tasks, Task *task, const char *lost)
{
    Pool *pool = &tasks->run->pool;
    char path[4096];
    TEXT_SET(path, "%s/" WORK_FOLDER "/%s.status", tasks->run->folder.root, task->key);
    if (task->finished || (!lost && !file_exists(path)))
        return;
    const char *status = read_small_file(pool, path), *log = beside(tasks, task, "log");
    CommandResult ending = {atoi(status), "", read_small_file(pool, log)};
    /* A shared file system may show a failure's status before it shows a result. */
    if (!lost && (!*status || !file_exists(task->draft)))
        return;
    tasks_finish(tasks, task, *status ? command_failure("labcheck", &ending, pool) : lost);
    unlink(path);
    unlink(log);
}

/* Notes each element's state from squeue's "3 RUNNING" lines. True if all have ended. */
static bool read_states(const char *lines, char (*states)[32], size_t count)
{
    bool all_ended = true;
    for (size_t length; *lines; lines += length + (lines[length] == '\n')) {
        length = strcspn(lines, "\n");
        char line[64], *state;
        TEXT_SET(line, "%.*s", (int)length, lines);
        size_t element = strtoul(line, &state, 10);
        if (text_starts_with(line, "CLUSTER:") || !length)
            continue;
        all_ended &= names_among(state, "completed|failed|cancelled|timeout|nodefail|bootfail|"
                                        "outofmemory|deadline|preempted|revoked");
        if (state > line && element < count)
            TEXT_SET(states[element], "%s", text_trim(state));
    }
    return all_ended;
}

/* SQUEUE_PARTITION and its like would hide our job, which would then pass for ended. */
static void forget_squeue_filters(void)
{
    for (char **variable = environ; *variable; variable++)
        if (text_starts_with(*variable, "SQUEUE_") && strchr(*variable, '=')) {
            char *name = memory_copy(*variable, strcspn(*variable, "="));
            unsetenv(name);
            free(name);
            forget_squeue_filters();
            return;
        }
}

static void pause_before(int poll)
{
    enum { FIRST_MILLISECONDS = 250, LONGEST_MILLISECONDS = 15000 };
    long milliseconds = (long)FIRST_MILLISECONDS * poll;
    milliseconds = milliseconds < LONGEST_MILLISECONDS ? milliseconds : LONGEST_MILLISECONDS;
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

bool slurm_collect(Tasks *tasks, size_t most_elements, const SlurmJob *job, TaskProgress *progress,
                   Error *error)
{
    ClassRun *run = tasks->run;
    size_t elements = element_count(tasks, most_elements);
    char(*states)[32] = pool_keep(&run->pool, memory_zeroed(elements, sizeof *states));
    bool ended = false;
    forget_squeue_filters();
    for (int poll = 0, failed_polls = 0; !ended; poll++) {
        pause_before(poll);
        Pool pool = {0};
        Command squeue = {0};
        COMMAND_ADD(&squeue, "squeue", "--noheader", "--array", "--all", "--states=all",
                    "--format=%K %T", "--jobs", job->id);
        if (*job->cluster)
            COMMAND_ADD(&squeue, "--clusters", job->cluster);
        CommandResult answer = command_run(&squeue, NULL, &pool);
        /* Slurm forgets a job a few minutes after its end. */
        bool answered = answer.status == 0 || strstr(answer.err, "Invalid job id");
        ended = answered && read_states(answer.out, states, elements);
        failed_polls = answered ? 0 : failed_polls + 1;
        bool give_up = failed_polls == MOST_FAILED_POLLS || answer.status == COMMAND_NOT_STARTED;
        if (give_up)
            error_format(error, "lost sight of Slurm job %s; run again to collect it. %s", job->id,
                         command_failure("squeue", &answer, &pool));
        pool_free(&pool);
        if (give_up)
            return false;
        for (size_t i = 0; i < tasks->count; i++) {
            const char *state = *states[i % elements] ? states[i % elements] : "UNKNOWN";
            finish_if_done(tasks, &tasks->items[i],
                           ended ? pool_format(&run->pool,
                                               "Slurm job %s_%zu ended as %s, with no result%s",
                                               job->id, i % elements, state,
                                               strcmp(state, "FAILED") == 0 ? UNSHARED_HINT : "")
                                 : NULL);
        }
        progress(tasks);
    }
    unlink(folder_path(&run->folder, JOB_FILE));
    return true;
}
