/* test_flow.c: branches, barriers, collectives and calls. */
#include "sim/rig.h"

#define KEEP "st.global.u32 [%mine], %r1;"
#define LOW "setp.lt.u32 %p1, %t, 5;"

Test(flow, lanes_meet_after_a_side_block_that_follows_the_return)
{
    const Outcome *run = RUN(.body = LOW "mov.u32 %r1, 1; @%p1 bra side; join:" KEEP "ret;"
                                         "side: mov.u32 %r1, 2; bra join;");
    cr_expect(run->out[4] == 2 && run->out[5] == 1);
    cr_expect_eq(COUNTS(run, GLOBAL_STORE).requests, 1);
}

Test(flow, lanes_meet_at_each_round_and_after_a_loop)
{
    /* Lane t makes t % 4 + 1 rounds; the low lanes take a shortcut to the top. */
    const Outcome *run = RUN(.body = LOW "and.b32 %r2, %t, 3; mov.u32 %r1, 0;"
                                         "top: st.shared.u32 [%s], %r1; add.u32 %r1, %r1, 1;"
                                         "setp.gt.u32 %p2, %r1, %r2; @%p2 bra done; @%p1 bra top;"
                                         "st.global.u32 [%mine+128], %r1; bra top; done:" KEEP);
    cr_expect(run->out[0] == 1 && run->out[7] == 4);
    cr_expect_eq(COUNTS(run, SHARED_STORE).requests, 4);
    cr_expect_eq(COUNTS(run, GLOBAL_STORE).requests, 3 + 1);
}

Test(flow, a_loop_with_two_entries_runs)
{
    const Outcome *run = RUN(.body = LOW "mov.u32 %r1, 0; @%p1 bra second;"
                                         "first: add.u32 %r1, %r1, 10; second: add.u32 %r1, %r1, 1;"
                                         "setp.lt.u32 %p2, %r1, 30; @%p2 bra first;" KEEP);
    cr_expect(run->out[0] == 34 && run->out[5] == 33);
}

Test(flow, a_lock_passes_from_thread_to_thread)
{
    const Outcome *run =
        RUN(.blocks = 2, .threads = 64,
            .body = "spin: atom.global.cas.b32 %r1, [%out], 0, 1; setp.ne.u32 %p1, %r1, 0;"
                    "@%p1 bra spin; membar.gl; ld.global.u32 %r2, [%out+4]; add.u32 %r2, %r2, 1;"
                    "st.global.u32 [%out+4], %r2; membar.gl; atom.global.exch.b32 %r3, [%out], 0;");
    expect_clean(run);
    cr_expect_eq(run->out[1], 128);
}

Test(flow, a_warp_may_wait_for_a_later_warp)
{
    expect_clean(RUN(.threads = 64, .body = "setp.eq.u32 %p1, %t, 63;"
                                            "@%p1 st.volatile.global.u32 [%out], 1;"
                                            "spin: ld.volatile.global.u32 %r1, [%out];"
                                            "setp.eq.u32 %p2, %r1, 0; @%p2 bra spin;"));
}

Test(barriers, threads_that_have_returned_hold_up_nothing)
{
    const Outcome *run = RUN(.threads = 96, .body = LOW "@!%p1 st.global.u32 [%mine], 9; @!%p1 ret;"
                                                        "bar.red.popc.u32 %r1, 0, %p1;" KEEP);
    expect_clean(run);
    cr_expect(run->out[0] == 5 && run->out[95] == 9);
}

Test(barriers, two_arms_are_two_barriers)
{
    expect_finding(RUN(.threads = 64, .body = "setp.lt.u32 %p1, %t, 32; @%p1 bra low;\n"
                                              "bar.sync 0; ret;\nlow: bar.sync 0;"),
                   FINDING_DIVERGENT_BARRIER, 3, "but thread 32 at another one, on line 2");
}

Test(barriers, a_thread_may_not_skip_one_and_go_on)
{
    expect_finding(RUN(.body = LOW "@%p1 bra over;\nbar.sync 0;\nover:" KEEP),
                   FINDING_DIVERGENT_BARRIER, 2, "thread 0 skipped it and went on to line 3");
}

Test(barriers, a_thread_may_leave_a_loop_of_barriers_early)
{
    expect_clean(RUN(.threads = 64, .body = "mov.u32 %r1, 0; top: bar.sync 0;" KEEP
                                            "add.u32 %r1, %r1, 20; setp.lt.u32 %p1, %r1, %t;"
                                            "@%p1 bra top;"));
}

Test(barriers, a_deadlock_ends_the_launch)
{
    const Outcome *run = RUN(.threads = 64, .body = "shr.u32 %r1, %t, 5; bar.sync %r1;");
    cr_expect_eq(run->status, DEVICE_LAUNCH_TIMEOUT);
    expect_finding(run, FINDING_DIVERGENT_BARRIER, 1, "for ever");
}

Test(barriers, a_producer_arrives_and_a_consumer_waits)
{
    const Outcome *run =
        RUN(.threads = 64, .body = "setp.lt.u32 %p1, %t, 32; @%p1 bra take;"
                                   "st.shared.u32 [%s], %t; bar.arrive 1, 64; ret;"
                                   "take: bar.sync 1, 64; ld.shared.u32 %r1, [%s+128];" KEEP);
    expect_clean(run);
    cr_expect_eq(run->out[3], 35);
}

