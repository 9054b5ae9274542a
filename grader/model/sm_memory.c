/* sm_memory.c: takes a replayed warp's request through L1, the link, L2 and DRAM. */
#include <math.h>

#include "model/sm_units.h"

enum {
    QUEUE_CYCLES = 32, /* a warp goes on while no more than this much work waits before its own */
    STORE_BUFFER_LINES = 24,
    STORE_QUEUE_CYCLES = 128,
    PIECE_SHIFT = 2, /* so many bits of a line's number do not change its way through the card */
};
/* The mean of the largest of 32 draws from an exponential distribution with mean 1. */
#define LARGEST_OF_32 4.06

static double charge(Sm *sm, Unit *unit, Limit limit, const Step *step, double now, double cycles)
{
    sm->time.lines[step->line].cycles[limit] += cycles;
    if (sm->kind < ACCESS_KIND_COUNT && cycles > 0)
        sm->time.lines[step->line].access[limit] = (uint8_t)(1 + sm->kind);
    return unit_serve(unit, now, cycles);
}

static int phase_of(const Sm *sm)
{
    return (int)fmin(PHASES * sm->ops_done / sm->setting.traced_ops, PHASES - 1);
}

static int half_of(const Sm *sm)
{
    return 2 * sm->ops_done > sm->setting.traced_ops;
}

/* Lines lie at different distances. This is 1 on average, and the same for the same line. */
static double luck_of(uint64_t line)
{
    return -log(((double)(line_hash(line >> PIECE_SHIFT) >> 40) + 0.5) / (1 << 24));
}

/* It grows with DRAM's load up to that at which it was measured, and then as any queue does. */
static double queue_length(double load)
{
    const double measured_at = 0.7, fullest = 0.9;
    return load * fmax((1 - measured_at) / (1 - fmin(load, fullest)), 1);
}

static double latency_of(const Sm *sm, uint64_t line, bool is_in_dram)
{
    const CardProfile *card = sm->card;
    double usual = is_in_dram ? card->dram_latency : card->l2_latency;
    double slowest = is_in_dram ? card->dram_slowest_latency : card->l2_slowest_latency;
    double spread = later(slowest - usual, 0) / (LARGEST_OF_32 - 1), luck = luck_of(line);
    double turning = card->dram_turn_latency * fmin(2 * sm->setting.write_share, 1);
    double queueing =
        is_in_dram ? queue_length(sm->dram_load) * (card->dram_queue_latency + turning) : 0;
    return usual + spread * (luck - 1) + queueing;
}

/* Each request owes DRAM its site's average. It pays when it next leaves the SM. */
static double pay_dram(Sm *sm, const Step *step, Debt *debt, double now, double share)
{
    double cycles = debt->dram_cycles * share;
    debt->dram_cycles -= cycles;
    double start = charge(sm, &sm->dram, LIMIT_DRAM, step, now, cycles);
    sm->dram_load = sm->dram.busy / later(sm->dram.free_at, 1);
    return start;
}

/* Returns when the line arrives. `share` is its part of the lines that the request has left. */
static double fetch_line(Sm *sm, const Step *step, Debt *debt, LineUse use, double now,
                         double share)
{
    const CardProfile *card = sm->card;
    double ps = later(sector_count(use.words) * card->l2_read_sector_ps, card->l2_read_request_ps);
    now = charge(sm, &sm->link, LIMIT_L2, step, now, card->link_read_cycles);
    now = charge(sm, &sm->l2_reads, LIMIT_L2, step, now, ps * sm->cycles_per_ps);
    bool is_in_dram = debt->dram_waits >= 0.5;
    if (is_in_dram) {
        debt->dram_waits--;
        now = pay_dram(sm, step, debt, now, share);
    }
    return now + latency_of(sm, use.line, is_in_dram);
}

