/* estimator.c: listens to the simulator, and chooses the blocks to follow and to log. */
#include "model/estimator.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/launch_log.h"

enum {
    FOLLOWED_WAVES = 24,  /* at most so many times the blocks that the SM holds are replayed */
    SAMPLED_WAVES = 8,    /* and in a sample */
    SAMPLED_OPS = 600000, /* about what a sample spends on the SM, and again on L2 */
    UNEVEN_WAVES = 16,    /* in more, light and heavy blocks even out */
    MOST_PATCH_BLOCKS = 256,
};

/* Blocks that lie side by side in the grid. */
typedef struct {
    uint64_t left, top, width, height;
} Patch;

typedef struct {
    SimListener listener;
    const CardProfile *card;
    const Assembly *assembly;
    bool samples_all;
    KernelCode **codes;
    size_t code_count;

    LaunchLog log;
    bool is_sampled, has_picked_all;
    uint64_t blocks_to_follow;
    Patch patch;           /* of a sample: the blocks that are logged for L2 */
    uint64_t patch_picked; /* how many of those have had their turn */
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
    estimator->is_sampled = estimator->samples_all || listener->samples_once;
    estimator->has_picked_all = false;
    estimator->patch_picked = 0;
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
    log->resident = smaller((uint64_t)room * sms, log->blocks);
    estimator->blocks_to_follow = smaller(
        log->sm_blocks, (uint64_t)room * (estimator->is_sampled ? SAMPLED_WAVES : FOLLOWED_WAVES));
    estimator->patch = (Patch){0};
    if (listener->samples_once)
        log->spans = memory_zeroed(kernel->site_count + 1, sizeof *log->spans);
    if (!estimator->is_sampled && log->blocks <= UNEVEN_WAVES * log->resident)
        log->block_ops = memory_zeroed(log->blocks, sizeof *log->block_ops);
}

/* The SM's blocks come from all over the grid, one from each equal stretch. */
static uint64_t block_to_follow(const Estimator *estimator, uint64_t index)
{
    const LaunchLog *log = &estimator->log;
    if (log->resident == log->blocks)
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
                               (double)(patch.width * patch.height) / (double)log->resident);
    if (patch.height == 1)
        log->logged_density = fmin((double)patch.width / (double)log->resident, 1);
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

static bool was_followed(const Estimator *estimator, uint64_t number)
{
    for (uint64_t i = 0; i < estimator->log.followed_blocks; i++)
        if (block_to_follow(estimator, i) == number)
            return true;
    return false;
}

static bool pick_from_patch(Estimator *estimator, uint64_t *number)
{
    Patch *patch = &estimator->patch;
    *patch = patch->width ? *patch : choose_patch(estimator);
    while (estimator->patch_picked < patch->width * patch->height) {
        uint64_t at = estimator->patch_picked++;
        *number = (patch->top + at / patch->width) * estimator->log.grid.x + patch->left +
                  at % patch->width;
        if (!estimator->listener.samples_once || !was_followed(estimator, *number))
            return true;
    }
    return false;
}

static bool pick_block(SimListener *listener, uint64_t *number)
{
    Estimator *estimator = (Estimator *)listener;
    const LaunchLog *log = &estimator->log;
    if (log->resident && wants_another_block(estimator)) {
        *number = block_to_follow(estimator, log->followed_blocks);
        return true;
    }
    estimator->has_picked_all = !log->resident || !pick_from_patch(estimator, number);
    return !estimator->has_picked_all;
}

static bool start_block(SimListener *listener, uint64_t number)
{
    Estimator *estimator = (Estimator *)listener;
    LaunchLog *log = &estimator->log;
    if (estimator->has_picked_all)
        return false;
    log->number = number;
    log->is_followed = wants_another_block(estimator) &&
                       number == block_to_follow(estimator, log->followed_blocks);
    log->is_logged = log->resident && !(estimator->is_sampled && log->is_followed);
    for (int i = 0; log->is_followed && i < log->setting.block_warps; i++)
        *APPEND(log->trace.warps, log->trace.warp_count) = (WarpPath){0};
    return log->is_followed;
}

static void run_code(SimListener *listener, unsigned warp, const Block *code)
{
    launch_log_code(&((Estimator *)listener)->log, warp, code);
}

static void note_request(SimListener *listener, const SimRequest *request)
{
    Estimator *estimator = (Estimator *)listener;
    if (estimator->log.spans)
        launch_log_span(&estimator->log, request);
    if (!estimator->has_picked_all)
        launch_log_request(&estimator->log, request);
}

static void end_block(SimListener *listener, uint64_t ops, uint64_t longest_warp_ops)
{
    Estimator *estimator = (Estimator *)listener;
    LaunchLog *log = &estimator->log;
    if (estimator->has_picked_all)
        return;
    double resident = (double)log->resident;
    log->followed_blocks += log->is_followed;
    log->logged_blocks += log->is_logged;
    l2_end_block(&log->l2, fmax((double)log->number - resident, 0), resident, longest_warp_ops);
    if (log->is_logged && log->logged_blocks % log->resident == 0)
        l2_end_wave(&log->l2, estimator->card);
    if (estimator->is_sampled && !log->is_followed)
        return;
    log->weighed_blocks++;
    log->weighed_ops += ops;
    log->heaviest_block_ops = ops > log->heaviest_block_ops ? ops : log->heaviest_block_ops;
    if (log->block_ops)
        log->block_ops[log->number] = ops;
}

static void end_launch(SimListener *listener, const char *obstacle, Estimate *estimate)
{
    Estimator *estimator = (Estimator *)listener;
    LaunchLog *log = &estimator->log;
    estimate->obstacle = log->resident ? obstacle : "its blocks are too large for this card";
    if (!estimate->obstacle && !log->logged_blocks)
        estimate->obstacle = "too few of its blocks ran";
    if (!estimate->obstacle)
        launch_log_conclude(log, estimate);
    for (size_t i = 0; i < log->trace.warp_count; i++)
        free(log->trace.warps[i].events);
    free(log->trace.warps);
    free(log->trace.uses);
    free(log->sites);
    free(log->spans);
    free(log->block_ops);
    l2_free(&log->l2);
}

SimListener *estimator_open(const CardProfile *card, const Assembly *assembly, bool is_sampled)
{
    Estimator *estimator = memory_zeroed(1, sizeof *estimator);
    estimator->listener = (SimListener){start_launch, pick_block, start_block, run_code,
                                        note_request, end_block,  end_launch,  false};
    estimator->card = card;
    estimator->assembly = assembly;
    estimator->samples_all = is_sampled;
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
