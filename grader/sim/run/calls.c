/* calls.c: frames, calls and returns. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sim/memory/junk.h"
#include "sim/memory/places.h"
#include "sim/run/handlers.h"
#include "sim/run/run.h"

enum { MOST_DEPTH = 1024, ROW_ALIGNMENT = 64 };

static void set_constant(Frame *frame, const Constant *constant)
{
    uint64_t value = constant->value;
    value += constant->space == PTX_LOCAL ? frame->depth * LOCAL_DEPTH_STEP : 0;
    row_fill(&frame->rows[constant->row], (uint32_t)value);
    row_fill(&frame->rows[constant->row + 1], (uint32_t)(value >> 32));
}

static void set_depth(Sim *sim, Frame *frame, uint32_t depth)
{
    frame->depth = depth;
    for (size_t i = 0; i < frame->routine->constant_count; i++)
        set_constant(frame, &frame->routine->constants[i]);
    sim->spent += frame->routine->constant_count / 4;
}

/* An even number, so that each word has a neighbour. */
static size_t local_words(const Routine *routine)
{
    return (routine->area_bytes[AREA_LOCALS] + 7) / 8 * 2;
}

/* The frame, its taints and its rows are one piece of memory. */
static Frame *new_frame(Sim *sim, Routine *routine)
{
    size_t mark_count = sim->options.trace_values ? routine->row_count : 0;
    size_t bytes = sizeof(Frame) + mark_count * sizeof(Taint) +
                   local_words(routine) * sizeof(uint32_t) + ROW_ALIGNMENT +
                   routine->row_count * sizeof(Row);
    sim_reserve(sim, bytes);
    sim->spent += routine->row_count / 8;
    Frame *frame = *APPEND(sim->frames, sim->frame_count) = memory_zeroed(1, bytes);
    Taint *taints = (Taint *)(frame + 1);
    uint32_t *local_writers = (uint32_t *)(taints + mark_count);
    char *rows = (char *)(local_writers + local_words(routine));
    *frame = (Frame){.rows = (Row *)(rows + -(uintptr_t)rows % ROW_ALIGNMENT),
                     .taints = mark_count ? taints : NULL,
                     .local_writers = local_writers,
                     .routine = routine,
                     .depth = UINT32_MAX,
                     .reserved_bytes = bytes};
    memset(&frame->rows[routine->area_row[AREA_LOCALS]], JUNK_BYTE,
           (routine->area_bytes[AREA_LOCALS] + 3) / 4 * sizeof(Row));
    return frame;
}

Frame *frame_open(Sim *sim, Routine *routine, Frame *caller, uint32_t lanes)
{
    Frame *frame = routine->spare_frames ? routine->spare_frames : new_frame(sim, routine);
    uint32_t depth = caller ? caller->depth + 1 : 0;
    routine->spare_frames = frame->caller;
    frame->caller = caller;
    frame->lanes = lanes;
    memset(frame->local_writers, 0, local_words(routine) * sizeof(uint32_t));
    for (size_t row = 0; frame->doubts && row < routine->row_count; row++)
        frame->doubts[row].lanes = 0;
    if (frame->depth != depth)
        set_depth(sim, frame, depth);
    return frame;
}

/* Returns the caller. */
static Frame *leave_frame(Frame *frame, uint32_t lanes)
{
    Frame *caller = frame->caller;
    frame->lanes &= ~lanes;
    if (!frame->lanes) {
        frame->caller = frame->routine->spare_frames;
        frame->routine->spare_frames = frame;
    }
    return caller;
}

void frames_free(Sim *sim)
{
    for (size_t i = 0; i < sim->frame_count; i++) {
        sim->frames[i]->routine->spare_frames = NULL;
        junk_free_frame(sim, sim->frames[i]);
        sim->reserved_bytes -= sim->frames[i]->reserved_bytes;
        free(sim->frames[i]);
    }
    free(sim->frames);
    sim->frames = NULL;
    sim->frame_count = 0;
}

