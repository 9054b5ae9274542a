#include "lab/card.h"

#include "lab/problem.h"
#include "lab/stage.h"

/* Hundreds of times what the slowest honest kernel takes at a timed size. */
static const double kernel_limit_s = 10;

static CardStatus judge_ending(const Trial *trial, const SessionOutcome *outcome, Error *error)
{
    const LaunchRecord *refused = trial_refused_launch(trial);
    const Finding *fault = trial_find_fault(trial, UINT64_MAX);
    if (outcome->end == SESSION_GRADER_FAILED || outcome->end == SESSION_UNSUPPORTED) {
        *error = outcome->error;
        return CARD_FAILED;
    }
    if (outcome->end == SESSION_RETURNED && outcome->value == DEVICE_OK && !refused)
        return CARD_RIGHT;
    if (fault)
        error_format(error, "%s", fault->message);
    else
        error_format(error, "%s ended with %s", trial->test->entry->name,
                     device_status_name(outcome->value));
    bool out_of_memory = outcome->end == SESSION_RETURNED && outcome->value == DEVICE_OUT_OF_MEMORY;
    return refused || out_of_memory ? CARD_UNFIT : CARD_WRONG;
}

static CardStatus judge_output(const Stage *stage, Error *error)
{
    const Trial *trial = stage->trial;
    DeviceStatus status = stage_download(stage);
    if (status != DEVICE_OK) {
        error_format(error, "a kernel ended with %s", device_status_name((int)status));
        return status == DEVICE_UNKNOWN ? CARD_FAILED : CARD_WRONG;
    }
    if (array_matches(&trial->problem.expected, &trial->actual, trial->problem.tolerance))
        return CARD_RIGHT;
    error_format(error, "the output was wrong");
    return CARD_WRONG;
}

/* What to do once the arrays are allocated. */
typedef struct Errand {
    CardStatus (*run)(const struct Errand *errand, const Stage *stage, Error *error);
    const Trial *simulated;
    Random random;
    GpuTiming *timing;
} Errand;

static CardStatus run_errand(const Grading *grading, const Errand *errand, const Assembly *assembly,
                             Error *error)
{
    Trial trial = {.test = errand->simulated->test, .problem = errand->simulated->problem};
    GpuOptions options = {.module = grading->program->module,
                          .cubin = &assembly->cubin,
                          .kernel_limit_s = kernel_limit_s};
    Device *device = gpu_open_device(grading->gpu, &options, error);
    if (!device)
        return CARD_FAILED;
    Stage stage;
    CardStatus status = stage_open(&stage, &trial, device, grading->program, assembly, error)
                            ? errand->run(errand, &stage, error)
                            : CARD_FAILED;
    const char *failure = gpu_failure(device);
    if (status == CARD_FAILED && failure && *failure)
        error_format(error, "%s", failure);
    stage_close(&stage);
    trial.problem = (Problem){0}; /* it was only borrowed */
    trial_free(&trial);
    return status;
}

static CardStatus check(const Errand *errand, const Stage *stage, Error *error)
{
    Random random = errand->random;
    if (!stage_upload_inputs(stage, error) || !stage_upload_junk(stage, &random, error))
        return CARD_FAILED;
    SessionOutcome outcome = stage_call(stage);
    CardStatus status = judge_ending(stage->trial, &outcome, error);
    return status == CARD_RIGHT ? judge_output(stage, error) : status;
}

CardStatus card_check(const Grading *grading, const Trial *simulated, Error *error)
{
    Errand errand = {check, simulated, grading_random(grading, simulated), NULL};
    return run_errand(grading, &errand, &grading->gpu_assembly, error);
}

static bool was_sampled(const Trial *sampled, const PtxKernel *kernel)
{
    for (size_t i = 0; i < sampled->launch_count; i++)
        if (sampled->launches[i].kernel == kernel)
            return true;
    return sampled->was_cut_short;
}

typedef struct {
    const Stage *stage;
    bool back_end_failed;
} Verifier;

static bool verify(void *context)
{
    Verifier *verifier = context;
    Error ignored;
    CardStatus status = judge_output(verifier->stage, &ignored);
    verifier->back_end_failed |= status == CARD_FAILED;
    return status == CARD_RIGHT;
}

static CardStatus replay(const Stage *stage, GpuTiming *timing, Error *error)
{
    static const CardStatus statuses[] = {[GPU_TIMED] = CARD_RIGHT,
                                          [GPU_TIMING_WRONG] = CARD_WRONG,
                                          [GPU_TIMING_UNSTEADY] = CARD_UNFIT,
                                          [GPU_TIMING_FAILED] = CARD_FAILED};
    const Problem *problem = &stage->trial->problem;
    DeviceRows inputs[PROBLEM_MOST_INPUTS], output = stage_rows(&problem->expected, stage->output);
    for (size_t i = 0; i < problem->input_count; i++)
        inputs[i] = stage_rows(&problem->inputs[i], stage->inputs[i]);
    Verifier verifier = {stage, false};
    GpuTimingPlan plan = {
        .inputs = inputs,
        .input_count = problem->input_count,
        .outputs = &output,
        .output_count = 1,
        .moved_bytes = problem_input_bytes(problem) + problem_output_bytes(problem),
        .verify = verify,
        .context = &verifier,
    };
    GpuTimingStatus status = gpu_time(stage->device, &plan, timing, error);
    return verifier.back_end_failed ? CARD_FAILED : statuses[status];
}

/* The entry runs on junk, and only the replays see the real input: so nothing that the entry could
 * have remembered is of any use. */
static CardStatus record_and_replay(const Errand *errand, const Stage *stage, Error *error)
{
    const Trial *trial = stage->trial;
    gpu_start_recording(stage->device);
    SessionOutcome outcome = stage_call(stage);
    gpu_stop_recording(stage->device);
    CardStatus status = judge_ending(trial, &outcome, error);
    if (status != CARD_RIGHT)
        return status;
    for (size_t i = 0; i < trial->launch_count; i++) {
        if (!was_sampled(errand->simulated->on_card, trial->launches[i].kernel)) {
            error_format(error, "it launched %s, which it did not launch on the simulator",
                         trial->launches[i].resources->name);
            return CARD_WRONG;
        }
    }
    /* A kernel that faulted in the recording has left its error on the device. */
    unsigned char probe;
    DeviceStatus left = stage->device->ops->read(stage->device, stage->output, &probe, 1);
    if (left != DEVICE_OK)
        return judge_output(stage, error);
    return stage_upload_inputs(stage, error) ? replay(stage, errand->timing, error) : CARD_FAILED;
}

CardStatus card_time(const Grading *grading, Trial *sampled, const Assembly *assembly,
                     GpuTiming *timing, Error *error)
{
    Errand errand = {record_and_replay, sampled, grading_random(grading, sampled), timing};
    if (!sampled->problem.expected.data &&
        !problem_fill(&sampled->problem, sampled->test, NULL, &errand.random, error))
        return CARD_FAILED;
    return run_errand(grading, &errand, assembly, error);
}
