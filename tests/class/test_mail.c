/* Plain files, as students send by e-mail, beside the downloads of an LMS. */
#include "base/memory.h"
#include "class/term.h"

TestSuite(mail, .init = enrol_on_canvas);

Test(mail, a_groups_file_replaces_the_groups_submission_but_no_members_own)
{
    static const char *const names[] = {"red_4101_1_halo.cu", "Red_9_assignsubmission_file/halo.cu",
                                        "Lab 3_Red_attempt_2031-03-04-21-07-55_halo.cu"};
    scratch_write("book.csv", "id\n4101\n4102\n4103\n");
    for (size_t lms = 0; lms < COUNT_OF(names); lms++) {
        must("rm -rf out");
        scratch_write("out/groups.csv", "group,student\nRed,4101\nRed,4102\nRed,4103\n");
        grade_only(names[lms], "20", "--gradebook book.csv");
        grade_only("4103.cu", "45", "");
        expect_contains(grade_only("Red.cu", "70", ""),
                        "4103: what counts is not in this download");
        expect_text(scores("id,score"), "4101:70 4102:70 4103:45");
        grade_only(names[lms], "20", "");
        expect_text(scores("id,score"), "4101:70 4102:70 4103:45");
    }
}

Test(mail, the_same_attempt_under_another_name_replaces_nothing)
{
    static const char *const names[][2] = {
        {"quillmara_LATE_4101_1_halo.cu", "quillmara_4101_1_halo.cu"},
        {"Mara Quill_4101_assignsubmission_file/halo.cu",
         "Mara Quill_4101_assignsubmission_file_halo.cu"},
        {"Lab 3_4101_attempt_2031-03-04-21-07-55_halo.cu",
         "Halo_4101_attempt_2031-03-04-21-07-55_halo.cu"}};
    scratch_write("book.csv", "id,name\n4101,Mara Quill\n");
    for (size_t lms = 0; lms < COUNT_OF(names); lms++) {
        must("rm -rf out");
        grade_only(names[lms][0], "20", "--gradebook book.csv");
        grade_only("4101.cu", "70", "");
        grade_only(names[lms][1], "20", "");
        expect_text(scores("id,score"), "4101:70");
    }
}

Test(mail, a_file_that_the_lms_replaces_is_pointed_out)
{
    grade_only("bokafor.cu", "50", "--gradebook book.csv");
    expect_lacks(grade_only("okaforben_4102_1_halo.cu", "50", ""), "replaces");
    grade_only("mquill.cu", "70", "");
    grade_only("quillmara_4101_2_halo.cu", "20", "");
    expect_contains(grade(""), "003-in/mquill.cu may be the newer work");
    expect_text(scores("id,score,held"), "4101:20:yes 4102:50: 4103::");
    decide("4101", "003-in/mquill.cu");
    grade("");
    expect_text(scores("id,score,held"), "4101:70: 4102:50: 4103::");
    grade_only("quillmara_4101_3_halo-1.cu", "60", "");
    expect_text(scores("id,score,held"), "4101:60:yes 4102:50: 4103::");
}

Test(mail, a_file_follows_its_owners_new_name)
{
    static const char *const books[] = {
        CANVAS_BOOK, "id,name,email\n4101,Mara Quill,m@example.edu\n4102,,\n4103,,\n"};
    for (size_t i = 0; i < COUNT_OF(books); i++) {
        must("rm -rf out");
        scratch_write("book.csv", books[i]);
        grade_only("Mara Quill.cu", "70", "--gradebook book.csv && sed -i s/Quill/Reed/ book.csv");
        grade_only("4102.cu", "50", "--gradebook book.csv");
        grade("");
        expect_text(scores("id,score"), "4101:70 4102:50 4103:");
    }
    must("rm -r out && sed -i s/Reed/Quill/ book.csv");
    grade_only("Mara Quill.cu", "70", "--gradebook book.csv");
    must("sed -i 's/Mara Quill,m@/Cy Cole,c@/' book.csv");
    expect_contains(grade("--gradebook book.csv"), "Mara Quill.cu is of no one in the gradebook");
}

