/* Whatever fails, the outcome is "not graded" with a reason, and what was there stays whole. */
#include "class/term.h"

Test(faults, of_the_grader_are_never_a_zero_and_are_tried_again)
{
    scratch_write("book.csv", "id\nada\nbob\ncy\ndi\n");
    hand_in("ada.cu", "60 die");
    hand_in("bob.cu", "61 garbage");
    hand_in("cy.cu", "62 unsupported");
    hand_in("di.cu", "63");
    ShellResult run = at_desk(GRADE " --gradebook book.csv --pending full");
    cr_expect_eq(run.status, 3);
    expect_contains(run.out, "ada: labcheck was killed by signal 9");
    expect_contains(run.out, "cy: wgmma is not supported");
    expect_text(scores("id,status,score"),
                "ada:not-graded: bob:not-graded: cy:not-graded: di:graded:78");
    expect_text(output("upload.csv"), "id,lab3\ndi,78\n");
    expect_text(must("unzip -Z1 out/feedback.zip"), "di/lab3-report.html\n");
    calls();
    scratch_write("healed", "");
    expect_contains(grade("--pending full"), "ada: not-graded -> 75 (graded now)");
    expect_text(calls(), "60 sim,61 sim,62 sim");
    expect_text(must("ls out/state/work"), "");
}

Test(faults, in_a_regrade_leave_the_earlier_result)
{
    hand_in("ada.cu", "60 die");
    scratch_write("healed", "");
    grade("&& rm healed");
    const char *result = output("students/ada/result.json");
    expect_refusal("--only ada", 3, "the earlier result stands: labcheck was killed");
    expect_refusal("--seed 2", 3, "the earlier result stands: labcheck was killed");
    expect_refusal("", 3, "the earlier result stands");
    expect_text(scores("score,note"), "60:out of date");
    expect_text(output("students/ada/result.json"), result);
    hand_in("ada.cu", "70 die");
    expect_refusal("", 3, "ada: 60 -> not-graded (a new file)");
}

Test(faults, a_killed_run_takes_its_workers_along_and_resumes)
{
    hand_in("ada.cu", "10");
    hand_in("bob.cu", "20 wait");
    hand_in("cy.cu", "30");
    must(GRADE " --jobs 1 & await test -s waiting; kill -9 $!; "
               "ended() { ! grep -qs '^State:.[RSD]' \"/proc/$(cat waiting)/status\"; }; "
               "await ended && touch go");
    expect_text(calls(), "10 sim,20 sim");
    cr_expect_not(has_output("scores.csv"));
    grade("");
    expect_text(calls(), "20 sim,30 sim");
    expect_text(scores("id,score"), "ada:10 bob:20 cy:30");
}

Test(faults, a_kill_at_any_moment_leaves_old_files_or_new_ones)
{
    scratch_write("book.csv", "id\ns1\ns2\ns3\n");
    must("mkdir in; for n in $(seq 12); do echo \"// $n ok why\" >in/s$n.cu; done");
    grade("--gradebook book.csv --seed 1 --pending full");
    must("sed -i 's/^s1,Q5,/&3/' out/answers.csv && cp -r out old && cp -r out new && "
         "sed -i 's/ ok/ race/' in/* && " GRADE " --pending full --out new");
    /* Each try starts from what the last one left, and gets a little further. */
    expect_text(must("for delay in $(seq 0.003 0.006 0.1); do "
                     "  timeout -s KILL $delay " GRADE " --pending full >/dev/null 2>&1; "
                     "  for file in $(cd out && ls scores.csv answers.csv students/*/*); do "
                     "    cmp -s out/$file old/$file || cmp out/$file new/$file; done; "
                     "  unzip -tqq out/feedback.zip; "
                     "done; true"),
                "");
    grade("--pending full");
    must("diff -r -x changes.csv -x ledger.json -x feedback.zip -x index.html out new");
    expect_text(must("grep -c 'a new file' out/changes.csv"), "12\n");
    expect_contains(output("upload.csv"), "s1,4\n");
}

Test(faults, a_second_run_on_one_folder_is_turned_away)
{
    hand_in("ada.cu", "60 wait");
    const char *said = must(GRADE " >/dev/null & await test -e waiting; " GRADE
                                  " --seed 2 2>&1; echo status $?; touch go; wait $!");
    expect_contains(said, "another labgrade is at work");
    expect_contains(said, "status 3");
    expect_text(calls(), "60 sim");
    expect_text(scores("id,score"), "ada:60");
}

Test(faults, a_read_only_folder_stays_as_it_is)
{
    hand_in("ada.cu", "60");
    grade("");
    hand_in("ada.cu", "70");
    /* Root writes anywhere, unless it gives that power up. */
    ShellResult run =
        at_desk("cp -r out old; chmod -R a-w out; [ $(id -u) != 0 ] || "
                "as='setpriv --bounding-set=-dac_override --inh-caps=-dac_override'; $as " GRADE);
    cr_expect_eq(run.status, 3);
    expect_contains(run.err, "not graded: cannot write in out");
    must("chmod -R u+w out && diff -r old out");
}

Test(faults, a_quota_damages_nothing)
{
    hand_in("ada.cu", "60");
    grade("&& cp -r out/students old");
    hand_in("ada.cu", "70");
    ShellResult run = at_desk("ulimit -f 4; " GRADE);
    cr_expect_eq(run.status, 3);
    expect_contains(run.err, "not graded: cannot write");
    expect_text(scores("score"), "60");
    must("cmp old/ada/report.html out/students/ada/report.html");
    expect_contains(grade(""), "ada: 60 -> 70");
}

Test(faults, a_disk_that_fills_at_any_point_gives_no_wrong_score)
{
    if (at_desk("mkdir out && unshare -rm mount -t tmpfs none out").status != 0)
        SKIP_TEST("this machine lets no test mount a small disk of its own");
    hand_in("ada.cu", "60");
    hand_in("bob.cu", "50");
    scratch_write("disk.sh",
                  "mount -t tmpfs -o size=1m none out && " GRADE " >/dev/null && cp -r out old\n"
                  "echo '// 70' >in/ada.cu\n"
                  "for free in 0 4 8 12 16 24 32 48 200; do\n"
                  "  rm -rf out/*; cp -r old/* out; cat /dev/zero >out/filler 2>/dev/null\n"
                  "  truncate -s -${free}K out/filler\n"
                  "  " GRADE " >said 2>&1\n"
                  "  echo $? $(cut -d, -f3,4 out/scores.csv | tail -2)\n"
                  "  rm out/filler; " GRADE " >/dev/null; cut -d, -f4 out/scores.csv | xargs\n"
                  "done | sort -u | grep -Evx '3 (not-graded,|graded,70) graded,50'\n");
    /* Besides these, ada may be not graded, or a file after scores.csv may fail. */
    expect_text(must("unshare -rm sh disk.sh"),
                "0 graded,70 graded,50\n3 graded,60 graded,50\nscore 70 50\n");
}

Test(faults, a_damaged_stored_result_is_made_again)
{
    hand_in("ada.cu", "60");
    grade("&& truncate -s 100 out/state/results/*");
    grade("");
    expect_text(calls(), "60 sim,60 sim");
    expect_text(scores("score"), "60");
    must("truncate -s 50 out/state/ledger.json");
    expect_refusal("", 3, "ledger.json is damaged");
}
