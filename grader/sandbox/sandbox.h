/* sandbox.h: a scratch folder, and the confinement for the processes that work in it.
 *
 * Three things confine a process. A wall keeps it from the user's files: Landlock, bubblewrap or a
 * spare user id, whichever works first. A filter (seccomp) leaves the student's program only a few
 * system calls. Limits bound its time, memory and output. For example:
 *
 *     #include "/course/solutions/halo.cu"    the wall: the compiler cannot open it
 *     fopen("grades.csv", "w")                the filter: forbidden-call, with the line
 *     while (true) {}                         the limits: timeout
 *
 * A keeper process outlives us by a moment: however this process ends, the keeper kills what still
 * runs in the sandbox and removes the folder. */
#ifndef SANDBOX_SANDBOX_H
#define SANDBOX_SANDBOX_H
#include "base/error.h"

#define SANDBOX_ADVICE \
    "use Linux 5.13 or later with Landlock on, install bubblewrap, or run as root in a container"

#define MEBIBYTES(count) ((size_t)(count) << 20)

/* How much each process of a pipeline may use. Time is processor time, so load changes nothing. */
typedef struct {
    int cpu_s;
    int sleep_s; /* while we wait for it and nothing of it wants a processor */
    size_t memory_bytes, file_bytes;
    size_t kept_output_bytes, output_bytes; /* the rest is dropped; past the second, it is killed */
} Limits;

typedef struct Sandbox Sandbox;

typedef enum {
    CONFINE_NOTHING,     /* the user's own program: only a folder that cleans itself up */
    CONFINE_IF_POSSIBLE, /* with the best that the machine offers, which may be nothing */
    CONFINE_OR_REFUSE,
} Confinement;

/* `readable` lists the files and folders that tools may read and run besides the scratch folder
 * and the system's programs, libraries and headers; it ends with NULL. $LABCHECK_SANDBOX, if set,
 * lists the only means to try, such as "bubblewrap+seccomp", "uid" or "none". Returns NULL on
 * failure, which is never a file's fault. */
Sandbox *sandbox_open(Confinement confinement, const char *const *readable, Error *error);
void sandbox_close(Sandbox *sandbox); /* accepts NULL */

const char *sandbox_folder(const Sandbox *sandbox);
const char *sandbox_name(const Sandbox *sandbox); /* such as "landlock+seccomp", or "none" */
bool sandbox_is_tight(const Sandbox *sandbox);    /* whether CONFINE_OR_REFUSE accepts it */

/* Files in the folder, by their names there. Writing makes the folders that a name needs. */
char *sandbox_path(const Sandbox *sandbox, const char *name); /* the caller frees it */
bool sandbox_write(const Sandbox *sandbox, const char *name, const Text *contents, Error *error);
bool sandbox_copy_in(const Sandbox *sandbox, const char *path, Error *error); /* same base name */
bool sandbox_read(const Sandbox *sandbox, const char *name, Text *contents, Error *error);

/* Another user id does not keep a tool from files that anyone may read. The caller must then ask
 * the tool what it read, and check each name (absolute, or from the folder) with sandbox_grants. */
bool sandbox_hides_public_files(const Sandbox *sandbox);
bool sandbox_grants(const Sandbox *sandbox, const char *name);

#endif
