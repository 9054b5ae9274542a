/* estimator.c: listens to the simulator, and chooses the blocks to follow and to log. */
#include "model/estimator.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/launch_log.h"
#include "sim/addresses.h"
#include "sim/cost.h"

enum {
    FOLLOWED_WAVES = 24,  /* at most so many times the blocks that the SM holds are replayed */
    SAMPLED_WAVES = 8,    /* and in a sample */
    TRACED_OPS = 1000000, /* for all warps that the SM holds; the rest of a long warp is cut */
    SAMPLED_OPS = 600000, /* about what a sample spends on the SM, and again on L2 */
    UNEVEN_WAVES = 16,    /* in more, light and heavy blocks even out */
    MOST_PATCH_BLOCKS = 256,
    SCATTERED_BYTES = 1024, /* between the lines of a request, on average */
};

/* Blocks that lie side by side in the grid. */
typedef struct {
    uint64_t left, top, width, height;
} Patch;

typedef struct {
    SimListener listener;
    const CardProfile *card;
    const Assembly *assembly;
    bool is_sampled;
    KernelCode **codes;
    size_t code_count;

    LaunchLog log;
    uint64_t resident; /* blocks on the whole card */
    uint64_t blocks_to_follow;
    Patch patch;     /* of a sample: the blocks that are logged for L2 */
    uint64_t number; /* of the running block */
    bool is_followed, is_logged;
} Estimator;

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static KernelCode *code_of(Estimator *estimator, const DecodedKernel *kernel)
{
    for (size_t i = 0; i < estimator->code_count; i++)
        if (estimator->codes[i]->kernel == kernel)
            return estimator->codes[i];
    static const KernelResources unknown = {.registers = 32};
    const KernelResources *resources = assembly_find(estimator->assembly, kernel->kernel->name);
    return *APPEND(estimator->codes, estimator->code_count) =
               code_read(kernel, resources ? resources : &unknown, estimator->card);
}

/* Shared memory and L1 are one store, which the driver divides in steps. */
static double l1_bytes_beside(const CardProfile *card, double shared_bytes)
{
    static const double steps_kb[] = {8, 16, 32, 64, 100, 132, 164, 196, 228};
    size_t step = 0;
    while (step + 1 < COUNT_OF(steps_kb) && steps_kb[step] * 1024 < shared_bytes)
        step++;
    return fmax(card->l1_kb + steps_kb[0] - steps_kb[step], 16) * 1024;
}

static void start_launch(SimListener *listener, const DecodedKernel *kernel, const Launch *launch)
{
    Estimator *estimator = (Estimator *)listener;
    const CardProfile *card = estimator->card;
    LaunchLog *log = &estimator->log;
    *log = (LaunchLog){code_of(estimator, kernel),
                       launch->grid,
                       (uint64_t)launch->grid.x * launch->grid.y * launch->grid.z,
                       .threads = (int)(launch->block.x * launch->block.y * launch->block.z),
                       .sms = (int)card->sms,
                       .sites = memory_zeroed(kernel->site_count, sizeof(SiteLoad)),
                       .logged_density = 1};
    size_t shared = (size_t)log->code->resources->shared_bytes + launch->dynamic_shared_bytes;
    int room = architecture_blocks_per_sm(card->architecture, log->code->resources->registers,
                                          log->threads, shared);
    double taken = room * ((double)shared + card->architecture->shared_bytes_reserved);
    uint64_t sms = (uint64_t)log->sms;
    log->setting =
        (SmSetting){(log->threads + WARP_LANES - 1) / WARP_LANES, room,
                    (int)smaller(log->blocks, sms), .l1_bytes = l1_bytes_beside(card, taken)};
    log->sm_blocks = (log->blocks + sms - 1) / sms;
    estimator->resident = smaller((uint64_t)room * sms, log->blocks);
    estimator->blocks_to_follow = smaller(
        log->sm_blocks, (uint64_t)room * (estimator->is_sampled ? SAMPLED_WAVES : FOLLOWED_WAVES));
    estimator->patch = (Patch){0};
    if (!estimator->is_sampled && log->blocks <= UNEVEN_WAVES * estimator->resident)
        log->block_ops = memory_zeroed(log->blocks, sizeof *log->block_ops);
}

/* The SM's blocks come from all over the grid, one from each equal stretch. */
static uint64_t block_to_follow(const Estimator *estimator, uint64_t index)
{
    const LaunchLog *log = &estimator->log;
    if (estimator->resident == log->blocks)
        return index * (uint64_t)log->sms;
    uint64_t stretch = log->blocks / estimator->blocks_to_follow;
    uint64_t first = index * stretch + index * (log->blocks % estimator->blocks_to_follow) /
                                           estimator->blocks_to_follow;
    return first + (line_hash(index) >> 20) % stretch;
}

