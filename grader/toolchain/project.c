/* project.c: the runs of the real nvcc for a project. They are made in the user's folder and
 * environment, with the user's flags, so that these mean what they always do. */
#include "toolchain/project.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "toolchain/probe.h"
#include "toolchain/steps.h"
#include "toolchain/units.h"

enum { MOST_JOBS = 8 };

/* One input. A source is compiled to `object`; anything else is its own. */
typedef struct {
    const char *path;
    InputKind kind;
    char *object;
    BuildStatus status;
    Text said;
    Error error;
} Input;

typedef struct {
    const Project *project;
    const Workspace *workspace;
    Input *inputs;
    size_t count;
} Build;

static void add_all(Words *command, const Words *words)
{
    words_add_list(command, (const char *const *)words->items);
}

/* The call has the two variables' flags already, and nvcc must not add them again. */
static void forget_flag_variables(void)
{
    unsetenv("NVCC_PREPEND_FLAGS");
    unsetenv("NVCC_APPEND_FLAGS");
}

static const char *host_compiler(const Project *project)
{
    const char *chosen = project->call->host_compiler;
    return chosen ? chosen : project->toolkit->host_compiler;
}

static Words nvcc_command(const Project *project)
{
    Words command = {0};
    WORDS_ADD(&command, project->toolkit->nvcc, "-ccbin", host_compiler(project));
    words_addf(&command, "--generate-code=arch=compute_%s,code=sm_%s", project->target.name,
               project->target.name);
    return command;
}

static BuildStatus run_nvcc(Words *command, Text *said)
{
    bool succeeded = probe_run((const char *const *)command->items, said);
    words_free(command);
    return succeeded ? BUILD_OK : BUILD_REJECTED;
}

void project_hand_over(const Project *project, char *const *words, Error *error)
{
    const NvccCall *call = project->call;
    Words command = {0};
    if (call->goal == GOAL_PREPROCESS) {
        forget_flag_variables();
        command = nvcc_command(project);
        add_all(&command, &call->flags);
        add_all(&command, &call->compile_flags);
        add_all(&command, &call->inputs);
        WORDS_ADD(&command, call->is_relocatable ? "-rdc=true" : "-rdc=false");
        if (call->output)
            WORDS_ADD(&command, "-o", call->output);
        if (call->output_folder)
            WORDS_ADD(&command, "-odir", call->output_folder);
    } else {
        WORDS_ADD(&command, project->toolkit->nvcc);
        if (!call->host_compiler)
            WORDS_ADD(&command, "-ccbin", host_compiler(project));
        words_add_list(&command, (const char *const *)words);
    }
    execv(command.items[0], command.items);
    error_format(error, "cannot run %s: %s", command.items[0], strerror(errno));
    words_free(&command);
}

const char *project_output(const NvccCall *call)
{
    return call->output                     ? call->output
           : call->goal == GOAL_DEVICE_LINK ? "a_dlink.o"
           : call->goal == GOAL_LIBRARY     ? "a.a"
                                            : "a.out";
}

/* The name that nvcc gives to what it makes of a source. */
static char *made_of(const char *source, const char *folder, const char *suffix)
{
    const char *name = file_base_name(source), *dot = strrchr(name, '.');
    return text_format("%s%s%.*s%s", folder ? folder : "", folder ? "/" : "",
                       (int)(dot ? (size_t)(dot - name) : strlen(name)), name, suffix);
}

static Words compile_command(const Project *project, const Input *input, const char *keep_folder)
{
    const NvccCall *call = project->call;
    Words command = nvcc_command(project);
    if (!call->has_host_debug)
        WORDS_ADD(&command, "-Xcompiler", "-g1");
    if (!call->has_device_debug)
        WORDS_ADD(&command, "-lineinfo");
    add_all(&command, &call->flags);
    add_all(&command, &call->compile_flags);
    /* A call's line is found from the stack, so an optimised caller has to stay on it. */
    WORDS_ADD(&command, "-Xcompiler", "-gdwarf-4,-fno-optimize-sibling-calls");
    if (!project->runs_at_full_speed)
        WORDS_ADD(&command, "-Xcompiler",
                  compile_hooks(strstr(file_base_name(host_compiler(project)), "clang")));
    WORDS_ADD(&command, "--keep", "--keep-dir", keep_folder, call->is_relocatable ? "-dc" : "-c",
              input->path, "-o", input->object);
    return command;
}

