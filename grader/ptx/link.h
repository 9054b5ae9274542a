/* link.h: joins the PTX of a project's files into the text of one module.
 *
 * On a card each file is a module of its own, and only those compiled with -dc see each other's
 * names. Here a private name is changed where it would clash. If two files have `__constant__ int
 * size`, the first keeps "size", and the second gets "size$5f0c...", after its id. The host
 * registers both under the plain name, each with its file's id: see ptx_name_in_unit. */
#ifndef PTX_LINK_H
#define PTX_LINK_H
#include <stdint.h>

#include "base/error.h"
#include "base/words.h"

typedef struct {
    const char *text;
    const char *source; /* for messages */
    uint64_t id;
    bool is_relocatable; /* compiled with -dc or -rdc=true */
    int register_limit;  /* for its kernels that set none themselves; 0: none */
} PtxUnit;

/* Adds the module to `out`. Fails for a name that two files define, or that is needed and that
 * neither a file nor the driver defines. The message then has the symbol as it is mangled. */
bool ptx_link(const PtxUnit *units, size_t count, Text *out, Error *error);

/* Adds the names that a file compiled with -dc offers to others, and those that it asks of them. */
void ptx_list_shared_names(const char *text, Words *offered, Words *needed);

/* The name that a kernel or variable has if it was changed. The caller frees it. */
char *ptx_name_in_unit(const char *name, uint64_t unit_id);
/* Cuts from a symbol what nvcc and ptx_link have added to keep files apart. */
void ptx_strip_unit(char *symbol);

#endif
