/* Whose each file is, in the download of each LMS and in plain folders. Every name is invented. */
#include "class/term.h"

#define MOODLE_HEADER                                                                   \
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be " \
    "changed,Last modified (submission),Last modified (grade),Feedback comments\n"

Test(canvas, late_marks_suffixes_and_absent_students)
{
    scratch_write("book.csv", CANVAS_BOOK);
    hand_in("quillmara_4101_880231_halo-2.cu", "61");
    hand_in("núñezinés_LATE_4103_880377_My Lab_3.CU", "63");
    hand_in("__MACOSX/._quillmara_4101_880231_halo-2.cu", "1");
    zip_download();
    expect_contains(grade("--gradebook book.csv"), "2 graded, 0 not graded, 1 absent");
    expect_text(scores("id,name,status,score,late"), "4101:Quill, Mara:graded:61: "
                                                     "4102:Okafor, Ben:absent:: "
                                                     "4103:Núñez, Inés:graded:63:yes");
    expect_contains(output("index.html"), "Nothing.");
    expect_contains(output("students/4103/result.json"), "\"score\": 63");
}

Test(canvas, namesakes_are_told_apart_without_a_gradebook)
{
    hand_in("leesam_11_901_halo.cu", "11");
    hand_in("leesam_12_902_halo.cu", "12");
    hand_in("lee_sam_late_13_903_halo.cu", "13");
    grade("");
    expect_text(scores("id,score,late"), "11:11: 12:12: 13:13:yes");
}

Test(canvas, a_later_upload_of_one_name_replaces_the_earlier)
{
    hand_in("quillmara_4101_99999_halo.cu", "10");
    hand_in("quillmara_4101_100000_halo-1.cu", "20");
    expect_contains(grade(""), "and not quillmara_4101_99999_halo.cu");
    expect_text(scores("id,score"), "4101:20");
}

Test(canvas, a_team_number_is_not_taken_for_an_id)
{
    scratch_write("book.csv", CANVAS_BOOK);
    hand_in("team_7_4102_880231_halo.cu", "50");
    expect_contains(grade("--gradebook book.csv"), "list its members in groups.csv");
    expect_text(scores("id,score"), "4101: 4102:50 4103:");
    scratch_write("out/groups.csv", "group,student\nTeam 7,bokafor\nTeam 7,\"Inés Núñez\"\n");
    grade("");
    expect_text(scores("id,score,group"), "4101:: 4102:50:Team 7 4103:50:Team 7");
    expect_text(output("identical.csv"), "set,size,id,name,group,score,file\n");
}

Test(canvas, a_known_group_settles_which_number_is_the_id)
{
    scratch_write("book.csv", "Student,ID,Section,Lab 3 (9)\nA,1,S,\nB,7,S,\n");
    scratch_write("out/groups.csv", "group,student\nTeam 7,1\n");
    hand_in("team_7_1_101_halo.cu", "50");
    grade("--gradebook book.csv");
    expect_text(scores("id,score"), "1:50 7:");
}

Test(canvas, what_is_not_source_is_not_graded_and_strangers_are_listed)
{
    scratch_write("book.csv", CANVAS_BOOK);
    scratch_write("in/quillmara_4101_text.html", "<p>see my repository</p>");
    scratch_write("in/okaforben_4102_880300_report.pdf", "%PDF");
    scratch_write("in/notes.docx", "");
    hand_in("gonegus_4999_880301_halo.cu", "40");
    const char *said = grade("--gradebook book.csv --pending full");
    expect_text(scores("id,status,score"),
                "4101:not-graded: 4102:not-graded: 4103:absent: 4999:graded:55");
    expect_contains(said, "no .cu file in okaforben_4102_880300_report.pdf");
    expect_contains(said, "notes.docx does not name a student");
    expect_contains(said, "gonegus_4999_880301_halo.cu is of no one in the gradebook");
    expect_lacks(output("upload.csv"), "410");
}