static double load_lines(Sm *sm, const Step *step, const WarpEvent *request, double now)
{
    SiteLoad *site = &sm->sites[request->site];
    double done = now + sm->card->l1_latency;
    for (unsigned i = 0; i < request->use_count; i++) {
        LineUse use = sm->trace->uses[request->first_use + i];
        CacheLine evicted, *line = cache_touch(&sm->cache, use.line, &evicted);
        uint32_t missing = whole_sectors(use.words & ~line->valid);
        site->replayed_sectors[half_of(sm)] += sector_count(use.words);
        if (missing) {
            site->replayed_l2_sectors[half_of(sm)] += sector_count(missing);
            line->valid |= missing;
            charge(sm, &sm->l1, LIMIT_L1, step, now, sm->card->wavefront_cycles); /* to fill it */
            line->ready_at =
                fetch_line(sm, step, &sm->debts[request->site], (LineUse){use.line, missing}, now,
                           1.0 / (request->use_count - i));
        }
        done = later(done, line->ready_at);
    }
    return done;
}

/* A line costs a packet for each sector, and one more if it has to say which bytes it writes. */
static unsigned packets_of(uint32_t words)
{
    return sector_count(words) + (words != whole_sectors(words));
}

/* Returns when the packets have left. While they wait, L1 takes nothing more. */
static double send(Sm *sm, const Step *step, double now, unsigned packets, double ps, Limit limit)
{
    now = charge(sm, &sm->link, limit, step, now, packets * sm->card->link_write_cycles);
    now = charge(sm, &sm->l2_writes, limit, step, now, ps * sm->cycles_per_ps);
    sm->l1.free_at = later(sm->l1.free_at, now - STORE_QUEUE_CYCLES);
    return sm->l2_writes.free_at;
}

/* L1 passes all stores on, but joins those to a line that is still waiting to leave. */
static double store_lines(Sm *sm, const Step *step, const WarpEvent *request, double now)
{
    SiteLoad *site = &sm->sites[request->site];
    double done = now;
    for (unsigned i = 0; i < request->use_count; i++) {
        LineUse use = sm->trace->uses[request->first_use + i];
        CacheLine evicted, *line = cache_touch(&sm->cache, use.line, &evicted);
        bool waits =
            line->dirty && sm->stores - line->owner < STORE_BUFFER_LINES && now < line->leaves_at;
        uint32_t before = waits ? line->dirty : 0;
        line->dirty = before | use.words;
        line->valid |= use.words;
        site->replayed_sectors[half_of(sm)] += sector_count(use.words);
        site->replayed_l2_sectors[half_of(sm)] += sector_count(line->dirty) - sector_count(before);
        if (packets_of(line->dirty) > packets_of(before)) {
            unsigned packets = packets_of(line->dirty) - packets_of(before);
            done = send(sm, step, now, packets, packets * sm->card->l2_write_ps, LIMIT_L2);
        }
        if (!waits) {
            line->owner = sm->stores++;
            line->leaves_at = done;
        }
    }
    pay_dram(sm, step, &sm->debts[request->site], done, 1);
    return done;
}

static double update_lines(Sm *sm, const Step *step, const WarpEvent *request, double now)
{
    Debt *debt = &sm->debts[request->site];
    double ps = request->turns * sm->card->atomic_sector_ps;
    double done = send(sm, step, now, request->turns, ps, LIMIT_ATOMICS);
    sm->l2_atomic_cycles += ps * sm->cycles_per_ps;
    pay_dram(sm, step, debt, done, 1);
    bool is_in_dram = debt->dram_waits >= 0.5;
    debt->dram_waits = is_in_dram ? 0 : debt->dram_waits;
    const SiteLoad *site = &sm->sites[request->site];
    double hot_ps = site->requests > 0 ? 1e12 * site->hot_seconds / site->requests : 0;
    charge(sm, &sm->hot_place, LIMIT_ATOMICS, step, done, hot_ps * sm->cycles_per_ps);
    uint64_t line = sm->trace->uses[request->first_use].line;
    return step->op->output_count ? sm->hot_place.free_at + latency_of(sm, line, is_in_dram) : done;
}

