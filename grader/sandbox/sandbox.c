/* Nothing about the machine is assumed: each means of confinement is tried before it is chosen. */
#include "sandbox/sandbox.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/home.h"
#include "base/memory.h"
#include "base/search_path.h"
#include "sandbox/filter.h"
#include "sandbox/guard/note.h"
#include "sandbox/means.h"
#include "sandbox/tool.h"

/* The range that systemd keeps free for passing users. It fits a container's 65536 ids too. */
enum { FIRST_SPARE_UID = 61184, SPARE_UID_PAIRS = 2168 };

static const char *const wall_names[] = {"landlock", "bubblewrap", "uid", "none"};

/* Not /usr as a whole: /usr/local, /usr/src and /usr/share may hold a course's files. */
static const char *const system_files[] = {
    "/bin",       "/lib",         "/lib64",       "/usr/bin",         "/usr/lib",
    "/usr/lib64", "/usr/libexec", "/usr/include", "/etc/ld.so.cache", "/etc/alternatives",
    NULL,
};

static void add_readable(Sandbox *sandbox, const char *const *paths)
{
    for (; paths && *paths; paths++)
        if (file_exists(*paths) && !words_contain(&sandbox->readable, *paths))
            WORDS_ADD(&sandbox->readable, *paths);
}

/* Some kernels accept a filter and then ignore it, so see one refuse a call. */
static bool seccomp_works(void)
{
    pid_t pid = fork();
    if (pid == 0) {
        Filter filter;
        filter_build(&filter, FILTER_LOADING, 0);
        const struct sock_fprog program = {filter.count, filter.steps};
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
        syscall(SYS_exit_group, syscall(SYS_getppid) < 0 ? 0 : 1);
    }
    int status = 1;
    while (pid > 0 && waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

/* Whether a tool starts behind the sandbox's wall and can reach what it needs. */
static bool wall_works(const Sandbox *sandbox)
{
    static const Limits limits = {10, 10, MEBIBYTES(1024), 0, 0, MEBIBYTES(1)};
    Words command = {0};
    WORDS_ADD(&command, "/bin/sh", "-c", "for path; do test -r \"$path\" || exit; done", "sh",
              sandbox->keeper.folder);
    words_add_list(&command, (const char *const *)sandbox->readable.items);
    ToolOutcome outcome = tool_finish(tool_start(sandbox, &command, &(Words){0}, &limits));
    words_free(&command);
    text_free(&outcome.output);
    return outcome.end == TOOL_SUCCEEDED;
}

static bool try_other_user(Sandbox *sandbox)
{
    const char *folder = sandbox->keeper.folder;
    sandbox->uid = FIRST_SPARE_UID + 2 * (sandbox->keeper.pid % SPARE_UID_PAIRS);
    if (geteuid() != 0 || chmod(folder, 0750) != 0)
        return false;
    closed_folders_find(sandbox);
    if (chown(folder, sandbox->uid, sandbox->uid) == 0 && wall_works(sandbox))
        return true;
    if (chown(folder, 0, getegid()) == 0)
        chmod(folder, 0700);
    return false;
}

static bool try_wall(Sandbox *sandbox)
{
    if (sandbox->wall == WALL_UID)
        return try_other_user(sandbox);
    if (sandbox->wall == WALL_BUBBLEWRAP && !(sandbox->bubblewrap = search_path("bwrap", NULL)))
        return false;
    return wall_works(sandbox);
}

static bool read_wanted_means(Words *wanted, Error *error)
{
    const char *setting = getenv("LABCHECK_SANDBOX");
    words_split(wanted, setting && *setting ? setting : "landlock+bubblewrap+uid+seccomp", "+, ");
    for (size_t i = 0; i < wanted->count; i++) {
        bool known = strcmp(wanted->items[i], "seccomp") == 0;
        for (size_t wall = 0; wall < COUNT_OF(wall_names); wall++)
            known |= strcmp(wanted->items[i], wall_names[wall]) == 0;
        if (!known)
            return FAIL(error,
                        "LABCHECK_SANDBOX names \"%s\"; it may list landlock, bubblewrap, uid and "
                        "seccomp, or be none",
                        wanted->items[i]);
    }
    return true;
}

/* Without seccomp, Landlock is not tight, and so comes last. */
static void choose_wall(Sandbox *sandbox, const Words *wanted)
{
    for (int i = 0; i < WALL_NONE; i++) {
        sandbox->wall = (Wall)((i + !sandbox->has_seccomp) % WALL_NONE);
        if (words_contain(wanted, wall_names[sandbox->wall]) && try_wall(sandbox))
            return;
    }
    sandbox->wall = WALL_NONE;
}

static bool choose_means(Sandbox *sandbox, Error *error)
{
    Words wanted = {0};
    bool understood = read_wanted_means(&wanted, error);
    sandbox->has_seccomp = words_contain(&wanted, "seccomp") && seccomp_works();
    choose_wall(sandbox, &wanted);
    words_free(&wanted);
    if (sandbox->wall != WALL_NONE)
        TEXT_SET(sandbox->name, "%s%s", wall_names[sandbox->wall],
                 sandbox->has_seccomp ? "+seccomp" : "");
    else if (sandbox->has_seccomp)
        TEXT_SET(sandbox->name, "seccomp");
    return understood;
}

bool sandbox_is_tight(const Sandbox *sandbox)
{
    /* Landlock alone leaves a process able to signal the user's others. */
    return sandbox->wall != WALL_NONE && (sandbox->has_seccomp || sandbox->wall != WALL_LANDLOCK);
}

static bool confine(Sandbox *sandbox, Error *error)
{
    if (!choose_means(sandbox, error))
        return false;
    if (sandbox->confinement == CONFINE_OR_REFUSE && !sandbox_is_tight(sandbox) &&
        sandbox->closed.count)
        return FAIL(
            error,
            "the sandbox runs the compiler as another user, who cannot enter %s to reach %s. "
            "Move that out of there, or run: chmod o+x %s",
            sandbox->closed.items[0], sandbox->hidden.items[0], sandbox->closed.items[0]);
    if (sandbox->confinement == CONFINE_OR_REFUSE && !sandbox_is_tight(sandbox))
        return FAIL(error,
                    "this machine offers no sandbox that is fit for other people's code (it has: "
                    "%s); " SANDBOX_ADVICE,
                    sandbox->name);
    char *guard = home_library(GUARD_LIBRARY);
    bool copied = sandbox_copy_in(sandbox, guard, error);
    free(guard);
    return copied;
}

static bool can_run_programs(const char *folder, Error *error)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || !(disk.f_flag & ST_NOEXEC))
        return true;
    return FAIL(error,
                "programs cannot run from %.*s (it is mounted noexec); set TMPDIR to a "
                "folder where they can",
                (int)(file_base_name(folder) - folder), folder);
}

