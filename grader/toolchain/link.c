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

#define STANDIN "libstandin.a"
#define PROPERTIES_SOURCE "standin_properties.c"
#define STUBS_SOURCE "standin_stubs.c"
#define ENTRY_OBJECT "entry.o"
#define WRAPPED_FUNCTIONS                                                                       \
    ("-Wl,--wrap=main,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp,--wrap=fread,--" \
     "wrap=fwrite")

typedef struct {
    Words needed, defined;
} Symbols;

bool link_copy_runtime(const Workspace *workspace, Error *error)
{
    static const char *const names[] = {STANDIN, PROPERTIES_SOURCE, ENTRY_HEADER};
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

static bool is_nvidias(const char *name)
{
    static const char *const prefixes[] = {
        "__cuda", "cuda",  "cu",   "cublas", "cufft", "curand", "cusolver", "cusparse", "cutensor",
        "cudnn",  "cupti", "nccl", "npp",    "nppi",  "npps",   "nvml",     "nvrtc",    "nvtx",
    };
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_')
            return false;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(name, prefixes[i]) &&
            isupper((unsigned char)name[strlen(prefixes[i])]))
            return true;
    return false;
}

/* Reads nm's lines of "name type ...", and keeps the names that matter here. */
static Symbols read_symbols(const char *listing)
{
    Symbols symbols = {0};
    Words lines = {0};
    words_split(&lines, listing, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *name = lines.items[i], *space = strchr(name, ' ');
        if (!space)
            continue;
        *space = '\0';
        Words *list = space[1] == 'U' || space[1] == 'w' ? &symbols.needed : &symbols.defined;
        if ((is_nvidias(name) || strcmp(name, "main") == 0) && !words_contain(list, name))
            WORDS_ADD(list, name);
    }
    words_free(&lines);
    return symbols;
}

/* Adds the C files that supply what is missing. */
static bool add_missing(const Workspace *workspace, const Symbols *symbols, Words *command,
                        Error *error)
{
    Text stubs = {0};
    for (size_t i = 0; i < symbols->needed.count; i++) {
        const char *name = symbols->needed.items[i];
        if (words_contain(&symbols->defined, name) || !is_nvidias(name))
            continue;
        if (strcmp(name, workspace->toolkit.major < 13 ? "cudaGetDeviceProperties_v2"
                                                       : "cudaGetDeviceProperties") == 0)
            WORDS_ADD(command, "-x", "c", PROPERTIES_SOURCE);
        else
            text_addf(&stubs,
                      "int standin_unsupported(const char *);\n"
                      "int %s(void) { return standin_unsupported(\"%s\"); }\n",
                      name, name);
    }
    if (stubs.length)
        WORDS_ADD(command, "-x", "c", STUBS_SOURCE);
    bool done = !stubs.length || sandbox_write(workspace->sandbox, STUBS_SOURCE, &stubs, error);
    text_free(&stubs);
    return done;
}

/* The program runs with an empty environment, so it has to know where its libstdc++ is. */
static void add_library_folders(const Workspace *workspace, Words *command)
{
    char *prefix = file_folder_of(workspace->toolkit.host_compiler, 2);
    if (strcmp(prefix, "/usr") != 0) {
        WORDS_ADD(command, "-Xlinker");
        words_addf(command, "-rpath=%s/lib64:%s/lib", prefix, prefix);
    }
    free(prefix);
}

static ToolOutcome run_linker(const Workspace *workspace, const Symbols *symbols)
{
    if (!workspace_is_lab(workspace) && !words_contain(&symbols->defined, "main")) {
        ToolOutcome outcome = {.end = TOOL_FAILED};
        text_addf(&outcome.output, "%s:0: error: the program has no main function\n",
                  workspace->source_name);
        return outcome;
    }
    Words command = host_command(workspace);
    WORDS_ADD(&command, "-no-pie", "-pthread", WRAPPED_FUNCTIONS, "-o", EXECUTABLE_FILE,
              OBJECT_FILE);
    if (workspace_is_lab(workspace))
        WORDS_ADD(&command, ENTRY_OBJECT);
    Error error;
    if (!add_missing(workspace, symbols, &command, &error)) {
        words_free(&command);
        return step_failure(&error);
    }
    WORDS_ADD(&command, "-x", "none", STANDIN, "-Wl,--as-needed", "-lstdc++", "-lm", "-ldl");
    add_library_folders(workspace, &command);
    return workspace_run(workspace, &command);
}

ToolOutcome link_program(Workspace *workspace)
{
    if (workspace->is_only_read)
        return (ToolOutcome){.end = TOOL_SUCCEEDED};
    Words command = workspace_binutil(workspace, "nm");
    WORDS_ADD(&command, "--portability", "--extern-only", STANDIN, OBJECT_FILE);
    ToolOutcome listing = workspace_run(workspace, &command);
    if (listing.end != TOOL_SUCCEEDED)
        return listing;
    Symbols symbols = read_symbols(text_string(&listing.output));
    for (size_t i = 0; i < symbols.needed.count; i++)
        workspace->creates_streams |= text_starts_with(symbols.needed.items[i], "cudaStreamCreate");
    ToolOutcome outcome = run_linker(workspace, &symbols);
    words_free(&symbols.needed);
    words_free(&symbols.defined);
    text_free(&listing.output);
    return outcome;
}
