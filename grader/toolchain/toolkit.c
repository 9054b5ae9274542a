#include "toolchain/toolkit.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/memory.h"
#include "base/search_path.h"
#include "base/words.h"
#include "toolchain/probe.h"

enum { OLDEST_MAJOR = 12 };

/* Debian and Ubuntu keep the real nvcc in this folder of /usr, and the rest in /usr itself. */
#define DEBIAN_FOLDER "/lib/nvidia-cuda-toolkit"

#define HOW_TO_INSTALL                                                                          \
    "Run `make setup`, or install the CUDA Toolkit 12 or 13 (it needs no GPU) and set NVCC to " \
    "its nvcc"

static char *nvcc_under(const char *root)
{
    char *path = root ? text_format("%s/bin/nvcc", root) : NULL;
    char *found = path ? search_path(path, NULL) : NULL;
    free(path);
    return found;
}

static char *nvcc_in_usual_folders(void)
{
    const char *const roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), getenv("CONDA_PREFIX"),
                                 "/usr/local/cuda", "/opt/cuda"};
    char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(roots); i++)
        found = nvcc_under(roots[i]);
    glob_t versions;
    if (!found && glob("/usr/local/cuda-1[2-9]*", 0, NULL, &versions) == 0) {
        for (size_t i = versions.gl_pathc; !found && i > 0; i--)
            found = nvcc_under(versions.gl_pathv[i - 1]);
        globfree(&versions);
    }
    return found;
}

/* A project is built with NVCC="labcheck nvcc", or with a link called nvcc that leads to labcheck.
 */
static bool is_standin(const char *command)
{
    char *path = search_path(command, NULL), *real = path ? realpath(path, NULL) : NULL;
    bool is_ours = real ? strcmp(file_base_name(real), "labcheck") == 0
                        : strstr(command, "labcheck nvcc") || strstr(command, "labcheck-nvcc");
    free(real);
    free(path);
    return is_ours;
}

static char *nvcc_on_path(void)
{
    Words folders = {0};
    words_split(&folders, getenv("PATH") ? getenv("PATH") : "/usr/local/bin:/usr/bin:/bin", ":");
    char *found = NULL;
    for (size_t i = 0; !found && i < folders.count; i++) {
        found = search_path("nvcc", folders.items[i]);
        if (found && is_standin(found)) {
            free(found);
            found = NULL;
        }
    }
    words_free(&folders);
    return found;
}

static char *find_nvcc(Error *error)
{
    const char *chosen = getenv("NVCC");
    if (chosen && *chosen && !is_standin(chosen)) {
        error_format(error,
                     "NVCC is set to %s, but there is no such program. Set it to the nvcc of the "
                     "CUDA Toolkit 12 or 13, or unset it and run `make setup`",
                     chosen);
        return search_path(chosen, NULL);
    }
    char *own = home_data(".cuda");
    char *found = nvcc_under(own);
    free(own);
    if (!found)
        found = nvcc_on_path();
    error_format(error, "nvcc, the CUDA compiler, was not found. " HOW_TO_INSTALL);
    return found ? found : nvcc_in_usual_folders();
}

/* Sets the paths from nvcc's. False if the headers are not where a toolkit keeps them. */
static bool locate(Toolkit *toolkit, const char *nvcc)
{
    static const char *const places[] = {"targets/" MACHINE "-linux/include",
                                         "targets/sbsa-linux/include", "include"};
    char *real = realpath(nvcc, NULL);
    bool is_nvcc = real && strcmp(file_base_name(real), "nvcc") == 0; /* and not ccache, say */
    TEXT_SET(toolkit->nvcc, "%s", is_nvcc ? real : nvcc);
    free(real);
    char *root = file_folder_of(toolkit->nvcc, 2);
    if (text_ends_with(root, DEBIAN_FOLDER))
        root[strlen(root) - strlen(DEBIAN_FOLDER)] = '\0';
    TEXT_SET(toolkit->root, "%s", root);
    free(root);

    bool found = false;
    for (size_t i = 0; !found && i < COUNT_OF(places); i++) {
        TEXT_SET(toolkit->include, "%s/%s", toolkit->root, places[i]);
        char *header = text_format("%s/cuda_runtime.h", toolkit->include);
        found = file_exists(header);
        free(header);
    }
    return found;
}

