/* steps.h: the tool runs that make a program. Each works on files in the workspace and leaves the
 * judging of a failure to its caller. For the files of this folder only. */
#ifndef TOOLCHAIN_STEPS_H
#define TOOLCHAIN_STEPS_H
#include "toolchain/project.h"
#include "toolchain/workspace.h"

/* compile.c */

/* Makes OBJECT_FILE and the workspace's PTX. */
ToolOutcome compile_source(Workspace *workspace, Recipe recipe);
/* The host compiler's flags, with commas between, that let the stand-in see each access. */
const char *compile_hooks(bool is_clang);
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
/* Adds to the program's module, if it has one, what only the source and the machine code say. */
void assemble_annotate_module(Program *program);

/* link.c */

/* In a folder of their own, so that they hide no header of the user's. */
#define ENTRY_SOURCE "grader/entry.c"
#define ENTRY_HEADER "grader/entry.h"

#define STANDIN_LIBRARY "libstandin.a"
#define PROPERTIES_SOURCE "standin_properties.c"
#define WRAP_BLOCK_FUNCTIONS \
    "--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp,--wrap=fread,--wrap=fwrite"

bool link_copy_runtime(const Workspace *workspace, Error *error);
Tool *link_start_entry(const Workspace *workspace); /* compiles ENTRY_SOURCE */
/* Makes EXECUTABLE_FILE. */
ToolOutcome link_program(Workspace *workspace);

bool link_is_nvidias(const char *name);    /* by its look */
bool link_is_of_library(const char *name); /* such as cuBLAS: not the runtime or the driver */
bool link_is_declared_by_toolkit(const Workspace *workspace, const char *name);
const char *link_properties_name(const Workspace *workspace); /* what PROPERTIES_SOURCE defines */
void link_add_stub(Text *source, const char *name);           /* in C */
void link_add_library_folders(const Workspace *workspace, Words *command);

/* project.c */

/* As project_make, in a workspace that has the runtime's files. */
BuildStatus project_make_in(const Project *project, const Workspace *workspace, const char *output,
                            Text *said, Error *error);

/* symbols.c */

typedef struct {
    Words needed, defined; /* without C++ names */
} Symbols;

/* Of objects and libraries, up to a NULL. The lists are empty if nm fails, and `outcome`, unless it
 * is NULL, says why. Free its output in any case. */
Symbols symbols_list(const Workspace *workspace, const char *const *files, ToolOutcome *outcome);
void symbols_free(Symbols *symbols);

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
