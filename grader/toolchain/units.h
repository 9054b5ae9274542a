/* units.h: what labcheck stores in each object of a project, and reads back from the executable.
 * For the files of this folder only. */
#ifndef TOOLCHAIN_UNITS_H
#define TOOLCHAIN_UNITS_H
#include "toolchain/workspace.h"

/* It is stored as these strings in turn, each with its NUL. A flag is "" when it is not set. */
typedef struct {
    const char *standin; /* a hash: labcheck can only serve the stand-in that it came with */
    const char *id;      /* tells the unit from all others */
    const char *has_main;
    const char *source; /* an absolute path; "" in an object that only brings the stand-in */
    const char *nvcc, *target, *ptxas_flags, *register_limit, *is_relocatable;
    const char *ptx; /* "" for host code */
} Unit;

typedef struct {
    Text stored;
    Unit *items; /* in the linker's order; they point into `stored` */
    size_t count;
} Units;

/* Makes `output` of the stand-in, the unit and `host_object`, which may be NULL or the same file.
 * Both paths are absolute. It sets the unit's first three strings itself. Several may run at once,
 * each with a `folder` of its own in the workspace. */
bool unit_embed(const Workspace *workspace, const char *folder, const char *host_object, Unit unit,
                const char *output, Error *error);

/* Release the units even after a failure. */
bool units_read(const Workspace *workspace, const char *executable, Units *units, Error *error);
/* Adds their PTX as one module. */
bool units_link(const Workspace *workspace, const Units *units, Text *ptx, Error *error);
void units_free(Units *units);

#endif
