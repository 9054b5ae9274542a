/* project.h: builds what nvcc would build, so that it runs under labcheck. Nothing is confined.
 *
 * A project's build system links with whatever it likes, often g++ with the real libcudart. So
 * each object brings all that it needs:
 *
 *     kernel.cu --nvcc--> host code  +  the stand-in, as weak symbols  +  a Unit with the PTX
 *
 * Any linker then keeps one copy of the stand-in, takes nothing from libcudart, and strings the
 * units together. When such a program starts, its stand-in hands over to labcheck. That reads the
 * units back (program_load), and starts the program again as its child. */
#ifndef TOOLCHAIN_PROJECT_H
#define TOOLCHAIN_PROJECT_H
#include "toolchain/nvcc_call.h"
#include "toolchain/program.h"

typedef struct {
    const Toolkit *toolkit;
    const NvccCall *call;
    Target target;
    const Architecture *runs_on; /* for program_build_project; NULL: the target */
    bool runs_at_full_speed;     /* see BuildRequest */
} Project;

/* Replaces this process with the real nvcc, for a call that makes no code to run. `words` are the
 * call's own. It returns only on failure. */
void project_hand_over(const Project *project, char *const *words, Error *error);
/* Makes the objects, library or program that the call asks for, and adds to `said` what the tools
 * print. BUILD_REJECTED: that says why. Otherwise a failure has an error. */
BuildStatus project_make(const Project *project, Text *said, Error *error);
const char *project_output(const NvccCall *call); /* of a program or a library */

/* As program_build, for the call's files. Whatever does not stop the run goes to `remarks`. */
BuildStatus program_build_project(const Project *project, Program *program, FindingList *findings,
                                  Words *remarks, Error *error);
/* Makes a program of an executable from project_make, and changes `toolkit` to the one that built
 * it. It is assembled for `architecture`, or if that is NULL for the one that it was built for. */
bool program_load(const char *executable, const Architecture *architecture, Toolkit *toolkit,
                  Program *program, Words *remarks, Error *error);

#endif
