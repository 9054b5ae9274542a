/* test_drill.c: the generator of drills, and the two commands that use it. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "drill/drill.h"
#include "support/shell.h"

static size_t widest_line(const char *text)
{
    size_t widest = 0;
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        widest = length > widest ? length : widest;
    }
    return widest;
}

/* DRILLS_EACH=100 makes this a longer trial, and DRILLS_SHOWN=1 prints them. */
Test(drills, the_simulator_bears_out_the_reasoning_of_every_topic_and_level)
{
    const char *asked = getenv("DRILLS_EACH");
    const size_t kinds = (size_t)DRILL_TOPICS * DRILL_LEVELS;
    const size_t count = kinds * (asked ? strtoul(asked, NULL, 10) : 3);
    Drill *drills = memory_zeroed(count, sizeof *drills);
    for (size_t i = 0; i < count; i++)
        drills[i] = (Drill){&drill_topics[i % kinds / DRILL_LEVELS], 1 + (int)(i % DRILL_LEVELS),
                            .random = {i << 32}};
    Error error;
    cr_expect(
        drills_make(drills, count, &(DrillSettings){architecture_find("sm_90"), 1, false}, &error),
        "%s", error.message);
    for (Drill *drill = drills; drill < drills + count; drill++) {
        const char *listing = text_string(&drill->listing), *picture = text_string(&drill->picture);
        cr_expect_eq(drill->redraws, 0, "%s, level %d", drill->topic->name, drill->level);
        cr_expect(*picture && widest_line(picture) <= 100 && widest_line(listing) <= 92, "%s%s",
                  listing, picture);
        if (getenv("DRILLS_SHOWN"))
            printf("== %s:%d = %d\n%s%s\n%s\n", drill->topic->name, drill->level, drill->answer,
                   listing, drill->question, picture);
        drill_free(drill);
    }
    free(drills);
}

#define DRILL "XDG_STATE_HOME=$SCRATCH $LABCHECK drill "

static const char *standings(void)
{
    return contents_of(scratch_path("cuda-memory-labs/drill.conf"));
}

Test(drills, a_right_answer_leads_to_a_harder_level_and_a_wrong_one_back)
{
    scratch_write("cuda-memory-labs/drill.conf", "sectors = 1\r\nraces = 4\r\n");
    ShellResult run =
        shell_run("printf 'many\\n256 / 32 sectors\\n1\\n' | " DRILL "1 --seed 1 --count 2");
    cr_expect_eq(run.status, 0, "%s", run.err);
    expect_contains(run.out, "out[t] = in[2 * t];");
    expect_contains(run.out, "Type one number");
    expect_contains(run.out, "Right. The simulator says");
    expect_contains(run.out, "You are up to level 2 of sectors.\n\n== sectors, level 2 of 3 ==");
    expect_contains(run.out, "Not 1. The simulator says");
    expect_contains(run.out, "You are back at level 1 of sectors.\n\n1 of 2 right.\n");
    expect_contains(standings(), "sectors = 1\nlaunch = 0\nraces = 4\n");
    expect_contains(shell_run(DRILL "--list").out, "races       level 3");
}

Test(drills, a_wrong_call_is_refused_before_anything_is_compiled)
{
    const char *const calls[][2] = {
        {DRILL "banks", "sectors, launch, races"},
        {DRILL "--level 4", "--level"},
        {"$LABGRADE exam --out $SCRATCH/exam", "a roster"},
        {"$LABGRADE exam $SCRATCH/class.csv --out $SCRATCH/exam --topics races:9", "from 1 to 3"},
        {"$LABGRADE exam $SCRATCH/class.csv --out $SCRATCH/exam", "a column named id"},
    };
    scratch_write("class.csv", "who\nada\n");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        ShellResult run = shell_run("NVCC=/absent %s", calls[i][0]);
        cr_expect_eq(run.status, 2, "%s", calls[i][0]);
        expect_contains(run.err, calls[i][1]);
    }
}

#define EXAM "$LABGRADE exam $SCRATCH/class.csv --topics 'sectors:1, lab3,tiles:1' --out $SCRATCH/"
/* Only the first run of a test needs real paper. */
#define WITHOUT_PAPER "PATH=$SCRATCH/bin:$PATH "

Test(exam, each_student_has_a_paper_that_only_the_exams_folder_gives_again,
     .disabled = TESTS_SANITIZED)
{
    const char *roster = "id,name\ns1,\"<b>Ada</b> & <img src=x>\"\ns2,=1+1\n";
    scratch_write("class.csv", roster);
    ShellResult run = shell_run(EXAM "one");
    cr_assert_eq(run.status, 0, "%s", run.err);
    const char *papers = shell_run("pdftotext -layout $SCRATCH/one/papers.pdf -").out;
    expect_contains(papers, "<b>Ada</b> & <img src=x>, s1, paper P");
    expect_contains(papers, "Answer 3: ___");
    expect_lacks(papers, "simulator");
    expect_contains(contents_of(scratch_path("one/key.csv")), "s2,'=1+1,P");

    /* in[S * t] on bytes of size B spans S * B sectors. The key must say so for each paper. */
    const char *by_hand =
        shell_run(
            "pdftotext -layout $SCRATCH/one/papers.pdf - | awk '/void k.const char/ { b = 1 } "
            "/void k.const short/ { b = 2 } /void k.const float/ { b = 4 } "
            "match($0, /in\\[[0-9]+ . t/) { print b * substr($0, RSTART + 3) }'")
            .out;
    cr_expect_geq(strlen(by_hand), 4);
    cr_expect_str_eq(shell_run("awk -F, 'NR > 1 { print $(NF - 2) }' $SCRATCH/one/key.csv").out,
                     by_hand);
    cr_expect_str_eq(shell_run("pdftotext -layout $SCRATCH/one/key.pdf - | "
                               "awk '/ P[0-9a-f]+ / { print $(NF - 2) }'")
                         .out,
                     by_hand);

    shell_run("chmod +x %s", scratch_write("bin/weasyprint", "#!/bin/sh\ncat >/dev/null\n"));
    shell_run("cd $SCRATCH; cp one/key.csv first.csv; sed -i '1a s0,Late' class.csv");
    cr_assert_eq(shell_run(WITHOUT_PAPER EXAM "one && " WITHOUT_PAPER EXAM "two").status, 0);
    cr_expect_eq(shell_run("cd $SCRATCH; grep -v ^s0 one/key.csv | cmp - first.csv").status, 0);
    cr_expect_str_eq(
        shell_run("cd $SCRATCH; grep -ohE ',P[0-9a-f]{6},' */key.csv | sort -u | wc -l").out,
        "6\n");
}
