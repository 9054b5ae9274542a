/* test_repeats.c: a device that skips repeated launches, beside one that runs them all. */
#include <criterion/criterion.h>

#include "base/memory.h"
#include "base/random.h"
#include "model/estimator.h"
#include "sim/sim.h"

/* Arrays end within their third page. The last is the host's. */
enum { WORDS = 2500, BYTES = 4 * WORDS, ARRAYS = 4, HOSTS = ARRAYS - 1, THREADS = 128 };

/* Thread %i has the words at %a and %b, of the arrays %from and %to. */
static const struct {
    const char *name, *body;
} kernels[] = {
    {"copy", "ld.global.u32 %v, [%a]; st.global.u32 [%b], %v;"},
    {"bump", "ld.global.u32 %v, [%b]; add.u32 %v, %v, 1; st.global.u32 [%b], %v;"},
    {"clamp", "ld.global.u32 %v, [%b]; min.u32 %v, %v, 99; st.global.u32 [%b], %v;"},
    {"number", "st.global.u32 [%b], %i;"},
    {"low_bytes", "ld.global.u8 %v, [%a]; st.global.u8 [%b], %v;"},
    {"odd_only", "ld.global.u32 %v, [%a]; and.b32 %w, %v, 1; setp.eq.u32 %p, %w, 1;"
                 "@%p st.global.u32 [%b], %v;"},
    {"sum", "ld.global.u32 %v, [%a]; red.global.add.u32 [%to], %v;"},
    {"greatest", "ld.global.u32 %v, [%a]; red.global.max.u32 [%to+4096], %v;"},
    {"gather", "ld.global.u32 %v, [%a]; rem.u32 %v, %v, 2500; mad.wide.u32 %a, %v, 4, %from;"
               "ld.global.u32 %v, [%a]; st.global.u32 [%b], %v;"},
    {"racy", "st.global.u32 [%to], %i;"},
    {"overrun", "ld.global.u32 %v, [%a+4]; st.global.u32 [%b], %v;"},
    {"clock", "mov.u32 %v, %clock; st.global.u32 [%b], %v;"},
    {"grid_id", "mov.u64 %a, %gridid; st.global.u32 [%b], %a;"},
    {"count", "ld.global.u32 %v, [counter]; st.global.u32 [%b], %v;"},
    {"tick", "setp.eq.u32 %p, %i, 0; @%p red.global.add.u32 [counter], 1;"},
    {"print", "setp.ne.u32 %p, %i, 1100; @%p ret; cvta.global.u64 %b, format;"
              "{ .param .b64 f; .param .b64 v; .param .b32 r; st.param.b64 [f], %b;"
              "st.param.b64 [v], %a; call (r), vprintf, (f, v); }"},
};

typedef struct {
    Device *device;
    struct SimListener *estimator;
    FindingList findings;
    Text printed;
    DeviceAddress arrays[ARRAYS];
    uint8_t hosts[BYTES];
    size_t repeats;
} Side;

static PtxModule *module;
static CardProfile card;

static void set_up(void)
{
    Text ptx = {0};
    text_add(&ptx, ".version 8.0 .target sm_80 .address_size 64 .file 1 \"k.cu\"\n"
                   ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 v);\n"
                   ".global .align 4 .u32 counter; .global .b8 format[4] = {37, 120, 10, 0};\n");
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        text_addf(&ptx,
                  ".entry %s(.param .u64 from, .param .u64 to, .param .u32 n) {\n"
                  ".reg .b32 %%i, %%v, %%w; .reg .b64 %%from, %%to, %%a, %%b; .reg .pred %%p;\n"
                  ".loc 1 %zu 0\nld.param.u64 %%from, [from]; ld.param.u64 %%to, [to];\n"
                  "mov.u32 %%i, %%tid.x; mov.u32 %%v, %%ctaid.x; mad.lo.u32 %%i, %%v, %d, %%i;\n"
                  "ld.param.u32 %%v, [n]; setp.ge.u32 %%p, %%i, %%v; @%%p ret;\n"
                  "mad.wide.u32 %%a, %%i, 4, %%from; mad.wide.u32 %%b, %%i, 4, %%to;\n%s\n}\n",
                  kernels[i].name, i + 1, THREADS, kernels[i].body);
    Error error;
    module = ptx_parse(ptx.data, ptx.length, "k.cu", &error);
    cr_assert(module && profile_read("h100", "", &card, &error), "%s", error.message);
    text_free(&ptx);
}

static void tear_down(void)
{
    ptx_free(module);
    profile_free(&card);
}

TestSuite(repeats, .init = set_up, .fini = tear_down);

static void keep_printed(void *context, const char *bytes, size_t length)
{
    text_add_bytes(context, bytes, length);
}

