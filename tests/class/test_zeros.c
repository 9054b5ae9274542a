/* The zeros of another lab's download stay out of the upload; a class's own zeros do not. */
#include "class/term.h"

TestSuite(zeros, .init = enrol_on_canvas);

Test(zeros, of_a_whole_download_are_held_until_each_is_settled)
{
    grade_only("stranger_7_1_halo.cu", "70", "--gradebook book.csv --pending full && rm in/*");
    hand_in("quillmara_4101_7_halo.cu", "0 broken");
    hand_in("okaforben_4102_8_halo.cu", "0 broken");
    hand_in("nunezines_4103_9_halo.cu", "0 broken");
    for (int run = 0; run < 2; run++) {
        expect_contains(grade(""), "nearly every file of its download earns nothing");
        expect_text(uploaded(), "");
    }
    grade_only("mquill.cu", "60", "");
    grade_only("okaforben_4102_10_halo.cu", "50", "");
    expect_text(uploaded(), "4101=75 4102=65");
    grade_only("nunezines_4103_11_halo.cu", "0 broken anew", "");
    expect_text(uploaded(), "4101=75 4102=65 4103=0");
}

Test(zeros, of_another_lab_are_held_one_by_one_and_named)
{
    grade_only("quillmara_4101_7_halo.cu", "70", "--gradebook book.csv --pending full && rm in/*");
    hand_in("quillmara_4101_8_banks.cu", "0 foreign");
    hand_in("okaforben_4102_2_work.cu", "0 foreign");
    expect_contains(grade("--only 4101"), "quillmara_4101_8_banks.cu is a file of lab5");
    expect_contains(grade(""), "does not include halo.h");
    expect_text(uploaded(), "");
    expect_text(must("unzip -Z1 out/feedback.zip | grep -c 410 || true"), "0\n");
    grade("--forget");
    expect_text(uploaded(), "4101=85");
}

Test(zeros, are_held_whatever_staff_did_to_the_earlier_files)
{
    scratch_write("book.csv", "id\na\nb\nc\n");
    hand_in("a.cu", "70");
    grade("--gradebook book.csv --pending full");
    must("echo 'b,output,set 8,read' >>out/adjustments.csv");
    hand_in("b.cu", "0 foreign");
    hand_in("c.cu", "0 foreign");
    grade("");
    expect_text(uploaded(), "a=85");
    must("echo 'c,total,set 0,' >>out/adjustments.csv");
    grade("");
    expect_text(uploaded(), "a=85 c=0");
}

Test(zeros, of_one_group_are_one_files)
{
    scratch_write("out/groups.csv", "group,student\nRed,mquill\nRed,bokafor\nRed,inunez\n");
    grade_only("Red.cu", "0 broken", "--gradebook book.csv --pending full");
    expect_text(uploaded(), "4101=0 4102=0 4103=0");
}

Test(zeros, that_a_sound_download_has_too_are_not_held)
{
    hand_in("quillmara_4101_7_halo-1.cu", "70");
    hand_in("okaforben_4102_8_halo-1.cu", "60");
    hand_in("nunezines_4103_3_halo.cu", "0 broken");
    grade("--gradebook book.csv && rm in/*-1.cu");
    hand_in("quillmara_4101_1_halo.cu", "20");
    hand_in("okaforben_4102_2_halo.cu", "30");
    grade("--pending full");
    expect_text(uploaded(), "4101=85 4102=75 4103=0");
}
