/* test_questions.c: each student's own numbers, from the draw to the score. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "lab/answer_value.h"
#include "lab/answers.h"
#include "support/shell.h"

enum { STUDENTS = 3000, LARGEST_SHARE = STUDENTS / 6 };

static Quiz quiz_of(const char *lab, const Course *course, const char *id, const char *source)
{
    StudentId student;
    Error error;
    cr_assert(quiz_read_id(id, &student, &error), "%s", error.message);
    return quiz_choose(lab_find(lab), course, &student, source);
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* For a question about the student's own code, its numbers stand for the key. */
static double key_of(const Quiz *quiz, int index)
{
    const Asking asking = quiz_ask(quiz, index, NULL);
    double key = 0;
    if (!quiz->questions.items[index].about)
        key = quiz->questions.key(index + 1, &asking, NULL);
    for (int i = 0; quiz->questions.items[index].about && i < asking.number_count; i++)
        key = 1000 * key + asking.numbers[i].value;
    char typed[64];
    TEXT_SET(typed, "%.4f", key);
    if (text_ends_with(asking.text, "...") || key < 0 ||
        answer_value(typed, asking.text, key) != key)
        cr_assert_fail("%s cannot be answered with %s", asking.text, typed);
    return key;
}

Test(questions, no_key_of_any_lab_is_right_for_more_than_one_student_in_six)
{
    static double keys[STUDENTS];
    const Course course = {.salt = "spring"};
    size_t count;
    const Lab *const *labs = lab_all(&count);
    for (size_t lab = 0; lab < count; lab++) {
        Quiz quiz = quiz_choose(labs[lab], &course, NULL, NULL);
        cr_assert(quiz.questions.count && quiz.questions.key, "%s", labs[lab]->name);
        for (int q = 0; q < quiz.questions.count && quiz.questions.items[q].ask; q++) {
            for (int i = 0; i < STUDENTS; i++) {
                TEXT_SET(quiz.student.text, "s%d", 1000 + i);
                keys[i] = key_of(&quiz, q);
            }
            qsort(keys, STUDENTS, sizeof *keys, by_value);
            int shared = 0;
            while (shared + LARGEST_SHARE < STUDENTS &&
                   keys[shared] != keys[shared + LARGEST_SHARE])
                shared++;
            cr_expect_eq(shared + LARGEST_SHARE, STUDENTS, "%s Q%d: many have the key %g",
                         labs[lab]->name, q + 1, keys[shared]);
        }
    }
}

static void expect_key(const char *lab, int question, Asking asking, double expected)
{
    while (asking.numbers[asking.number_count].name)
        asking.number_count++;
    cr_expect_eq(questions_of(lab).key(question, &asking, NULL), expected, "%s Q%d", lab, question);
}

#define EXPECT_KEY(lab, question, expected, ...) \
    expect_key(lab, question, (Asking){.numbers = {__VA_ARGS__}}, expected)

Test(questions, keys_agree_with_values_worked_by_hand)
{
    EXPECT_KEY("lab1", 1, 7, {"stride", 7}); /* bytes 0 to 217 */
    EXPECT_KEY("lab1", 2, 19, {"rows", 19}, {"pitch", 384});
    EXPECT_KEY("lab2", 2, 11, {"width", 2001}, {"threads", 192});
    EXPECT_KEY("lab3", 1, 5, {"width", 9}, {"x", -11}); /* -8 is 8, then 7, 6, 5 */
    EXPECT_KEY("lab3", 3, 1.75, {"outputs", 96}, {"radius", 36});
    EXPECT_KEY("lab4", 1, 20 * 5 * 128, {"sms", 20}, {"registers", 88}); /* 5.8 blocks */
    EXPECT_KEY("lab4", 2, 96, {"blocks", 5}, {"threads", 128});          /* 102.4 */
    EXPECT_KEY("lab5", 1, 13, {"lanes", 13});
    EXPECT_KEY("lab5", 2, 7 * 8, {"warps", 7}, {"stride", 24});
    EXPECT_KEY("lab5", 3, 7 * 2, {"warps", 7}, {"stride", 5});
    EXPECT_KEY("lab5", 5, 7 * 16, {"warps", 7}, {"stride", 12});
    EXPECT_KEY("lab7", 1, 31 * (1 + 4), {"k", 31});
    EXPECT_KEY("lab7", 2, 2 * 16 * (128 + 16) * 20, {"rows", 128}, {"columns", 16}, {"k", 20});
    EXPECT_KEY("lab7", 3, (7 + 3) * 16, {"rows", 7}, {"columns", 3}, {"k", 16});
    EXPECT_KEY("lab7", 4, 5 * 4 * 4, {"stride", 48}, {"steps", 5}); /* banks 0, 16, 0, 16, ... */
}

