/* test_matrices.c: the checks of matrix instructions. tests/conformance holds their values and
 * counts to a card's. */
#include "sim/rig.h"

#define FILL_SHARED "st.shared.u32 [%s], %t; st.shared.u32 [%s+128], %t;"
#define ROW(stride) "mad.lo.u32 %r9, %t, " #stride ", s;"
#define LOAD_TWO "ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r1, %r2}, [%r9];"
#define KEEP "st.global.u32 [%mine], %r1;"
/* %r1 to %r4 += %r5 to %r8 times %r10 and %r11 */
#define MULTIPLY                                                              \
    "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%r1, %r2, %r3, %r4}," \
    "{%r5, %r6, %r7, %r8}, {%r10, %r11}, {%r1, %r2, %r3, %r4};"
#define FACTORS(a, b)                                                                 \
    "mov.b32 %r5, " a "; mov.b32 %r6, " a "; mov.b32 %r7, " a "; mov.b32 %r8, " a ";" \
    "mov.b32 %r10, " b "; mov.b32 %r11, " b ";"
#define ONES "0x3c003c00"

Test(matrices, a_product_is_rounded_once_and_counted)
{
    const Outcome *run =
        RUN(.body = FACTORS(ONES, ONES) "mov.b32 %r1, 0x4b800000;" MULTIPLY KEEP, .threads = 64);
    expect_clean(run);
    cr_expect_eq(run->out[63], 0x4b800008, "2^24 + 16");
    cr_expect_eq(run->launch.traffic.matrix_instructions, 2);
    run = RUN(.body = FACTORS(ONES, "0x34003400") "mov.b32 %r1, 0x4b800000;" MULTIPLY KEEP);
    cr_expect_eq(run->out[0], 0x4b800000, "each quarter is cut off");
}

Test(matrices, a_guard_chooses_whole_warps)
{
#define GUARDED(threads) \
    FACTORS(ONES, ONES) "setp.lt.u32 %p1, %t, " #threads "; mov.b32 %r1, 0;\n@%p1 " MULTIPLY KEEP
    const Outcome *run = RUN(.body = GUARDED(32), .threads = 64);
    expect_clean(run);
    cr_expect(run->out[31] == 0x41800000 && run->out[32] == 0);
    expect_finding(RUN(.body = GUARDED(16)), FINDING_DIVERGENT_BARRIER, 2, "without lane 16");
    expect_finding(RUN(.body = GUARDED(64), .threads = 40), FINDING_DIVERGENT_BARRIER, 2,
                   "thread 32 of block 0 runs this matrix instruction without lane 8");
}

Test(matrices, only_the_lanes_that_name_a_row_need_an_address)
{
    const Outcome *run = RUN(.body = FILL_SHARED ROW(16) "setp.ge.u32 %p1, %t, 16;"
                                                         "@%p1 mov.u32 %r9, 1;" LOAD_TWO KEEP);
    expect_clean(run);
    cr_expect_eq(run->out[13], 13);
    expect_finding(RUN(.body = ROW(80) "\n" LOAD_TWO), FINDING_OUT_OF_BOUNDS_SHARED, 2,
                   "thread 13");
    expect_finding(RUN(.body = ROW(8) "\n" LOAD_TWO), FINDING_MISALIGNED, 2, "16 bytes");
}

Test(matrices, a_tile_from_another_warp_needs_a_barrier)
{
#define OTHERS_ROWS(between)                                                           \
    "st.shared.u32 [%s], %t;" between "and.b32 %r9, %t, 15; mad.lo.u32 %r9, %r9, 16, " \
    "s;\n" LOAD_TWO
    expect_clean(RUN(.body = OTHERS_ROWS("bar.sync 0;"), .threads = 64));
    expect_finding(RUN(.body = OTHERS_ROWS(""), .threads = 64), FINDING_RACE_SHARED, 2,
                   "thread 32");
}

