#include "toolchain/nvcc_call.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/unicode.h"

enum { MOST_OPTION_FILES = 64 }; /* so that one which names itself comes to an end */

typedef enum {
    USE_PASS,
    USE_COMPILE, /* nvcc would complain of it in a link, or misread the objects by it */
    USE_REFUSE,
    USE_SHARED,
    USE_DEVICE_RUNTIME, /* which copy of NVIDIA's runtime to link: the stand-in replaces them all */
    USE_OBJECTS,
    USE_RELOCATABLE_OBJECTS,
    USE_LIBRARY,
    USE_DEVICE_LINK,
    USE_PREPROCESS,
    USE_OTHER_GOAL,
    USE_LINK,
    USE_RUN,
    USE_RUN_ARGUMENTS,
    USE_OUTPUT,
    USE_OUTPUT_FOLDER,
    USE_OPTION_FILE,
    USE_TARGETS,
    USE_LANGUAGE,
    USE_HOST_COMPILER,
    USE_LINKED_LIBRARY,
    USE_RELOCATABLE,
    USE_REGISTER_LIMIT,
    USE_PTXAS,
    USE_STANDARD,
    USE_HOST_DEBUG,
    USE_DEVICE_DEBUG,
    USE_KEEP,
    USE_KEEP_FOLDER,
} Use;

/* A name follows one dash or two. One that ends in "=" takes a value: after "=", as the next word,
 * or, if the name is one letter, straight after it. */
static const struct {
    Use use;
    const char *names;
} flags[] = {
    {USE_OBJECTS, "c compile dw device-w"},
    {USE_RELOCATABLE_OBJECTS, "dc device-c"},
    {USE_LIBRARY, "lib"},
    {USE_DEVICE_LINK, "dlink device-link"},
    {USE_PREPROCESS, "E preprocess M generate-dependencies MM generate-nonsystem-dependencies"},
    {USE_OTHER_GOAL, "ptx cubin fatbin cuda optix-ir ltoir V version h help dryrun clean "
                     "clean-targets code-ls list-gpu-code arch-ls list-gpu-arch "
                     "fdevice-syntax-only"},
    {USE_LINK, "link"},
    {USE_RUN, "run"},
    {USE_RUN_ARGUMENTS, "run-args="},
    {USE_OUTPUT, "o= output-file="},
    {USE_OUTPUT_FOLDER, "odir= output-directory="},
    {USE_OPTION_FILE, "optf= options-file="},
    {USE_TARGETS, "arch= gpu-architecture= code= gpu-code= gencode= generate-code="},
    {USE_LANGUAGE, "x="},
    {USE_HOST_COMPILER, "ccbin= compiler-bindir="},
    {USE_LINKED_LIBRARY, "l= library="},
    {USE_RELOCATABLE, "rdc= relocatable-device-code="},
    {USE_REGISTER_LIMIT, "maxrregcount="},
    {USE_PTXAS, "Xptxas= ptxas-options="},
    {USE_STANDARD, "std="},
    {USE_HOST_DEBUG, "g debug"},
    {USE_DEVICE_DEBUG, "G device-debug"},
    {USE_KEEP, "keep save-temps"},
    {USE_KEEP_FOLDER, "keep-dir="},
    {USE_DEVICE_RUNTIME, "cudart= cudadevrt= nodlink no-device-link"},
    {USE_COMPILE, "MD generate-dependencies-with-compile MMD MF= dependency-output= MP MT= "
                  "generate-nonsystem-dependencies-with-compile generate-dependency-targets "
                  "dependency-target-name= lineinfo generate-line-info res-usage resource-usage"},
    {USE_SHARED, "shared"},
    {USE_REFUSE, "dlto dlink-time-opt lto gen-opt-lto r relocatable-link Xnvlink= "
                 "nvlink-options= e= entries= ewp extensible-whole-program astoolspatch "
                 "compile-as-tools-patch sanitize= reloc-ptx relocatable-ptx"},
    {USE_PASS,
     "I= include-path= isystem= system-include= include= pre-include= D= define-macro= U= "
     "undefine-macro= L= library-path= O= optimize= m= machine= t= threads= Xcompiler= "
     "compiler-options= Xlinker= linker-options= Xarchive= archive-options= Xcudafe= Xfatbin= "
     "Xcicc= Werror= use_fast_math ftz= prec-div= prec-sqrt= fmad= default-stream= dopt= Ofc= "
     "Ofast-compile= extended-lambda expt-extended-lambda expt-relaxed-constexpr restrict w "
     "disable-warnings v verbose pg profile src-in-ptx source-in-ptx extra-device-vectorization "
     "Wreorder Wdefault-stream-launch Wmissing-launch-bounds Wext-lambda-captures-this "
     "Wno-deprecated-declarations Wno-deprecated-gpu-targets diag-error= diag-suppress= diag-warn= "
     "err-no display-error-number no-err-no no-display-error-number brief-diag= brief-diagnostics= "
     "forward-unknown-to-host-compiler forward-unknown-to-host-linker forward-unknown-opts "
     "allow-unsupported-compiler ftemplate-backtrace-limit= ftemplate-depth= noeh no-exceptions "
     "nohdinitlist no-host-device-initializer-list nohdmoveforward no-host-device-move-forward "
     "static-global-template-stub= device-entity-has-hidden-visibility= keep-device-functions "
     "split-compile= opt-info= optimization-info= time= objtemp objdir-as-tempdir arbin= "
     "archiver-binary= ldir= libdevice-directory= target-dir= target-directory= no-compress "
     "compress-mode= frandom-seed= jtd= jump-table-density= device-stack-protector= jobserver"},
};

