/* requests.c: turns what a block does into lines for L2's log, and into the followed SM's trace. */
#include "base/memory.h"
#include "model/launch_log.h"
#include "sim/addresses.h"
#include "sim/cost.h"

enum { SCATTERED_BYTES = 512 }; /* between the lines of a request, on average */

/* NULL once the warp's trace has been cut. */
static WarpPath *path_of(LaunchLog *log, unsigned warp)
{
    WarpPath *path =
        &log->trace.warps[log->trace.warp_count - (size_t)log->setting.block_warps + warp];
    uint64_t blocks = (uint64_t)log->setting.resident_blocks;
    uint64_t warps =
        (uint64_t)log->setting.block_warps * (blocks < log->sm_blocks ? blocks : log->sm_blocks);
    return path->ops * warps < TRACED_OPS ? path : NULL;
}

void launch_log_code(LaunchLog *log, unsigned warp, const Block *code)
{
    WarpPath *path = path_of(log, warp);
    if (!path)
        return;
    *APPEND(path->events, path->count) = (WarpEvent){.code = code};
    path->ops += (uint64_t)(code->dead - code->first) + 1;
    log->traced_ops += (uint64_t)(code->dead - code->first) + 1;
}

/* Local memory interleaves a warp's lanes word by word, and a new block takes over an old one's. */
static void find_addresses(const LaunchLog *log, const SimRequest *request, uint64_t out[32])
{
    const Site *site = request->op->site;
    if (request->kind == ACCESS_LOCAL_LOAD || request->kind == ACCESS_LOCAL_STORE) {
        uint64_t warp = log->number % log->resident * MOST_WARPS + request->warp;
        uint64_t frame = warp * (uint64_t)(log->code->resources->stack_bytes / 4 + 1);
        FOR_ALL_LANES (i)
            out[i] = LOCAL_START + 4 * (uint64_t)i +
                     (frame + (uint32_t)local_offset(request->addresses[i]) / 4) * LINE_BYTES;
    } else if (request->addresses) {
        memcpy(out, request->addresses, WARP_LANES * sizeof *out);
    } else {
        FOR_ALL_LANES (i)
            out[i] = request->first_address + (uint64_t)(int32_t)site->shape.delta.lane[i];
    }
}

/* The usual request has a known shape and no line that is logged, which is quick to see. */
static bool may_be_logged(const L2Log *l2, const SimRequest *request)
{
    const Shape *shape = &request->op->site->shape;
    if (request->addresses)
        return true;
    uint32_t first = (uint32_t)(request->first_address >> LINE_SHIFT), found = 0;
    int32_t within = (int32_t)(request->first_address % LINE_BYTES);
    if ((int64_t)shape->highest - shape->lowest < 4 * LINE_BYTES) {
        for (int32_t i = (within + shape->lowest) >> LINE_SHIFT;
             i <= (within + shape->highest) >> LINE_SHIFT; i++)
            found |= l2_logs_line(l2, first + (uint32_t)i);
        return found;
    }
    FOR_ALL_LANES (i)
        found |= l2_logs_line(
            l2,
            first + (uint32_t)((int32_t)((uint32_t)within + shape->delta.lane[i]) >> LINE_SHIFT));
    return found;
}

static bool is_scattered(const LineUse *uses, unsigned count)
{
    uint64_t distance = 0;
    for (unsigned i = 1; i < count; i++)
        distance += uses[i].line > uses[i - 1].line ? uses[i].line - uses[i - 1].line
                                                    : uses[i - 1].line - uses[i].line;
    return count > 1 && distance * LINE_BYTES >= (uint64_t)SCATTERED_BYTES * (count - 1);
}

/* The most lanes at one address, and the most in one bank. */
static void count_crowds(const uint64_t addresses[32], uint32_t lanes, uint8_t *at_address,
                         uint8_t *in_bank)
{
    uint8_t banks[WARP_LANES] = {0};
    *at_address = *in_bank = 0;
    FOR_EACH_BIT (lane, lanes) {
        uint8_t same = 0, here = ++banks[addresses[lane] / 4 % WARP_LANES];
        FOR_EACH_BIT (other, lanes)
            same += addresses[other] == addresses[lane];
        *at_address = same > *at_address ? same : *at_address;
        *in_bank = here > *in_bank ? here : *in_bank;
    }
}

