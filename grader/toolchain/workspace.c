#include "toolchain/workspace.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/search_path.h"

/* A lab file needs about a second. One whose own main uses Thrust and CUB comes near ten. */
static const Limits lab_limits = {
    .cpu_s = 20,
    .sleep_s = 10,
    .memory_bytes = MEBIBYTES(1024),
    .file_bytes = MEBIBYTES(64),
    .kept_output_bytes = MEBIBYTES(4),
    .output_bytes = MEBIBYTES(256),
};

static const Limits own_program_limits = {
    .cpu_s = 600,
    .sleep_s = 60,
    .memory_bytes = MEBIBYTES(8192),
    .file_bytes = MEBIBYTES(256),
    .kept_output_bytes = MEBIBYTES(64),
    .output_bytes = MEBIBYTES(256),
};

/* A prefix may be /usr/local, a conda environment or a home folder, with anything in it. Only the
 * parts that compilers consist of are granted. */
static void grant_prefix_of(Words *readable, const char *program)
{
    static const char *const parts[] = {
        "bin",
        "include",
        "lib",
        "lib64",
        "libexec",
        "nvvm",
        "targets",
        CONDA_TRIPLE,
        MACHINE "-linux-gnu",
        MACHINE "-pc-linux-gnu",
    };
    char *folder = file_folder_of(program, 1), *prefix = file_folder_of(program, 2);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        words_addf(readable, "%s/%s", prefix, parts[i]);
    if (!text_ends_with(folder, "/bin"))
        WORDS_ADD(readable, program);
    free(prefix);
    free(folder);
}

/* On clusters, a compiler from a module finds its own libraries this way. */
static void pass_library_folders(Workspace *workspace, Words *readable)
{
    const char *setting = getenv("LD_LIBRARY_PATH");
    Words folders = {0};
    Text kept = {0};
    words_split(&folders, setting ? setting : "", ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = folders.items[i];
        if (folder[0] == '/' &&
            (text_ends_with(folder, "/lib") || text_ends_with(folder, "/lib64"))) {
            WORDS_ADD(readable, folder);
            text_addf(&kept, "%s%s", kept.length ? ":" : "", folder);
        }
    }
    if (kept.length)
        words_addf(&workspace->environment, "LD_LIBRARY_PATH=%s", kept.data);
    text_free(&kept);
    words_free(&folders);
}

static void add_tool(Text *folders, Words *readable, const char *program)
{
    char *real = program ? realpath(program, NULL) : NULL;
    if (!real)
        return;
    char *folder = file_folder_of(real, 1);
    text_addf(folders, "%s:", folder);
    grant_prefix_of(readable, real);
    free(folder);
    free(real);
}

Workspace *workspace_open(const Toolkit *toolkit, Confinement confinement, Error *error)
{
    Workspace *workspace = memory_zeroed(1, sizeof *workspace);
    workspace->toolkit = *toolkit;
    workspace->limits = confinement == CONFINE_NOTHING ? own_program_limits : lab_limits;

    Words readable = {0};
    Text folders = {0};
    char *assembler = search_path("as", NULL);
    WORDS_ADD(&readable, "/etc/nvcc.profile"); /* where Debian keeps it */
    add_tool(&folders, &readable, toolkit->nvcc);
    add_tool(&folders, &readable, toolkit->host_compiler);
    add_tool(&folders, &readable, assembler);
    if (toolkit->disassembler[0])
        WORDS_ADD(&readable, toolkit->disassembler);
    text_add(&folders, "/usr/bin:/bin");
    workspace->tool_folders = text_take(&folders);
    words_addf(&workspace->environment, "PATH=%s", workspace->tool_folders);
    WORDS_ADD(&workspace->environment, "TMPDIR=.");
    pass_library_folders(workspace, &readable);

    workspace->sandbox = sandbox_open(confinement, (const char *const *)readable.items, error);
    words_free(&readable);
    free(assembler);
    if (workspace->sandbox)
        return workspace;
    workspace_close(workspace);
    return NULL;
}

void workspace_close(Workspace *workspace)
{
    if (!workspace)
        return;
    sandbox_close(workspace->sandbox);
    words_free(&workspace->environment);
    text_free(&workspace->ptx);
    words_free(&workspace->ptxas_flags);
    free(workspace->tool_folders);
    free(workspace);
}

Words workspace_binutil(const Workspace *workspace, const char *name)
{
    char *in_conda = text_format(CONDA_TRIPLE "-%s", name);
    char *path = search_path(name, workspace->tool_folders);
    if (!path)
        path = search_path(in_conda, workspace->tool_folders);
    Words command = {0};
    WORDS_ADD(&command, path ? path : name);
    free(path);
    free(in_conda);
    return command;
}

Tool *workspace_start(const Workspace *workspace, Words *command)
{
    Tool *tool =
        tool_start(workspace->sandbox, command, &workspace->environment, &workspace->limits);
    words_free(command);
    return tool;
}

ToolOutcome workspace_run(const Workspace *workspace, Words *command)
{
    return tool_finish(workspace_start(workspace, command));
}
