/* collectives.c: shuffles, votes, matches, reductions and __syncwarp.
 *
 * Each lane names its partners in a mask, and waits until those that are still running have come
 * to a collective too, though perhaps to one in another arm of a branch. */
#include "sim/memory/junk.h"
#include "sim/memory/places.h"
#include "sim/run/handlers.h"
#include "sim/run/recorder.h"
#include "sim/run/run.h"

/* What the lanes that meet bring along. */
typedef struct {
    Row partners, value[2];
    uint32_t lanes, in_favour, doubtful;
    Taint taints;
    Doubt doubts[WARP_LANES]; /* of the doubtful lanes */
} Meeting;

static void join(Meeting *meeting, const Path *path)
{
    const Op *op = path->block->last;
    const Row *rows = path->frame->rows;
    Row mask;
    row_from_mask(&mask, path->lanes);
    row_blend(&meeting->partners, &rows[op->in[0]], &mask);
    row_blend(&meeting->value[0], &rows[op->in[1]], &mask);
    if (op->wide_inputs)
        row_blend(&meeting->value[1], &rows[op->in[1] + 1], &mask);
    meeting->lanes |= path->lanes;
    meeting->in_favour |= path->lanes & op_predicate(op, rows, 1);
    const RowDoubts *doubts = path->frame->doubts ? &path->frame->doubts[op->in[1]] : NULL;
    FOR_EACH_BIT (lane, doubts ? doubts->lanes & path->lanes : 0) {
        meeting->doubtful |= 1U << lane;
        meeting->doubts[lane] = doubts->lane[lane];
    }
    if (path->frame->taints)
        marks_set(&meeting->taints, path->lanes, path->frame->taints[op->in[1]]);
}

/* Fills in each lane's source, and returns the lanes whose source is within range. */
static uint32_t find_sources(const Op *op, const Row *rows, Row *sources)
{
    const Form *form = &op->form;
    bool up = HAS(form, up), down = HAS(form, down), butterfly = HAS(form, bfly);
    uint32_t in_range = 0;
    FOR_ALL_LANES (i) {
        int b = (int)(rows[op->in[2]].lane[i] & 31), c = (int)(rows[op->in[3]].lane[i] & 0x1f1f);
        int segment = c >> 8, bound = (i & segment) | (c & 31 & ~segment);
        int from = up ? i - b : down ? i + b : butterfly ? i ^ b : (i & segment) | (b & ~segment);
        bool is_valid = up ? from >= bound : from <= bound;
        sources->lane[i] = (uint32_t)(is_valid ? from : i);
        in_range |= all_ones_if(is_valid) & lane_bits.lane[i];
    }
    return in_range;
}

static uint32_t group_of(const Meeting *meeting, unsigned lane)
{
    return (meeting->partners.lane[lane] & meeting->lanes) | 1U << lane;
}

static void shuffle_junk(Sim *sim, const Meeting *meeting, const Path *path, const Row *sources,
                         uint32_t lanes)
{
    FOR_EACH_BIT (lane, lanes) {
        unsigned from = sources->lane[lane];
        Doubt doubts[2] = {meeting->doubtful >> from & 1 ? meeting->doubts[from] : (Doubt){0}};
        if (!(group_of(meeting, lane) >> from & 1)) {
            junk_make(sim,
                      (JunkOrigin){FINDING_SHUFFLE_SOURCE, sim_line(sim), sim_thread(sim, lane), 4,
                                   from, false},
                      15, doubts);
            /* Its doubt is made for the usual junk, but this lane gets a value of its own. */
            doubts[0].bits ^= 0x01010101U * JUNK_BYTE ^ meeting->value[0].lane[from];
        }
        junk_set(sim, path->frame, path->block->last->out[0], lane, doubts[0]);
    }
}

/* The lanes whose mask leaves out the lane that `named` gives for them. */
static uint32_t lanes_outside(const Meeting *meeting, const Row *named)
{
    uint32_t outside = 0;
    FOR_ALL_LANES (i)
        outside |=
            all_ones_if(!(meeting->partners.lane[i] >> named->lane[i] & 1)) & lane_bits.lane[i];
    return outside;
}

