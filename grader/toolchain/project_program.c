/* project_program.c: makes a Program of a project's executable, from the units that it holds. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "toolchain/messages.h"
#include "toolchain/project.h"
#include "toolchain/source.h"
#include "toolchain/steps.h"
#include "toolchain/units.h"

static bool open_workspace(const Toolkit *toolkit, Program *program, Error *error)
{
    *program = (Program){.sandbox = "none"};
    program->workspace = workspace_open(toolkit, CONFINE_NOTHING, error);
    if (!program->workspace)
        return false;
    program->box = program->workspace->sandbox;
    return link_copy_runtime(program->workspace, error);
}

static Words system_folders(const Toolkit *toolkit)
{
    Words folders = {0};
    char *prefix = file_folder_of(toolkit->host_compiler, 2);
    WORDS_ADD(&folders, toolkit->include, "/usr/include", "/usr/lib", "/usr/local/include");
    words_addf(&folders, "%s/include", prefix);
    words_addf(&folders, "%s/lib", prefix);
    words_addf(&folders, "%s/" CONDA_TRIPLE, prefix);
    free(prefix);
    return folders;
}

/* Positions are counted from this file, and every other one of the project is like its header. */
static bool take_as_main(Program *program, const char *path, Error *error)
{
    Words folders = system_folders(&program->workspace->toolkit);
    program->main_path = file_absolute(path);
    position_set_project(program->main_path, &folders);
    words_free(&folders);
    TEXT_SET(program->workspace->source_name, "%s", file_base_name(path));
    source_load_header(path, MEBIBYTES(64), &program->source);
    return own_headers_link(program, program->main_path, error);
}

static const char *main_source(const Units *units, const char *executable)
{
    const Unit *best = NULL;
    for (const Unit *unit = units->items; unit < units->items + units->count; unit++)
        if (*unit->has_main || (!best && *unit->ptx))
            best = unit;
    return best ? best->source : executable;
}

static const Unit *newest_unit(const Units *units)
{
    const Unit *newest = units->items;
    for (const Unit *unit = units->items; unit < units->items + units->count; unit++) {
        int ahead = atoi(unit->target) - atoi(newest->target);
        if (*unit->ptx && (!*newest->ptx || ahead > 0 ||
                           (ahead == 0 && strlen(unit->target) > strlen(newest->target))))
            newest = unit;
    }
    return newest;
}

static bool is_newer(const char *path, const char *than)
{
    struct stat first, second;
    return stat(path, &first) == 0 && stat(than, &second) == 0 && first.st_mtime > second.st_mtime;
}

/* One run of ptxas assembles all files, so it can only have flags that all of them ask for. */
static void take_flags(Program *program, const Units *units, Words *remarks)
{
    const char *flags = newest_unit(units)->ptxas_flags;
    bool agree = true;
    for (const Unit *unit = units->items; unit < units->items + units->count; unit++) {
        agree &= !*unit->ptx || strcmp(unit->ptxas_flags, flags) == 0;
        program->has_register_flag |= atoi(unit->register_limit) > 0;
        if (is_newer(unit->source, program->executable))
            words_addf(remarks, "%s has changed since the program was built", unit->source);
    }
    if (text_starts_with(flags, "-g "))
        WORDS_ADD(remarks, "with -G the kernels are not optimised, so their counts, local memory "
                           "and times are not those of a normal build");
    if (agree)
        words_split(&program->workspace->ptxas_flags, flags, " ");
    else
        WORDS_ADD(remarks, "the files differ in -G or -Xptxas, so the registers and machine code "
                           "that are shown are those without these flags");
}

static bool choose_architecture(Program *program, const Units *units, const Architecture *chosen,
                                Error *error)
{
    const char *target = newest_unit(units)->target;
    char name[24];
    TEXT_SET(name, "sm_%d", atoi(target));
    const Architecture *built = architecture_find(name);
    if (!built)
        return FAIL(error, "labcheck cannot simulate the architecture sm_%s", target);
    if (chosen && architecture_number(chosen) < atoi(target))
        return FAIL(error,
                    "the program was built for sm_%s, so it cannot run on %s. Build it with "
                    "-arch=%s",
                    target, chosen->name, chosen->name);
    program->architecture = chosen ? chosen : built;
    if (program->architecture == built)
        TEXT_SET(program->workspace->target_suffix, "%s", target + strspn(target, "0123456789"));
    return true;
}

