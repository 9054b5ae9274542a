#include "lab/steps.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "lab/on_gpu.h"

typedef struct {
    const Grading *grading;
    const LaunchRecord *launch;
    SweepRow rows[COUNT_OF(((Lab *)NULL)->sweep.limits)]; /* no registers: ptxas refused */
} Sweep;

static void assemble_row(void *context, size_t index)
{
    Sweep *sweep = context;
    const LaunchRecord *launch = sweep->launch;
    const Architecture *architecture = sweep->grading->course->architecture;
    SweepRow *row = &sweep->rows[index];
    Assembly assembly = {0};
    Error ignored;
    const KernelResources *kernel = NULL;
    if (program_assemble(sweep->grading->program, architecture->name, row->limit, &assembly,
                         &ignored))
        kernel = assembly_find(&assembly, launch->kernel->name);
    if (kernel) {
        row->registers = kernel->registers;
        row->spill_bytes = kernel->spill_store_bytes + kernel->spill_load_bytes;
        row->occupancy = architecture_occupancy(
            architecture, kernel->registers, (int)launch_block_threads(launch),
            (size_t)kernel->shared_bytes + launch->dynamic_shared_bytes);
    }
    assembly_free(&assembly);
}

static void time_row(const Grading *grading, Trial *timed, SweepRow *row)
{
    const char *architecture = gpu_info(grading->gpu)->architecture.name;
    Assembly assembly = {0};
    GpuTiming timing;
    Error error;
    if (program_assemble(grading->program, architecture, row->limit, &assembly, &error) &&
        on_gpu_time(grading, timed, &assembly, &timing, &error) == ON_GPU_RIGHT)
        row->milliseconds = 1e3 * timing.seconds;
    else
        result_add_note(grading->result, "Part of the sweep has no time: %s", error.message);
    assembly_free(&assembly);
}

void sweep_registers(const Grading *grading)
{
    const Lab *lab = grading->lab;
    if (!lab->sweep.measured_on)
        return;
    const Trial *measured = grading_trial(grading, lab->sweep.measured_on);
    Sweep sweep = {.grading = grading, .launch = trial_main_launch(measured)};
    if (!sweep.launch || sweep.launch->refusal != DEVICE_OK)
        return;
    size_t count = 0;
    for (; lab->sweep.limits[count]; count++)
        sweep.rows[count].limit = lab->sweep.limits[count];
    parallel_for(count, grading->jobs, assemble_row, &sweep);

    Result *result = grading->result;
    Trial *timed = grading_trial(grading, lab->sweep.timed_on);
    TEXT_SET(result->sweep_kernel, "%s", sweep.launch->resources->name);
    for (size_t i = 0; i < count; i++) {
        if (!sweep.rows[i].registers)
            continue;
        if (grading->gpu && measured->status == TRIAL_RIGHT && timed->status == TRIAL_RIGHT &&
            !findings_have_error(&timed->findings))
            time_row(grading, timed, &sweep.rows[i]);
        *APPEND(result->sweep, result->sweep_count) = sweep.rows[i];
    }
}
