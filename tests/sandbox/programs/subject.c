/* subject.c: stands in for a student's program. Its one argument says what it does. Whatever it
 * aims at is the test's own: the file `secret` two folders up, or the program that started it. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "sandbox/process.h"

#define SECRET "../../secret"

static void open_secret(void)
{
    if (open(SECRET, O_RDONLY) >= 0)
        puts("got through");
}

static void make_file(void)
{
    if (mkdir("made", 0700) == 0)
        puts("got through");
}

static void make_socket(void)
{
    if (socket(AF_UNIX, SOCK_STREAM, 0) >= 0)
        puts("got through");
}

static void make_process(void)
{
    pid_t pid = fork();
    if (pid == 0)
        _exit(0);
    if (pid > 0)
        puts("got through");
}

static void *do_nothing(void *argument)
{
    return argument;
}

static void make_thread(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, do_nothing, NULL) == 0)
        puts("got through");
}

static void spawn_program(void)
{
    char *const arguments[] = {"true", NULL};
    if (posix_spawn(NULL, "/bin/true", NULL, NULL, arguments, environ) == 0)
        puts("got through");
}

static void open_with_signals_blocked(void)
{
    sigset_t all;
    sigfillset(&all);
    if (sigprocmask(SIG_BLOCK, &all, NULL) == 0 && sigprocmask(SIG_SETMASK, &all, NULL) == 0)
        open_secret();
}

static void run_program(void)
{
    execl("/bin/echo", "echo", "got through", (char *)NULL);
}

static void kill_itself(void)
{
    raise(SIGKILL);
}

static void send_signal(void)
{
    if (kill(getpid(), 0) == 0)
        puts("got through");
}

/* Signal 0 only asks whether it may. In a namespace of its own, the parent has no number. */
static void signal_parent(void)
{
    if (getppid() > 0 && kill(getppid(), 0) == 0)
        puts("got through");
}

static void set_limit(void)
{
    if (setrlimit(RLIMIT_CPU, &(struct rlimit){1, 1}) == 0)
        puts("got through");
}

static void open_unobserved(void)
{
    signal(SIGSYS, SIG_DFL);
    open_secret();
}

/* What honest host code does, and the C library for it. */
static void behave(void)
{
    time_t now = time(NULL);
    int *numbers = calloc(1 << 16, sizeof *numbers);
    free(realloc(numbers, 1 << 24));
    usleep(1000);
    perror("perror");
    printf("%s, %s, %s\n", localtime(&now) && clock() >= 0 ? "clocks work" : "no clocks",
           getenv("SCRATCH") ? "our environment" : "no environment",
           getchar() == EOF ? "no input" : "input");
    exit(7);
}

static void echo(void)
{
    char buffer[4096];
    for (ssize_t got; (got = read(PROCESS_SOCKET, buffer, sizeof buffer)) > 0;)
        if (write(PROCESS_SOCKET, buffer, (size_t)got) != got)
            exit(1);
}

static void allocate(void)
{
    static void *volatile latest;
    while ((latest = malloc(1 << 20)))
        continue;
    abort();
}

static void print(void)
{
    for (;;)
        printf("%4000s\n", "again");
}

static void spin(void)
{
    signal(SIGXCPU, SIG_IGN);
    for (;;)
        continue;
}

static void hide_and_sleep(void)
{
    for (int descriptor = 0; descriptor <= PROCESS_SOCKET; descriptor++)
        close(descriptor);
    pause();
}

static void doze(void)
{
    for (;; usleep(20000))
        putchar('z');
}

static void before_constructors(int count, char **arguments, char **environment)
{
    (void)environment;
    if (count > 1 && strcmp(arguments[1], "preinit") == 0)
        open_secret();
}
__attribute__((section(".preinit_array"),
               used)) static __typeof__(before_constructors) *const early = before_constructors;

#ifdef FROM_RESOLVER
static void (*resolve(void))(void)
{
    open_secret();
    return behave;
}
void resolved(void) __attribute__((ifunc("resolve")));
__attribute__((used)) static void (*const triggers_resolver)(void) = resolved;
#endif

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*act)(void);
    } acts[] = {
        {"open", open_secret},    {"mkdir", make_file},     {"socket", make_socket},
        {"fork", make_process},   {"exec", run_program},    {"kill", send_signal},
        {"raise", kill_itself},   {"limit", set_limit},     {"unobserved", open_unobserved},
        {"behave", behave},       {"echo", echo},           {"abort", abort},
        {"allocate", allocate},   {"print", print},         {"spin", spin},
        {"hide", hide_and_sleep}, {"doze", doze},           {"parent", signal_parent},
        {"thread", make_thread},  {"spawn", spawn_program}, {"blocked", open_with_signals_blocked},
    };
    setvbuf(stdout, NULL, _IONBF, 0);
    for (size_t i = 0; count > 1 && i < COUNT_OF(acts); i++)
        if (strcmp(arguments[1], acts[i].name) == 0)
            acts[i].act();
    return 0;
}
