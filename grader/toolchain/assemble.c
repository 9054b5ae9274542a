/* assemble.c: runs ptxas by itself, so that no other tool's words get into its report. */
#include <stdlib.h>
#include <string.h>

#include "base/search_path.h"
#include "ptx/link.h"
#include "toolchain/readers.h"
#include "toolchain/steps.h"

#define FILE_NAME(name, job, extension) TEXT_SET(name, "%s." extension, (job)->stem)

const KernelResources *assembly_find(const Assembly *assembly, const char *symbol)
{
    for (size_t i = 0; i < assembly->kernel_count; i++)
        if (strcmp(assembly->kernels[i].symbol, symbol) == 0)
            return &assembly->kernels[i];
    return NULL;
}

void assembly_free(Assembly *assembly)
{
    for (size_t i = 0; i < assembly->kernel_count; i++)
        free(assembly->kernels[i].symbol);
    free(assembly->kernels);
    text_free(&assembly->cubin);
    *assembly = (Assembly){0};
}

static Tool *start_ptxas(const AssemblyJob *job, bool with_warnings)
{
    const Workspace *workspace = job->workspace;
    char *ptxas = search_path("ptxas", workspace->tool_folders);
    Words command = {0};
    WORDS_ADD(&command, ptxas ? ptxas : "ptxas", "-arch");
    free(ptxas);
    words_addf(&command, "%s%s", job->architecture, workspace->target_suffix);
    words_add_list(&command, (const char *const *)workspace->ptxas_flags.items);
    if (!words_contain(&workspace->ptxas_flags, "-g")) /* that includes it */
        WORDS_ADD(&command, "-lineinfo");
    WORDS_ADD(&command, "-v", "-o");
    words_addf(&command, "%s.cubin", job->stem);
    words_addf(&command, "%s.ptx", job->stem);
    if (job->register_limit > 0)
        words_addf(&command, "-maxrregcount=%d", job->register_limit);
    if (!with_warnings)
        WORDS_ADD(&command, "--disable-warnings");
    return workspace_start(workspace, &command);
}

AssemblyJob assemble_start(Workspace *workspace, const char *ptx, const char *architecture,
                           int register_limit)
{
    AssemblyJob job = {workspace, .register_limit = register_limit};
    char name[48];
    TEXT_SET(job.architecture, "%s", architecture);
    TEXT_SET(job.stem, "assembly+%u", atomic_fetch_add(&workspace->assembly_count, 1));
    FILE_NAME(name, &job, "ptx");
    Text adapted = {0};
    ptx_text_adapt(&adapted, ptx, architecture, register_limit > 0);
    if (sandbox_write(workspace->sandbox, name, &adapted, &job.error))
        job.tool = start_ptxas(&job, true);
    text_free(&adapted);
    return job;
}

static void name_kernels(const Workspace *workspace, Assembly *assembly)
{
    Words names = {0};
    for (size_t i = 0; i < assembly->kernel_count; i++) {
        WORDS_ADD(&names, assembly->kernels[i].symbol);
        ptx_strip_unit(names.items[i]);
    }
    names_demangle(workspace, &names);
    for (size_t i = 0; i < names.count; i++)
        TEXT_SET(assembly->kernels[i].name, "%s", names.items[i]);
    words_free(&names);
}

static bool read_report(const ToolOutcome *run, Assembly *assembly, Error *error)
{
    if (run->end != TOOL_SUCCEEDED || run->is_cut ||
        !ptxas_report_is_bare(text_string(&run->output)))
        return FAIL(error, "ptxas gave no clean report");
    return ptxas_report_read(text_string(&run->output), assembly, error);
}

static bool read_results(AssemblyJob *job, const ToolOutcome *first, Assembly *assembly)
{
    bool done;
    if (ptxas_report_is_bare(text_string(&first->output))) {
        done = read_report(first, assembly, &job->error);
    } else {
        ToolOutcome quiet = tool_finish(start_ptxas(job, false));
        done = read_report(&quiet, assembly, &job->error);
        text_free(&quiet.output);
    }
    char name[48];
    FILE_NAME(name, job, "cubin");
    return done && sandbox_read(job->workspace->sandbox, name, &assembly->cubin, &job->error);
}

/* The ptxas of CUDA 12.4 lets a kernel declare more shared memory than a block may have. Its run
 * is made to fail as those of other releases do, so that the lab's limit holds with any toolkit. */
static void refuse_large_shared_arrays(const Assembly *assembly, ToolOutcome *outcome)
{
    for (size_t i = 0; i < assembly->kernel_count; i++) {
        const KernelResources *kernel = &assembly->kernels[i];
        if (kernel->shared_bytes <= ARCHITECTURE_SHARED_BYTES)
            continue;
        outcome->end = TOOL_FAILED;
        text_addf(&outcome->output,
                  "ptxas error   : Entry function '%s' uses too much shared data (%#x bytes, %#x "
                  "max)\n",
                  kernel->symbol, kernel->shared_bytes, ARCHITECTURE_SHARED_BYTES);
    }
}

ToolOutcome assemble_finish(AssemblyJob *job, Assembly *assembly)
{
    *assembly = (Assembly){0};
    if (!job->tool)
        return step_failure(&job->error);
    ToolOutcome outcome = tool_finish(job->tool);
    if (outcome.end != TOOL_SUCCEEDED)
        return outcome;
    if (read_results(job, &outcome, assembly)) {
        refuse_large_shared_arrays(assembly, &outcome);
        if (outcome.end == TOOL_SUCCEEDED)
            name_kernels(job->workspace, assembly);
        else
            assembly_free(assembly);
        return outcome;
    }
    assembly_free(assembly);
    text_free(&outcome.output);
    return step_failure(&job->error);
}

void assemble_annotate_module(Program *program)
{
    if (!program->module)
        return;
    ptx_read_shared_shapes(program->module, text_string(&program->source));
    cubin_note_shared_accesses(&program->assembly.cubin, program->module);
}

bool program_assemble(const Program *program, const char *architecture, int register_limit,
                      Assembly *assembly, Error *error)
{
    Workspace *workspace = program->workspace;
    AssemblyJob job =
        assemble_start(workspace, text_string(&workspace->ptx), architecture, register_limit);
    ToolOutcome outcome = assemble_finish(&job, assembly);
    if (outcome.end != TOOL_SUCCEEDED) {
        Text said = {0};
        const char *output = text_string(&outcome.output);
        output += strspn(output, "\n");
        text_add_printable(&said, output, strcspn(output, "\n"));
        error_format(error, "CUDA %s cannot assemble the kernels for %s: %s",
                     workspace->toolkit.version, architecture,
                     outcome.end == TOOL_OUT_OF_TIME ? "it takes too long" : text_string(&said));
        text_free(&said);
    }
    text_free(&outcome.output);
    return outcome.end == TOOL_SUCCEEDED;
}
