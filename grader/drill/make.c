/* make.c: takes drills from their drafts, through nvcc and the simulator, to their answers. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "drill/draft.h"
#include "sim/sim.h"

enum {
    ARRAY_BYTES = 1 << 16,
    MOST_INSTRUCTIONS = 10000000,
    MOST_ROUNDS = 6,
    /* Of one nvcc run. Starting it costs about as much as compiling the smaller number. */
    FEWEST_KERNELS = 40,
    MOST_KERNELS = 400,
};

/* A draft as part of a file that holds many. */
typedef struct {
    Drill *drill;
    Draft draft;
    int lines_before;
} Item;

typedef struct {
    const DrillSettings *settings;
    const Toolkit *toolkit;
    Item *items;
    size_t count;
    Program program;
    Error error;
    bool has_failed;
} Batch;

static void write_source(const Batch *batch, Text *source)
{
    int lines = 0;
    for (size_t i = 0; i < batch->count; i++) {
        Item *item = &batch->items[i];
        Drill *drill = item->drill;
        item->draft =
            (Draft){.random = &drill->random, .architecture = batch->settings->architecture};
        drill->topic->write[drill->level - 1](&item->draft);
        draft_add(&item->draft, "}");
        text_addf(source, "namespace drill%zu {\n%s}\n", i, text_string(&item->draft.code));
        item->lines_before = lines + 1;
        lines += item->draft.line_count + 2;
    }
}

static bool compile(Batch *batch, const Text *source)
{
    char *folder = file_scratch_folder(&batch->error);
    if (!folder)
        return false;
    char *path = text_format("%s/drills.cu", folder);
    const BuildRequest request = {
        .path = path, .architecture = batch->settings->architecture, .is_only_read = true};
    FindingList findings = {0};
    BuildStatus status =
        file_write(path, source->data, source->length, &batch->error)
            ? program_build(batch->toolkit, &request, &batch->program, &findings, &batch->error)
            : BUILD_NO_FILE;
    if (status == BUILD_REJECTED)
        error_format(&batch->error, "nvcc refuses a drill's kernel: %s",
                     findings.count ? findings.items[0].message : "it does not say why");
    findings_free(&findings);
    file_remove_tree(folder);
    free(path);
    free(folder);
    return status == BUILD_OK;
}

static const PtxKernel *find_kernel(const Batch *batch, const Item *item)
{
    size_t count;
    const PtxKernel *kernels = ptx_kernels(batch->program.module, &count);
    for (size_t i = 0; i < count; i++)
        if (kernels[i].line == item->lines_before + 1)
            return &kernels[i];
    return NULL;
}

/* Puts the block that was asked for first, and counts lines from the kernel's start. */
static void tidy(Trace *trace, int lines_before)
{
    TraceBlock *block = trace->launches->blocks;
    for (size_t i = 0; i < trace->launches->block_count; i++) {
        TraceBlock other = block[i];
        if (trace_is_asked_block(&trace->request, other.index)) {
            block[i] = *block;
            *block = other;
        }
    }
    for (size_t i = 0; i < trace->race_count; i++)
        for (int side = 0; side < 2; side++)
            trace->races[i].sides[side].line -= lines_before;
    for (size_t i = 0; i < block->step_count; i++)
        block->steps[i].line -= lines_before;
}

/* Runs the whole launch, and keeps the steps of one block. */
static bool run(const Batch *batch, const Item *item, const PtxKernel *kernel, Dim3 block,
                Sighting *seen)
{
    const Draft *draft = &item->draft;
    Trace *trace = APPEND(seen->traces, seen->trace_count);
    trace->request = (TraceRequest){.surveys = true, .has_thread = true, .block = block};
    FindingList findings = {0};
    Device *device = sim_open(&(SimOptions){.module = batch->program.module,
                                            .findings = &findings,
                                            .info = sim_default_info(draft->architecture),
                                            .instruction_limit = MOST_INSTRUCTIONS,
                                            .trace = trace});
    DeviceAddress arrays[DRAFT_MOST_ARRAYS] = {0};
    bool done = true;
    for (size_t i = 0; done && i < kernel->parameter_count; i++)
        done = device->ops->allocate(device, ARRAY_BYTES, &arrays[i]) == DEVICE_OK &&
               device->ops->fill(device, (DeviceRows){arrays[i], ARRAY_BYTES, ARRAY_BYTES, 1}, 0) ==
                   DEVICE_OK;
    const Launch launch = {.kernel = kernel->name,
                           .grid = draft->grid,
                           .block = draft->block,
                           .dynamic_shared_bytes = (uint32_t)draft->dynamic_bytes,
                           .parameters = arrays,
                           .parameter_bytes = kernel->parameter_bytes};
    double seconds;
    size_t count;
    done = done && device->ops->launch(device, &launch, &seconds) == DEVICE_OK &&
           trace->launch_count == 1;
    if (done) {
        seen->traffic = sim_launches(device, &count)->traffic;
        tidy(trace, item->lines_before);
    }
    device->ops->close(device);
    findings_free(&findings);
    return done;
}

