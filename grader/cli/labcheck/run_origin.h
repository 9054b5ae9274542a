/* run_origin.h: where the program of a run comes from. It is one file, or several files with nvcc's
 * flags, or an executable that `labcheck nvcc` has built. */
#ifndef CLI_LABCHECK_RUN_ORIGIN_H
#define CLI_LABCHECK_RUN_ORIGIN_H
#include "cli/options.h"
#include "result/run_result.h"
#include "toolchain/project.h"

/* Start from {0}; release with origin_free. */
typedef struct {
    const char *path; /* the executable, or the first file */
    bool is_built, is_project;
    Words nvcc_words;
    NvccCall call;
} Origin;

/* Moves nvcc's flags out of the words of `labcheck run`, and returns how many words are left. */
int origin_take_flags(Origin *origin, int count, char **words);
bool origin_take_files(Origin *origin, const Operands *operands, Error *error);
void origin_free(Origin *origin);
void origin_name_file(const char *path, RunResult *result);

/* Sets the result's file, toolkit and architecture to the program's. Only if `is_fixed` does the
 * result's architecture overrule the one that a project asks for. Free the program in any case. */
BuildStatus origin_build(const Origin *origin, bool is_fixed, Toolkit *toolkit, Program *program,
                         RunResult *result);

/* Says so if the project is compiled for another architecture than it asks for. */
bool origin_choose_target(Project *project, const Architecture *usual, Error *error);

#endif
