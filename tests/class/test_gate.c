/* What keeps a row out of the upload, and what lets it in again. */
#include "base/memory.h"
#include "base/random.h"
#include "class/term.h"

static void two_students(void)
{
    enrol_on_canvas();
    hand_in("quillmara_4101_1_halo.cu", "60 ok Because");
    hand_in("okaforben_4102_2_halo.cu", "50 ok Unsure");
    const char *said = grade("--gradebook book.csv --pending full --written 0");
    expect_lacks(said, "Held");
    expect_lacks(said, "Please confirm");
    expect_contains(output("index.html"), "callout good");
}

TestSuite(gate, .init = two_students);

static const char *export_with(const char *quills, const char *okafors)
{
    enrol_on_canvas();
    must("sed -i 's/80.00,,/80.00,%s,/; s/70.50,,/70.50,%s,/' book.csv", quills, okafors);
    return grade("--gradebook book.csv");
}

Test(gate, a_value_typed_into_the_lms_is_never_overwritten_unasked)
{
    hand_in("quillmara_4101_3_halo.cu", "70 ok Because");
    expect_contains(export_with("75.00", "0.00"),
                    "4102: LMS 0, ours 65: the gradebook has a value");
    expect_text(uploaded(), "4101=85"); /* the 75 was ours */
    expect_lacks(output("index.html"), "callout good");
    decide("4102", "keep");
    expect_lacks(grade(""), "Held");
    expect_text(uploaded(), "4101=85");
    expect_contains(export_with("85", "10"), "4102: LMS 10");
    grade("--release 4102");
    grade("");
    expect_text(uploaded(), "4101=85 4102=65");
    export_with("85", "65");
    export_with("75", "10"); /* both were typed again */
    expect_text(uploaded(), "");
}

Test(gate, a_score_or_a_mark_above_its_maximum_needs_a_bonus)
{
    static const char *const rows[][2] = {
        {"4101,total,set 850,", ""},  {"4101,total,85,", ""},
        {"4101,Q5,45,", ""},          {"4101,Q5,3,\n4101,Q5,2,again", ""},
        {"4101,Q1,11,", ""},          {"4101,bonus,40,", "4101=109.52 "},
        {"4101,Q5,5,", "4101=76.19 "}};
    hand_in("quillmara_4101_3_halo.cu", "60 unclear Because");
    grade("--written 5");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        must("printf 'student,check,points,reason\\n%s\\n%s\\n' >out/adjustments.csv", rows[i][0],
             strstr(rows[i][0], "Q1") ? "" : "4101,Q1,0,");
        grade("");
        char wanted[64];
        TEXT_SET(wanted, "%s4102=61.9", rows[i][1]);
        expect_text(uploaded(), wanted);
    }
}

Test(gate, an_unclear_answer_waits_for_a_person)
{
    hand_in("quillmara_4101_3_halo.cu", "60 unclear Because");
    expect_contains(grade(""), "their answer to Q1 is unclear. Give it 0 to 10 points");
    must("sed -i 's/^4101,Q1,,,4 or 5/4101,Q1,10,,4 or 5/' out/answers.csv");
    grade("");
    expect_text(uploaded(), "4101=85 4102=65");
    expect_text(scores("answers"), " 0 10");
}

Test(gate, a_mark_stays_with_its_text_even_from_an_old_copy_of_the_file)
{
    must("sed -i 's/,Q5,,/,Q5,3,/' out/answers.csv && cp out/answers.csv old.csv");
    hand_in("quillmara_4101_3_halo.cu", "60 ok Changed");
    hand_in("okaforben_4102_4_halo.cu", "55 ok Unsure");
    grade("&& cp old.csv out/answers.csv");
    grade("");
    expect_text(uploaded(), "4102=73");
    expect_text(scores("id,score"), "4101:75 4102:73 4103:");
}

Test(gate, a_set_row_is_out_of_date_once_its_check_is_worth_more)
{
    must("echo '4101,output,set 75,full marks' >>out/adjustments.csv");
    scratch_write("worth", "85\n");
    expect_contains(grade(""), "it was written when output was worth 75 points, not 85");
    grade("");
    expect_text(uploaded(), "4102=59.09");
    must("sed -i 's/set 75/set 85/' out/adjustments.csv");
    grade("");
    expect_text(uploaded(), "4101=90.91 4102=59.09");
}