typedef struct {
    Use use;
    int length;        /* in words; 0 if nvcc lists no such flag */
    const char *value; /* NULL if it takes none, or the words end before it */
    bool takes_value;
} Flag;

/* Where what follows the name starts, if the flag has that name. */
static const char *after_name(const char *flag, const char *name, size_t length, bool is_joined)
{
    bool takes_value = name[length - 1] == '=';
    length -= takes_value;
    if (strncmp(flag, name, length) != 0)
        return NULL;
    flag += length;
    /* -I./include, but not -mavx2 or -export-dynamic, which are for the host's tools. */
    bool is_whole = is_joined ? takes_value && length == 1 &&
                                    (strchr("IDULlOox", *name) || isdigit((unsigned char)*flag))
                              : !*flag || (takes_value && *flag == '=');
    return is_whole ? flag : NULL;
}

static Flag find_flag(int count, char *const *words, bool is_joined)
{
    const char *word = words[0] + 1 + (words[0][1] == '-' && !is_joined);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        for (const char *name = flags[i].names; *name; name += strspn(name, " ")) {
            size_t length = strcspn(name, " ");
            const char *rest = after_name(word, name, length, is_joined);
            name += length;
            if (!rest)
                continue;
            if (name[-1] != '=')
                return (Flag){.use = flags[i].use, .length = 1};
            if (*rest)
                return (Flag){flags[i].use, 1, rest + (*rest == '='), true};
            return (Flag){flags[i].use, count > 1 ? 2 : 1, count > 1 ? words[1] : NULL, true};
        }
    }
    return (Flag){0};
}

static Flag read_flag(int count, char *const *words)
{
    if (words[0][0] != '-')
        return (Flag){0};
    Flag flag = find_flag(count, words, false);
    return flag.length ? flag : find_flag(count, words, true);
}

int nvcc_flag_length(int count, char *const *words)
{
    return read_flag(count, words).length;
}

static void set(char **field, const char *value)
{
    free(*field);
    *field = memory_string(value);
}

/* From "sm_80", or "arch=compute_80,code=[sm_80,sm_86]". "native" and "all" name none. */
static bool read_targets(NvccCall *call, const char *value, Error *error)
{
    Words parts = {0};
    words_split(&parts, value, "=,[]\"\\");
    bool is_known = true;
    for (size_t i = 0; is_known && i < parts.count; i++) {
        const char *part = parts.items[i];
        if (text_starts_with(part, "sm_") || text_starts_with(part, "compute_"))
            WORDS_ADD(&call->targets, strchr(part, '_') + 1);
        else if (strcmp(part, "arch") != 0 && strcmp(part, "code") != 0 &&
                 strcmp(part, "native") != 0 && strcmp(part, "all") != 0 &&
                 strcmp(part, "all-major") != 0)
            is_known = FAIL(error, "labcheck cannot compile for the architecture '%s'", part);
    }
    words_free(&parts);
    return is_known;
}

/* The stand-in takes their place, and names the function if one of another library is called. */
static void read_libraries(NvccCall *call, const char *value)
{
    Words names = {0}, replaced = {0};
    words_split(&names, value, ",");
    words_split(&replaced,
                "cuda cudart cudadevrt culibos cublas cublasLt cufft cufftw curand cusolver "
                "cusparse cutensor cudnn cupti nccl nvrtc nvidia-ml nvToolsExt",
                " ");
    for (size_t i = 0; i < names.count; i++) {
        char *plain = memory_copy(names.items[i], strcspn(names.items[i], "_"));
        const char *rest = names.items[i] + strlen(plain);
        bool is_nvidias = words_contain(&replaced, plain) || text_starts_with(plain, "npp");
        if (!is_nvidias || (*rest && !text_starts_with(rest, "_static")))
            words_addf(&call->flags, "-l%s", names.items[i]);
        free(plain);
    }
    words_free(&names);
    words_free(&replaced);
}

