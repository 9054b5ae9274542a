/* compile.c: runs nvcc once, for both the PTX and the host object: names in anonymous namespaces
 * only agree within one run. With a virtual architecture it leaves out its own ptxas. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "toolchain/steps.h"

#define ASSEMBLER_INPUTS "assembler.d"
/* The front end's numbers for a missing return statement, and for one without its value. That of
 * CUDA 12.0 misses the first, so the host compiler is told too. */
#define FORGOTTEN_RETURN_IS_AN_ERROR "--diag-error", "940,117", "-Xcompiler", "-Werror=return-type"
/* nvcc includes <cmath> in every file, and from C++17 that brings Bessel functions and the like.
 * Reading them is a third of the compile. Their header's guard keeps them out. */
#define WITHOUT_SPECIAL_FUNCTIONS "-D_GLIBCXX_BITS_SPECFUN_H"

/* Host code calls the stand-in before each access, and lists its variables: see its accesses.c. */
#define GCC_HOOKS                                                                   \
    "-fsanitize=kernel-address,--param=asan-instrumentation-with-call-threshold=0," \
    "--param=asan-globals=1,--param=asan-stack=0"
#define CLANG_HOOKS                                                                 \
    "-fsanitize=kernel-address,-mllvm,-asan-instrumentation-with-call-threshold=0," \
    "-mllvm,-asan-stack=0"

const char *compile_hooks(bool is_clang)
{
    return is_clang ? CLANG_HOOKS : GCC_HOOKS;
}

bool compile_is_audited(const Workspace *workspace)
{
    return workspace_is_lab(workspace) && !sandbox_hides_public_files(workspace->sandbox) &&
           text_starts_with(workspace->toolkit.host_version, "gcc");
}

static Words nvcc_command(const Workspace *workspace, Recipe recipe)
{
    Words command = {0};
    WORDS_ADD(&command, workspace->toolkit.nvcc, "-ccbin", workspace->toolkit.host_compiler,
              "-std=c++17", "-lineinfo", "--keep");
    /* Line tables only. With DWARF 5, some versions of addr2line name the wrong file. */
    WORDS_ADD(&command, "-Xcompiler", "-gdwarf-4,-g1");
    words_addf(&command, "-arch=compute_%d", architecture_number(recipe.architecture));
    if (!workspace->runs_at_full_speed)
        WORDS_ADD(&command, "-Xcompiler",
                  compile_hooks(!text_starts_with(workspace->toolkit.host_version, "gcc")));
    if (recipe.is_lean)
        WORDS_ADD(&command, WITHOUT_SPECIAL_FUNCTIONS);
    if (workspace_is_lab(workspace))
        WORDS_ADD(&command, "-include", workspace->header_name, FORGOTTEN_RETURN_IS_AN_ERROR);
    else
        WORDS_ADD(&command, "--extended-lambda", "--expt-relaxed-constexpr");
    /* The workspace is searched too, so that a header can include the lab's. */
    WORDS_ADD(&command, "-Xcompiler", ("-iquote," OWN_HEADERS ",-iquote,."));
    if (compile_is_audited(workspace))
        WORDS_ADD(&command, "-Xcompiler", "-H,-Xassembler,--MD=" ASSEMBLER_INPUTS);
    WORDS_ADD(&command, "-c", workspace->source_name, "-o", OBJECT_FILE);
    return command;
}

ToolOutcome compile_source(Workspace *workspace, Recipe recipe)
{
    Words command = nvcc_command(workspace, recipe);
    ToolOutcome outcome = workspace_run(workspace, &command);
    text_free(&workspace->ptx);

    /* Also after a failure: nvcc has ptxas check inline assembly, and its errors name PTX lines. */
    const char *name = workspace->source_name;
    char *ptx_name = text_format("%.*s.ptx", (int)(strlen(name) - strlen(".cu")), name);
    Error error;
    if (!sandbox_read(workspace->sandbox, ptx_name, &workspace->ptx, &error) &&
        outcome.end == TOOL_SUCCEEDED) {
        text_free(&outcome.output);
        outcome = step_failure(&error);
    }
    free(ptx_name);
    return outcome;
}

static bool is_outside(const Workspace *workspace, const char *name)
{
    return (name[0] == '/' || strstr(name, "..")) && !sandbox_grants(workspace->sandbox, name);
}

/* -H prints each header as it is opened, after a dot for each level. */
static char *header_outside(const Workspace *workspace, const Text *output)
{
    Words lines = {0};
    char *found = NULL;
    for (size_t at = 0; at < output->length; at += strlen(output->data + at) + 1)
        words_split(&lines, output->data + at, "\n"); /* a NUL must not hide what follows it */
    for (size_t i = 0; !found && i < lines.count; i++) {
        const char *after_dots = lines.items[i] + strspn(lines.items[i], ".");
        if (after_dots > lines.items[i] && *after_dots == ' ' &&
            is_outside(workspace, after_dots + 1))
            found = memory_string(after_dots + 1);
    }
    words_free(&lines);
    return found;
}

/* --MD lists what .incbin and .include read, as a rule for make. */
static char *assembler_input_outside(const Workspace *workspace)
{
    Text rule = {0};
    Words names = {0};
    Error ignored; /* there is no list if the assembler failed, and then no object either */
    sandbox_read(workspace->sandbox, ASSEMBLER_INPUTS, &rule, &ignored);
    words_split(&names, text_string(&rule), " \n");
    char *found = NULL;
    for (size_t i = 0; !found && i < names.count; i++)
        if (is_outside(workspace, names.items[i]))
            found = memory_string(names.items[i]);
    words_free(&names);
    text_free(&rule);
    return found;
}

char *compile_forbidden_read(const Workspace *workspace, const ToolOutcome *outcome)
{
    if (!compile_is_audited(workspace))
        return NULL;
    char *found = header_outside(workspace, &outcome->output);
    if (!found && outcome->is_cut)
        found = memory_string("more files than can be listed");
    return found ? found : assembler_input_outside(workspace);
}
