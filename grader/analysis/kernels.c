#include "analysis/kernels.h"

#include "base/memory.h"

/* Adds "65536 registers / (2 x 1024 threads) = 32", and returns the limit. */
static int share_registers(Text *out, int threads, int blocks)
{
    int limit = architecture_most_registers(threads, blocks);
    int quotient = ARCHITECTURE_REGISTERS / (threads * blocks);
    text_addf(out, "%d registers / ", ARCHITECTURE_REGISTERS);
    if (blocks > 1)
        text_addf(out, "(%d blocks x %d threads) = %d", blocks, threads, quotient);
    else
        text_addf(out, "%d threads = %d", threads, quotient);
    if (quotient > ARCHITECTURE_THREAD_REGISTERS)
        text_addf(out, ", but no thread can have more than %d", limit);
    else if (limit < quotient)
        text_addf(out, ", or %d in the whole steps that warps get them in", limit);
    return limit;
}

static int explain_launch_bounds(Text *out, const PtxBounds *bounds,
                                 const Architecture *architecture)
{
    int threads = (int)bounds->max_threads, blocks = 1;
    text_addf(out, "__launch_bounds__(%d", threads);
    if (bounds->min_blocks)
        text_addf(out, ", %u", bounds->min_blocks);
    text_add(out, ") sets the limit: ");
    bool fit =
        bounds->min_blocks <= (uint32_t)architecture_blocks_per_sm(architecture, 1, threads, 0);
    if (fit && bounds->min_blocks)
        blocks = (int)bounds->min_blocks;
    int limit = share_registers(out, threads, blocks);
    text_add(out, ".");
    if (!fit)
        text_addf(out,
                  " ptxas ignores the %u, since an SM of %s cannot hold that many such blocks.",
                  bounds->min_blocks, architecture->name);
    return limit;
}

static void explain_limit(KernelResult *row, const PtxBounds *bounds, const Program *program)
{
    Text reason = {0};
    row->register_limit = ARCHITECTURE_THREAD_REGISTERS;
    if (bounds->max_registers && bounds->max_registers <= ARCHITECTURE_THREAD_REGISTERS) {
        row->register_limit = (int)bounds->max_registers;
        text_addf(&reason,
                  program->has_register_flag ? "-maxrregcount or __maxnreg__ sets the limit of %d."
                                             : "__maxnreg__(%d) sets the limit.",
                  row->register_limit);
    } else if (bounds->max_threads && bounds->max_threads <= ARCHITECTURE_BLOCK_THREADS) {
        row->register_limit = explain_launch_bounds(&reason, bounds, program->architecture);
    } else {
        text_addf(&reason, "The source sets no limit, and a thread can have %d registers.",
                  row->register_limit);
    }
    enum { STEP = 8 };
    if (row->registers > row->register_limit) {
        row->register_limit = row->registers;
        text_addf(&reason, " ptxas raises it to %d, the least that it works with.", row->registers);
    } else if (row->spill_bytes && row->registers + STEP <= row->register_limit) {
        text_addf(&reason, " ptxas chose to stop at %d, so that more warps fit on an SM.",
                  row->registers);
    }
    int most_threads = architecture_most_threads(row->registers);
    if (!bounds->max_threads && most_threads < ARCHITECTURE_BLOCK_THREADS) {
        text_addf(&reason, " At %d, a block can have %d threads. A full block allows ",
                  row->registers, most_threads);
        share_registers(&reason, ARCHITECTURE_BLOCK_THREADS, 1);
        text_add(&reason, ".");
    }
    TEXT_SET(row->limit_reason, "%s", reason.data);
    text_free(&reason);
}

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
        explain_limit(&rows[i], &codes[i].bounds, program);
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
        row->estimate = kernel->estimate;
        traffic_add_lines(&row->lines, &kernel->lines);
    }
}

void kernels_take_groups(KernelResult *rows, Execution *execution)
{
    for (size_t i = 0; i < execution->kernel_count; i++) {
        ExecutedKernel *kernel = &execution->kernels[i];
        rows[kernels_row_of(execution->options.program, kernel->code)].groups = kernel->groups;
        kernel->groups = (LaunchGroups){0};
    }
}