static void read_ptxas_flags(NvccCall *call, const char *value)
{
    Words parts = {0};
    words_split(&parts, value, ", ");
    for (size_t i = 0; i < parts.count; i++) {
        Flag flag = read_flag((int)(parts.count - i), parts.items + i);
        const char *name = parts.items[i] + strspn(parts.items[i], "-");
        if (flag.use == USE_REGISTER_LIMIT && flag.value) {
            call->register_limit = atoi(flag.value);
            i += (size_t)flag.length - 1;
        } else if (strcmp(name, "v") != 0 && strcmp(name, "verbose") != 0 &&
                   !text_starts_with(name, "warn") && strcmp(name, "Werror") != 0) {
            WORDS_ADD(&call->ptxas_flags, parts.items[i]); /* the others only speak, and did so */
        }
    }
    words_free(&parts);
}

/* Notes what the flag says, and returns the list in which it goes on to nvcc, or NULL. */
static Words *take_flag(NvccCall *call, Flag flag)
{
    static const NvccGoal goals[USE_LINK + 1] = {
        [USE_OBJECTS] = GOAL_OBJECTS,       [USE_RELOCATABLE_OBJECTS] = GOAL_OBJECTS,
        [USE_LIBRARY] = GOAL_LIBRARY,       [USE_DEVICE_LINK] = GOAL_DEVICE_LINK,
        [USE_PREPROCESS] = GOAL_PREPROCESS, [USE_OTHER_GOAL] = GOAL_OTHER,
    };
    if (flag.use <= USE_LINK && goals[flag.use] > call->goal)
        call->goal = goals[flag.use];
    switch (flag.use) {
    case USE_RELOCATABLE_OBJECTS: call->is_relocatable = true; return NULL;
    case USE_RELOCATABLE: call->is_relocatable = strcmp(flag.value, "false") != 0; return NULL;
    case USE_RUN: call->runs = true; return NULL;
    case USE_RUN_ARGUMENTS: words_split(&call->run_arguments, flag.value, ", "); return NULL;
    case USE_OUTPUT: set(&call->output, flag.value); return NULL;
    case USE_OUTPUT_FOLDER: set(&call->output_folder, flag.value); return NULL;
    case USE_KEEP: call->keeps = true; return NULL;
    case USE_KEEP_FOLDER: set(&call->keep_folder, flag.value); return NULL;
    case USE_LINKED_LIBRARY: read_libraries(call, flag.value); return NULL;
    case USE_HOST_COMPILER: set(&call->host_compiler, flag.value); return NULL;
    case USE_LANGUAGE: set(&call->language, flag.value); return &call->compile_flags;
    case USE_REGISTER_LIMIT: call->register_limit = atoi(flag.value); return &call->compile_flags;
    case USE_PTXAS: read_ptxas_flags(call, flag.value); return &call->compile_flags;
    case USE_STANDARD: call->has_standard = true; return &call->compile_flags;
    case USE_DEVICE_DEBUG: call->has_device_debug = true; return &call->compile_flags;
    case USE_HOST_DEBUG: call->has_host_debug = true; return &call->flags;
    case USE_COMPILE:
    case USE_PREPROCESS: return &call->compile_flags;
    case USE_PASS: return &call->flags;
    default: return NULL;
    }
}

static bool read_option_file(const char *path, Words *words, Error *error)
{
    Text saved = {0}, text = {0};
    bool is_read = file_read(path, 1 << 24, &saved, error);
    unicode_normalise(&text, text_string(&saved), saved.length);
    text_free(&saved);
    words_split_quoted(words, text_string(&text));
    text_free(&text);
    return is_read;
}

/* Puts the words of the named files in the place of the flag that names them. */
static bool expand_option_files(Words *all, size_t at, Flag flag, Error *error)
{
    Words expanded = {0}, paths = {0};
    bool is_read = true;
    for (size_t i = 0; i < at; i++)
        WORDS_ADD(&expanded, all->items[i]);
    words_split(&paths, flag.value, ",");
    for (size_t i = 0; is_read && i < paths.count; i++)
        is_read = read_option_file(paths.items[i], &expanded, error);
    words_add_list(&expanded, (const char *const *)all->items + at + flag.length);
    words_free(&paths);
    words_free(all);
    *all = expanded;
    return is_read;
}

