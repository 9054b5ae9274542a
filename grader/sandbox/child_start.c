/* child_start.c: forks, confines the new process step by step, and runs the program. */
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "sandbox/child.h"
#include "sandbox/filter.h"
#include "sandbox/system.h"

/* The standard three, the two passed on, bubblewrap's filter and the pipe for a failure. */
enum { FIRST_PASSED = 3, FILTER_DESCRIPTOR = 5, FAILURE_DESCRIPTOR = 6, DESCRIPTOR_COUNT = 7 };

/* All is prepared beforehand: between fork and exec, another thread's locks may be held. */
typedef struct {
    const Sandbox *sandbox;
    const ChildRequest *request;
    pid_t parent;
    bool is_filtered;
    Words wrapped;                     /* the whole command line, under bubblewrap */
    int descriptors[DESCRIPTOR_COUNT]; /* what goes where; -1 for nothing */
} Plan;

typedef struct {
    size_t step;
    int reason;
} Failure;

/* Each step runs in the new process, and sets errno if it fails. */

static bool leave_our_session(Plan *plan)
{
    if (setsid() < 0)
        return false;
    keeper_watch(&plan->sandbox->keeper, getpid());
    return true;
}

static bool reset_signals(Plan *plan)
{
    (void)plan;
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    return sigprocmask(SIG_SETMASK, &none, NULL) == 0;
}

static bool arrange_descriptors(Plan *plan)
{
    int *from = plan->descriptors;
    for (int i = 0; i < DESCRIPTOR_COUNT; i++) /* out of each other's way first */
        if (from[i] >= 0 && (from[i] = fcntl(from[i], F_DUPFD_CLOEXEC, DESCRIPTOR_COUNT)) < 0)
            return false;
    for (int i = 0; i < DESCRIPTOR_COUNT; i++) {
        if (from[i] >= 0 && dup3(from[i], i, i == FAILURE_DESCRIPTOR ? O_CLOEXEC : 0) < 0)
            return false;
        if (from[i] < 0 && plan->request->kind != CHILD_OWN)
            close(i);
    }
    from[FAILURE_DESCRIPTOR] = FAILURE_DESCRIPTOR;
    if (plan->request->kind != CHILD_OWN)
        descriptors_close_from(DESCRIPTOR_COUNT);
    return true;
}

static bool enter_folder(Plan *plan)
{
    umask(022);
    return chdir(plan->sandbox->keeper.folder) == 0;
}

static bool set_limit(int resource, rlim_t soft, rlim_t hard)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return false;
    limit.rlim_max = hard < limit.rlim_max ? hard : limit.rlim_max;
    limit.rlim_cur = soft < limit.rlim_max ? soft : limit.rlim_max;
    return setrlimit(resource, &limit) == 0;
}

static bool set_limits(Plan *plan)
{
    const Limits *limits = &plan->request->limits;
    return set_limit(RLIMIT_CPU, limits->cpu_s, limits->cpu_s + 1) &&
           set_limit(RLIMIT_FSIZE, limits->file_bytes, limits->file_bytes) &&
           set_limit(RLIMIT_STACK, MEBIBYTES(8), MEBIBYTES(64)) && set_limit(RLIMIT_CORE, 0, 0) &&
           set_limit(RLIMIT_AS, limits->memory_bytes, limits->memory_bytes);
}

static bool drop_privileges(Plan *plan)
{
    const Sandbox *sandbox = plan->sandbox;
    if (sandbox->wall == WALL_BUBBLEWRAP) /* it needs them, and drops them itself */
        return true;
    if (sandbox->wall == WALL_UID) {
        uid_t group = sandbox->uid, user = group + (plan->request->kind == CHILD_STUDENT);
        if (!closed_folders_open(sandbox) || syscall(SYS_setgroups, 0, NULL) != 0 ||
            syscall(SYS_setresgid, group, group, group) != 0 ||
            syscall(SYS_setresuid, user, user, user) != 0)
            return false;
    }
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct no_capabilities[2] = {{0}};
    bool dropped = sandbox->confinement == CONFINE_NOTHING ||
                   (syscall(SYS_capset, &header, no_capabilities) == 0 &&
                    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    return dropped || sandbox->wall == WALL_NONE;
}

/* After the change of user, which would clear it. */
static bool die_with_parent(Plan *plan)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    errno = ESRCH;
    return getppid() == plan->parent;
}

static bool enter_landlock(Plan *plan)
{
    return plan->sandbox->wall != WALL_LANDLOCK ||
           landlock_enter(plan->sandbox, plan->request->kind == CHILD_TOOL);
}

