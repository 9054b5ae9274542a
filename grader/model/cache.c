#include "model/cache.h"

#include "base/memory.h"

unsigned lines_of_lanes(const uint64_t addresses[32], uint32_t lanes, unsigned bytes,
                        LineUse uses[32])
{
    uint8_t places[64] = {0}; /* a hash table of 1 + an index into `uses` */
    uint32_t lane_words = (1U << (bytes + 3) / 4) - 1;
    unsigned count = 0;
    while (lanes) {
        uint64_t line = addresses[first_lane(lanes)] >> LINE_SHIFT;
        uint32_t words = 0;
        for (; lanes && addresses[first_lane(lanes)] >> LINE_SHIFT == line; lanes &= lanes - 1)
            words |= lane_words << addresses[first_lane(lanes)] % LINE_BYTES / 4;
        uint64_t slot = line * 0x9e3779b97f4a7c15U >> 58;
        while (places[slot] && uses[places[slot] - 1].line != line)
            slot = (slot + 1) % COUNT_OF(places);
        if (!places[slot]) {
            uses[count++] = (LineUse){line, 0};
            places[slot] = (uint8_t)count;
        }
        uses[places[slot] - 1].words |= words;
    }
    return count;
}

/* The fraction of the square root of 2. It spreads an array evenly over the sets, as a card does.
 */
#define EVEN_SPREAD 0x6a09e667f3bcc909U

Cache cache_make(double line_count, size_t ways)
{
    size_t sets = (size_t)(line_count / (double)ways + 0.5);
    sets += sets == 0;
    return (Cache){memory_zeroed(sets * ways, sizeof(CacheLine)), sets, ways, 0};
}

static CacheLine *set_of(const Cache *cache, uint64_t line)
{
    return &cache->lines[((line * EVEN_SPREAD >> 32) * cache->sets >> 32) * cache->ways];
}

CacheLine *cache_find(const Cache *cache, uint64_t line)
{
    for (CacheLine *way = set_of(cache, line), *end = way + cache->ways; way < end; way++)
        if (way->line == line && way->used_at)
            return way;
    return NULL;
}

CacheLine *cache_touch(Cache *cache, uint64_t line, CacheLine *evicted)
{
    CacheLine *set = set_of(cache, line), *oldest = set;
    evicted->dirty = 0;
    for (CacheLine *way = set; way < set + cache->ways; way++) {
        if (way->line == line && way->used_at) {
            way->used_at = ++cache->clock;
            return way;
        }
        oldest = way->used_at < oldest->used_at ? way : oldest;
    }
    *evicted = *oldest;
    *oldest = (CacheLine){.line = line, .used_at = ++cache->clock};
    return oldest;
}
