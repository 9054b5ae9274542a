/* test_grid.c: grid.sync(), written as cooperative groups write it. */
#include "sim/rig.h"

#define SYNC                                                                   \
    "{ .reg .b32 %lo, %hi, %old, %now; .reg .b64 %word; .reg .pred %q;"        \
    "mov.u32 %lo, %envreg2; mov.u32 %hi, %envreg1; mov.b64 %word, {%lo, %hi};" \
    "barrier.sync 0; setp.ne.u32 %q, %t, 0; @%q bra met;"                      \
    "atom.add.release.gpu.u32 %old, [%word+4], 1;"                             \
    "poll: ld.acquire.gpu.u32 %now, [%word+4]; xor.b32 %now, %now, %old;"      \
    "setp.ge.s32 %q, %now, 0; @%q bra poll; met: barrier.sync 0; }"
/* Of three blocks of 64: %rd1 is this thread's word of `out`, and %rd2 the next block's. */
#define PLACES                                                                    \
    "mad.wide.u32 %rd1, %b, 256, %mine; add.u32 %r2, %b, 1; rem.u32 %r2, %r2, 3;" \
    "mad.wide.u32 %rd2, %r2, 256, %mine;"
#define TOGETHER .blocks = 3, .threads = 64, .is_cooperative = true
#define PUT "st.global.u32 [%rd1], %b;"
#define GET "ld.global.u32 %r1, [%rd2]; st.global.u32 [%rd1+1024], %r1;"

Test(grid, a_sync_orders_the_blocks)
{
    const Outcome *run = RUN(.body = PLACES PUT SYNC GET, TOGETHER);
    expect_clean(run);
    cr_expect(run->out[256] == 1 && run->out[256 + 64] == 2 && run->out[256 + 191] == 0);
    cr_expect_eq(run->launch.blocks_run, 3);
    cr_expect_eq(COUNTS(run, GLOBAL_LOAD).requests, 6, "the wait is no traffic");
}

Test(grid, within_a_phase_they_race_as_ever)
{
    const char *const bodies[] = {PLACES PUT "\n" GET SYNC, PLACES SYNC PUT "\n" GET SYNC,
                                  PLACES PUT SYNC "\n" GET "\nst.global.u32 [%rd1], 7;" SYNC};
    for (size_t i = 0; i < 3; i++)
        expect_finding(RUN(.body = bodies[i], TOGETHER), FINDING_RACE_GLOBAL, 2,
                       "nothing orders the blocks");
}

Test(grid, each_block_keeps_its_shared_memory_and_its_junk)
{
#define LOWER_HALF_ONLY(offset)                                              \
    PLACES "st.shared.u32 [%s], %b;\nld.shared.u32 %r3, [%s+512];" SYNC SYNC \
           "\nld.shared.u32 %r1, [s+" #offset "]; st.global.u32 [%rd1], %r1;"
    const Outcome *run = RUN(.body = LOWER_HALF_ONLY(252), TOGETHER);
    expect_clean(run);
    cr_expect(run->out[0] == 0 && run->out[64] == 1 && run->out[128] == 2);
    expect_finding(RUN(.body = LOWER_HALF_ONLY(256), TOGETHER), FINDING_UNINITIALIZED_SHARED, 3,
                   "block 0");
    expect_finding(RUN(.body = LOWER_HALF_ONLY(252) "st.global.u32 [%rd1], %r3;", TOGETHER),
                   FINDING_UNINITIALIZED_SHARED, 2, "block 0");
}

Test(grid, a_copy_stays_pending_across_it)
{
#define COPY_ACROSS(wait)                                   \
    "cp.async.ca.shared.global [%s], [%in+8], 4;" SYNC wait \
    "\nld.shared.u32 %r1, [%s]; st.global.u32 [%mine], %r1;"
    const Outcome *run = RUN(.body = COPY_ACROSS("cp.async.wait_all;"), TOGETHER);
    expect_clean(run);
    cr_expect_eq(run->out[5], 2);
    expect_finding(RUN(.body = COPY_ACROSS(""), TOGETHER), FINDING_RACE_SHARED, 2, "asynchronous");
}

Test(grid, a_block_that_leaves_early_is_waited_for_in_vain)
{
    const Outcome *run = RUN(.body = SYNC "setp.eq.u32 %p1, %b, 1; @%p1 ret;\n" SYNC, TOGETHER);
    expect_finding(run, FINDING_DIVERGENT_BARRIER, 2,
                   "1 of the launch's 3 blocks ended without it");
    cr_expect_eq(run->status, DEVICE_LAUNCH_TIMEOUT);
}

Test(grid, the_trace_holds_each_block_once)
{
    Trace trace = {.request.surveys = true};
    RUN(.body = PLACES PUT SYNC GET, TOGETHER, .options.trace = &trace);
    cr_assert_eq(trace.launches[0].block_count, 3);
    const TraceBlock *block = &trace.launches[0].blocks[0];
    cr_expect_eq(block->steps[0].phase, 0);
    cr_expect_eq(block->steps[block->step_count - 1].phase, 2);
    for (size_t i = 0; i < block->step_count; i++)
        cr_expect_eq(block->steps[i].stray_lanes, 0);
    RUN(.body = "ret;");
    trace_free(&trace);
}

Test(grid, an_ordinary_launch_is_told_apart_from_a_trap)
{
    const char *before = ".file 2 \"/cuda/include/cooperative_groups.h\"";
#define UNLESS_COOPERATIVE "mov.u32 %r1, %envreg1; setp.ne.u32 %p1, %r1, 0; @%p1 ret;"
    expect_finding(RUN(.before = before, .body = UNLESS_COOPERATIVE ".loc 2 180 0 trap;"),
                   FINDING_KERNEL_TRAP, 1, "unless the launch is cooperative");
    expect_finding(RUN(.before = before, .body = UNLESS_COOPERATIVE "trap;"), FINDING_KERNEL_TRAP,
                   1, "ran into a trap");
}

Test(grid, a_sample_waits_only_for_its_own_blocks_and_says_so)
{
    const Outcome *run = RUN(.body = PLACES PUT SYNC GET, TOGETHER, .options.sample_blocks = 2);
    expect_clean(run);
    cr_expect_eq(run->launch.blocks_run, 2);
    cr_expect(sim_sample(run->device).has_synced_grid);
}