#define TILE_OF_SUMS(verb, operands) \
    "wmma." verb ".sync.aligned.row.m16n16k16.global.f32 " operands ";"
#define EIGHT "{%f1, %f2, %f3, %f4, %f5, %f6, %f7, %f8}"

Test(matrices, a_tile_is_checked_line_by_line)
{
    const Outcome *run = RUN(.body = TILE_OF_SUMS("load.c", EIGHT ", [%in], 272")
                                 TILE_OF_SUMS("store.d", "[%out], " EIGHT));
    expect_clean(run);
    cr_expect_eq(run->out[15 * 16 + 15], 15 * 272 + 15, "with no stride, the lines are dense");
    expect_finding(RUN(.body = TILE_OF_SUMS("load.c", EIGHT ", [%in], 276")),
                   FINDING_OUT_OF_BOUNDS_GLOBAL, 1, "byte 16560");
    expect_finding(
        RUN(.body = "mov.b32 %f1, %t;" TILE_OF_SUMS("store.d", "[%out], " EIGHT), .threads = 64),
        FINDING_RACE_GLOBAL, 1, "byte 0");
}

/* Nothing writes the second 8 x 8 matrix, which becomes rows 8 to 15 of the left factor. */
Test(matrices, junk_reaches_only_the_rows_that_it_is_in)
{
#define HALF_WRITTEN                \
    FACTORS(ONES, ONES)             \
    "st.shared.u32 [%s], %r5;" ROW( \
        16) "\n"                    \
            "ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r5, %r6}, [%r9];\n" MULTIPLY
    expect_clean(RUN(.body = HALF_WRITTEN KEEP));
    expect_finding(RUN(.body = HALF_WRITTEN "st.global.u32 [%mine], %r3;"),
                   FINDING_UNINITIALIZED_SHARED, 2, "is in `out`");
}

Test(matrices, values_keep_their_way_through_shared_memory)
{
    const Outcome *run = RUN(.body = "ld.global.u32 %r1, [%in]; st.shared.u32 [%s], %r1;" ROW(
                                 16) "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r2}, [%r9];"
                                     "movmatrix.sync.aligned.m8n8.trans.b16 %r2, %r2;"
                                     "st.global.u32 [%mine], %r2;"
                                     "movmatrix.sync.aligned.m8n8.trans.b16 %r1, %r1;"
                                     "st.global.u32 [%mine+128], %r1;",
                             .options.trace_values = true);
    cr_expect_eq(run->launch.stored_via_shared_bytes, 128);
    cr_expect_eq(run->launch.stored_direct_bytes, 128);
}

Test(matrices, the_trace_shows_the_row_that_each_lane_names)
{
    Trace trace = {.request.surveys = true};
    RUN(.body = ROW(64) LOAD_TWO, .options.trace = &trace);
    const TraceBlock *block = trace.launches[0].blocks;
    cr_assert_eq(block->step_count, 1);
    cr_expect(block->steps->lanes == 0xffff && block->steps->offsets[15] == 15 * 64);
    cr_expect(block->steps->cost == 8 && block->steps->ideal == 2);
    RUN(.body = "ret;");
    trace_free(&trace);
}

Test(matrices, other_forms_are_unsupported_by_name)
{
    const char *const opcodes[] = {
        "mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f32",
        "mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32",
        "mma.sync.aligned.m16n8k32.row.col.s32.s4.s4.s32",
        "mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32",
        "ldmatrix.sync.aligned.m16n16.x1.trans.shared.b8",
    };
    for (size_t i = 0; i < sizeof opcodes / sizeof *opcodes; i++) {
        char body[200];
        TEXT_SET(body,
                 "%s {%%r1, %%r2, %%r3, %%r4}, {%%r5, %%r6, %%r7, %%r8}, {%%r1, %%r2}, {%%r1, "
                 "%%r2, %%r3, %%r4};",
                 opcodes[i]);
        expect_finding(RUN(.body = body), FINDING_UNSUPPORTED, 1, opcodes[i]);
    }
}
