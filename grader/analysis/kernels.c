#include "analysis/kernels.h"

#include "base/memory.h"

KernelResult *kernels_list(const Program *program, size_t *count)
{
    const PtxKernel *codes = ptx_kernels(program->module, count);
    KernelResult *rows = memory_zeroed(*count + 1, sizeof *rows);
    for (size_t i = 0; i < *count; i++) {
        const KernelResources *resources = assembly_find(&program->assembly, codes[i].name);
        rows[i].line = codes[i].line;
        TEXT_SET(rows[i].name, "%s", resources ? resources->name : codes[i].name);
        if (!resources)
            continue;
        rows[i].registers = resources->registers;
        rows[i].stack_bytes = resources->stack_bytes;
        rows[i].spill_bytes = resources->spill_store_bytes + resources->spill_load_bytes;
        rows[i].shared_bytes = resources->shared_bytes;
    }
    return rows;
}

size_t kernels_row_of(const Program *program, const PtxKernel *kernel)
{
    size_t count;
    return (size_t)(kernel - ptx_kernels(program->module, &count));
}

void kernels_add_blocks(KernelResult *rows, const Execution *execution,
                        const Architecture *architecture)
{
    for (size_t i = 0; i < execution->kernel_count; i++) {
        const ExecutedKernel *kernel = &execution->kernels[i];
        KernelResult *row = &rows[kernels_row_of(execution->options.program, kernel->code)];
        if (row->threads)
            continue;
        row->threads = kernel->threads;
        row->dynamic_shared_bytes = kernel->dynamic_shared_bytes;
        row->occupancy =
            architecture_occupancy(architecture, row->registers, row->threads,
                                   (size_t)row->shared_bytes + (size_t)row->dynamic_shared_bytes);
    }
}

void kernels_add_counts(KernelResult *rows, const Execution *execution)
{
    for (size_t i = 0; i < execution->kernel_count; i++) {
        const ExecutedKernel *kernel = &execution->kernels[i];
        KernelResult *row = &rows[kernels_row_of(execution->options.program, kernel->code)];
        row->launch_count += kernel->launch_count;
        row->warp_instructions += kernel->warp_instructions;
        row->seconds += kernel->seconds;
        traffic_add_lines(&row->lines, &kernel->lines);
    }
}
