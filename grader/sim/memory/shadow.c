#include "sim/memory/shadow.h"

#include "sim/memory/junk.h"
#include "sim/memory/places.h"
#include "sim/run/recorder.h"

static Phrase place_of(const Visit *visit, uint32_t offset)
{
    if (!visit->allocation)
        return place_in_shared(visit->sim, offset);
    return place_in_allocation(visit->sim, visit->allocation,
                               (int64_t)(visit->page_start + offset));
}

static const char *verb_of(Stamp stamp)
{
    if (stamp_is_atomic(stamp))
        return stamp_writes(stamp) ? "atomically wrote" : "atomically read";
    return stamp_writes(stamp) ? "wrote" : "read";
}

static Phrase name_of_maker(const Sim *sim, Stamp stamp)
{
    if (order_is_anonymous(&sim->order, stamp))
        return phrase("a thread of another block");
    return phrase("%s of block %s", name_of_thread(sim, stamp_thread(stamp)).text,
                  name_of_block(sim, order_block_of(&sim->order, stamp)->index).text);
}

/* In a loop, the barrier between a write and a read leaves the next round's write unordered. */
static bool is_next_rounds(const Sim *sim, int write_line, int read_line)
{
    const Routine *routine = sim->frame->routine;
    for (const Block *block = routine->blocks; block < routine->blocks + routine->block_count;
         block++)
        if (block->last && block->runs && block->loops_rank > block->rank &&
            (block->last->form.mnemonic == DO_bar || block->last->form.mnemonic == DO_barrier) &&
            write_line < block->last->line && block->last->line < read_line)
            return true;
    return false;
}

static const char *reason_for_race(const Sim *sim, Stamp earlier, Stamp later)
{
    Stamp write = stamp_writes(later) ? later : earlier,
          read = stamp_writes(later) ? earlier : later;
    if (earlier & STAMP_PENDING)
        return "that is an asynchronous copy, and nothing has waited for it yet";
    if (earlier < sim->order.block_start)
        return "nothing orders the blocks of a launch";
    if (stamp_thread(earlier) / WARP_LANES == stamp_thread(later) / WARP_LANES &&
        !is_next_rounds(sim, stamp_line(write), stamp_line(read)))
        return "they share a warp, but no barrier or __syncwarp() lies between them";
    if (!stamp_writes(read) && is_next_rounds(sim, stamp_line(write), stamp_line(read)))
        return "that write is the loop's next round's, and no barrier holds it back until the "
               "reads of this round are done";
    return "no barrier lies between them";
}

/* The line of the read, or the later line of two writes, is the same whichever runs first. */
static void report_race(const Visit *visit, Stamp earlier, Stamp later, uint32_t offset)
{
    Sim *sim = visit->sim;
    bool blames_earlier = stamp_writes(later) && !(earlier & STAMP_PENDING) &&
                          (!stamp_writes(earlier) || stamp_line(earlier) > stamp_line(later));
    Stamp blamed = blames_earlier ? earlier : later, other = blames_earlier ? later : earlier;
    FindingId id = visit->allocation ? FINDING_RACE_GLOBAL : FINDING_RACE_SHARED;
    /* Between two collectives, cooperative groups count on a shuffle to keep a warp together. */
    bool is_librarys = visit->op->is_groups_own && earlier >= sim->order.block_start &&
                       stamp_thread(earlier ^ later) < WARP_LANES;
    if (is_librarys || sim_repeats(sim, id, stamp_line(blamed)))
        return;
    sim_report(sim, id, stamp_line(blamed), "%s %s %s on %s, and %s %s it on %s; %s",
               name_of_maker(sim, blamed).text, verb_of(blamed), place_of(visit, offset).text,
               position_words(stamp_line(blamed)).text, name_of_maker(sim, other).text,
               verb_of(other), position_words(stamp_line(other)).text,
               reason_for_race(sim, earlier, later));
    if (sim->is_recording && !order_is_anonymous(&sim->order, earlier))
        recorder_note_race(sim, id, stamp_line(blamed), (Stamp[]){earlier, later},
                           (visit->allocation ? visit->allocation->address : 0) +
                               visit->page_start + offset);
    if (earlier & STAMP_PENDING)
        sim_hint(sim, id, stamp_line(blamed),
                 "A barrier does not wait for a copy. Which call does, and for which group?");
}