Sandbox *sandbox_open(Confinement confinement, const char *const *readable, Error *error)
{
    /* A parent that ignores it passes that on, and children would vanish without a status. */
    struct sigaction on_child;
    if (sigaction(SIGCHLD, NULL, &on_child) == 0 && on_child.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);

    Keeper keeper;
    if (!keeper_start(&keeper, error))
        return NULL;
    Sandbox *sandbox = memory_zeroed(1, sizeof *sandbox);
    *sandbox = (Sandbox){keeper, confinement, WALL_NONE, .name = "none"};
    add_readable(sandbox, system_files);
    add_readable(sandbox, readable);
    if (can_run_programs(keeper.folder, error) &&
        (confinement == CONFINE_NOTHING || confine(sandbox, error)))
        return sandbox;
    sandbox_close(sandbox);
    return NULL;
}

void sandbox_close(Sandbox *sandbox)
{
    if (!sandbox)
        return;
    keeper_stop(&sandbox->keeper);
    words_free(&sandbox->readable);
    words_free(&sandbox->closed);
    words_free(&sandbox->hidden);
    free(sandbox->bubblewrap);
    free(sandbox);
}

const char *sandbox_folder(const Sandbox *sandbox)
{
    return sandbox->keeper.folder;
}

const char *sandbox_name(const Sandbox *sandbox)
{
    return sandbox->name;
}
