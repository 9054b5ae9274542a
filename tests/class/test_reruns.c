/* A term of runs on one folder: what is graded again, pending speed, and the later GPU pass. */
#include "class/term.h"

static void two_students(void)
{
    scratch_write("book.csv", "id\nada\nbob\n");
    hand_in("ada.cu", "68");
    hand_in("bob.cu", "34 race");
    grade("--gradebook book.csv");
    expect_text(calls(), "34 sim,68 sim");
}

TestSuite(reruns, .init = two_students);
TestSuite(pending, .init = two_students);

Test(reruns, grade_only_what_changed)
{
    const char *before = output("scores.csv");
    must("touch in/*");
    expect_lacks(grade(""), "moved");
    expect_text(calls(), "");
    expect_text(output("scores.csv"), before);

    hand_in("bob.cu", "70");
    expect_contains(grade(""), "Scores that moved (1)\n  bob: 34 -> 70 (a new file)\n");
    expect_text(calls(), "70 sim");
    grade("--seed 9");
    expect_text(calls(), "68 sim,70 sim");
    scratch_write("stamp", "2\n");
    grade("");
    expect_text(calls(), "68 sim,70 sim");
    expect_contains(output("students/ada/result.json"), "\"seed\": 9");
    expect_contains(output("changes.csv"), ",bob,bob,34,70,a new file\n");
}

Test(reruns, equal_files_are_graded_once_and_listed_as_leads)
{
    must("cp in/ada.cu in/cy.cu");
    grade("--seed 1");
    expect_text(calls(), "34 sim,68 sim");
    expect_text(output("identical.csv"), "set,size,id,name,group,score,file\n"
                                         "1,2,ada,ada,,68,ada.cu\n1,2,cy,cy,,68,cy.cu\n");
    expect_text(must("cd out/similarity && ls */*"), "ada/halo.cu\nbob/halo.cu\ncy/halo.cu\n");
}

Test(reruns, only_grades_one_and_uploads_no_stale_score)
{
    hand_in("bob.cu", "70");
    grade("--only ada --pending full");
    expect_text(calls(), "68 sim");
    expect_text(scores("id,score,note"), "ada:83: bob:34:out of date");
    expect_text(output("upload.csv"), "id,lab3\nada,83\n");
    expect_contains(grade("--pending full"), "bob: 34 -> 85 (a new file)");
    expect_refusal("--only nobody", 2, "'nobody' is no student");
}

Test(reruns, an_old_result_is_not_scored_by_a_new_rubric)
{
    scratch_write("worth", "70\n");
    grade("--only ada");
    expect_text(scores("id,status,score,max_score"), "ada:graded:68:80 bob:not-graded::");
}

Test(reruns, a_download_of_latecomers_loses_no_one)
{
    must("rm in/*");
    hand_in("cy_LATE.cu", "20");
    expect_contains(grade("--gradebook ''"), "ada, bob: what counts is not in this download");
    must("rm in/* && rm -r out/students/bob");
    hand_in("di.cu", "10");
    grade("");
    expect_text(scores("id,score,late,file"), "ada:68::ada.cu cy:20:yes:cy_LATE.cu di:10::di.cu");
    cr_expect_not(has_output("similarity/bob"));
}

Test(reruns, a_groups_new_file_counts_for_every_member)
{
    scratch_write("out/groups.csv", "group,student\nRed,ada\nRed,cy\n");
    grade("--gradebook ''");
    hand_in("ada.cu", "70");
    expect_lacks(grade(""), "not in this download");
    expect_text(scores("id,score"), "ada:70 bob:34 cy:70");
}

Test(reruns, a_latecomers_copy_takes_nothing_from_its_author)
{
    must("mv in/bob.cu in/cy.cu");
    expect_contains(grade(""), "bob: what counts is not in this download");
    expect_text(scores("id,score"), "ada:68 bob:34 cy:34");
    expect_contains(output("identical.csv"), "1,2,bob,bob,,34,bob.cu\n1,2,cy,cy,,34,cy.cu\n");
    must("rm -r out/students/bob");
    expect_contains(grade(""), "bob: 34 -> absent (no file any more)");
}

Test(reruns, one_who_leaves_a_group_loses_its_file)
{
    scratch_write("book.csv", "id\nada\nbob\ncy\n");
    scratch_write("out/groups.csv", "group,student\nRed,ada\nRed,cy\n");
    grade("--gradebook book.csv && rm out/groups.csv");
    expect_contains(grade(""), "cy: 68 -> absent");
}

