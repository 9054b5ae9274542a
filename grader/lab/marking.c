#include "lab/marking.h"

#include <math.h>
#include <string.h>

#include "lab/problem.h"

void marking_award(Marking *marking, double share, const char *format, ...)
{
    CheckResult *mark = marking->mark;
    /* In hundredths, but only a met goal shows as every point. */
    double hundredths = fmin(round(share * mark->max_score * 100), ceil(mark->max_score * 100) - 1);
    mark->score = share >= 1 ? mark->max_score : fmax(hundredths, 0) / 100;
    mark->status = share >= 1 ? CHECK_PASSED : mark->score > 0 ? CHECK_PARTIAL : CHECK_FAILED;
    va_list arguments;
    va_start(arguments, format);
    text_vfit(mark->detail, sizeof mark->detail, format, arguments);
    va_end(arguments);
}

bool marking_slide(Marking *marking, double value)
{
    const Scale *scale = &marking->check->scale;
    marking_award(marking, (scale->none - value) / (scale->none - scale->full),
                  "%.2f %s (goal: %g)", value, scale->unit, scale->full);
    return marking->mark->status == CHECK_PASSED;
}

void marking_withhold(Marking *marking, const char *reason)
{
    marking_award(marking, 0, "the grader could not decide this");
    marking->mark->status = CHECK_NOT_GRADED;
    grading_give_up(marking->grading, reason);
}

int marking_line_of(const Marking *marking, const LaunchRecord *launch)
{
    return program_host_line(marking->grading->program, &launch->site);
}

Finding *marking_finding(Marking *marking, const Trial *trial, FindingId id, int line,
                         const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&message, format, arguments);
    va_end(arguments);
    Finding *finding =
        findings_add(&marking->grading->result->findings, id, line, "%s", text_string(&message));
    if (trial && !finding->case_name[0])
        TEXT_SET(finding->case_name, "%s", trial->problem.name);
    const char *hint = lab_hint(marking->grading->lab, id, trial ? trial->test->entry : NULL);
    if (hint)
        TEXT_SET(finding->hint, "%s", hint);
    text_free(&message);
    return finding;
}

typedef struct {
    int count, right;
    const Trial *first_wrong, *first_faulty, *first_ungraded;
} Tally;

/* Of one check's cases, or with NULL, of all that have an output. */
static Tally tally(const Marking *marking, const char *check)
{
    Tally sum = {0};
    for (size_t i = marking->grading->trial_count; i-- > 0;) {
        const Trial *trial = &marking->grading->trials[i];
        const Case *test = trial->test;
        if (check ? !test->check || strcmp(test->check, check) != 0 : test->refuse_launches)
            continue;
        if (trial_find_fault(trial, marking->check->faults))
            sum.first_faulty = trial;
        if (!trial_counts(trial))
            continue;
        sum.count++;
        if (trial->status == TRIAL_RIGHT)
            sum.right++;
        else if (trial->status == TRIAL_NOT_GRADED)
            sum.first_ungraded = trial;
        else
            sum.first_wrong = trial;
    }
    return sum;
}

static bool is_decided(Marking *marking, const Tally *sum)
{
    if (sum->first_ungraded)
        marking_withhold(marking, sum->first_ungraded->reason.message);
    return !sum->first_ungraded;
}

static bool is_free_of_faults(Marking *marking, const Tally *sum)
{
    if (!sum->first_faulty)
        return true;
    const Finding *fault = trial_find_fault(sum->first_faulty, marking->check->faults);
    marking_award(marking, 0, "%s on %s", finding_kinds[fault->id].id,
                  position_words(fault->line).text);
    return false;
}

static void award_cases(Marking *marking, double share, const Tally *sum)
{
    if (!sum->first_wrong)
        marking_award(marking, share, "%d of %d cases", sum->right, sum->count);
    else
        marking_award(marking, share, "%d of %d cases; %s %s", sum->right, sum->count,
                      sum->first_wrong->status == TRIAL_NOT_RUN ? "did not run" : "fails",
                      sum->first_wrong->problem.name);
}

void score_cases(Marking *marking)
{
    Tally sum = tally(marking, marking->check->id);
    if (is_decided(marking, &sum))
        award_cases(marking, (double)sum.right / sum.count, &sum);
}

void score_soundness(Marking *marking)
{
    Tally sum = tally(marking, NULL);
    if (!is_free_of_faults(marking, &sum) || !is_decided(marking, &sum))
        return;
    if (2 * sum.right < sum.count)
        marking_award(marking, 0, "needs half of all cases right first");
    else
        marking_award(marking, 1, "%s in %d cases",
                      sum.first_wrong ? "none of these faults" : "no fault", sum.count);
}

bool marking_all_right(Marking *marking)
{
    Tally sum = tally(marking, marking->check->id);
    if (sum.first_wrong) {
        award_cases(marking, 0, &sum);
        return false;
    }
    return is_free_of_faults(marking, &sum) && is_decided(marking, &sum);
}

const Trial *marking_measured(Marking *marking)
{
    const Trial *trial = grading_trial(marking->grading, marking->check->measured_on);
    if (trial->status == TRIAL_RIGHT)
        return trial;
    if (trial->status == TRIAL_NOT_GRADED)
        marking_withhold(marking, trial->reason.message);
    else
        marking_award(marking, 0, "needs right output on %s", trial->problem.name);
    return NULL;
}

bool marking_through_shared(Marking *marking, const Trial *trial)
{
    /* A little may go round, such as the diagonal of a transpose. */
    const double enough = 0.9;
    double bytes = (double)(trial_outputs(trial) * array_element_bytes(&trial->actual));
    if ((double)trial->stored_via_shared_bytes >= enough * bytes)
        return true;
    marking_award(marking, 0, "the data does not pass through shared memory");
    marking_finding(marking, trial, FINDING_SHARED_BYPASSED,
                    trial_busiest_line(trial, ACCESS_GLOBAL_STORE),
                    "%.0f%% of the output comes from values that were in shared memory",
                    100 * (double)trial->stored_via_shared_bytes / bytes);
    return false;
}
