/* tool.h: runs a compiler, or another tool that reads untrusted input, in a sandbox's folder.
 * Several may run at once, from one thread or from many. */
#ifndef SANDBOX_TOOL_H
#define SANDBOX_TOOL_H
#include "base/words.h"
#include "sandbox/sandbox.h"

typedef struct Tool Tool;

typedef enum {
    TOOL_SUCCEEDED,
    TOOL_FAILED,      /* it exited with another status than 0 */
    TOOL_OUT_OF_TIME, /* or slept, or printed, past its limit */
    TOOL_KILLED,      /* by the signal that the output's last line names */
    TOOL_NOT_STARTED, /* the output says why */
} ToolEnd;

typedef struct {
    ToolEnd end;
    Text output; /* both streams; the caller frees it */
    bool is_cut; /* it printed more than was kept */
} ToolOutcome;

/* The command starts with an absolute path. A failure to start shows in the outcome. A tool that
 * prints much stalls until tool_finish is called for it. */
Tool *tool_start(const Sandbox *sandbox, const Words *command, const Words *environment,
                 const Limits *limits);
ToolOutcome tool_finish(Tool *tool); /* frees it */

#endif
