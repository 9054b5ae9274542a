/* l2.h: what L2 and DRAM make of all the blocks' accesses.
 *
 * The simulator runs one block after another, but a card runs a thousand at once. So each access is
 * logged with the time at which a card would make it, and the log is replayed in that order. Time
 * is counted in blocks started. With 1,000 blocks resident, block 5,000 starts at time 4,000, and
 * an access half way through it happens at 4,500.
 *
 * A long launch logs only the lines whose hash is low, one in 64 for instance, and replays them
 * through a cache that is 64 times smaller. Each line then meets the same rivals as before. */
#ifndef MODEL_L2_H
#define MODEL_L2_H
#include "model/cache.h"
#include "model/profile.h"
#include "sim/listener.h"

enum { PHASES = 8 }; /* equal parts of a launch's time */

/* What one load, store or atomic of the code does in the whole launch. */
typedef struct {
    const Op *op;
    AccessKind kind;
    double requests, sectors, turns;
    double dram_read_bytes, dram_write_bytes, dram_seconds;
    /* The lines for which it would wait for DRAM, whichever block asked first, if the whole launch
     * were like this phase of it. While the log is replayed, just those of the phase. */
    double waits_in[PHASES], reads_in[PHASES];
    double sector_words, used_words; /* see CacheCounts */
    double hot_seconds; /* if it makes the atomics at the busiest place: the time that they take */
    /* On the SM that is replayed: in the first half of its work, and in the second. */
    double replayed_sectors[2], replayed_l2_sectors[2];
    double followed_requests; /* of a shared atomic, whose `turns` are those of that SM too */
} SiteLoad;

typedef struct {
    uint64_t line;
    double time; /* until its block ends: the ops that its warp had run */
    uint32_t words, site, block;
    uint8_t waiters; /* the requests that come for its sectors at the same time */
    bool reads, writes, is_scattered;
} L2Access;

enum { RECENT_ACCESSES = 1024, HOT_PIECES = 256, PIECE_SECTORS = 16 };

/* Atomics on 512 aligned bytes go through one unit, and take turns there. */
typedef struct {
    uint64_t piece;
    double turns, float_turns[PIECE_SECTORS];
    uint32_t site;
} HotPiece;

typedef struct {
    double turns, seconds;
    uint32_t site;
} HotSpot;

/* Start from {0}. */
typedef struct {
    L2Access *accesses;
    size_t count, capacity, block_first; /* the first access of the running block */
    unsigned halvings;                   /* one line in 2 to this power is logged */
    uint64_t requests;
    uint32_t block;
    uint32_t recent[RECENT_ACCESSES]; /* indexes, to merge a block's repeated accesses */
    HotPiece *hot;                    /* of the running wave; NULL until there is an atomic */
    HotSpot hottest;                  /* summed over the waves before */
} L2Log;

/* The log ignores other lines, so a caller need not work out what is done to them. */
INLINE bool l2_logs_line(const L2Log *log, uint32_t low_line)
{
    return low_line * 0x9e3779b1U + 0x7f4a7c15U <= UINT32_MAX >> log->halvings;
}

void l2_note(L2Log *log, const SimRequest *request, const LineUse *uses, unsigned count,
             bool is_scattered);
/* Returns the request's turns: for each sector, the most lanes at one of its addresses. */
unsigned l2_note_atomic(L2Log *log, const SimRequest *request, const uint64_t addresses[32],
                        uint32_t lanes, bool is_logged);
void l2_end_block(L2Log *log, double start, double duration, uint64_t longest_warp_ops);
/* The busiest place may move, so it is found anew for each set of blocks that run together. */
void l2_end_wave(L2Log *log, const CardProfile *card);
void l2_free(L2Log *log);

/* How the logged blocks stand for the whole launch. */
typedef struct {
    double blocks;
    double weight;  /* the launch's blocks for each logged one */
    double density; /* the share of the blocks running beside a logged one that are logged too */
} L2Sample;

typedef struct {
    double useful_bytes;
    double read_seconds, write_seconds; /* DRAM's */
    HotSpot hot;                        /* the atomics at the busiest place */
} L2Totals;

/* Adds DRAM's traffic to the sites. It uses the log up. */
L2Totals l2_replay(L2Log *log, const CardProfile *card, L2Sample sample, SiteLoad *sites,
                   size_t site_count);

#endif
