/* test_command.c: labcheck and the make targets, as a student uses them. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/memory.h"
#include "lab/pgm.h"
#include "support/shell.h"

#define MODEL "solutions/lab3/halo.cu"
#define FAKE_GPU "LD_LIBRARY_PATH=$(dirname $LABCHECK)/fake-cuda LABCHECK_LOCK_DIR=$SCRATCH "

static void expect_wrong_call(const char *arguments, const char *reason)
{
    ShellResult run = shell_run("$LABCHECK %s", arguments);
    cr_expect_eq(run.status, 2, "%s: %d", arguments, run.status);
    expect_contains(run.err, reason);
}

Test(command, a_wrong_call_is_named)
{
    expect_wrong_call("", "Usage:");
    expect_wrong_call("lab9", "lab1, lab2, lab3");
    expect_wrong_call("lab3 nowhere.cu", "nowhere.cu");
    expect_wrong_call("lab3 a.cu b.cu", "b.cu");
    expect_wrong_call("lab3 --seed -1", "whole number");
    expect_wrong_call("lab3 --device tpu", "auto, sim or gpu");
    expect_wrong_call("lab3 --fast", "unknown option");
    expect_wrong_call("lab3 --course nowhere.conf", "nowhere.conf");
    expect_wrong_call("lab3 --image README.md", "not a PGM");
    expect_wrong_call("lab4 --image datasets/cat.pgm", "does not work on pictures");
    expect_wrong_call("explain nothing", "no finding 'nothing'");
    expect_wrong_call("rubric", "name a lab");
}

Test(command, a_report_never_overwrites_the_students_file)
{
    const char *path = scratch_write("mine.cu", "// a night's work");
    expect_wrong_call("lab3 --json $SCRATCH/mine.cu", "would overwrite");
    cr_expect_str_eq(contents_of(path), "// a night's work");
}

Test(command, help_version_explain_and_rubric)
{
    expect_contains(shell_run("$LABCHECK --help").out, "--require-sandbox");
    expect_contains(shell_run("$LABCHECK --version").out, "labcheck 1.");
    expect_contains(shell_run("$LABCHECK explain race-shared").out, "__syncwarp");
    expect_contains(shell_run("$LABCHECK explain").out, "bank-conflict");
    expect_contains(shell_run("$LABCHECK rubric lab3").out, "up to 1.75 times");
    expect_contains(shell_run("$LABCHECK rubric lab5 --markdown").out, "tile\\[32\\]");
    expect_contains(shell_run("make help").out, "make labN");
}

Test(command, the_stamp_follows_only_what_bears_on_the_lab)
{
    const char *courses[] = {"", "# a remark\n[lab1]\ntiny = 1", "[lab3]\ntiny = 1"}, *stamps[3];
    for (size_t i = 0; i < COUNT_OF(courses); i++) {
        scratch_write("c.conf", courses[i]);
        stamps[i] =
            shell_run("$LABCHECK rubric lab3 --course $SCRATCH/c.conf --json - | grep stamp").out;
    }
    cr_expect_str_eq(stamps[0], stamps[1]);
    cr_expect_str_neq(stamps[0], stamps[2]);
}

Test(command, without_nvcc_nothing_is_graded)
{
    ShellResult run = shell_run("NVCC=/nowhere/nvcc $LABCHECK lab3 --json $SCRATCH/r.json");
    cr_expect_eq(run.status, 3);
    expect_contains(run.out, "Not graded");
    expect_lacks(run.out, "Score");
    expect_contains(contents_of(scratch_path("r.json")), "\"not-graded\"");
}

Test(command, a_right_file_gets_a_plain_screen_with_speed_pending)
{
    ShellResult run = shell_run("$LABCHECK lab3 " MODEL " --device sim --seed 987654321");
    cr_expect_eq(run.status, 0, "%s", run.out);
    expect_contains(run.out, "Score: 85 / 85, and 15 points for speed are pending");
    expect_contains(run.out, "shared load");
    expect_lacks(run.out, "\033");
    expect_lacks(run.out, "987654321");
    for (const char *line = run.out; *line; line += strcspn(line, "\n") + 1)
        cr_expect_leq(strcspn(line, "\n"), 100, "%s", line);
}

Test(command, a_wrong_output_is_shown_beside_the_expected_one)
{
    ShellResult run = shell_run("$LABCHECK lab3 tests/mistakes/lab3/edge-repeated.cu --device sim");
    cr_expect_eq(run.status, 1);
    /* 1 to 7 at radius 2, with the edge repeated: 2 + 1 + 1 + 2 + 3 where 11 is right. */
    expect_contains(run.out, "  11   12   15   20   25   28   29  |   9*  11*  15 ");
    expect_contains(run.out, "all in the first 2 columns and the last 2 columns");
    expect_contains(run.out, "Next:");
}

