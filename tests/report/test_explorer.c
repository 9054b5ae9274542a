/* test_explorer.c: real pages in a real browser. student.html does the clicking. */
#include <criterion/criterion.h>

#include "support/shell.h"

/* Every figure follows by hand from programs/stages.cu. Warp 1 of block 1 starts at in[192], with a
 * stride of two floats. Thread 32 then reads tile[63 - 32], which thread 31 took from in[2 * 95].
 * Of the 20 blocks of `shift`, the page keeps 0, 10 and 19, and block 5 for its race. */
static const char in_the_program[] =
    "opens on: Order | 21 | Thread 1 of block 5 writes it on line 19. Thread 0 of block 5 reads it "
    "on line 21. No barrier lies between the two, so a GPU may run either one first.\n"
    "marked: line 19 writes ring[32]: -1 | line 21 reads ring[32]: -1\n"
    "left out: Left out of this page: 16 of this launch's 20 blocks.\n"
    "conflict: Shared | 32 | 31 | 1 of 32\n"
    "waiting lanes: 31\n"
    "global: Line 9: warp 1 reads in 32 lanes, 4 bytes each | 8 | 2 words | 256 | 128\n"
    "first sector: in[192] | 0 | 1 | 2 | 3\n"
    "two steps on: Shared | Step 3 of 4 | tile[31] holds 190.5. Thread 31 wrote it on line 9, "
    "after it read that value from in[190].\n"
    "tile: 64 of 80 are filled, counting this warp up to this step and the others up to the next "
    "barrier. Empty: tile[64] to tile[79].\n"
    "two rows down: tile[95] lies outside the array.\n"
    "focus: tile[95]\n"
    "barriers: barrier on line 10 | barrier on line 10\n"
    "active: 32,32,32,8,8\n"
    "code: Line 12\n"
    "limit: true\n"
    "stores in PTX: 1\n"
    "chart: 8 global requests | 1.02 kB read 320 B written\n"
    "occupancy: Occupancy of shift: 78% | shared memory\n";

/* The file repeats the edge where it should mirror: its last window is 5 6 7 7 6, not 5 6 7 6 5. */
static const char in_the_lab[] =
    "opens on: Output | dst[0] is 9, where 11 is right. Thread 0 of block 0 wrote it on line 29.\n"
    "values: 1 | 2 | 3 | 4 | 5 | 6 | 7 | 11 | 12 | 15 | 20 | 25 | 28 | 29 | "
    "9 | 11 | 15 | 20 | 25 | 29 | 31\n"
    "last cell: dst[6] is 31, where 29 is right. Thread 6 of block 0 wrote it on line 29. | "
    "5 | 6 | 7\n"
    "its reads: src[4] | src[5] | src[6] | src[6] | src[5]\n"
    "follows to: Shared | tile[10] holds 6. Thread 10 wrote it on line 22, after it read that "
    "value from src[5].\n"
    "changes: Score | 16.5 / 35 | 6.67 / 85 | worse";

static const char without_scripts[] =
    "explorers without scripts: 0\n"
    "readable: 6.67 / 85 | Wrong output | 11 | 12 | 28 | 29 | 9 | 11 | 29 | 31 |  "
    "dst[(size_t)blockIdx.y * width + x] = sum;";

Test(explorer, a_student_finds_each_fault_in_its_view, .disabled = TESTS_SANITIZED)
{
    skip_without_browser();
    /* A disassembler that is missing leaves the PTX. */
    ShellResult run = shell_run(
        "NVDISASM=/absent $LABCHECK run tests/report/programs/stages.cu --html $SCRATCH/run.html\n"
        "$LABCHECK lab3 tests/mistakes/lab3/edge-repeated.cu --device sim --quiet "
        "--html $SCRATCH/lab.html --before tests/report/format-1.json\n"
        "DRIVER=$PWD/tests/report/student.html "
        "tests/report/inspect.sh $SCRATCH/run.html $SCRATCH/lab.html");
    expect_contains(run.out, in_the_program);
    expect_contains(run.out, in_the_lab);
    expect_contains(run.out, without_scripts);
    expect_lacks(run.out, "Error");
    run = shell_run("tests/report/inspect.sh $SCRATCH/run.html $SCRATCH/lab.html");
    cr_expect_str_eq(run.out, "4 layouts, 6 pictures, 0 problems\n", "%s%s", run.out, run.err);
}

Test(explorer, an_earlier_file_has_to_be_a_result)
{
    ShellResult run = shell_run("$LABCHECK lab3 --html $SCRATCH/a.html --before README.md");
    cr_expect_eq(run.status, 2);
    expect_contains(run.err, "README.md is neither a page nor a JSON result");
    run = shell_run("$LABCHECK run a.cu --before tests/report/format-1.json");
    cr_expect_eq(run.status, 2);
    expect_contains(run.err, "--before needs --html");
}