/* Each volatile access is whole, but another thread can come between the load and the store. */
static void check_update(const Visit *visit, unsigned lane, uint32_t offset)
{
    Sim *sim = visit->sim;
    Stamp other = page_writer(visit->sim, visit->page, offset);
    if (other < visit->recent || sim->block.has_waited ||
        (other >= visit->block_start && order_holds(&sim->order, other, visit->stamp + lane)))
        return;
    FindingId id = visit->allocation ? FINDING_RACE_GLOBAL : FINDING_RACE_SHARED;
    REPORT(sim, id, sim_line(sim),
           "%s read %s and wrote it back changed, and %s wrote it on %s; if that comes "
           "between the two, its update is lost",
           name_of_lane(sim, lane).text, place_of(visit, offset).text,
           name_of_maker(sim, other).text, position_words(stamp_line(other)).text);
    sim_hint(sim, id, sim_line(sim),
             "volatile does not make a load and a store one step. What does?");
}

INLINE bool is_plain_write(Stamp stamp)
{
    return stamp_writes(stamp) && !stamp_is_atomic(stamp);
}

INLINE bool races(const Visit *visit, Stamp earlier, Stamp later, bool keeps_value)
{
    return earlier >= visit->recent && (stamp_writes(earlier) || stamp_writes(later)) &&
           !(stamp_is_atomic(earlier) && stamp_is_atomic(later)) &&
           !(keeps_value && is_plain_write(earlier) && is_plain_write(later)) &&
           !order_holds(&visit->sim->order, earlier, later);
}

INLINE void check_cell(const Visit *visit, Cells *cells, uint32_t cell, Stamp stamp,
                       bool keeps_value)
{
    unsigned planes = cells->others_added_at >= visit->recent ? PLANE_COUNT : 1;
    for (unsigned plane = 0; plane < PLANE_COUNT && plane < planes; plane++) {
        Stamp earlier = *cells_stamp(visit->page, cells, plane, cell);
        if (races(visit, earlier, stamp, keeps_value)) {
            report_race(visit, earlier, stamp, cell << visit->page->shift);
            return;
        }
    }
}

/* How much an earlier access adds to what `stamp` says: more, the further off its thread is. */
INLINE int worth_beside(const Order *order, Stamp recent, Stamp earlier, Stamp stamp)
{
    if (earlier < order->last_barrier)
        return earlier >= recent && earlier < order->block_start ? 3 : 0;
    unsigned difference = stamp_thread(earlier ^ stamp);
    if (difference >= WARP_LANES)
        return 2;
    return difference || ((earlier ^ stamp) >> STAMP_TOUCH_SHIFT & TOUCH_ATOMIC_WRITE);
}

INLINE void remember(Sim *sim, Page *page, Cells *cells, Stamp recent, uint32_t cell, Stamp stamp)
{
    if (!cells->others[0])
        page_make_others(sim, page, cells);
    Stamp *latest = cells_stamp(page, cells, PLANE_LATEST_OTHERS, cell);
    Stamp *furthest = cells_stamp(page, cells, PLANE_FURTHEST_OTHERS, cell);
    int worth = worth_beside(&sim->order, recent, *latest, stamp);
    if (worth > 0 && worth >= worth_beside(&sim->order, recent, *furthest, stamp))
        *furthest = *latest;
    *latest = stamp;
    cells->others_added_at = sim->order.now;
}

/* What the previous block left must not show, so the junk goes in when it is first read. */
static void spoil_shared_cell(Sim *sim, uint32_t cell)
{
    Page *page = &sim->shared.page;
    if (page->cells->writers[cell] == sim->order.block_start)
        return;
    page->cells->writers[cell] = sim->order.block_start;
    memset(page->data + (cell << page->shift), JUNK_BYTE, 1U << page->shift);
    sim->shared.touched_bytes += 1U << page->shift;
}

/* A bit for each of these bytes that nothing wrote. */
static uint32_t unwritten_bytes(const Visit *visit, uint32_t offset, unsigned bytes)
{
    uint32_t unwritten = 0;
    for (unsigned i = 0; i < bytes; i++)
        unwritten |= (uint32_t)(page_writer(visit->sim, visit->page, offset + i) < visit->written)
                     << i;
    return unwritten;
}

/* False if the element is no junk. In a sampled run, a block that was left out may have written. */
static bool find_junk(const Visit *visit, unsigned lane, uint32_t offset, Doubt doubts[2])
{
    Sim *sim = visit->sim;
    const Op *op = sim->op = visit->op;
    const Allocation *allocation = visit->allocation;
    unsigned bytes = op->site->element_bytes, around = op->site->bytes < 16 ? 8 : 16;
    uint32_t unwritten = unwritten_bytes(visit, offset, bytes);
    if (unwritten && allocation && sim->options.sample_blocks)
        sim_note_guess(sim);
    if (!unwritten || (allocation && (sim->options.sample_blocks || allocation->has_gaps)))
        return false;
    FOR_EACH_BIT (byte, allocation ? 0 : unwritten)
        spoil_shared_cell(sim, (offset + byte) >> visit->page->shift);
    JunkOrigin origin = {
        .id = allocation ? FINDING_UNINITIALIZED_GLOBAL : FINDING_UNINITIALIZED_SHARED,
        .line = sim_line(sim),
        .thread = sim_thread(sim, lane),
        .element_bytes = bytes,
        .place = (allocation ? allocation->address + visit->page_start : 0) + offset +
                 first_lane(unwritten),
        /* A copy of a struct reads its padding too, as integers beside the members. */
        .may_be_padding =
            !type_is_float(op->form.type) && !op->site->is_atomic &&
            unwritten_bytes(visit, offset - offset % around, around) != (1U << around) - 1};
    junk_make(sim, origin, unwritten, doubts);
    return true;
}

