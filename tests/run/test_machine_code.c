/* test_machine_code.c: spills, joined accesses and live registers, on their lines. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "support/shell.h"

#define PROGRAM "tests/run/programs/spills.cu"

static void skip_without_disassembler(void)
{
    unsetenv("NVDISASM");
    if (shell_run("command -v nvdisasm || test -x .cuda/bin/nvdisasm").status != 0)
        SKIP_TEST("nvdisasm is not installed");
}

static long number_from(const char *command)
{
    return strtol(shell_run("cd $SCRATCH && %s", command).out, NULL, 10);
}

Test(machine_code, the_marked_spills_are_those_that_ptxas_counts)
{
    skip_without_disassembler();
    ShellResult run = shell_run("$LABCHECK run " PROGRAM " --json $SCRATCH/run.json");
    expect_contains(contents_of(scratch_path("run.json")),
                    "65536 registers / (2 blocks x 1024 threads) = 32.");
    expect_contains(run.err, "  line  stores  loads  in a loop\n");
    ShellResult listing = shell_run("$LABCHECK sass " PROGRAM " --ptx | tee $SCRATCH/listing");

    long spill_bytes = number_from("jq '.kernels[0].spill_bytes' run.json");
    cr_assert_gt(spill_bytes, 0);
    cr_expect_eq(number_from("awk '/<- spill/ { sum += /L(.LU)?.128/ ? 16 : /L(.LU)?.64/ ? 8 : 4 }"
                             " END { print sum }' listing"),
                 spill_bytes);
    cr_expect_eq(number_from("jq '[.lines[].spill_instructions] | add' run.json"),
                 number_from("grep -c '<- spill' listing"));
    /* Only the array has an address that is worked out at run time. */
    cr_expect_gt(number_from("grep -cE '\\| LDL R[0-9]+, \\[R[0-9]+\\] +<- local array' listing"),
                 0);
    long live = number_from("jq '.lines[] | select(.line == 11).live_registers' run.json");
    cr_expect(live >= 24 && live <= 32, "%ld are live in a loop that spills at 32", live);
    cr_expect_eq(number_from("jq '[.kernels[1].lines[].spill_instructions] | add + 1' run.json"),
                 1);

    cr_expect_eq(number_from("jq '.kernels[1].register_limit' run.json"), 80);
    expect_contains(listing.out, "ld.shared.u32 ");
    cr_expect_eq(number_from("grep -c '<- joined' listing"), 1);
    cr_expect_eq(number_from("awk '/^  line [0-9]/ { line = $2 + 0 }"
                             " /LDS.128 .*<- joined: 16 bytes, not 4/ { print line }' listing"),
                 28);
}

Test(machine_code, without_nvdisasm_a_line_says_so_and_the_rest_stands)
{
    ShellResult run =
        shell_run("NVDISASM=/nowhere $LABCHECK run " PROGRAM " --json $SCRATCH/run.json");
    cr_expect_eq(run.status, 0);
    expect_contains(run.err, "Spills of crowded, at 32 registers. __launch_bounds__(1024, 2) sets");
    expect_contains(run.err, "The machine code is left out: NVDISASM is set to /nowhere");
    expect_contains(contents_of(scratch_path("run.json")),
                    "\"live_registers\": null, \"spill_instructions\": null");
}