/* A release that drew other numbers would strand every file of a running course. */
Test(questions, an_id_draws_the_same_however_it_is_typed_and_in_every_release)
{
    static const char *const typed[] = {"ab123", "AB123", " ab 123\r", "\"Ab123\"",
                                        "ab123\xc2\xa0"};
    const Course course = {.salt = "spring"};
    for (size_t i = 0; i < COUNT_OF(typed); i++) {
        Text lines = {0};
        for (char lab[] = "lab1"; lab[3] <= '5'; lab[3]++) {
            Quiz quiz = quiz_of(lab, &course, typed[i], NULL);
            quiz_add_id_line(&quiz, &lines);
        }
        cr_expect_str_eq(lines.data,
                         "// Questions of student: ab123 (set a43cc8)"
                         "// Questions of student: ab123 (set 187f46)"
                         "// Questions of student: ab123 (set f11797)"
                         "// Questions of student: ab123 (set 3f0d72)"
                         "// Questions of student: ab123 (set 947b70)",
                         "%s", lines.data);
        text_free(&lines);
    }
    StudentId id;
    Error error;
    cr_expect_not(quiz_read_id("ab*/123", &id, &error));
    cr_expect(quiz_read_id("42", &id, &error) && quiz_id_is_among(&id, " \"a@x.edu\", \"0042\","));
    cr_expect(quiz_read_id("A", &id, &error) && quiz_id_is_among(&id, "a@x.edu"));
    cr_expect(quiz_read_id("a@y.edu", &id, &error) && !quiz_id_is_among(&id, "a@x.edu,ab"));
}

static char *written(const Quiz *quiz, const char *source, const char *expected_reworded)
{
    Text out = {0}, reworded = {0};
    quiz_write(quiz, source, &out, &reworded);
    cr_expect_str_eq(text_string(&reworded), expected_reworded);
    text_free(&reworded);
    return text_take(&out);
}

Test(questions, each_starter_takes_a_students_wording_in_place_of_any_other)
{
    const Course course = {.salt = "spring"};
    size_t count;
    const Lab *const *labs = lab_all(&count);
    for (size_t i = 0; i < count; i++) {
        char *path = lab_path(labs[i], ".cu");
        const Quiz nobody = quiz_of(labs[i]->name, &course, "", NULL),
                   ada = quiz_of(labs[i]->name, &course, "ada", NULL);
        char *blank = written(&nobody, contents_of(path), ""), *adas = written(&ada, blank, "");
        const Quiz bob = quiz_of(labs[i]->name, &course, "bob", adas);
        char *direct = written(&bob, contents_of(path), ""), *later = written(&bob, adas, "");
        char *again = written(&bob, later, "");
        cr_expect_str_eq(later, direct);
        cr_expect_str_eq(again, direct);
        expect_lacks(blank, "How many");
        expect_lacks(direct, QUIZ_BLANK);
        cr_expect_str_eq(quiz_of(labs[i]->name, &course, "", later).student.text, "bob");
        free(path), free(blank), free(adas), free(direct), free(later), free(again);
    }
}

