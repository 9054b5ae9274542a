/* run_program.c: joins a device to a session, and turns their records into a result. */
#include "cli/labcheck/run_program.h"

#include <stdio.h>

#include "analysis/advice.h"
#include "analysis/coverage.h"
#include "analysis/kernels.h"
#include "analysis/machine_code.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "cli/labcheck/run_progress.h"
#include "model/estimator.h"
#include "sim/sim.h"

enum { MOST_WAITING_OUTPUT_BYTES = 4 << 20 };

static void print_waiting_output(Text *waiting)
{
    fwrite(text_string(waiting), 1, waiting->length, stdout);
    fflush(stdout);
    text_free(waiting);
}

/* What kernels print waits for the program's next synchronisation, unless there is a flood of it.
 */
static void keep_output(void *context, const char *bytes, size_t length)
{
    Text *waiting = context;
    text_add_bytes(waiting, bytes, length);
    if (waiting->length > MOST_WAITING_OUTPUT_BYTES)
        print_waiting_output(waiting);
}

static Device *open_device(const RunPlan *plan, RunResult *result, DeviceOutput output,
                           RunProgress *progress, struct SimListener *estimator)
{
    const Program *program = plan->program;
    if (plan->gpu)
        return gpu_open_device(plan->gpu,
                               &(GpuOptions){.module = program->module,
                                             .cubin = &program->assembly.cubin,
                                             .output = output,
                                             .kernel_limit_s = (double)plan->time_limit_s},
                               &result->reason);
    const bool is_traced = result->trace.request.surveys || result->trace.request.has_thread;
    DeviceInfo info = sim_default_info(result->architecture);
    if (plan->card) /* a program that fits its grid to the card should fit it to this one */
        info.multiprocessors = (int)plan->card->sms;
    return sim_open(&(SimOptions){.module = program->module,
                                  .findings = &result->findings,
                                  .info = info,
                                  .output = output,
                                  .instruction_limit = plan->instruction_limit,
                                  .forgets_writers = true,
                                  .skips_repeats = true,
                                  .samples_launches = plan->samples,
                                  .explains_stops = true,
                                  .finds_nonfinite = true,
                                  .listener = estimator,
                                  .trace = is_traced ? &result->trace : NULL,
                                  .progress = run_progress_on_blocks,
                                  .progress_context = progress});
}

static void show_progress(void *progress, const LaunchRecord *launch, bool has_ended)
{
    if (has_ended)
        run_progress_end_launch(progress);
    else
        run_progress_begin_launch(progress, launch->resources->name);
}

static void note_groups(RunResult *result)
{
    for (size_t i = 0; i < result->kernel_count; i++) {
        const LaunchGroups *groups = &result->kernels[i].groups;
        for (size_t k = 0; k < groups->count; k++)
            for (size_t n = 0; n < groups->items[k].launch_count; n++)
                result->launches[groups->items[k].launches[n] - 1].group = k;
    }
}

static void analyse(Execution *execution, RunResult *result)
{
    const Program *program = execution->options.program;
    for (size_t i = 0; i < execution->launch_count; i++) {
        const LaunchRecord *launch = &execution->launches[i];
        if (launch->refusal != DEVICE_OK)
            continue;
        LaunchCoverage coverage = execution->launch_coverage[result->launch_count];
        RunLaunch row = {.kernel = kernels_row_of(program, launch->kernel),
                         .grid = launch->grid,
                         .block = launch->block,
                         .dynamic_shared_bytes = launch->dynamic_shared_bytes,
                         .seconds = launch->seconds,
                         .traffic = execution->launch_traffic[result->launch_count],
                         .estimate = execution->launch_estimates[result->launch_count],
                         .basis = coverage.basis,
                         .blocks_run = coverage.blocks_run};
        row.is_cut =
            result->samples && launch->fault == DEVICE_OK && row.blocks_run < coverage_blocks(&row);
        *APPEND(result->launches, result->launch_count) = row;
    }
    traffic_add_lines(&result->lines, &execution->lines);
    kernels_add_blocks(result->kernels, execution, result->architecture);
    kernels_add_counts(result->kernels, execution);
    kernels_take_groups(result->kernels, execution);
    note_groups(result);
    advice_add(&result->findings, SEVERITY_WARNING, program->module, result->kernels,
               result->kernel_count);
}

/* The usual hints speak of cases and grades, and a program of one's own has neither. */
static void reword_hints(const RunResult *result)
{
    const FindingList *findings = &result->findings;
    for (size_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        if (finding->id == FINDING_RESOURCE_LIMIT && result->status == RUN_UNSUPPORTED)
            TEXT_SET(finding->hint, "This is labcheck's limit, not a mistake in the program. Try a "
                                    "smaller size, or --device gpu.");
        else if (finding->id == FINDING_UNSUPPORTED)
            TEXT_SET(finding->hint, "This is a gap in labcheck, not a mistake in the program.");
    }
}

