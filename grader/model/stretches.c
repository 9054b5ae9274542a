/* stretches.c: cuts a warp's path into stretches, and orders the instructions within each. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/code.h"

/* Registers that hold addresses and sums, and so cannot receive a load. */
enum { BUSY_REGISTERS = 12, LEAST_FREE_REGISTERS = 4 };
enum { MOST_ISSUED_IN_VAIN = 7 };
enum { MOST_STRETCHES = 20000 }; /* after so many, only known ones go on */

static Stretch *new_stretch(KernelCode *code, Stretch *parent, const Block *block)
{
    Stretch *stretch = memory_zeroed(1, sizeof *stretch);
    *stretch = (Stretch){block, parent, .parts = 1, .turns = 1,
                         .ops = (unsigned)(block->end - block->first)};
    if (parent) {
        stretch->parts += parent->parts;
        stretch->ops += parent->ops;
        stretch->turns += parent->block == block ? parent->turns : 0;
        stretch->sibling = parent->child;
        parent->child = stretch;
    }
    return *APPEND(code->stretches, code->stretch_count) = stretch;
}

Stretch *stretch_extend(KernelCode *code, Stretch *stretch, const Block *block)
{
    BlockCode *next = &code->blocks[block->number];
    if (!stretch)
        return next->stretch ? next->stretch : (next->stretch = new_stretch(code, NULL, block));
    for (Stretch *child = stretch->child; child; child = child->sibling)
        if (child->block == block)
            return child;
    const BlockCode *last = &code->blocks[stretch->block->number];
    bool goes_on = block == stretch->block
                       ? last->is_unrolled && stretch->turns < UNROLLED_TURNS
                       : last->may_go_on && !next->starts_loop && next->routine == last->routine;
    return goes_on && stretch->parts < MOST_STRETCH_PARTS && stretch->ops < MOST_STRETCH_OPS &&
                   code->stretch_count < MOST_STRETCHES
               ? new_stretch(code, stretch, block)
               : NULL;
}

typedef struct {
    Step step;
    double start; /* at the earliest */
    double words; /* that the loads up to this one bring */
} Planned;

/* The stores so far to one space. ptxas can tell accesses apart if they share a base register. */
typedef struct {
    double start;
    RowIndex base;
    bool are_mixed;
} Stores;

typedef struct {
    const KernelCode *code;
    const RoutineCode *routine;
    uint32_t *slot_of; /* by row */
    double *ready;     /* by slot */
    Planned *plan;
    size_t count, oldest_load;       /* that may still be in flight */
    uint32_t condition, joined_load; /* slots: of the branch before, of the last shared load */
    double words, frees_at;
    Stores stores[PTX_SPACE_COUNT];
} Schedule;

static double usual_latency(const CardProfile *card, const Step *step)
{
    if (step->kind != KIND_ACCESS)
        return card->kinds[step->kind].latency;
    return step->op->detail == PTX_SHARED || step->op->detail == PTX_CONST ? card->shared_latency
                                                                           : card->l2_latency;
}

static int words_of(const Op *op)
{
    const Site *site = op->site;
    return ((op->detail == PTX_SHARED ? site->fused_bytes : site->bytes) + 3) / 4;
}

/* A load waits for the stores that it might read, and for a register to arrive in. */
static double earliest_access(Schedule *schedule, const Op *op, double start)
{
    Stores *stores = &schedule->stores[op->detail];
    bool is_apart = !stores->are_mixed && stores->base == op->in[0];
    if (!is_apart && !strstr(op->name, ".nc"))
        start = fmax(start, stores->start);
    if (op->site->is_store) {
        *stores = (Stores){fmax(start, stores->start), op->in[0], stores->base && !is_apart};
        return start;
    }
    double room = fmax(schedule->code->resources->registers - BUSY_REGISTERS, LEAST_FREE_REGISTERS);
    schedule->words += words_of(op);
    for (; schedule->oldest_load < schedule->count &&
           schedule->words - schedule->plan[schedule->oldest_load].words >= room;
         schedule->oldest_load++)
        if (schedule->plan[schedule->oldest_load].step.kind == KIND_ACCESS)
            schedule->frees_at =
                fmax(schedule->frees_at,
                     schedule->ready[schedule->plan[schedule->oldest_load].step.out]);
    return fmax(start, schedule->frees_at);
}

static void add_input(Step *step, uint32_t slot)
{
    if (slot)
        step->in[step->input_count++] = slot;
}

static uint32_t latest_input(const Schedule *schedule, const Step *step)
{
    uint32_t latest = 0;
    for (unsigned i = 0; i < step->input_count; i++)
        if (!latest || schedule->ready[step->in[i]] > schedule->ready[latest])
            latest = step->in[i];
    return latest;
}