Test(canvas, anonymous_ids_keep_their_case)
{
    hand_in("anon_Xy7Qp_880231_halo.cu", "31");
    hand_in("LATE_anon_xy7qP_880232_halo.cu", "32");
    grade("");
    expect_text(scores("id,score,late"), "anon_Xy7Qp:31: anon_xy7qP:32:yes");
}

Test(moodle, every_form_of_name_and_the_worksheets_status)
{
    scratch_write("book.csv", MOODLE_HEADER
                  "Participant 7305,Mara Quill,m@example.edu,Submitted for grading,,,100.00\n"
                  "Participant 7306,Ben Okafor,b@example.edu,Submitted - 2 hours late,,,100.00\n"
                  "Participant 7307,Inés Núñez,i@example.edu,Draft (not submitted),,,100.00\n"
                  "Participant 7308,Kai Weber,k@example.edu,Submitted for grading,,,100.00\n");
    hand_in("Mara Quill_7305_assignsubmission_file/work/halo.cu", "5");
    hand_in("Okafor Ben_7306_assignsubmission_file_/HALO.cu", "6");
    hand_in("Ine\u0301s Nu\u0301n\u0303ez_7307_assignsubmission_file_halo (1).cu", "7");
    scratch_write("in/Mara Quill_7305_assignsubmission_onlinetext/onlinetext.html", "hello");
    zip_download();
    const char *said = grade("--gradebook book.csv");
    expect_text(scores("id,score,late"), "7305:5: 7306:6:yes 7307:7: 7308::");
    expect_contains(said, "7307: graded a draft");
    expect_contains(said, "7308: the gradebook shows a submission, but the download has none");
}

Test(moodle, a_teams_number_is_no_participants)
{
    scratch_write("book.csv", MOODLE_HEADER "Participant 52,Mara Quill,,,Team Blue,,100.00\n"
                                            "Participant 53,Ben Okafor,,,Team Red,,100.00\n"
                                            "Participant 54,Kai Weber,,,Team Red,,100.00\n"
                                            "Participant 55,Ida Novak,,,Team Grey,,100.00\n");
    hand_in("Team Red_52_assignsubmission_file/halo.cu", "60");
    hand_in("Team Grey-Ida Novak_55_assignsubmission_file_/halo.cu", "30");
    grade("--gradebook book.csv");
    expect_text(scores("id,score"), "52: 53:60 54:60 55:30");
}

Test(moodle, another_assignments_worksheet_gives_no_one_a_strangers_score)
{
    scratch_write("book.csv", MOODLE_HEADER "Participant 7305,Ben Okafor,,,,,100.00\n");
    hand_in("Mara Quill_7305_assignsubmission_file/halo.cu", "60");
    expect_contains(grade("--gradebook book.csv"),
                    "has the number of Ben Okafor, but not the name");
    expect_text(scores("id,score"), "7305:");
}

Test(blackboard, the_last_attempt_counts_and_underscores_do_not_mislead)
{
    hand_in("Lab_3_m_quill_attempt_2031-03-04-21-07-55_halo.cu", "10");
    hand_in("Lab_3_m_quill_attempt_2031-03-05-08-00-00_second_try.cu", "20");
    hand_in("Lab_3_m_okafor_attempt_2031-03-04-20-00-00_halo.cu", "30");
    scratch_write("in/Lab_3_m_quill_attempt_2031-03-05-08-00-00.txt",
                  "Name: Mara Quill (m_quill)\nComments:\nName: Ben Okafor (m_okafor)\n");
    scratch_write("in/Lab_3_m_okafor_attempt_2031-03-06-20-00-00.txt",
                  "Name: Ben Okafor (m_okafor)\n");
    zip_download();
    expect_contains(grade(""), "a later attempt has no source file");
    expect_text(scores("id,name,score,submitted_at"), "m_okafor:Ben Okafor:30:2031-03-04 20:00:00 "
                                                      "m_quill:Mara Quill:20:2031-03-05 08:00:00");
}

