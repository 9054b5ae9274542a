/* Several downloads into one folder, while the gradebook and the groups change. */
#include "base/memory.h"
#include "base/random.h"
#include "class/term.h"

#define MOODLE_HEADER \
    "Identifier,Full name,Group,Status,Grade,Maximum Grade,Last modified (grade)\n"

TestSuite(downloads, .init = enrol_on_canvas);

Test(downloads, an_older_one_takes_no_resubmission_back)
{
    static const char *const names[][2] = {
        {"quillmara_4101_99_halo.cu", "quillmara_LATE_4101_100_halo-1.cu"},
        {"Lab 3_mquill_attempt_2031-03-04-21-07-55_halo.cu",
         "Lab 3_mquill_attempt_2031-03-05-08-00-00_halo.cu"}};
    for (int lms = 0; lms < 2; lms++) {
        must("rm -rf in out");
        hand_in(names[lms][1], "70");
        grade("&& rm in/*");
        hand_in(names[lms][0], "40");
        expect_contains(grade(""), "what counts is not in this download");
        expect_text(scores("score"), "70");
        must("rm -r out/students/*");
        grade("");
        expect_text(scores("score"), "40");
    }
}

Test(downloads, one_of_latecomers_keeps_what_needs_a_person)
{
    scratch_write("in/quillmara_4101_text.html", "My code is in the post.");
    hand_in("okaforben_4102_7_one.cu", "40");
    hand_in("okaforben_4102_8_two.cu", "50");
    scratch_write("out/corrected/4102.cu", "// 55\n");
    grade("--gradebook book.csv && rm in/*");
    hand_in("nunezines_LATE_4103_9_halo.cu", "60");
    scratch_write("in/nunezines_LATE_4103_10_notes.pdf", "");
    expect_contains(grade(""), "4101: no .cu file in quillmara_4101_text.html");
    expect_text(scores("id,status,score"), "4101:not-graded: 4102:graded:55 4103:graded:60");
    expect_contains(must("unzip -Z1 out/feedback.zip"), "okaforben_4102_");
}

Test(downloads, a_refused_run_withdraws_no_one_whose_id_changes)
{
    grade_only("mquill.cu", "70", "&& rm in/*");
    hand_in("bokafor.cu", "50");
    expect_refusal("--gradebook book.csv --only nobody", 2, "nobody");
    expect_lacks(grade("--gradebook book.csv"), "moved");
    expect_text(scores("id,score"), "4101:70 4102:50 4103:");
}

Test(downloads, a_move_is_recorded_across_a_change_of_id_and_on_leaving)
{
    hand_in("mquill.cu", "70");
    hand_in("stranger.cu", "30");
    grade("&& rm -r out/students/stranger");
    const char *said = grade_only("mquill.cu", "20", "--gradebook book.csv");
    expect_contains(said, "4101 Quill, Mara: 70 -> 20 (a new file)");
    expect_contains(said, "stranger: 30 -> absent (no longer in the class)");
}

Test(downloads, a_resubmission_behind_a_fresh_correction_is_pointed_out)
{
    grade_only("quillmara_4101_1_halo.cu", "0 broken", "");
    scratch_write("out/corrected/4101.cu", "// 30\n");
    expect_contains(grade_only("quillmara_4101_2_halo-1.cu", "75", ""), "since staff saved");
}

Test(downloads, a_stale_mark_is_pointed_out_until_staff_act)
{
    grade_only("ada.cu", "20 ok Old", "&& sed -i 's/^ada,Q5,,/ada,Q5,4,/' out/answers.csv");
    grade_only("ada.cu", "60 ok New", "");
    expect_contains(grade(""), "the answer to Q5 has changed");
    expect_text(scores("score,held"), "60:yes");
    grade("--release ada");
    expect_text(scores("score,held"), "64:");
}

