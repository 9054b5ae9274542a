/* disassemble.c: has nvdisasm list a program's machine code. No score depends on it. */
#include <stdlib.h>
#include <string.h>

#include "toolchain/steps.h"

#define SCORED_CUBIN "scored+.cubin"

/* About 60,000 instructions, which nvdisasm lists in a few seconds. */
enum { MOST_CUBIN_BYTES = 3 << 20 };

static void take_listing(Tool *tool, Text *out, Error *gap)
{
    ToolOutcome outcome = tool_finish(tool);
    if (outcome.end == TOOL_SUCCEEDED && !outcome.is_cut) {
        *out = outcome.output;
        return;
    }
    Text said = {0};
    const char *output = text_string(&outcome.output);
    text_add_printable(&said, output, strcspn(output, "\n"));
    if (outcome.is_cut || outcome.end == TOOL_OUT_OF_TIME)
        error_format(gap, "the program is too large to list");
    else
        error_format(gap, "nvdisasm, which has to match nvcc's major version, failed: \"%.140s\"",
                     text_string(&said));
    text_free(&said);
    text_free(&outcome.output);
}

static void *disassemble(void *context)
{
    Disassembly *disassembly = context;
    const Program *program = disassembly->program;
    const Workspace *workspace = program->workspace;
    const char *nvdisasm = workspace->toolkit.disassembler;
    Error *gap = &disassembly->gap;
    if (!sandbox_write(workspace->sandbox, SCORED_CUBIN, &program->assembly.cubin, gap))
        return NULL;
    Words live = {0}, lines = {0};
    WORDS_ADD(&live, nvdisasm, "--print-code", "--print-life-ranges", "--life-range-mode", "count",
              SCORED_CUBIN);
    Tool *counting = workspace_start(workspace, &live);
    WORDS_ADD(&lines, nvdisasm, "--print-code", "--print-line-info-ptx", SCORED_CUBIN);
    take_listing(workspace_start(workspace, &lines), &disassembly->with_lines, gap);
    take_listing(counting, &disassembly->with_live_registers, gap);
    return NULL;
}

void disassembly_start(Disassembly *disassembly, const Program *program)
{
    const Workspace *workspace = program->workspace;
    const char *chosen = getenv("NVDISASM");
    *disassembly = (Disassembly){.program = program, .ptx = text_string(&workspace->ptx)};
    if (!workspace->toolkit.disassembler[0] && chosen && *chosen)
        error_format(&disassembly->gap, "NVDISASM is set to %s, which names no program", chosen);
    else if (!workspace->toolkit.disassembler[0])
        error_format(&disassembly->gap, "nvdisasm was not found. `make setup` installs it");
    else if (program->assembly.cubin.length > MOST_CUBIN_BYTES)
        error_format(&disassembly->gap, "the program is too large to list");
    else if (pthread_create(&disassembly->thread, NULL, disassemble, disassembly) == 0)
        disassembly->is_running = true;
    else
        disassemble(disassembly);
}

void disassembly_wait(Disassembly *disassembly)
{
    if (disassembly->is_running)
        pthread_join(disassembly->thread, NULL);
    disassembly->is_running = false;
}

void disassembly_free(Disassembly *disassembly)
{
    disassembly_wait(disassembly);
    text_free(&disassembly->with_lines);
    text_free(&disassembly->with_live_registers);
}
