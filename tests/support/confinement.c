#include "support/confinement.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "support/shell.h"

#define AS_NOBODY "setpriv --reuid 65534 --regid 65534 --clear-groups"

enum { CALL_LANDLOCK_CREATE_RULESET = 444, LANDLOCK_ASK_VERSION = 1 };

/* The machine is asked directly, so that a fault in the sandbox cannot pass for a lack. */
static bool is_offered(const char *means, const char *as_user)
{
    if (strstr(means, "seccomp") && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, NULL) != 0 &&
        errno != EFAULT)
        return false;
    if (strstr(means, "landlock") &&
        syscall(CALL_LANDLOCK_CREATE_RULESET, NULL, 0, LANDLOCK_ASK_VERSION) < 1)
        return false;
    return !strstr(means, "bubblewrap") ||
           shell_run("%s bwrap --unshare-all --ro-bind / / --proc /proc true", as_user).status == 0;
}

static bool can_change_user(void)
{
    return shell_run(AS_NOBODY " sh -c 'test -w \"$SCRATCH/tmp\" && \"${NVCC:-nvcc}\" --version'")
               .status == 0;
}

const char *confined_as(Who who, const char *means)
{
    static char start[256];
    bool is_root = geteuid() == 0;
    if (who == AS_ROOT && !is_root)
        SKIP_TEST("the tests are not running as root");
    ShellResult opened =
        shell_run("cd \"$SCRATCH\" && mkdir -p tmp && chmod -R a+rX . && chmod 1777 tmp");
    cr_assert_eq(opened.status, 0, "%s", opened.err);
    const char *as_user = who == AS_USER && is_root ? AS_NOBODY : "";
    if (is_root && (*as_user || strstr(means, "uid")) && !can_change_user())
        SKIP_TEST("no other user can reach the scratch folder and the toolkit");
    if (!is_offered(means, as_user))
        SKIP_TEST("this machine does not offer %s", means);
    TEXT_SET(start, "%s env TMPDIR=\"$SCRATCH/tmp\" LABCHECK_SANDBOX=%s", as_user, means);
    return start;
}

/* A student's process hides its working folder, but its command line names that too. */
void expect_nothing_left(void)
{
    ShellResult left =
        shell_run("left() {\n"
                  "  ls -A \"$SCRATCH/tmp\"; ls -l /proc/[0-9]*/cwd | grep -F \"$SCRATCH/tmp/\"\n"
                  "  grep -lsz \"^$SCRATCH/tmp/\" /proc/[0-9]*/cmdline\n"
                  "}\n"
                  "for try in $(seq 100); do [ -z \"$(left)\" ] && exit; sleep 0.1; done; left");
    cr_expect_str_empty(left.out, "left behind:\n%s", left.out);
}