Test(command, course_settings_change_the_points)
{
    scratch_write("c.conf", "speed = off\ntoolkit = 11.8\n[lab3]\nborders = 12.5\nanswers = 0");
    ShellResult run = shell_run("$LABCHECK lab3 " MODEL " --course $SCRATCH/c.conf");
    expect_contains(run.out, "Score: 77.5 / 77.5\n");
    expect_contains(run.out, "The course grades with CUDA 11.8");
}

Test(command, own_picture_through_make, .disabled = TESTS_SANITIZED)
{
    scratch_write("my photo; 1.pgm", "P2 3 2 255  255 255 255  255 255 255");
    ShellResult run = shell_run("make lab1 FILE=solutions/lab1/resize.cu DEVICE=sim "
                                "IMAGE=\"$SCRATCH/my photo; 1.pgm\" SAVE=$SCRATCH/out.pgm");
    cr_expect_eq(run.status, 0, "%s", run.err);
    expect_contains(run.out, "the output is right");
    cr_expect_str_eq(contents_of(scratch_path("out.pgm")), "P5\n2 1\n255\n\xfd\xfd");
}

Test(command, lab_4_sweeps_the_register_limit)
{
    ShellResult run = shell_run("$LABCHECK lab4 solutions/lab4/registers.cu --device sim");
    expect_contains(run.out, "Register-limit sweep of spilled_ring");
    expect_contains(run.out, "\n     48         48            0        62%");
    expect_contains(run.out, "\n     32         32 ");
}

Test(command, lab_5_draws_the_records_conflict)
{
    ShellResult run = shell_run("$LABCHECK lab5 --device sim");
    expect_contains(run.out, "where lane 0 is at `tile[0][2]`, takes");
    expect_contains(run.out, "4 wavefronts, and the fewest is 2");
    expect_contains(run.out, "\nbank  0  1  2");
}

Test(command, lab_5_shows_shared_traffic_when_nothing_is_wasted)
{
    ShellResult run = shell_run("$LABCHECK lab5 solutions/lab5/banks.cu --device sim");
    expect_contains(run.out, "shared store      1024   32.0     4   1.00   1.00 wavefronts");
}

Test(gpu, an_unusable_card_is_a_note_unless_it_was_asked_for)
{
    ShellResult run = shell_run(FAKE_GPU "FAKE_CUDA_DRIVER=11000 $LABCHECK lab3 " MODEL);
    cr_expect_eq(run.status, 0, "%s", run.out);
    expect_contains(run.out, "Note: The GPU cannot be used");
    run = shell_run(FAKE_GPU "FAKE_CUDA_DRIVER=11000 $LABCHECK lab3 " MODEL " --device gpu");
    cr_expect_eq(run.status, 3);
    expect_contains(run.out, "Not graded: The GPU cannot be used");
}

/* The fake card runs no student's kernel, so it leaves every output wrong. */
Test(gpu, wrong_output_on_the_card_costs_only_speed)
{
    ShellResult run = shell_run(FAKE_GPU "$LABCHECK lab3 " MODEL);
    cr_expect_eq(run.status, 1);
    expect_contains(run.out, "[gpu-mismatch]");
    expect_contains(run.out, "Score: 85 / 100\n");
}

Test(gpu, a_failing_card_leaves_speed_pending)
{
    ShellResult run = shell_run(FAKE_GPU "FAKE_CUDA_CRASH=cuLaunchKernel $LABCHECK lab3 " MODEL);
    expect_contains(run.out, "Score: 85 / 85, and 15 points");
    expect_contains(run.out, "Note: Speed is pending");
}
