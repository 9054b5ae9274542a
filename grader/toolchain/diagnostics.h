/* diagnostics.h: reads the errors and warnings of nvcc's front end, the host compiler, the
 * assembler, ptxas and the linker. The text is untrusted: source can make a compiler say anything.
 */
#ifndef TOOLCHAIN_DIAGNOSTICS_H
#define TOOLCHAIN_DIAGNOSTICS_H
#include "base/position.h"

typedef enum {
    DIAGNOSTIC_WARNING,
    DIAGNOSTIC_ERROR,
    DIAGNOSTIC_FATAL, /* the tool gave up, which may or may not be the file's doing */
} DiagnosticLevel;

typedef struct {
    DiagnosticLevel level;
    bool is_assemblers;
    char file[256];    /* as the tool named it; empty if it named none */
    int file_line;     /* in that file */
    Position line;     /* in the user's code, also by way of an #include or a template; or 0 */
    bool is_in_source; /* `file` is the user's: the main file or an own header */
    char words[512];
} Diagnostic;

/* In the order of the output, and at most some hundreds. Free the items. */
typedef struct {
    Diagnostic *items;
    size_t count;
} Diagnostics;

Diagnostics diagnostics_read(const char *output, const char *source_name);
const Diagnostic *diagnostics_first_error(const Diagnostics *diagnostics); /* or NULL */

/* The first "name:12", "name(12)" or "line 12 of name" that is in the user's code, or 0. */
Position diagnostics_line_named(const char *text, const char *source_name);

#endif
