/* test_strips.c: packed stamps say what a plain array of them would, and large tables stay checked.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "sim/machine.h"
#include "sim/rig.h"

/* More strips than stay open at once. */
enum { PAGES = 16 * BRIEFLY_OPEN_STRIPS / STRIP_CELLS };

typedef struct {
    Sim *sim;
    Random random;
    Page pages[PAGES];
    Stamp plain[PAGES][PLANE_COUNT][PAGE_BYTES]; /* for each byte */
} Model;

static unsigned pick(Model *model, unsigned count)
{
    return (unsigned)(random_next(&model->random) % count);
}

static Stamp *stamps_of(Model *model, Page *page, unsigned plane, uint32_t cell)
{
    Cells *cells = page_cells(model->sim, page, cell);
    if (plane && !cells->others[0])
        page_make_others(model->sim, page, cells);
    return plane ? cells->others[plane - 1] : cells->writers;
}

/* Threads in some pattern touch some cells of a strip, by painting it or by opening it. */
static void touch_a_strip(Model *model)
{
    static const uint32_t masks[] = {ALL_LANES,  ALL_LANES,  0xffff,
                                     0xffff0000, 0x55555555, 0x00fff000};
    static const int16_t steps[] = {0, 1, 1, 1, -1, 16};
    unsigned number = pick(model, PAGES), plane = pick(model, PLANE_COUNT);
    Page *page = &model->pages[number];
    page_need_cells(model->sim, page, pick(model, 4000) ? 4 : 1 + pick(model, 2));
    uint32_t strip = pick(model, strip_count(page));
    Stroke stroke = {.first = stamp_at(model->sim->order.now, plane ? TOUCH_READ : TOUCH_WRITE,
                                       1 + (int)pick(model, 2)) +
                              32 + 32 * pick(model, 2),
                     .cells = pick(model, 4) ? masks[pick(model, COUNT_OF(masks))]
                                             : 1U | pick(model, ALL_LANES),
                     .advances = pick(model, 4) ? 0xfffffffe : 0x55555554,
                     .step = steps[pick(model, COUNT_OF(steps))],
                     .plane = (uint8_t)plane};
    bool is_painted = pick(model, 2) && strips_paint(model->sim, page, strip, stroke);
    FOR_EACH_BIT (i, stroke.cells) {
        uint32_t cell = strip * STRIP_CELLS + i;
        Stamp stamp = stroke.first +
                      (Stamp)((int64_t)stroke.step * lane_count(stroke.advances & ((2U << i) - 1)));
        if (!is_painted)
            stamps_of(model, page, plane, cell)[i] = stamp;
        for (uint32_t at = cell << page->shift; at < (cell + 1) << page->shift; at++)
            model->plain[number][plane][at] = stamp;
    }
}

static size_t count_differences(Model *model, unsigned number)
{
    Page *page = &model->pages[number];
    size_t differences = 0;
    for (uint32_t at = 0; page->strips && at < PAGE_BYTES; at++) {
        uint32_t cell = at >> page->shift,
                 written = strips_written_since(model->sim, page, cell / STRIP_CELLS, 1);
        differences += page_writer(model->sim, page, at) != model->plain[number][0][at];
        differences += (written >> cell % STRIP_CELLS & 1) != (model->plain[number][0][at] != 0);
    }
    for (uint32_t at = 0; page->strips && at < PAGE_BYTES; at++)
        for (unsigned plane = 0; plane < PLANE_COUNT; plane++)
            differences += stamps_of(model, page, plane,
                                     at >> page->shift)[(at >> page->shift) % STRIP_CELLS] !=
                           model->plain[number][plane][at];
    return differences;
}

