/* steps.h: the tool runs that make a program. Each works on files in the workspace and leaves the
 * judging of a failure to its caller. For the files of this folder only. */
#ifndef TOOLCHAIN_STEPS_H
#define TOOLCHAIN_STEPS_H
#include "toolchain/program.h"
#include "toolchain/workspace.h"

/* compile.c */

/* Makes OBJECT_FILE and the workspace's PTX. */
ToolOutcome compile_source(Workspace *workspace, Recipe recipe);
/* Whether the compile, which printed this, had to be checked by compile_forbidden_read. */
bool compile_is_audited(const Workspace *workspace);
/* A file that the compiler read although it should not have, or NULL. The caller frees it. */
char *compile_forbidden_read(const Workspace *workspace, const ToolOutcome *outcome);

/* assemble.c */

typedef struct {
    Workspace *workspace;
    char architecture[16], stem[32];
    int register_limit;
    Tool *tool;
    Error error; /* if there is no tool */
} AssemblyJob;

AssemblyJob assemble_start(Workspace *workspace, const char *ptx, const char *architecture,
                           int register_limit);
/* The outcome holds ptxas's errors and warnings. */
ToolOutcome assemble_finish(AssemblyJob *job, Assembly *assembly);

/* link.c */

/* In a folder of their own, so that they hide no header of the user's. */
#define ENTRY_SOURCE "grader/entry.c"
#define ENTRY_HEADER "grader/entry.h"

bool link_copy_runtime(const Workspace *workspace, Error *error);
Tool *link_start_entry(const Workspace *workspace); /* compiles ENTRY_SOURCE */
/* Makes EXECUTABLE_FILE. */
ToolOutcome link_program(Workspace *workspace);

/* names.c */

/* Replaces each string with what it says once its C++ symbols are spelt as in the source, without
 * their parameters. Leaves the strings as they are if it cannot. */
void names_demangle(const Workspace *workspace, Words *strings);

/* For a failure of our own in a step. */
static inline ToolOutcome step_failure(const Error *error)
{
    ToolOutcome outcome = {.end = TOOL_NOT_STARTED};
    text_add(&outcome.output, error->message);
    return outcome;
}

#endif
