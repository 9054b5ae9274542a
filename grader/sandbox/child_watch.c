/* child_watch.c: waits for a child while holding it to its limits on output and sleep.
 *
 * The kernel limits processor time, but a process that sleeps uses none, and a limit on wall time
 * would fail honest work on a busy machine. So while we wait, we look now and then whether
 * anything of the child wants a processor, and count only the time when nothing does. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "sandbox/child.h"
#include "sandbox/system.h"

#define SAMPLE_S 0.25
#define FIRST_PAUSE_S 50e-6

static bool is_awake_in(const char *pid, pid_t session)
{
    char path[300], line[256];
    TEXT_SET(path, "/proc/%s/stat", pid);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, line, sizeof line - 1);
    descriptors_close(&file);
    line[length > 0 ? length : 0] = '\0';
    const char *after_name = strrchr(line, ')');
    char state;
    int its_session;
    return after_name && sscanf(after_name, ") %c %*d %*d %d", &state, &its_session) == 2 &&
           its_session == session && state != 'S' && state != 'Z';
}

static bool is_awake(pid_t session)
{
    char leader[16];
    TEXT_SET(leader, "%d", (int)session);
    if (is_awake_in(leader, session))
        return true;
    bool awake = false;
    DIR *all = opendir("/proc");
    for (const struct dirent *entry; all && !awake && (entry = readdir(all));)
        awake = atoi(entry->d_name) > 0 && is_awake_in(entry->d_name, session);
    if (all)
        closedir(all);
    return awake;
}

static void collect_output(Child *child)
{
    char chunk[65536];
    ssize_t got = read(child->output_pipe, chunk, sizeof chunk);
    if (got == 0 || (got < 0 && errno != EINTR))
        descriptors_close(&child->output_pipe);
    if (got <= 0)
        return;
    size_t room = child->limits.kept_output_bytes - child->output.length;
    text_add_bytes(&child->output, chunk, (size_t)got < room ? (size_t)got : room);
    child->printed_bytes += (size_t)got;
    if (child->printed_bytes > child->limits.output_bytes && !child->overrun)
        child->overrun = OVERRUN_OUTPUT;
}

/* Waits once, for at most `longest_s`. True if the descriptor is ready. */
static bool watch(Child *child, int descriptor, short events, double longest_s)
{
    struct pollfd waits[] = {{descriptor, events, 0}, {child->output_pipe, POLLIN, 0}};
    double start = clock_seconds(), until_sample_s = SAMPLE_S - child->unsampled_s;
    double wait_s = longest_s < until_sample_s ? longest_s : until_sample_s;
    ppoll(waits, 2, &(struct timespec){0, (long)(wait_s * 1e9)}, NULL);
    child->unsampled_s += clock_seconds() - start;
    if (child->unsampled_s >= SAMPLE_S) {
        child->unsampled_s = 0;
        /* In this order: one that has only just begun to wait for us is not idle. */
        if (!is_awake(child->pid) && poll(waits, 2, 0) == 0)
            child->asleep_s += SAMPLE_S;
        if (child->asleep_s > child->limits.sleep_s)
            child->overrun = OVERRUN_SLEEP;
    }
    if (waits[1].revents)
        collect_output(child);
    return waits[0].revents != 0;
}

bool child_await(Child *child, int descriptor, short events)
{
    if (child->kind == CHILD_OWN) {
        struct pollfd waits[] = {{descriptor, events, 0}, {interrupt_descriptor(), POLLIN, 0}};
        return (poll(waits, 2, -1) >= 0 || errno == EINTR) && !interrupt_signal();
    }
    while (!child->overrun)
        if (watch(child, descriptor, events, SAMPLE_S))
            return true;
    return false;
}

/* Leaves it unreaped, so that its number still names its group. */
static bool has_ended(const Child *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static void await_end(Child *child)
{
    /* The end of its output usually means that it is exiting, but it may only have closed it. */
    for (double pause_s = FIRST_PAUSE_S; !child->overrun && !has_ended(child);) {
        bool is_open = child->output_pipe >= 0;
        watch(child, -1, 0, is_open ? SAMPLE_S : pause_s);
        if (!is_open && pause_s < SAMPLE_S)
            pause_s *= 2;
    }
}

static void reap(Child *child)
{
    int status = SIGKILL;
    struct rusage usage = {0};
    while (wait4(child->pid, &status, 0, &usage) < 0 && errno == EINTR)
        continue;
    child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    if (child->sandbox->wall == WALL_BUBBLEWRAP && child->status > 128 &&
        child->status <= 128 + SIGSYS) { /* it passes a signal on as a shell does */
        child->signal = child->status - 128;
        child->status = 0;
    }

    double used_s = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                    1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    /* The kernel enforces the limit by clock ticks, which differ a little from this figure. */
    bool out_of_time = child->signal == SIGXCPU || used_s > 0.9 * child->limits.cpu_s;
    if (child->kind != CHILD_OWN && status != 0 && out_of_time && !child->overrun)
        child->overrun = OVERRUN_TIME;
}

void child_finish(Child *child, bool stop)
{
    if (child->kind != CHILD_OWN) {
        if (!stop)
            await_end(child);
        kill(-child->pid, SIGKILL);
        keeper_forget(&child->sandbox->keeper, child->pid);
    } else if (stop) {
        kill(child->pid, SIGKILL);
    }
    reap(child);
    while (child->output_pipe >= 0 && !child->overrun &&
           poll(&(struct pollfd){child->output_pipe, POLLIN, 0}, 1, 0) > 0)
        collect_output(child);
    descriptors_close(&child->output_pipe);
}