static bool can_write_scratch_files(Error *error)
{
    enum { TRIAL_BYTES = 1 << 20 };
    char *folder = file_scratch_folder(error);
    if (!folder)
        return false;
    char *path = text_format("%s/trial", folder), *zeros = memory_zeroed(TRIAL_BYTES, 1);
    bool written = file_write(path, zeros, TRIAL_BYTES, error);
    file_remove_tree(folder);
    free(zeros);
    free(path);
    free(folder);
    return written;
}

/* Sites put a script or a launcher in front of nvcc. The real one tells where it lives, though only
 * after it has tried gcc on a scratch file, and it does not say when the disk is at fault. */
static bool locate_behind_wrapper(Toolkit *toolkit, Error *error)
{
    static const char marker[] = "#$ _HERE_=";
    Text answer = {0};
    bool ran = PROBE(&answer, toolkit->nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null");
    const char *said = text_string(&answer), *here = strstr(said, marker);
    here = here ? here + strlen(marker) : NULL;
    char *nvcc = here ? text_format("%.*s/nvcc", (int)strcspn(here, "\n"), here) : NULL;
    bool found = nvcc && locate(toolkit, nvcc);
    if (!found && (ran || here))
        error_format(error,
                     "the toolkit of %s lacks cuda_runtime.h. Install the runtime's headers too: "
                     "the package is cuda-cudart-dev",
                     toolkit->nvcc);
    else if (!found && can_write_scratch_files(error))
        error_format(error,
                     "%s failed when asked where its toolkit is: \"%.*s\". Put gcc on the PATH, or "
                     "set NVCC to the nvcc in the toolkit's own bin folder",
                     toolkit->nvcc, (int)strcspn(said, "\n"), said);
    free(nvcc);
    text_free(&answer);
    return found;
}

static bool read_version(Toolkit *toolkit, Error *error)
{
    Text answer = {0};
    bool ran = PROBE(&answer, toolkit->nvcc, "--version");
    const char *said = text_string(&answer), *release = strstr(said, ", V");
    int patch = 0;
    bool read = ran && release &&
                sscanf(release, ", V%d.%d.%d", &toolkit->major, &toolkit->minor, &patch) == 3;
    if (!read)
        error_format(error, "%s does not work as nvcc: `--version` gave \"%.*s\". " HOW_TO_INSTALL,
                     toolkit->nvcc, (int)strcspn(said, "\n"), said);
    text_free(&answer);
    if (read && toolkit->major < OLDEST_MAJOR)
        return FAIL(error, "%s belongs to CUDA %d.%d, which is too old. " HOW_TO_INSTALL,
                    toolkit->nvcc, toolkit->major, toolkit->minor);
    if (read)
        TEXT_SET(toolkit->version, "%d.%d.%d", toolkit->major, toolkit->minor, patch);
    return read;
}

bool toolkit_skips_disassembly(void)
{
    const char *chosen = getenv("NVDISASM");
    return chosen && strcmp(chosen, "none") == 0;
}

static void find_disassembler(Toolkit *toolkit)
{
    const char *chosen = getenv("NVDISASM"), *path = getenv("PATH");
    char *own = home_data(".cuda/bin");
    char *folders = text_format("%s/bin:%s:%s", toolkit->root, own, path ? path : "");
    char *found = search_path(chosen && *chosen ? chosen : "nvdisasm", folders);
    if (found && !toolkit_skips_disassembly() && !realpath(found, toolkit->disassembler))
        toolkit->disassembler[0] = '\0';
    free(found);
    free(folders);
    free(own);
}

bool toolkit_open(const char *nvcc, Toolkit *toolkit, Error *error)
{
    *toolkit = (Toolkit){0};
    bool has_headers = locate(toolkit, nvcc) || locate_behind_wrapper(toolkit, error);
    if (!read_version(toolkit, error))
        return false;
    if (!has_headers) {
        toolkit->version[0] = '\0';
        return false;
    }
    find_disassembler(toolkit);
    return host_compiler_choose(toolkit, error);
}

bool toolkit_find(Toolkit *toolkit, Error *error)
{
    *toolkit = (Toolkit){0};
    char *nvcc = find_nvcc(error);
    bool is_found = nvcc && toolkit_open(nvcc, toolkit, error);
    free(nvcc);
    return is_found;
}
