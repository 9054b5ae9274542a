/* sm.c: the warps of a replayed SM: their turns, their barriers, and the blocks' starts and ends.
 */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/sm_units.h"

enum { OPENING_INSTRUCTIONS = 3 }; /* that ptxas adds to each kernel, such as for its stack */

/* When a value is ready, and the line that makes it. */
typedef struct {
    double at;
    uint32_t line;
    uint8_t access; /* see LineCost */
} Value;

typedef struct Place Place;

typedef struct {
    const WarpEvent *next, *end;
    const WarpEvent *parts[MOST_STRETCH_PARTS + 1]; /* where each block of its stretch starts */
    const Stretch *stretch;
    const Step *step;
    Value *values; /* by slot */
    double now, spill_loads, spill_stores;
    Place *place;
    Scheduler *scheduler;
    bool is_at_barrier;
} ReplayedWarp;

/* Room for one block. */
struct Place {
    ReplayedWarp *warps;
    int live, waiting;
    double barrier_at, ends_at;
};

typedef struct {
    double at;
    ReplayedWarp *warp;
} Turn;

typedef struct {
    Sm sm;
    Turn *turns; /* a heap, with the earliest first */
    size_t turn_count, next_warp;
} Replay;

static void queue_warp(Replay *replay, ReplayedWarp *warp)
{
    size_t at = replay->turn_count++;
    for (; at > 0 && replay->turns[(at - 1) / 2].at > warp->now; at = (at - 1) / 2)
        replay->turns[at] = replay->turns[(at - 1) / 2];
    replay->turns[at] = (Turn){warp->now, warp};
}

static ReplayedWarp *take_earliest(Replay *replay)
{
    Turn *turns = replay->turns, last = turns[--replay->turn_count];
    ReplayedWarp *earliest = turns[0].warp;
    size_t at = 0;
    for (size_t child = 1; child < replay->turn_count; at = child, child = 2 * at + 1) {
        child += turns[child + 1].at < turns[child].at;
        if (turns[child].at >= last.at)
            break;
        turns[at] = turns[child];
    }
    turns[at] = last;
    return earliest;
}

static void start_block(Replay *replay, Place *place, double now)
{
    Sm *sm = &replay->sm;
    if (replay->next_warp == sm->trace->warp_count)
        return;
    now = unit_serve(&sm->starts, now, sm->card->block_start_cycles);
    *place = (Place){place->warps, .live = sm->setting.block_warps};
    for (int i = 0; i < place->live; i++) {
        const WarpPath *path = &sm->trace->warps[replay->next_warp++];
        ReplayedWarp *warp = &place->warps[i];
        warp->next = path->events;
        warp->end = path->events + path->count;
        warp->stretch = NULL;
        warp->now = now + i * sm->card->warp_start_cycles;
        warp->scheduler->issue.free_at +=
            warp->scheduler->issue.free_at > now ? OPENING_INSTRUCTIONS : 0;
        warp->scheduler->issue.busy += OPENING_INSTRUCTIONS;
        queue_warp(replay, warp);
    }
}

static void release_if_full(Replay *replay, Place *place)
{
    const CardProfile *card = replay->sm.card;
    if (place->waiting == 0 || place->waiting < place->live)
        return;
    for (int i = 0; i < replay->sm.setting.block_warps; i++) {
        ReplayedWarp *warp = &place->warps[i];
        if (!warp->is_at_barrier)
            continue;
        warp->is_at_barrier = false;
        warp->now = place->barrier_at + card->kinds[KIND_BARRIER].latency +
                    i * card->kinds[KIND_BARRIER].cycles / SCHEDULERS;
        queue_warp(replay, warp);
    }
    place->waiting = 0;
}

static void end_warp(Replay *replay, const ReplayedWarp *warp)
{
    Place *place = warp->place;
    place->ends_at = later(place->ends_at, warp->now);
    place->barrier_at = later(place->barrier_at, warp->now);
    replay->sm.time.cycles = later(replay->sm.time.cycles, place->ends_at);
    if (--place->live == 0)
        start_block(replay, place, place->ends_at + replay->sm.card->block_pause_cycles);
    else
        release_if_full(replay, place);
}

