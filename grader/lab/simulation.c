#include "lab/simulation.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "lab/problem.h"
#include "lab/sample.h"
#include "lab/verdict.h"
#include "sim/sim.h"

/* Limits in warp instructions. A parallel solution needs about one for each load of the plainest
 * solution, so 32 leave room for one that keeps a single lane busy. */
enum {
    LEAST_INSTRUCTIONS = 2000000,
    INSTRUCTIONS_PER_LOAD = 32,
    MOST_INSTRUCTIONS = 50000000,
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
    };
}

static void describe(Device *device, DeviceAddress address, const Array *array, bool read_only)
{
    SimBuffer buffer = {.element_bytes = array_element_bytes(array),
                        .row_bytes = array_row_bytes(array),
                        .pitch = array->pitch,
                        .read_only = read_only};
    TEXT_SET(buffer.name, "%s", array->name);
    sim_describe_buffer(device, address, &buffer);
}

static void call_entry(const Grading *grading, const Stage *stage)
{
    const Problem *problem = &stage->trial->problem;
    for (size_t i = 0; i < problem->input_count; i++)
        describe(stage->device, stage->inputs[i], &problem->inputs[i], true);
    describe(stage->device, stage->output, &problem->expected, false);
    SessionOutcome outcome = stage_call(stage);
    verdict_on_ending(stage, grading->program, &outcome);
}

static void run_whole(const Grading *grading, Trial *trial, const Array *picture, Random random,
                      uint64_t limit)
{
    const Program *program = grading->program;
    SimOptions options = options_for(grading, trial, limit);
    Stage stage;
    trial->status = TRIAL_NOT_GRADED;
    if (stage_open(&stage, trial, sim_open(&options), program, &program->assembly,
                   &trial->reason) &&
        problem_fill(&trial->problem, trial->test, picture, &random, &trial->reason) &&
        stage_upload_inputs(&stage, &trial->reason) &&
        stage_upload_junk(&stage, &random, &trial->reason)) {
        call_entry(grading, &stage);
        if (trial->status == TRIAL_NOT_RUN)
            verdict_on_output(&stage, program);
    }
    stage_close(&stage);
}

/* Runs so many blocks of each launch, with no data in the arrays. */
static void run_blocks(const Grading *grading, Trial *trial, uint32_t blocks, uint64_t limit)
{
    SimOptions options = options_for(grading, trial, limit);
    options.sample_blocks = blocks;
    /* The same answers to device queries lead the host code to the same kernels. */
    if (grading->gpu)
        options.info = *gpu_info(grading->gpu);
    const Assembly *assembly = grading->gpu ? &grading->gpu_assembly : &grading->program->assembly;
    Stage stage;
    trial->status = TRIAL_NOT_GRADED;
    if (stage_open(&stage, trial, sim_open(&options), grading->program, assembly, &trial->reason))
        call_entry(grading, &stage);
    stage_close(&stage);
}

static void run_sample(const Grading *grading, Trial *trial)
{
    run_blocks(grading, trial, SAMPLE_BLOCKS, SAMPLE_INSTRUCTIONS);
    if (trial->status != TRIAL_NOT_GRADED)
        sample_judge(trial);
    if (!sample_looks_short(trial))
        return;
    Trial census = {.test = trial->test, .problem = problem_set_up(trial->test)};
    run_blocks(grading, &census, UINT32_MAX, MOST_INSTRUCTIONS);
    sample_judge_census(trial, &census, grading->program);
    trial_free(&census);
}

typedef struct {
    const Grading *grading;
    Trial **trials;
    size_t count;
} Wave;

static void run_in_wave(void *context, size_t index)
{
    const Wave *wave = context;
    Trial *trial = wave->trials[index];
    uint64_t limit = instruction_limit(trial);
    if (trial->test->is_sampled)
        run_sample(wave->grading, trial);
    else
        run_whole(wave->grading, trial, NULL, grading_random(wave->grading, trial),
                  limit < MOST_INSTRUCTIONS ? limit : MOST_INSTRUCTIONS);
}

static bool is_opening(const Grading *grading, const Trial *trial)
{
    int earlier = 0;
    for (const Trial *other = grading->trials; other < trial; other++)
        earlier += other->test->entry == trial->test->entry;
    return earlier < OPENING_CASES;
}

/* Code that ends in none of its opening cases would take its whole limit in every other. */
static bool is_worth_running(const Grading *grading, const Trial *trial)
{
    for (const Trial *other = grading->trials; other < trial; other++)
        if (other->test->entry == trial->test->entry && is_opening(grading, other) &&
            !trial_find_fault(other, ENDLESS_FAULTS | FINDING_BIT(MISSING_ENTRY)))
            return true;
    return false;
}

static int most_work_first(const void *left, const void *right)
{
    uint64_t a = (*(Trial *const *)left)->problem.work, b = (*(Trial *const *)right)->problem.work;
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
}

void simulation_run_picture(const Grading *grading, Trial *trial, const Array *picture)
{
    run_whole(grading, trial, picture, (Random){grading->seed}, instruction_limit(trial));
}
