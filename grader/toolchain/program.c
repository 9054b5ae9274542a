#include "toolchain/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

#include "base/file.h"
#include "toolchain/messages.h"
#include "toolchain/pipeline.h"
#include "toolchain/readers.h"
#include "toolchain/source.h"
#include "toolchain/steps.h"

/* With less room than this, a compiler may have cut a file short without saying so. */
#define LEAST_ROOM_BYTES MEBIBYTES(8)

static const char *const step_names[] = {
    [STEP_COMPILE] = "nvcc",
    [STEP_ASSEMBLE] = "ptxas",
    [STEP_LINK] = "the linker",
    [STEP_ENTRY] = "compiling the calls of the lab's entries",
};

static bool copy_lab_files(Workspace *workspace, const BuildRequest *request, Error *error)
{
    TEXT_SET(workspace->header_name, "%s", file_base_name(request->header_path));
    Text entry = {0};
    text_add(&entry, request->entry_source);
    bool done = sandbox_copy_in(workspace->sandbox, request->header_path, error) &&
                sandbox_write(workspace->sandbox, ENTRY_SOURCE, &entry, error);
    text_free(&entry);
    return done;
}

static bool prepare(const Toolkit *toolkit, const BuildRequest *request, Program *program,
                    Error *error)
{
    Confinement confinement = !request->header_path      ? CONFINE_NOTHING
                              : request->require_sandbox ? CONFINE_OR_REFUSE
                                                         : CONFINE_IF_POSSIBLE;
    Workspace *workspace = program->workspace = workspace_open(toolkit, confinement, error);
    if (!workspace)
        return false;
    program->box = workspace->sandbox;
    workspace->runs_at_full_speed = request->runs_at_full_speed;
    workspace->is_only_read = request->is_only_read;
    TEXT_SET(program->sandbox, "%s", sandbox_name(program->box));
    source_safe_name(request->path, workspace->source_name, sizeof workspace->source_name);
    return sandbox_write(program->box, workspace->source_name, &program->source, error) &&
           link_copy_runtime(workspace, error) &&
           (request->header_path ? copy_lab_files(workspace, request, error)
                                 : own_headers_link(program, request->path, error));
}

static bool has_room(const Program *program, Error *error)
{
    const char *folder = sandbox_folder(program->box);
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_blocks == 0 ||
        (uint64_t)disk.f_bavail * disk.f_frsize >= LEAST_ROOM_BYTES)
        return true;
    return FAIL(error,
                "the disk that holds %.*s is full. Make room, or set TMPDIR to another folder",
                (int)(file_base_name(folder) - folder - 1), folder);
}

static void explain(const BuildTry *attempt, const char *circumstance, Error *error)
{
    Text reason = {0};
    blame_add_reason(&reason, &attempt->outcome);
    error_format(error, "%s failed%s: %s", step_names[attempt->step], circumstance, reason.data);
    text_free(&reason);
}

/* Builds a file with nothing in it to get wrong, in place of the student's. */
static bool tools_work(const Program *program, const Architecture *architecture, Error *error)
{
    Workspace *workspace = program->workspace;
    Text ptx = workspace->ptx, source = {0};
    workspace->ptx = (Text){0};
    text_add(&source, "__global__ void kernel() {}\nint main() { kernel<<<1, 1>>>(); }\n");
    bool work = sandbox_write(program->box, workspace->source_name, &source, error);
    if (work) {
        Program trial = {.workspace = workspace};
        BuildTry attempt = pipeline_run(&trial, (Recipe){architecture, false});
        work = !attempt.failed;
        if (!work)
            explain(&attempt, " even on an empty program (`labcheck doctor` shows the set-up)",
                    error);
        attempt_free(&attempt);
        ptx_free(trial.module);
        assembly_free(&trial.assembly);
    }
    text_free(&source);
    text_free(&workspace->ptx);
    workspace->ptx = ptx;
    return work;
}

static void add_limit(const Program *program, Blame blame, FindingList *findings)
{
    const Limits *limits = &program->workspace->limits;
    Finding *finding =
        blame == BLAME_TIME
            ? findings_add(findings, FINDING_TIMEOUT, 0,
                           "The compiler was still busy after %d seconds.", limits->cpu_s)
        : blame == BLAME_MEMORY
            ? findings_add(findings, FINDING_RESOURCE_LIMIT, 0,
                           "Compiling the file takes more than %zu MB of memory.",
                           limits->memory_bytes >> 20)
            : findings_add(findings, FINDING_RESOURCE_LIMIT, 0,
                           "Compiling the file makes more than %zu MB of output.",
                           limits->file_bytes >> 20);
    TEXT_SET(finding->hint,
             "Does a macro, a template, an unrolled loop or an initialised array grow very large?");
}

