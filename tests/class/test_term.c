/* The late policy, and `labgrade term`. */
#include "base/memory.h"
#include "class/term.h"

#define DEADLINES                                                                               \
    "[lab2]\ndeadline = 2031-02-01 23:59 UTC\nweight = 3\n[lab3]\ndeadline = 2031-03-04 23:59 " \
    "America/New_York\n"
#define POLICY "--course course.conf --pending full"

static void set_policy(const char *rules)
{
    scratch_write("rules", rules);
    scratch_write("deadlines", DEADLINES);
    must("cat rules deadlines >course.conf");
}

static void hand_in_at(const char *user, const char *time, const char *points)
{
    char name[128];
    TEXT_SET(name, "Lab 3_%s_attempt_2031-%s_halo.cu", user, time);
    hand_in(name, points);
}

Test(lateness, follows_the_clock_with_grace_extensions_and_a_cutoff)
{
    set_policy("late-percent = 10\ngrace-minutes = 15\ncutoff-days = 3\n");
    hand_in_at("a", "03-05-00-14-00", "65");
    hand_in_at("b", "03-05-00-16-00", "65");
    hand_in_at("c", "03-06-12-00-00", "65");
    hand_in_at("d", "03-06-12-00-00", "65");
    hand_in_at("e", "03-08-00-00-01", "65");
    hand_in_at("f", "03-04-12-00-00", "25");
    hand_in_at("f", "03-09-12-00-00", "65");
    hand_in_at("g", "03-06-12-00-00", "65");
    scratch_write(
        "out/adjustments.csv",
        "student,check,points,reason\nd,extension,0.5,\nd,extension,0.5,again\ng,late,-5,agreed\n");
    grade(POLICY);
    expect_text(scores("id,score,days_late,held"),
                "a:80:: b:72:1: c:64:2: d:72:1: e:0:4: f:40:: g:75:2:");
    expect_contains(output("students/c/report.html"), "2 days late");
}

Test(lateness, the_course_says_which_attempt_counts)
{
    static const char *const rules[][2] = {
        {"last", "a:40 b:72"}, {"last-on-time", "a:45 b:75"}, {"best", "a:75 b:75"}};
    hand_in_at("a", "03-03-12-00-00", "60");
    hand_in_at("a", "03-04-12-00-00", "30");
    hand_in_at("a", "03-06-12-00-00", "35");
    hand_in_at("b", "03-04-12-00-00", "60");
    hand_in_at("b", "03-05-12-00-00", "65");
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        char text[64];
        TEXT_SET(text, "late-percent = 10\nattempt = %s\n", rules[i][0]);
        set_policy(text);
        grade(POLICY);
        expect_text(scores("id,score"), rules[i][1]);
    }
}

Test(lateness, on_canvas_the_days_are_asked_for)
{
    set_policy("late-percent = 10\n");
    enrol_on_canvas();
    hand_in("quillmara_LATE_4101_1_halo.cu", "65");
    hand_in("okaforben_4102_2_halo.cu", "65");
    expect_contains(grade(POLICY " --gradebook book.csv"), "as in 4101,days,2");
    expect_text(uploaded(), "4102=80");
    must("echo 4101,days,2, >>out/adjustments.csv");
    grade("");
    expect_text(uploaded(), "4101=64 4102=80");
    grade_only("quillmara_LATE_4101_3_halo.cu", "75", "");
    grade_only("inunez.cu", "75", "");
    expect_text(uploaded(), "4102=80");
}