Test(blackboard, a_receipt_that_quotes_code_is_no_source)
{
    hand_in("Lab 3_mquill_attempt_2031-03-04-21-07-55_halo.cu", "10");
    scratch_write("in/Lab 3_mquill_attempt_2031-03-05-21-07-55.txt",
                  "Name: Mara Quill (mquill)\nComments:\nMy __global__ function is slow.\n");
    grade("");
    expect_text(scores("id,score"), "mquill:10");
}

Test(plain, files_directories_and_archives_in_a_tar)
{
    hand_in("fall/ada.cu", "1");
    hand_in("fall/bob/src/Halo.CU", "2");
    hand_in("fall/bob/src/helpers.cuh", "0");
    hand_in("fall/lab-3-cy-d/renamed.cu", "3");
    hand_in("fall/lab-3-cy-d/.git/halo.cu", "0");
    hand_in("fall/李明_LATE.cu", "4");
    hand_in("fall/eve/halo.txt", "5");
    hand_in("fall/kit/labs/lab3/halo.cu", "6");
    hand_in("fall/kit/labs/lab1/resize.cu", "0");
    must("cd in/fall && tar czf work.tgz kit && zip -qm fay.zip work.tgz && rm -r kit && "
         "cd ../.. && tar cJf in.tar -C in . && rm -r in && mv in.tar in");
    grade("");
    expect_text(scores("id,score,late"), "ada:1: bob:2: cy-d:3: eve:5: fay:6: 李明:4:yes");
}

Test(plain, a_class_of_one_keeps_its_students_name)
{
    hand_in("ada/halo.cu", "9");
    grade("");
    expect_text(scores("id,score"), "ada:9");
}

Test(plain, files_find_their_rows_by_id_login_or_name)
{
    scratch_write("book.csv", CANVAS_BOOK);
    hand_in("MQuill-1.cu", "1");
    hand_in("4102.cu", "2"); /* which is also Mara's number in another column */
    hand_in("Ines Nunez/halo.cu", "3");
    grade("--gradebook book.csv");
    expect_text(scores("id,score"), "4101:1 4102:2 4103:3");
}

Test(plain, a_name_that_two_students_share_is_not_guessed)
{
    scratch_write("book.csv", "id,name\ns1,Sam Lee\ns2,Sam Lee\n");
    hand_in("Sam Lee.cu", "50");
    expect_contains(grade("--gradebook book.csv"), "Sam Lee.cu could be s1's or s2's");
    expect_text(scores("id,score"), "s1: s2:");
}

Test(plain, staff_choose_between_rival_files)
{
    hand_in("ada/first.cu", "10");
    hand_in("ada/second.cu", "20");
    hand_in("bob/halo.cu", "30");
    expect_contains(grade(""),
                    "cannot choose between 001-in/ada/first.cu and 001-in/ada/second.cu");
    expect_text(scores("id,status,score"), "ada:not-graded: bob:graded:30");
    must("cp in/ada/second.cu out/corrected/ada.cu");
    grade("");
    expect_text(scores("id,score,file,note"), "ada:20:ada/second.cu: bob:30:bob/halo.cu:");
    cr_expect_not(has_output("students/ada/staff.diff"));
}

Test(plain, a_zip_from_old_windows_keeps_its_accents)
{
    hand_in("Ren\x82\\halo.cu", "8");
    hand_in("bob\\halo.cu", "9");
    zip_download();
    grade("");
    expect_text(scores("id,score"), "René:8 bob:9");
}

Test(download, that_is_unusable_changes_nothing)
{
    hand_in("quillmara_4101_880231_halo.cu", "61");
    scratch_write("book.csv", MOODLE_HEADER "Participant 4101,Mara Quill,,,,,100.00\n");
    grade("");
    expect_refusal("--gradebook book.csv", 2, "come from Canvas, but the gradebook from Moodle");
    zip_download();
    must("truncate -s -30 in");
    expect_refusal("", 2, "in cannot be read");
    must("rm in && mkdir in");
    expect_refusal("", 2, "in holds no files");
    expect_text(scores("id,score"), "4101:61");
}
