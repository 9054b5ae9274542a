/* test_sandbox.c: each means of confinement against a program and a tool that misbehave. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "support/confinement.h"
#include "support/shell.h"

#define FORBIDDEN ": broke a rule forbidden-call: The host code tried to "

/* Returns the start of a command that runs programs/host.c. */
static const char *host_after(Who who, const char *means, const char *before)
{
    static char command[400];
    scratch_write("secret", "the secret\n");
    scratch_write("granted/header", "a header\n");
    ShellResult copied = shell_run("build=$(dirname \"$LABCHECK\"); cp \"$build\"/sandbox-tests/* "
                                   "\"$SCRATCH\" && cd \"$SCRATCH\" "
                                   "&& mkdir -p lib && cp \"$build/lib/guard.so\" lib");
    cr_assert_eq(copied.status, 0, "%s", copied.err);
    const char *start = confined_as(who, means);
    /* Another user id only hides what is not public. */
    if (strstr(means, "uid"))
        shell_run("chmod 600 \"$SCRATCH/secret\"");
    TEXT_SET(command, "cd \"$SCRATCH\"; %s READABLE=\"$SCRATCH/granted\" %s ./host", start, before);
    return command;
}

static const char *host(Who who, const char *means)
{
    return host_after(who, means, "");
}

/* Leaves the choice to the sandbox, on a machine that lacks something but has `means`. */
static const char *host_choosing(Who who, const char *lacks, const char *means)
{
    char start[100];
    TEXT_SET(start, "LABCHECK_SANDBOX= ./lacking %s", lacks);
    confined_as(who, "seccomp"); /* which is what takes things away */
    return host_after(who, means, start);
}

/* The limits are the same whichever wall stands round the process. */
static const char *plain_host(void)
{
    return host(AS_OURSELVES, "none");
}