Test(gate, a_file_older_than_the_uploaded_one_is_held_unless_that_was_forgotten)
{
    grade_only("quillmara_4101_3_halo.cu", "70", "&& rm -r out/downloads/002-in");
    expect_contains(must("bin/labgrade lab3 --out out"),
                    "older than the file whose score was uploaded");
    expect_text(uploaded(), "4102=65");
}

Test(gate, another_class_is_refused)
{
    scratch_write("next.csv", "Student,ID,Section,Lab 3 (903)\nA,4101,A,\nB,7,A,\nC,8,A,\n");
    expect_refusal("--gradebook next.csv --column 903", 2, "this is another class");
    must("for id in 7 8 9; do echo '// 5' >in/new_${id}_9${id}_halo.cu; done");
    expect_refusal("", 2, "3 of the download's 5 students are not in this class");
    expect_text(must("ls out/downloads"), "001-in\n001.gradebook-book.csv\n");
    expect_text(uploaded(), "4101=75 4102=65");
}

Test(gate, a_decision_that_cannot_be_understood_stops_the_run)
{
    must("echo 4101,,,,relaese >>out/held.csv");
    expect_refusal("", 2, "held.csv:2: 'relaese' is no source file");
}

Test(gate, a_decision_whose_id_a_spreadsheet_has_spoilt_stops_the_run)
{
    export_with("", "10");
    decide("4102", "release");
    must("sed -i s/^4102,/4.10E+03,/ out/held.csv");
    expect_refusal("", 2, "held.csv:2: '4.10E+03' is not one student");
}

Test(gate, a_decision_outlasts_its_students_leaving)
{
    export_with("", "10");
    decide("4102", "keep");
    must("sed -i /,4102,/d book.csv");
    grade("--gradebook book.csv");
    grade("");
    expect_contains(output("held.csv"), "keep");
}

Test(gate, a_download_counts_though_its_run_was_killed)
{
    must("rm in/*");
    hand_in("quillmara_4101_3_halo.cu", "70 wait");
    must(GRADE
         " & await test -s waiting; kill -9 $!; touch go; await flock -n out/state/lock true");
    cr_expect_not(has_output("upload.csv"));
    grade_only("nunezines_4103_4_halo.cu", "10", "");
    expect_text(uploaded(), "4101=85 4102=65 4103=25");
}

/* The model: an LMS with each student's uploads and grade, and a desk that has seen some of that.
 */
enum { STUDENTS = 3, STEPS = 45 };
static const char *const names[STUDENTS] = {"ann", "bob", "cy"};

typedef struct {
    int latest; /* the number of their last upload, which is also its points */
    int graded; /* the largest that labgrade was given */
    int grade;  /* in the LMS; 0 for none */
    bool is_typed, was_typed_at_export, is_released;
    int exported;
    int set, set_for; /* staff's total, and the upload that they had seen */
    int shown;        /* the upload that the last whole run showed */
} Model;

static void download_some(Model *class, Random *random)
{
    must("rm -rf in");
    int present = (int)random_between(random, 1, 7);
    for (int i = 0; i < STUDENTS; i++) {
        if (!(present >> i & 1))
            continue;
        class[i].latest += (int)random_between(random, 0, 1);
        int upload = random_between(random, 0, 3) ? class[i].latest
                                                  : (int)random_between(random, 1, class[i].latest);
        char name[64], line[16];
        TEXT_SET(name, "%s_%d_%d_halo.cu", names[i], i + 1, upload);
        TEXT_SET(line, "%d", upload);
        hand_in(name, line);
        class[i].graded = upload > class[i].graded ? upload : class[i].graded;
    }
}

static void export_grades(Model *class)
{
    Text book = {0};
    text_add(&book, "Student,ID,Section,Lab 3 (9)\nPoints Possible,,,100\n");
    for (int i = 0; i < STUDENTS; i++) {
        class[i].is_released &= class[i].exported == class[i].grade;
        class[i].exported = class[i].grade;
        class[i].was_typed_at_export = class[i].is_typed;
        text_addf(&book, "\"%s\",%d,A,%.0d\n", names[i], i + 1, class[i].grade);
    }
    scratch_write("book.csv", book.data);
    text_free(&book);
}

static void write_set_rows(const Model *class)
{
    Text rows = {0};
    text_add(&rows, "student,check,points,reason\n");
    for (int i = 0; i < STUDENTS; i++)
        if (class[i].set)
            text_addf(&rows, "%d,total,set %d,saw %d\n", i + 1, class[i].set, class[i].set_for);
    scratch_write("out/adjustments.csv", rows.data);
    text_free(&rows);
}