static bool embed_source(const Project *project, const Workspace *workspace, const char *folder,
                         const Text *ptx, Input *input)
{
    const NvccCall *call = project->call;
    char *source = file_absolute(input->path), *object = file_absolute(input->object), limit[16];
    Text ptxas_flags = {0};
    text_add(&ptxas_flags, call->has_device_debug ? "-g " : "");
    for (size_t i = 0; i < call->ptxas_flags.count; i++)
        text_addf(&ptxas_flags, "%s ", call->ptxas_flags.items[i]);
    TEXT_SET(limit, "%d", call->register_limit);
    Unit unit = {.source = source,
                 .nvcc = project->toolkit->nvcc,
                 .target = project->target.name,
                 .ptxas_flags = text_string(&ptxas_flags),
                 .register_limit = limit,
                 .is_relocatable = call->is_relocatable ? "yes" : "",
                 .ptx = text_string(ptx)};
    bool done = unit_embed(workspace, folder, object, unit, object, &input->error);
    if (!done) /* or make would take it for finished */
        unlink(object);
    text_free(&ptxas_flags);
    free(source);
    free(object);
    return done;
}

static void compile_input(void *context, size_t index)
{
    const Build *build = context;
    const NvccCall *call = build->project->call;
    Input *input = &build->inputs[index];
    if (input->kind == INPUT_LINKED) {
        input->object = memory_string(input->path);
        return;
    }
    char folder[32];
    TEXT_SET(folder, "input-%zu", index);
    char *scratch = sandbox_path(build->workspace->sandbox, folder);
    const char *kept = !call->keeps ? scratch : call->keep_folder ? call->keep_folder : ".";
    input->object = call->goal != GOAL_OBJECTS ? made_of(input->path, scratch, ".o")
                    : call->output             ? memory_string(call->output)
                                               : made_of(input->path, call->output_folder, ".o");
    input->status = BUILD_NOT_GRADED;
    if (file_make_folders(scratch, &input->error)) {
        Words command = compile_command(build->project, input, kept);
        input->status = run_nvcc(&command, &input->said);
    }
    Text ptx = {0};
    char *ptx_path = made_of(input->path, kept, ".ptx");
    if (input->status == BUILD_OK &&
        !((input->kind != INPUT_CUDA || file_read(ptx_path, MEBIBYTES(256), &ptx, &input->error)) &&
          embed_source(build->project, build->workspace, folder, &ptx, input)))
        input->status = BUILD_NOT_GRADED;
    text_free(&ptx);
    free(ptx_path);
    free(scratch);
}

/* An object with no code of the user's, for a link of objects that other compilers made. It also
 * serves as the result of -dlink, since device code is linked when the program starts. */
static bool make_bare_object(const Build *build, const char *output, Error *error)
{
    const Project *project = build->project;
    char *path = file_absolute(output);
    Unit unit = {.source = "",
                 .nvcc = project->toolkit->nvcc,
                 .target = project->target.name,
                 .ptxas_flags = "",
                 .register_limit = "",
                 .is_relocatable = "",
                 .ptx = ""};
    bool done = unit_embed(build->workspace, "bare", NULL, unit, path, error);
    free(path);
    return done;
}

static BuildStatus join(const Build *build, const char *output, const Words *extra, Text *said)
{
    Words command = nvcc_command(build->project);
    WORDS_ADD(&command, "--no-device-link", "--cudart=none", "--cudadevrt=none", "-o", output);
    add_all(&command, extra);
    for (size_t i = 0; i < build->count; i++)
        WORDS_ADD(&command, build->inputs[i].object);
    add_all(&command, &build->project->call->flags);
    return run_nvcc(&command, said);
}

/* Only the linker knows which of NVIDIA's names are still open once it has searched every library.
 */
static bool write_missing_stubs(const Build *build, const char *said, const char *path)
{
    static const char phrase[] = "undefined reference to ";
    Words names = {0};
    Text stubs = {0};
    for (const char *at = said; (at = strstr(at, phrase));) {
        at += strlen(phrase);
        at += *at != '\0'; /* its quote */
        char *name = memory_copy(at, strcspn(at, "'\n"));
        if (link_is_nvidias(name) && !words_contain(&names, name) &&
            link_is_declared_by_toolkit(build->workspace, name)) {
            WORDS_ADD(&names, name);
            link_add_stub(&stubs, name);
        }
        free(name);
    }
    Error ignored; /* the linker's complaint then stands */
    bool has_some = names.count && file_write(path, stubs.data, stubs.length, &ignored);
    words_free(&names);
    text_free(&stubs);
    return has_some;
}

