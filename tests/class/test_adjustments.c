/* What staff change: adjustments.csv, marks in answers.csv, and corrected files. */
#include "base/memory.h"
#include "class/term.h"

static void adjust(const char *rows)
{
    scratch_write("rows", rows);
    must("mkdir -p out; { echo student,check,points,reason; cat rows; } >out/adjustments.csv");
}

Test(adjustments, give_the_scores_worked_out_by_hand)
{
    /* Under --pending full, ada has 60 for output, 15 for speed and 0 for answers. */
    static const char *const cases[][2] = {
        {"ada,output,5,\n", "80"},
        {"ada,output,40,stops at 75\n", "90"},
        {"ada,output,-70,stops at 0\n", "15"},
        {"ada,Output,set 70,\nada,output,-1,\n", "84"},
        {"ADA,late,-10%,\n", "67.5"},
        {"ada,late,-10%,\nada,answers,5,\nada,Q5,10,\n", "81"}, /* 90 less a tenth */
        {"ada,late,-10%,day 1\nada,late,-10%,day 2\n", "60"},
        {"ada,,\"\u22122,5\",\n", "72.5"},
        {"ada,penalty,-200,\nada,bonus,3,\n", "0"},
        {"ada,answers,excused,\n", "83.33"}, /* 75 of 90 */
        {"ada,total,set 50,\nada,late,-5,\n", "45"},
        {"ada,total,1,a reason, typed with a comma\n", "76"},
        {"# ada,total,1,2,3,4\n", "75"},
        {"ada,total,set\u00a040,\nada,late,-10\u00a0%,\n", "36"},
        {"ada,total,EX,ill\n", ""},
    };
    hand_in("ada.cu", "60");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        adjust(cases[i][0]);
        grade("--pending full");
        cr_expect_str_eq(scores("score"), cases[i][1], "%sgives %s", cases[i][0], scores("score"));
    }
    expect_text(calls(), "60 sim");
}

Test(adjustments, that_cannot_be_understood_stop_the_run_before_grading)
{
    static const char *const cases[][2] = {
        {"adda,total,1,\n", "adjustments.csv:2: 'adda' is no student"},
        {"ada,outptu,1,\n", "'outptu' is no check of lab3; write output, speed"},
        {"ada,total,five,\n", "cannot read the points 'five'"},
        {"ada,total,,forgot\n", "cannot read the points ''"},
        {"ada,total,nan,\n", "cannot read the points"},
        {"ada,total,\"1,000\",\n", "cannot read the points"},
        {"ada,total,2,5,why\n", "more cells than the header"},
        {"ada,late,10%,\n", "a penalty has a minus sign"},
        {"ada,output,-10%,\n", "a percentage is of the whole score"},
        {"ada,output,set 76,\n", "output is worth 75 points"},
        {"ada,excused,5,\n", "an excuse takes no points"},
        {"#REF!,total,5,\n", "'#REF!' is no student"},
        {"# format 2\n", "the file has format 2"},
    };
    hand_in("ada.cu", "60");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        adjust(cases[i][0]);
        expect_refusal("", 2, cases[i][1]);
    }
    expect_text(calls(), "");
}

Test(adjustments, outlast_a_new_file_and_show_in_the_report)
{
    hand_in("ada.cu", "60");
    grade("");
    must("echo 'ada,late,-10%%,one day late' >>out/adjustments.csv");
    expect_contains(grade(""), "ada: 60 -> 54 (an adjustment)");
    hand_in("ada.cu", "70");
    grade("--seed 5");
    expect_text(scores("score,adjustment,output,note"), "63:-7:70:late: one day late");
    expect_contains(output("students/ada/report.html"), "one day late");
}

Test(adjustments, a_row_pasted_twice_is_pointed_out)
{
    hand_in("ada.cu", "60");
    adjust("ada,late,-5,late\nada,late,-5,late\n");
    expect_contains(grade(""), "adjustments.csv:2 and adjustments.csv:3 both count");
}

Test(adjustments, that_hide_a_file_or_pass_the_total_are_pointed_out)
{
    scratch_write("book.csv", "id\nada\nbob\ncy\n");
    hand_in("ada.cu", "60");
    adjust("ada,regrade,80,\nbob,total,set 0,nothing came\ncy,total,set 90,by mail\n");
    expect_contains(grade("--gradebook book.csv"), "the score is 140 of 100, and no bonus row");
    hand_in("bob.cu", "70");
    hand_in("cy.cu", "50");
    expect_contains(
        grade(""),
        "cy: LMS empty, ours 90: another file counts since total was set in adjustments.csv:4");
    expect_contains(grade(""),
                    "bob: adjustments.csv:3 sets the total to 0, though the file earns 70");
}