/* 0 if the student must have no row. */
static int right_row(const Model *student)
{
    int points = student->set ? student->set : student->graded ? student->graded + 15 : 0;
    bool is_in_the_way = student->was_typed_at_export && !student->is_released;
    return is_in_the_way || points > 100 || (student->set && student->set_for != student->graded)
               ? 0
               : points;
}

static void run_and_compare(Model *class, const char *options)
{
    grade(options);
    Text wanted = {0};
    for (int i = 0; i < STUDENTS; i++) {
        class[i].shown = class[i].graded;
        if (right_row(&class[i]))
            text_addf(&wanted, "%s%d=%d", wanted.length ? " " : "", i + 1, right_row(&class[i]));
    }
    const char *found = must("sed -n 's/^[a-z]*,\\([0-9]\\),A,/\\1=/p' out/upload.csv | xargs "
                             "printf ' %%s' | cut -c2- | tr -d '\\n'");
    cr_assert_str_eq(found, text_string(&wanted), "'%s', not '%s':\n%s", found,
                     text_string(&wanted), output("held.csv"));
    text_free(&wanted);
}

static void take_step(Model *class, Random *random, int step)
{
    static const char options[] = "--gradebook book.csv --pending full";
    Model *one = &class[random_between(random, 0, STUDENTS - 1)];
    switch (random_between(random, 0, 6)) {
    case 0: /* A run that is killed has kept its download, or has kept nothing and is repeated. */
        download_some(class, random);
        must("n=$(ls out/downloads | wc -l); timeout -s KILL 0.0%d " GRADE
             " %s >/dev/null 2>&1; await flock -n out/state/lock true; "
             "[ $(ls out/downloads | wc -l) -gt $n ] || " GRADE,
             (int)random_between(random, 1, 6), options);
        download_some(class, random);
        break;
    case 1: download_some(class, random); break;
    case 2: /* No score of ours is above 100 or below 16. */
        one->grade = random_between(random, 0, 1) ? 101 + step : 1 + step % 15;
        one->is_typed = true;
        export_grades(class);
        break;
    case 3:
        for (Model *student = class; student < class + STUDENTS; student++)
            if (right_row(student)) {
                student->grade = right_row(student);
                student->is_typed = false;
            }
        export_grades(class);
        break;
    case 4:
        one->set = random_between(random, 0, 1)   ? 0
                   : random_between(random, 0, 3) ? 50 + step
                                                  : 800;
        one->set_for = one->shown;
        write_set_rows(class);
        break;
    default:
        must("sed -i -E 's/^(%d,[^,]*,[^,]*,[^,]*),,(.*,lms-)/\\1,release,\\2/' out/held.csv",
             (int)(one - class) + 1);
        one->is_released |= one->was_typed_at_export && (one->graded || one->set);
    }
    run_and_compare(class, options);
}

Test(gate_model, no_order_of_downloads_exports_edits_and_kills_uploads_a_wrong_row)
{
    for (uint64_t seed = 1; seed <= (TESTS_SANITIZED ? 1 : 3); seed++) {
        Random random = {seed};
        Model class[STUDENTS] = {{.latest = 1}, {.latest = 1}, {.latest = 1}};
        must("rm -rf out");
        export_grades(class);
        download_some(class, &random);
        run_and_compare(class, "--gradebook book.csv --pending full");
        for (int step = 0; step < STEPS; step++)
            take_step(class, &random, step);
    }
}

Test(gate, an_old_export_hides_no_value_that_a_newer_one_showed)
{
    export_with("80", "EX");
    decide("4101", "keep");
    grade("");
    expect_contains(export_with("", ""), "4102: LMS EX, ours 65: an earlier export had this value");
    expect_text(uploaded(), "");
    expect_lacks(export_with("80", "EX"), "Held");
    expect_text(uploaded(), "4102=EX");
    export_with("80", "");
    grade("--release 4102");
    expect_text(uploaded(), "4102=65");
}

Test(gate, a_file_that_lacks_the_header_of_an_earlier_one_is_held)
{
    scratch_write("in/quillmara_4101_3_util.h", "");
    grade("");
    expect_contains(grade_only("mquill.cu", "0 headless", ""), "mquill.cu lacks a header");
    expect_text(uploaded(), "4102=65");
}
