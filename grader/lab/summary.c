#include "lab/steps.h"

#include "analysis/advice.h"
#include "analysis/kernels.h"
#include "lab/mismatch.h"
#include "lab/own_case.h"

/* A kernel's block is the one of a counted case if it has one, else of the last case that has. */
static void add_kernels(const Grading *grading)
{
    Result *result = grading->result;
    const Architecture *architecture = grading->course->architecture;
    result->kernels = kernels_list(grading->program, &result->kernel_count);
    for (size_t i = 0; i < grading->trial_count; i++)
        if (grading->trials[i].test->is_counted)
            kernels_add_blocks(result->kernels, &grading->trials[i].execution, architecture);
    for (size_t i = grading->trial_count; i-- > 0;)
        if (grading->trial_count == 1 ||
            (!grading->trials[i].test->is_sampled && !grading->trials[i].test->is_far))
            kernels_add_blocks(result->kernels, &grading->trials[i].execution, architecture);
}

static void add_traffic(const Grading *grading)
{
    Result *result = grading->result;
    bool draws_banks =
        grading->lab->draws_banks || findings_find(&result->findings, FINDING_BANK_CONFLICT, -1);
    Text names = {0};
    for (size_t i = 0; i < grading->trial_count; i++) {
        const Trial *trial = &grading->trials[i];
        if (!trial->test->is_counted || !trial->lines.count)
            continue;
        text_addf(&names, "%s%s", names.length ? "; " : "", trial->problem.name);
        traffic_add_lines(&result->lines, &trial->lines);
        kernels_add_counts(result->kernels, &trial->execution);
        if (draws_banks && bank_access_is_worse(&trial->bank_access, &result->bank_access))
            result->bank_access = trial->bank_access;
    }
    TEXT_SET(result->traffic_case, "%s", text_string(&names));
    text_free(&names);
}

/* An output that nothing was launched for has nothing to show. */
static bool shows_wrong_output(const Trial *trial)
{
    return trial->written.data && trial->blocks &&
           trial_find_fault(trial, FINDING_BIT(WRONG_OUTPUT) | FINDING_BIT(UNWRITTEN_OUTPUT));
}

static void add_mismatch(const Grading *grading, const Trial *trial)
{
    Mismatch *mismatch = &grading->result->mismatch;
    Text sizes = {0};
    *mismatch = mismatch_window(trial);
    /* Large values or a photograph may be the cause, and --case has neither. */
    if ((trial->test->data > DATA_COUNTING && trial->test->data != DATA_SIGNED) ||
        trial->test->is_far || grading->result->own_case.case_name[0])
        return;
    own_case_describe(&sizes, grading->lab, trial->test);
    TEXT_SET(mismatch->own_case, "%s", text_string(&sizes));
    text_free(&sizes);
}

static void add_outputs(const Grading *grading)
{
    Result *result = grading->result;
    const Trial *pictured = NULL;
    int most_interest = 0;
    for (size_t i = 0; i < grading->trial_count; i++) {
        const Trial *trial = &grading->trials[i];
        bool is_wrong = shows_wrong_output(trial);
        if (is_wrong && !result->mismatch.wrong_count)
            add_mismatch(grading, trial);
        int interest = 2 * is_wrong + (trial->written.data && trial->test->picture);
        if (interest > most_interest) {
            most_interest = interest;
            pictured = trial;
        }
    }
    if (pictured)
        result->pictures = pictures_for_report(pictured);
}

static bool has_failed(const Trial *trial)
{
    return trial->status == TRIAL_WRONG || findings_have_error(&trial->findings);
}

/* The case that the report speaks of: the one whose wrong output it shows, else the first that
 * failed, else the first that printed. */
static const Trial *printing_case(const Grading *grading)
{
    const Trial *found = NULL;
    int most_interest = 0;
    for (size_t i = 0; i < grading->trial_count; i++) {
        const Trial *trial = &grading->trials[i];
        int interest =
            trial->printed.length ? 1 + has_failed(trial) + shows_wrong_output(trial) : 0;
        if (interest > most_interest) {
            most_interest = interest;
            found = trial;
        }
    }
    return found;
}

static void add_printed(const Grading *grading)
{
    const Trial *trial = printing_case(grading);
    if (!trial)
        return;
    Text printable = {0};
    text_add_printable(&printable, trial->printed.data, trial->printed.length);
    grading->result->output = text_take(&printable);
    TEXT_SET(grading->result->output_case, "%s, which %s", trial->problem.name,
             has_failed(trial)              ? "fails"
             : trial->status == TRIAL_RIGHT ? "passes"
                                            : "is not graded");
}

void summary_of_trials(const Grading *grading)
{
    Result *result = grading->result;
    add_kernels(grading);
    add_traffic(grading);
    add_outputs(grading);
    add_printed(grading);
    /* What costs points in this lab has its warning by now. The rest is only worth a note. */
    if (!grading->lab->sweep.measured_on) /* a lab with a sweep asks for spills */
        advice_add(&result->findings, SEVERITY_NOTE, grading->program->module, result->kernels,
                   result->kernel_count);
}

static const CheckResult *first_loss(const Result *result)
{
    for (size_t i = 0; i < result->check_count; i++) {
        const CheckResult *check = &result->checks[i];
        if (check->status == CHECK_FAILED || check->status == CHECK_PARTIAL || check->blocked)
            return check;
    }
    return NULL;
}

void summary_advise(Result *result)
{
    advice_sort(&result->findings);
    const CheckResult *loss = first_loss(result);
    const Finding *first = result->findings.count ? result->findings.items : NULL;
    /* A case of the student's own has no points to lose. */
    bool is_failing =
        loss || (result->own_case.case_name[0] && findings_have_error(&result->findings));
    bool has_cause = is_failing && first && first->severity != SEVERITY_NOTE;
    if (has_cause && first->line)
        TEXT_SET(result->next_step, "%s, %s. %s", finding_kinds[first->id].title,
                 position_words(first->line).text, first->hint);
    else if (has_cause)
        TEXT_SET(result->next_step, "%s. %s", finding_kinds[first->id].title, first->hint);
    else if (loss)
        TEXT_SET(result->next_step, "%s: %s.", loss->title, loss->detail);
}
