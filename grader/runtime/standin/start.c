/* start.c: the life of the process: it starts in main or in a lab's entry, and tells how it ends.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/exit_status.h"
#include "runtime/entry.h"
#include "runtime/standin/standin.h"

/* The link wraps main. Only a lab has entry points, and only a whole program needs a main. */
#pragma weak entry_points
int program_main(int, char **, char **) __asm__("__real_main") __attribute__((weak));
int standin_main(int, char **, char **) __asm__("__wrap_main");

/* Only a project has this: the path of the labcheck that built it. */
extern const char standin_labcheck[] __attribute__((weak));

static bool is_lab(void)
{
    const EntryPoint *volatile table = entry_points;
    return table != NULL;
}

static void on_crash(int signal, siginfo_t *info, void *context)
{
    (void)context;
    standin_report_crash(signal, info->si_addr);
    _exit(128 + signal);
}

static void on_exit_called(void)
{
    STANDIN_CALL(CALL_EXITING, 0);
}

static void hang_up(void)
{
    close(PROTOCOL_SOCKET);
}

static void catch_crashes(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    static char spare_stack[128 * 1024]; /* an overflowed stack has no room for a handler */
    stack_t current = {0};
    if (sigaltstack(NULL, &current) != 0 || (current.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
}

/* Whether the socket is there, and comes from the process that started this one. */
static bool has_session(void)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(PROTOCOL_SOCKET, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.pid == getppid();
}

static _Noreturn void give_up(const char *reason)
{
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, reason);
    _exit(EXIT_NOT_GRADED);
}

/* The user has started a project's program. labcheck takes its place, and starts it again. */
static _Noreturn void hand_over(int count, char **arguments)
{
    char **words = calloc((size_t)count + 4, sizeof *words);
    if (words && (words[2] = realpath("/proc/self/exe", NULL))) {
        words[0] = "labcheck";
        words[1] = "start";
        memcpy(words + 3, arguments, (size_t)count * sizeof *words);
        execv(standin_labcheck, words);
        execvp(words[0], words);
    }
    give_up("this program runs on labcheck's simulator. labcheck is not where it was when the "
            "program was built, and not on the PATH");
}

/* Each object of a project has a copy of the stand-in, and so a constructor. All of them come to
 * the one copy of this function that the linker has kept. */
__attribute__((weak)) void standin_prepare(int count, char **arguments)
{
    static bool is_prepared;
    if (is_prepared)
        return;
    is_prepared = true;
    if (standin_labcheck && !has_session())
        hand_over(count, arguments);
    standin_prepare_blocks();
    catch_crashes();
    atexit(on_exit_called);
    if (is_lab()) {
        setvbuf(stdout, NULL, _IOLBF, 0); /* a process that is stopped flushes nothing */
    } else {
        fcntl(PROTOCOL_SOCKET, F_SETFD, FD_CLOEXEC);
        pthread_atfork(NULL, NULL, hang_up);
    }
}

/* Before the program's own constructors, which may crash or exit too. */
__attribute__((constructor(101))) static void prepare(int count, char **arguments)
{
    if (standin_labcheck && !standin_is_in_executable())
        give_up("labcheck cannot run CUDA code in a shared library. A static library works");
    standin_prepare(count, arguments);
}

/* An entry that seeds from the clock would score differently from run to run. */
__attribute__((weak)) void srand(unsigned seed)
{
    if (!is_lab())
        srandom(seed);
}

static int call_entry(void)
{
    EntryOrder order = {0};
    STANDIN_CALL(CALL_WHICH_ENTRY, ADDRESS(&order));
    const EntryPoint *entry = entry_points;
    while (entry->name && strcmp(entry->name, order.name) != 0)
        entry++;
    bool exists = entry->name && entry->function;
    int result = exists ? entry->call(order.arguments) : 0;
    fflush(stdout);
    return STANDIN_CALL(CALL_ENTRY_RETURNED, exists, (uint64_t)result);
}

int standin_main(int count, char **arguments, char **environment)
{
    return is_lab() ? call_entry() : program_main(count, arguments, environment);
}
