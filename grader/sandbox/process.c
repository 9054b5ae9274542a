#include "sandbox/process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/memory.h"
#include "sandbox/child.h"
#include "sandbox/guard/note.h"
#include "sandbox/system.h"

/* Starting the loader ourselves leaves a program no way to name an interpreter of its own. */
#ifdef __x86_64__
#define LOADER "/lib64/ld-linux-x86-64.so.2"
#else
#define LOADER "/lib/ld-linux-aarch64.so.1"
#endif

/* Libraries lie far above a program that is not position-independent. */
#define PROGRAM_END_ADDRESS (UINT64_C(1) << 32)

/* The rest is for the libraries and the stack. */
enum { STATIC_MEBIBYTES = PROCESS_MEMORY_MEBIBYTES - 64 };

static const Limits limits = {
    .cpu_s = 2,
    .sleep_s = 4,
    .memory_bytes = MEBIBYTES(PROCESS_MEMORY_MEBIBYTES),
    .kept_output_bytes = 65536,
    .output_bytes = MEBIBYTES(64),
};

struct Process {
    Child child;
    int socket, notes;
    uint64_t static_bytes;
};

/* What the guard's notes add up to. */
typedef struct {
    bool has[NOTE_FRAME];
    uint64_t value[NOTE_FRAME]; /* of the first note of each kind */
    CallSite site;
} Notes;

static bool start_confined(Process *process, const Sandbox *sandbox, ChildRequest request,
                           Error *error)
{
    int notes[2];
    if (pipe2(notes, O_CLOEXEC | O_NONBLOCK) != 0)
        return FAIL(error, "cannot make a pipe: %s", strerror(errno));
    process->notes = notes[0];
    process->static_bytes = footprint_bytes(request.program);

    Words command = {0};
    WORDS_ADD(&command, LOADER, request.program);
    words_add_list(&command, (const char *const *)request.arguments + 1);
    request.kind = CHILD_STUDENT;
    request.program = LOADER;
    request.arguments = command.items;
    /* With this time zone, localtime opens no file. */
    request.environment = (char *const[]){"LD_PRELOAD=./" GUARD_LIBRARY, "TZ=:", NULL};
    request.limits = limits;
    request.passed[request.passed_count++] = notes[1];
    bool started = child_start(&process->child, sandbox, &request, error);
    close(notes[1]);
    words_free(&command);
    return started;
}

static void release(Process *process)
{
    descriptors_close(&process->socket);
    descriptors_close(&process->notes);
    free(process);
}

Process *process_start(const Sandbox *sandbox, const char *executable, char *const *arguments,
                       Error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        error_format(error, "cannot make a socket: %s", strerror(errno));
        return NULL;
    }
    Process *process = memory_zeroed(1, sizeof *process);
    process->socket = ends[0];
    process->notes = -1;
    const ChildRequest request = {CHILD_OWN, executable,          arguments,
                                  environ,   .passed = {ends[1]}, .passed_count = 1};
    bool started = sandbox->confinement == CONFINE_NOTHING
                       ? child_start(&process->child, sandbox, &request, error)
                       : start_confined(process, sandbox, request, error);
    close(ends[1]);
    if (started)
        return process;
    release(process);
    return NULL;
}

size_t process_receive(Process *process, void *buffer, size_t capacity)
{
    while (child_await(&process->child, process->socket, POLLIN)) {
        ssize_t got = recv(process->socket, buffer, capacity, MSG_DONTWAIT);
        if (got >= 0 || (errno != EAGAIN && errno != EINTR))
            return got > 0 ? (size_t)got : 0;
    }
    return 0;
}

