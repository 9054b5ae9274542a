/* shell.h: what tests need to use the programs as a user would. A failure here fails the test. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H
#include "base/text.h"

typedef struct {
    int status;      /* 128 + the signal, if one ended it */
    char *out, *err; /* kept until the test ends */
} ShellResult;

/* Runs a shell command in the project's root. $LABCHECK and $LABGRADE name the programs of this
 * build (sanitized or not), and $SCRATCH the test's own folder. */
ShellResult shell_run(const char *format, ...) PRINTF_LIKE(1);

/* These paths and texts are kept until the test ends; the scratch folder is then removed. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const char *text); /* returns the path */
const char *project_path(const char *relative);
const char *contents_of(const char *path);

/* `.disabled = TESTS_SANITIZED` runs a test that exercises other programs than ours only once. */
#ifdef __SANITIZE_ADDRESS__
#define TESTS_SANITIZED true
#else
#define TESTS_SANITIZED false
#endif

#define expect_presence(is_wanted, text, part)                                      \
    do {                                                                            \
        const char *whole_ = (text), *part_ = (part);                               \
        cr_expect_eq(strstr(whole_, part_) != NULL, is_wanted, "%s \"%s\" in:\n%s", \
                     (is_wanted) ? "no" : "unexpected", part_, whole_);             \
    } while (0)
#define expect_contains(text, part) expect_presence(true, text, part)
#define expect_lacks(text, part) expect_presence(false, text, part)

/* Skips the test, and adds a line to the file $SKIPPED_TESTS, which `make test` counts at its end.
 */
#define SKIP_TEST(...)             \
    do {                           \
        note_skip(__VA_ARGS__);    \
        cr_skip_test(__VA_ARGS__); \
    } while (0)
void note_skip(const char *format, ...) PRINTF_LIKE(1);
void skip_without_browser(void);

#endif
