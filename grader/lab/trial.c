#include "lab/trial.h"

#include "analysis/advice.h"

#include <math.h>
#include <stdlib.h>

#include "lab/problem.h"

void trial_free(Trial *trial)
{
    if (trial->on_card)
        trial_free(trial->on_card);
    free(trial->on_card);
    problem_free(&trial->problem);
    findings_free(&trial->findings);
    text_free(&trial->printed);
    array_free(&trial->actual);
    array_free(&trial->written);
    execution_free(&trial->execution);
    *trial = (Trial){0};
}

uint64_t launch_block_threads(const LaunchRecord *launch)
{
    return (uint64_t)launch->block.x * launch->block.y * launch->block.z;
}

double launch_blocks(const LaunchRecord *launch)
{
    if (launch->refusal != DEVICE_OK)
        return 0;
    return (double)launch->grid.x * launch->grid.y * launch->grid.z;
}

static double started_threads(const LaunchRecord *launch)
{
    return (double)launch_block_threads(launch) * launch_blocks(launch);
}

const LaunchRecord *trial_main_launch(const Trial *trial)
{
    const LaunchRecord *largest = NULL;
    for (size_t i = 0; i < trial->launch_count; i++)
        if (!largest || started_threads(&trial->launches[i]) > started_threads(largest))
            largest = &trial->launches[i];
    return largest;
}

const LaunchRecord *trial_refused_launch(const Trial *trial)
{
    for (size_t i = 0; i < trial->launch_count; i++)
        if (trial->launches[i].refusal != DEVICE_OK)
            return &trial->launches[i];
    return NULL;
}

const Array *trial_expected(const Trial *trial)
{
    return &trial->problem.outputs[trial->shown];
}

bool trial_cell_is_right(const Trial *trial, int x, int y)
{
    return *(const unsigned char *)array_at(&trial->written, x, y) &&
           array_cell_matches(trial_expected(trial), &trial->actual, x, y,
                              trial->problem.tolerance);
}

const Finding *trial_find_fault(const Trial *trial, uint64_t faults)
{
    for (size_t i = 0; i < trial->findings.count; i++) {
        const Finding *finding = &trial->findings.items[i];
        if (finding->severity == SEVERITY_ERROR && (faults >> finding->id & 1))
            return finding;
    }
    return NULL;
}

uint64_t trial_outputs(const Trial *trial)
{
    return array_count(trial_expected(trial));
}

double trial_shared_bytes(const Trial *trial)
{
    double most = 0;
    for (size_t i = 0; i < trial->launch_count; i++) {
        const LaunchRecord *launch = &trial->launches[i];
        if (launch->refusal == DEVICE_OK)
            most =
                fmax(most, launch->resources->shared_bytes + (double)launch->dynamic_shared_bytes);
    }
    return most;
}

double trial_threads(const Trial *trial)
{
    double threads = 0;
    for (size_t i = 0; i < trial->launch_count; i++)
        threads += started_threads(&trial->launches[i]);
    return threads;
}

bool launch_explain_slowness(const LaunchRecord *launch, const DeviceInfo *card, Text *why)
{
    const double few_threads = 128, threads_to_fill_an_sm = 512, many_blocks_an_sm = 1000;
    double blocks = launch_blocks(launch);
    double threads = (double)launch_block_threads(launch);
    if (blocks * threads < threads_to_fill_an_sm * card->multiprocessors)
        text_addf(why, "%.0f blocks of %.0f threads leave much of the card's %d SMs idle", blocks,
                  threads, card->multiprocessors);
    else if (threads < few_threads && blocks > many_blocks_an_sm * card->multiprocessors)
        text_addf(why, "Starting a block takes time, and there are %.0f of only %.0f threads each",
                  blocks, threads);
    else
        return false;
    return true;
}

bool trial_counts(const Trial *trial)
{
    if (trial->test->is_heavy && trial_find_fault(trial, FINDING_BIT(TIMEOUT)))
        return false;
    return (!trial->test->is_sampled && !trial->test->is_far) || trial->status == TRIAL_WRONG ||
           trial->status == TRIAL_NOT_GRADED;
}

static double cost(const AccessCounts *counts)
{
    return (double)counts->cost;
}

Position trial_busiest_line(const Trial *trial, AccessKind kind)
{
    return advice_worst_line(&trial->lines, kind, kind, cost).line;
}

void trial_describe_cell(const Trial *trial, int x, int y, char text[static 16])
{
    int state = (int)array_get(&trial->written, x, y);
    if (state == CELL_WRITTEN || trial_cell_is_right(trial, x, y))
        array_describe(&trial->actual, x, y, text);
    else
        text_fit(text, 16, "%s", state == CELL_JUNK ? "junk" : "-");
}