void shadow_read(const Visit *visit, unsigned lane, unsigned element, uint32_t offset)
{
    Page *page = visit->page;
    unsigned bytes = visit->op->site->element_bytes;
    bool has_junk = !page_has_cells(page) && !page->background;
    if (page_has_cells(page) || visit->records_reads) {
        page_need_cells(visit->sim, page, bytes);
        Stamp stamp = visit->stamp + lane;
        Cells *cells = page_cells(visit->sim, page, offset >> page->shift);
        for (uint32_t cell = offset >> page->shift; cell < (offset + bytes) >> page->shift;
             cell++) {
            Stamp writer = *cells_stamp(page, cells, PLANE_WRITERS, cell);
            has_junk |= writer < visit->written;
            if (writer >= visit->recent)
                check_cell(visit, cells, cell, stamp, false);
            if (visit->records_reads)
                remember(visit->sim, page, cells, visit->recent, cell, stamp);
        }
    }
    Doubt doubts[2];
    if (has_junk && find_junk(visit, lane, offset, doubts))
        junk_set_output(visit->sim, visit->op, element, lane, doubts);
}

void shadow_write(const Visit *visit, unsigned lane, uint32_t offset, uint64_t value)
{
    Sim *sim = visit->sim;
    Page *page = visit->page;
    const Site *site = visit->op->site;
    page_need_cells(sim, page, site->element_bytes);
    if (site->is_update && stamp_is_atomic(visit->stamp))
        check_update(visit, lane, offset);
    uint64_t change = 0;
    memcpy(&change, page_data(sim, page) + offset, site->element_bytes);
    change ^= value;
    Stamp stamp = visit->stamp + lane;
    unsigned cell_bytes = 1U << page->shift;
    Cells *cells = page_cells(sim, page, offset >> page->shift);
    for (uint32_t at = 0; at < site->element_bytes; at += cell_bytes) {
        uint32_t cell = (offset + at) >> page->shift;
        Stamp writer = *cells_stamp(page, cells, PLANE_WRITERS, cell);
        check_cell(visit, cells, cell, stamp, extend(change >> 8 * at, cell_bytes, false) == 0);
        /* A write that this one is exempt against, or hides behind an atomic, can still race. */
        if (writer >= visit->recent && writer < STAMP_PENDING &&
            (stamp_is_atomic(stamp) > stamp_is_atomic(writer) ||
             !order_holds(&sim->order, writer, stamp)))
            remember(sim, page, cells, visit->recent, cell, writer);
        if (!visit->allocation && writer < sim->order.block_start)
            sim->shared.touched_bytes += cell_bytes;
        *cells_stamp(page, cells, PLANE_WRITERS, cell) = stamp;
    }
}

void shadow_update(const Visit *visit, unsigned lane, unsigned element, uint32_t offset)
{
    const Op *op = visit->op;
    Doubt doubts[2];
    page_need_cells(visit->sim, visit->page, op->site->element_bytes);
    if (page_writer(visit->sim, visit->page, offset) < visit->written &&
        find_junk(visit, lane, offset, doubts)) {
        junk_set_output(visit->sim, op, element, lane, doubts);
        if (!HAS(&op->form, exch))
            junk_set_memory(visit->sim, visit->page, offset, op->site->element_bytes, doubts);
    }
    shadow_write(visit, lane, offset, 0);
}

void read_log_flush(Sim *sim)
{
    ReadLog *log = sim->shared.log;
    Page *page = &sim->shared.page;
    for (const LoggedRead *read = log->reads; read < log->reads + log->read_count; read++) {
        const LoggedShape *shape = &log->shapes[read->shape];
        unsigned bytes = read->site->element_bytes;
        page_need_cells(sim, page, bytes);
        FOR_EACH_BIT (element, read->site->used_elements) {
            FOR_EACH_BIT (lane, shape->lanes) {
                uint32_t start = read->offset + shape->delta.lane[lane] + element * bytes;
                for (uint32_t cell = start >> page->shift; cell < (start + bytes) >> page->shift;
                     cell++)
                    remember(sim, page, page->cells, sim->order.last_barrier, cell,
                             read->stamp + lane);
            }
        }
    }
    read_log_clear(log);
}
