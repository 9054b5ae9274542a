/* test_own_case.c: a case of the student's own, grading on each save, and findings for an editor.
 */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "lab/own_case.h"
#include "support/shell.h"

/* What the text is read as, or why it is refused. */
static const char *reading_of(const char *lab_name, const char *text)
{
    static Error said;
    const Lab *lab = lab_find(lab_name);
    Case test;
    if (own_case_parse(lab, text, &test, &said)) {
        Text sizes = {0};
        own_case_describe(&sizes, lab, &test);
        error_format(&said, "%s%s", sizes.data, test.data == DATA_COUNTING ? "" : ",random");
        text_free(&sizes);
    }
    return said.message;
}

Test(own_case, sizes_are_read_as_a_student_would_type_them)
{
    static const char *const rows[][3] = {
        {"lab3", "9x1,r=2", "9x1,radius=2"},
        {"lab3", "9 x 4, radius 512", "9x4,radius=512"},
        {"lab3", "r=0,9×2", "9x2,radius=0"},
        {"lab3", "h=3,w=5,random", "5x3,radius=2,random"},
        {"lab3", "1025", "1025x1,radius=2,random"},
        {"lab1", "65536X2,p=3", "65536x2,padding=3,random"},
        {"lab4", "two_rings, n = 2, rounds = 0", "two_rings,n=2,rounds=0"},
        {"lab4", "m=9,lookup", "lookup,n=3,m=9"},
        {"lab5", "transpose_wide,4x8", "transpose_wide,4x8"},
        {"lab5", "records,7", "records,n=7"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        cr_expect_str_eq(reading_of(rows[i][0], rows[i][1]), rows[i][2]);
}

Test(own_case, what_the_contract_rules_out_is_named)
{
    static const char *const rows[][3] = {
        {"lab3", "0x1", "allows width from 1 to 1048576, not 0"},
        {"lab3", "9x1,r=513", "allows radius from 0 to 512, not 513"},
        {"lab3", "r=-1", "not -1"},
        {"lab3", "4294967305", "not 4294967305"},
        {"lab3", "9x1,q=1", "no size 'q'"},
        {"lab3", "9,1", "which size is the 1?"},
        {"lab3", "9x", "height needs a whole number"},
        {"lab3", "r=2.5", "whole numbers"},
        {"lab3", "r=1,r=2", "radius is given twice"},
        {"lab3", "1048576x65535", "too large to simulate"},
        {"lab2", "3x1,r=3", "a radius below the width"},
        {"lab4", "n=3", "name the entry to call"},
        {"lab4", "histogram,m=0", "allows m from 1 to 1000"},
        {"lab5", "records,3x3", "no size 'height'"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_contains(reading_of(rows[i][0], rows[i][1]), rows[i][2]);
}

Test(own_case, every_entry_of_every_lab_takes_the_sizes_of_its_small_cases)
{
    size_t count;
    const Lab *const *labs = lab_all(&count);
    for (size_t i = 0; i < count; i++) {
        Plan plan = {0};
        labs[i]->plan(&plan);
        for (const Case *test = plan.cases; test < plan.cases + plan.count; test++) {
            if (test->is_far || test->is_sampled || test->picture)
                continue;
            Text sizes = {0};
            Case own = {0};
            Error error = {""};
            own_case_describe(&sizes, labs[i], test);
            cr_expect(own_case_parse(labs[i], text_string(&sizes), &own, &error), "%s",
                      error.message);
            cr_expect(own.entry == test->entry && own.width == test->width &&
                          own.height == test->height && own.parameter == test->parameter,
                      "%s %s", labs[i]->name, text_string(&sizes));
            text_free(&sizes);
        }
        free(plan.cases);
    }
}

Test(own_case, it_shows_the_input_and_both_outputs_and_calls_junk_junk)
{
    ShellResult run = shell_run("$LABCHECK lab3 tests/mistakes/lab3/no-barrier.cu --case 33x1,r=1");
    cr_expect_eq(run.status, 1);
    expect_contains(run.out, "Input src, 33 x 1\n");
    expect_contains(run.out, "  y = 0      1     2     3     4 ");
    expect_contains(run.out, "  y = 0      5     6     9    12 "); /* 2 + 1 + 2, 1 + 2 + 3, ... */
    expect_contains(run.out, "  y = 0   junk* junk*   97\n"); /* the second warp has not yet run */
    expect_contains(run.out, "read `tile[1]` (shared byte 4) on line 29");
    expect_contains(run.out, "Case 33 x 1, radius 1: wrong. It earns no points.\nNext:  Race");
    expect_lacks(run.out, "Score");
}

/* Each save waits for the run before it, and the whole is stopped if it hangs. */
Test(own_case, watching_says_what_a_save_changed_in_lines_that_the_editors_task_matches,
     .disabled = TESTS_SANITIZED)
{
    ShellResult run = shell_run(
        "cp tests/mistakes/lab3/edge-repeated.cu $SCRATCH/halo.cu; mkfifo $SCRATCH/pipe; "
        "timeout 200 $LABCHECK lab3 $SCRATCH/halo.cu --case 9x1 --watch --brief >$SCRATCH/pipe & "
        "runs=0; while IFS= read -r line; do printf '%%s\\n' \"$line\"; "
        "case $line in Waiting*) runs=$((runs + 1)); [ $runs = 1 ] || break; "
        "cp solutions/lab3/halo.cu $SCRATCH/new && mv $SCRATCH/new $SCRATCH/halo.cu ;; esac; "
        "done <$SCRATCH/pipe >$SCRATCH/screen; kill $!; cat $SCRATCH/screen");
    expect_contains(run.out, "Case 9 x 1, radius 2: right.");
    expect_contains(run.out, "Since the last run\n  The output is now right.\n"
                             "  Gone: Wrong output [wrong-output]\n");
    ShellResult matched = shell_run(
        "jq -r --rawfile screen $SCRATCH/screen '.tasks[].problemMatcher | . as $matcher | "
        "$screen | split(\"\\n\")[] | (match($matcher.pattern.regexp) | [0, .captures[].string] | "
        "\"\\(.[$matcher.pattern.file][-7:]) \\(.[$matcher.pattern.line]) "
        "\\(.[$matcher.pattern.severity]) \\(.[$matcher.pattern.code]) "
        "\\(.[$matcher.pattern.message][:41])\"), "
        "(select(test($matcher.background.beginsPattern // \"^-$\")) | \"begins\"), "
        "(select(test($matcher.background.endsPattern // \"^-$\")) | \"ends\")' "
        ".vscode/tasks.json");
#define PROBLEM "halo.cu 29 error wrong-output Wrong output: thread 0 of block 0 wrote 9\n"
    cr_expect_str_eq(matched.out, PROBLEM "begins\n" PROBLEM "ends\nbegins\nends\n", "%s%s",
                     matched.out, matched.err);
}
