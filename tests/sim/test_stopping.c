/* test_stopping.c: at the limit, a block that cannot end is told from one that is only long. */
#include "rig.h"

static const Outcome *stopped(const char *body, uint32_t blocks, uint32_t threads)
{
    const Outcome *run = RUN(.options = {.explains_stops = true, .instruction_limit = 40000},
                             .blocks = blocks, .threads = threads, .body = body);
    cr_expect_eq(run->status, DEVICE_LAUNCH_TIMEOUT, "%s", body);
    cr_expect(sim_stop(run->device)->has_stopped, "%s", body);
    return run;
}

static void expect_endless(const char *body, uint32_t threads)
{
    const Outcome *run = stopped(body, 1, threads);
    cr_expect(sim_stop(run->device)->is_endless, "%s", body);
    cr_expect_not_null(findings_find(&run->findings, FINDING_TIMEOUT, -1), "%s", body);
}

static void expect_long(const char *body, uint32_t blocks, uint32_t threads)
{
    const Outcome *run = stopped(body, blocks, threads);
    cr_expect_not(sim_stop(run->device)->is_endless, "%s", body);
    cr_expect_eq(run->findings.count, 0, "%s", body);
}

#define START "mov.u32 %r1, 0; mov.u32 %r2, 0;\n"
#define WHILE_BELOW(n) "setp.lt.u32 %p1, %r1, " #n "; @%p1 bra again;\n"
#define KEEP "st.global.u32 [%mine], %r2;\n"

Test(stopping, a_loop_whose_condition_comes_round_unchanged_is_endless)
{
    /* The sum grows, but the counter was forgotten. */
    expect_endless(START "again: add.u32 %r2, %r2, 3;\n" WHILE_BELOW(9) KEEP, 32);
    /* A stride of 0 is doubled, with a barrier in each round. */
    expect_endless(START "again: bar.sync 0; shl.b32 %r1, %r1, 1;\n" WHILE_BELOW(9), 128);
    /* The counter wraps before it reaches its bound. */
    expect_endless(START "again: add.u32 %r1, %r1, 1; and.b32 %r1, %r1, 63;\n" WHILE_BELOW(99), 64);
    /* One warp spins, and the other waits for it at a barrier. */
    expect_endless(
        START "setp.ge.u32 %p2, %t, 32; @%p2 bra wait;\n"
              "again: ld.volatile.global.u32 %r1, [%out];\n" WHILE_BELOW(1) "wait: bar.sync 0;\n",
        64);
}

Test(stopping, a_loop_that_gets_somewhere_is_only_long)
{
    expect_long(START "again: add.u32 %r1, %r1, 1;\n" WHILE_BELOW(1000000), 1, 1);
    expect_long(START "again: bar.sync 0; add.u32 %r1, %r1, 1;\n" WHILE_BELOW(1000000), 1, 96);
    /* Only the high word of its counter changes. */
    expect_long("mov.u64 %rd1, 0;\nagain: add.u64 %rd1, %rd1, 0x100000000;\n"
                "setp.lt.u64 %p1, %rd1, 0x100000000000000; @%p1 bra again;\n",
                1, 32);
    /* Its condition stays the same, until a count that no branch sees changes it through memory. */
    expect_long(START "again: add.u32 %r2, %r2, 1; shr.u32 %r3, %r2, 20;\n"
                      "st.global.u32 [%mine], %r3; ld.global.u32 %r1, [%mine];\n" WHILE_BELOW(1),
                1, 32);
    /* One warp spins for the other, which is still counting. */
    expect_long(
        START "setp.ge.u32 %p2, %t, 32; @%p2 bra count;\n"
              "again: ld.volatile.global.u32 %r1, [%out];\n" WHILE_BELOW(
                  1) "ret;\n"
                     "count: add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, 1000000; @%p1 bra count;\n"
                     "st.volatile.global.u32 [%out], 1;\n",
        1, 64);
}

Test(stopping, the_blocks_that_ended_keep_their_counts)
{
    const char *body = "ld.global.u32 %r2, [%in]; st.shared.u32 [%s], %r2;\n";
    expect_long(body, 100000, 32);
    const SimLaunch *launch = &stopped(body, 100000, 32)->launch;
    cr_expect_gt(launch->blocks_run, 100);
    cr_expect_leq(launch->traffic.access[ACCESS_GLOBAL_LOAD].requests - launch->blocks_run, 1);
}

Test(stopping, a_sample_scales_its_counts_up_and_runs_no_block_twice)
{
    /* Every block adds 1 to a word of its own, and the last makes a load as well. */
    const Outcome *run =
        RUN(.options.samples_launches = true, .blocks = RIG_WORDS, .threads = 1,
            .body = "mul.wide.u32 %rd1, %b, 4; add.u64 %rd1, %out, %rd1;\n"
                    "red.global.add.u32 [%rd1], 1; setp.ne.u32 %p1, %b, 4095; @%p1 ret;\n"
                    "ld.global.u32 %r2, [%in]; st.shared.u32 [%s], %r2;\n");
    uint64_t ran = 0;
    for (int i = 0; i < RIG_WORDS; i++) {
        cr_expect_leq(run->out[i], 1);
        ran += run->out[i];
    }
    expect_clean(run);
    cr_expect(run->launch.is_sampled && run->out[0] && run->out[RIG_WORDS - 1]);
    cr_expect(ran == run->launch.blocks_run && ran < RIG_WORDS / 8);
    cr_expect_eq(COUNTS(run, GLOBAL_ATOMIC).requests, RIG_WORDS);
    cr_expect_eq(COUNTS(run, GLOBAL_LOAD).requests, 1);
}
