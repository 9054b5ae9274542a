/* l2_replay.c: replays the log through L2, and charges DRAM's work to the accesses that cause it.
 */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/l2.h"

enum {
    NEARBY_BLOCKS = 4, /* two accesses within this time wait for the same fetch */
    WAYS = 16,
};

/* The words of one line that were read and written: by any block, and by the latest. */
typedef struct {
    uint64_t line;
    uint32_t words[2], block_words[2];
    uint32_t block_plus_one;
} Footprint;

static Footprint *footprint_of(Footprint *table, size_t size, const L2Access *access)
{
    size_t slot = (line_hash(access->line) >> 32) * size >> 32;
    while (table[slot].block_plus_one && table[slot].line != access->line)
        slot = slot + 1 < size ? slot + 1 : 0;
    Footprint *print = &table[slot];
    if (print->block_plus_one != access->block + 1)
        *print =
            (Footprint){access->line, {print->words[0], print->words[1]}, {0}, access->block + 1};
    return print;
}

/* Finds how much of each sector its block uses. Returns the launch's distinct words. */
static double survey_words(L2Log *log, SiteLoad *sites, size_t *line_count)
{
    size_t size = 2 * log->count + 1;
    Footprint *table = memory_zeroed(size, sizeof *table);
    double words = 0;
    for (size_t first = 0, end = 0; first < log->count; first = end) {
        for (; end < log->count && log->accesses[end].block == log->accesses[first].block; end++) {
            const L2Access *access = &log->accesses[end];
            Footprint *print = footprint_of(table, size, access);
            *line_count += !(print->words[0] | print->words[1]);
            if (sites[access->site].kind <= ACCESS_GLOBAL_ATOMIC)
                words += lane_count(access->words & ~print->words[access->writes]);
            print->words[access->writes] |= access->words;
            print->block_words[access->writes] |= access->words;
        }
        for (L2Access *access = &log->accesses[first]; access < &log->accesses[end]; access++) {
            uint32_t used = footprint_of(table, size, access)->block_words[access->writes];
            sites[access->site].sector_words += lane_count(whole_sectors(access->words));
            sites[access->site].used_words += lane_count(whole_sectors(access->words) & used);
            access->is_scattered &= !(used >> 16 && used << 16);
        }
    }
    free(table);
    return words;
}

typedef struct {
    const CardProfile *card;
    SiteLoad *sites;
    L2Totals totals;
    double weight; /* the real lines that each logged one stands for */
    double duration;
} Replay;

/* Opening a row of DRAM for a few bytes costs more than moving them. */
static double dram_seconds(double bytes, double gbs, double least_ps)
{
    return fmax(bytes / gbs / 1e9, least_ps / 1e12);
}

static void read_dram(Replay *replay, uint32_t site, double bytes, double least_ps, double share)
{
    double seconds = dram_seconds(bytes, replay->card->dram_read_gbs, least_ps);
    replay->sites[site].dram_read_bytes += share * replay->weight * bytes;
    replay->sites[site].dram_seconds += share * replay->weight * seconds;
    replay->totals.read_seconds += share * replay->weight * seconds;
}

/* DRAM takes whole sectors, so one that was only partly written has to be read first. */
static void write_back(Replay *replay, const CacheLine *line, double share)
{
    const CardProfile *card = replay->card;
    unsigned partial = sector_count(whole_sectors(line->dirty) & ~line->valid);
    if (partial)
        read_dram(replay, line->writer, partial * SECTOR_BYTES,
                  line->is_scattered ? card->dram_scattered_read_ps : card->dram_strided_read_ps,
                  share);
    double bytes = sector_count(line->dirty) * SECTOR_BYTES;
    double seconds = dram_seconds(bytes, card->dram_write_gbs,
                                  line->is_scattered ? card->dram_scattered_write_ps
                                                     : card->dram_strided_write_ps);
    replay->sites[line->writer].dram_write_bytes += share * replay->weight * bytes;
    replay->sites[line->writer].dram_seconds += share * replay->weight * seconds;
    replay->totals.write_seconds += share * replay->weight * seconds;
}

static void fetch(Replay *replay, CacheLine *line, const L2Access *access)
{
    uint32_t missing = access->words & ~line->valid;
    uint32_t halves = (missing << 16 ? 0xffffU : 0) | (missing >> 16 ? 0xffff0000U : 0);
    bool is_on_its_way =
        line->owner && line->owner != access->block + 1 && access->time < line->ready_at;
    int phase = (int)fmin(PHASES * access->time / replay->duration, PHASES - 1);
    replay->sites[access->site].reads_in[phase] += replay->weight;
    replay->sites[access->site].waits_in[phase] +=
        missing || is_on_its_way ? replay->weight * access->waiters : 0;
    if (!missing)
        return;
    read_dram(replay, access->site, lane_count(halves) * 4,
              access->is_scattered ? replay->card->dram_scattered_read_ps : 0, 1);
    line->valid |= halves;
    line->ready_at = access->time + NEARBY_BLOCKS;
    line->owner = access->block + 1;
}