Test(downloads, a_moodle_teams_number_is_no_participants)
{
    grade_only("Red_52_assignsubmission_file/halo.cu", "70", "");
    must("echo 52,Q5,4, >>out/adjustments.csv");
    scratch_write("book.csv", MOODLE_HEADER "Participant 50,Ann A,Red,,,100,-\n"
                                            "Participant 52,Cy C,Green,,,100,-\n"
                                            "Participant 54,Di D,Blue,,,100,-\n");
    expect_contains(
        grade_only("Blue_53_assignsubmission_file/halo.cu", "40", "--gradebook book.csv"),
        "was written when this was the number of Red");
    expect_text(scores("id,score"), "50:70 52: 54:40");
}

Test(downloads, a_new_worksheet_is_checked_against_earlier_names_and_says_who_is_late)
{
    scratch_write("book.csv", MOODLE_HEADER "Participant 50,Ann A,,Submitted 1 day late,,100,-\n"
                                            "Participant 51,Bob B,,,,100,-\n");
    hand_in("Ann A_50_assignsubmission_file/halo.cu", "70");
    hand_in("Bob B_51_assignsubmission_file/halo.cu", "30");
    grade("--gradebook book.csv");
    expect_text(scores("id,late"), "50:yes 51:");
    scratch_write("book.csv", MOODLE_HEADER "Participant 50,Ann A,,Submitted,,100,-\n"
                                            "Participant 51,Di D,,,,100,-\n"
                                            "Participant 52,Cy C,,,,100,-\n");
    grade_only("Cy C_52_assignsubmission_file/halo.cu", "40", "--gradebook book.csv");
    expect_contains(grade(""), "halo.cu has the number of Di D, but not the name");
    expect_text(scores("id,score,late"), "50:70: 51:: 52:40:");
}

Test(downloads, a_canvas_groups_latest_file_counts_for_its_present_members)
{
    scratch_write("out/groups.csv", "group,student\nRed,mquill\nRed,bokafor\n");
    grade_only("red_4101_1_halo.cu", "20", "--gradebook book.csv");
    grade_only("red_4102_2_halo-1.cu", "70", "");
    expect_text(scores("id,score"), "4101:70 4102:70 4103:");
    scratch_write("out/groups.csv", "group,student\nRed,inunez\nRed,bokafor\n");
    grade_only("stranger_7_3_halo.cu", "5", "");
    expect_text(scores("id,score"), "4101: 4102:70 4103:70 7:5");
    expect_text(must("unzip -Z1 out/feedback.zip"), "red_4102_2_halo-1.cu\nstranger_7_3_halo.cu\n");
}

Test(downloads, a_dropped_students_id_is_not_taken_for_an_sis_id)
{
    grade_only("okaforben_4102_1_halo.cu", "20", "--gradebook book.csv");
    must("sed -i /Okafor/d book.csv"); /* Quill's SIS id is 4102 */
    grade_only("nunezines_4103_2_halo.cu", "50", "--gradebook book.csv");
    expect_text(scores("id,score"), "4101: 4102:20 4103:50");
}

Test(downloads, of_two_names_for_one_student_the_later_file_counts)
{
    grade_only("mquill.cu", "20", "");
    grade_only("4101.cu", "70", "");
    grade_only("inunez.cu", "45", "--gradebook book.csv");
    expect_text(scores("id,score"), "4101:70 4102: 4103:45");
}

Test(downloads, an_attempt_without_source_counts_as_it_would_in_one_download)
{
    grade_only("quillmara_4101_200_halo-1.cu", "70", "&& rm in/*");
    scratch_write("in/quillmara_4101_300_halo.pdf", "");
    grade("--gradebook book.csv");
    grade_only("quillmara_4101_100_halo.cu", "20", "");
    expect_text(scores("id,score,held"), "4101:70:yes 4102:: 4103::");

    must("rm -r out");
    grade_only("Lab 3_mquill_attempt_2031-03-04-21-07-55_halo.cu", "70", "&& rm in/*");
    scratch_write("in/Lab 3_mquill_attempt_2031-03-05-08-00-00_halo.pdf", "");
    expect_contains(grade(""), "a later attempt has no source file");
    expect_text(scores("id,score"), "mquill:70");
}