Test(questions, rewording_keeps_all_that_the_student_wrote)
{
    const Quiz quiz = quiz_of("lab3", &(Course){0}, "ada", NULL);
    char *text =
        written(&quiz, "f();\n// Q1: 7\n// my note\n// Q2: 9 because\n// of this", "Q1, Q2");
    expect_contains(text, "f();\n\n// Questions of student: ada (set ");
    expect_contains(text, "?\n// Q1: 7\n// my note\n\n// Without a tile");
    expect_contains(text, "?\n// Q2: 9 because\n// of this\n\n// A block");
    cr_expect(text_ends_with(text, "?\n// Q4:\n"), "%s", text);
    free(text);
}

#define CHECK "$LABCHECK lab2 $SCRATCH/launch.cu --device sim "
#define SALTED "--course $SCRATCH/salted.conf "
#define QUESTIONS "$LABCHECK questions lab2 $SCRATCH/launch.cu " SALTED

Test(questions, a_file_is_marked_against_the_id_and_the_salt_that_it_was_written_for)
{
    scratch_write("salted.conf", "salt = spring\nkeys = staff\n");
    shell_run("sed 's/$/\\r/' solutions/lab2/launch.cu >$SCRATCH/launch.cu");
    expect_contains(shell_run(QUESTIONS).err, "STUDENT = your-id");
    expect_contains(shell_run(QUESTIONS "--student AB123").out, "You had answered Q1, Q2, Q3, Q4");
    expect_contains(shell_run(QUESTIONS "--student cd456").err,
                    "answers to the questions of ab123");
    const char *file = contents_of(scratch_path("launch.cu"));
    expect_contains(
        file, "// How many blocks of 384 threads cover a row of 6495 values?\r\n// Q2: 4\r\n");
    shell_run(
        "sed -i 's/Q1: 1088/Q1: 3336/; s/Q2: 4/Q2: 17/; s/Q4: 1088/Q4: 1168/' $SCRATCH/launch.cu");

    scratch_write("salted.conf", "salt = autumn\nkeys = staff\n");
    ShellResult run = shell_run(CHECK SALTED);
    cr_expect_eq(run.status, 3);
    expect_contains(run.out, "earlier-salts");

    /* Q3 still has the usual answer. */
    scratch_write("salted.conf", "salt = autumn\nearlier-salts = none, spring\nkeys = staff\n");
    run = shell_run(CHECK SALTED "--gradescope $SCRATCH/gs.json --submitters AB123@example.edu");
    expect_contains(run.out, "3 of 4 right");
    expect_contains(run.out, "Q3 reads as 45056, which is not the right number");
    const char *gradescope = contents_of(scratch_path("gs.json"));
    expect_contains(gradescope, "\"score\": 97.5");
    expect_contains(gradescope, "\"3 of 4 right\", \"visibility\": \"after_published\"");
    expect_contains(gradescope, "Score: 90 / 90, and 10 points for answers are pending\\n\"");
    expect_lacks(gradescope, "Q3");
}

Test(questions, an_autograder_takes_only_the_submitters_own_questions)
{
    const Course salted = {.salt = "spring"};
    Result result = {.student = "ada", .answers = &(AnswerResult){.status = ANSWER_UNMARKED}, 1};
    Error error;
    cr_expect(answers_belong_to(&result, &salted, "bob@x.edu,ada@x.edu", &error));
    cr_expect_not(answers_belong_to(&result, &salted, "bob@x.edu", &error));
    result.student[0] = '\0';
    cr_expect_not(answers_belong_to(&result, &salted, "bob@x.edu", &error));
    cr_expect(answers_belong_to(&result, &(Course){.salt = "none"}, "bob@x.edu", &error));
}

Test(questions, a_new_salt_makes_stored_results_out_of_date)
{
    scratch_write("salted.conf", "salt = spring\n");
    scratch_write("other.conf", "salt = autumn\n");
    cr_expect_str_eq(shell_run("for c in salted other salted; do $LABCHECK rubric lab2 --json - "
                               "--course $SCRATCH/$c.conf | grep stamp; done | sort -u | wc -l")
                         .out,
                     "2\n");
}
