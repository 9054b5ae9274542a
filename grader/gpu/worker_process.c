#include "gpu/worker_process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/home.h"
#include "base/interrupt.h"
#include "base/memory.h"

/* A driver that takes this much longer than the kernels may has hung. */
#define DRIVER_PATIENCE_S 120

/* The descriptors that the worker inherits. */
typedef struct {
    int socket, printed, window;
} FarEnds;

static void close_if_open(int fd)
{
    if (fd >= 0)
        close(fd);
}

/* Moves a descriptor above those that the worker's are mapped to, so that none is overwritten. */
static int move_up(int fd)
{
    int moved = fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, WORKER_WINDOW_FD + 1);
    close_if_open(fd);
    return moved;
}

static bool open_channels(Worker *worker, FarEnds *far)
{
    int sockets[2] = {-1, -1}, pipe_ends[2] = {-1, -1};
    bool made = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) == 0 &&
                pipe2(pipe_ends, O_CLOEXEC) == 0 && fcntl(pipe_ends[0], F_SETFL, O_NONBLOCK) == 0;
    *worker = (Worker){.socket = sockets[0], .printed = pipe_ends[0]};
    *far = (FarEnds){move_up(sockets[1]), move_up(pipe_ends[1]),
                     move_up(memfd_create("gpu-window", MFD_CLOEXEC))};
    if (!made || far->window < 0 || ftruncate(far->window, WINDOW_BYTES) != 0)
        return false;
    void *window = mmap(NULL, WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, far->window, 0);
    worker->window = window == MAP_FAILED ? NULL : window;
    return worker->window != NULL;
}

static void close_channels(Worker *worker)
{
    close_if_open(worker->socket);
    close_if_open(worker->printed);
    if (worker->window)
        munmap(worker->window, WINDOW_BYTES);
    *worker = (Worker){0};
}

/* A program of its own, because the driver cannot start in a fork of a process with threads. */
static int spawn(char *path, const FarEnds *far, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, far->socket, WORKER_SOCKET_FD);
    posix_spawn_file_actions_adddup2(&actions, far->printed, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, far->printed, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, far->window, WORKER_WINDOW_FD);
    int failure = posix_spawn(pid, path, &actions, NULL, (char *[]){path, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool worker_start(Worker *worker, Error *error)
{
    FarEnds far;
    char *path = home_library("gpu-worker");
    int failure = open_channels(worker, &far) ? spawn(path, &far, &worker->pid) : errno;
    close_if_open(far.socket);
    close_if_open(far.printed);
    close_if_open(far.window);
    if (failure) {
        error_format(error, "cannot start %s: %s", path, strerror(failure));
        close_channels(worker);
    }
    free(path);
    return !failure;
}

/* Returns the wait status. A process that is already exiting keeps its own. */
static int end_process(Worker *worker)
{
    int status = 0;
    kill(worker->pid, SIGKILL);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    close_channels(worker);
    return status;
}

void worker_stop(Worker *worker)
{
    if (worker->pid)
        end_process(worker);
}

static void pass_on_printed(const Worker *worker, DeviceOutput output)
{
    char chunk[16384];
    for (ssize_t got; (got = read(worker->printed, chunk, sizeof chunk)) > 0;)
        if (output.write)
            output.write(output.context, chunk, (size_t)got);
}

/* False if the socket stays silent for too long, or the user has had enough. */
static bool await_reply(const Worker *worker, const WorkerRequest *request, DeviceOutput output)
{
    bool runs_kernels = request->kind == REQUEST_LAUNCH || request->kind == REQUEST_TIME_REPLAY;
    bool is_unlimited = runs_kernels && request->limit_s == 0;
    /* Counting silent seconds, not reading a clock, forgives a suspended job. */
    for (int silent_s = 0; is_unlimited || silent_s < request->limit_s + DRIVER_PATIENCE_S;) {
        struct pollfd watched[] = {{worker->socket, POLLIN, 0}, {worker->printed, POLLIN, 0}};
        silent_s += poll(watched, COUNT_OF(watched), 1000) == 0;
        pass_on_printed(worker, output);
        if (watched[0].revents)
            return true;
        if (interrupt_signal())
            break;
    }
    return false;
}

WorkerOutcome worker_call(Worker *worker, const WorkerRequest *request, DeviceOutput output,
                          Reply *reply, Error *error)
{
    bool sent = send(worker->socket, request, sizeof *request, MSG_NOSIGNAL) == sizeof *request;
    if (sent && !await_reply(worker, request, output)) {
        end_process(worker);
        error_format(error, "the GPU driver did not answer for %d seconds", DRIVER_PATIENCE_S);
        return WORKER_LOST;
    }
    if (sent && recv(worker->socket, reply, sizeof *reply, 0) == sizeof *reply)
        return WORKER_REPLIED;

    int status = end_process(worker);
    if (WIFEXITED(status) && WEXITSTATUS(status) == WORKER_EXIT_TIMED_OUT)
        return WORKER_TIMED_OUT;
    if (WIFSIGNALED(status))
        error_format(error, "the GPU worker was ended by signal %d", WTERMSIG(status));
    else
        error_format(error, "the GPU worker exited with status %d", WEXITSTATUS(status));
    return WORKER_LOST;
}