/* A lane that takes no part gives 0. */
static void shuffle(Sim *sim, const Meeting *meeting, const Path *path, uint32_t lanes)
{
    const Op *op = path->block->last;
    const Frame *frame = path->frame;
    Row sources, *rows = frame->rows;
    uint32_t in_range = find_sources(op, rows, &sources);
    if (meeting->lanes != ALL_LANES || sim->junk.is_followed || lanes_outside(meeting, &sources))
        shuffle_junk(sim, meeting, path, &sources, lanes);
    FOR_EACH_BIT (lane, lanes)
        rows[op->out[0]].lane[lane] = meeting->value[0].lane[sources.lane[lane]];
    predicate_set(&rows[op->out[1]], lanes, in_range);
    FOR_EACH_BIT (lane, frame->taints ? lanes : 0) {
        unsigned from = sources.lane[lane];
        marks_set(&frame->taints[op->out[0]], 1U << lane,
                  (Taint){all_ones_if(meeting->taints.direct >> from & 1),
                          all_ones_if(meeting->taints.via_shared >> from & 1)});
    }
}

static uint32_t vote(const Meeting *meeting, const Form *form, uint32_t group)
{
    uint32_t in_favour = meeting->in_favour & group;
    if (HAS(form, ballot))
        return in_favour;
    return HAS(form, any) ? in_favour != 0 : in_favour == group || (HAS(form, uni) && !in_favour);
}

static uint32_t match(const Meeting *meeting, const Form *form, uint32_t group, unsigned lane)
{
    uint32_t alike = 0;
    FOR_EACH_BIT (other, group)
        alike |= (uint32_t)(row_wide(meeting->value, other) == row_wide(meeting->value, lane))
                 << other;
    return HAS(form, any) || alike == group ? alike : 0;
}

static uint32_t combine(const Form *form, uint32_t a, uint32_t b)
{
    bool is_less = type_is_signed(form->type) ? (int32_t)a < (int32_t)b : a < b;
    if (HAS(form, min) || HAS(form, max))
        return is_less == HAS(form, min) ? a : b;
    return HAS(form, add) ? a + b : HAS(form, and) ? a & b : HAS(form, or) ? a | b : a ^ b;
}

static uint32_t reduce(const Meeting *meeting, const Form *form, uint32_t group)
{
    uint32_t result = meeting->value[0].lane[first_lane(group)];
    FOR_EACH_BIT (other, group & (group - 1))
        result = combine(form, result, meeting->value[0].lane[other]);
    return result;
}

static void give_results(Sim *sim, const Meeting *meeting, const Op *op, Row *rows, uint32_t lanes)
{
    const Form *form = &op->form;
    bool gives_predicate = form->mnemonic == DO_vote && !HAS(form, ballot);
    uint32_t nonzero = 0;
    FOR_EACH_BIT (lane, lanes) {
        uint32_t group = group_of(meeting, lane);
        uint32_t result = form->mnemonic == DO_vote    ? vote(meeting, form, group)
                          : form->mnemonic == DO_match ? match(meeting, form, group, lane)
                                                       : reduce(meeting, form, group);
        nonzero |= (uint32_t)(result != 0) << lane;
        if (!gives_predicate)
            rows[op->out[0]].lane[lane] = result;
        uint32_t doubtful = form->mnemonic == DO_redux ? group & meeting->doubtful : 0;
        junk_set(sim, sim->frame, op->out[0], lane,
                 doubtful ? meeting->doubts[first_lane(doubtful)] : (Doubt){0});
    }
    predicate_set(&rows[op->out[gives_predicate ? 0 : 1]], lanes, nonzero);
}

/* The lowest lane of each group is its leader. */
static void elect(const Meeting *meeting, const Op *op, Row *rows, uint32_t lanes)
{
    FOR_EACH_BIT (lane, lanes) {
        unsigned leader = first_lane(group_of(meeting, lane));
        rows[op->out[0]].lane[lane] = leader;
        predicate_set(&rows[op->out[1]], 1U << lane, 1U << leader);
    }
}