/* So that a missing __device__ function fails the link, as it does with nvcc. */
static BuildStatus check_device_code(const Build *build, const char *output, Text *said)
{
    char *executable = file_absolute(output);
    Units units;
    Text ptx = {0};
    Error error;
    bool is_whole = units_read(build->workspace, executable, &units, &error) &&
                    units_link(build->workspace, &units, &ptx, &error);
    if (!is_whole) {
        text_addf(said, "labcheck nvcc: error: %s\n", error.message);
        unlink(executable);
    }
    text_free(&ptx);
    units_free(&units);
    free(executable);
    return is_whole ? BUILD_OK : BUILD_REJECTED;
}

static BuildStatus link_executable(const Build *build, const char *output, Text *said, Error *error)
{
    const Sandbox *sandbox = build->workspace->sandbox;
    char *bare = sandbox_path(sandbox, "bare.o"), *stubs = sandbox_path(sandbox, "stubs.c");
    bool has_source = false;
    for (size_t i = 0; i < build->count; i++)
        has_source |= build->inputs[i].kind != INPUT_LINKED;
    Words extra = {0};
    Text first = {0};
    WORDS_ADD(&extra, "-lpthread", "-ldl", has_source ? NULL : bare);
    link_add_library_folders(build->workspace, &extra);
    BuildStatus status = has_source || make_bare_object(build, bare, error)
                             ? join(build, output, &extra, &first)
                             : BUILD_NOT_GRADED;
    if (status == BUILD_REJECTED && write_missing_stubs(build, text_string(&first), stubs)) {
        WORDS_ADD(&extra, stubs);
        status = join(build, output, &extra, said);
    } else {
        text_add(said, text_string(&first));
    }
    text_free(&first);
    words_free(&extra);
    free(stubs);
    free(bare);
    return status == BUILD_OK ? check_device_code(build, output, said) : status;
}

static BuildStatus finish(const Build *build, const char *output, Text *said, Error *error)
{
    switch (build->project->call->goal) {
    case GOAL_PROGRAM: return link_executable(build, output, said, error);
    case GOAL_LIBRARY: return join(build, output, &(Words){(char *[]){"-lib", NULL}, 1}, said);
    case GOAL_DEVICE_LINK:
        return make_bare_object(build, output, error) ? BUILD_OK : BUILD_NOT_GRADED;
    default: return BUILD_OK;
    }
}

BuildStatus project_make_in(const Project *project, const Workspace *workspace, const char *output,
                            Text *said, Error *error)
{
    const Words *paths = &project->call->inputs;
    Build build = {project, workspace, memory_zeroed(paths->count + 1, sizeof(Input)),
                   paths->count};
    for (size_t i = 0; i < build.count; i++)
        build.inputs[i] = (Input){.path = paths->items[i],
                                  .kind = nvcc_input_kind(project->call, paths->items[i])};
    forget_flag_variables();
    int cores = parallel_cores();
    parallel_for(build.count, cores < MOST_JOBS ? cores : MOST_JOBS, compile_input, &build);

    BuildStatus status = BUILD_OK;
    for (const Input *input = build.inputs; input < build.inputs + build.count; input++) {
        text_add(said, text_string(&input->said));
        if (status == BUILD_OK && (status = input->status) != BUILD_OK)
            *error = input->error;
    }
    if (status == BUILD_OK)
        status = finish(&build, output, said, error);
    for (size_t i = 0; i < build.count; i++) {
        free(build.inputs[i].object);
        text_free(&build.inputs[i].said);
    }
    free(build.inputs);
    return status;
}

BuildStatus project_make(const Project *project, Text *said, Error *error)
{
    Workspace *workspace = workspace_open(project->toolkit, CONFINE_NOTHING, error);
    BuildStatus status = BUILD_NOT_GRADED;
    if (workspace && link_copy_runtime(workspace, error))
        status = project_make_in(project, workspace, project_output(project->call), said, error);
    workspace_close(workspace);
    return status;
}