static bool read_words(NvccCall *call, Words *all, Error *error)
{
    int files_read = 0;
    char refused[64] = "";
    bool is_shared = false;
    for (size_t at = 0; at < all->count;) {
        const char *word = all->items[at];
        if (*word != '-') {
            WORDS_ADD(&call->inputs, all->items[at++]);
            continue;
        }
        Flag flag = read_flag((int)(all->count - at), all->items + at);
        if (flag.takes_value && !flag.value)
            return FAIL(error, "%s needs a value", word);
        if (flag.use == USE_OPTION_FILE) {
            if (++files_read > MOST_OPTION_FILES)
                return FAIL(error, "the option files name each other without end");
            if (!expand_option_files(all, at, flag, error))
                return false;
            continue;
        }
        if (flag.use == USE_TARGETS && !read_targets(call, flag.value, error))
            return false;
        if (flag.use == USE_REFUSE)
            TEXT_SET(refused, "%s", word);
        is_shared |= flag.use == USE_SHARED;
        /* A flag that we do not know is for nvcc to refuse, or to hand to the host compiler. */
        Words *list = take_flag(call, flag);
        for (size_t end = at + (flag.length ? (size_t)flag.length : 1); at < end; at++)
            if (list)
                WORDS_ADD(list, all->items[at]);
    }
    if (is_shared && call->goal == GOAL_PROGRAM) /* CMake also says it with -dlink, to no effect */
        return FAIL(error, "labcheck does not support nvcc's -shared. A static library works");
    return !*refused || call->goal == GOAL_OTHER ||
           FAIL(error, "labcheck does not support nvcc's %s", refused);
}

static void add_variable(Words *words, const char *name)
{
    const char *value = getenv(name);
    words_split_quoted(words, value ? value : "");
}

bool nvcc_call_read(NvccCall *call, const Words *words, Error *error)
{
    Words all = {0};
    add_variable(&all, "NVCC_PREPEND_FLAGS");
    words_add_list(&all, (const char *const *)words->items);
    add_variable(&all, "NVCC_APPEND_FLAGS");
    bool is_read = read_words(call, &all, error);
    words_free(&all);
    return is_read;
}

const char *nvcc_flag_variable_in_use(void)
{
    static const char *const names[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};
    const char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(names); i++) {
        Words words = {0};
        add_variable(&words, names[i]);
        for (size_t at = 0; !found && at < words.count;) {
            Flag flag = read_flag((int)(words.count - at), words.items + at);
            found = flag.use == USE_HOST_COMPILER ? NULL : names[i];
            at += (size_t)flag.length;
        }
        words_free(&words);
    }
    return found;
}

void nvcc_call_free(NvccCall *call)
{
    Words *lists[] = {&call->inputs,      &call->flags,   &call->compile_flags,
                      &call->ptxas_flags, &call->targets, &call->run_arguments};
    char *strings[] = {call->output, call->output_folder, call->language, call->host_compiler,
                       call->keep_folder};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        words_free(lists[i]);
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        free(strings[i]);
    *call = (NvccCall){0};
}

InputKind nvcc_input_kind(const NvccCall *call, const char *path)
{
    static const struct {
        const char *suffix;
        InputKind kind;
    } kinds[] = {{".cu", INPUT_CUDA},           {".c", INPUT_HOST},
                 {".cc", INPUT_HOST},           {".cpp", INPUT_HOST},
                 {".cxx", INPUT_HOST},          {".o", INPUT_LINKED},
                 {".a", INPUT_LINKED},          {".obj", INPUT_LINKED},
                 {".so", INPUT_LINKED},         {".ptx", INPUT_DEVICE_CODE},
                 {".cubin", INPUT_DEVICE_CODE}, {".fatbin", INPUT_DEVICE_CODE}};
    InputKind kind = strstr(file_base_name(path), ".so.") ? INPUT_LINKED : INPUT_OTHER;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_ends_with(path, kinds[i].suffix))
            kind = kinds[i].kind;
    if (call->language && kind != INPUT_LINKED)
        return strcmp(call->language, "cu") == 0 ? INPUT_CUDA : INPUT_HOST;
    return kind;
}

static bool is_better_target(int number, int best, int usual)
{
    return number <= usual ? best > usual || number > best : number < best;
}

bool nvcc_call_target(const NvccCall *call, const Architecture *usual, Target *target, Error *error)
{
    size_t count;
    const Architecture *oldest = architecture_all(&count);
    const char *best = NULL;
    for (size_t i = 0; i < call->targets.count; i++)
        if (!best ||
            is_better_target(atoi(call->targets.items[i]), atoi(best), architecture_number(usual)))
            best = call->targets.items[i];
    *target = (Target){.architecture = usual};
    if (best && atoi(best) > 0 && atoi(best) < architecture_number(oldest)) {
        TEXT_SET(target->too_old, "%s", best);
        target->architecture = oldest;
    } else if (best) {
        char name[24];
        TEXT_SET(name, "sm_%d", atoi(best));
        TEXT_SET(target->name, "%s", best);
        target->architecture = architecture_find(name);
        return target->architecture ||
               FAIL(error, "labcheck cannot simulate the architecture sm_%s", best);
    }
    TEXT_SET(target->name, "%d", architecture_number(target->architecture));
    return true;
}
