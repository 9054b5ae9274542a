#include "lab/sample.h"

#include <math.h>

#include "device/dim3.h"
#include "lab/problem.h"
#include "lab/verdict.h"
#include "sim/sim.h"

/* Cells are checked until their references have read this many inputs, about. */
enum { MOST_REFERENCE_LOADS = 2000000 };

typedef struct {
    const Stage *stage;
    Reach reach;
    uint64_t step, cells; /* every step-th cell is checked; 0: none is */
} Visit;

static bool check_cell(const Stage *stage, uint64_t offset)
{
    Trial *trial = stage->trial;
    const Array *output = trial_expected(trial);
    size_t bytes = array_element_bytes(output);
    int x = (int)(offset % output->pitch / bytes), y = (int)(offset / output->pitch);
    _Alignas(16) unsigned char data[16];
    const Array actual = {.element = output->element, .data = data};
    char right[16], wrong[16];
    if (x >= output->width ||
        stage->device->ops->read(stage->device, stage->outputs[trial->shown] + offset, data,
                                 bytes) != DEVICE_OK ||
        problem_cell_is_right(&trial->problem, trial->test, trial->shown, x, y, data, right))
        return true;
    array_describe(&actual, 0, 0, wrong);
    verdict_report_cell(stage, x, y, wrong, right, "Only a few blocks of this case were run");
    return false;
}

static void visit_range(void *context, uint64_t offset, uint32_t bytes)
{
    Visit *visit = context;
    const Array *output = trial_expected(visit->stage->trial);
    uint64_t cell_bytes = array_element_bytes(output), half = array_bytes(output) / 2;
    visit->reach.reaches[0] |= offset < half;
    visit->reach.reaches[1] |= offset + bytes > half;
    for (uint64_t at = offset + -offset % cell_bytes;
         visit->step && at + cell_bytes <= offset + bytes; at += cell_bytes)
        if (visit->cells++ % visit->step == 0 && !check_cell(visit->stage, at))
            visit->step = 0;
}

/* Otherwise a block that was left out might still have changed a cell. */
static uint64_t step_for_values(const Trial *trial)
{
    const AccessCounts *access = trial->traffic.access;
    const OutputRole *role = &trial->problem.roles[trial->shown];
    if (!role->cell || role->kind == OUTPUT_SUM || trial->launch_count != 1 ||
        access[ACCESS_GLOBAL_ATOMIC].requests)
        return 0;
    double cells = (double)trial->launch_traffic->access[ACCESS_GLOBAL_STORE].bytes /
                   (double)array_element_bytes(trial_expected(trial));
    double loads = cells * (double)trial->problem.work / (double)trial_outputs(trial);
    return (uint64_t)(loads / MOST_REFERENCE_LOADS) | 1;
}

/* A block that loops over the whole input may outlast the sample. That is no fault, and neither is
 * what the host code makes of the error that ends it. */
static void keep_proven_findings(Trial *trial, const SimSample *sample)
{
    FindingList *findings = &trial->findings;
    const uint64_t own_faults = ACCESS_FAULTS | ORDERING_FAULTS | JUNK_FAULTS;
    /* At the timed size, only a kernel is excused. A slow instruction counts many times. */
    bool is_excused =
        !trial->test->label || trial->traffic.warp_instructions >= SAMPLE_INSTRUCTIONS / 256;
    trial->was_cut_short = (is_excused && trial_find_fault(trial, ENDLESS_FAULTS)) ||
                           (sample->has_guessed && sample->sure_findings < findings->count);
    size_t kept = 0;
    for (size_t i = 0; i < (sample->has_guessed ? sample->sure_findings : findings->count); i++)
        if (findings->items[i].severity == SEVERITY_ERROR &&
            (!trial->was_cut_short || (own_faults >> findings->items[i].id & 1)))
            findings->items[kept++] = findings->items[i];
    findings->count = kept;
}

/* A fill is no way to a right output, but a copy may be. */
static double copied_bytes(const Stage *stage)
{
    return (double)sim_copy_traffic(stage->device).access[ACCESS_GLOBAL_LOAD].bytes;
}

/* Checks the values that the blocks stored, in each output. */
static Reach visit_outputs(const Stage *stage, const SimSample *sample)
{
    Trial *trial = stage->trial;
    const double copied = copied_bytes(stage);
    Visit visit = {.stage = stage};
    for (size_t i = trial->problem.output_count; i-- > 0;) { /* so the first one's reach stays */
        trial->shown = i;
        visit.reach = (Reach){true,
                              {copied > 0, copied > 0},
                              sample->most_stored_bytes + copied,
                              sample->most_loaded_bytes + copied};
        visit.step = sample->has_synced_grid ? 0 : step_for_values(trial);
        sim_visit_written(stage->device, stage->outputs[i], visit_range, &visit);
    }
    return visit.reach;
}