/* In the middle of the grid, and as square as it allows. */
static Patch choose_patch(Estimator *estimator)
{
    LaunchLog *log = &estimator->log;
    uint64_t count = SAMPLED_OPS * log->weighed_blocks / (log->weighed_ops + 1);
    count = smaller(count < 2 ? 2 : count, MOST_PATCH_BLOCKS);
    uint64_t columns = log->grid.x, rows = log->blocks / columns;
    Patch patch = {.width = smaller(columns, count / smaller(rows, (uint64_t)sqrt((double)count)))};
    patch.height = smaller(rows, count / patch.width);
    patch.left = (columns - patch.width) / 2;
    patch.top = (rows - patch.height) / 2;
    log->logged_density = fmin(fmin((double)patch.width / (double)columns, 1),
                               (double)(patch.width * patch.height) / (double)estimator->resident);
    if (patch.height == 1)
        log->logged_density = fmin((double)patch.width / (double)estimator->resident, 1);
    return patch;
}

/* After whole waves of its blocks, the SM's trace is long enough once it has so many ops. */
static bool wants_another_block(const Estimator *estimator)
{
    const LaunchLog *log = &estimator->log;
    return log->followed_blocks < estimator->blocks_to_follow &&
           (log->followed_blocks % (uint64_t)log->setting.resident_blocks ||
            (estimator->is_sampled ? log->weighed_ops < SAMPLED_OPS
                                   : log->traced_ops < 2 * (uint64_t)TRACED_OPS));
}

static bool pick_block(SimListener *listener, uint64_t *number)
{
    Estimator *estimator = (Estimator *)listener;
    const LaunchLog *log = &estimator->log;
    Patch *patch = &estimator->patch;
    if (!estimator->resident)
        return false;
    if (wants_another_block(estimator)) {
        *number = block_to_follow(estimator, log->followed_blocks);
        return true;
    }
    *patch = patch->width ? *patch : choose_patch(estimator);
    *number = (patch->top + log->logged_blocks / patch->width) * log->grid.x + patch->left +
              log->logged_blocks % patch->width;
    return log->logged_blocks < patch->width * patch->height;
}

static bool start_block(SimListener *listener, uint64_t number)
{
    Estimator *estimator = (Estimator *)listener;
    LaunchLog *log = &estimator->log;
    estimator->number = number;
    estimator->is_followed = wants_another_block(estimator) &&
                             number == block_to_follow(estimator, log->followed_blocks);
    estimator->is_logged =
        estimator->resident && !(estimator->is_sampled && estimator->is_followed);
    for (int i = 0; estimator->is_followed && i < log->setting.block_warps; i++)
        *APPEND(log->trace.warps, log->trace.warp_count) = (WarpPath){0};
    return estimator->is_followed;
}

/* NULL once the warp's trace has been cut. */
static WarpPath *path_of(LaunchLog *log, unsigned warp)
{
    WarpPath *path =
        &log->trace.warps[log->trace.warp_count - (size_t)log->setting.block_warps + warp];
    uint64_t warps = (uint64_t)log->setting.block_warps *
                     smaller((uint64_t)log->setting.resident_blocks, log->sm_blocks);
    return path->ops * warps < TRACED_OPS ? path : NULL;
}

static void run_code(SimListener *listener, unsigned warp, const Block *code)
{
    LaunchLog *log = &((Estimator *)listener)->log;
    WarpPath *path = path_of(log, warp);
    if (!path)
        return;
    *APPEND(path->events, path->count) = (WarpEvent){.code = code};
    path->ops += (uint64_t)(code->dead - code->first) + 1;
    log->traced_ops += (uint64_t)(code->dead - code->first) + 1;
}