/* A card cannot tell an endless kernel from a long one, so its timeout is no finding. */
static void note_stop(const RunPlan *plan, const SessionOutcome *outcome,
                      const Execution *execution, RunResult *result)
{
    const Device *device = execution->options.device;
    const SimStop *found = device->is_simulated ? sim_stop(device) : &(SimStop){0};
    const Finding *timeout = findings_find(&result->findings, FINDING_TIMEOUT, -1);
    RunStop *stop = &result->stop;
    if (outcome->end == SESSION_INTERRUPTED)
        *stop = (RunStop){.cause = STOP_SIGNAL, .signal = outcome->value};
    else if (found->has_stopped)
        *stop = (RunStop){.cause = STOP_INSTRUCTION_LIMIT, .limit = plan->instruction_limit};
    else if (plan->gpu && timeout)
        *stop = (RunStop){.cause = STOP_TIME_LIMIT, .limit = plan->time_limit_s};
    else
        return;
    if (plan->gpu && timeout)
        findings_remove(&result->findings, (size_t)(timeout - result->findings.items));
    DeviceStatus last = execution->launch_count
                            ? execution->launches[execution->launch_count - 1].fault
                            : DEVICE_OK;
    stop->is_in_launch =
        last == DEVICE_LAUNCH_TIMEOUT || last == DEVICE_INITIALIZATION || last == DEVICE_UNKNOWN;
    stop->is_endless = found->is_endless;
    stop->line = found->line;
    stop->block_instructions = found->block_instructions;
    TEXT_SET(stop->block, "%s", found->block);
}

/* Once the host may have seen what a sample left out, its own mistakes may follow from that. The
 * simulator has dealt with the kernels' findings. */
static void withdraw_hosts_findings(const Device *device, FindingList *findings)
{
    SimSample sample = sim_sample(device);
    for (size_t i = findings->count; sample.has_guessed && i-- > sample.sure_findings;) {
        FindingId id = findings->items[i].id;
        if ((id >= FINDING_LAUNCH_CONFIG && id <= FINDING_OUT_OF_BOUNDS_HOST) ||
            id == FINDING_RACE_STREAMS || id == FINDING_RACE_HOST || id == FINDING_HOST_CRASH)
            findings_remove(findings, i);
    }
}

static void conclude(const SessionOutcome *outcome, const Device *device, RunResult *result)
{
    result->has_exited = outcome->end == SESSION_EXITED;
    result->exit_status = outcome->value;
    if (outcome->end == SESSION_GRADER_FAILED) {
        const char *cause = device->is_simulated ? "" : gpu_failure(device);
        result->status = RUN_NOT_RUN;
        error_format(&result->reason, "%s", *cause ? cause : outcome->error.message);
    } else if (outcome->end == SESSION_UNSUPPORTED) {
        result->status = RUN_UNSUPPORTED;
    } else if (findings_have_error(&result->findings)) {
        result->status = RUN_FAILED;
    } else if (result->has_exited && result->exit_status == 0) {
        result->status = RUN_SUCCEEDED;
    } else {
        bool is_excused = result->stop.cause != STOP_NONE ||
                          (device->is_simulated && sim_sample(device).has_guessed);
        result->status = is_excused ? RUN_INCOMPLETE : RUN_FAILED;
    }
}

void run_program(const RunPlan *plan, RunResult *result)
{
    Text waiting = {0};
    Execution execution = {.wants_groups = true};
    RunProgress progress = run_progress_start(plan->samples, result->options_variable);
    result->samples = plan->samples;
    interrupt_catch();
    result->kernels = kernels_list(plan->program, &result->kernel_count);
    struct SimListener *estimator =
        plan->card ? estimator_open(plan->card, &plan->program->assembly, false) : NULL;
    Device *device =
        open_device(plan, result, (DeviceOutput){keep_output, &waiting}, &progress, estimator);
    if (!device) {
        result->status = RUN_NOT_RUN;
        return;
    }
    Disassembly disassembly = {0};
    machine_code_start(&disassembly, plan->program, plan->wants_machine_code);
    if (plan->gpu) /* so that it disturbs no timing */
        disassembly_wait(&disassembly);
    Session *session = execution_start(
        &execution, &(SessionOptions){
                        .program = plan->program,
                        .assembly = &plan->program->assembly,
                        .device = device,
                        .findings = &result->findings,
                        .kernel_output = &waiting,
                        .card = plan->card,
                        .runtime_version = 1000 * plan->toolkit->major + 10 * plan->toolkit->minor,
                        .on_launch = show_progress,
                        .on_launch_context = &progress,
                    });
    SessionOutcome outcome = session_run_main(session, plan->arguments);
    print_waiting_output(&waiting);
    execution_finish(&execution, session);
    if (plan->samples)
        withdraw_hosts_findings(device, &result->findings);
    note_stop(plan, &outcome, &execution, result);
    analyse(&execution, result);
    machine_code_add(result->kernels, &result->lines, &disassembly);
    TEXT_SET(result->machine_code_gap, "%s", disassembly.gap.message);
    disassembly_free(&disassembly);

    result->has_read_event_times = session_has_read_event_times(session);
    conclude(&outcome, device, result);
    reword_hints(result);
    session_close(session);
    device->ops->close(device);
    estimator_close(estimator);
    execution_free(&execution);
}
