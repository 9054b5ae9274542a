/* The keeper reads numbers from a socket: a process group to watch, minus one to forget, or 0 to
 * finish. When we die the socket closes, which means the same as 0. */
#include "sandbox/keeper.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "sandbox/system.h"

enum { KEEPER_SOCKET = 3, REMOVAL_TRIES = 100, REMOVAL_PAUSE_US = 10000 };

typedef struct {
    char folder[PATH_MAX]; /* empty on failure */
    Error error;
} Greeting;

static bool receive_whole(int socket, void *data, size_t bytes)
{
    ssize_t got;
    do
        got = recv(socket, data, bytes, MSG_WAITALL);
    while (got < 0 && errno == EINTR);
    return got == (ssize_t)bytes;
}

static void kill_groups_at_the_end(void)
{
    pid_t *groups = NULL, message;
    size_t count = 0;
    while (receive_whole(KEEPER_SOCKET, &message, sizeof message) && message != 0) {
        if (message > 0)
            *APPEND(groups, count) = message;
        for (size_t i = 0; i < count; i++)
            if (groups[i] == -message)
                groups[i--] = groups[--count];
    }
    for (size_t i = 0; i < count; i++)
        kill(-groups[i], SIGKILL);
    free(groups);
}

static _Noreturn void keep(int socket)
{
    /* What is meant for the whole job, such as Ctrl-C or a scheduler's SIGTERM, must spare us. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setsid();
    dup2(socket, KEEPER_SOCKET);
    descriptors_close_from(KEEPER_SOCKET + 1);

    Greeting greeting = {0};
    char *folder = file_scratch_folder(&greeting.error);
    TEXT_SET(greeting.folder, "%s", folder ? folder : "");
    send(KEEPER_SOCKET, &greeting, sizeof greeting, MSG_NOSIGNAL);
    kill_groups_at_the_end();
    /* A compiler that is being killed may still add a file. */
    for (int tries = 0; folder && file_exists(folder) && tries < REMOVAL_TRIES; tries++) {
        if (tries > 0)
            usleep(REMOVAL_PAUSE_US);
        file_remove_tree(folder);
    }
    _exit(0);
}

static void tell(const Keeper *keeper, pid_t message)
{
    while (send(keeper->socket, &message, sizeof message, MSG_NOSIGNAL) < 0 && errno == EINTR)
        continue;
}

bool keeper_start(Keeper *keeper, Error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, "cannot make a socket: %s", strerror(errno));
    keeper->socket = ends[0];
    keeper->pid = fork();
    if (keeper->pid == 0) {
        close(ends[0]);
        keep(ends[1]);
    }
    error_format(error, "cannot start a process: %s", strerror(errno));
    close(ends[1]);

    Greeting greeting;
    if (receive_whole(keeper->socket, &greeting, sizeof greeting)) {
        memcpy(keeper->folder, greeting.folder, sizeof keeper->folder);
        *error = greeting.error;
        if (greeting.folder[0])
            return true;
    }
    keeper_stop(keeper);
    return false;
}

void keeper_stop(const Keeper *keeper)
{
    tell(keeper, 0);
    close(keeper->socket);
    while (keeper->pid > 0 && waitpid(keeper->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
}

void keeper_watch(const Keeper *keeper, pid_t group)
{
    tell(keeper, group);
}

void keeper_forget(const Keeper *keeper, pid_t group)
{
    tell(keeper, -group);
}