static bool install_filter(Plan *plan)
{
    if (!plan->is_filtered || plan->sandbox->wall == WALL_BUBBLEWRAP)
        return true;
    Filter filter;
    filter_build(&filter, FILTER_LOADING, getpid());
    const struct sock_fprog program = {filter.count, filter.steps};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

static bool run_program(Plan *plan)
{
    const ChildRequest *request = plan->request;
    if (plan->wrapped.count > 0)
        execve(plan->wrapped.items[0], plan->wrapped.items, (char *const[]){NULL});
    else
        execve(request->program, request->arguments, request->environment);
    return false;
}

static const struct {
    bool (*take)(Plan *);
    const char *name;
    bool also_for_own_program;
} steps[] = {
    {leave_our_session, "setsid", false},       {reset_signals, "signals", false},
    {arrange_descriptors, "descriptors", true}, {enter_folder, "chdir", false},
    {set_limits, "setrlimit", false},           {drop_privileges, "dropping privileges", false},
    {die_with_parent, "parent", true},          {enter_landlock, "Landlock", false},
    {install_filter, "seccomp", false},         {run_program, "exec", true},
};

static _Noreturn void become_program(Plan *plan)
{
    Failure failure = {0};
    while ((plan->request->kind == CHILD_OWN && !steps[failure.step].also_for_own_program) ||
           steps[failure.step].take(plan))
        failure.step++;
    failure.reason = errno;
    _exit(write(plan->descriptors[FAILURE_DESCRIPTOR], &failure, sizeof failure) < 0 ? 126 : 127);
}

/* A pipe that holds the loading filter, for a program that is process 1 of its namespace. */
static int filter_pipe(void)
{
    Filter filter;
    filter_build(&filter, FILTER_LOADING, 1);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    if (write(ends[1], filter.steps, filter.count * sizeof filter.steps[0]) < 0)
        descriptors_close(&ends[0]);
    close(ends[1]);
    return ends[0];
}

static bool prepare_confinement(Plan *plan, int *output_pipe)
{
    const ChildRequest *request = plan->request;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *output_pipe = ends[0];
    plan->descriptors[STDOUT_FILENO] = plan->descriptors[STDERR_FILENO] = ends[1];
    plan->descriptors[STDIN_FILENO] = open("/dev/null", O_RDONLY | O_CLOEXEC);
    plan->is_filtered = request->kind == CHILD_STUDENT && plan->sandbox->has_seccomp;
    if (plan->sandbox->wall == WALL_BUBBLEWRAP) {
        if (plan->is_filtered && (plan->descriptors[FILTER_DESCRIPTOR] = filter_pipe()) < 0)
            return false;
        bubblewrap_add_command(plan->sandbox, request->kind == CHILD_TOOL, request->environment,
                               plan->is_filtered ? FILTER_DESCRIPTOR : 0, &plan->wrapped);
        WORDS_ADD(&plan->wrapped, request->program);
        words_add_list(&plan->wrapped, (const char *const *)request->arguments + 1);
    }
    return plan->descriptors[STDIN_FILENO] >= 0;
}

static void release(Plan *plan)
{
    const int ours[] = {STDIN_FILENO, STDOUT_FILENO, FILTER_DESCRIPTOR, FAILURE_DESCRIPTOR};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        descriptors_close(&plan->descriptors[ours[i]]);
    words_free(&plan->wrapped);
}

/* The pipe closes by itself when the exec succeeds. */
static bool has_failed(int failure_pipe, Failure *failure)
{
    ssize_t got;
    do
        got = read(failure_pipe, failure, sizeof *failure);
    while (got < 0 && errno == EINTR);
    return got == sizeof *failure;
}

bool child_start(Child *child, const Sandbox *sandbox, const ChildRequest *request, Error *error)
{
    *child = (Child){sandbox, request->kind, request->limits, .pid = -1, .output_pipe = -1};
    Plan plan = {sandbox, request, getpid(), .descriptors = {-1, -1, -1, -1, -1, -1, -1}};
    for (int i = 0; i < request->passed_count; i++)
        plan.descriptors[FIRST_PASSED + i] = request->passed[i];

    int failure_pipe[2] = {-1, -1};
    if ((request->kind == CHILD_OWN || prepare_confinement(&plan, &child->output_pipe)) &&
        pipe2(failure_pipe, O_CLOEXEC) == 0) {
        plan.descriptors[FAILURE_DESCRIPTOR] = failure_pipe[1];
        child->pid = fork();
        if (child->pid == 0)
            become_program(&plan);
    }
    Failure failure = {.reason = errno};
    release(&plan);

    bool started = child->pid > 0 && !has_failed(failure_pipe[0], &failure);
    descriptors_close(&failure_pipe[0]);
    if (started)
        return true;
    if (child->pid > 0)
        child_finish(child, true);
    descriptors_close(&child->output_pipe);
    text_free(&child->output);
    return FAIL(error, "cannot start %s (%s): %s", request->program,
                child->pid > 0 ? steps[failure.step].name : "fork", strerror(failure.reason));
}