static bool observe(const Batch *batch, const Item *item, Sighting *seen)
{
    const Draft *draft = &item->draft;
    const PtxKernel *kernel = find_kernel(batch, item);
    seen->resources = kernel ? assembly_find(&batch->program.assembly, kernel->name) : NULL;
    uint32_t blocks = draft->view->traces == TRACE_ALL_BLOCKS ? draft->grid.x * draft->grid.y
                                                              : draft->view->traces != TRACE_NO_RUN;
    bool done = seen->resources != NULL;
    for (uint32_t i = 0; done && i < blocks; i++)
        done = run(batch, item, kernel, (Dim3){i % draft->grid.x, i / draft->grid.x, 0}, seen);
    return done;
}

static void add_shape(Text *out, Dim3 shape)
{
    if (shape.y > 1)
        text_addf(out, "dim3(%u, %u)", shape.x, shape.y);
    else
        text_addf(out, "%u", shape.x);
}

static void write_listing(const Draft *draft, Text *out)
{
    for (int number = 1; number <= draft->line_count; number++) {
        const char *line = text_line(text_string(&draft->code), number);
        text_addf(out, "%4d  %.*s\n", number, (int)strcspn(line, "\n"), line);
    }
    text_add(out, "\n      k<<<");
    add_shape(out, draft->grid);
    text_add(out, ", ");
    add_shape(out, draft->block);
    if (draft->dynamic_bytes)
        text_addf(out, ", %d", draft->dynamic_bytes);
    for (int i = 0; i < DRAFT_MOST_ARRAYS && draft->parameters[i]; i++)
        text_addf(out, "%s%s", i ? ", " : ">>>(", draft->parameters[i]);
    text_add(out, ");\n");
}

/* Leaves the drill without a listing if the simulator does not bear the draft out. */
static void solve(const Batch *batch, Item *item)
{
    Drill *drill = item->drill;
    Draft *draft = &item->draft;
    Sighting seen = {0};
    drill->answer = observe(batch, item, &seen) ? draft->view->measure(draft, &seen) : -1;
    if (drill->answer == draft->expected) {
        write_listing(draft, &drill->listing);
        TEXT_SET(drill->question, "%s", draft->question);
        draft->view->draw(draft, &seen, &(Terminal){&drill->picture, batch->settings->colour});
    } else {
        drill->redraws++;
    }
    for (size_t i = 0; i < seen.trace_count; i++)
        trace_free(&seen.traces[i]);
    free(seen.traces);
}

static void make_batch(void *batches, size_t index)
{
    Batch *batch = (Batch *)batches + index;
    Text source = {0};
    write_source(batch, &source);
    batch->has_failed = !compile(batch, &source);
    for (size_t i = 0; i < batch->count; i++) {
        if (!batch->has_failed)
            solve(batch, &batch->items[i]);
        text_free(&batch->items[i].draft.code);
    }
    program_free(&batch->program);
    text_free(&source);
}

static bool make_items(Item *items, size_t count, const DrillSettings *settings,
                       const Toolkit *toolkit, Error *error)
{
    size_t size = (count - 1) / (size_t)settings->jobs + 1;
    size = size < FEWEST_KERNELS ? FEWEST_KERNELS : size > MOST_KERNELS ? MOST_KERNELS : size;
    size_t batch_count = (count - 1) / size + 1;
    Batch *batches = memory_zeroed(batch_count, sizeof *batches);
    for (size_t i = 0; i < batch_count; i++)
        batches[i] = (Batch){settings, toolkit, items + i * size,
                             .count = i + 1 < batch_count ? size : count - i * size};
    parallel_for(batch_count, settings->jobs, make_batch, batches);
    bool done = true;
    for (size_t i = 0; done && i < batch_count; i++)
        done = !batches[i].has_failed || FAIL(error, "%s", batches[i].error.message);
    free(batches);
    return done;
}

bool drills_make(Drill *drills, size_t count, const DrillSettings *settings, Error *error)
{
    Toolkit toolkit;
    Item *items = memory_zeroed(count, sizeof *items);
    bool done = toolkit_find(&toolkit, error);
    for (int round = 0; done; round++) {
        size_t open = 0;
        for (size_t i = 0; i < count; i++)
            if (!drills[i].listing.length)
                items[open++] = (Item){.drill = &drills[i]};
        if (!open)
            break;
        done = round < MOST_ROUNDS
                   ? make_items(items, open, settings, &toolkit, error)
                   : FAIL(error,
                          "with CUDA %s, the kernels for level %d of %s do not run as they read",
                          toolkit.version, items->drill->level, items->drill->topic->name);
    }
    free(items);
    return done;
}

void drill_free(Drill *drill)
{
    text_free(&drill->listing);
    text_free(&drill->picture);
}