Test(reruns, every_move_has_its_own_cause)
{
    must("echo ada,late,-10%%, >>out/adjustments.csv");
    expect_contains(grade("--pending rescale"), "ada: 68 -> 72 (an adjustment; --pending)");
    expect_contains(grade("--pending ''"), "ada: 72 -> 61.2 (--pending)");
    expect_contains(grade("--written 5"), "bob: 34 of 100 -> 34 of 105 (the lab's total)");
    expect_lacks(grade(""), "moved");
}

Test(reruns, a_class_of_zeros_is_not_uploaded_unasked)
{
    hand_in("ada.cu", "0 broken");
    hand_in("bob.cu", "0 broken");
    hand_in("cy.cu", "0 broken");
    expect_contains(grade(""), "nearly every file of its download earns nothing");
    expect_text(uploaded(), "");
    must("(echo 'ada,total,set 0,'; echo bob,late,-10%%,) >>out/adjustments.csv");
    grade("");
    expect_text(uploaded(), "ada=0");
    must("(echo 'bob,total,set 0,'; echo 'cy,total,set 0,') >>out/adjustments.csv");
    grade("");
    expect_text(output("upload.csv"), "id,lab3\nada,0\nbob,0\n");
}

Test(reruns, a_gradebook_that_comes_later_renames_without_doubling)
{
    scratch_write("book.csv", "Student,ID,SIS Login ID,Section,Lab 3 (1)\nA,1,ada,S\nB,2,bob,S\n");
    must("echo ada,bonus,1, >>out/adjustments.csv; rm in/bob.cu");
    grade("--gradebook book.csv");
    expect_text(scores("id,score"), "1:69 2:34");
    expect_text(must("cd out && echo students/* similarity/*"),
                "students/1 students/2 similarity/1 similarity/2\n");
}

Test(reruns, a_folder_serves_one_lab_and_spares_other_files)
{
    expect_contains(at_desk("bin/labgrade lab1 in --out out").err, "holds the results of lab3");
    scratch_write("mine/scores.csv", "precious");
    expect_refusal("--out mine", 3, "choose another --out");
    expect_text(must("ls mine; cat mine/*"), "scores.csv\nprecious");
}

Test(pending, hold_writes_no_upload_and_says_why)
{
    grade("--pending full");
    expect_text(output("upload.csv"), "id,lab3\nada,83\nbob,34\n"); /* bob could not be timed */
    grade("--pending rescale");
    expect_text(output("upload.csv"), "id,lab3\nada,80\nbob,40\n");
    expect_contains(output("students/ada/report.html"), "scaled up");
    expect_lacks(output("students/ada/report.html"), "are pending");
    expect_contains(grade(""), "holds 2 of the gradebook's students");
    expect_contains(grade("--pending hold"),
                    "No upload file: speed points are pending for 1 student.");
    expect_text(scores("score,max_score,pending,speed"), "34:85:15: 68:85:15:");
    cr_expect_not(has_output("upload.csv"));
}

Test(pending, a_gpu_pass_fills_in_speed_alone)
{
    expect_refusal("--device gpu", 3, "speed could not be measured: The GPU cannot be used");
    expect_text(scores("id,score"), "ada:68 bob:34");
    calls();
    scratch_write("gpu", "");
    expect_contains(grade("--device gpu"), "ada: 68 -> 80 (measured speed)");
    expect_text(calls(), "34 gpu,68 gpu");
    expect_text(scores("id,output,speed,pending"), "ada:68:12:0 bob:34:0:0");
    expect_text(output("upload.csv"), "id,lab3\nada,80\nbob,34\n");
    expect_contains(output("index.html"), "68.0%</td><td>Test Card");
    grade("--device gpu");
    expect_text(calls(), "");
}

Test(pending, measured_speed_survives_a_machine_without_a_gpu)
{
    scratch_write("gpu", "");
    scratch_write("stamp", "another build\n");
    grade("--device gpu && rm gpu stamp");
    expect_contains(grade(""), "measured under another seed, rubric, grader or toolkit");
    grade("--only ada");
    expect_text(output("upload.csv"), "id,lab3\nada,80\nbob,34\n");
    hand_in("ada.cu", "69");
    grade("");
    cr_expect_not(has_output("upload.csv"));
}

Test(pending, without_a_usable_card_nothing_is_run_again)
{
    grade("--device auto");
    expect_text(calls(), "");
    scratch_write("gpu", "");
    grade("--device auto");
    expect_text(calls(), "34 gpu,68 gpu");
}
