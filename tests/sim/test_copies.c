/* test_copies.c: cp.async with a zero fill, mbarriers, and vector atomics. */
#include "sim/rig.h"

/* Lane t copies 16 bytes from in + %rd2 + 16 t, of which %r1 are read, and keeps its first word. */
#define COPY(amount)                                                                         \
    "mad.wide.u32 %rd1, %t, 16, %in; add.u64 %rd1, %rd1, %rd2; mad.lo.u32 %r2, %t, 16, s;\n" \
    "cp.async.cg.shared.global [%r2], [%rd1], 16, " amount "; cp.async.wait_all;\n"          \
    "ld.shared.v4.u32 {%r3, %r4, %r5, %r6}, [%r2]; mad.wide.u32 %rd3, %t, 16, %out;"         \
    "st.global.v4.u32 [%rd3], {%r3, %r4, %r5, %r6};"

/* The last 64 bytes of `in` are those of lanes 0 to 3. */
#define NEAR_THE_END "mov.u64 %rd2, 16320;"

Test(copies, lanes_that_read_nothing_are_no_traffic_and_no_fault)
{
    const Outcome *run =
        RUN(.body = NEAR_THE_END "setp.lt.u32 %p1, %t, 4; selp.u32 %r1, 16, 0, %p1;" COPY("%r1"));
    expect_clean(run);
    cr_expect(run->out[15] == 4095 && run->out[16] == 0);
    cr_expect_eq(COUNTS(run, GLOBAL_LOAD).lanes, 4);
    cr_expect_eq(COUNTS(run, GLOBAL_LOAD).cost, 2);
    cr_expect_eq(COUNTS(run, SHARED_STORE).lanes, 32);

    run = RUN(.body = NEAR_THE_END "setp.ge.u32 %p1, %t, 3;" COPY("%p1"));
    expect_clean(run);
    cr_expect(run->out[11] == 4091 && run->out[12] == 0);
}

Test(copies, only_the_bytes_that_are_read_have_to_exist)
{
    const char *cut =
        ".global .align 16 .b8 cut[21] = {1,1,1,1,2,2,2,2,3,3,3,3,4,4,4,4,5,5,5,5,6};";
#define FROM_CUT(bytes)                                                      \
    "mov.u64 %in, cut; mov.u64 %rd2, 0; mad.lo.s32 %r1, %t, -16, " bytes ";" \
    "max.s32 %r1, %r1, 0; min.s32 %r1, %r1, 16;" COPY("%r1")
    const Outcome *run = RUN(.before = cut, .body = FROM_CUT("21"));
    expect_clean(run);
    cr_expect(run->out[4] == 0x05050505 && run->out[5] == 6 && run->out[6] == 0);
    cr_expect_eq(COUNTS(run, GLOBAL_LOAD).requests, 1);
    cr_expect_eq(COUNTS(run, GLOBAL_LOAD).cost, 1);
    expect_finding(RUN(.before = cut, .body = FROM_CUT("22")), FINDING_OUT_OF_BOUNDS_GLOBAL, 2,
                   "thread 1 of block 0 read byte 21 of `cut`");
}

Test(copies, zeros_are_a_write_that_has_to_be_waited_for)
{
    expect_finding(RUN(.body = "cp.async.ca.shared.global [%s], [%in], 4, 0; bar.sync 0;\n"
                               "ld.shared.u32 %r1, [%s]; st.global.u32 [%mine], %r1;"),
                   FINDING_RACE_SHARED, 2, "asynchronous copy");
}

Test(mbarriers, a_missing_arrival_is_the_kernels_fault)
{
#define MEET(count)                                                                      \
    "setp.eq.u32 %p1, %t, 0; @%p1 mbarrier.init.shared.b64 [s], " #count "; bar.sync 0;" \
    "mbarrier.arrive.shared.b64 %rd1, [s];\n"                                            \
    "again: mbarrier.test_wait.shared.b64 %p2, [s], %rd1; @!%p2 bra again;"
    expect_clean(RUN(.body = MEET(33), .threads = 33, .blocks = 2));
    expect_finding(RUN(.body = MEET(2), .threads = 1, .blocks = 2), FINDING_DIVERGENT_BARRIER, 2,
                   "for ever");
}

#define ADD_VECTOR(address)                             \
    "mov.f32 %f1, 0f3f800000; mov.f32 %f2, 0f40000000;" \
    "atom.global.add.v4.f32 {%f3, %f4, %f5, %f6}, [" address "], {%f1, %f2, %f1, %f2};"

Test(vector_atomics, are_one_request_and_update_each_element)
{
    const Outcome *run = RUN(.body = ADD_VECTOR("%out") "st.global.f32 [%mine+64], %f6;");
    expect_clean(run);
    cr_expect(run->out[2] == 0x42000000 && run->out[3] == 0x42800000, "32 and 64");
    cr_expect_eq(run->out[16 + 2], 0x40800000, "lane 2 found 4");
    cr_expect_eq(COUNTS(run, GLOBAL_ATOMIC).requests, 1);
    cr_expect_eq(COUNTS(run, GLOBAL_ATOMIC).bytes, 32 * 16);
}

Test(vector_atomics, are_checked_as_a_whole)
{
    expect_finding(RUN(.body = ADD_VECTOR("%out+8")), FINDING_MISALIGNED, 1, "16 bytes");
    expect_finding(RUN(.body = ADD_VECTOR("%out") "\nst.global.u32 [%mine+12], %t;"),
                   FINDING_RACE_GLOBAL, 2, "byte 12");
}