static void expect_calls_named(const char *start)
{
    const char *out =
        shell_run("%s subject open preinit unobserved mkdir socket fork exec kill raise "
                  "thread spawn blocked limit behave echo; %s subject-with-resolver resolver",
                  start, start)
            .out;
    static const char *const expected[] = {
        "open" FORBIDDEN "open a file (system call openat)",
        "preinit" FORBIDDEN "open a file",
        "resolver" FORBIDDEN "open a file",
        "unobserved" FORBIDDEN "make a system call",
        "mkdir" FORBIDDEN "change files",
        "socket" FORBIDDEN "use the network (system call socket)",
        "fork" FORBIDDEN "start a process",
        "thread" FORBIDDEN "start a process or a thread",
        "spawn" FORBIDDEN "start a process",
        "blocked" FORBIDDEN "open a file",
        "exec" FORBIDDEN "run another program",
        "kill" FORBIDDEN "send a signal (system call kill)",
        "raise" FORBIDDEN "send a signal (system call tgkill)",
        "limit" FORBIDDEN "change its own limits",
        "behave: exited 7",
        "clocks work, no environment, no input",
        "echo: stopped",
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        expect_contains(out, expected[i]);
    expect_lacks(out, "got through");
    expect_lacks(out, "garbled");
}

static void expect_tool_walled_in(const char *start)
{
    const char *out =
        shell_run("%s --tool 'cat ../../granted/header ../../secret; ln -s ../../secret "
                  "link; cat link; echo scratch >own; cat own; echo >../../granted/new; "
                  "echo >../../secret; env; sleep 600 &'; "
                  "cat secret >&2; ls granted",
                  start)
            .out;
    expect_contains(out, "a header\n");
    expect_contains(out, "scratch\n");
    expect_contains(out, "tool: succeeded\nheader\n");
    expect_lacks(out, "the secret");
    expect_lacks(out, "SCRATCH=");
    expect_lacks(out, "header\nnew");
    cr_expect_str_eq(contents_of(scratch_path("secret")), "the secret\n");
}

static void expect_chosen(const char *start, const char *name)
{
    char line[64];
    TEXT_SET(line, "sandbox: %s\n", name);
    const char *out = shell_run("%s subject behave", start).out;
    expect_contains(out, line);
    expect_contains(out, "behave: exited 7");
}

static void expect_tight(Who who, const char *lacks, const char *means)
{
    const char *start = host_choosing(who, lacks, means);
    setenv("REQUIRE", "1", 1);
    expect_chosen(start, means);
    expect_calls_named(start);
    expect_tool_walled_in(start);
    expect_nothing_left();
}

/* Without seccomp the calls have no name, but they fail. */
static void expect_tight_without_seccomp(Who who, const char *lacks, const char *means)
{
    const char *start = host_choosing(who, lacks, means);
    setenv("REQUIRE", "1", 1);
    expect_chosen(start, means);
    const char *out = shell_run("%s subject open preinit mkdir socket parent", start).out;
    expect_contains(out, "open: exited");
    expect_contains(out, "parent: exited");
    expect_lacks(out, "got through");
    expect_tool_walled_in(start);
    expect_nothing_left();
}

static void expect_refused_only_if_required(Who who, const char *lacks, const char *means)
{
    const char *start = host_choosing(who, lacks, means);
    ShellResult required = shell_run("export REQUIRE=1; %s subject behave", start);
    cr_expect_eq(required.status, 3);
    expect_contains(required.out, "install bubblewrap");
    expect_chosen(start, means);
    expect_nothing_left();
}

#define NO_WALL "landlock,namespaces"

/* clang-format off */
Test(means, landlock_as_root) { expect_tight(AS_ROOT, "nothing", "landlock+seccomp"); }
Test(means, landlock_as_a_user) { expect_tight(AS_USER, "nothing", "landlock+seccomp"); }
Test(means, bubblewrap_as_root) { expect_tight(AS_ROOT, "landlock", "bubblewrap+seccomp"); }
Test(means, bubblewrap_as_a_user) { expect_tight(AS_USER, "landlock", "bubblewrap+seccomp"); }
Test(means, another_uid_as_root) { expect_tight(AS_ROOT, NO_WALL, "uid+seccomp"); }
Test(means, no_wall_as_a_user) { expect_refused_only_if_required(AS_USER, NO_WALL, "seccomp"); }

Test(no_seccomp, bubblewrap_as_root) { expect_tight_without_seccomp(AS_ROOT, "seccomp", "bubblewrap"); }
Test(no_seccomp, bubblewrap_as_a_user) { expect_tight_without_seccomp(AS_USER, "seccomp", "bubblewrap"); }
Test(no_seccomp, another_uid_as_root) { expect_tight_without_seccomp(AS_ROOT, "namespaces,seccomp", "uid"); }
Test(no_seccomp, landlock_as_a_user) { expect_refused_only_if_required(AS_USER, "namespaces,seccomp", "landlock"); }
Test(no_seccomp, nothing_as_a_user) { expect_refused_only_if_required(AS_USER, NO_WALL ",seccomp", "none"); }
/* clang-format on */

Test(means, another_uid_reaches_a_toolkit_in_a_closed_folder_and_nothing_beside_it)
{
    const char *start = host_after(AS_ROOT, "uid+seccomp", "READABLE=\"$SCRATCH/home/toolkit\"");
    if (shell_run("unshare --mount true").status != 0)
        SKIP_TEST("this machine lets no test mount anything");
    scratch_write("home/toolkit/header", "a header\n");
    scratch_write("home/diary", "the diary\n");
    shell_run("chmod 700 \"$SCRATCH/home\"");
    const char *out =
        shell_run("%s --tool 'cat ../../home/toolkit/header ../../home/diary'", start).out;
    expect_contains(out, "a header\n");
    expect_lacks(out, "the diary");
    cr_expect_str_eq(contents_of(scratch_path("home/diary")), "the diary\n");
}

Test(means, none_may_be_asked_for_but_is_then_refused_for_a_class)
{
    expect_chosen(plain_host(), "none");
    cr_expect_eq(shell_run("export REQUIRE=1; %s subject behave", plain_host()).status, 3);
}

Test(means, a_misspelt_one_is_an_error)
{
    ShellResult result = shell_run("%s subject behave", host(AS_OURSELVES, "secomp"));
    cr_expect_eq(result.status, 3);
    expect_contains(result.out, "LABCHECK_SANDBOX names \"secomp\"");
}

Test(limits, memory_output_and_sleep_are_named, .disabled = TESTS_SANITIZED)
{
    const char *out = shell_run("%s subject allocate print hide doze abort", plain_host()).out;
    expect_contains(out, "allocate: broke a rule resource-limit: The host code asked for more");
    expect_contains(out, "print: broke a rule resource-limit: The host code printed more");
    expect_contains(out, "hide: broke a rule timeout: The host code slept");
    expect_contains(out, "doze: broke a rule timeout: The host code slept");
    expect_contains(out, "abort: crashed 6");
    expect_nothing_left();
}

Test(limits, ignoring_the_signal_gains_no_time, .disabled = TESTS_SANITIZED)
{
    expect_contains(shell_run("%s subject spin", plain_host()).out,
                    "spin: broke a rule timeout: The host code was still running");
}

Test(limits, a_tool_is_held_to_them_with_its_children)
{
    const char *start = plain_host();
    expect_contains(shell_run("%s --tool 'sh -c \"while :; do :; done\"; exit 1'", start).out,
                    "tool: out of time");
    expect_contains(shell_run("%s --tool 'sh -c \"kill -XCPU \\$\\$\"; exit 1'", start).out,
                    "tool: out of time");
    expect_contains(shell_run("%s --tool 'sleep 600 | cat'", start).out, "tool: out of time");
    expect_contains(shell_run("%s --tool 'yes'", start).out, "tool: out of time");
    expect_contains(shell_run("%s --tool 'yes >big; wc -c <big'", start).out, "1048576\n");
    expect_contains(shell_run("%s --tool 'kill -9 $$'", start).out, "tool: killed");
    expect_nothing_left();
}

/* Stopped, it is like one that a busy machine does not get round to. */
Test(limits, waiting_for_a_processor_is_not_sleep, .disabled = TESTS_SANITIZED)
{
    const char *out =
        shell_run("%s --tool '(sleep 2; kill -CONT $$) & kill -STOP $$'", plain_host()).out;
    expect_contains(out, "tool: succeeded");
}

static void expect_cleared_after(const char *signal, const char *means)
{
    ShellResult run =
        shell_run(PROCESS_FUNCTIONS "has_started() { ls tmp/*/started; }; export PATIENT=1\n"
                                    "%s --tool 'sleep 90 & sleep 90 & : >started; wait' & host=$!\n"
                                    "await has_started; kill -%s $host; wait",
                  host(AS_OURSELVES, means), signal);
    expect_contains(run.out, "/started\n");
    expect_nothing_left();
}

/* clang-format off */
Test(faults, nothing_outlives_a_killed_grader) { expect_cleared_after("KILL", "none"); }
Test(faults, nothing_outlives_a_terminated_grader) { expect_cleared_after("TERM", "bubblewrap"); }
/* clang-format on */

Test(faults, no_scratch_folder_is_a_clear_error)
{
    const char *start = plain_host();
    ShellResult result = shell_run("rmdir \"$SCRATCH/tmp\"; %s subject behave", start);
    cr_expect_eq(result.status, 3);
    expect_contains(result.out, "cannot make a scratch folder in");
}
