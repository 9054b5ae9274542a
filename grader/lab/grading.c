#include "lab/grading.h"

#include <stdlib.h>
#include <string.h>

Trial *grading_trial(const Grading *grading, const char *label)
{
    for (size_t i = 0; i < grading->trial_count; i++) {
        const char *own = grading->trials[i].test->label;
        if (own && strcmp(own, label) == 0)
            return &grading->trials[i];
    }
    abort(); /* a slip in the lab's check.c, which tests/labs finds */
}

Random grading_random(const Grading *grading, const Trial *trial)
{
    Random seeded = {grading->seed}, placed = {(uint64_t)(trial - grading->trials)};
    return (Random){random_next(&seeded) + 3 * random_next(&placed)};
}

static bool small_cases_pass(const Grading *grading, const Entry *entry)
{
    for (const Trial *trial = grading->trials; trial < grading->trials + grading->trial_count;
         trial++)
        if (trial->test->entry == entry && !trial->test->is_far && !trial->test->is_sampled &&
            (trial->status != TRIAL_RIGHT ||
             trial_find_fault(trial, ACCESS_FAULTS | ORDERING_FAULTS)))
            return false;
    return grading->trial_count > 1; /* a case of one's own runs alone */
}

/* The usual hint would ask for what the file has done already, or lead away from a known cause. */
static void fit_hint(const Grading *grading, const Trial *trial, Finding *finding)
{
    const uint64_t symptoms = FINDING_BIT(WRONG_OUTPUT) | FINDING_BIT(UNWRITTEN_OUTPUT);
    const uint64_t by_size =
        symptoms | FINDING_BIT(OUT_OF_BOUNDS_GLOBAL) | FINDING_BIT(RACE_GLOBAL);
    const Finding *cause = trial_find_fault(trial, ACCESS_FAULTS | ORDERING_FAULTS | JUNK_FAULTS);
    const char *own = lab_hint(grading->lab, finding->id, trial->test->entry);
    if (strcmp(finding->hint, finding_kinds[finding->id].hint) != 0)
        return;
    if (symptoms >> finding->id & 1 && cause)
        TEXT_SET(finding->hint, "This may follow from the %s on %s. Mend that first.",
                 finding_kinds[cause->id].id, position_words(cause->line).text);
    else if (by_size >> finding->id & 1 && (trial->test->is_far || trial->test->is_sampled) &&
             small_cases_pass(grading, trial->test->entry))
        TEXT_SET(finding->hint,
                 "The small cases pass. At this size, does the grid still cover the %s, and does "
                 "each index fit its type? A float counts exactly only up to 2^24.",
                 trial->problem.roles[0].kind == OUTPUT_SUM ? "input" : "output");
    else if (own)
        TEXT_SET(finding->hint, "%s", own);
}

void grading_report_findings(const Grading *grading, const Trial *trial)
{
    FindingList *all = &grading->result->findings;
    for (size_t i = 0; i < trial->findings.count; i++) {
        Finding finding = trial->findings.items[i];
        if (finding.id != FINDING_MISSING_ENTRY) {
            TEXT_SET(finding.case_name, "%s", trial->problem.name);
            /* With no line to tell them apart, the cases' messages are about one thing. */
            if (finding.line == 0 && findings_find(all, finding.id, 0))
                continue;
        }
        fit_hint(grading, trial, &finding);
        findings_add_copy(all, &finding);
    }
}

void grading_give_up(const Grading *grading, const char *reason)
{
    if (result_is_graded(grading->result))
        TEXT_SET(grading->result->not_graded_reason, "%s", reason);
}
