#include "lab/steps.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "lab/problem.h"
#include "lab/sample.h"
#include "lab/verdict.h"
#include "model/estimator.h"
#include "sim/sim.h"

/* Limits in warp instructions. A parallel solution needs about one for each load of the plainest
 * solution, so 32 leave room for one that keeps a single lane busy. */
enum {
    LEAST_INSTRUCTIONS = 2000000,
    INSTRUCTIONS_PER_LOAD = 32,
    MOST_INSTRUCTIONS = 50000000,
    MOST_FAR_INSTRUCTIONS = 400000000,
    ESTIMATE_INSTRUCTIONS = 40000000,
    FAR_PATIENCE = 60000000,
};
enum { OPENING_CASES = 3 };

static uint64_t instruction_limit(const Trial *trial)
{
    return LEAST_INSTRUCTIONS + INSTRUCTIONS_PER_LOAD * trial->problem.work;
}

static SimOptions options_for(const Grading *grading, Trial *trial, uint64_t limit)
{
    return (SimOptions){
        .module = grading->program->module,
        .findings = &trial->findings,
        .info = sim_default_info(grading->course->architecture),
        .output = stage_printer(trial),
        .instruction_limit = limit,
        .trace_values = trial->test->is_counted,
        .seed = grading->seed,
        .trace = trial->trace,
    };
}

/* `start` is the input that the array starts as, if any. */
static void describe(Device *device, DeviceAddress address, const Array *array, const Array *start)
{
    SimBuffer buffer = {.element_bytes = array_element_bytes(array),
                        .row_bytes = array_row_bytes(array),
                        .pitch = array->pitch,
                        .is_list = array->is_list,
                        .read_only = start == array,
                        .make = start && !start->data ? array_make_implied : NULL,
                        .context = start};
    TEXT_SET(buffer.name, "%s", array->name);
    sim_describe_buffer(device, address, &buffer);
}

static void call_entry(const Grading *grading, const Stage *stage)
{
    const Problem *problem = &stage->trial->problem;
    for (size_t i = 0; i < problem->input_count; i++)
        describe(stage->device, stage->inputs[i], &problem->inputs[i], &problem->inputs[i]);
    for (size_t i = 0; i < problem->output_count; i++) {
        const OutputRole *role = &problem->roles[i];
        describe(stage->device, stage->outputs[i], &problem->outputs[i],
                 role->kind == OUTPUT_IN_PLACE ? &problem->inputs[role->input] : NULL);
    }
    SessionOutcome outcome = stage_call(stage);
    verdict_on_ending(stage, grading->program, &outcome);
}

/* Returns false if the case proved too long for a verdict, as right code can at a far corner: wide
 * blocks on a thin image, or a launch for each row. */
static bool run_whole(const Grading *grading, Trial *trial, const Array *picture, Random random,
                      uint64_t limit)
{
    const Program *program = grading->program;
    SimOptions options = options_for(grading, trial, limit);
    Stage stage;
    bool is_too_long = false;
    options.patience = trial->test->is_far ? FAR_PATIENCE : 0;
    trial->card = trial->test->is_counted ? grading->card : NULL;
    options.listener = trial->card ? estimator_open(trial->card, &program->assembly, false) : NULL;
    trial->status = TRIAL_NOT_GRADED;
    if (stage_open(&stage, trial, sim_open(&options), program, &program->assembly,
                   &trial->reason) &&
        problem_fill(&trial->problem, trial->test, picture, &random, &trial->reason) &&
        stage_upload_inputs(&stage, &trial->reason) &&
        stage_upload_junk(&stage, &random, &trial->reason)) {
        call_entry(grading, &stage);
        is_too_long = trial->test->is_far && (sim_sample(stage.device).lost_patience ||
                                              trial_find_fault(trial, FINDING_BIT(RESOURCE_LIMIT)));
        if (trial->status == TRIAL_NOT_RUN && !is_too_long)
            verdict_on_output(&stage, program);
    }
    stage_close(&stage);
    estimator_close(options.listener);
    return !is_too_long;
}

/* Calls the entry on inputs without data. The caller closes the stage. */
static void call_on_sample(const Grading *grading, Stage *stage, Trial *trial, Random random,
                           const SimOptions *options, const Assembly *assembly)
{
    trial->status = TRIAL_NOT_GRADED;
    problem_imply(&trial->problem, trial->test, &random);
    if (stage_open(stage, trial, sim_open(options), grading->program, assembly, &trial->reason))
        call_entry(grading, stage);
}

/* Runs so many blocks of each launch, as the course's card would, or the one at hand. */
static Reach run_blocks(const Grading *grading, Trial *trial, Random random, uint32_t blocks,
                        bool as_card)
{
    SimOptions options = options_for(
        grading, trial, blocks == SAMPLE_BLOCKS ? SAMPLE_INSTRUCTIONS : MOST_INSTRUCTIONS);
    options.sample_blocks = blocks;
    if (as_card)
        options.info = *gpu_info(grading->gpu);
    Stage stage;
    call_on_sample(grading, &stage, trial, random, &options,
                   as_card ? &grading->gpu_assembly : &grading->program->assembly);
    Reach reach = trial->status == TRIAL_NOT_GRADED ? (Reach){0} : sample_judge(&stage);
    stage_close(&stage);
    return reach;
}

void simulation_estimate(const Grading *grading, Trial *trial, Random random)
{
    const Assembly *assembly = &grading->program->assembly;
    SimOptions options = options_for(grading, trial, ESTIMATE_INSTRUCTIONS);
    options.sample_blocks = SAMPLE_BLOCKS;
    options.listener = estimator_open(grading->card, assembly, true);
    options.info.multiprocessors = (int)grading->card->sms;
    Stage stage;
    trial->card = grading->card;
    call_on_sample(grading, &stage, trial, random, &options, assembly);
    stage_close(&stage);
    estimator_close(options.listener);
}