/* False at the end of its path. */
static bool enter_stretch(Sm *sm, ReplayedWarp *warp)
{
    KernelCode *code = sm->code;
    for (size_t i = 0; warp->stretch && i < warp->stretch->result_count; i++)
        warp->values[warp->stretch->results[i].to] = warp->values[warp->stretch->results[i].from];
    Stretch *stretch = NULL, *longer;
    while (warp->next < warp->end && (longer = stretch_extend(code, stretch, warp->next->code))) {
        stretch = longer;
        warp->parts[stretch->parts - 1] = warp->next;
        sm->ops_done += (double)(stretch->block->dead - stretch->block->first) + 1;
        while (++warp->next < warp->end && !warp->next->code) {
        }
        warp->parts[stretch->parts] = warp->next;
    }
    if (stretch && !stretch->steps)
        stretch_schedule(code, stretch);
    warp->stretch = stretch;
    warp->step = stretch ? stretch->steps : NULL;
    return stretch != NULL;
}

/* NULL if no lane made it. */
static const WarpEvent *request_of(const ReplayedWarp *warp, const Step *step)
{
    const WarpEvent *first = warp->parts[step->part] + 1;
    size_t count = (size_t)(warp->parts[step->part + 1] - first);
    for (size_t i = 0; i < count; i++)
        if (first[(step->ordinal + i) % count].site == step->op->site->number)
            return &first[(step->ordinal + i) % count];
    return NULL;
}

static void run_access(Sm *sm, ReplayedWarp *warp, const Step *step, double start)
{
    const WarpEvent *request = request_of(warp, step);
    Served served = request ? sm_serve_request(sm, step, request, start) : (Served){start, start};
    warp->values[step->out] = (Value){served.done, step->line, request ? 1 + request->kind : 0};
    if (!warp->step->op || warp->step->kind != KIND_ACCESS) /* a scheduler stays with its warp */
        warp->now = later(warp->now, served.goes_on);
    if (!step->op->output_count)
        warp->place->ends_at = later(warp->place->ends_at, served.done);
}

static void run_arithmetic(Sm *sm, ReplayedWarp *warp, const Step *step, double start)
{
    InstructionKind kind = step->kind;
    double latency = sm->card->kinds[kind].latency;
    if (kind == KIND_SHUFFLE) {
        start = sm_serve_shuffle(sm, step, start);
    } else if (kind < KIND_PLAIN && kind != KIND_BARRIER) {
        double cycles = sm->card->kinds[kind].cycles * (kind == KIND_SPECIAL ? 1 : step->count);
        start = unit_serve(&warp->scheduler->kinds[kind], start, cycles);
        sm->time.lines[step->line].cycles[LIMIT_ARITHMETIC] += cycles;
        warp->now = later(warp->now, start + 1);
    }
    if (kind == KIND_BRANCH || kind_branches(kind))
        warp->now = start + latency;
    latency += (step->count - 1) * sm->card->kinds[KIND_PLAIN].latency;
    warp->values[step->out] = (Value){start + latency, step->line, 0};
}

static void run_step(Sm *sm, ReplayedWarp *warp, const Step *step)
{
    bool is_routine = step->kind >= KIND_DIVIDE && step->kind < KIND_PLAIN;
    double slots = (is_routine ? sm->card->kinds[step->kind].cycles : step->count) +
                   step->spill_loads + step->spill_stores;
    double start = unit_serve(&warp->scheduler->issue, warp->now, slots);
    sm->time.lines[step->line].cycles[LIMIT_ISSUE] += slots;
    warp->now = start + slots;
    (step->kind == KIND_ACCESS ? run_access : run_arithmetic)(sm, warp, step, start);
    for (warp->spill_loads += step->spill_loads; warp->spill_loads >= 1; warp->spill_loads--)
        warp->now = later(warp->now, sm_serve_spill(sm, step, false, start));
    for (warp->spill_stores += step->spill_stores; warp->spill_stores >= 1; warp->spill_stores--)
        warp->now = later(warp->now, sm_serve_spill(sm, step, true, start));
}

/* The wait is charged to the line whose value comes last. */
static void await_inputs(Sm *sm, ReplayedWarp *warp, const Step *step)
{
    for (unsigned i = 0; i < step->input_count; i++) {
        const Value *value = &warp->values[step->in[i]];
        double at = value->at + (step->kind == KIND_BRANCH ? sm->card->predicate_latency : 0);
        if (at <= warp->now)
            continue;
        LineCost *line = &sm->time.lines[value->line];
        line->cycles[LIMIT_LATENCY] += at - warp->now;
        line->access[LIMIT_LATENCY] = value->access ? value->access : line->access[LIMIT_LATENCY];
        warp->now = at;
    }
}