static bool fetch(void *context, DeviceAddress from, void *to, size_t bytes)
{
    const Side *side = context;
    memcpy(to, side->hosts + (from - side->arrays[HOSTS]), bytes);
    return true;
}

static bool is_remote(void *context, DeviceAddress allocation)
{
    (void)context, (void)allocation;
    return false;
}

static void open_side(Side *side, SimOptions options)
{
    static const Assembly no_report;
    *side = (Side){.estimator = estimator_open(&card, &no_report, false)};
    options.module = module;
    options.findings = &side->findings;
    options.info = sim_default_info(architecture_find("sm_90"));
    options.output = (DeviceOutput){keep_printed, &side->printed};
    options.listener = side->estimator;
    options.forgets_writers = true;
    side->device = sim_open(&options);
    for (int i = 0; i < HOSTS; i++)
        side->device->ops->allocate(side->device, BYTES, &side->arrays[i]);
}

static void close_side(Side *side)
{
    side->device->ops->close(side->device);
    estimator_close(side->estimator);
    findings_free(&side->findings);
    text_free(&side->printed);
}

static DeviceStatus launch(Side *side, const char *kernel, int from, int to, uint32_t words)
{
    const uint64_t parameters[] = {side->arrays[from], side->arrays[to], words};
    Launch launch = {.kernel = kernel,
                     .grid = {(words + THREADS - 1) / THREADS, 1, 1},
                     .block = {THREADS, 1, 1},
                     .parameters = parameters,
                     .parameter_bytes = sizeof parameters};
    sim_forget_launches(side->device);
    DeviceStatus status = side->device->ops->launch(side->device, &launch, NULL);
    size_t count;
    side->repeats += sim_launches(side->device, &count)->is_repeat;
    const Touched *touches = sim_touches(side->device, &count);
    for (size_t i = 0; i < count; i++) { /* as the runtime does */
        uint64_t at = touches[i].start - side->arrays[HOSTS];
        if (at < BYTES && touch_writes(touches[i].touch))
            side->device->ops->read(side->device, touches[i].start, side->hosts + at,
                                    BYTES - at < TOUCHED_SPAN_BYTES ? BYTES - at
                                                                    : TOUCHED_SPAN_BYTES);
    }
    return status;
}

static void upload(Side *side, int array, uint32_t start, uint32_t bytes, uint64_t seed)
{
    uint8_t data[BYTES];
    Random random = {seed};
    for (uint32_t i = 0; i < bytes; i++)
        data[i] = (uint8_t)random_next(&random);
    if (array == HOSTS)
        memcpy(side->hosts + start, data, bytes);
    else
        side->device->ops->write(side->device, side->arrays[array] + start, data, bytes);
}

static void describe_launch(const Side *side, Text *out)
{
    size_t count;
    const SimLaunch *result = sim_launches(side->device, &count);
    text_add_bytes(out, &result->traffic, sizeof result->traffic);
    text_addf(out, "%a %d %d", result->estimate.seconds, result->estimate.limit,
              (int)result->blocks_run);
    for (size_t i = 0; i < result->lines.count; i++)
        text_add_bytes(out, &result->lines.items[i].traffic, sizeof(Traffic));
    const Touched *touches = sim_touches(side->device, &count);
    for (const Touched *touched = touches; touched < touches + count; touched++) {
        text_addf(out, "%zx %d %d %d", (size_t)touched->start, touched->line, touched->touch,
                  touched->keeps_values);
        text_add_bytes(out, touched->bytes, touched->bytes ? TOUCHED_SPAN_BYTES / 8 : 0);
    }
}

static void describe_state(const Side *side, int arrays, Text *out)
{
    for (int i = 0; i < arrays; i++) {
        uint8_t data[BYTES];
        DeviceAddress first = 0, address = side->arrays[i];
        side->device->ops->read(side->device, address, data, BYTES);
        text_add_bytes(out, i == HOSTS ? side->hosts : data, BYTES);
        if (i != HOSTS)
            text_addf(out, "%d %d",
                      (int)sim_count_unwritten(side->device, (DeviceRows){address, BYTES, BYTES, 1},
                                               &first),
                      sim_blame_junk(side->device, address, BYTES, NULL));
    }
    for (const Finding *finding = side->findings.items;
         finding < side->findings.items + side->findings.count; finding++)
        text_addf(out, "%d %d %s", finding->severity, (int)finding->count, finding->message);
    text_add(out, text_string(&side->printed));
}

