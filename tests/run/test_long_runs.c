/* test_long_runs.c: runs that are stopped or sampled, and runs of very many launches. */
#include <criterion/criterion.h>
#include <jansson.h>
#include <signal.h>

#include "support/shell.h"

static json_t *document;

static void release_document(void)
{
    json_decref(document);
}

TestSuite(long_runs, .fini = release_document);

static void build_program(void)
{
    ShellResult build = shell_run("cp tests/run/programs/long_runs.cu $SCRATCH/app.cu && cd "
                                  "$SCRATCH && $LABCHECK nvcc -o app app.cu");
    cr_assert_eq(build.status, 0, "%s", build.err);
}

/* In a session of its own, since the program signals its whole group. */
static ShellResult run_as(const char *options, const char *arguments, int exit_status,
                          const char *status)
{
    ShellResult run = shell_run("cd $SCRATCH; LABCHECK_OPTIONS='--json run.json %s' "
                                "setsid env --default-signal ./app %s; exit $?",
                                options, arguments);
    cr_expect_eq(run.status, exit_status, "%d: %s", run.status, run.err);
    cr_expect_str_eq(run.out, "before\n");
    for (const char *line = run.err; *line; line += strcspn(line, "\n") + 1)
        cr_expect_leq(strcspn(line, "\n"), 100, "too wide: %.120s", line);
    release_document();
    document = json_load_file(scratch_path("run.json"), JSON_REJECT_DUPLICATES, NULL);
    cr_assert_not_null(document, "%s", run.err);
    cr_expect_str_eq(json_string_value(json_object_get(document, "status")), status);
    return run;
}

static json_t *item(const char *list, size_t index)
{
    return json_array_get(json_object_get(document, list), index);
}

static long number(const json_t *object, const char *key)
{
    cr_assert(json_is_integer(json_object_get(object, key)), "%s is no whole number", key);
    return (long)json_integer_value(json_object_get(object, key));
}

/* Each block of `slow` ends with one store of 4 sectors. */
static void expect_stop_in_the_launch(const char *cause)
{
    const json_t *stop = json_object_get(document, "stopped");
    cr_expect_str_eq(json_string_value(json_object_get(stop, "by")), cause);
    cr_expect_eq(number(stop, "launch"), 1);
    cr_expect_eq(number(stop, "blocks"), 1000000);
    cr_expect_gt(number(stop, "blocks_done"), 0);
    long ahead =
        number(item("launches", 0), "global_store_sectors") - 4 * number(stop, "blocks_done");
    cr_expect(ahead == 0 || ahead == 4, "%ld", ahead);
    cr_expect_null(item("findings", 0));
}

Test(long_runs, a_signal_or_the_limit_gives_the_report_so_far)
{
    build_program();
    ShellResult run = run_as("--html run.html", "slow group 2", 128 + SIGINT, "incomplete");
    expect_stop_in_the_launch("signal");
    expect_contains(run.err, "slow<<<1000000, 32>>>: 1 launch, unfinished (");
    expect_contains(run.err, "Ctrl-C (SIGINT) stopped the run in launch 1, of slow, with ");
    expect_contains(contents_of(scratch_path("run.html")), "<h2>The run was stopped</h2>");

    /* To labcheck alone: in a launch, and in host code that ignores it. */
    run_as("", "slow alone 15", 128 + SIGTERM, "incomplete");
    expect_stop_in_the_launch("signal");
    expect_contains(run_as("", "host", 128 + SIGHUP, "incomplete").err,
                    "SIGHUP stopped the run on the host, after launch 1.");
    cr_expect_eq(number(item("launches", 0), "global_store_sectors"), 16);

    /* The limit is no fault of a launch that makes progress. */
    run = run_as("--instruction-limit 200000", "slow", 3, "incomplete");
    expect_stop_in_the_launch("instruction_limit");
    expect_contains(run.err, "With --sample");
    expect_contains(run.err, "LABCHECK_OPTIONS");

    run = run_as("--instruction-limit 200000", "locked", 1, "failed");
    expect_contains(run.err, "Block 0 would never have ended.");
}

Test(long_runs, a_sample_has_whole_counts_and_only_true_findings)
{
    build_program();
    /* The places that the sample leaves out would send `scatter` astray, and fail the assertion. */
    ShellResult run = run_as("--sample", "sampled", 3, "incomplete");
    expect_contains(run.err, "The program's output is incomplete");
    cr_expect(json_is_true(json_object_get(document, "sampled")));
    cr_expect_null(item("findings", 0));
    /* 4096 * 256 - 100 ints are 131059.5 sectors. */
    cr_expect_eq(number(item("launches", 0), "global_store_sectors"), 131060);
    cr_expect_lt(number(item("launches", 0), "blocks_run"), 1000);
    cr_expect(json_is_object(json_object_get(item("launches", 0), "estimate")));
    cr_expect_str_eq(json_string_value(json_object_get(item("launches", 1), "basis")), "guess");

    /* All blocks read the same 256 floats, and DRAM gives them once. */
    cr_expect_eq(number(json_object_get(item("launches", 2), "estimate"), "dram_read_bytes"), 1024);

    /* No value steers `overrun`, so its fault in the last block stands. */
    run_as("--sample", "sampled overrun", 1, "failed");
    cr_expect_str_eq(json_string_value(json_object_get(item("findings", 0), "id")),
                     "out-of-bounds-global");
    cr_expect_null(item("findings", 1));
}

Test(long_runs, launches_are_apart_where_they_differ_and_the_report_stays_short)
{
    build_program();
    ShellResult run = run_as("--html run.html", "sweep", 0, "succeeded");
    expect_contains(run.err, "  strided<<<2, 64>>>: launches 1 to 300, ");
    expect_contains(run.err, "    13  global store         4   32.0     4  12.00   4.00 sectors");
    expect_contains(run.err, "to 200, 32>>>: launches ");
    expect_contains(run.err, "4.80 k        0 B           0 B  from launch 1\n");
    expect_lacks(run.err, "no row");
    /* Averaged over all launches, the store would cost 6.4 sectors and draw no warning. */
    expect_contains(run.err,
                    "In launches 307 to 331 of strided, a warp's store on this line takes 32");
    /* Strides 1 to 7 and the rest; then four ranges of sizes. */
    cr_expect_eq(json_array_size(json_object_get(document, "groups")), 8 + 4);
    cr_expect_eq(number(item("launches", 330), "group"), 7);
    cr_expect_eq(number(item("groups", 7), "launches"), 25);
    expect_contains(contents_of(scratch_path("run.html")), "launches 307 to 331</span>");
    size_t lines = 0;
    for (const char *at = run.err; (at = strchr(at, '\n')); at++)
        lines++;
    cr_expect_lt(lines, 70, "%s", run.err);
}
