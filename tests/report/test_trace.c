/* test_trace.c: --trace, with steps that are worked out by hand. */
#include <criterion/criterion.h>

#include "device/trace.h"
#include "support/shell.h"

Test(trace, reads_a_thread_as_reports_write_it)
{
    TraceRequest request = {0};
    Error error;
    cr_assert(trace_parse_thread("(1, 2):3,4,5", &request, &error));
    cr_expect(trace_is_asked_block(&request, (Dim3){1, 2, 0}));
    cr_expect_eq(trace_asked_thread(&request, (Dim3){8, 6, 7}), (5 * 6 + 4) * 8 + 3);
    cr_expect_eq(trace_asked_thread(&request, (Dim3){8, 4, 7}), TRACE_NONE);
    const char *const slips[] = {"",     "5",    "0:",   ":1",        "0:-1",        "0:1x",
                                 "(0:1", "0,:1", "0:1:", "0:1,2,3,4", "0:4294967296"};
    for (size_t i = 0; i < sizeof slips / sizeof *slips; i++)
        cr_expect_not(trace_parse_thread(slips[i], &request, &error), "%s", slips[i]);
}

/* Thread 3 of block 1 reads in[2 * 67], and gets what thread 60 read: in[2 * 124]. */
Test(trace, lists_a_programs_thread_in_every_launch)
{
    ShellResult run = shell_run("$LABCHECK run tests/report/programs/stages.cu --trace 1:3");
    expect_contains(run.err, "Thread 3 of block 1, in launch 1 (reverse)\n"
                             "  line 9    global load    in[134]              -> 134.5\n"
                             "  line 9    shared store   tile[3]              <- 134.5\n"
                             "  line 10   barrier\n"
                             "  line 12   shared load    tile[60]             -> 248.5\n"
                             "  line 12   global store   out[67]              <- 248.5\n"
                             "\nThread 3 of block 1, in launch 2 (shift)\n"
                             "  line 19   shared store   ring[96]             <- -3\n\n");
}

Test(trace, takes_the_case_of_a_labs_first_finding, .disabled = TESTS_SANITIZED)
{
    ShellResult run =
        shell_run("$LABCHECK lab3 tests/mistakes/lab3/no-barrier.cu --device sim --trace 0:1");
    expect_contains(run.out, "(filter) of case 7 x 1, radius 2\n");
    expect_contains(run.out, "tile[1]              <- 2  races with thread 0 of block 0, on line");
    expect_contains(run.out, "tile[2]              -> 1\n");
    expect_contains(run.out, "dst[1]               <- 12\n");
}