static void run_sample(const Grading *grading, Trial *trial)
{
    Random random = grading_random(grading, trial);
    Trial again = {.test = trial->test, .problem = problem_set_up(trial->test)};
    if (grading->gpu && trial->test->label) {
        /* The same answers to device queries lead the host code to the same kernels. */
        trial->on_card = memory_copy(&again, sizeof again);
        run_blocks(grading, trial->on_card, random, SAMPLE_BLOCKS, true);
    }
    Reach reach = run_blocks(grading, trial, random, SAMPLE_BLOCKS, false);
    if (trial->status != TRIAL_RIGHT || !sample_falls_short(trial, reach))
        return;
    reach = run_blocks(grading, &again, random, SURVEY_BLOCKS, false);
    if (sample_falls_short(trial, reach))
        sample_report_reach(trial, reach, grading->program);
    for (size_t i = 0; i < again.findings.count; i++)
        findings_add_copy(&trial->findings, &again.findings.items[i]);
    if (again.status != TRIAL_RIGHT) {
        trial->status = again.status;
        trial->reason = again.reason;
    }
    trial_free(&again);
}

typedef struct {
    const Grading *grading;
    Trial **trials;
    size_t count;
} Wave;

static uint64_t limit_in_plan(const Trial *trial)
{
    uint64_t limit = instruction_limit(trial);
    return trial->test->is_far         ? MOST_FAR_INSTRUCTIONS
           : limit < MOST_INSTRUCTIONS ? limit
                                       : MOST_INSTRUCTIONS;
}

static void run_in_wave(void *context, size_t index)
{
    const Wave *wave = context;
    Trial *trial = wave->trials[index];
    uint64_t limit = limit_in_plan(trial);
    const Case *test = trial->test;
    if (!test->is_sampled &&
        run_whole(wave->grading, trial, NULL, grading_random(wave->grading, trial), limit))
        return;
    Trial whole = *trial;
    *trial = (Trial){.test = test, .problem = problem_set_up(test)};
    run_sample(wave->grading, trial);
    for (size_t i = 0; i < whole.findings.count; i++)
        if ((ACCESS_FAULTS | ORDERING_FAULTS) >> whole.findings.items[i].id & 1)
            findings_add_copy(&trial->findings, &whole.findings.items[i]);
    trial_free(&whole);
}

static bool is_far(const Trial *trial)
{
    return trial->test->is_far || (trial->test->is_sampled && !trial->test->label);
}

static bool is_opening(const Grading *grading, const Trial *trial)
{
    int earlier = 0;
    for (const Trial *other = grading->trials; other < trial; other++)
        earlier += other->test->entry == trial->test->entry;
    return earlier < OPENING_CASES && !is_far(trial);
}

/* Code that ends in none of its opening cases would take its whole limit in every other. */
static bool is_worth_running(const Grading *grading, const Trial *trial)
{
    for (const Trial *other = grading->trials; other < trial && !is_far(trial); other++)
        if (other->test->entry == trial->test->entry && is_opening(grading, other) &&
            !trial_find_fault(other, ENDLESS_FAULTS | FINDING_BIT(MISSING_ENTRY)))
            return true;
    return false;
}

static bool has_passed_the_rest(const Grading *grading, const Trial *trial)
{
    for (const Trial *other = grading->trials; other < grading->trials + grading->trial_count;
         other++)
        if (other->test->entry == trial->test->entry && !is_far(other) &&
            !other->test->is_sampled && !other->test->refuse_launches &&
            other->status != TRIAL_RIGHT)
            return false;
    return true;
}

/* Samples are quick, whatever their size. */
static uint64_t effort_of(const void *trial_pointer)
{
    const Trial *trial = *(Trial *const *)trial_pointer;
    return trial->test->is_sampled ? 0 : trial->problem.work;
}

static int most_work_first(const void *left, const void *right)
{
    uint64_t a = effort_of(left), b = effort_of(right);
    return (a < b) - (a > b);
}

static void run_wave(const Grading *grading, bool (*belongs)(const Grading *, const Trial *))
{
    Wave wave = {.grading = grading};
    for (size_t i = 0; i < grading->trial_count; i++)
        if (grading->trials[i].status == TRIAL_NOT_RUN && belongs(grading, &grading->trials[i]))
            *APPEND(wave.trials, wave.count) = &grading->trials[i];
    if (wave.count)
        qsort(wave.trials, wave.count, sizeof(Trial *), most_work_first);
    parallel_for(wave.count, grading->jobs, run_in_wave, &wave);
    free(wave.trials);
}

void simulation_run_all(const Grading *grading)
{
    run_wave(grading, is_opening);
    run_wave(grading, is_worth_running);
    run_wave(grading, has_passed_the_rest);
}

void simulation_run_picture(const Grading *grading, Trial *trial, const Array *picture)
{
    run_whole(grading, trial, picture, (Random){grading->seed}, instruction_limit(trial));
}

void simulation_replay(const Grading *grading, const Trial *trial, Trace *trace)
{
    Trial again = {.test = trial->test, .problem = problem_set_up(trial->test), .trace = trace};
    Random random = grading_random(grading, trial);
    if (trial->problem.expected.data && !trial->test->is_sampled)
        run_whole(grading, &again, NULL, random, limit_in_plan(trial));
    else
        run_blocks(grading, &again, random, SAMPLE_BLOCKS, false);
    trial_free(&again);
}