/* Only integers have atomics in shared memory. Others are a loop that tries until it succeeds. */
static Served update_shared(Sm *sm, const Step *step, const WarpEvent *request, double now)
{
    const CardProfile *card = sm->card;
    bool loops = type_is_float(step->op->form.type) || step->op->site->bytes == 8;
    double cycles =
        loops ? request->passes * card->swap_cycles + (request->turns - 1) * card->swap_retry_cycles
              : request->passes * card->wavefront_cycles;
    double start = charge(sm, &sm->l1, LIMIT_ATOMICS, step, now, cycles);
    sm->atomic_cycles += cycles;
    if (!loops)
        return (Served){start - QUEUE_CYCLES, start + cycles + card->shared_latency};
    double done = start + later(cycles, request->turns * card->swap_latency);
    return (Served){done, done};
}

static Served serve_in_l1(Sm *sm, const Step *step, const WarpEvent *request, double now)
{
    const CardProfile *card = sm->card;
    const SiteLoad *site = &sm->sites[request->site];
    Debt *debt = &sm->debts[request->site];
    if (site->requests > 0) {
        debt->dram_cycles += site->dram_seconds * 1e12 * sm->cycles_per_ps / site->requests;
        debt->dram_waits =
            fmin(debt->dram_waits, WARP_LANES) + site->waits_in[phase_of(sm)] / site->requests;
    }
    double cycles =
        later(card->l1_request_cycles, later(request->passes * card->wavefront_cycles,
                                             request->use_count * card->l1_line_cycles));
    double start = charge(sm, &sm->l1, LIMIT_L1, step, now, cycles);
    double passed = start + cycles - card->l1_request_cycles;
    const Site *code = step->op->site;
    return (Served){start - QUEUE_CYCLES, code->is_atomic  ? update_lines(sm, step, request, passed)
                                          : code->is_store ? store_lines(sm, step, request, passed)
                                                           : load_lines(sm, step, request, passed)};
}

Served sm_serve_request(Sm *sm, const Step *step, const WarpEvent *request, double now)
{
    const CardProfile *card = sm->card;
    bool is_constant = request->kind == ACCESS_CONSTANT_LOAD;
    sm->kind = request->kind;
    if (request->kind == ACCESS_SHARED_ATOMIC)
        return update_shared(sm, step, request, now);
    if (request->use_count)
        return serve_in_l1(sm, step, request, now);
    double each = is_constant ? card->constant_cycles : card->wavefront_cycles;
    double cycles = step->count * request->passes * each;
    double start = charge(sm, is_constant ? &sm->constant : &sm->l1,
                          is_constant ? LIMIT_CONSTANT : LIMIT_L1, step, now, cycles);
    double latency = is_constant ? card->constant_latency : card->shared_latency;
    return (Served){start - QUEUE_CYCLES, start + cycles - each + latency};
}

double sm_serve_spill(Sm *sm, const Step *step, bool is_store, double now)
{
    sm->kind = is_store ? ACCESS_LOCAL_STORE : ACCESS_LOCAL_LOAD;
    double start = charge(sm, &sm->l1, LIMIT_L1, step, now, sm->card->wavefront_cycles);
    *(is_store ? &sm->time.spill_store_sectors : &sm->time.spill_load_sectors) += LINE_SECTORS;
    if (is_store)
        send(sm, step, start, LINE_SECTORS, LINE_SECTORS * sm->card->l2_write_ps, LIMIT_L2);
    return start - QUEUE_CYCLES;
}

double sm_serve_shuffle(Sm *sm, const Step *step, double now)
{
    sm->kind = ACCESS_KIND_COUNT;
    return charge(sm, &sm->l1, LIMIT_L1, step, now,
                  sm->card->kinds[step->kind].cycles / SCHEDULERS);
}
