/* nvcc.c: `labcheck nvcc`, which takes nvcc's place in a project's own build. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/exit_status.h"
#include "cli/labcheck/commands.h"
#include "cli/labcheck/run_origin.h"
#include "cli/options.h"
#include "lab/course.h"

/* Set while the real nvcc is looked for, in case that is a script which calls us. */
#define SEARCHING "LABCHECK_SEARCHES_NVCC"

static bool find_real_toolkit(Toolkit *toolkit, Error *error)
{
    if (getenv(SEARCHING))
        return FAIL(error, "the nvcc that it found is labcheck again. Set NVCC to the real one");
    setenv(SEARCHING, "1", 1);
    bool is_found = toolkit_find(toolkit, error);
    unsetenv(SEARCHING);
    return is_found;
}

static bool choose_target(Project *project, Error *error)
{
    if (project->call->goal == GOAL_OTHER)
        return true;
    Course course = {0};
    bool is_chosen = course_read(NULL, &course, error) &&
                     origin_choose_target(project, course.architecture, error);
    course_free(&course);
    return is_chosen;
}

/* A call with no file, or with one of a kind that nvcc does not know, is nvcc's to answer. CMake
 * makes such a call to learn where the toolkit is. */
static bool check_inputs(NvccCall *call, Error *error)
{
    for (size_t i = 0; i < call->inputs.count && call->goal < GOAL_PREPROCESS; i++) {
        const char *path = call->inputs.items[i];
        if (nvcc_input_kind(call, path) == INPUT_DEVICE_CODE)
            return FAIL(error, "labcheck builds from sources, objects and libraries, not from %s",
                        path);
        if (nvcc_input_kind(call, path) == INPUT_OTHER)
            call->goal = GOAL_OTHER;
    }
    if (call->inputs.count == 0)
        call->goal = GOAL_OTHER;
    return call->goal != GOAL_OBJECTS || !call->output || call->inputs.count == 1 ||
           FAIL(error, "with -c and -o, there can be only one source");
}

static void run_output(const NvccCall *call, Error *error)
{
    const char *output = project_output(call);
    Words command = {0};
    words_addf(&command, "%s%s", strchr(output, '/') ? "" : "./", output);
    words_add_list(&command, (const char *const *)call->run_arguments.items);
    execv(command.items[0], command.items);
    error_format(error, "cannot run %s: %s", output, strerror(errno));
    words_free(&command);
}

static int make(const Project *project, char **words)
{
    Error error;
    if (project->call->goal >= GOAL_PREPROCESS) {
        project_hand_over(project, words, &error);
        return options_complain(EXIT_NOT_GRADED, &error);
    }
    Text said = {0};
    BuildStatus status = project_make(project, &said, &error);
    fputs(text_string(&said), stderr);
    text_free(&said);
    if (status == BUILD_REJECTED)
        return EXIT_FAILURE;
    if (status == BUILD_OK && !(project->call->runs && project->call->goal == GOAL_PROGRAM))
        return EXIT_SUCCESS;
    if (status == BUILD_OK)
        run_output(project->call, &error);
    return options_complain(EXIT_NOT_GRADED, &error);
}

int command_nvcc(int count, char **words)
{
    NvccCall call = {0};
    Toolkit toolkit;
    Project project = {&toolkit, .call = &call};
    Error error;
    int status;
    if (!nvcc_call_read(&call, &(Words){words, (size_t)count}, &error) ||
        !check_inputs(&call, &error) || !choose_target(&project, &error))
        status = options_complain(EXIT_WRONG_CALL, &error);
    else if (!find_real_toolkit(&toolkit, &error))
        status = options_complain(EXIT_NOT_GRADED, &error);
    else
        status = make(&project, words);
    nvcc_call_free(&call);
    return status;
}
