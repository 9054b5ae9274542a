/* main.c: labgrade's steps, in order: intake, grading, publishing. */
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/version.h"
#include "class/grading/slurm.h"
#include "class/intake/attempts.h"
#include "class/output/term.h"
#include "class/scoring/adjustments.h"
#include "class/scoring/lateness.h"
#include "cli/labgrade/lab_folders.h"
#include "cli/labgrade/screen.h"
#include "cli/labgrade/start.h"
#include "cli/options.h"

/* Whether pending speed is worth another try. A driver's device files prove no usable card. */
static bool is_gpu_at_hand(const CommandLine *request, ClassRun *run)
{
    if (strcmp(request->device, "auto") != 0 || request->slurm)
        return strcmp(request->device, "gpu") == 0;
    Command doctor = {0};
    COMMAND_ADD(&doctor, run->assignment.labcheck, "doctor", "--gpu");
    return command_run(&doctor, NULL, &run->pool).status == 0;
}

static bool await_earlier_job(ClassRun *run, Error *error)
{
    SlurmJob job;
    if (!slurm_unfinished_job(&run->folder, &job))
        return true;
    printf("Collecting Slurm job %s, which an earlier run submitted.\n", job.id);
    return slurm_collect(&(Tasks){.run = run}, 1, &job, progress_show, error);
}

static bool run_tasks(const CommandLine *request, Tasks *tasks, Error *error)
{
    SlurmJob job;
    if (request->slurm) {
        if (!slurm_submit(tasks, request->jobs, request->sbatch_options,
                          request->sbatch_option_count, &job, error))
            return false;
        printf("Submitted Slurm job %s. It goes on if you stop labgrade; the same command "
               "collects it.\n",
               job.id);
    }
    bool done = true;
    progress_begin(tasks);
    if (request->slurm)
        done = slurm_collect(tasks, request->jobs, &job, progress_show, error);
    else
        workers_run(tasks, request->jobs, progress_show);
    progress_end();
    return done;
}

static int grade(const CommandLine *request, ClassRun *run, size_t *failures, Error *error)
{
    Matches only;
    if (request->only && !roster_resolve(&run->roster, request->only, &only, error))
        return EXIT_WRONG_CALL;
    lateness_recall(run);
    if (!remember_run(run, error) || !attempts_choose(run, error) ||
        (request->slurm && !await_earlier_job(run, error)))
        return EXIT_NOT_GRADED;
    Tasks tasks;
    const TaskRequest wanted = {request->device, is_gpu_at_hand(request, run),
                                request->only ? &only : NULL};
    if (!tasks_plan(run, &wanted, &tasks, error))
        return EXIT_NOT_GRADED;
    size_t to_time = 0;
    for (size_t i = 0; i < tasks.count; i++)
        to_time += tasks.items[i].speed_only;
    printf("%s, %zu in the class: %zu to grade, %zu to time, %zu unchanged.\n", run->assignment.lab,
           run->roster.count, tasks.count - to_time, to_time, tasks.unchanged_count);
    bool done = !tasks.count || run_tasks(request, &tasks, error);
    *failures = tasks_close(&tasks);
    SlurmJob job;
    if (!slurm_unfinished_job(&run->folder, &job))
        tasks_sweep_up(run);
    return done ? 0 : EXIT_NOT_GRADED;
}

/* `term` is NULL, or gets the scores. */
static int run_class(const CommandLine *request, ClassRun *run, Term *term, Error *error)
{
    Arrival arrival;
    int status = start_run(request, run, &arrival, error);
    if (status || (status = intake_read(run, &arrival, error)))
        return status;
    /* Read before grading, to report a slip at once, and after it, for what was saved meanwhile. */
    size_t failures = 0;
    if (!adjustments_read(run, error))
        return EXIT_WRONG_CALL;
    if ((status = grade(request, run, &failures, error)))
        return status;
    if (!adjustments_read(run, error))
        return EXIT_WRONG_CALL;
    Publication publication;
    if (!publish_class(run, &publication, error))
        return EXIT_NOT_GRADED;
    summary_print(run, &publication, request->out);
    if (term)
        return term_add(term, run, &publication, error) ? 0 : EXIT_WRONG_CALL;
    for (size_t i = 0; i < run->roster.count; i++) {
        const Student *student = run->roster.students[i];
        failures += student->failure && student->score.status == STATUS_NOT_GRADED;
    }
    if (failures)
        error_format(error, "the grader failed on %zu of the files; another run tries them again",
                     failures);
    return failures ? EXIT_NOT_GRADED : 0;
}

static int run_lab(const CommandLine *request, Term *term, Error *error)
{
    ClassRun run;
    int status = run_class(request, &run, term, error);
    end_run(&run);
    return status;
}

/* Each lab runs again with the term's gradebook, so that its gate sees the LMS's present values. */
static int run_term(const CommandLine *request, Error *error)
{
    LabFolders folders;
    Term term = {0};
    int status = lab_folders_find(request, &folders, error)
                     ? term_open(request->out, request->gradebook, &term, error)
                     : EXIT_WRONG_CALL;
    for (size_t i = 0; !status && i < folders.count; i++) {
        CommandLine one = *request;
        one.lab = folders.items[i].due.lab;
        one.out = folders.items[i].path;
        Error cause;
        if ((status = run_lab(&one, &term, &cause)))
            error_format(error, "%s: %s", one.out, cause.message);
        putchar('\n');
    }
    const char *outcome;
    if (!status && !term_publish(&term, &outcome, error))
        status = EXIT_NOT_GRADED;
    else if (!status)
        printf("The term: %s.\nStart at %s/index.html\n", outcome, request->out);
    term_close(&term);
    free(folders.items);
    pool_free(&folders.pool);
    return status;
}

static void ignore(int signal_number)
{
    (void)signal_number;
}

int main(int argc, char **argv)
{
    /* No score needs the machine code, which would double the time for each file. */
    setenv("NVDISASM", "none", 1);
    setvbuf(stdout, NULL, _IOLBF, 0);
    setlocale(LC_CTYPE, "C.UTF-8"); /* libarchive reads and writes names in this character set */
    signal(SIGCHLD, SIG_DFL);       /* if it came ignored, no child's status could be read */
    signal(SIGXFSZ, ignore);        /* a quota is then an error like any other */
    if (argc > 1 && strcmp(argv[1], "exam") == 0)
        return command_exam(argc - 2, argv + 2);

    CommandLine request;
    Error error;
    if (!request_parse(argc - 1, argv + 1, &request, &error))
        return options_complain(EXIT_WRONG_CALL, &error);
    if (request.help || request.version) {
        fputs(request.help ? "" : "labgrade " LABS_VERSION "\n", stdout);
        return 0;
    }
    int status = request.is_term ? run_term(&request, &error) : run_lab(&request, NULL, &error);
    if (status == EXIT_NOT_GRADED) {
        Error cause = error;
        error_format(&error, "not graded: %s", cause.message);
    }
    return status ? options_complain(status, &error) : 0;
}