Test(mail, every_suffix_that_is_dropped_is_pointed_out)
{
    expect_contains(grade_only("mquill (2).cu", "70", "--gradebook book.csv"),
                    "mquill (2).cu is taken for theirs");
    expect_text(scores("score,held"), "70:yes : :");
}

Test(mail, the_first_file_of_a_student_who_just_left_is_no_classmates)
{
    scratch_write("book.csv", "id\nlee\nlee-2\n");
    grade_only("lee.cu", "65", "--gradebook book.csv && sed -i /lee-2/d book.csv");
    expect_contains(grade_only("lee-2.cu", "20", "--gradebook book.csv"),
                    "lee-2.cu is of no one in the gradebook");
    grade("");
    expect_text(scores("id,score"), "lee-2:20 lee:65");
}

Test(mail, a_file_leaves_canvas_its_feedback)
{
    grade_only("quillmara_4101_1_halo.cu", "70", "--gradebook book.csv");
    expect_contains(grade_only("bokafor.cu", "60", ""), "send them students/4102/report.html");
    expect_text(must("unzip -Z1 out/feedback.zip"), "quillmara_4101_1_halo.cu\n");
}

Test(mail, a_file_gives_way_only_to_a_later_attempt)
{
    static const char *const names[][3] = {
        {"quillmara_4101_1_halo.cu", "quillmara_4101_2_halo-1.cu", "quillmara_4101_3_halo-2.cu"},
        {"Lab 3_mquill_attempt_2031-03-04-21-07-55_halo.cu",
         "Lab 3_mquill_attempt_2031-03-05-08-00-00_halo.cu",
         "Lab 3_mquill_attempt_2031-03-06-08-00-00_halo.cu"}};
    scratch_write("book.csv", "id,login\n4101,mquill\n");
    for (int lms = 0; lms < 2; lms++) {
        must("rm -rf out");
        grade_only(names[lms][1], "40", "--gradebook book.csv");
        grade_only("mquill.cu", "70", "");
        grade_only(names[lms][0], "20", "");
        expect_text(scores("score"), "70");
        hand_in(names[lms][1], "40");
        grade("");
        expect_text(scores("score"), "70");
        hand_in(names[lms][2], "60");
        grade("");
        expect_text(scores("score"), "60");
    }
}

Test(mail, a_members_own_file_outlasts_a_groupmates)
{
    scratch_write("out/groups.csv", "group,student\nRed,mquill\nRed,bokafor\n");
    grade_only("bokafor.cu", "70", "--gradebook book.csv");
    grade_only("mquill.cu", "20", "");
    grade_only("Red.cu", "35", "");
    expect_text(scores("id,score"), "4101:20 4102:70 4103:");
}

Test(mail, a_dropped_students_file_is_no_classmates_resubmission)
{
    scratch_write("book.csv", "id\nlee\nlee-2\n");
    grade_only("lee.cu", "65", "--gradebook book.csv");
    grade_only("lee-2.cu", "70", "&& sed -i /lee-2/d book.csv");
    for (int run = 0; run < 2; run++) {
        expect_contains(grade("--gradebook book.csv"), "lee-2.cu is of no one in the gradebook");
        expect_text(scores("id,score"), "lee-2:70 lee:65");
    }
    must("echo lee,,,,002-in/lee-2.cu >>out/held.csv");
    for (int run = 0; run < 2; run++) {
        grade("");
        expect_text(scores("id,score,held"), "lee:70:");
    }
}

Test(mail, a_letter_replaces_no_source)
{
    hand_in("quillmara_4101_1_halo.cu", "70");
    hand_in("okaforben_4102_2_halo.cu", "60");
    hand_in("nunezines_4103_3_halo.cu", "50");
    grade("--gradebook book.csv && rm in/*");
    scratch_write("in/mquill.pdf", "");
    for (int run = 0; run < 2; run++) {
        const char *said = grade("");
        expect_contains(said, "4101: an earlier file is graded");
        expect_contains(said, "4103, 4102, 4101: what counts is not in this download");
        expect_text(scores("id,score"), "4101:70 4102:60 4103:50");
    }
}
