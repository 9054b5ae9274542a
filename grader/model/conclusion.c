/* conclusion.c: scales the replays of L2 and of one SM up to the launch, and names its limit. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/launch_log.h"

/* A unit that is busy for less of the time than this is not what the launch waits for. */
#define BUSY_ENOUGH 0.7
/* Blocks are uneven if one has so many times the usual work. */
#define UNEVEN 1.5

typedef struct {
    uint64_t ops;
    size_t sm;
} BlockPlace;

/* Each block takes the place that is free first, so heavy ones can pile up on one SM. */
static double busiest_sm_ops(const LaunchLog *log)
{
    size_t sms = (size_t)log->sms, count = sms * (size_t)log->setting.resident_blocks;
    uint64_t *sm_ops = memory_zeroed(sms, sizeof *sm_ops), most = 0;
    BlockPlace *heap = memory_zeroed(count, sizeof *heap); /* the place with least work is first */
    for (size_t block = 0; block < log->blocks; block++) {
        BlockPlace place = {heap->ops + log->block_ops[block],
                            block < count ? block % sms : heap->sm};
        sm_ops[place.sm] += log->block_ops[block];
        most = sm_ops[place.sm] > most ? sm_ops[place.sm] : most;
        size_t at = 0;
        for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
            child += child + 1 < count && heap[child + 1].ops < heap[child].ops;
            if (heap[child].ops > place.ops)
                break;
            heap[at] = heap[child];
        }
        heap[at] = place;
    }
    free(heap);
    free(sm_ops);
    return (double)most;
}

/* How many times the replayed work the busiest SM has to do. */
static double scale_of_replay(const LaunchLog *log)
{
    double usual = (double)log->weighed_ops / (double)log->weighed_blocks;
    double heaviest = (double)log->heaviest_block_ops;
    double ops = log->block_ops && heaviest > UNEVEN * usual
                     ? busiest_sm_ops(log)
                     : fmax(usual * (double)log->sm_blocks, heaviest);
    return ops / (double)log->traced_ops;
}

/* Reads and writes in turn are slower than either alone, as a copy shows. */
static double dram_slowdown(const CardProfile *card, const L2Totals *totals)
{
    double alone = (1 / card->dram_read_gbs + 1 / card->dram_write_gbs) / 2;
    double mixed = 2 * fmin(totals->read_seconds, totals->write_seconds);
    double all = totals->read_seconds + totals->write_seconds;
    return all > 0 ? 1 + fmax(1 / card->dram_copy_gbs / alone - 1, 0) * mixed / all : 1;
}

