/* messages.h: turns the tools' diagnostics into findings. */
#ifndef TOOLCHAIN_MESSAGES_H
#define TOOLCHAIN_MESSAGES_H
#include "toolchain/diagnostics.h"
#include "toolchain/program.h"

#define HINT_INCLUDES                                                                           \
    "The file can include the lab's header, CUDA's and the system's, and your own .h and .cuh " \
    "files from its folder or below. Is this one there, under just this name?"

/* Adds the first errors, a line each, or the first warnings about the file. No message keeps a
 * path of this machine. */
void messages_add_errors(const Program *program, const Diagnostics *diagnostics,
                         FindingList *findings);
void messages_add_warnings(const Program *program, const Diagnostics *diagnostics,
                           FindingList *findings);

#endif
