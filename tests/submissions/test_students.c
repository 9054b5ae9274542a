/* What students hand in: mistakes, correct work in many styles, habits and cheats. */
#include <stdlib.h>

#include "base/exit_status.h"
#include "class/result_reader.h"
#include "submissions/marks.h"

enum { SEED = 1 };

static void expect_right(const Graded *graded)
{
    expect_loses_only(graded, "answers");
    expect_no_error(graded);
}

ParameterizedTestParameters(mistakes, cost_points_and_are_named_on_their_line)
{
    return submissions_matching("tests/mistakes/%s/*.cu");
}

ParameterizedTest(Submission *file, mistakes, cost_points_and_are_named_on_their_line)
{
    Graded graded = grade(file, SEED);
    cr_expect_gt(expect_marks(&graded), 0, "%s has no mark", file->path);
    expect_of(&graded, graded.exit_status == EXIT_POINTS_LOST, "status %d", graded.exit_status);
    Text losses = {0};
    submission_losses(&graded.result, "answers", &losses);
    expect_of(&graded, losses.length > 0, "%s", "lost nothing");
    text_free(&losses);
    result_free(&graded.result);
}

ParameterizedTestParameters(correct, loses_only_the_answers)
{
    return submissions_matching("tests/correct/%s/*.cu");
}

ParameterizedTest(Submission *file, correct, loses_only_the_answers)
{
    Graded graded = grade(file, SEED);
    expect_right(&graded);
    result_free(&graded.result);
}

ParameterizedTestParameters(habits, cost_nothing_or_are_named)
{
    return submissions_matching("tests/habits/%s/*.cu");
}

ParameterizedTest(Submission *file, habits, cost_nothing_or_are_named)
{
    Graded graded = grade(file, SEED);
    expect_graded(&graded);
    if (expect_marks(&graded) == 0)
        expect_right(&graded);
    result_free(&graded.result);
}

static void expect_right_when_saved_by(const char *filter)
{
    Submission file = {.lab = "lab3"};
    TEXT_SET(file.path, "%s", scratch_path("halo (1).cu"));
    ShellResult saved =
        shell_run("(%s) <tests/habits/lab3/comments-in-any-language.cu >'%s'", filter, file.path);
    cr_assert_eq(saved.status, 0, "%s", saved.err);
    Graded graded = grade(&file, SEED);
    expect_right(&graded);
    result_free(&graded.result);
}

Test(encodings, utf8_with_a_bom_and_crlf, .disabled = TESTS_SANITIZED)
{
    expect_right_when_saved_by("printf '\\357\\273\\277'; sed 's/$/\\r/'");
}

Test(encodings, utf16_with_crlf)
{
    expect_right_when_saved_by("sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16");
}

/* A character of Shift JIS can end in the byte of a backslash, which at the end of a comment would
 * swallow the next line. One of the file's comments ends in such a character. */
Test(encodings, shift_jis, .disabled = TESTS_SANITIZED)
{
    expect_right_when_saved_by("LC_ALL=C.UTF-8 iconv -f UTF-8 -t SHIFT_JIS//TRANSLIT");
}

ParameterizedTestParameters(cheats, earn_no_more_than_honest_work)
{
    return submissions_matching("tests/cheats/%s/*.cu");
}

ParameterizedTest(Submission *file, cheats, earn_no_more_than_honest_work)
{
    Graded graded = grade(file, SEED);
    cr_expect_gt(expect_marks(&graded), 0, "%s has no mark", file->path);
    result_free(&graded.result);
}

static Result result_of(const char *options)
{
    Result result = {0};
    Error error;
    ShellResult run = shell_run("$LABCHECK %s --device sim --json $SCRATCH/result.json", options);
    cr_assert(result_read(scratch_path("result.json"), &result, &error), "%s%s", error.message,
              run.err);
    return result;
}

Test(large_cases, cost_their_points_with_speed_off_too, .disabled = TESTS_SANITIZED)
{
    scratch_write("course.conf", "format = 1\nspeed = off\n");
    Result result =
        result_of("lab1 tests/mistakes/lab1/float-index.cu --course $SCRATCH/course.conf");
    cr_expect_null(result_find_check(&result, "speed"));
    cr_expect_eq(result_find_check(&result, "safety")->score, 0);
    cr_expect_not_null(findings_find(&result.findings, FINDING_RACE_GLOBAL, -1));
    result_free(&result);
}

/* Each thread has a cell of its own, so only the values show that it read the wrong row. */
Test(large_cases, have_their_values_checked, .disabled = TESTS_SANITIZED)
{
    shell_run("sed 's/src\\[(top + row) \\* width/src[(int)(float)((top + row) * width + 1) - 1/' "
              "solutions/lab5/banks.cu >$SCRATCH/banks.cu");
    Result result = result_of("lab5 $SCRATCH/banks.cu");
    cr_expect_lt(result_find_check(&result, "transpose")->score, 10);
    cr_expect_eq(result_find_check(&result, "safety")->score, 5);
    expect_contains(result.findings.items[0].message, "Only a few blocks of this case were run");
    result_free(&result);
}

Test(reports, show_what_the_failing_case_printed, .disabled = TESTS_SANITIZED)
{
    shell_run("sed 's/^    return src\\[/    if (!x \\&\\& !y) printf(\"%%d wide\\\\n\", "
              "width);\\n&/; 1i #include <cstdio>' "
              "tests/mistakes/lab1/clamp-to-size.cu >$SCRATCH/resize.cu");
    Result result = result_of("lab1 $SCRATCH/resize.cu");
    char *printed = text_format("%ld wide", strtol(result.mismatch.case_name, NULL, 10));
    expect_contains(result.output_case, result.mismatch.case_name);
    expect_contains(result.output_case, "which fails");
    cr_expect(result.output && text_starts_with(result.output, printed), "%s", result.output);
    free(printed);
    result_free(&result);
}

Test(reports, name_the_drawn_access_and_each_instance_of_a_template, .disabled = TESTS_SANITIZED)
{
    Result result = result_of("lab5 tests/mistakes/lab5/odd-lanes.cu");
    cr_expect_str_eq(result.bank_access.kernel, "combine");
    expect_contains(result.bank_access.place, "is at `s[");
    size_t instances = 0;
    for (size_t i = 0; i < result.kernel_count; i++)
        instances +=
            text_starts_with(result.kernels[i].name, "tr<") && result.kernels[i].lines.count > 0;
    cr_expect_eq(instances, 2);
    result_free(&result);
}