static int lowest_first(const void *left, const void *right)
{
    const Span *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* Of sorted spans: how many bytes those of one kind cover. */
static double covered_bytes(const Span *spans, size_t count, bool of_stores)
{
    uint64_t bytes = 0, reached = 0;
    for (const Span *span = spans; span < spans + count; span++) {
        if (span->is_store != of_stores || span->end <= reached)
            continue;
        bytes += span->end - (span->start > reached ? span->start : reached);
        reached = span->end;
    }
    return (double)bytes;
}

/* Scaling a few blocks up counts what they share with the others again and again. But a launch
 * needs no more bytes than its addresses span, and if those fit in L2, DRAM gives each only once.
 */
static void bound_by_spans(const LaunchLog *log, L2Totals *l2)
{
    uint32_t count = log->code->kernel->site_count;
    qsort(log->spans, count, sizeof *log->spans, lowest_first);
    double read = covered_bytes(log->spans, count, false), fetched = 0;
    double all = read + covered_bytes(log->spans, count, true);
    bool is_all_global = true;
    for (const SiteLoad *site = log->sites; site < log->sites + count; site++) {
        is_all_global &= site->requests == 0 || site->kind <= ACCESS_GLOBAL_ATOMIC;
        fetched += site->kind == ACCESS_GLOBAL_LOAD ? site->dram_read_bytes : 0;
    }
    if (!is_all_global)
        return;
    l2->useful_bytes = fmin(l2->useful_bytes, all + (l2->hot.turns > 0 ? read : 0));
    if (all > log->code->card->l2_mb * (1 << 20) || fetched <= read)
        return;
    for (SiteLoad *site = log->sites; site < log->sites + count; site++) {
        if (site->kind != ACCESS_GLOBAL_LOAD)
            continue;
        l2->read_seconds = fmax(l2->read_seconds - site->dram_seconds * (1 - read / fetched), 0);
        site->dram_seconds *= read / fetched;
        site->dram_read_bytes *= read / fetched;
    }
}

static uint64_t whole(double count)
{
    return (uint64_t)fmin(count + 0.5, 1e19);
}

/* The blocks that were not replayed would have found L1 as the last half of the replayed did. */
static double share_passed_on(const SiteLoad *site, double scale)
{
    double sectors = site->replayed_sectors[0] + site->replayed_sectors[1];
    double passed = site->replayed_l2_sectors[0] + site->replayed_l2_sectors[1];
    if (site->replayed_sectors[1] == 0 || scale <= 1)
        return sectors > 0 ? passed / sectors : 1;
    return (passed / sectors +
            (scale - 1) * site->replayed_l2_sectors[1] / site->replayed_sectors[1]) /
           scale;
}

static void add_site(const SiteLoad *site, double scale, Estimate *estimate)
{
    CacheCounts *counts = &site->op->traffic->access[site->kind].caches;
    if (site->kind == ACCESS_SHARED_ATOMIC && site->followed_requests > 0)
        counts->turns = whole((double)site->op->traffic->access[site->kind].requests * site->turns /
                              site->followed_requests);
    if (site->requests == 0)
        return;
    uint64_t l2_sectors = whole(site->sectors * share_passed_on(site, scale));
    counts->l2_sectors += l2_sectors;
    counts->dram_read_bytes += whole(site->dram_read_bytes);
    counts->dram_write_bytes += whole(site->dram_write_bytes);
    counts->turns += whole(site->turns);
    counts->sector_words += whole(site->sector_words);
    counts->used_words += whole(site->used_words);
    estimate->requests += whole(site->requests);
    estimate->dram_read_bytes += whole(site->dram_read_bytes);
    estimate->dram_write_bytes += whole(site->dram_write_bytes);
    if (site->op->site->is_store) {
        estimate->l2_write_sectors += l2_sectors;
    } else {
        estimate->l2_read_sectors += l2_sectors;
        estimate->load_sectors += whole(site->sectors);
    }
}

static Limit largest_limit(const Estimate *estimate, Limit except)
{
    Limit largest = except == LIMIT_DRAM ? LIMIT_L2 : LIMIT_DRAM;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (limit != except && estimate->limit_seconds[limit] > estimate->limit_seconds[largest])
            largest = limit;
    return largest;
}

static void name_limit(double working_seconds, Estimate *estimate)
{
    double *seconds = estimate->limit_seconds;
    Limit limit = largest_limit(estimate, LIMIT_LATENCY);
    /* Nearly every instruction that is issued is then arithmetic. */
    if (limit == LIMIT_ISSUE && seconds[LIMIT_ARITHMETIC] >= BUSY_ENOUGH * seconds[LIMIT_ISSUE])
        limit = LIMIT_ARITHMETIC;
    if (seconds[limit] < BUSY_ENOUGH * working_seconds && limit != LIMIT_BLOCKS)
        limit = LIMIT_LATENCY;
    if (limit == LIMIT_BLOCKS && seconds[limit] < 0.9 * working_seconds)
        limit = LIMIT_LATENCY;
    seconds[LIMIT_LATENCY] = limit == LIMIT_LATENCY ? working_seconds : 0;
    estimate->limit = limit;
    estimate->next_limit = largest_limit(estimate, limit);
}

static void name_line(const LaunchLog *log, const SmTime *time, Estimate *estimate)
{
    const LineTable *lines = &log->code->kernel->lines;
    double most = 0;
    estimate->access = ACCESS_KIND_COUNT;
    for (size_t i = 0; i < lines->count; i++) {
        const LineCost *cost = &time->lines[i];
        if (!lines->items[i].line || cost->cycles[estimate->limit] <= most)
            continue;
        most = cost->cycles[estimate->limit];
        estimate->line = lines->items[i].line;
        estimate->access = cost->access[estimate->limit]
                               ? (AccessKind)(cost->access[estimate->limit] - 1)
                               : ACCESS_KIND_COUNT;
    }
}

static void describe_launch(const LaunchLog *log, Estimate *estimate)
{
    const SmSetting *setting = &log->setting;
    estimate->blocks = (double)log->blocks;
    estimate->threads = log->threads;
    estimate->warps_per_sm =
        setting->block_warps * (int)fmin(setting->resident_blocks, (double)log->sm_blocks);
    estimate->most_warps_per_sm = log->code->card->architecture->threads_per_sm / WARP_LANES;
    estimate->busy_sms = setting->busy_sms;
    estimate->sms = log->sms;
    estimate->spills = log->code->resources->spill_store_bytes > 0;
}

void launch_log_conclude(LaunchLog *log, Estimate *estimate)
{
    const CardProfile *card = log->code->card;
    uint32_t site_count = log->code->kernel->site_count;
    L2Sample sample = {(double)log->blocks, (double)log->blocks / (double)log->logged_blocks,
                       log->logged_density};
    L2Totals l2 = l2_replay(&log->l2, card, sample, log->sites, site_count);
    if (log->spans)
        bound_by_spans(log, &l2);
    double slowdown = dram_slowdown(card, &l2), dram_seconds = l2.read_seconds + l2.write_seconds;
    for (SiteLoad *site = log->sites; site < log->sites + site_count; site++) {
        site->requests *= sample.weight;
        site->sectors *= sample.weight;
        site->turns *= site->kind == ACCESS_GLOBAL_ATOMIC ? sample.weight : 1;
        site->dram_seconds *= slowdown;
    }
    if (l2.hot.seconds > 0)
        log->sites[l2.hot.site].hot_seconds = l2.hot.seconds;
    /* While the SM with most blocks works on its last one, others are idle. */
    log->setting.sharers = (double)log->blocks / (double)log->sm_blocks;
    log->setting.write_share = dram_seconds > 0 ? l2.write_seconds / dram_seconds : 0;
    log->setting.traced_ops = (double)log->traced_ops;
    SmTime time = sm_replay(log->code, &log->trace, &log->setting, log->sites);

    double scale = scale_of_replay(log), per_cycle = scale / card->clock_mhz / 1e6;
    double *seconds = estimate->limit_seconds;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        seconds[limit] = time.busy[limit] * per_cycle * log->setting.sharers / log->sms;
    seconds[LIMIT_DRAM] = dram_seconds * slowdown;
    seconds[LIMIT_ATOMICS] = fmax(seconds[LIMIT_ATOMICS], l2.hot.seconds);
    seconds[LIMIT_BLOCKS] =
        (double)log->blocks / log->sms * card->block_start_cycles / card->clock_mhz / 1e6;
    double working = fmax(time.cycles * per_cycle, fmax(seconds[LIMIT_DRAM], l2.hot.seconds));
    estimate->launch_seconds = (card->launch_us + card->cold_start_us) / 1e6;
    estimate->seconds = estimate->launch_seconds + working;
    name_limit(working, estimate);
    name_line(log, &time, estimate);
    describe_launch(log, estimate);

    for (const SiteLoad *site = log->sites; site < log->sites + site_count; site++)
        if (site->op)
            add_site(site, scale, estimate);
    estimate->load_sectors += whole(time.spill_load_sectors * scale * log->setting.sharers);
    estimate->l2_write_sectors += whole(time.spill_store_sectors * scale * log->setting.sharers);
    estimate->requests += whole((time.spill_load_sectors + time.spill_store_sectors) /
                                LINE_SECTORS * scale * log->setting.sharers);
    estimate->atomic_turns = whole(l2.hot.turns);
    estimate->useful_bytes = whole(l2.useful_bytes);
    estimate->copy_seconds = profile_copy_seconds(card, l2.useful_bytes);
    free(time.lines);
}
