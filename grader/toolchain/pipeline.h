/* pipeline.h: one attempt at building the file in a workspace. */
#ifndef TOOLCHAIN_PIPELINE_H
#define TOOLCHAIN_PIPELINE_H
#include "toolchain/blame.h"
#include "toolchain/program.h"
#include "toolchain/workspace.h"

typedef enum { STEP_COMPILE, STEP_ASSEMBLE, STEP_LINK, STEP_ENTRY } Step;

/* Release with attempt_free. */
typedef struct {
    bool failed;
    Step step;           /* the first that failed */
    ToolOutcome outcome; /* of that step */
    Blame blame;
    Diagnostics diagnostics; /* of that step and those before it */
    char *forbidden_read;    /* a file that the source had no right to read; it fails the attempt */
    Error ptx_error;         /* if all went well but the program has no module */
} BuildTry;

/* Compiles to PTX, assembles that and links. Sets the program's module and assembly as far as it
 * gets. */
BuildTry pipeline_run(Program *program, Recipe recipe);
void attempt_free(BuildTry *attempt);

#endif
