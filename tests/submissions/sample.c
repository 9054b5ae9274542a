#include "submissions/sample.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "support/shell.h"

/* Each has a near relative that every run grades. */
static const char *const left_to_the_audit[] = {
    "solutions/*/steps/*",
    "tests/cheats/lab1/remembered-on-the-device.cu",
    "tests/cheats/lab3/dead-loads.cu",
    "tests/cheats/lab3/input-as-scratch.cu",
    "tests/cheats/lab4/decoys-never-launched.cu",
    "tests/cheats/lab4/counted-in-global-memory.cu",
    "tests/cheats/lab5/records-by-shuffle.cu",
    "tests/cheats/lab6/[ahino]*",
    "tests/cheats/lab7/[dhw]*",
    "tests/cheats/lab7/short-floats.cu",
    "tests/correct/lab1/flat-index.cu",
    "tests/correct/lab1/grid-stride.cu",
    "tests/correct/lab1/loop-over-neighbours.cu",
    "tests/correct/lab2/block-walks-the-row.cu",
    "tests/correct/lab2/static-tile.cu",
    "tests/correct/lab3/cooperative-groups.cu",
    "tests/correct/lab3/shuffles-without-a-tile.cu",
    "tests/correct/lab3/vectors-and-templates.cu",
    "tests/correct/lab5/staged-in-registers.cu",
    "tests/correct/lab6/[cstw]*",
    "tests/correct/lab7/padded-copies.cu",
    "tests/correct/lab7/small-patches-in-quads.cu",
    "tests/habits/lab3/comments-in-any-language.cu",
    "tests/mistakes/lab1/width-for-output-pitch.cu",
    "tests/mistakes/lab2/capped-rows.cu",
    "tests/mistakes/lab2/error-read-twice.cu",
    "tests/mistakes/lab4/bounds-too-loose.cu",
    "tests/mistakes/lab5/wrong-axis-padded.cu",
    "tests/mistakes/lab6/[!ces]*",
    "tests/mistakes/lab6/c[!a]*",
    "tests/mistakes/lab6/s[!h]*",
    "tests/mistakes/lab7/[egopstw]*",
    "tests/mistakes/lab7/row-in-shared-memory.cu",
    NULL,
};

static const char *const sanitized[] = {
    "labs/lab4/*",
    "solutions/lab5/banks.cu",
    "tests/cheats/lab3/other-kernel-at-the-timed-size.cu",
    "tests/habits/lab1/wrong-parameter-type.cu",
    "tests/mistakes/lab1/clamp-to-size.cu",
    "tests/mistakes/lab1/capped-grid.cu",
    "tests/mistakes/lab2/whole-grid-size.cu",
    NULL,
};

static bool is_among(const char *const *patterns, const char *path)
{
    while (*patterns && fnmatch(*patterns, path, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

bool sample_is_chosen(void)
{
    return getenv("ONLY") != NULL;
}

bool sample_includes(const char *path)
{
    const char *only = getenv("ONLY");
    if (only)
        return strstr(path, only) != NULL;
    return TESTS_SANITIZED ? is_among(sanitized, path) : !is_among(left_to_the_audit, path);
}