static BuildStatus judge_failure(const Program *program, const BuildTry *attempt,
                                 const Architecture *architecture, FindingList *findings,
                                 Error *error)
{
    if (attempt->forbidden_read) {
        Finding *finding =
            findings_add(findings, FINDING_COMPILE_ERROR, 0, "The file makes the compiler read %s.",
                         attempt->forbidden_read);
        TEXT_SET(finding->hint, HINT_INCLUDES);
        return BUILD_REJECTED;
    }
    if (!has_room(program, error))
        return BUILD_NOT_GRADED;
    if (attempt->blame == BLAME_MACHINE) {
        explain(attempt, "", error);
        return BUILD_NOT_GRADED;
    }
    if (attempt->blame != BLAME_SOURCE && !tools_work(program, architecture, error))
        return BUILD_NOT_GRADED;
    if (attempt->blame == BLAME_SOURCE || attempt->blame == BLAME_ELSEWHERE) {
        if (attempt->step == STEP_COMPILE)
            lookalikes_report(&program->source, findings);
        messages_add_errors(program, &attempt->diagnostics, findings);
    } else {
        add_limit(program, attempt->blame, findings);
    }
    return BUILD_REJECTED;
}

static BuildStatus judge_success(Program *program, const BuildTry *attempt, FindingList *findings,
                                 Error *error)
{
    messages_add_warnings(program, &attempt->diagnostics, findings);
    if (!program->module) {
        error_format(error, "the grader cannot read the PTX that ptxas accepts: %s",
                     attempt->ptx_error.message);
        findings_add(findings, FINDING_UNSUPPORTED, 0, "The file's PTX cannot be read: %s",
                     attempt->ptx_error.message);
        return BUILD_NOT_GRADED;
    }
    program->toolkit_major = program->workspace->toolkit.major;
    program->creates_streams = program->workspace->creates_streams;
    program->executable = sandbox_path(program->box, EXECUTABLE_FILE);
    return BUILD_OK;
}

/* The host's assembler gets the same input from every recipe. */
static bool has_compile_error(const BuildTry *attempt)
{
    const Diagnostic *first = diagnostics_first_error(&attempt->diagnostics);
    return attempt->failed && !attempt->forbidden_read && attempt->step == STEP_COMPILE &&
           attempt->blame <= BLAME_ELSEWHERE && first && !first->is_assemblers;
}

/* The file may rely on what the lean recipe leaves out. Any error can be a sign of that, so the
 * last attempt's errors are the true ones. */
static BuildTry try_recipes(Program *program, const Architecture *architecture)
{
    BuildTry attempt = pipeline_run(program, (Recipe){architecture, true});
    if (has_compile_error(&attempt)) {
        attempt_free(&attempt);
        attempt = pipeline_run(program, (Recipe){architecture, false});
    }
    return attempt;
}

BuildStatus program_build(const Toolkit *toolkit, const BuildRequest *request, Program *program,
                          FindingList *findings, Error *error)
{
    *program = (Program){.architecture = request->architecture, .sandbox = "none"};
    BuildStatus status = source_load(request->path, &program->source, findings, error);
    if (status != BUILD_OK)
        return status;
    if (!prepare(toolkit, request, program, error) || !has_room(program, error))
        return BUILD_NOT_GRADED;
    if (request->header_path &&
        (status = own_headers_copy(program, request->path, findings, error)) != BUILD_OK)
        return status;

    const Architecture *architecture = request->architecture;
    BuildTry attempt = try_recipes(program, architecture);
    status = attempt.failed ? judge_failure(program, &attempt, architecture, findings, error)
                            : judge_success(program, &attempt, findings, error);
    attempt_free(&attempt);
    return status;
}

Headers program_take_headers(Program *program)
{
    if (program->workspace && !workspace_is_lab(program->workspace))
        own_headers_collect(program);
    Headers headers = program->headers;
    program->headers = (Headers){0};
    return headers;
}

void program_free(Program *program)
{
    text_free(&program->source);
    headers_free(&program->headers);
    ptx_free(program->module);
    assembly_free(&program->assembly);
    free(program->executable);
    free(program->main_path);
    workspace_close(program->workspace);
    *program = (Program){0};
}