Test(strips, keep_every_stamp_through_painting_packing_and_splitting)
{
    Model *model = memory_zeroed(1, sizeof *model);
    Order *order = &(model->sim = memory_zeroed(1, sizeof(Sim)))->order;
    for (unsigned i = 0; i < PAGES; i++) {
        model->pages[i] = (Page){.bytes = PAGE_BYTES,
                                 .background = i % 2 ? stamp_at(0, TOUCH_WRITE, HOST_LINE) : 0};
        for (uint32_t at = 0; at < PAGE_BYTES; at++)
            model->plain[i][PLANE_WRITERS][at] = model->pages[i].background;
    }
    for (int step = 0; step < 16000; step++) {
        if (step % 4000 == 0)
            order->launch_start = order_tick(order);
        if (step % 1000 == 0)
            order->block_start = order_tick(order);
        touch_a_strip(model);
    }
    for (unsigned i = 0; i < PAGES; i++) {
        cr_expect_eq(count_differences(model, i), 0, "page %u", i);
        page_free(model->sim, &model->pages[i]);
    }
    cr_expect_eq(model->sim->strips.used_bytes, 0);
    cr_expect_eq(model->sim->reserved_bytes, 0);
    strips_free(&model->sim->strips);
    free(model->sim);
    free(model);
}

/* Launches the rig's kernel again, with `out` a table of zeros, as `labcheck run` would. */
static const Outcome *run_on_a_table(const char *body, uint32_t blocks, size_t bytes)
{
    Text guarded = {0};
    text_addf(&guarded, "setp.ne.u64 %%p9, %%in, 0; @%%p9 ret; %s", body);
    const Outcome *run = RUN(.options.forgets_writers = true, .body = guarded.data);
    Device *device = run->device;
    DeviceAddress arguments[2] = {0};
    device->ops->allocate(device, bytes, &arguments[1]);
    device->ops->fill(device, (DeviceRows){arguments[1], bytes, bytes, 1}, 0);
    Launch launch = {.kernel = "k",
                     .grid = {blocks, 1, 1},
                     .block = {32, 1, 1},
                     .parameters = arguments,
                     .parameter_bytes = sizeof arguments};
    cr_expect_eq(device->ops->launch(device, &launch, NULL), DEVICE_OK);
    text_free(&guarded);
    return run;
}

/* Blocks write irregular bytes, four to a strip. The last then reads what the first wrote. */
#define SCATTER_THEN_READ(fence)                                                     \
    "mad.lo.u32 %r1, %b, 32, %t; mad.wide.u32 %rd1, %r1, 512, %out; mov.u32 %r2, 0;" \
    "again: st.global.u8 [%rd1], 1; bar.warp.sync -1; add.u64 %rd1, %rd1, 8;"        \
    "add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, 64; @%p1 bra again;" fence           \
    "atom.global.add.u32 %r3, [%out+4], 1; setp.ne.u32 %p2, %r1, 38399; @%p2 ret;\n" \
    "ld.global.u8 %r4, [%out+520]; st.shared.u32 [s], %r4;"

Test(strips, a_sweep_keeps_the_race_and_its_lines_but_not_the_earlier_thread)
{
    const size_t bytes = (size_t)1200 * 32 * 512;
    expect_finding(run_on_a_table(SCATTER_THEN_READ(""), 1200, bytes), FINDING_RACE_GLOBAL, 2,
                   "on line 2, and a thread of another block wrote it on line 1");
    expect_clean(run_on_a_table(SCATTER_THEN_READ("membar.gl;"), 1200, bytes));
}

Test(strips, a_large_table_of_atomics_needs_none_unless_it_is_also_read)
{
    const Outcome *run = run_on_a_table("red.global.add.u32 [%mine], 1;", 2, 4 << 20);
    expect_clean(run);
    cr_expect_null(((const Sim *)run->device)->strips.open);
    expect_finding(run_on_a_table("red.global.add.u32 [%mine], 1;\n"
                                  "ld.global.u32 %r1, [%out+4]; st.shared.u32 [%s], %r1;",
                                  1, 4 << 20),
                   FINDING_RACE_GLOBAL, 2, "atomically wrote it on line 1");
}
