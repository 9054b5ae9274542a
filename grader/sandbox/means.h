/* means.h: what a sandbox is made of. For the files of this folder only. */
#ifndef SANDBOX_MEANS_H
#define SANDBOX_MEANS_H
#include <sys/types.h>

#include "base/words.h"
#include "sandbox/keeper.h"
#include "sandbox/sandbox.h"

/* What keeps a process from the user's files, best first. */
typedef enum { WALL_LANDLOCK, WALL_BUBBLEWRAP, WALL_UID, WALL_NONE } Wall;

struct Sandbox {
    Keeper keeper;
    Confinement confinement;
    Wall wall;
    bool has_seccomp;
    Words readable;   /* existing files and folders */
    char *bubblewrap; /* the program, for WALL_BUBBLEWRAP */
    uid_t uid;        /* for WALL_UID: the tools' user and everyone's group. Programs get uid + 1 */
    Words closed;     /* for WALL_UID: folders that others cannot enter */
    Words hidden;     /* what we need in those */
    char name[32];
};

void closed_folders_find(Sandbox *sandbox);
bool closed_folders_open(const Sandbox *sandbox); /* in the new process, as root. Sets errno */

/* Confines the calling process, which must have given up new privileges. Sets errno on failure. */
bool landlock_enter(const Sandbox *sandbox, bool may_write);

/* Adds the start of a command line that ends where the confined program's own begins. With a
 * descriptor above 0, bubblewrap reads a system call filter from it. */
void bubblewrap_add_command(const Sandbox *sandbox, bool may_write, char *const *environment,
                            int filter_descriptor, Words *command);

#endif