static int earliest_first(const void *left, const void *right)
{
    const L2Access *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    return a->site != b->site ? (a->site < b->site ? -1 : 1)
                              : (a->line > b->line) - (a->line < b->line);
}

static double lines_in(double megabytes)
{
    return megabytes * (1 << 20) / LINE_BYTES;
}

static bool is_partial(const CacheLine *line)
{
    return whole_sectors(line->dirty) & ~line->valid;
}

/* What L2 can keep at the end stays there, and costs this launch nothing. It keeps fewer lines that
 * were written than it has room for, and fewer still of those with partly written sectors. */
static void write_back_the_rest(Replay *replay, const Cache *cache)
{
    const CardProfile *card = replay->card;
    const CacheLine *end = cache->lines + cache->sets * cache->ways;
    double all = 0, dirty = 0, partial = 0;
    for (const CacheLine *line = cache->lines; line < end; line++) {
        all += line->used_at ? replay->weight : 0;
        dirty += line->dirty ? replay->weight : 0;
        partial += is_partial(line) ? replay->weight : 0;
    }
    double kept =
        fmin(1, fmin(lines_in(card->l2_mb) / (all + 1), lines_in(card->l2_dirty_mb) / (dirty + 1)));
    double partial_kept = fmin(kept, lines_in(card->l2_partial_mb) / (partial + 1));
    for (const CacheLine *line = cache->lines; line < end; line++)
        if (line->dirty)
            write_back(replay, line, 1 - (is_partial(line) ? partial_kept : kept));
}

static void spread_waits(SiteLoad *site)
{
    double reads = 0, waits = 0;
    for (int phase = 0; phase < PHASES; phase++) {
        reads += site->reads_in[phase];
        waits += site->waits_in[phase];
    }
    for (int phase = 0; phase < PHASES; phase++)
        site->waits_in[phase] = site->reads_in[phase] > 0
                                    ? site->waits_in[phase] * reads / site->reads_in[phase]
                                    : waits;
}

/* Only some of L2's lines may have partly written sectors. For one more, the oldest is made whole.
 */
static void note_partial(Replay *replay, const Cache *cache, Cache *partials, uint64_t line)
{
    CacheLine evicted;
    cache_touch(partials, line, &evicted)->dirty = 1;
    CacheLine *oldest = evicted.dirty ? cache_find(cache, evicted.line) : NULL;
    if (!oldest || !is_partial(oldest))
        return;
    write_back(replay, oldest, 1);
    oldest->valid |= whole_sectors(oldest->dirty);
    oldest->dirty = 0;
}

static void replay_accesses(Replay *replay, L2Log *log, size_t line_count, double density)
{
    double share = ldexp(density, -(int)log->halvings), enough = 4.0 * (double)line_count;
    Cache cache = cache_make(fmin(lines_in(replay->card->l2_mb) * share, enough), WAYS);
    Cache partials = cache_make(fmin(lines_in(replay->card->l2_partial_mb) * share, enough), WAYS);
    qsort(log->accesses, log->count, sizeof *log->accesses, earliest_first);
    for (const L2Access *access = log->accesses; access < log->accesses + log->count; access++) {
        CacheLine evicted, *line = cache_touch(&cache, access->line, &evicted);
        if (evicted.dirty)
            write_back(replay, &evicted, 1);
        if (access->reads)
            fetch(replay, line, access);
        if (!access->writes)
            continue;
        line->valid |= access->words;
        line->dirty |= access->words;
        line->writer = access->site;
        line->is_scattered = access->is_scattered;
        if (is_partial(line))
            note_partial(replay, &cache, &partials, access->line);
    }
    write_back_the_rest(replay, &cache);
    free(partials.lines);
    free(cache.lines);
}

L2Totals l2_replay(L2Log *log, const CardProfile *card, L2Sample sample, SiteLoad *sites,
                   size_t site_count)
{
    Replay replay = {card, sites, .weight = ldexp(sample.weight, (int)log->halvings),
                     .duration = sample.blocks};
    size_t line_count = 0;
    if (log->count) {
        replay.totals.useful_bytes = 4 * replay.weight * survey_words(log, sites, &line_count);
        replay_accesses(&replay, log, line_count, sample.density);
    }
    for (size_t i = 0; i < site_count; i++)
        spread_waits(&sites[i]);
    l2_end_wave(log, card);
    replay.totals.hot = (HotSpot){sample.weight * log->hottest.turns,
                                  sample.weight * log->hottest.seconds, log->hottest.site};
    return replay.totals;
}
