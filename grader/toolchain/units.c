#include "toolchain/units.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/home.h"
#include "base/memory.h"
#include "ptx/link.h"
#include "toolchain/steps.h"

/* It takes no memory in the running program, and neither strip nor --gc-sections removes it. */
#define SECTION ".labcheck.units"
#define REGISTER_FILE "__cudaRegisterFatBinary"
#define REGISTER_RELOCATABLE_FILE "__cudaRegisterLinkedBinary"

enum { UNIT_STRINGS = sizeof(Unit) / sizeof(char *) };

static bool run_step(const Workspace *workspace, Words *command, Error *error)
{
    char *tool = memory_string(file_base_name(command->items[0]));
    ToolOutcome outcome = workspace_run(workspace, command);
    if (outcome.end != TOOL_SUCCEEDED)
        error_format(error, "%s failed: %s", tool, text_string(&outcome.output));
    text_free(&outcome.output);
    free(tool);
    return outcome.end == TOOL_SUCCEEDED;
}

static char *standin_hash(const Workspace *workspace)
{
    Text library = {0};
    Error ignored;
    sandbox_read(workspace->sandbox, STANDIN_LIBRARY, &library, &ignored);
    uint64_t hash = hash_bytes(HASH_START, library.data, library.length);
    text_free(&library);
    return text_format("%016" PRIx64, hash);
}

/* Were one of its functions left to the real runtime, that would come into the program whole, and
 * its strong symbols would win. A toolkit without the library has none to be linked. */
static Symbols runtime_symbols(const Workspace *workspace)
{
    static const char *const folders[] = {"../lib", "../lib64", "../lib/" MACHINE "-linux-gnu"};
    Symbols symbols = {0};
    for (size_t i = 0; !symbols.defined.count && i < COUNT_OF(folders); i++) {
        char *path =
            text_format("%s/%s/libcudart_static.a", workspace->toolkit.include, folders[i]);
        if (file_exists(path))
            symbols = symbols_list(workspace, (const char *[]){path, NULL}, NULL);
        free(path);
    }
    return symbols;
}

typedef struct {
    const Workspace *workspace;
    const char *folder, *host_object;
    Text glue;     /* C source */
    Text weakened; /* a name a line */
    Text record;
    uint64_t id;
} Embedding;

static void add_stub(Embedding *embedding, const char *name)
{
    link_add_stub(&embedding->glue, name);
    text_addf(&embedding->weakened, "%s\n", name);
}

/* nvcc's code registers a file's kernels under the handle that these give: the unit's id. */
static void add_registration(Embedding *embedding, const Symbols *own)
{
    char *labcheck = home_program("labcheck");
    text_add(&embedding->glue, "__attribute__((weak)) const char standin_labcheck[] = \"");
    for (const char *at = labcheck; *at; at++)
        text_addf(&embedding->glue, "\\%03o", (unsigned char)*at);
    text_addf(&embedding->glue,
              "\";\n#define ID (void *)%#" PRIx64 "\n"
              "void *__wrap_" REGISTER_FILE "(void) { return ID; }\n",
              embedding->id);
    for (size_t i = 0; i < own->needed.count; i++)
        if (text_starts_with(own->needed.items[i], REGISTER_RELOCATABLE_FILE))
            text_addf(&embedding->glue, "void %s(void (*list)(void *)) { list(ID); }\n",
                      own->needed.items[i]);
    free(labcheck);
}

/* A linker takes from a library only the objects that something asks for, and it sees no device
 * code. So each shared name of that code gets a twin among the host's symbols. */
static void add_device_names(Embedding *embedding, const char *ptx)
{
    Words offered = {0}, needed = {0};
    ptx_list_shared_names(ptx, &offered, &needed);
    for (size_t i = 0; i < offered.count; i++)
        text_addf(&embedding->glue, "__asm__(\".weak %s.device; %s.device = 0\");\n",
                  offered.items[i], offered.items[i]);
    for (size_t i = 0; i < needed.count; i++)
        text_addf(&embedding->glue, "__asm__(\".globl %s.device\");\n", needed.items[i]);
    words_free(&offered);
    words_free(&needed);
}

/* A name such as cudaBlur or cuAdd may be the project's own, in a library that is linked later. */
static void add_stubs(Embedding *embedding, const Symbols *own)
{
    const Workspace *workspace = embedding->workspace;
    Symbols standin = symbols_list(workspace, (const char *[]){STANDIN_LIBRARY, NULL}, NULL);
    Symbols runtime = runtime_symbols(workspace);
    WORDS_ADD(&standin.defined, link_properties_name(workspace));
    for (size_t i = 0; i < standin.defined.count; i++)
        text_addf(&embedding->weakened, "%s\n", standin.defined.items[i]);
    for (size_t i = 0; i < runtime.defined.count; i++) {
        const char *name = runtime.defined.items[i];
        if (link_is_nvidias(name) && !words_contain(&standin.defined, name) &&
            !words_contain(&own->defined, name)) {
            add_stub(embedding, name);
            WORDS_ADD(&standin.defined, name);
        }
    }
    for (size_t i = 0; i < own->needed.count; i++)
        if (link_is_of_library(own->needed.items[i]))
            add_stub(embedding, own->needed.items[i]);
    symbols_free(&standin);
    symbols_free(&runtime);
}