/* Does what the seed says, and adds all that can be seen afterwards. */
static void take_step(Side *side, int arrays, uint64_t seed, Text *seen)
{
    Random random = {seed};
    Device *device = side->device;
    int kind = random_between(&random, 0, 19), from = random_between(&random, 0, arrays - 1);
    int to = random_between(&random, 0, arrays - 1), plain = to % HOSTS;
    bool is_whole = random_between(&random, 0, 2);
    uint32_t bytes = is_whole ? BYTES : (uint32_t)random_between(&random, 1, BYTES);
    uint32_t start = (uint32_t)random_between(&random, 0, (int)(BYTES - bytes));
    DeviceRows rows = {side->arrays[plain] + start, bytes, bytes, 1};
    if (kind < 12) {
        const char *kernel = kernels[random_next(&random) % COUNT_OF(kernels)].name;
        text_addf(seen, "%d", launch(side, kernel, from, to, (bytes + 3) / 4));
        describe_launch(side, seen);
    } else if (kind < 15) {
        upload(side, to, start, bytes, seed);
    } else if (kind < 17) {
        device->ops->fill(device, rows, (uint8_t)from);
    } else if (kind < 19) {
        device->ops->copy(device, rows, side->arrays[(plain + 1) % HOSTS], bytes);
    } else {
        device->ops->release(device, side->arrays[plain]);
        device->ops->allocate(device, BYTES, &side->arrays[plain]);
    }
    describe_state(side, arrays, seen);
}

/* A few steps again and again, and now and then another between them. */
static size_t compare_on_a_loop(uint64_t seed)
{
    static Side sides[2];
    Random random = {seed};
    int arrays = seed % 4 == 0 ? ARRAYS : HOSTS, period = random_between(&random, 1, 4);
    for (Side *side = sides; side < sides + 2; side++) {
        open_side(side, (SimOptions){.skips_repeats = side > sides});
        sim_note_touches(side->device, seed % 3 == 1);
        sim_note_kept_values(side->device, seed % 6 == 1);
        sim_set_host(side->device,
                     (SimHost){.context = side, .fetch = fetch, .is_remote = is_remote});
        if (arrays == ARRAYS)
            sim_add_host_memory(side->device, &side->arrays[HOSTS], BYTES);
        for (int i = 0; i < (int)(seed % 5) && i < arrays; i++)
            upload(side, i, 0, BYTES, seed + (uint64_t)i);
    }
    for (int step = 0; step < 7 * period; step++) {
        uint64_t choice = random_between(&random, 0, 6) ? 100 * seed + (uint64_t)(step % period)
                                                        : random_next(&random);
        Text seen[2] = {{0}};
        for (int i = 0; i < 2; i++)
            take_step(&sides[i], arrays, choice, &seen[i]);
        cr_assert(seen[0].length == seen[1].length &&
                      memcmp(seen[0].data, seen[1].data, seen[0].length) == 0,
                  "seed %d, step %d", (int)seed, step);
        text_free(&seen[0]);
        text_free(&seen[1]);
    }
    close_side(&sides[0]);
    close_side(&sides[1]);
    return sides[1].repeats;
}

Test(repeats, nothing_that_can_be_seen_differs_from_running_every_launch)
{
    size_t repeats = 0;
    for (uint64_t seed = 0; seed < 200; seed++)
        repeats += compare_on_a_loop(seed);
    cr_expect_gt(repeats, 400);
}

static size_t runs_in_loop(const char *first, const char *second, bool clears, bool uploads)
{
    static Side side;
    open_side(&side, (SimOptions){.skips_repeats = true});
    for (int round = 0; round < 10; round++) {
        if (round == 0 || uploads)
            upload(&side, 0, 0, BYTES, 1);
        if (clears)
            side.device->ops->fill(side.device, (DeviceRows){side.arrays[1], BYTES, BYTES, 1}, 0);
        launch(&side, first, 0, 1, WORDS);
        launch(&side, second, 0, 1, WORDS);
    }
    close_side(&side);
    return 20 - side.repeats;
}

Test(repeats, a_timing_loop_runs_each_kernel_once)
{
    cr_expect_eq(runs_in_loop("copy", "copy", false, false), 1);
    cr_expect_eq(runs_in_loop("copy", "copy", true, true), 1);
    cr_expect_eq(runs_in_loop("low_bytes", "low_bytes", false, false), 1);
    cr_expect_eq(runs_in_loop("copy", "number", false, true), 2);
    cr_expect_eq(runs_in_loop("copy", "bump", false, false), 2);
    cr_expect_eq(runs_in_loop("sum", "print", true, false), 2);
    cr_expect_eq(runs_in_loop("clock", "clock", false, false), 20);
    cr_expect_eq(runs_in_loop("tick", "count", false, false), 20);
}

Test(repeats, they_use_none_of_the_limit_but_an_endless_loop_still_ends)
{
    static Side side;
    open_side(&side, (SimOptions){.skips_repeats = true, .instruction_limit = 100});
    for (int i = 0; i < 100010 && launch(&side, "number", 0, 1, 1) == DEVICE_OK; i++)
        continue;
    cr_expect_geq(side.repeats, 100000);
    cr_expect_not_null(findings_find(&side.findings, FINDING_TIMEOUT, -1));
    close_side(&side);
}
