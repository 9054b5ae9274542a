/* nvcc takes nine tenths of the time. The lab's entry is compiled beside it, and ptxas runs beside
 * the linker. */
#include "toolchain/pipeline.h"

#include <stdlib.h>

#include "base/memory.h"
#include "toolchain/steps.h"

/* Takes the outcome over. */
static void record(BuildTry *attempt, const Workspace *workspace, Step step, ToolOutcome outcome)
{
    if (!attempt->failed) {
        Diagnostics own = diagnostics_read(text_string(&outcome.output), workspace->source_name);
        for (size_t i = 0; i < own.count; i++)
            if (outcome.end != TOOL_SUCCEEDED || own.items[i].level == DIAGNOSTIC_WARNING)
                *APPEND(attempt->diagnostics.items, attempt->diagnostics.count) = own.items[i];
        if (outcome.end != TOOL_SUCCEEDED) {
            attempt->failed = true;
            attempt->step = step;
            attempt->blame = step == STEP_ENTRY ? BLAME_MACHINE : blame_failure(&outcome, &own);
            attempt->outcome = outcome;
            outcome.output = (Text){0};
        }
        free(own.items);
    }
    text_free(&outcome.output);
}

static void compile(BuildTry *attempt, Workspace *workspace, Recipe recipe)
{
    Tool *entry = workspace_is_lab(workspace) ? link_start_entry(workspace) : NULL;
    ToolOutcome outcome = compile_source(workspace, recipe);
    attempt->forbidden_read = compile_forbidden_read(workspace, &outcome);
    attempt->failed = attempt->forbidden_read != NULL;
    record(attempt, workspace, STEP_COMPILE, outcome);
    if (entry)
        record(attempt, workspace, STEP_ENTRY, tool_finish(entry));
}

BuildTry pipeline_run(Program *program, Recipe recipe)
{
    Workspace *workspace = program->workspace;
    ptx_free(program->module);
    program->module = NULL;
    assembly_free(&program->assembly);

    BuildTry attempt = {0};
    compile(&attempt, workspace, recipe);
    if (attempt.failed)
        return attempt;

    const char *ptx = text_string(&workspace->ptx);
    AssemblyJob job = assemble_start(workspace, ptx, recipe.architecture->name, 0);
    ToolOutcome linked = link_program(workspace);
    program->module =
        ptx_parse(ptx, workspace->ptx.length, workspace->source_name, &attempt.ptx_error);
    record(&attempt, workspace, STEP_ASSEMBLE, assemble_finish(&job, &program->assembly));
    assemble_annotate_module(program);
    record(&attempt, workspace, STEP_LINK, linked);
    return attempt;
}

void attempt_free(BuildTry *attempt)
{
    text_free(&attempt->outcome.output);
    free(attempt->diagnostics.items);
    free(attempt->forbidden_read);
}
