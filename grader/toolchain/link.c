/* link.c: links the host object with the stand-in for libcudart.
 *
 * A function of NVIDIA's that the stand-in lacks is our gap, not the file's mistake. It gets a
 * stub that reports it as unsupported, if and when it is called. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/memory.h"
#include "toolchain/steps.h"

#define STUBS_SOURCE "standin_stubs.c"
#define ENTRY_OBJECT "entry.o"

bool link_copy_runtime(const Workspace *workspace, Error *error)
{
    static const char *const names[] = {STANDIN_LIBRARY, PROPERTIES_SOURCE, ENTRY_HEADER};
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(names); i++) {
        char *path = home_library(file_base_name(names[i]));
        Text contents = {0};
        done = file_read(path, MEBIBYTES(64), &contents, error) &&
               sandbox_write(workspace->sandbox, names[i], &contents, error);
        text_free(&contents);
        free(path);
    }
    return done;
}

static Words host_command(const Workspace *workspace)
{
    Words command = {0};
    WORDS_ADD(&command, workspace->toolkit.host_compiler, "-I", workspace->toolkit.include);
    return command;
}

Tool *link_start_entry(const Workspace *workspace)
{
    Words command = host_command(workspace);
    WORDS_ADD(&command, "-iquote", ".", "-x", "c", "-c", ENTRY_SOURCE, "-o", ENTRY_OBJECT);
    return workspace_start(workspace, &command);
}

static bool has_prefix(const char *name, const char *const *prefixes)
{
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_')
            return false;
    for (; *prefixes; prefixes++)
        if (text_starts_with(name, *prefixes) && isupper((unsigned char)name[strlen(*prefixes)]))
            return true;
    return false;
}

bool link_is_of_library(const char *name)
{
    return has_prefix(name, (const char *[]){"cublas", "cufft", "curand", "cusolver", "cusparse",
                                             "cutensor", "cudnn", "cupti", "nccl", "npp", "nppi",
                                             "npps", "nvml", "nvrtc", "nvtx", NULL});
}

bool link_is_nvidias(const char *name)
{
    return link_is_of_library(name) ||
           has_prefix(name, (const char *[]){"__cuda", "cuda", "cu", NULL});
}

/* A project's own function may be called cudaBlur, and leaving it out is the project's mistake. */
bool link_is_declared_by_toolkit(const Workspace *workspace, const char *name)
{
    static const char *const headers[] = {"cuda.h", "cuda_runtime_api.h", "cuda_gl_interop.h"};
    bool is_declared = link_is_of_library(name) || text_starts_with(name, "__cuda");
    char *call = text_format(" %.*s(", (int)strcspn(name, "_"), name); /* without its "_v2" */
    for (size_t i = 0; !is_declared && i < COUNT_OF(headers); i++) {
        char *path = text_format("%s/%s", workspace->toolkit.include, headers[i]);
        Text header = {0};
        Error ignored;
        file_read(path, MEBIBYTES(16), &header, &ignored);
        is_declared = strstr(text_string(&header), call) != NULL;
        text_free(&header);
        free(path);
    }
    free(call);
    return is_declared;
}

const char *link_properties_name(const Workspace *workspace)
{
    return workspace->toolkit.major < 13 ? "cudaGetDeviceProperties_v2" : "cudaGetDeviceProperties";
}

/* NVTX only marks ranges for a profiler, and does nothing without one. */
void link_add_stub(Text *source, const char *name)
{
    if (text_starts_with(name, "nvtx"))
        text_addf(source, "long %s(void) { return 0; }\n", name);
    else
        text_addf(source,
                  "int standin_unsupported(const char *);\n"
                  "int %s(void) { return standin_unsupported(\"%s\"); }\n",
                  name, name);
}

/* Adds the C files that supply what is missing. */
static bool add_missing(const Workspace *workspace, Symbols *symbols, Words *command, Error *error)
{
    Text stubs = {0};
    for (size_t i = 0; i < symbols->needed.count; i++) {
        const char *name = symbols->needed.items[i];
        if (!link_is_nvidias(name) || words_contain(&symbols->defined, name))
            continue;
        WORDS_ADD(&symbols->defined, name);
        if (strcmp(name, link_properties_name(workspace)) == 0)
            WORDS_ADD(command, "-x", "c", PROPERTIES_SOURCE);
        else
            link_add_stub(&stubs, name);
    }
    if (stubs.length)
        WORDS_ADD(command, "-x", "c", STUBS_SOURCE);
    bool done = !stubs.length || sandbox_write(workspace->sandbox, STUBS_SOURCE, &stubs, error);
    text_free(&stubs);
    return done;
}

/* The program runs with an empty environment, so it has to know where its libstdc++ is. */
void link_add_library_folders(const Workspace *workspace, Words *command)
{
    char *prefix = file_folder_of(workspace->toolkit.host_compiler, 2);
    if (strcmp(prefix, "/usr") != 0) {
        WORDS_ADD(command, "-Xlinker");
        words_addf(command, "-rpath=%s/lib64:%s/lib", prefix, prefix);
    }
    free(prefix);
}

static ToolOutcome run_linker(const Workspace *workspace, Symbols *symbols)
{
    if (!workspace_is_lab(workspace) && !words_contain(&symbols->defined, "main")) {
        ToolOutcome outcome = {.end = TOOL_FAILED};
        text_addf(&outcome.output, "%s:0: error: the program has no main function\n",
                  workspace->source_name);
        return outcome;
    }
    Words command = host_command(workspace);
    WORDS_ADD(&command, "-no-pie", "-pthread", ("-Wl,--wrap=main," WRAP_BLOCK_FUNCTIONS), "-o",
              EXECUTABLE_FILE, OBJECT_FILE);
    if (workspace_is_lab(workspace))
        WORDS_ADD(&command, ENTRY_OBJECT);
    Error error;
    if (!add_missing(workspace, symbols, &command, &error)) {
        words_free(&command);
        return step_failure(&error);
    }
    WORDS_ADD(&command, "-x", "none", STANDIN_LIBRARY, "-Wl,--as-needed", "-lstdc++", "-lm",
              "-ldl");
    link_add_library_folders(workspace, &command);
    return workspace_run(workspace, &command);
}

ToolOutcome link_program(Workspace *workspace)
{
    if (workspace->is_only_read)
        return (ToolOutcome){.end = TOOL_SUCCEEDED};
    ToolOutcome listing;
    Symbols symbols =
        symbols_list(workspace, (const char *[]){STANDIN_LIBRARY, OBJECT_FILE, NULL}, &listing);
    if (listing.end != TOOL_SUCCEEDED)
        return listing;
    for (size_t i = 0; i < symbols.needed.count; i++)
        workspace->creates_streams |=
            text_starts_with(symbols.needed.items[i], "cudaStreamCreate") ||
            text_starts_with(symbols.needed.items[i], "cudaGraph");
    ToolOutcome outcome = run_linker(workspace, &symbols);
    symbols_free(&symbols);
    text_free(&listing.output);
    return outcome;
}
