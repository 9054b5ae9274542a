/* test_faults.c: when the machine fails, nothing is graded and no earlier result is damaged. */
#include <criterion/criterion.h>

#include "containment/attempts.h"

#define EARLIER "an earlier result\n"

TestSuite(faults, .disabled = TESTS_SANITIZED);

static void expect_not_graded(ShellResult run, const char *reason)
{
    cr_expect_eq(run.status, 3, "status %d:\n%s%s", run.status, run.out, run.err);
    const char *lines = result_lines();
    cr_expect(text_starts_with(lines, "not-graded "), "%s", lines);
    expect_contains(lines, reason);
    expect_lacks(run.out, "Score");
    expect_nothing_left();
}

/* Once a process like the pattern runs, signals it ($pid) or labcheck ($parent). */
static ShellResult grade_and_kill(const char *source, const char *pattern, const char *kill)
{
    scratch_write("a.cu", source);
    return shell_run(PROCESS_FUNCTIONS "%s & parent=$!\n"
                                       "await find_process '%s' && kill %s; wait $parent",
                     labcheck_as(AS_OURSELVES, ""), pattern, kill);
}

#define ASSEMBLER "^([^ ]*[-/])?as "
#define PROGRAM "^/lib.*/program$"
#define SLOW_TO_RUN "#include <unistd.h>\n" ENTRY_HEAD "{ pause(); return cudaSuccess; }\n"

Test(faults, a_killed_compiler)
{
    expect_not_graded(grade_and_kill(NEVER_COMPILES, ASSEMBLER, "-KILL $pid"), "Killed");
    expect_not_graded(grade_and_kill(NEVER_COMPILES, "^[^ ]*/nvcc .*--keep", "-KILL $pid"),
                      "signal 9");
}

Test(faults, a_killed_program)
{
    scratch_write("a.cu", "#include <unistd.h>\n" ENTRY_HEAD
                          "{ if (width == 7) pause(); return cudaSuccess; }\n");
    ShellResult run =
        shell_run(PROCESS_FUNCTIONS
                  "is_asleep() { find_process '" PROGRAM "' && sleep 0.5 && [ -d /proc/$pid ]; }\n"
                  "%s & parent=$!\nawait is_asleep && kill -KILL $pid; wait $parent",
                  labcheck_as(AS_OURSELVES, ""));
    expect_not_graded(run, "something outside the grader ended the program");
}

Test(faults, a_killed_labcheck)
{
    const char *earlier = scratch_write("out/result.json", EARLIER);
    cr_expect_eq(grade_and_kill(NEVER_COMPILES, ASSEMBLER, "-KILL $parent").status, 128 + 9);
    expect_nothing_left();
    cr_expect_eq(grade_and_kill(SLOW_TO_RUN, PROGRAM, "-KILL $parent").status, 128 + 9);
    expect_nothing_left();
    cr_expect_str_eq(contents_of(earlier), EARLIER);
}

/* Runs the script where the folder is a disk of its own, of this size. */
static ShellResult on_small_disk(const char *folder, const char *size, const char *script)
{
    scratch_write("script", script);
    if (shell_run("unshare -rm mount -t tmpfs none \"$SCRATCH\"").status != 0)
        SKIP_TEST("this machine does not let a test mount a disk of its own");
    return shell_run(
        "cd \"$SCRATCH\"; unshare -rm sh -c 'mount -t tmpfs -o size=%s none %s && . ./script'",
        size, folder);
}

static void use_model_answer(void)
{
    scratch_write("a.cu", contents_of(project_path("solutions/lab2/launch.cu")));
}

Test(faults, a_full_scratch_disk)
{
    use_model_answer();
    const char *labcheck = labcheck_as(AS_OURSELVES, "");
    expect_not_graded(on_small_disk("tmp", "4k", labcheck), "No space left on device");
    expect_not_graded(on_small_disk("tmp", "4m", labcheck), "is full");
    /* This one has room at first, and fills up under the assembler. */
    scratch_write("a.cu", "asm(\".data\\n.fill 30000000, 1, 1\\n.text\");\n");
    expect_not_graded(on_small_disk("tmp", "16m", labcheck), "");
}

Test(faults, a_full_output_disk)
{
    char script[700];
    scratch_write("a.cu", "");
    TEXT_SET(script,
             "echo earlier >out/result.json; %s --quiet; echo \"status $?\"; ls out; cat out/*",
             labcheck_as(AS_OURSELVES, ""));
    ShellResult run = on_small_disk("out", "4k", script);
    cr_expect_str_eq(run.out, "status 3\nresult.json\nearlier\n");
    expect_contains(run.err, "cannot write out/result.json: No space left on device");
}

Test(faults, a_read_only_output_folder)
{
    scratch_write("a.cu", "");
    const char *earlier = scratch_write("out/result.json", EARLIER);
    ShellResult run = shell_run("chmod 555 \"$SCRATCH/out\"; %s", labcheck_as(AS_USER, ""));
    cr_expect_eq(run.status, 3);
    expect_contains(run.err, "cannot write out/result.json: Permission denied");
    cr_expect_str_eq(contents_of(earlier), EARLIER);
}

Test(faults, a_screen_that_cannot_be_written)
{
    scratch_write("a.cu", "");
    ShellResult run = shell_run("%s >/dev/full", labcheck_as(AS_OURSELVES, ""));
    cr_expect_eq(run.status, 3);
    expect_contains(run.err, "cannot write to standard output");
}
