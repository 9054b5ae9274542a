/* process.h: runs a student's program and talks to it over one socket.
 *
 * Several threads may each run processes in one sandbox at once. A process belongs to the thread
 * that started it, from process_start to process_finish. No call here raises SIGPIPE, and none
 * waits for ever on a confined process.
 *
 * A confined process has an empty environment, nothing on its standard input, and limits on
 * processor time, sleep, memory and output. From before its first instruction it can only read and
 * write what it inherited, manage its memory and signal handlers, read clocks, and abort. It can
 * get no new descriptor, and can neither poll nor block signals. SIGSYS and SIGXCPU are taken: they
 * report where it was.
 *
 * Under CONFINE_NOTHING it has our streams, folder and environment instead, and no limits.
 * Receiving and sending then also fail once base/interrupt.h has caught a signal; stop the process
 * then. */
#ifndef SANDBOX_PROCESS_H
#define SANDBOX_PROCESS_H
#include <stdint.h>

#include "base/findings.h"
#include "sandbox/sandbox.h"

enum { PROCESS_SOCKET = 3 }; /* the descriptor of the program's end, a stream socket */
enum { PROCESS_MEMORY_MEBIBYTES = 512 };

typedef struct Process Process;

/* Where the host code was: return addresses in the executable, innermost first, 0 when unused. */
typedef struct {
    uint64_t frames[16];
} CallSite;

typedef enum {
    PROCESS_EXITED,     /* by itself: `value` is the status */
    PROCESS_CRASHED,    /* `value` is the signal */
    PROCESS_BROKE_RULE, /* it made a forbidden call or met a limit: `finding` says which */
    PROCESS_STOPPED,    /* process_finish stopped it, and nothing was wrong until then */
    PROCESS_LOST,       /* something outside killed it, or it could not load: not its fault */
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    int value;
    FindingId finding; /* for PROCESS_BROKE_RULE and PROCESS_CRASHED */
    char message[240]; /* a sentence, for those two and for PROCESS_LOST */
    CallSite site;     /* for PROCESS_BROKE_RULE, where it can be had */
    Text output;       /* what a confined process printed, raw; the caller frees it */
} ProcessOutcome;

/* `executable` lies in the sandbox's folder. `arguments` starts with the program's name and ends
 * with NULL. Returns NULL on failure, which is never the program's fault. */
Process *process_start(const Sandbox *sandbox, const char *executable, char *const *arguments,
                       Error *error);

/* Waits for some bytes. Returns 0 once the process has ended, hung up or met a limit. */
size_t process_receive(Process *process, void *buffer, size_t capacity);
/* Sends all the bytes, or returns false for the same reasons. */
bool process_send(Process *process, const void *data, size_t bytes);

/* Waits for the end, or with `stop` kills the process first; then frees it. Do not stop one after
 * a failed receive or send: it is on its way out, and the outcome says why. */
ProcessOutcome process_finish(Process *process, bool stop);

#endif