static bool load(Program *program, const Units *units, const Architecture *architecture,
                 Words *remarks, Error *error)
{
    Workspace *workspace = program->workspace;
    /* Objects that other compilers made may create streams, and the units cannot tell. */
    program->creates_streams = true;
    program->toolkit_major = workspace->toolkit.major;
    take_flags(program, units, remarks);
    if (!choose_architecture(program, units, architecture, error) ||
        !take_as_main(program, main_source(units, program->executable), error) ||
        !units_link(workspace, units, &workspace->ptx, error) ||
        !program_assemble(program, program->architecture->name, 0, &program->assembly, error))
        return false;
    program->module =
        ptx_parse(workspace->ptx.data, workspace->ptx.length, workspace->source_name, error);
    assemble_annotate_module(program);
    return program->module != NULL;
}

/* PTX from a later release than ptxas's own cannot be assembled. */
static bool open_with_own_toolkit(const char *executable, Toolkit *toolkit, Program *program,
                                  Units *units, Error *error)
{
    if (!open_workspace(toolkit, program, error) ||
        !units_read(program->workspace, executable, units, error))
        return false;
    const char *nvcc = newest_unit(units)->nvcc;
    if (strcmp(nvcc, toolkit->nvcc) == 0 || access(nvcc, X_OK) != 0)
        return true;
    program_free(program);
    return toolkit_open(nvcc, toolkit, error) && open_workspace(toolkit, program, error);
}

bool program_load(const char *executable, const Architecture *architecture, Toolkit *toolkit,
                  Program *program, Words *remarks, Error *error)
{
    *program = (Program){0};
    Units units = {0};
    char *path = file_absolute(executable);
    bool is_open = open_with_own_toolkit(path, toolkit, program, &units, error);
    program->executable = path;
    bool is_loaded = is_open && load(program, &units, architecture, remarks, error);
    units_free(&units);
    return is_loaded;
}

/* nvcc reads the files where they lie, and its messages about these would not name the cause. */
static bool is_plain_text(const NvccCall *call, FindingList *findings)
{
    size_t before = findings->count;
    for (size_t i = 0; i < call->inputs.count; i++) {
        const char *path = call->inputs.items[i];
        Text text = {0};
        Error ignored;
        if (nvcc_input_kind(call, path) != INPUT_LINKED &&
            file_read(path, MEBIBYTES(64), &text, &ignored) &&
            strlen(text_string(&text)) < text.length)
            TEXT_SET(findings_add(findings, FINDING_COMPILE_ERROR, 0,
                                  "%s is saved as UTF-16, or is not text.", path)
                         ->hint,
                     "nvcc needs UTF-8. Can your editor save it so?");
        text_free(&text);
    }
    return findings->count == before;
}

static void add_messages(const Program *program, const Text *said, bool has_failed,
                         FindingList *findings)
{
    Diagnostics diagnostics = diagnostics_read(text_string(said), program->workspace->source_name);
    if (!has_failed)
        messages_add_warnings(program, &diagnostics, findings);
    else if (diagnostics_first_error(&diagnostics))
        messages_add_errors(program, &diagnostics, findings);
    else
        findings_add(findings, FINDING_COMPILE_ERROR, 0, "%s", text_string(said));
    free(diagnostics.items);
}

BuildStatus program_build_project(const Project *project, Program *program, FindingList *findings,
                                  Words *remarks, Error *error)
{
    if (!open_workspace(project->toolkit, program, error))
        return BUILD_NOT_GRADED;
    program->architecture = project->target.architecture;
    if (!is_plain_text(project->call, findings))
        return BUILD_REJECTED;
    Text said = {0};
    Units units = {0};
    program->executable = sandbox_path(program->box, EXECUTABLE_FILE);
    BuildStatus status =
        project_make_in(project, program->workspace, program->executable, &said, error);
    if (status == BUILD_REJECTED && !take_as_main(program, project->call->inputs.items[0], error))
        status = BUILD_NOT_GRADED;
    if (status == BUILD_OK &&
        !(units_read(program->workspace, program->executable, &units, error) &&
          load(program, &units, project->runs_on, remarks, error)))
        status = BUILD_NOT_GRADED;
    if (status != BUILD_NOT_GRADED)
        add_messages(program, &said, status == BUILD_REJECTED, findings);
    units_free(&units);
    text_free(&said);
    return status;
}
