/* host_compiler.c: chooses the C++ compiler that nvcc hands the host code to.
 * scripts/find-cuda.sh makes the same choice for make, and a test holds the two together. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/search_path.h"
#include "base/words.h"
#include "toolchain/probe.h"
#include "toolchain/toolkit.h"

enum { OLDEST_GCC = 7, ANY_GCC = 30 }; /* the first with C++17; where a toolkit names no limit */

typedef enum { HOST_USABLE, HOST_MISSING, HOST_WRONG_VERSION } HostState;

/* The toolkit refuses a newer one in crt/host_config.h, with `#if __GNUC__ > 12`. */
static int newest_gcc(const Toolkit *toolkit)
{
    static const char test[] = "#if __GNUC__ > ";
    char *path = text_format("%s/crt/host_config.h", toolkit->include);
    Text header = {0};
    Error ignored;
    file_read(path, 1 << 20, &header, &ignored);
    const char *found = strstr(text_string(&header), test);
    int newest = found ? atoi(found + strlen(test)) : ANY_GCC;
    text_free(&header);
    free(path);
    return newest;
}

/* A compiler cache could not work in the sandbox, so look past its folder of links. */
static char *find_uncached(const char *name)
{
    Words folders = {0};
    words_split(&folders, getenv("PATH") ? getenv("PATH") : "/usr/bin", ":");
    char *found = strchr(name, '/') ? search_path(name, NULL) : NULL;
    for (size_t i = 0; !found && i < folders.count; i++)
        if (!strstr(folders.items[i], "ccache"))
            found = search_path(name, folders.items[i]);
    words_free(&folders);
    return found;
}

/* Unless it is missing, its path and version are left in the toolkit. */
static HostState try_compiler(Toolkit *toolkit, const char *name, int newest)
{
    char *found = find_uncached(name);
    char *path = found ? realpath(found, NULL) : NULL;
    Text answer = {0};
    HostState state = HOST_MISSING;
    if (path && PROBE(&answer, path, "-dumpversion")) {
        int major = atoi(text_string(&answer));
        bool is_clang = strstr(file_base_name(path), "clang"); /* nvcc will judge its version */
        TEXT_SET(toolkit->host_compiler, "%s", path);
        TEXT_SET(toolkit->host_version, "%s %d", is_clang ? "clang" : "gcc", major);
        state =
            is_clang || (major >= OLDEST_GCC && major <= newest) ? HOST_USABLE : HOST_WRONG_VERSION;
    }
    text_free(&answer);
    free(path);
    free(found);
    return state;
}

/* Conda's activation script makes its choice this way. The caller frees the result. */
static char *ccbin_among_flags(const char *flags)
{
    Words words = {0};
    words_split(&words, flags ? flags : "", " =");
    char *found = NULL;
    for (size_t i = 0; !found && i + 1 < words.count; i++)
        if (!strcmp(words.items[i], "-ccbin") || !strcmp(words.items[i], "--compiler-bindir"))
            found = memory_string(words.items[i + 1]);
    words_free(&words);
    return found;
}

static char *users_choice(const char **variable)
{
    const char *value = getenv(*variable = "NVCC_CCBIN");
    if (value && *value)
        return memory_string(value);
    char *found = ccbin_among_flags(getenv(*variable = "NVCC_PREPEND_FLAGS"));
    return found ? found : ccbin_among_flags(getenv(*variable = "NVCC_APPEND_FLAGS"));
}

static HostState try_choice(Toolkit *toolkit, const char *choice, int newest)
{
    char *in_folder = text_format("%s/g++", choice); /* nvcc takes a folder too */
    HostState state = try_compiler(toolkit, file_exists(in_folder) ? in_folder : choice, newest);
    free(in_folder);
    return state;
}

static HostState try_installed(Toolkit *toolkit, int newest)
{
    Words names = {0};
    /* Conda's own has C headers of its own, which suit its toolkit however new the system's are. */
    words_addf(&names, "%s/bin/" CONDA_TRIPLE "-g++", toolkit->root);
    WORDS_ADD(&names, "g++");
    for (int major = newest; major >= OLDEST_GCC; major--) {
        words_addf(&names, "g++-%d", major);
        words_addf(&names, "/opt/rh/gcc-toolset-%d/root/usr/bin/g++", major);
    }
    HostState best = HOST_MISSING;
    for (size_t i = 0; best != HOST_USABLE && i < names.count; i++) {
        HostState state = try_compiler(toolkit, names.items[i], newest);
        best = state == HOST_MISSING ? best : state;
    }
    words_free(&names);
    return best;
}

bool host_compiler_choose(Toolkit *toolkit, Error *error)
{
    int newest = newest_gcc(toolkit);
    const char *variable;
    char *choice = users_choice(&variable);
    HostState state = choice ? try_choice(toolkit, choice, newest) : try_installed(toolkit, newest);
    if (state == HOST_WRONG_VERSION)
        error_format(error,
                     "CUDA %d.%d needs gcc %d to %d, but %s%s%s%s is %s. Install g++-%d (on Debian "
                     "or Ubuntu: sudo apt-get install g++-%d), or set NVCC_CCBIN to such a g++",
                     toolkit->major, toolkit->minor, OLDEST_GCC, newest, toolkit->host_compiler,
                     choice ? ", which " : "", choice ? variable : "", choice ? " chooses," : "",
                     toolkit->host_version, newest, newest);
    else if (state == HOST_MISSING && choice)
        error_format(error, "%s chooses %s as the host compiler, but that does not run", variable,
                     choice);
    else if (state == HOST_MISSING)
        error_format(error, "nvcc needs a C++ compiler, and there is none. Run `make setup`, "
                            "install g++, or set NVCC_CCBIN to one");
    free(choice);
    return state == HOST_USABLE;
}
