#include "lab/summary.h"

#include "base/memory.h"
#include "lab/mismatch.h"
#include "lab/pictures.h"

/* Its launch on a counted case if there is one, else on the last case that has one. */
static const LaunchRecord *typical_launch(const Grading *grading, const KernelResources *kernel)
{
    const LaunchRecord *found = NULL;
    for (size_t i = 0; i < grading->trial_count; i++) {
        const Trial *trial = &grading->trials[i];
        for (size_t j = 0; j < trial->launch_count && !trial->test->is_sampled; j++) {
            if (trial->launches[j].resources != kernel)
                continue;
            found = &trial->launches[j];
            if (trial->test->is_counted)
                return found;
        }
    }
    return found;
}

static int at_most_int(uint64_t value)
{
    return value < INT32_MAX ? (int)value : INT32_MAX;
}

static void add_kernel(const Grading *grading, const KernelResources *kernel)
{
    KernelResult *row = APPEND(grading->result->kernels, grading->result->kernel_count);
    TEXT_SET(row->name, "%s", kernel->name);
    row->registers = kernel->registers;
    row->stack_bytes = kernel->stack_bytes;
    row->spill_bytes = kernel->spill_store_bytes + kernel->spill_load_bytes;
    row->shared_bytes = kernel->shared_bytes;
    const LaunchRecord *launch = typical_launch(grading, kernel);
    if (!launch)
        return;
    row->threads = at_most_int(launch_block_threads(launch));
    row->dynamic_shared_bytes = at_most_int(launch->dynamic_shared_bytes);
    row->occupancy =
        architecture_occupancy(grading->course->architecture, kernel->registers, row->threads,
                               (size_t)kernel->shared_bytes + (size_t)row->dynamic_shared_bytes);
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
        for (size_t j = 0; j < trial->lines.count; j++)
            traffic_add_line(&result->lines, trial->lines.items[j].line,
                             &trial->lines.items[j].traffic);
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

static void add_outputs(const Grading *grading)
{
    Result *result = grading->result;
    const Trial *pictured = NULL;
    int most_interest = 0;
    for (size_t i = 0; i < grading->trial_count; i++) {
        const Trial *trial = &grading->trials[i];
        bool is_wrong = shows_wrong_output(trial);
        if (is_wrong && !result->mismatch.wrong_count)
            result->mismatch = mismatch_window(trial);
        int interest = 2 * is_wrong + (trial->written.data && trial->test->picture);
        if (interest > most_interest) {
            most_interest = interest;
            pictured = trial;
        }
        if (trial->printed.length && !result->output) {
            Text printable = {0};
            text_add_printable(&printable, trial->printed.data, trial->printed.length);
            result->output = text_take(&printable);
        }
    }
    if (pictured)
        result->pictures = pictures_for_report(pictured);
}

void summary_of_trials(const Grading *grading)
{
    const Assembly *assembly = &grading->program->assembly;
    for (size_t i = 0; i < assembly->kernel_count; i++)
        add_kernel(grading, &assembly->kernels[i]);
    add_traffic(grading);
    add_outputs(grading);
}

static int urgency(const Finding *finding)
{
    /* A stray read of junk costs nothing, so what does cost points comes before it. */
    bool is_free = finding->id == FINDING_UNINITIALIZED_SHARED ||
                   finding->id == FINDING_UNINITIALIZED_GLOBAL ||
                   finding->id == FINDING_SHUFFLE_SOURCE;
    return (2 * (int)finding->severity + is_free) * FINDING_COUNT + (int)finding->id;
}

/* By insertion, which keeps equally urgent findings in the order of their cases. */
static void sort_findings(const FindingList *list)
{
    for (size_t i = 1; i < list->count; i++) {
        Finding moved = list->items[i];
        size_t at = i;
        for (; at > 0 && urgency(&list->items[at - 1]) > urgency(&moved); at--)
            list->items[at] = list->items[at - 1];
        list->items[at] = moved;
    }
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

static bool costs_points(const Finding *finding)
{
    return urgency(finding) < (2 * SEVERITY_WARNING + 1) * FINDING_COUNT;
}

void summary_advise(Result *result)
{
    sort_findings(&result->findings);
    const CheckResult *loss = first_loss(result);
    const Finding *first = result->findings.count ? result->findings.items : NULL;
    if (!loss)
        return;
    if (!first || !costs_points(first))
        TEXT_SET(result->next_step, "%s: %s.", loss->title, loss->detail);
    else if (first->line)
        TEXT_SET(result->next_step, "%s, %s. %s", finding_kinds[first->id].title,
                 position_words(first->line).text, first->hint);
    else
        TEXT_SET(result->next_step, "%s. %s", finding_kinds[first->id].title, first->hint);
}
