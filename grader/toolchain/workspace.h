/* workspace.h: the sandbox in which one file is built, and the way to run tools there.
 * For the files of this folder only. */
#ifndef TOOLCHAIN_WORKSPACE_H
#define TOOLCHAIN_WORKSPACE_H
#include <stdatomic.h>

#include "device/architecture.h"
#include "sandbox/tool.h"
#include "toolchain/toolkit.h"

#define OBJECT_FILE "program.o"
#define EXECUTABLE_FILE "program"

typedef struct {
    const Architecture *architecture;
    bool is_lean; /* without headers that few files need; see compile.c */
} Recipe;

typedef struct Workspace {
    Toolkit toolkit;
    Sandbox *sandbox;
    Words environment;
    Limits limits;
    char *tool_folders;      /* the tools' PATH */
    char source_name[80];    /* what the compilers know the file as */
    char header_name[80];    /* the lab's; empty for a whole program */
    bool runs_at_full_speed; /* see BuildRequest */
    bool is_only_read;       /* the same */
    bool creates_streams;    /* known once the program is linked */
    Text ptx;
    Words ptxas_flags;          /* of a project */
    char target_suffix[4];      /* the same: the "a" of sm_90a */
    atomic_uint assembly_count; /* keeps apart the files of ptxas runs that overlap */
} Workspace;

/* NULL on failure. */
Workspace *workspace_open(const Toolkit *toolkit, Confinement confinement, Error *error);
void workspace_close(Workspace *workspace); /* accepts NULL */

static inline bool workspace_is_lab(const Workspace *workspace)
{
    return workspace->header_name[0] != '\0';
}

/* Starts a command line with one of binutils ("nm"), from beside the host compiler if it can. */
Words workspace_binutil(const Workspace *workspace, const char *name);

/* Both free the command. */
Tool *workspace_start(const Workspace *workspace, Words *command);
ToolOutcome workspace_run(const Workspace *workspace, Words *command);

#endif
