#include "report/terminal_trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "device/dim3.h"

/* An index as the user typed it, where no launch says which dimensions count. */
static Dim3Text as_typed(Dim3 index)
{
    return dim3_index_text(index, (Dim3){1, index.y + 1, index.z + 1});
}

static void print_access(const Terminal *terminal, const TraceLaunch *launch, const TraceStep *step,
                         unsigned lane)
{
    char kind[24];
    TEXT_SET(kind, "%s", access_ids[step->access]);
    *strchr(kind, '_') = ' ';
    const bool is_atomic = strstr(kind, "atomic") != NULL;
    const TraceWords place = trace_place(&launch->arrays[step->arrays[lane]], step->offsets[lane]);
    const TraceWords value = trace_value(step, lane);
    text_addf(terminal->out, "%-14s %-20s %s ", kind, place.text,
              is_atomic                 ? "with"
              : trace_step_writes(step) ? "<-"
                                        : "->");
    terminal_print(terminal, step->junk_lanes >> lane & 1 ? STYLE_WARNING : STYLE_PLAIN, "%s",
                   value.text);
    if (step->stray_lanes >> lane & 1)
        terminal_print(terminal, STYLE_BAD, "  out of bounds");
}

static void print_race(const Terminal *terminal, const TraceLaunch *launch, const TraceRace *race,
                       const TraceStep *step, Dim3 block, unsigned thread)
{
    for (int i = 0; i < 2; i++) {
        const RaceSide *own = &race->sides[i], *other = &race->sides[!i];
        const Dim3 size = launch->block;
        const Dim3 index = {other->thread % size.x, other->thread / size.x % size.y,
                            other->thread / size.x / size.y};
        if (own->thread == thread && memcmp(&own->block, &block, sizeof block) == 0 &&
            trace_step_is_side(step, race, own))
            terminal_print(terminal, STYLE_BAD, "  races with thread %s of block %s, on %s",
                           dim3_index_text(index, size).text,
                           dim3_index_text(other->block, launch->grid).text,
                           position_words(other->line).text);
    }
}

static void print_steps(const Terminal *terminal, const Trace *trace, const TraceLaunch *launch,
                        const TraceBlock *block, const KernelResult *kernel)
{
    const unsigned thread = (unsigned)trace_asked_thread(&trace->request, launch->block);
    const unsigned warp = thread / TRACE_LANES, lane = thread % TRACE_LANES;
    size_t shown = 0;
    for (size_t i = 0; i < block->step_count; i++) {
        const TraceStep *step = &block->steps[i];
        if (step->warp != warp || !(step->lanes >> lane & 1) ||
            trace_step_is_in_registers(step, kernel->stack_bytes))
            continue;
        terminal_print(terminal, STYLE_DIM, "  %-9s ",
                       step->line ? position_words(step->line).text : "library");
        if (step->kind == STEP_ACCESS)
            print_access(terminal, launch, step, lane);
        else
            text_add(terminal->out, step->kind == STEP_BARRIER ? "barrier" : "warp barrier");
        if (step->race != TRACE_NONE)
            print_race(terminal, launch, &trace->races[step->race], step, block->index, thread);
        text_add(terminal->out, "\n");
        shown++;
    }
    if (block->left_out[warp])
        terminal_print(terminal, STYLE_WARNING,
                       "  %" PRIu64 " later steps of its warp are left out.\n",
                       block->left_out[warp]);
    else if (!shown)
        text_add(terminal->out, "  It made no access.\n");
}

static void print_absence(const Terminal *terminal, const Trace *trace, const char *case_name)
{
    Text text = {0};
    text_addf(&text, "There is no trace: no launch ran a thread %s in a block %s.",
              as_typed(trace->request.thread).text, as_typed(trace->request.block).text);
    if (trace->all_launches)
        text_addf(&text, " The last launch%s%s had a grid of %s and blocks of %s.",
                  *case_name ? " of case " : "", case_name, dim3_size_text(trace->last_grid).text,
                  dim3_size_text(trace->last_block).text);
    text_add(terminal->out, "\n");
    terminal_wrap(terminal, STYLE_WARNING, 0, text.data);
    text_free(&text);
}

void terminal_trace(const Terminal *terminal, const Trace *trace, const KernelResult *kernels,
                    const char *case_name)
{
    const TraceRequest *request = &trace->request;
    bool is_found = false;
    for (size_t i = 0; i < trace->launch_count; i++) {
        const TraceLaunch *launch = &trace->launches[i];
        for (size_t k = 0; k < launch->block_count; k++) {
            if (!trace_is_asked_block(request, launch->blocks[k].index) ||
                trace_asked_thread(request, launch->block) == TRACE_NONE)
                continue;
            terminal_print(terminal, STYLE_BOLD, "\nThread %s of block %s",
                           dim3_index_text(request->thread, launch->block).text,
                           dim3_index_text(request->block, launch->grid).text);
            text_addf(terminal->out, ", in launch %" PRIu64 " (%s)%s%s\n", launch->number,
                      kernels[launch->kernel].name, *case_name ? " of case " : "", case_name);
            print_steps(terminal, trace, launch, &launch->blocks[k], &kernels[launch->kernel]);
            is_found = true;
        }
    }
    if (request->has_thread && !is_found)
        print_absence(terminal, trace, case_name);
    else if (request->has_thread && trace->is_full)
        terminal_print(terminal, STYLE_WARNING,
                       "The trace is full, so later launches may be left out.\n");
}
