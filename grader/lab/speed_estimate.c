/* speed_estimate.c: estimates a timed case from a sample of its blocks, beside the lab's ladder. */
#include <string.h>

#include "analysis/estimates.h"
#include "base/memory.h"
#include "lab/marking.h"
#include "lab/problem.h"
#include "lab/steps.h"

#define MODEL_RUNG "model answer"
/* Another toolkit's code, or another sample, moves an estimate by about this much. */
#define RUNG_SLACK 1.05

static void add_rungs(const Marking *marking, EstimatedTiming *timing)
{
    const CardProfile *card = marking->grading->card;
    char check[sizeof card->rungs->check];
    TEXT_SET(check, "%s.%s", marking->grading->lab->name, marking->check->id);
    for (const Rung *rung = card->rungs; rung < card->rungs + card->rung_count; rung++) {
        if (strcmp(rung->check, check) != 0 || timing->rung_count == COUNT_OF(timing->rungs))
            continue;
        size_t at = timing->rung_count++;
        for (; at > 0 && timing->rungs[at - 1].seconds < rung->seconds; at--)
            timing->rungs[at] = timing->rungs[at - 1];
        TEXT_SET(timing->rungs[at].name, "%s", rung->name);
        timing->rungs[at].seconds = rung->seconds;
        timing->rungs[at].is_reached =
            timing->estimate.seconds > 0 && timing->estimate.seconds <= RUNG_SLACK * rung->seconds;
        if (strcmp(rung->name, MODEL_RUNG) == 0)
            timing->model_seconds = rung->seconds;
    }
    timing->best_seconds = timing->rung_count ? timing->rungs[timing->rung_count - 1].seconds : 0;
}

/* The entry's whole time, with the limit of its longest launch. */
static EstimatedTiming *add_estimate(const Grading *grading, const Trial *trial, bool has_returned)
{
    Estimate sum = {0};
    double longest = 0;
    for (size_t i = 0; i < trial->launches_run; i++)
        estimate_add(&sum, &longest, &trial->launch_estimates[i]);
    sum.seconds = trial->device_seconds;
    sum.copy_seconds =
        profile_copy_seconds(grading->card, (double)(problem_input_bytes(&trial->problem) +
                                                     problem_output_bytes(&trial->problem)));
    if (trial_find_fault(trial, ENDLESS_FAULTS))
        sum.obstacle = "it has too few blocks, or too many launches, for a sample to be quick";
    else if (!sum.obstacle && (!has_returned || longest == 0))
        sum.obstacle = "no kernel ran to its end";
    EstimatedTiming *timing = APPEND(grading->result->estimates, grading->result->estimate_count);
    TEXT_SET(timing->case_name, "%s", trial->problem.name);
    timing->estimate = sum.obstacle ? (Estimate){.obstacle = sum.obstacle} : sum;
    return timing;
}

static EstimatedTiming *add_sampled_estimate(const Grading *grading, const Trial *timed)
{
    Trial sample = {.test = timed->test, .problem = problem_set_up(timed->test)};
    simulation_estimate(grading, &sample, grading_random(grading, timed));
    EstimatedTiming *timing = add_estimate(grading, &sample, sample.status == TRIAL_NOT_RUN);
    trial_free(&sample);
    return timing;
}

void speed_estimate_own_case(const Grading *grading, const Trial *trial)
{
    if (!grading->card || trial->status != TRIAL_RIGHT)
        return;
    const Estimate *estimate = &(trial->test->is_sampled ? add_sampled_estimate(grading, trial)
                                                         : add_estimate(grading, trial, true))
                                    ->estimate;
    if (estimate->seconds < 2 * estimate->launch_seconds) /* it would only time the launch */
        grading->result->estimate_count--;
}

const EstimatedTiming *speed_estimate(const Marking *marking, const Trial *timed,
                                      double target_share)
{
    EstimatedTiming *timing = add_sampled_estimate(marking->grading, timed);
    TEXT_SET(timing->check, "%s", marking->check->id);
    add_rungs(marking, timing);
    /* Against the model answer's estimate, an error that the two share cancels out. */
    timing->target_seconds = timing->model_seconds > 0
                                 ? CALIBRATION_SLACK * timing->model_seconds
                                 : timing->estimate.copy_seconds / target_share;
    if (timing->estimate.seconds > 0)
        timing->share_of_points =
            calibration_points(timing->target_seconds / timing->estimate.seconds, 1);
    return timing;
}

void speed_estimate_describe(const EstimatedTiming *timing, Text *out)
{
    if (timing->estimate.obstacle) {
        text_add(out, "no estimate");
        return;
    }
    text_addf(out, "estimated %s", amount_of_seconds(timing->estimate.seconds).text);
    if (timing->model_seconds > 0)
        text_addf(out, " (model answer %s, best known %s)",
                  amount_of_seconds(timing->model_seconds).text,
                  amount_of_seconds(timing->best_seconds).text);
}

void speed_estimate_warn(Marking *marking, const Trial *timed, const EstimatedTiming *timing)
{
    const Estimate *estimate = &timing->estimate;
    if (estimate->obstacle || timing->share_of_points == 1)
        return;
    Text card = {0};
    estimates_name_card(&marking->grading->result->card, &card);
    marking_finding(marking, timed, FINDING_SPEED_AT_RISK, estimate->line,
                    "On %s, %s would take about %s, and full marks need %s. That would earn about "
                    "%.0f of %g points. The limit is %s",
                    card.data, timed->test->entry->name, amount_of_seconds(estimate->seconds).text,
                    amount_of_seconds(timing->target_seconds).text,
                    timing->share_of_points * marking->mark->max_score, marking->mark->max_score,
                    limit_names[estimate->limit]);
    text_free(&card);
}