Test(adjustments, never_turn_no_score_into_a_low_one)
{
    scratch_write("book.csv", "id\nada\nbob\ncy\n");
    hand_in("ada.cu", "60 unsupported");
    adjust("ada,bonus,5,\nbob,late,-5,\ncy,total,set 0,nothing came\n");
    expect_refusal("--gradebook book.csv --pending full", 3, "has no score to change");
    expect_text(output("upload.csv"), "id,lab3\ncy,0\n");
    adjust("ada,output,set 70,read by staff\n");
    grade("--pending full");
    expect_text(output("upload.csv"), "id,lab3\nada,85\n");
}

Test(answers, marks_and_staffs_own_columns_stay_through_reruns)
{
    hand_in("ada.cu", "60 ok Because, of reuse");
    hand_in("bob.cu", "50 ok No idea");
    scratch_write("book.csv", "Student,ID,SIS Login ID,Section,Lab 3 (1)\n"
                              "Points Possible,,,,110\nA,1,ada,S,\nB,2,bob,S,\n");
    expect_contains(grade("--gradebook book.csv --written 10"), "so count as 0: 2");
    expect_text(output("answers.csv"), "student,check,points,reason,answer,question\n"
                                       "1,Q5,,,\"Because, of reuse\",Why?\n2,Q5,,,No idea,Why?\n");
    scratch_write("out/answers.csv", "marker;student;check;points;reason\r\n"
                                     "kw;2;Q5;;\r\nin;1;Q5;7,5;good\r\n");
    expect_contains(grade(""), "so count as 0: 1");
    hand_in("ada.cu", "61 ok Changed");
    expect_contains(grade("--pending full"), "the answer to Q5 has changed");
    expect_text(output("answers.csv"), "student;check;points;reason;answer;question;marker\n"
                                       "1;Q5;\"7,5\";good;\"Because, of reuse\";Why?;in\n"
                                       "1;Q5;;;Changed;Why?;\n"
                                       "2;Q5;;;No idea;Why?;kw\n");
    expect_text(scores("id,score,held"), "1:76:yes 2:65:");
    must("sed -i 's/^1;Q5;;/1;Q5;7.5;/' out/answers.csv");
    grade("");
    expect_text(scores("id,score,max_score"), "1:83.5:110 2:65:110");
    expect_contains(output("upload.csv"), "A,1,ada,S,83.5\nB,2,bob,S,65\n");
}

Test(answers, marks_saved_during_a_run_count)
{
    hand_in("ada.cu", "60 wait Because");
    const char *said =
        must(GRADE " & await test -e waiting; "
                   "printf 'student,check,points,reason\\nada,Q5,4,\\n' >out/answers.csv; "
                   "touch go; wait $!");
    expect_contains(said, "count as a bonus");
    expect_text(scores("score"), "64");
    expect_contains(output("answers.csv"), "ada,Q5,4,,Because");
}

Test(corrections, stand_in_with_their_diff_until_they_are_removed)
{
    hand_in("ada.cu", "0 broken");
    expect_contains(grade(""), "Compile errors (1)");
    must("sed 's/0 broken/70/' out/students/ada/halo.cu >out/corrected/ada.cu");
    expect_contains(grade(""), "ada: 0 -> 70 (staff's correction)");
    expect_contains(output("students/ada/staff.diff"), "-// 0 broken\n+// 70\n");
    expect_contains(output("students/ada/report.html"), "// 0 broken");
    expect_contains(output("similarity/ada/halo.cu"), "// 0 broken");

    hand_in("ada.cu", "40");
    grade("");
    expect_contains(grade(""), "a new file has come since staff saved");
    expect_text(scores("score,note"), "70:corrected by staff");
    must("rm out/corrected/ada.cu");
    grade("");
    expect_text(scores("score,note"), "40:");
    cr_expect_not(has_output("students/ada/staff.diff"));
}

Test(corrections, serve_for_a_file_that_came_by_mail_and_must_name_a_student)
{
    scratch_write("book.csv", CANVAS_BOOK);
    hand_in("quillmara_4101_880231_halo.cu", "61");
    scratch_write("out/corrected/bokafor.cu", "// 50\n");
    grade("--gradebook book.csv");
    expect_text(scores("id,score"), "4101:61 4102:50 4103:");
    scratch_write("out/corrected/okafro.cu", "// 50\n");
    expect_refusal("", 2, "corrected/okafro.cu: 'okafro' is no student");
}
