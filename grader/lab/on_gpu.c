#include "lab/on_gpu.h"

#include "lab/problem.h"
#include "lab/stage.h"

/* Hundreds of times what the slowest honest kernel takes at a timed size. */
static const double kernel_limit_s = 10;

static GpuVerdict judge_ending(const Trial *trial, const SessionOutcome *outcome, Error *error)
{
    const LaunchRecord *refused = trial_refused_launch(trial);
    const Finding *fault = trial_find_fault(trial, UINT64_MAX);
    if (outcome->end == SESSION_GRADER_FAILED || outcome->end == SESSION_UNSUPPORTED) {
        *error = outcome->error;
        return ON_GPU_FAILED;
    }
    if (outcome->end == SESSION_RETURNED && outcome->value == DEVICE_OK && !refused)
        return ON_GPU_RIGHT;
    if (fault)
        error_format(error, "%s", fault->message);
    else
        error_format(error, "%s ended with %s", trial->test->entry->name,
                     device_status_name(outcome->value));
    bool out_of_memory = outcome->end == SESSION_RETURNED && outcome->value == DEVICE_OUT_OF_MEMORY;
    return refused || out_of_memory ? ON_GPU_UNFIT : ON_GPU_WRONG;
}

static GpuVerdict judge_output(const Stage *stage, Random random, Error *error)
{
    const Trial *trial = stage->trial;
    for (size_t i = 0; i < trial->problem.output_count; i++) {
        DeviceStatus status = stage_download(stage, i);
        if (status != DEVICE_OK) {
            error_format(error, "a kernel ended with %s", device_status_name((int)status));
            return status == DEVICE_UNKNOWN ? ON_GPU_FAILED : ON_GPU_WRONG;
        }
        if (!problem_output_is_right(&trial->problem, trial->test, i, &trial->actual, random)) {
            error_format(error, "the output was wrong");
            return ON_GPU_WRONG;
        }
    }
    return ON_GPU_RIGHT;
}

/* What to do once the arrays are allocated. */
typedef struct GpuTask {
    GpuVerdict (*run)(const struct GpuTask *task, Stage *stage, Error *error);
    const Trial *simulated;
    Random random;
    GpuTiming *timing;
} GpuTask;

static GpuVerdict run_task(const Grading *grading, const GpuTask *task, const Assembly *assembly,
                           Error *error)
{
    Trial trial = {.test = task->simulated->test, .problem = task->simulated->problem};
    GpuOptions options = {.module = grading->program->module,
                          .cubin = &assembly->cubin,
                          .kernel_limit_s = kernel_limit_s};
    Device *device = gpu_open_device(grading->gpu, &options, error);
    if (!device)
        return ON_GPU_FAILED;
    Stage stage;
    GpuVerdict status = stage_open(&stage, &trial, device, grading->program, assembly, error)
                            ? task->run(task, &stage, error)
                            : ON_GPU_FAILED;
    const char *failure = gpu_failure(device);
    if (status == ON_GPU_FAILED && failure && *failure)
        error_format(error, "%s", failure);
    stage_close(&stage);
    trial.problem = (Problem){0}; /* it was only borrowed */
    trial_free(&trial);
    return status;
}

static GpuVerdict check(const GpuTask *task, Stage *stage, Error *error)
{
    Random random = task->random;
    if (!stage_upload_inputs(stage, error) || !stage_upload_junk(stage, &random, error))
        return ON_GPU_FAILED;
    SessionOutcome outcome = stage_call(stage);
    GpuVerdict status = judge_ending(stage->trial, &outcome, error);
    return status == ON_GPU_RIGHT ? judge_output(stage, task->random, error) : status;
}

GpuVerdict on_gpu_check(const Grading *grading, const Trial *simulated, Error *error)
{
    GpuTask task = {check, simulated, grading_random(grading, simulated), NULL};
    return run_task(grading, &task, &grading->gpu_assembly, error);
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
    Random random;
    bool back_end_failed;
} Verifier;

static bool verify(void *context)
{
    Verifier *verifier = context;
    Error ignored;
    GpuVerdict status = judge_output(verifier->stage, verifier->random, &ignored);
    verifier->back_end_failed |= status == ON_GPU_FAILED;
    return status == ON_GPU_RIGHT;
}

static GpuVerdict replay(const GpuTask *task, const Stage *stage, Error *error)
{
    static const GpuVerdict statuses[] = {[GPU_TIMED] = ON_GPU_RIGHT,
                                          [GPU_TIMING_WRONG] = ON_GPU_WRONG,
                                          [GPU_TIMING_UNSTEADY] = ON_GPU_UNFIT,
                                          [GPU_TIMING_FAILED] = ON_GPU_FAILED};
    const Problem *problem = &stage->trial->problem;
    DeviceRows inputs[PROBLEM_MOST_INPUTS], outputs[PROBLEM_MOST_OUTPUTS];
    for (size_t i = 0; i < problem->input_count; i++)
        inputs[i] = stage_rows(&problem->inputs[i], stage->inputs[i]);
    for (size_t i = 0; i < problem->output_count; i++)
        outputs[i] = stage_rows(&problem->outputs[i], stage->outputs[i]);
    Verifier verifier = {stage, task->random, false};
    GpuTimingPlan plan = {
        .inputs = inputs,
        .input_count = problem->input_count,
        .outputs = outputs,
        .output_count = problem->output_count,
        .moved_bytes = problem_input_bytes(problem) + problem_output_bytes(problem),
        .verify = verify,
        .context = &verifier,
    };
    GpuTimingStatus status = gpu_time(stage->device, &plan, task->timing, error);
    return verifier.back_end_failed ? ON_GPU_FAILED : statuses[status];
}

/* The entry runs on junk, and only the replays see the real input: so nothing that the entry could
 * have remembered is of any use. */
static GpuVerdict record_and_replay(const GpuTask *task, Stage *stage, Error *error)
{
    const Trial *trial = stage->trial;
    gpu_start_recording(stage->device);
    SessionOutcome outcome = stage_call(stage);
    gpu_stop_recording(stage->device);
    GpuVerdict status = judge_ending(trial, &outcome, error);
    if (status != ON_GPU_RIGHT)
        return status;
    for (size_t i = 0; i < trial->launch_count; i++) {
        if (!was_sampled(task->simulated->on_card, trial->launches[i].kernel)) {
            error_format(error, "it launched %s, which it did not launch on the simulator",
                         trial->launches[i].resources->name);
            return ON_GPU_WRONG;
        }
    }
    /* A kernel that faulted in the recording has left its error on the device. */
    unsigned char probe;
    DeviceStatus left = stage->device->ops->read(stage->device, stage->outputs[0], &probe, 1);
    if (left != DEVICE_OK)
        return judge_output(stage, task->random, error);
    return stage_upload_inputs(stage, error) ? replay(task, stage, error) : ON_GPU_FAILED;
}

GpuVerdict on_gpu_time(const Grading *grading, Trial *sampled, const Assembly *assembly,
                       GpuTiming *timing, Error *error)
{
    GpuTask task = {record_and_replay, sampled, grading_random(grading, sampled), timing};
    if (!sampled->problem.expected.data &&
        !problem_fill(&sampled->problem, sampled->test, NULL, &task.random, error))
        return ON_GPU_FAILED;
    return run_task(grading, &task, assembly, error);
}