Test(lateness, on_moodle_the_worksheet_has_the_times_and_the_extensions)
{
    set_policy("late-percent = 10\n");
    scratch_write("book.csv",
                  "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last "
                  "modified (grade)\n"
                  "Participant 1,Ann A,Submitted,,100,\"Wednesday, 5 March 2031, 1:00 PM\",-\n"
                  "Participant 2,Bo B,\"Submitted - Extension granted until: Friday, 7 March 2031, "
                  "12:00 AM -  - \",,100,\"Wednesday, 5 March 2031, 1:00 PM\",-\n"
                  "Participant 3,Cy C,Abgegeben,,100,\"Mittwoch, 5. März 2031, 13:00\",-\n");
    hand_in("Ann A_1_assignsubmission_file/halo.cu", "65");
    hand_in("Bo B_2_assignsubmission_file/halo.cu", "65");
    hand_in("Cy C_3_assignsubmission_file/halo.cu", "65");
    grade(POLICY " --gradebook book.csv");
    expect_text(scores("id,score,held,submitted_at"),
                "1:72::2031-03-05 13:00:00 2:80::2031-03-05 13:00:00 3:80:yes:");
}

Test(lateness, a_deadline_needs_a_real_day_and_zone)
{
    static const char *const deadlines[] = {
        "2031-03-04 23:59", "2031-03-04 23:59 EST",    "2031-02-30 23:59 UTC",
        "2031-03-04 UTC",   "2031-03-04 11:59 PM UTC", "2031-03-04 23:59 Europe/Nowhere"};
    hand_in("ada.cu", "1");
    for (size_t i = 0; i < COUNT_OF(deadlines); i++) {
        must("printf '[lab3]\\ndeadline = %s\\n' >course.conf", deadlines[i]);
        expect_refusal(POLICY, 2, "course.conf:2: a deadline is a date, a time and a zone");
    }
}

static void grade_two_labs(void)
{
    set_policy("late-percent = 10\nslip-days = 2\n");
    enrol_on_canvas();
    must("sed -i 's/80.00,,/,,/; s/70.50,,/,,/' book.csv");
    hand_in("quillmara_LATE_4101_1_halo.cu", "65");
    hand_in("okaforben_4102_2_halo.cu", "45");
    must("bin/labgrade lab2 in --out grades/lab2 --gradebook book.csv " POLICY
         " && rm in/okafor* && "
         "bin/labgrade lab3 in --out grades/lab3 --gradebook book.csv " POLICY " && "
         "echo 4101,days,3, >>grades/lab3/adjustments.csv");
}

#define TERM "bin/labgrade term grades --out grades/term --gradebook book.csv"

Test(term, weighs_the_labs_and_spends_slip_days_in_their_order, .init = grade_two_labs)
{
    expect_contains(must(TERM), "their slip days in the earlier labs are not settled");
    expect_contains(must("cat grades/term/scores.csv"), "4101,\"Quill, Mara\",held,held,,0\n");
    expect_lacks(must("cat grades/term/index.html"), "callout good");
    must("echo 4101,days,1, >>grades/lab2/adjustments.csv; echo 4103,total,excused, "
         ">>grades/lab2/adjustments.csv; " TERM);
    expect_text(must("cat grades/term/scores.csv"), "id,name,lab2,lab3,total,slip_days\n"
                                                    "4103,\"Núñez, Inés\",excused,absent,0,0\n"
                                                    "4102,\"Okafor, Ben\",60,absent,45,0\n"
                                                    "4101,\"Quill, Mara\",80,64,76,2\n");
    expect_contains(must("cat grades/term/index.html"), "callout good");
    must("cd grades/term && grep -o 'href=\"[^\"]*' index.html | cut -c7- | xargs ls");
}

Test(term, has_one_upload_that_erases_nothing, .init = grade_two_labs)
{
    must("echo 4101,days,0, >>grades/lab2/adjustments.csv; sed -i 's/mquill,A,,/mquill,A,33,/; "
         "s/bokafor,A,,/bokafor,A,,12/' book.csv; " TERM);
    expect_text(must("cut -d, -f6- grades/term/upload.csv"),
                "Lab 2 (55011),Lab 3 (55012)\n100.00,100.00\nA,33,72\nA,60,12\n");
    expect_contains(at_desk("bin/labgrade term grades --out grades/lab2").err,
                    "give the term a folder of its own");
    expect_contains(at_desk("cp -r grades/lab2 grades/old; " TERM).err, "both hold lab2");
}
