/* l2_log.c: logs a sample of the lines that blocks touch, and the places where atomics meet. */
#include "model/l2.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    LEAST_ACCESSES = 1024, /* the log may hold so many, and one more for every REQUESTS_EACH */
    REQUESTS_EACH = 32,
    MOST_ACCESSES = 1 << 20,
    MOST_HALVINGS = 16,
    NEARBY_OPS = 1024, /* a block's accesses within so many ops count as one */
    SAME_TIME_OPS = 4,
};

static void thin_out(L2Log *log)
{
    size_t kept = 0, block_first = 0;
    log->halvings++;
    for (size_t i = 0; i < log->count; i++) {
        if (l2_logs_line(log, (uint32_t)log->accesses[i].line)) {
            block_first += i < log->block_first;
            log->accesses[kept++] = log->accesses[i];
        }
    }
    log->count = kept;
    log->block_first = block_first;
}

static void note_line(L2Log *log, L2Access access)
{
    uint32_t *recent = &log->recent[line_hash(access.line + ((uint64_t)access.site << 48)) >> 54];
    L2Access *earlier =
        *recent >= log->block_first && *recent < log->count ? &log->accesses[*recent] : NULL;
    if (earlier && earlier->line == access.line && earlier->site == access.site &&
        fabs(earlier->time - access.time) < NEARBY_OPS) {
        earlier->waiters += access.words & ~whole_sectors(earlier->words) &&
                            fabs(earlier->time - access.time) < SAME_TIME_OPS;
        earlier->words |= access.words;
        return;
    }
    if (log->count == log->capacity) {
        log->capacity = 2 * log->capacity + 64;
        log->accesses = memory_resize(log->accesses, log->capacity, sizeof access);
    }
    *recent = (uint32_t)log->count;
    log->accesses[log->count++] = access;
    if (log->count > MOST_ACCESSES || log->count > LEAST_ACCESSES + log->requests / REQUESTS_EACH) {
        if (log->halvings < MOST_HALVINGS)
            thin_out(log);
        else
            log->count--;
    }
}

void l2_note(L2Log *log, const SimRequest *request, const LineUse *uses, unsigned count,
             bool is_scattered)
{
    const Site *site = request->op->site;
    for (const LineUse *use = uses; use < uses + count; use++)
        if (l2_logs_line(log, (uint32_t)use->line))
            note_line(log,
                      (L2Access){use->line, (double)request->warp_ops, use->words, site->number,
                                 log->block, 1, !site->is_store || site->is_atomic, site->is_store,
                                 is_scattered});
}

/* A piece that has the table's slot keeps it while it has had more turns than all newcomers. */
static void add_turns(L2Log *log, const Op *op, uint64_t sector, unsigned turns)
{
    uint64_t piece = sector / PIECE_SECTORS;
    HotPiece *hot = &log->hot[line_hash(piece) >> 56];
    if (hot->piece != piece) {
        hot->turns -= 0.25;
        if (hot->turns > 0)
            return;
        *hot = (HotPiece){.piece = piece};
    }
    hot->turns += turns;
    hot->float_turns[sector % PIECE_SECTORS] += type_is_float(op->form.type) ? turns : 0;
    hot->site = op->site->number;
}

unsigned l2_note_atomic(L2Log *log, const SimRequest *request, const uint64_t addresses[32],
                        uint32_t lanes, bool is_logged)
{
    struct {
        uint64_t sector;
        uint8_t lanes_at[SECTOR_WORDS], turns;
    } found[WARP_LANES];
    uint8_t places[64] = {0};
    unsigned count = 0, turns = 0;
    if (!log->hot)
        log->hot = memory_zeroed(HOT_PIECES, sizeof *log->hot);
    FOR_EACH_BIT (lane, lanes) {
        uint64_t sector = addresses[lane] / SECTOR_BYTES, slot = line_hash(sector) >> 58;
        while (places[slot] && found[places[slot] - 1].sector != sector)
            slot = (slot + 1) % COUNT_OF(places);
        if (!places[slot]) {
            memset(&found[count], 0, sizeof *found);
            found[count++].sector = sector;
            places[slot] = (uint8_t)count;
        }
        unsigned at = places[slot] - 1U;
        uint8_t here = ++found[at].lanes_at[addresses[lane] / 4 % SECTOR_WORDS];
        found[at].turns = here > found[at].turns ? here : found[at].turns;
    }
    for (unsigned i = 0; i < count; i++) {
        if (is_logged)
            add_turns(log, request->op, found[i].sector, found[i].turns);
        turns += found[i].turns;
    }
    return turns;
}

void l2_end_block(L2Log *log, double start, double duration, uint64_t longest_warp_ops)
{
    for (; log->block_first < log->count; log->block_first++) {
        L2Access *access = &log->accesses[log->block_first];
        access->time = start + duration * access->time / (double)longest_warp_ops;
    }
    log->block++;
}

void l2_end_wave(L2Log *log, const CardProfile *card)
{
    HotSpot hottest = {0};
    for (size_t i = 0; log->hot && i < HOT_PIECES; i++) {
        const HotPiece *hot = &log->hot[i];
        double nanoseconds = hot->turns * card->atomic_turn_ns;
        for (int sector = 0; sector < PIECE_SECTORS; sector++)
            nanoseconds = fmax(nanoseconds, hot->float_turns[sector] * card->float_atomic_turn_ns);
        if (nanoseconds / 1e9 > hottest.seconds)
            hottest = (HotSpot){hot->turns, nanoseconds / 1e9, hot->site};
        log->hot[i] = (HotPiece){0};
    }
    if (hottest.seconds > 0)
        log->hottest = (HotSpot){log->hottest.turns + hottest.turns,
                                 log->hottest.seconds + hottest.seconds, hottest.site};
}

void l2_free(L2Log *log)
{
    free(log->accesses);
    free(log->hot);
    *log = (L2Log){0};
}