/* A second launch that adds up partial sums reads some that no sampled block wrote. That puts its
 * values in doubt, but not how much of the input the launches before it took in. */
static Reach reach_of_first_pass(const Stage *stage, const SimSample *sample)
{
    return (Reach){sample->most_input_bytes > 0,
                   {true, true},
                   INFINITY,
                   sample->most_input_bytes + copied_bytes(stage)};
}

Reach sample_judge(const Stage *stage)
{
    Trial *trial = stage->trial;
    SimSample sample = sim_sample(stage->device);
    keep_proven_findings(trial, &sample);
    /* A fault that a GPU hides costs the safety checks, but leaves the case right. */
    const uint64_t hidden = (ACCESS_FAULTS | ORDERING_FAULTS) & ~FINDING_BIT(INPUT_MODIFIED);
    bool has_failed =
        !trial->was_cut_short && (trial->status == TRIAL_WRONG || verdict_was_stopped(trial));
    Reach reach = {0};
    if (!has_failed && !trial_find_fault(trial, ~hidden) && !trial->was_cut_short)
        reach = sample.has_guessed ? reach_of_first_pass(stage, &sample)
                                   : visit_outputs(stage, &sample);
    trial->status = has_failed || trial_find_fault(trial, ~hidden) ? TRIAL_WRONG : TRIAL_RIGHT;
    return reach;
}

static uint64_t output_bytes(const Problem *problem, unsigned kind)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < problem->output_count; i++)
        if (problem->roles[i].kind == kind)
            bytes += array_count(&problem->outputs[i]) * array_element_bytes(&problem->outputs[i]);
    return bytes;
}

static bool stores_too_little(const Trial *trial, Reach reach)
{
    return reach.most_stored_bytes < (double)output_bytes(&trial->problem, OUTPUT_CELLS);
}

static bool loads_too_little(const Trial *trial, Reach reach)
{
    return output_bytes(&trial->problem, OUTPUT_SUM) &&
           reach.most_loaded_bytes < (double)problem_input_bytes(&trial->problem);
}

bool sample_falls_short(const Trial *trial, Reach reach)
{
    bool misses_a_half =
        trial->problem.roles[0].kind == OUTPUT_CELLS && (!reach.reaches[0] || !reach.reaches[1]);
    return reach.is_known &&
           (stores_too_little(trial, reach) || loads_too_little(trial, reach) || misses_a_half);
}

void sample_report_reach(Trial *trial, Reach reach, const Program *program)
{
    const LaunchRecord *launch = trial_main_launch(trial);
    const Problem *problem = &trial->problem;
    const bool loads_little = loads_too_little(trial, reach);
    const bool stores_little = stores_too_little(trial, reach);
    const char *name = problem->expected.name;
    Text message = {0};
    if (loads_little)
        text_addf(&message,
                  "the input has %llu bytes, but at the rate of the busiest block, all blocks "
                  "together load %.0f",
                  (unsigned long long)problem_input_bytes(problem), reach.most_loaded_bytes);
    else if (stores_little)
        text_addf(&message,
                  "%s has %llu bytes, but at the rate of the busiest block, all blocks together "
                  "store %.0f",
                  problem->output_count > 1 ? "the output" : name,
                  (unsigned long long)output_bytes(problem, OUTPUT_CELLS), reach.most_stored_bytes);
    else
        text_addf(&message, "of %d blocks from all over the grid, none wrote to the %s half of %s",
                  SURVEY_BLOCKS, reach.reaches[0] ? "second" : "first", name);
    if (launch)
        text_addf(&message, ". The launch had %s blocks of %s threads",
                  dim3_size_text(launch->grid).text, dim3_size_text(launch->block).text);
    Finding *finding = findings_add(
        &trial->findings, loads_little ? FINDING_WRONG_OUTPUT : FINDING_UNWRITTEN_OUTPUT,
        launch ? program_host_line(program, &launch->site) : 0, "%s", message.data);
    if (loads_little || stores_little)
        TEXT_SET(finding->hint, "If the grid stops growing with the input, who does the rest?");
    trial->status = TRIAL_WRONG;
    text_free(&message);
}