static void write_record(Embedding *embedding, Unit unit, const Symbols *own)
{
    char id[24], *standin = standin_hash(embedding->workspace);
    embedding->id = hash_bytes(hash_bytes(HASH_START, unit.source, strlen(unit.source)), unit.ptx,
                               strlen(unit.ptx));
    TEXT_SET(id, "%" PRIx64, embedding->id);
    unit.standin = standin;
    unit.id = id;
    unit.has_main = words_contain(&own->defined, "main") ? "yes" : "";
    const char *strings[UNIT_STRINGS];
    memcpy(strings, &unit, sizeof unit);
    for (size_t i = 0; i < UNIT_STRINGS; i++)
        text_add_bytes(&embedding->record, strings[i], strlen(strings[i]) + 1);
    free(standin);
}

static bool write_file(const Embedding *embedding, const char *name, const Text *text, Error *error)
{
    char *path = text_format("%s/%s", embedding->folder, name);
    bool done = sandbox_write(embedding->workspace->sandbox, path, text, error);
    free(path);
    return done;
}

static bool join_objects(const Embedding *embedding, Error *error)
{
    const Toolkit *toolkit = &embedding->workspace->toolkit;
    Words command = {0};
    WORDS_ADD(&command, toolkit->host_compiler, "-r", "-nostdlib", "-fPIC", "-I", toolkit->include,
              ("-Wl,--wrap=" REGISTER_FILE "," WRAP_BLOCK_FUNCTIONS), "-o");
    words_addf(&command, "%s/joined.o", embedding->folder);
    if (embedding->host_object)
        WORDS_ADD(&command, embedding->host_object);
    WORDS_ADD(&command, "-x", "c", PROPERTIES_SOURCE, "-x", "c");
    words_addf(&command, "%s/glue.c", embedding->folder);
    WORDS_ADD(&command, "-x", "none", "-Wl,--whole-archive", STANDIN_LIBRARY,
              "-Wl,--no-whole-archive");
    return run_step(embedding->workspace, &command, error);
}

static bool finish_object(const Embedding *embedding, const char *output, Error *error)
{
    Words command = workspace_binutil(embedding->workspace, "objcopy");
    WORDS_ADD(&command, ("--localize-symbol=__wrap_" REGISTER_FILE));
    words_addf(&command, "--weaken-symbols=%s/weakened", embedding->folder);
    words_addf(&command, "--add-section=" SECTION "=%s/record", embedding->folder);
    words_addf(&command, "%s/joined.o", embedding->folder);
    WORDS_ADD(&command, output);
    return run_step(embedding->workspace, &command, error);
}

bool unit_embed(const Workspace *workspace, const char *folder, const char *host_object, Unit unit,
                const char *output, Error *error)
{
    Embedding embedding = {workspace, folder, .host_object = host_object};
    Symbols own = host_object ? symbols_list(workspace, (const char *[]){host_object, NULL}, NULL)
                              : (Symbols){0};
    write_record(&embedding, unit, &own);
    add_registration(&embedding, &own);
    add_stubs(&embedding, &own);
    if (*unit.is_relocatable)
        add_device_names(&embedding, unit.ptx);
    bool done = write_file(&embedding, "glue.c", &embedding.glue, error) &&
                write_file(&embedding, "weakened", &embedding.weakened, error) &&
                write_file(&embedding, "record", &embedding.record, error) &&
                join_objects(&embedding, error) && finish_object(&embedding, output, error);
    symbols_free(&own);
    text_free(&embedding.glue);
    text_free(&embedding.weakened);
    text_free(&embedding.record);
    return done;
}

bool units_read(const Workspace *workspace, const char *executable, Units *units, Error *error)
{
    *units = (Units){0};
    Words command = workspace_binutil(workspace, "objcopy");
    WORDS_ADD(&command, ("--dump-section=" SECTION "=units"), executable, "copy");
    if (!run_step(workspace, &command, error))
        return false;
    if (!sandbox_read(workspace->sandbox, "units", &units->stored, error))
        return FAIL(error, "%s was not built by `labcheck nvcc`", executable);

    char *standin = standin_hash(workspace);
    const char *at = text_string(&units->stored), *end = at + units->stored.length;
    bool is_ours = at < end;
    while (is_ours && at < end) {
        const char *strings[UNIT_STRINGS] = {0};
        for (size_t i = 0; i < UNIT_STRINGS && at < end; i++, at += strlen(at) + 1)
            strings[i] = at;
        is_ours = strings[UNIT_STRINGS - 1] && strcmp(strings[0], standin) == 0;
        if (is_ours)
            memcpy(APPEND(units->items, units->count), strings, sizeof strings);
    }
    free(standin);
    return is_ours || FAIL(error,
                           "another version of labcheck built %s, or an object in it. Remove the "
                           "objects, and build it again",
                           file_base_name(executable));
}

bool units_link(const Workspace *workspace, const Units *units, Text *ptx, Error *error)
{
    PtxUnit *parts = memory_zeroed(units->count + 1, sizeof *parts);
    for (size_t i = 0; i < units->count; i++) {
        const Unit *unit = &units->items[i];
        parts[i] = (PtxUnit){unit->ptx, file_base_name(unit->source), strtoull(unit->id, NULL, 16),
                             *unit->is_relocatable, atoi(unit->register_limit)};
    }
    bool is_linked = ptx_link(parts, units->count, ptx, error);
    free(parts);
    if (!is_linked) {
        Words message = {0};
        WORDS_ADD(&message, error->message);
        names_demangle(workspace, &message);
        error_format(error, "%s", message.items[0]);
        words_free(&message);
    }
    return is_linked;
}

void units_free(Units *units)
{
    text_free(&units->stored);
    free(units->items);
    *units = (Units){0};
}
