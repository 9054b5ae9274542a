#include "cli/labcheck/run_origin.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

int origin_take_flags(Origin *origin, int count, char **words)
{
    int kept = 0;
    bool is_programs = false; /* after "--" */
    for (int at = 0; at < count;) {
        is_programs |= strcmp(words[at], "--") == 0;
        bool asks_for_help = strcmp(words[at], "-h") == 0 || strcmp(words[at], "--help") == 0;
        int length = is_programs || asks_for_help ? 0 : nvcc_flag_length(count - at, words + at);
        if (length == 0)
            words[kept++] = words[at++];
        for (; length > 0; length--)
            WORDS_ADD(&origin->nvcc_words, words[at++]);
    }
    words[kept] = NULL;
    return kept;
}

static bool check_call(const NvccCall *call, Error *error)
{
    if (call->goal != GOAL_PROGRAM || call->output || call->output_folder || call->runs ||
        call->run_arguments.count)
        return FAIL(error, "run builds a whole program and keeps no file, so it takes no flag such "
                           "as -c, -o or -run. `labcheck nvcc` does");
    for (size_t i = 0; i < call->inputs.count; i++) {
        const char *path = call->inputs.items[i];
        if (nvcc_input_kind(call, path) > INPUT_LINKED)
            return FAIL(error,
                        "unexpected argument '%s': it is no source, object or library. The "
                        "program's own arguments go after --",
                        path);
        if (access(path, R_OK) != 0)
            return FAIL(error, "cannot read %s: %s", path, strerror(errno));
    }
    return true;
}

bool origin_take_files(Origin *origin, const Operands *operands, Error *error)
{
    origin->path = operands->items[0];
    origin->is_project =
        origin->nvcc_words.count > 0 || operands->count > 1 || nvcc_flag_variable_in_use();
    if (!origin->is_project)
        return true;
    for (int i = 0; i < operands->count; i++)
        WORDS_ADD(&origin->nvcc_words, operands->items[i]);
    /* What a single file may use without asking. */
    WORDS_ADD(&origin->nvcc_words, "--extended-lambda", "--expt-relaxed-constexpr");
    if (!nvcc_call_read(&origin->call, &origin->nvcc_words, error))
        return false;
    if (!origin->call.has_standard)
        WORDS_ADD(&origin->call.compile_flags, "-std=c++17");
    return check_call(&origin->call, error);
}

void origin_free(Origin *origin)
{
    words_free(&origin->nvcc_words);
    nvcc_call_free(&origin->call);
}

bool origin_choose_target(Project *project, const Architecture *usual, Error *error)
{
    const Target *target = &project->target;
    if (!nvcc_call_target(project->call, usual, &project->target, error))
        return false;
    if (*target->too_old)
        fprintf(stderr, "labcheck: the simulator has no sm_%s, so this is compiled for sm_%s\n",
                target->too_old, target->name);
    return true;
}

void origin_name_file(const char *path, RunResult *result)
{
    Text name = {0};
    text_add_printable(&name, path, strlen(path));
    TEXT_SET(result->file, "%s", text_string(&name));
    text_free(&name);
}

/* From the current folder, unless the whole path is shorter. */
static void name_main_file(const char *path, RunResult *result)
{
    char *here = file_absolute("."), *relative = file_relative(here, path);
    origin_name_file(strlen(relative) < strlen(path) ? relative : path, result);
    free(relative);
    free(here);
}

static BuildStatus compile(const Origin *origin, const Architecture *fixed, const Toolkit *toolkit,
                           Program *program, Words *remarks, RunResult *result)
{
    if (!origin->is_project) {
        BuildRequest build = {.path = origin->path,
                              .architecture = result->architecture,
                              .runs_at_full_speed = !result->is_simulated};
        return program_build(toolkit, &build, program, &result->findings, &result->reason);
    }
    Project project = {toolkit, &origin->call, .runs_on = fixed,
                       .runs_at_full_speed = !result->is_simulated};
    if (!origin_choose_target(&project, result->architecture, &result->reason))
        return BUILD_NO_FILE;
    return program_build_project(&project, program, &result->findings, remarks, &result->reason);
}

BuildStatus origin_build(const Origin *origin, bool is_fixed, Toolkit *toolkit, Program *program,
                         RunResult *result)
{
    const Architecture *fixed = is_fixed ? result->architecture : NULL;
    Words remarks = {0};
    BuildStatus status = BUILD_OK;
    if (!origin->is_built)
        status = compile(origin, fixed, toolkit, program, &remarks, result);
    else if (!program_load(origin->path, fixed, toolkit, program, &remarks, &result->reason))
        status = BUILD_NOT_GRADED;
    for (size_t i = 0; i < remarks.count; i++) {
        Error remark;
        error_format(&remark, "%s", remarks.items[i]);
        options_complain(0, &remark);
    }
    words_free(&remarks);
    if (program->main_path)
        name_main_file(program->main_path, result);
    TEXT_SET(result->toolkit, "%s", toolkit->version);
    if (program->architecture)
        result->architecture = program->architecture;
    return status;
}