static void note_request_within_sm(LaunchLog *log, const SimRequest *request, WarpEvent event)
{
    const Op *op = request->op;
    WarpPath *path = path_of(log, request->warp);
    if (!path)
        return;
    if (request->kind == ACCESS_SHARED_ATOMIC) {
        uint8_t in_bank;
        count_crowds(request->addresses, request->lanes, &event.turns, &in_bank);
        /* The card adds 1 for any number of lanes at once. */
        if (code_cost_of(log->code, op)->is_joined_by_warp)
            event.turns = 1;
        else if (!type_is_float(op->form.type))
            event.passes = in_bank;
        log->sites[op->site->number].followed_requests++;
        log->sites[op->site->number].turns += event.turns;
    }
    *APPEND(path->events, path->count) = event;
}

void launch_log_request(LaunchLog *log, const SimRequest *request)
{
    const Op *op = request->op;
    SiteLoad *site = &log->sites[op->site->number];
    WarpEvent event = {
        .site = op->site->number, .kind = request->kind, .passes = (uint8_t)request->cost};
    bool is_global = request->kind <= ACCESS_GLOBAL_ATOMIC;
    bool is_local = request->kind == ACCESS_LOCAL_LOAD || request->kind == ACCESS_LOCAL_STORE;
    if (!log->resident || (is_local && log->code->resources->stack_bytes == 0))
        return;
    site->op = op;
    site->kind = request->kind;
    if (!is_global && !is_local) {
        note_request_within_sm(log, request, event);
        return;
    }
    site->requests += log->is_logged;
    site->sectors += log->is_logged ? request->cost : 0;
    log->l2.requests++;
    WarpPath *path = log->is_followed ? path_of(log, request->warp) : NULL;
    if (!path && !(log->is_logged && may_be_logged(&log->l2, request)))
        return;

    uint64_t addresses[WARP_LANES];
    LineUse uses[4 * WARP_LANES];
    uint32_t lanes = request->lanes;
    find_addresses(log, request, addresses);
    if (request->kind == ACCESS_GLOBAL_ATOMIC) {
        lanes &= code_cost_of(log->code, op)->is_joined_by_warp ? -lanes : ALL_LANES;
        event.turns = (uint8_t)l2_note_atomic(&log->l2, request, addresses, lanes, log->is_logged);
        site->turns += log->is_logged ? event.turns : 0;
    }
    unsigned bytes = is_local ? 4 : op->site->bytes;
    unsigned count = lines_of_lanes(addresses, lanes, bytes, uses);
    bool scatters = is_scattered(uses, count);
    for (unsigned more = is_local && op->site->bytes > 4 ? count * (op->site->bytes / 4U - 1) : 0,
                  i = 0;
         i < more; i++)
        uses[count++] = (LineUse){uses[i].line + 1, uses[i].words};
    if (log->is_logged)
        l2_note(&log->l2, request, uses, count, scatters);
    if (!path)
        return;
    event.passes =
        (uint8_t)cost_of_shared(addresses, lanes, bytes > 16 ? 16 : (int)bytes, true).actual;
    event.first_use = (uint32_t)log->trace.use_count;
    for (; event.use_count < count; event.use_count++)
        *APPEND(log->trace.uses, log->trace.use_count) = uses[event.use_count];
    *APPEND(path->events, path->count) = event;
}

void launch_log_span(LaunchLog *log, const SimRequest *request)
{
    const Site *site = request->op->site;
    if (request->kind > ACCESS_GLOBAL_ATOMIC)
        return;
    Span *span = &log->spans[site->number];
    uint64_t addresses[WARP_LANES];
    find_addresses(log, request, addresses);
    FOR_EACH_BIT (lane, request->lanes) {
        uint64_t start = addresses[lane], end = start + site->bytes;
        span->start = span->end && span->start < start ? span->start : start;
        span->end = span->end > end ? span->end : end;
    }
    span->is_store = request->kind == ACCESS_GLOBAL_STORE;
}