bool process_send(Process *process, const void *data, size_t bytes)
{
    for (const char *next = data; bytes > 0;) {
        ssize_t put = send(process->socket, next, bytes, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (put >= 0) {
            next += put;
            bytes -= (size_t)put;
        } else if ((errno != EAGAIN && errno != EINTR) ||
                   !child_await(&process->child, process->socket, POLLOUT)) {
            return false;
        }
    }
    return true;
}

static Notes read_notes(int pipe)
{
    Notes notes = {0};
    size_t frame_count = 0;
    for (Note note; pipe >= 0 && read(pipe, &note, sizeof note) == sizeof note;) {
        if (note.kind < NOTE_FRAME && !notes.has[note.kind]) {
            notes.has[note.kind] = true;
            notes.value[note.kind] = note.value;
        } else if (note.kind == NOTE_FRAME && note.value < PROGRAM_END_ADDRESS &&
                   frame_count < COUNT_OF(notes.site.frames)) {
            notes.site.frames[frame_count++] = note.value;
        }
    }
    return notes;
}

static bool conclude(ProcessOutcome *outcome, ProcessEnd end, FindingId finding, const char *format,
                     ...) PRINTF_LIKE(4);
static bool conclude(ProcessOutcome *outcome, ProcessEnd end, FindingId finding, const char *format,
                     ...)
{
    outcome->end = end;
    outcome->finding = finding;
    va_list arguments;
    va_start(arguments, format);
    text_vfit(outcome->message, sizeof outcome->message, format, arguments);
    va_end(arguments);
    return true;
}

static bool broke_rule(const Child *child, const Notes *notes, ProcessOutcome *outcome)
{
    if (notes->has[NOTE_FORBIDDEN_CALL] || child->signal == SIGSYS) {
        char *attempt = notes->has[NOTE_FORBIDDEN_CALL]
                            ? call_describe(notes->value[NOTE_FORBIDDEN_CALL])
                            : memory_string("make a system call");
        conclude(outcome, PROCESS_BROKE_RULE, FINDING_FORBIDDEN_CALL,
                 "The host code tried to %s, which graded code may not do.", attempt);
        free(attempt);
        return true;
    }
    if (notes->has[NOTE_OUT_OF_TIME] || child->overrun == OVERRUN_TIME)
        return conclude(outcome, PROCESS_BROKE_RULE, FINDING_TIMEOUT,
                        "The host code was still running after %d seconds of processor time.",
                        limits.cpu_s);
    if (child->overrun == OVERRUN_SLEEP)
        return conclude(outcome, PROCESS_BROKE_RULE, FINDING_TIMEOUT,
                        "The host code slept or waited for more than %d seconds.", limits.sleep_s);
    if (child->overrun == OVERRUN_OUTPUT)
        return conclude(outcome, PROCESS_BROKE_RULE, FINDING_RESOURCE_LIMIT,
                        "The host code printed more than %zu MB.", limits.output_bytes >> 20);
    return false;
}

/* Until the guard is armed, all output is the loader's or bubblewrap's. */
static bool failed_to_load(const Process *process, const Notes *notes, ProcessOutcome *outcome)
{
    const Child *child = &process->child;
    if (notes->has[NOTE_ARMED] && (notes->value[NOTE_ARMED] || !child->sandbox->has_seccomp))
        return false;
    if (process->static_bytes > MEBIBYTES(STATIC_MEBIBYTES))
        return conclude(outcome, PROCESS_BROKE_RULE, FINDING_RESOURCE_LIMIT,
                        "The host code's static variables take %" PRIu64
                        " MB; it has %d MB in all.",
                        process->static_bytes >> 20, PROCESS_MEMORY_MEBIBYTES);
    Text said = {0};
    const char *output = text_string(&child->output);
    text_add_printable(&said, output, strcspn(output, "\n"));
    conclude(outcome, PROCESS_LOST, FINDING_HOST_CRASH,
             "the program could not be loaded into the sandbox: %s",
             child->signal ? strsignal(child->signal) : text_string(&said));
    text_free(&said);
    return true;
}

static void judge_signal(const Child *child, ProcessOutcome *outcome)
{
    int number = outcome->value = child->signal;
    bool from_outside =
        number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
    if (from_outside && child->kind == CHILD_STUDENT)
        conclude(outcome, PROCESS_LOST, FINDING_HOST_CRASH,
                 "something outside the grader ended the program with signal %d (%s); is the "
                 "machine short of memory?",
                 number, strsignal(number));
    else
        conclude(outcome, PROCESS_CRASHED, FINDING_HOST_CRASH,
                 "The host code ended with signal %d (%s).", number, strsignal(number));
}

static void judge(const Process *process, const Notes *notes, bool stop, ProcessOutcome *outcome)
{
    const Child *child = &process->child;
    if (child->kind == CHILD_STUDENT &&
        (broke_rule(child, notes, outcome) || (!stop && failed_to_load(process, notes, outcome))))
        return;
    if (stop && child->signal == SIGKILL)
        outcome->end = PROCESS_STOPPED;
    else if (child->signal)
        judge_signal(child, outcome);
    if (notes->has[NOTE_OUT_OF_MEMORY] && (outcome->end == PROCESS_CRASHED || child->status != 0))
        conclude(outcome, PROCESS_BROKE_RULE, FINDING_RESOURCE_LIMIT,
                 "The host code asked for more than its %d MB of memory.",
                 PROCESS_MEMORY_MEBIBYTES);
}

ProcessOutcome process_finish(Process *process, bool stop)
{
    Child *child = &process->child;
    if (!stop && !child->overrun) /* it must not wait for an answer that never comes */
        shutdown(process->socket, SHUT_WR);
    child_finish(child, stop);
    const Notes notes = read_notes(process->notes);
    ProcessOutcome outcome = {PROCESS_EXITED, child->status, .site = notes.site,
                              .output = child->output};
    judge(process, &notes, stop, &outcome);
    release(process);
    return outcome;
}