/* Returns the slot of its result. An op that is no instruction passes its latest input's on. */
static uint32_t plan_op(Schedule *schedule, Step step, bool is_dropped)
{
    const Op *op = step.op;
    const KernelCode *code = schedule->code;
    for (unsigned i = 0; i < op->input_count; i++)
        add_input(&step, schedule->slot_of[op->in[i]]);
    add_input(&step, op->is_guarded ? schedule->slot_of[op->guard] : 0);
    add_input(&step, op->site ? schedule->condition : 0);
    uint32_t latest = latest_input(schedule, &step);
    if (is_dropped || step.count == 0)
        return op->site && op->detail == PTX_SHARED ? schedule->joined_load : latest;
    double start = schedule->ready[latest], share = step.count / code->instructions / 4;
    start = op->site && step.kind == KIND_ACCESS ? earliest_access(schedule, op, start) : start;
    step.out = code->kept_slots + (uint32_t)schedule->count;
    step.line = code_line(code, op);
    step.spill_loads = (float)(share * code->resources->spill_load_bytes);
    step.spill_stores = (float)(share * code->resources->spill_store_bytes);
    schedule->ready[step.out] = start + usual_latency(code->card, &step);
    schedule->plan[schedule->count++] = (Planned){step, start, schedule->words};
    if (op->site && op->detail == PTX_SHARED && !op->site->is_store)
        schedule->joined_load = step.out;
    return step.out;
}

/* A few conditional instructions are issued for nothing. More get a branch round them as well. */
static Step jump_over(const Op *branch, unsigned skipped)
{
    return skipped <= MOST_ISSUED_IN_VAIN
               ? (Step){branch, .count = (uint8_t)skipped, .kind = KIND_PLAIN}
               : (Step){branch, .count = 1, .kind = KIND_BRANCH};
}

/* Plans a stretch's last block, after those before it. `next` follows it in the stretch. */
static void plan_blocks(Schedule *schedule, const Stretch *stretch, const Block *next)
{
    const Block *block = stretch->block;
    if (stretch->parent)
        plan_blocks(schedule, stretch->parent, block);
    uint16_t ordinal = 0;
    uint32_t condition = 0;
    for (const Op *op = block->first; op < block->end; op++) {
        if (op >= block->dead && op != block->last)
            continue;
        const OpCost *cost = code_cost(schedule->routine, op);
        bool is_inner_branch = next && op->flow == FLOW_BRANCH;
        Step step = {op, .count = cost->count, .kind = cost->kind,
                     .part = (uint16_t)(stretch->parts - 1), .ordinal = ordinal};
        uint32_t slot =
            plan_op(schedule, step, is_inner_branch || (next == block && cost->steers_loop));
        ordinal += op->site && op->site->fused_requests && !op->site->is_free;
        for (unsigned i = 0; i < op->output_count; i++)
            schedule->slot_of[op->out[i]] = slot;
        if (is_inner_branch && next == block + 1)
            condition = slot;
        else if (is_inner_branch)
            plan_op(schedule, jump_over(op, schedule->code->blocks[block->number].skipped), false);
        if (!next && op == block->last && step.count)
            schedule->plan[schedule->count - 1].start = INFINITY;
    }
    schedule->condition = condition;
}

static int soonest_first(const void *left, const void *right)
{
    const Planned *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->step.out > b->step.out) - (a->step.out < b->step.out);
}

void stretch_schedule(const KernelCode *code, Stretch *stretch)
{
    const RoutineCode *routine = code->blocks[stretch->block->number].routine;
    size_t rows = routine->routine->row_count;
    Schedule schedule = {code, routine, memory_copy(routine->slots, rows * sizeof(uint32_t)),
                         memory_zeroed(code->kept_slots + stretch->ops, sizeof(double)),
                         .plan = memory_zeroed(stretch->ops, sizeof(Planned))};
    plan_blocks(&schedule, stretch, NULL);
    qsort(schedule.plan, schedule.count, sizeof(Planned), soonest_first);
    stretch->steps = memory_zeroed(schedule.count + 1, sizeof(Step));
    for (; stretch->step_count < schedule.count; stretch->step_count++)
        stretch->steps[stretch->step_count] = schedule.plan[stretch->step_count].step;
    for (size_t row = 0; row < rows; row++)
        if (routine->slots[row] && schedule.slot_of[row] != routine->slots[row])
            *APPEND(stretch->results, stretch->result_count) =
                (struct SlotCopy){routine->slots[row], schedule.slot_of[row]};
    free(schedule.slot_of);
    free(schedule.ready);
    free(schedule.plan);
}