/* Runs a warp until another should go first. */
static void run_warp(Replay *replay, ReplayedWarp *warp)
{
    Sm *sm = &replay->sm;
    for (;;) {
        while (!warp->stretch || !warp->step->op) {
            if (!enter_stretch(sm, warp)) {
                end_warp(replay, warp);
                return;
            }
        }
        const Step *step = warp->step;
        await_inputs(sm, warp, step);
        if (replay->turn_count && replay->turns[0].at < warp->now) {
            queue_warp(replay, warp);
            return;
        }
        run_step(sm, warp, warp->step++);
        if (step->kind == KIND_BARRIER) {
            warp->is_at_barrier = true;
            warp->place->waiting++;
            warp->place->barrier_at = later(warp->place->barrier_at, warp->now);
            release_if_full(replay, warp->place);
            return;
        }
    }
}

static void sum_up(Sm *sm)
{
    double *busy = sm->time.busy;
    for (InstructionKind kind = 0; kind < KIND_PLAIN; kind++) {
        double cycles = 0;
        for (int i = 0; i < SCHEDULERS; i++)
            cycles += sm->schedulers[i].kinds[kind].busy / SCHEDULERS;
        Limit limit = kind == KIND_BRANCH ? LIMIT_ISSUE : LIMIT_ARITHMETIC;
        busy[limit] = later(busy[limit], cycles);
    }
    double issue = 0;
    for (int i = 0; i < SCHEDULERS; i++)
        issue += sm->schedulers[i].issue.busy / SCHEDULERS;
    busy[LIMIT_ISSUE] = later(busy[LIMIT_ISSUE], issue);
    busy[LIMIT_DRAM] = sm->dram.busy;
    busy[LIMIT_L2] = later(sm->l2_reads.busy, sm->l2_writes.busy - sm->l2_atomic_cycles);
    busy[LIMIT_L1] = sm->l1.busy - sm->atomic_cycles;
    busy[LIMIT_ATOMICS] = later(sm->atomic_cycles, sm->l2_atomic_cycles);
    busy[LIMIT_CONSTANT] = sm->constant.busy;
    busy[LIMIT_BLOCKS] = sm->starts.busy;
    sm->time.cycles = later(later(sm->time.cycles, sm->hot_place.free_at),
                            later(sm->dram.free_at, sm->l2_writes.free_at));
}

SmTime sm_replay(KernelCode *code, const SmTrace *trace, const SmSetting *setting, SiteLoad *sites)
{
    enum { L1_WAYS = 8 };
    size_t place_count = (size_t)setting->resident_blocks, each = (size_t)setting->block_warps;
    place_count = place_count < trace->warp_count / each ? place_count : trace->warp_count / each;
    Place *places = memory_zeroed(place_count, sizeof *places);
    ReplayedWarp *warps = memory_zeroed(place_count * each, sizeof *warps);
    Value *values = memory_zeroed(place_count * each * code->slot_count, sizeof *values);
    Replay replay = {
        {code, code->card, trace, *setting, sites,
         memory_zeroed(code->kernel->site_count, sizeof(Debt)),
         .time.lines = memory_zeroed(code->kernel->lines.count, sizeof(LineCost)),
         .cache = cache_make(fmin(setting->l1_bytes / LINE_BYTES, 4.0 * (double)trace->use_count),
                             L1_WAYS),
         .cycles_per_ps = code->card->clock_mhz / 1e6 * setting->sharers},
        .turns = memory_zeroed(place_count * each + 1, sizeof(Turn))};
    for (size_t i = 0; i < place_count * each; i++) {
        warps[i].values = &values[i * code->slot_count];
        warps[i].place = &places[i / each];
        warps[i].scheduler = &replay.sm.schedulers[i % SCHEDULERS];
    }
    for (size_t i = 0; i < place_count; i++) {
        places[i].warps = &warps[i * each];
        start_block(&replay, &places[i], 0);
    }
    while (replay.turn_count)
        run_warp(&replay, take_earliest(&replay));
    sum_up(&replay.sm);
    free(replay.sm.cache.lines);
    free(replay.sm.debts);
    free(replay.turns);
    free(values);
    free(warps);
    free(places);
    return replay.sm.time;
}
