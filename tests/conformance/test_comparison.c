/* test_comparison.c: the comparison with the record notices each kind of difference. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/shell.h"

Test(comparison, outputs_are_exact_unless_they_state_a_tolerance)
{
    const struct {
        const char *output;
        int status;
    } cases[] = {
        {"add 00ff\n~ sin 0.01 0.1 0 10 inf nan\n", 0},
        {"add 00ff\n~ sin 0.01 0.1 -0.009 10.9 inf -nan\n", 0},
        {"add 00fe\n~ sin 0.01 0.1 0 10 inf nan\n", 1},
        {"add 00ff\n~ sin 0.01 0.1 0.02 10 inf nan\n", 1},
        {"add 00ff\n~ sin 9 9 0 11.1 inf nan\n", 1},
        {"add 00ff\n~ sin 0.01 0.1 0 10 -inf nan\n", 1},
        {"add 00ff\n~ sin 0.01 0.1 nan 10 inf nan\n", 1},
        {"add 00ff\n~ sin 0.01 0.1 0 10 inf 0\n", 1},
        {"add 00ff\n~ sin 0.01 0.1 0 10 inf\n", 1},
        {"add 00ff\n~ sin 0.01 0.1 0 10 inf nan\nmore\n", 1},
        {"add 00ff\n", 1},
        {"", 1},
    };
    scratch_write("card", cases[0].output);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write("ours", cases[i].output);
        ShellResult run =
            shell_run("awk -f tests/conformance/outputs.awk \"$SCRATCH/card\" \"$SCRATCH/ours\"");
        cr_expect_eq(run.status, cases[i].status, "%s%s%s", cases[i].output, run.out, run.err);
    }
}

#define LAUNCH(kernel, loads) "{\"kernel\": \"" kernel "\", \"grid\": [1], \"loads\": " #loads "}\n"

Test(comparison, counts_differ_only_where_listed)
{
    const struct {
        const char *toolkit, *exceptions, *second_launch;
        int share, status;
        const char *says;
    } cases[] = {
        {"13.0", "", LAUNCH("tile<1>", 8), 95, 0, "equal on 2 of 2"},
        {"13.0", "", LAUNCH("tile<1>", 9), 50, 1, "differs: demo tile, loads 9 (card 8)"},
        {"13.0", "demo tile\n", LAUNCH("tile<1>", 9), 50, 0, "equal on 1 of 2"},
        {"13.0", "demo tile\n", LAUNCH("tile<1>", 9), 95, 1, "under 95%"},
        {"13.0", "demo tile\n", LAUNCH("tile<1>", 8), 50, 1, "but agrees"},
        {"13.0", "demo tile loads\n", LAUNCH("tile<1>", 9), 95, 0, "equal on 2 of 2"},
        {"13.0", "demo tile stores\n", LAUNCH("tile<1>", 9), 50, 1, "differs: demo tile"},
        {"12.0", "", LAUNCH("tile<1>", 9), 50, 0, "differs with this toolkit"},
        {"13.0", "", LAUNCH("other", 8), 50, 1, "the card ran tile"},
        {"13.0", "", "", 50, 1, "1 launches, and 2 on the card"},
    };
    scratch_write("counts.csv", "program,kernel,loads\ndemo,copy,4\ndemo,tile,8\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *json = text_format("{\"toolkit\": \"%s\",\n" LAUNCH("copy", 4) "%s", cases[i].toolkit,
                                 cases[i].second_launch);
        scratch_write("demo.json", json);
        scratch_write("listed", cases[i].exceptions);
        free(json);
        ShellResult run =
            shell_run("awk -f tests/conformance/counts.awk -v toolkit=13.0 -v share=%d"
                      " \"$SCRATCH/listed\" \"$SCRATCH\"/*.csv \"$SCRATCH\"/*.json",
                      cases[i].share);
        cr_expect_eq(run.status, cases[i].status, "%s%s", run.out, run.err);
        expect_contains(run.out, cases[i].says);
    }
}
