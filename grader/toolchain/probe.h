/* probe.h: runs an installed program as we run, unconfined: to ask for its version, say, or to
 * compile the user's own project. It must never see a file that is being graded. */
#ifndef TOOLCHAIN_PROBE_H
#define TOOLCHAIN_PROBE_H
#include "base/text.h"

/* The command starts with a path and ends with NULL. Adds what it prints on either stream to
 * `answer`, and returns whether it succeeded. */
bool probe_run(const char *const *command, Text *answer);
#define PROBE(answer, ...) probe_run((const char *const[]){__VA_ARGS__, NULL}, (answer))

#endif
