/* child.h: starts a process in a sandbox, watches it and reaps it. For this folder only. */
#ifndef SANDBOX_CHILD_H
#define SANDBOX_CHILD_H
#include <stdint.h>

#include "sandbox/means.h"

typedef enum {
    CHILD_TOOL,    /* may write in the folder */
    CHILD_STUDENT, /* may not, and is under the system call filter */
    CHILD_OWN,     /* the user's own program, with our streams, folder and environment */
} ChildKind;

typedef struct {
    ChildKind kind;
    const char *program;
    char *const *arguments, *const *environment;
    Limits limits;
    int passed[2]; /* become descriptors 3 and 4 */
    int passed_count;
} ChildRequest;

typedef enum { OVERRUN_NONE, OVERRUN_TIME, OVERRUN_SLEEP, OVERRUN_OUTPUT } Overrun;

typedef struct {
    const Sandbox *sandbox;
    ChildKind kind;
    Limits limits;
    pid_t pid;
    int output_pipe; /* both of its streams; -1 after their end */
    Text output;
    uint64_t printed_bytes;
    double unsampled_s, asleep_s;
    Overrun overrun;
    int status, signal; /* after child_finish; the signal is 0 if it exited */
} Child;

bool child_start(Child *child, const Sandbox *sandbox, const ChildRequest *request, Error *error);
/* Collects output until the descriptor is ready. False if the child overran a limit instead. */
bool child_await(Child *child, int descriptor, short events);
/* Waits for the end, or with `stop` brings it about. No descendant stays. The output is the
 * caller's to free. */
void child_finish(Child *child, bool stop);

#endif
