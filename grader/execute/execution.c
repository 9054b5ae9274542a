#include "execute/execution.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/sim.h"

static ExecutedKernel *kernel_of(Execution *execution, const PtxKernel *code)
{
    for (size_t i = 0; i < execution->kernel_count; i++)
        if (execution->kernels[i].code == code)
            return &execution->kernels[i];
    ExecutedKernel *kernel = APPEND(execution->kernels, execution->kernel_count);
    kernel->code = code;
    return kernel;
}

static void note_launch(ExecutedKernel *kernel, const LaunchRecord *launch)
{
    int threads = (int)(launch->block.x * launch->block.y * launch->block.z);
    kernel->launch_count++;
    kernel->seconds += launch->seconds;
    if (threads > kernel->threads) {
        kernel->threads = threads;
        kernel->dynamic_shared_bytes = (int)launch->dynamic_shared_bytes;
    }
}

/* An array that is .local in the PTX may still end in registers: only ptxas knows. */
static Traffic as_assembled(Traffic traffic, const KernelResources *resources)
{
    if (resources->stack_bytes == 0)
        traffic.access[ACCESS_LOCAL_LOAD] = traffic.access[ACCESS_LOCAL_STORE] = (AccessCounts){0};
    return traffic;
}

static Traffic add_counts(Execution *execution, ExecutedKernel *kernel, const SimLaunch *counts,
                          const KernelResources *resources)
{
    for (size_t i = 0; i < counts->lines.count; i++) {
        Traffic traffic = as_assembled(counts->lines.items[i].traffic, resources);
        traffic_add_line(&kernel->lines, counts->lines.items[i].line, &traffic);
        traffic_add_line(&execution->lines, counts->lines.items[i].line, &traffic);
    }
    kernel->warp_instructions += counts->traffic.warp_instructions;
    execution->blocks += counts->blocks_run;
    execution->stored_via_shared_bytes += counts->stored_via_shared_bytes;
    execution->exchanged_bytes += counts->exchanged_bytes;
    if (bank_access_is_worse(&counts->worst_bank_access, &execution->bank_access)) {
        execution->bank_access = counts->worst_bank_access;
        TEXT_SET(execution->bank_access.kernel, "%s", resources->name);
    }
    if (counts->shared_bytes_touched > execution->shared_bytes_touched)
        execution->shared_bytes_touched = counts->shared_bytes_touched;
    if (counts->block_stored_bytes > execution->block_stored_bytes)
        execution->block_stored_bytes = counts->block_stored_bytes;
    if (counts->block_input_bytes > execution->block_input_bytes)
        execution->block_input_bytes = counts->block_input_bytes;
    return as_assembled(counts->traffic, resources);
}

static CountBasis basis_of(const LaunchRecord *launch, const SimLaunch *counts)
{
    if (launch->fault != DEVICE_OK || counts->is_given_up)
        return BASIS_UNFINISHED;
    return counts->has_guessed_addresses ? BASIS_GUESS
           : counts->is_sampled          ? BASIS_SAMPLE
                                         : BASIS_WHOLE;
}

static void add_to_group(ExecutedKernel *kernel, size_t number, const LaunchRecord *launch,
                         const SimLaunch *counts)
{
    LaunchShape shape = {launch->grid, launch->block, launch->dynamic_shared_bytes};
    LaunchGroup group = {.least = shape,
                         .most = shape,
                         .basis = basis_of(launch, counts),
                         .warp_instructions = counts->traffic.warp_instructions,
                         .seconds = launch->seconds,
                         .estimated_seconds = counts->estimate.seconds,
                         .longest = counts->estimate};
    *APPEND(group.launches, group.launch_count) = number;
    for (size_t i = 0; i < counts->lines.count; i++) {
        Traffic traffic = as_assembled(counts->lines.items[i].traffic, launch->resources);
        traffic_add_line(&group.lines, counts->lines.items[i].line, &traffic);
    }
    launch_groups_add(&kernel->groups, group);
}