static void complete(Sim *sim, const Meeting *meeting, const Path *path, uint32_t lanes)
{
    const Op *op = sim->op = path->block->last;
    sim->frame = path->frame;
    if (op->form.mnemonic == DO_shfl) {
        shuffle(sim, meeting, path, lanes);
    } else if (op->form.mnemonic == DO_elect) {
        elect(meeting, op, path->frame->rows, lanes);
    } else if (op->output_count) {
        give_results(sim, meeting, op, path->frame->rows, lanes);
        sim->spent += op->form.mnemonic == DO_vote ? 0 : CHARGE_LANE_BY_LANE;
    } else if (op->form.mnemonic != DO_mma) { /* a matrix instruction only waits here */
        if (sim->is_recording)
            recorder_note_barrier(sim, STEP_WARP_BARRIER, op->line, lanes);
        for (uint32_t group; lanes; lanes &= ~group) {
            group = group_of(meeting, first_lane(lanes));
            order_sync_lanes(&sim->order, sim->warp->index, group, sim->warp->live_lanes);
        }
    }
}

/* Those of `lanes` that have a partner among `absent`. */
static uint32_t lanes_missing(const Meeting *meeting, uint32_t lanes, uint32_t absent)
{
    uint32_t missing = 0;
    FOR_ALL_LANES (i)
        missing |= all_ones_if(meeting->partners.lane[i] & absent) & lane_bits.lane[i];
    return missing & lanes;
}

void run_collective(Sim *sim, const Op *op, Row *rows)
{
    uint32_t outside = 0;
    FOR_ALL_LANES (i)
        outside |= ~rows[op->in[0]].lane[i] & lane_bits.lane[i];
    sim->op = op;
    if (outside & sim->lanes)
        REPORT(sim, FINDING_WARP_MASK, sim_line(sim),
               "%s runs this line as lane %u, but its mask 0x%08x leaves that lane out",
               name_of_lane(sim, first_lane(outside & sim->lanes)).text,
               first_lane(outside & sim->lanes),
               rows[op->in[0]].lane[first_lane(outside & sim->lanes)]);
    warp_add_path(sim->warp,
                  (Path){sim->frame, sim->code, sim->lanes, 0, PATH_AT_COLLECTIVE, NULL});
    sim->warp->meeting_lanes |= sim->lanes;
}

static void gather(const Warp *warp, Meeting *meeting)
{
    memset(meeting, 0, offsetof(Meeting, doubts));
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->state == PATH_AT_COLLECTIVE)
            join(meeting, path);
}

static void let_go(Sim *sim, Warp *warp, const Meeting *meeting)
{
    for (unsigned i = warp->path_count; i-- > 0;) {
        Path *path = &warp->paths[i];
        uint32_t lanes = path->lanes & meeting->lanes;
        if (path->state != PATH_AT_COLLECTIVE || !lanes)
            continue;
        complete(sim, meeting, path, lanes);
        warp_resume(warp, path, lanes);
    }
    warp->meeting_lanes &= ~meeting->lanes;
}

void collectives_release(Sim *sim, Warp *warp)
{
    Meeting meeting;
    gather(warp, &meeting);
    uint32_t held;
    while ((held = lanes_missing(&meeting, meeting.lanes, warp->live_lanes & ~meeting.lanes)))
        meeting.lanes &= ~held;
    let_go(sim, warp, &meeting);
}

void collectives_force(Sim *sim, Warp *warp)
{
    Meeting meeting;
    gather(warp, &meeting);
    uint32_t absent = warp->live_lanes & ~meeting.lanes;
    uint32_t held = lanes_missing(&meeting, meeting.lanes, absent);
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (!(path->lanes & held))
            continue;
        unsigned lane = first_lane(path->lanes & held);
        uint32_t partners = meeting.partners.lane[lane];
        sim->frame = path->frame;
        sim->op = path->block->last;
        REPORT(sim, FINDING_DIVERGENT_BARRIER, sim_line(sim),
               "%s waits for the lanes of mask 0x%08x, but lane %u has gone on to a barrier",
               name_of_lane(sim, lane).text, partners, first_lane(partners & absent));
    }
    let_go(sim, warp, &meeting);
}