/* From the running frame, for its active lanes. */
static void pass_value(Sim *sim, Frame *target, RowSpan to, RowSpan from)
{
    const Frame *source = sim->frame;
    for (uint32_t i = 0; i < to.count && i < from.count; i++, sim->spent++) {
        row_blend(&target->rows[to.first + i], &source->rows[from.first + i],
                  &source->rows[MASK_ROW]);
        if (sim->junk.is_followed)
            junk_pass(sim, target, to.first + i, from.first + i);
        if (source->taints)
            marks_set(&target->taints[to.first + i], sim->lanes, source->taints[from.first + i]);
    }
}

static void enter(Sim *sim, const FunctionCall *call, Routine *callee)
{
    if (sim->frame->depth == MOST_DEPTH) {
        sim_report(sim, FINDING_RESOURCE_LIMIT, sim_line(sim), "%s is more than %d calls deep",
                   name_of_lane(sim, first_lane(sim->lanes)).text, MOST_DEPTH);
        sim_halt(sim, DEVICE_STACK_ERROR);
    }
    Frame *frame = frame_open(sim, callee, sim->frame, sim->lanes);
    const PtxFunction *function = callee->function;
    frame->call_block = sim->code;
    for (size_t i = 0; i < function->parameter_count && call->result_count + i < call->span_count;
         i++)
        pass_value(sim, frame, callee->spans[function->result_count + i],
                   call->spans[call->result_count + i]);
    warp_add_path(sim->warp, path_along(frame, (Edge){callee->blocks, 0}, sim->lanes));
}

static Routine *routine_at(Sim *sim, uint64_t address, unsigned lane)
{
    const PtxModule *module = sim->options.module;
    uint64_t index = (address - FUNCTION_START) / FUNCTION_STEP;
    if (index >= module->function_count || address % FUNCTION_STEP) {
        sim_report(sim, FINDING_KERNEL_TRAP, sim_line(sim),
                   "%s called address 0x%" PRIx64 ", where there is no device function",
                   name_of_lane(sim, lane).text, address);
        sim_halt(sim, DEVICE_INVALID_PC);
    }
    if (!sim->program->by_index[index])
        sim_unsupported(sim, module->functions[index].name);
    return sim->program->by_index[index];
}

void run_call(Sim *sim, const Op *op, Row *rows)
{
    sim->op = op;
    if (op->call->callee) {
        enter(sim, op->call, op->call->callee);
        return;
    }
    for (uint32_t left = sim->lanes; left; left &= ~sim->lanes) {
        uint64_t address = op_input(op, rows, 0, first_lane(left));
        uint32_t alike = 0;
        FOR_EACH_BIT (lane, left)
            alike |= (uint32_t)(op_input(op, rows, 0, lane) == address) << lane;
        sim_set_lanes(sim, alike);
        enter(sim, op->call, routine_at(sim, address, first_lane(alike)));
    }
}

void run_exit(Sim *sim, const Op *op, Row *rows)
{
    (void)op, (void)rows;
    for (Frame *frame = sim->frame; frame;)
        frame = leave_frame(frame, sim->lanes);
    sim->frame = NULL;
    sim->warp->live_lanes &= ~sim->lanes;
    sim->block.last_exit = sim->order.now;
}

void run_return(Sim *sim, const Op *op, Row *rows)
{
    Frame *frame = sim->frame;
    if (!frame->caller) {
        run_exit(sim, op, rows);
        return;
    }
    const FunctionCall *call = frame->call_block->last->call;
    for (size_t i = 0; i < call->result_count && i < frame->routine->function->result_count; i++)
        pass_value(sim, frame->caller, call->spans[i], frame->routine->spans[i]);
    sim->frame = leave_frame(frame, sim->lanes);
    Path onward = path_along(sim->frame, frame->call_block->next, sim->lanes);
    /* On a card, lanes whose pointers led to different functions do not meet at the return. */
    onward.callee = call->callee ? NULL : frame->routine;
    warp_add_path(sim->warp, onward);
}
