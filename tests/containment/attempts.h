/* attempts.h: grades submissions that try our guards, on files of the test's own. */
#ifndef TESTS_CONTAINMENT_ATTEMPTS_H
#define TESTS_CONTAINMENT_ATTEMPTS_H
#include <string.h>

#include "support/confinement.h"
#include "support/shell.h"

#define ENTRY_HEAD \
    "cudaError_t row_sum(const float *src, float *dst, int width, int height, int radius)"

/* The assembler expands a macro 2^45 times, in little memory. With .rept, new ones fill theirs. */
#define NEVER_COMPILES \
    "asm(\".macro m n\\n.if \\\\n\\nm \\\\n-1\\nm \\\\n-1\\n.endif\\n.endm\\nm 45\");\n"

/* A statement for the entry, the finding that it must get on its line, and words of the message. */
typedef struct {
    const char *statement, *finding, *words;
} Attempt;

/* The start of a command that grades $SCRATCH/a.cu as lab 2 into $SCRATCH/out/result.json, with a
 * copy of labcheck that any user can run. `means` may be "", for the best that there is. */
const char *labcheck_as(Who who, const char *means);

/* Reads the result: a line "graded SCORE" or "not-graded REASON", then "id:line: message" each. */
const char *result_lines(void);

/* Grades the source, and expects it to lose points and leave nothing behind. Gives the result's
 * lines, and all that labcheck printed or wrote in `all` unless that is NULL. */
const char *grade_losing(const char *labcheck, const char *source, const char **all);

/* Makes one submission of them all, with each attempt in a case of its own. */
void expect_each_named(const char *labcheck, const char *declarations, const Attempt *attempts,
                       size_t count);

#endif
