/* score_speed.c: marks speed, which only a GPU can measure and only sound code can earn. */
#include "base/memory.h"
#include "lab/marking.h"
#include "lab/on_gpu.h"
#include "lab/steps.h"

static TimingResult *add_timing(const Marking *marking, const Trial *timed)
{
    const Grading *grading = marking->grading;
    const char *id = marking->check->id, *card = grading->gpu ? gpu_info(grading->gpu)->name : "";
    const Calibration *known = grading->calibration;
    const CalibrationRow *model = calibration_find(known, card, grading->lab, id, SHARE_OF_MODEL);
    const CalibrationRow *best = calibration_find(known, card, grading->lab, id, SHARE_OF_BEST);
    if (!best)
        best = calibration_find(known, NULL, grading->lab, id, SHARE_OF_BEST);

    TimingResult *timing = APPEND(grading->result->timings, grading->result->timing_count);
    TEXT_SET(timing->check, "%s", id);
    TEXT_SET(timing->case_name, "%s", timed->problem.name);
    timing->calibrated = model != NULL;
    timing->target_share = (model ? model->share : marking->check->usual_share) / CALIBRATION_SLACK;
    if (best) {
        timing->best_share = best->share;
        TEXT_SET(timing->best_card, "%s", best->card);
    }
    return timing;
}

static void leave_pending(Marking *marking, const char *why)
{
    marking_award(marking, 0, "%s", why);
    marking->mark->status = CHECK_PENDING;
}

static bool is_sound(const Trial *trial)
{
    return trial->status == TRIAL_RIGHT && !findings_have_error(&trial->findings);
}

/* What the simulator can tell: right output on the counted case, and no fault at the timed size. */
static bool may_be_timed(Marking *marking, const Trial *timed)
{
    if (!marking_measured(marking))
        return false;
    const Trial *run = timed->on_card && is_sound(timed) ? timed->on_card : timed;
    if (run->status == TRIAL_NOT_GRADED) {
        marking_withhold(marking, run->reason.message);
        return false;
    }
    if (!is_sound(run)) {
        if (run != timed) /* or they have been reported with the other cases' */
            grading_report_findings(marking->grading, run);
        marking_award(marking, 0, "needs a run without faults on %s", run->problem.name);
    }
    return is_sound(run);
}

/* Whether the run went right. If not, marks the check. */
static bool accept(Marking *marking, const Trial *trial, GpuVerdict status, const Error *error)
{
    const Grading *grading = marking->grading;
    if (status == ON_GPU_WRONG) {
        marking_award(marking, 0, "wrong on the GPU on %s", trial->problem.name);
        marking_finding(marking, trial, FINDING_GPU_MISMATCH, 0, "on the %s: %s",
                        gpu_info(grading->gpu)->name, error->message);
    } else if (status == ON_GPU_FAILED && grading->gpu_is_required) {
        marking_withhold(marking, error->message);
    } else if (status != ON_GPU_RIGHT) {
        leave_pending(marking, "could not be measured this time");
        result_add_note(grading->result, "Speed is pending: %s", error->message);
    }
    return status == ON_GPU_RIGHT;
}

/* The photographs and the counted case run on the card too. A fault that the simulator found has
 * cost its own points already, so those cases are left out. */
static bool outputs_agree(Marking *marking, const Entry *entry)
{
    const Grading *grading = marking->grading;
    for (size_t i = 0; i < grading->trial_count; i++) {
        const Trial *trial = &grading->trials[i];
        if (trial->test->entry != entry || !(trial->test->picture || trial->test->is_counted) ||
            trial->status != TRIAL_RIGHT || findings_have_error(&trial->findings))
            continue;
        Error error;
        if (!accept(marking, trial, on_gpu_check(grading, trial, &error), &error))
            return false;
    }
    return true;
}

static void report_slow(Marking *marking, const Trial *timed, const TimingResult *timing)
{
    const LaunchRecord *launch = trial_main_launch(timed->on_card);
    Text cause = {0};
    bool is_known =
        launch && launch_explain_slowness(launch, gpu_info(marking->grading->gpu), &cause);
    marking_finding(marking, timed, FINDING_SLOW, is_known ? marking_line_of(marking, launch) : 0,
                    "%s took %.3f ms; full marks need %.3f ms or less%s%s",
                    timed->test->entry->name, timing->milliseconds,
                    timing->copy_milliseconds / timing->target_share, is_known ? ". " : "",
                    text_string(&cause));
    text_free(&cause);
}

static void measure(Marking *marking, Trial *timed, TimingResult *timing)
{
    const Grading *grading = marking->grading;
    GpuTiming measured;
    Error error;
    GpuVerdict status = on_gpu_time(grading, timed, &grading->gpu_assembly, &measured, &error);
    if (!accept(marking, timed, status, &error))
        return;
    timing->milliseconds = 1e3 * measured.seconds;
    timing->copy_milliseconds = 1e3 * measured.copy_seconds;
    timing->share = measured.copy_seconds / measured.seconds;
    marking_award(marking, calibration_points(timing->share, timing->target_share),
                  "%.1f%% of a copy's speed (goal: %.1f%%)", 100 * timing->share,
                  100 * timing->target_share);
    if (marking->mark->status != CHECK_PASSED)
        report_slow(marking, timed, timing);
    if (!timing->calibrated)
        result_add_note(grading->result,
                        "There is no calibration for the %s, so the default speed target applies. "
                        "An instructor adds one with `make calibrate`.",
                        gpu_info(grading->gpu)->name);
}

static void wait_for_gpu(Marking *marking, const Trial *timed, const EstimatedTiming *estimated)
{
    Text detail = {0};
    text_add(&detail, "needs a GPU");
    if (estimated) {
        text_add(&detail, "; ");
        speed_estimate_describe(estimated, &detail);
        speed_estimate_warn(marking, timed, estimated);
    }
    leave_pending(marking, detail.data);
    text_free(&detail);
}

void marking_block_speed(Marking *marking)
{
    if (!marking->grading->gpu && marking->mark->status == CHECK_FAILED) {
        marking->mark->status = CHECK_PENDING;
        marking->mark->blocked = true;
    }
}

void score_speed(Marking *marking)
{
    const Grading *grading = marking->grading;
    Trial *timed = grading_trial(grading, marking->check->timed_on);
    TimingResult *timing = add_timing(marking, timed);
    if (!may_be_timed(marking, timed)) {
        marking_block_speed(marking);
        return;
    }
    const EstimatedTiming *estimated =
        grading->card ? speed_estimate(marking, timed, timing->target_share) : NULL;
    if (!grading->gpu)
        wait_for_gpu(marking, timed, estimated);
    else if (outputs_agree(marking, timed->test->entry))
        measure(marking, timed, timing);
}