Test(downloads, a_file_that_comes_again_displaces_no_newer_one)
{
    grade_only("quillmara_4101_1_halo.cu", "10", "--gradebook book.csv");
    grade_only("mquill.cu", "20", "");
    grade_only("mquill.cu", "30", "");
    grade_only("quillmara_4101_1_halo.cu", "10", "");
    const char *ledger = output("state/ledger.json");
    expect_contains(grade(""), "4101: what counts is not in this download");
    expect_text(scores("id,score"), "4101:30 4102: 4103:");
    expect_text(output("state/ledger.json"), ledger);
    must("rm -r out/students/4101");
    expect_contains(grade(""), "30 -> 10");
}

Test(downloads, the_files_of_one_attempt_stay_together)
{
    hand_in("quillmara_4101_1_final.cu", "70");
    hand_in("quillmara_4101_2_scratch.cu", "5");
    hand_in("okaforben_4102_3_halo.cu", "60");
    scratch_write("in/okaforben_4102_4_report.pdf", "");
    grade("&& rm in/*scratch.cu in/*.pdf");
    expect_lacks(grade(""), "older files");
    grade_only("nunezines_4103_5_halo.cu", "50", "");
    expect_text(scores("id,score"), "4101:70 4102:60 4103:50");
}

Test(downloads, a_blackboard_file_that_is_mended_in_place_replaces_itself)
{
    grade_only("Lab 3_mquill_attempt_2031-03-04-21-07-55_halo.cu", "0 broken", "");
    grade_only("Lab 3_mquill_attempt_2031-03-04-21-07-55_halo.cu", "70", "");
    expect_text(scores("score"), "70");
}

Test(downloads, a_set_row_hides_no_submission_that_needs_a_person)
{
    grade_only("okaforben_4102_1_halo.cu", "60", "--gradebook book.csv");
    must("echo '4101,total,set 0,nothing came' >>out/adjustments.csv");
    grade("");
    scratch_write("in/quillmara_4101_2_halo.docx", "");
    expect_contains(grade(""), "Also: no .cu file in quillmara_4101_2_halo.docx");
}

Test(downloads, marking_an_answer_confirms_no_other_row)
{
    grade_only("ada.cu", "5", "&& echo 'ada,output,set 20,' >>out/adjustments.csv");
    grade_only("ada.cu", "75 ok Because", "&& echo ada,Q5,4, >>out/adjustments.csv");
    const char *said = grade("");
    expect_contains(said, "since output was set");
    expect_lacks(said, "since Q5");
}

Test(downloads, a_file_in_doubt_is_listed_until_it_is_dealt_with)
{
    grade_only("Ann Lee.cu", "70", "");
    scratch_write("book.csv", "id,name\n1,Ann Lee\n2,Ann Lee\n3,Cy Z\n");
    grade_only("3.cu", "50", "--gradebook book.csv");
    expect_contains(grade(""), "Ann Lee.cu could be 1's or 2's");
    cr_expect_not(has_output("students/Ann Lee/report.html"));
    decide("2", "001-in/Ann Lee.cu");
    expect_lacks(grade(""), "could be");
    expect_text(scores("id,score,held"), "1:: 2:70: 3:50:");
}

Test(downloads, a_report_goes_when_its_file_no_longer_counts)
{
    grade_only("quillmara_4101_1_halo.cu", "70", "&& rm in/*");
    hand_in("quillmara_4101_2_one.cu", "1");
    hand_in("quillmara_4101_3_two.cu", "2");
    grade("");
    expect_text(must("ls out/students/4101"), "halo.cu\nnot-graded.txt\n");
}

