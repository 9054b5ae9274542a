/* Whose questions a file answers, against who handed it in. */
#include "base/memory.h"
#include "class/term.h"

#define OPTIONS "--gradebook book.csv --pending full --written 0"

TestSuite(own_questions, .init = enrol_on_canvas);

Test(own_questions, any_of_a_students_ids_is_theirs)
{
    /* 4102 is Quill's number at the university, and Okafor's in Canvas. */
    static const char *const ids[] = {"4101", "4102", "mquill", "mquill@example.edu", "maraquill"};
    must("touch salted");
    hand_in("okaforben_4102_1_halo.cu", "50 of-77");
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        char name[64], line[64];
        TEXT_SET(name, "quillmara_4101_%zu_halo.cu", i + 2);
        TEXT_SET(line, "60 of-%s", ids[i]);
        hand_in(name, line);
        expect_lacks(grade(OPTIONS), "questions of");
        expect_text(uploaded(), "4101=75 4102=65");
    }
}

Test(own_questions, a_file_with_anothers_id_is_held_unless_they_are_a_group)
{
    hand_in("quillmara_4101_1_halo.cu", "60 of-mquill");
    hand_in("okaforben_4102_2_halo.cu", "60 of-mquill");
    expect_contains(grade(OPTIONS), "holds the questions of Quill, Mara (mquill)");
    expect_text(calls(), "60 sim"); /* one stored result serves both, and does not hide the copy */
    expect_text(uploaded(), "4101=75");
    must("printf 'student,group\\n4101,A\\n4102,A\\n' >out/groups.csv");
    expect_lacks(grade(""), "Held");
    expect_text(uploaded(), "4101=75 4102=75");
}

Test(own_questions, a_missing_or_unknown_id_is_held_only_in_a_course_with_a_salt)
{
    hand_in("quillmara_4101_1_halo.cu", "60 of-");
    hand_in("okaforben_4102_2_halo.cu", "50 of-bokafro");
    hand_in("nunezines_4103_3_halo.cu", "40 ok"); /* which answers nothing */
    expect_contains(grade(OPTIONS), "bokafro, which is no id in this class");
    expect_text(uploaded(), "4101=75 4102=65 4103=55");
    must("touch salted");
    expect_contains(grade(""), "records no id");
    expect_text(uploaded(), "4103=55");
    decide("4102", "release");
    must("printf 'student,check,points,reason\\n4101,answers,set 5,\\n' >out/adjustments.csv");
    grade("");
    expect_text(uploaded(), "4101=80 4102=65 4103=55");
}