Test(collectives, give_each_lane_its_result)
{
    const struct {
        const char *body;
        uint32_t lane_2, lane_30;
    } cases[] = {
        {"shfl.sync.down.b32 %r1, %t, 3, 31, -1;" KEEP, 5, 30},
        {"shfl.sync.up.b32 %r1, %t, 3, 0, -1;" KEEP, 2, 27},
        {"shfl.sync.idx.b32 %r1, %t, 1, 0x181f, -1;" KEEP, 1, 25},
        {"shfl.sync.down.b32 %r2|%p1, %t, 2, 31, -1; selp.b32 %r1, 1, 0, %p1;" KEEP, 1, 0},
        {LOW "vote.sync.ballot.b32 %r1, !%p1, -1;" KEEP, ~31U, ~31U},
        {"and.b32 %r2, %t, 16; match.any.sync.b32 %r1, %r2, -1;" KEEP, 0xffff, 0xffff0000},
        {"redux.sync.add.u32 %r1, %t, -1;" KEEP, 496, 496},
        {"sub.s32 %r2, 3, %t; redux.sync.min.s32 %r1, %r2, -1;" KEEP, -28U, -28U},
        {LOW "@%p1 activemask.b32 %r1;" KEEP, 31, 0},
        {LOW "@%p1 bra low; shfl.sync.idx.b32 %r1, 70, 0, 31, -1; bra join;"
             "low: shfl.sync.idx.b32 %r1, 80, 31, 31, -1; join:" KEEP,
         70, 80},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const Outcome *run = RUN(.body = cases[i].body);
        expect_clean(run);
        cr_expect(run->out[2] == cases[i].lane_2 && run->out[30] == cases[i].lane_30,
                  "%s gave %u and %u", cases[i].body, run->out[2], run->out[30]);
    }
}

Test(collectives, a_partner_may_not_wait_at_a_barrier_instead)
{
    expect_finding(RUN(.body = LOW "@%p1 bar.warp.sync -1;\nbar.sync 0;"),
                   FINDING_DIVERGENT_BARRIER, 1, "mask 0xffffffff, but lane 5");
}

#define CALL(target, argument, result)                                                  \
    "{ .param .b32 a; .param .b32 r; st.param.b32 [a], " argument "; call (r), " target \
    ", (a); ld.param.b32 " result ", [r]; }"

/* Keeps n in a local array across the inner call. */
static const char factorial[] =
    ".func (.param .b32 result) factorial(.param .b32 n) { .reg .b32 %r<3>; .reg .pred %p;"
    ".local .align 4 .b8 own[4]; ld.param.b32 %r1, [n]; st.local.b32 [own], %r1;"
    "st.param.b32 [result], 1; setp.eq.u32 %p, %r1, 0; @%p ret; sub.u32 %r1, %r1, 1;" CALL(
        "factorial", "%r1", "%r2") "ld.local.b32 %r1, [own]; mul.lo.u32 %r2, %r2, %r1;"
                                   "st.param.b32 [result], %r2; ret; }";

Test(calls, each_lane_recurses_to_its_own_depth)
{
    const Outcome *run = RUN(.before = factorial, .body = CALL("factorial", "%t", "%r1") KEEP);
    expect_clean(run);
    cr_expect(run->out[0] == 1 && run->out[5] == 120 && run->out[10] == 3628800);
    cr_expect_eq(COUNTS(run, GLOBAL_STORE).requests, 1);
}

Test(calls, endless_recursion_is_stopped)
{
    const Outcome *run = RUN(.before = factorial, .body = CALL("factorial", "-1", "%r1") KEEP);
    cr_expect_eq(run->status, DEVICE_STACK_ERROR);
    expect_finding(run, FINDING_RESOURCE_LIMIT, 1, "1024 calls deep");
}

Test(calls, go_through_pointers)
{
    const Outcome *run =
        RUN(.before = factorial, .body = "mov.u64 %rd1, factorial;" CALL("%rd1", "4", "%r1") KEEP);
    cr_expect_eq(run->out[31], 24);
    run = RUN(.body = CALL("%out", "4", "%r1"));
    cr_expect_eq(run->status, DEVICE_INVALID_PC);
    expect_finding(run, FINDING_KERNEL_TRAP, 1, "no device function");
}

Test(calls, printf_prints_for_each_thread)
{
    const Outcome *run =
        RUN(.threads = 3,
            .before = ".extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);"
                      ".global .b8 format[4] = {37, 100, 59};",
            .body = ".local .align 8 .b8 own[4]; st.local.u32 [own], %t;"
                    ".param .b64 a, b; .param .b32 r; st.param.b64 [a], format;"
                    "st.param.b64 [b], own; call (r), vprintf, (a, b);");
    expect_clean(run);
    cr_expect_str_eq(text_string(&run->printed), "0;1;2;");
}

Test(copies, an_asynchronous_copy_arrives)
{
    const Outcome *run =
        RUN(.body = "mad.wide.u32 %rd1, %t, 16, %in; mad.lo.u32 %r2, %t, 16, s;"
                    "cp.async.cg.shared.global [%r2], [%rd1], 16, 16;"
                    "cp.async.wait_all; bar.sync 0; ld.shared.u32 %r1, [%s];" KEEP);
    expect_clean(run);
    cr_expect_eq(run->out[31], 31);
    cr_expect_eq(COUNTS(run, GLOBAL_LOAD).cost, 16);
}

/* The absent lane gives 0, so its other value has to be one that a sum of floats shows. */
Test(flow, a_float_from_an_absent_lane_is_junk)
{
    const Outcome *run = RUN(.body = "mov.f32 %f1, 100.0;\n"
                                     "shfl.sync.down.b32 %f2, %f1, 1, 31, -1;\n"
                                     "add.f32 %f1, %f1, %f2; st.global.f32 [%mine], %f1;",
                             .threads = 20);
    expect_finding(run, FINDING_SHUFFLE_SOURCE, 2, "is in `out`");
}