Test(downloads, a_canvas_student_may_change_their_name)
{
    scratch_write("out/groups.csv", "group,student\nRed,mquill\nRed,bokafor\n");
    grade_only("okaforben_4102_1_halo.cu", "55", "--gradebook book.csv");
    grade_only("quillmara_4101_2_halo.cu", "20", "&& sed -i s/Quill/Reed/ book.csv");
    grade_only("reedmara_4101_3_halo-1.cu", "70", "--gradebook book.csv");
    expect_text(scores("id,score"), "4101:70 4102:55 4103:");
}

Test(downloads, staff_choose_between_the_rivals_of_an_earlier_one)
{
    hand_in("quillmara_4101_1_x.cu", "20");
    hand_in("quillmara_4101_2_y.cu", "70");
    grade("&& cp in/*y.cu out/corrected/4101.cu");
    grade_only("okaforben_4102_3_halo.cu", "30", "");
    expect_text(scores("id,score,note"), "4101:70: 4102:30:");
}

Test(downloads, an_out_of_date_result_is_no_feedback)
{
    hand_in("quillmara_4101_1_halo.cu", "20");
    hand_in("okaforben_4102_2_halo.cu", "70");
    grade("");
    grade_only("quillmara_4101_3_halo-1.cu", "60", "--only 4102");
    expect_text(must("unzip -Z1 out/feedback.zip"), "okaforben_4102_2_halo.cu\n");
}

Test(downloads, on_moodle_the_address_tells_a_new_name_from_another_person)
{
    scratch_write("book.csv", "Identifier,Full name,Email address,Status,Grade,Maximum Grade,"
                              "Last modified (grade)\n"
                              "Participant 1,Ann Ames,a@example.edu,Submitted,,100,-\n"
                              "Participant 2,Bob Bell,b@example.edu,No submission,,100,-\n");
    grade_only("Ann Ames_1_assignsubmission_file/halo.cu", "70",
               "--gradebook book.csv && sed -i s/Ames/Zorn/ book.csv");
    const char *said =
        grade_only("Bob Bell_2_assignsubmission_file/halo.cu", "70", "--gradebook book.csv");
    expect_contains(said, "2: the worksheet shows no submission");
    grade("");
    expect_text(scores("id,score"), "1:70 2:70");

    must("sed -i 's/Ann Zorn,a@/Cy Cole,c@/' book.csv");
    for (int run = 0; run < 2; run++) {
        expect_contains(grade("--gradebook book.csv"), "has the number of Cy Cole, but not the");
        expect_text(scores("id,score"), "1: 2:70");
    }
}

Test(downloads, of_two_systems_do_not_share_a_folder)
{
    grade_only("quillmara_4101_1_halo.cu", "20", "&& rm in/*");
    hand_in("Ann A_4101_assignsubmission_file/halo.cu", "70");
    expect_refusal("", 2, "this folder holds some from Canvas");
}

Test(downloads, in_any_order_and_any_parts_each_students_latest_upload_counts)
{
    static const char *const students[] = {"quillmara_4101", "okaforben_4102", "nunezines_4103"};
    Random random = {5};
    int latest[COUNT_OF(students)] = {0};
    for (int run = 0; run < 12; run++) {
        must("rm -rf in");
        int present = (int)random_between(&random, 1, 7);
        Text expected = {0};
        for (size_t i = 0; i < COUNT_OF(students); i++) {
            /* An upload's points are its number, which a classmate's identical file may share. */
            int upload = (int)random_between(&random, 1, 4 + run);
            char name[64], points[16];
            TEXT_SET(name, "%s_%d_halo.cu", students[i], upload);
            TEXT_SET(points, "%d", upload);
            if (present >> i & 1) {
                hand_in(name, points);
                latest[i] = upload > latest[i] ? upload : latest[i];
            }
            text_addf(&expected, "%s%zu:%.0d", i ? " " : "", 4101 + i, latest[i]);
        }
        grade("--gradebook book.csv");
        expect_text(scores("id,score"), expected.data);
        text_free(&expected);
    }
}
