/* cache.h: the lines that a request touches, and a cache of such lines. L1 and L2 both use it. */
#ifndef MODEL_CACHE_H
#define MODEL_CACHE_H
#include "sim/lanes.h"

enum { LINE_SHIFT = 7, LINE_BYTES = 128, SECTOR_BYTES = 32, SECTOR_WORDS = 8, LINE_SECTORS = 4 };

typedef struct {
    uint64_t line;  /* the address over LINE_BYTES */
    uint32_t words; /* a bit for each of its 32 */
} LineUse;

/* Returns how many lines these lanes touch. */
unsigned lines_of_lanes(const uint64_t addresses[32], uint32_t lanes, unsigned bytes,
                        LineUse uses[32]);

/* All words of each sector that has one of these. */
INLINE uint32_t whole_sectors(uint32_t words)
{
    words |= words >> 4 & 0x0f0f0f0f;
    words |= words >> 2 & 0x03030303;
    return ((words | words >> 1) & 0x01010101) * 0xff;
}

INLINE unsigned sector_count(uint32_t words)
{
    return (whole_sectors(words) & 0x01010101) * 0x01010101 >> 24;
}

INLINE uint64_t line_hash(uint64_t line)
{
    line *= 0x9e3779b97f4a7c15U;
    return (line ^ line >> 32) * 0xd6e8feb86659fd93U;
}

typedef struct {
    uint64_t line, used_at;
    double leaves_at;      /* when its latest store goes on */
    double ready_at;       /* when its latest fetch arrives */
    uint32_t valid, dirty; /* words */
    uint32_t owner;        /* whatever its user needs to know of the latest fetch or store */
    uint32_t writer;
    bool is_scattered;
} CacheLine;

/* Each set evicts the line that was used longest ago. Release with free(cache.lines). */
typedef struct {
    CacheLine *lines;
    size_t sets, ways;
    uint64_t clock;
} Cache;

Cache cache_make(double line_count, size_t ways);
CacheLine *cache_find(const Cache *cache, uint64_t line); /* or NULL; this is no use of it */
/* Finds a line, or makes an empty one. `evicted` gets what stood there, or else no dirty words. */
CacheLine *cache_touch(Cache *cache, uint64_t line, CacheLine *evicted);

#endif
