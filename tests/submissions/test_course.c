/* The course's own files: starters, model answers, and the rungs of each ladder. */
#include <stdlib.h>

#include "base/exit_status.h"
#include "base/memory.h"
#include "device/architecture.h"
#include "submissions/graded.h"
#include "submissions/sample.h"

enum { MOST_FOR_A_STARTER = 25 };

Test(labs, each_have_a_starter_and_a_model_answer)
{
    Words labs = {0};
    submission_labs(&labs);
    cr_expect_geq(labs.count, 5);
    for (size_t i = 0; i < 2 * labs.count; i++) {
        char *path = submission_of_lab(i % 2 ? "solutions" : "labs", labs.items[i / 2]);
        expect_contains(contents_of(project_path(path)), "cudaError_t");
        free(path);
    }
    words_free(&labs);
}

ParameterizedTestParameters(starters, compile_and_earn_little)
{
    return submissions_of_labs("labs");
}

ParameterizedTest(Submission *file, starters, compile_and_earn_little)
{
    Graded graded = grade(file, 1);
    const Result *result = &graded.result;
    expect_graded(&graded);
    expect_at_most(&graded, MOST_FOR_A_STARTER);
    const FindingId unwanted[] = {FINDING_COMPILE_ERROR, FINDING_COMPILER_WARNING,
                                  FINDING_MISSING_ENTRY};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        expect_of(&graded, !findings_find(&result->findings, unwanted[i], -1), "has %s",
                  finding_kinds[unwanted[i]].id);
    for (size_t i = 0; i < result->answer_count; i++)
        expect_of(&graded, result->answers[i].status == ANSWER_MISSING, "%s counts as answered",
                  result->answers[i].id);
    expect_of(&graded, result->next_step[0], "%s", "is told no next step");
    result_free(&graded.result);
}

ParameterizedTestParameters(models, get_every_measured_point)
{
    return submissions_of_labs("solutions");
}

ParameterizedTest(Submission *file, models, get_every_measured_point)
{
    const int seeds[] = {20260101, 2, 1, 3, 4};
    size_t seed_count = sample_is_chosen() ? COUNT_OF(seeds) : TESTS_SANITIZED ? 1 : 2;
    for (size_t i = 0; i < seed_count; i++) {
        Graded graded = grade(file, seeds[i]);
        expect_loses_only(&graded, "");
        expect_of(&graded, graded.exit_status == EXIT_ALL_POINTS, "status %d with seed %d",
                  graded.exit_status, seeds[i]);
        expect_of(&graded, graded.result.findings.count == 0, "has findings with seed %d",
                  seeds[i]);
        result_free(&graded.result);
    }
}

/* `make audit` tries all that the toolkit knows. These three differ most from the default. */
ParameterizedTestParameters(models, get_every_point_on_each_architecture)
{
    return submissions_of_labs("solutions");
}

ParameterizedTest(Submission *file, models, get_every_point_on_each_architecture,
                  .disabled = TESTS_SANITIZED)
{
    const char *known = shell_run("\"${NVCC:-nvcc}\" --list-gpu-code").out;
    size_t count, tried = 0;
    const Architecture *all = architecture_all(&count);
    for (const Architecture *card = all; card < all + count; card++) {
        if (!strstr(known, card->name) ||
            (!sample_is_chosen() && !strstr("sm_75 sm_89 sm_120", card->name)))
            continue;
        ShellResult run =
            shell_run("printf 'format = 1\\narchitecture = %s\\n' >$SCRATCH/course.conf && "
                      "$LABCHECK %s %s --device sim --course $SCRATCH/course.conf",
                      card->name, file->lab, file->path);
        const char *toolkit = strstr(run.out, "(CUDA ");
        const bool lacks_maxnreg = toolkit && strverscmp(toolkit, "(CUDA 12.4") < 0;
        const bool is_out_of_reach =
            lacks_maxnreg && card->threads_per_sm < 2048 && strcmp(file->lab, "lab4") == 0;
        cr_expect_eq(run.status, is_out_of_reach ? 3 : 0, "%s%s", run.out, run.err);
        expect_lacks(run.out, "FAIL");
        expect_contains(run.out, card->name);
        tried++;
    }
    cr_expect_geq(tried, 2);
}

ParameterizedTestParameters(fast, loses_only_the_answers)
{
    return submissions_matching("solutions/%s/fast.cu");
}

ParameterizedTest(Submission *file, fast, loses_only_the_answers)
{
    Graded graded = grade(file, 1);
    expect_loses_only(&graded, "answers");
    expect_no_error(&graded);
    result_free(&graded.result);
}

/* What the lower rungs have yet to earn. A rung that is not listed loses only the answers. */
static const struct {
    const char *path, *check_ids;
} unfinished[] = {
    {"solutions/lab1/steps/1-", "loads stores"},
    {"solutions/lab2/steps/1-", "large-grid remainder photographs safety shared-size"},
    {"solutions/lab2/steps/2-", "remainder photographs"},
    {"solutions/lab3/steps/1-", "sectors requests conflicts"},
    {"solutions/lab3/steps/2-", "requests"},
    {"solutions/lab4/steps/1-", "make-spill histogram two-rings lookup"},
    {"solutions/lab4/steps/2-", "histogram two-rings lookup"},
    {"solutions/lab4/steps/3-", "two-rings lookup"},
    {"solutions/lab4/steps/4-", "two-rings lookup"},
    {"solutions/lab4/steps/5-", "lookup"},
    {"solutions/lab5/steps/1-", "coalesced conflicts records swizzle"},
    {"solutions/lab5/steps/2-", "conflicts records swizzle"},
    {"solutions/lab6/steps/1-", "total-writes total-tree bytes-writes"},
    {"solutions/lab6/steps/2-", "bytes-writes"},
    {"solutions/lab7/steps/1-", "coalesced shared-tiles register-tiles wide-loads banks"},
    {"solutions/lab7/steps/2-", "shared-tiles register-tiles wide-loads banks"},
    {"solutions/lab7/steps/3-", "register-tiles wide-loads banks"},
    {"solutions/lab7/steps/4-", "wide-loads banks"},
    {"solutions/lab7/steps/5-", "banks"},
};

ParameterizedTestParameters(steps, lose_just_what_is_still_to_come)
{
    return submissions_matching("solutions/%s/steps/*.cu");
}

ParameterizedTest(Submission *file, steps, lose_just_what_is_still_to_come)
{
    const char *to_come = "";
    for (size_t i = 0; i < COUNT_OF(unfinished); i++)
        if (text_starts_with(file->path, unfinished[i].path))
            to_come = unfinished[i].check_ids;

    Graded graded = grade(file, 1);
    expect_graded(&graded);
    for (size_t i = 0; i < graded.result.check_count; i++) {
        const CheckResult *check = &graded.result.checks[i];
        if (!check->is_speed && strcmp(check->id, "answers") != 0)
            expect_of(&graded,
                      (check->status != CHECK_PASSED) == submission_lists(to_come, check->id),
                      "%s has %g of %g", check->id, check->score, check->max_score);
    }
    result_free(&graded.result);
}