/* The counts are taken launch by launch, so that a long run does not pile them up. */
static void record(Execution *execution, const LaunchRecord *launch)
{
    static const SimLaunch uncounted;
    Device *device = execution->options.device;
    ExecutedKernel *kernel = kernel_of(execution, launch->kernel);
    size_t count = 0;
    const SimLaunch *counts = device->is_simulated ? sim_launches(device, &count) : NULL;
    counts = count > 0 ? counts : &uncounted;
    note_launch(kernel, launch);
    Traffic traffic = add_counts(execution, kernel, counts, launch->resources);
    traffic_add(&execution->traffic, &traffic);
    estimate_add(&kernel->estimate, &kernel->longest_estimate, &counts->estimate);

    size_t estimates = execution->launches_run, coverages = estimates;
    *APPEND(execution->launch_estimates, estimates) = counts->estimate;
    *APPEND(execution->launch_coverage, coverages) =
        (LaunchCoverage){basis_of(launch, counts), counts->blocks_run};
    *APPEND(execution->launch_traffic, execution->launches_run) = traffic;
    if (execution->wants_groups)
        add_to_group(kernel, execution->launches_run, launch, counts);
    if (count > 0)
        sim_forget_launches(device);
}

/* CUB and Thrust order their blocks in ways that the rule for races does not know. */
static bool is_excused(const Finding *finding, const PtxKernel *kernel)
{
    return (finding->id == FINDING_RACE_GLOBAL || finding->id == FINDING_RACE_SHARED) &&
           (text_starts_with(kernel->name, "_ZN3cub") ||
            text_starts_with(kernel->name, "_ZN6thrust"));
}

/* A library's kernel has no line of the user's, so its faults go to the line that called it. */
static void charge_caller(const Execution *execution, const LaunchRecord *launch)
{
    const FindingList *findings = execution->options.findings;
    for (size_t i = execution->findings_before_launch; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        if (finding->line)
            continue;
        finding->line = program_host_line(execution->options.program, &launch->site);
        if (is_excused(finding, launch->kernel)) {
            finding->severity = SEVERITY_WARNING;
            TEXT_SET(finding->hint, "This is in the library's own code, and may be meant. Do the "
                                    "buffers that you give it overlap?");
        }
    }
}

static void on_launch(void *context, const LaunchRecord *launch, bool has_ended)
{
    Execution *execution = context;
    const SessionOptions *options = &execution->options;
    if (options->on_launch)
        options->on_launch(options->on_launch_context, launch, has_ended);
    if (has_ended) {
        record(execution, launch);
        charge_caller(execution, launch);
    }
    execution->findings_before_launch = options->findings->count;
}

Session *execution_start(Execution *execution, const SessionOptions *options)
{
    SessionOptions watched = execution->options = *options;
    watched.on_launch = on_launch;
    watched.on_launch_context = execution;
    return session_open(&watched);
}

void execution_finish(Execution *execution, const Session *session)
{
    size_t count;
    const LaunchRecord *launches = session_launches(session, &count);
    for (size_t i = 0; i < count; i++)
        *APPEND(execution->launches, execution->launch_count) = launches[i];
    execution->device_seconds = session_device_seconds(session);
    if (execution->options.device->is_simulated) {
        Traffic copies = sim_copy_traffic(execution->options.device);
        traffic_add(&execution->traffic, &copies);
    }
}

void execution_free(Execution *execution)
{
    for (size_t i = 0; i < execution->kernel_count; i++) {
        free(execution->kernels[i].lines.items);
        launch_groups_free(&execution->kernels[i].groups);
    }
    free(execution->kernels);
    free(execution->launches);
    free(execution->launch_traffic);
    free(execution->launch_coverage);
    free(execution->launch_estimates);
    free(execution->lines.items);
    *execution = (Execution){0};
}