/* Local memory interleaves a warp's lanes word by word, and a new block takes over an old one's. */
static void find_addresses(const Estimator *estimator, const SimRequest *request, uint64_t out[32])
{
    const Site *site = request->op->site;
    if (request->kind == ACCESS_LOCAL_LOAD || request->kind == ACCESS_LOCAL_STORE) {
        uint64_t warp = estimator->number % estimator->resident * MOST_WARPS + request->warp;
        uint64_t frame = warp * (uint64_t)(estimator->log.code->resources->stack_bytes / 4 + 1);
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
    return count > 1 && distance * LINE_BYTES >= (uint64_t)SCATTERED_BYTES * (count - 1) / 2;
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

static void note_request_within_sm(Estimator *estimator, const SimRequest *request, WarpEvent event)
{
    const Op *op = request->op;
    WarpPath *path = path_of(&estimator->log, request->warp);
    if (!path)
        return;
    if (request->kind == ACCESS_SHARED_ATOMIC) {
        uint8_t in_bank;
        count_crowds(request->addresses, request->lanes, &event.turns, &in_bank);
        /* The card adds 1 for any number of lanes at once. */
        if (code_cost_of(estimator->log.code, op)->is_joined_by_warp)
            event.turns = 1;
        else if (!type_is_float(op->form.type))
            event.passes = in_bank;
        estimator->log.sites[op->site->number].followed_requests++;
        estimator->log.sites[op->site->number].turns += event.turns;
    }
    *APPEND(path->events, path->count) = event;
}

static void note_request(SimListener *listener, const SimRequest *request)
{
    Estimator *estimator = (Estimator *)listener;
    LaunchLog *log = &estimator->log;
    const Op *op = request->op;
    SiteLoad *site = &log->sites[op->site->number];
    WarpEvent event = {
        .site = op->site->number, .kind = request->kind, .passes = (uint8_t)request->cost};
    bool is_global = request->kind <= ACCESS_GLOBAL_ATOMIC;
    bool is_local = request->kind == ACCESS_LOCAL_LOAD || request->kind == ACCESS_LOCAL_STORE;
    if (!estimator->resident || (is_local && log->code->resources->stack_bytes == 0))
        return;
    site->op = op;
    site->kind = request->kind;
    if (!is_global && !is_local) {
        note_request_within_sm(estimator, request, event);
        return;
    }
    site->requests += estimator->is_logged;
    site->sectors += estimator->is_logged ? request->cost : 0;
    log->l2.requests++;
    WarpPath *path = estimator->is_followed ? path_of(log, request->warp) : NULL;
    if (!path && !(estimator->is_logged && may_be_logged(&log->l2, request)))
        return;

    uint64_t addresses[WARP_LANES];
    LineUse uses[4 * WARP_LANES];
    uint32_t lanes = request->lanes;
    find_addresses(estimator, request, addresses);
    if (request->kind == ACCESS_GLOBAL_ATOMIC) {
        lanes &= code_cost_of(log->code, op)->is_joined_by_warp ? -lanes : ALL_LANES;
        event.turns =
            (uint8_t)l2_note_atomic(&log->l2, request, addresses, lanes, estimator->is_logged);
        site->turns += estimator->is_logged ? event.turns : 0;
    }
    unsigned bytes = is_local ? 4 : op->site->bytes;
    unsigned count = lines_of_lanes(addresses, lanes, bytes, uses);
    bool scatters = is_scattered(uses, count);
    for (unsigned more = is_local && op->site->bytes > 4 ? count * (op->site->bytes / 4U - 1) : 0,
                  i = 0;
         i < more; i++)
        uses[count++] = (LineUse){uses[i].line + 1, uses[i].words};
    if (estimator->is_logged)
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

static void end_block(SimListener *listener, uint64_t ops, uint64_t longest_warp_ops)
{
    Estimator *estimator = (Estimator *)listener;
    LaunchLog *log = &estimator->log;
    double resident = (double)estimator->resident;
    log->followed_blocks += estimator->is_followed;
    log->logged_blocks += estimator->is_logged;
    l2_end_block(&log->l2, fmax((double)estimator->number - resident, 0), resident,
                 longest_warp_ops);
    if (estimator->is_logged && log->logged_blocks % estimator->resident == 0)
        l2_end_wave(&log->l2, estimator->card);
    if (estimator->is_sampled && !estimator->is_followed)
        return;
    log->weighed_blocks++;
    log->weighed_ops += ops;
    log->heaviest_block_ops = ops > log->heaviest_block_ops ? ops : log->heaviest_block_ops;
    if (log->block_ops)
        log->block_ops[estimator->number] = ops;
}

static void end_launch(SimListener *listener, const char *obstacle, Estimate *estimate)
{
    Estimator *estimator = (Estimator *)listener;
    LaunchLog *log = &estimator->log;
    estimate->obstacle = estimator->resident ? obstacle : "its blocks are too large for this card";
    if (!estimate->obstacle)
        launch_log_conclude(log, estimate);
    for (size_t i = 0; i < log->trace.warp_count; i++)
        free(log->trace.warps[i].events);
    free(log->trace.warps);
    free(log->trace.uses);
    free(log->sites);
    free(log->block_ops);
    l2_free(&log->l2);
}

SimListener *estimator_open(const CardProfile *card, const Assembly *assembly, bool is_sampled)
{
    Estimator *estimator = memory_zeroed(1, sizeof *estimator);
    estimator->listener = (SimListener){start_launch, pick_block, start_block, run_code,
                                        note_request, end_block,  end_launch};
    estimator->card = card;
    estimator->assembly = assembly;
    estimator->is_sampled = is_sampled;
    return &estimator->listener;
}

void estimator_close(SimListener *listener)
{
    Estimator *estimator = (Estimator *)listener;
    for (size_t i = 0; estimator && i < estimator->code_count; i++)
        code_free(estimator->codes[i]);
    free(estimator ? estimator->codes : NULL);
    free(estimator);
}
