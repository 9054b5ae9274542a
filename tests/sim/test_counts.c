/* test_counts.c: traffic, the joining of shared accesses, and the tracing of values. */
#include <stdlib.h>

#include "sim/rig.h"

#define KEEP_FOUR "st.global.v4.u32 [%out], {%r1, %r2, %r3, %r4};"

/* %r9 = s + stride * t + shift */
static AccessCounts shared_counts(int stride, int shift, const char *accesses, AccessKind kind)
{
    char *body = text_format("mad.lo.u32 %%r8, %%t, %d, s; add.u32 %%r9, %%r8, %d;\n%s\n%s", stride,
                             shift, accesses, KEEP_FOUR);
    const Outcome *run = RUN(.body = body);
    free(body);
    return run->launch.traffic.access[kind];
}

#define LOAD(n, offset) "ld.shared.u32 %r" #n ", [%r9+" #offset "];"
#define STORE(offset) "st.shared.u32 [%r9+" #offset "], %t;"
#define FOUR LOAD(1, 0) LOAD(2, 4) LOAD(3, 8) LOAD(4, 12)

/* Each lane reads its own 8 words, one a round. That is an eight-way conflict in each of 8 rounds,
 * or two loads of 16 bytes with a two-way conflict in each of their four parts. */
Test(fusion, rounds_join_if_the_machine_code_has_wider_loads)
{
    const char *body = "mad.lo.u32 %r9, %t, 32, s; add.u32 %r8, %r9, 32; mov.u32 %r2, 0; again:\n"
                       "ld.shared.u32 %r1, [%r9];\n"
                       "add.u32 %r2, %r2, %r1; add.u32 %r9, %r9, 4;\n"
                       "setp.ne.u32 %p1, %r9, %r8; @%p1 bra again;\n"
                       "ld.shared.u32 %r3, [%s];\n"
                       "add.u32 %r2, %r2, %r3; st.global.u32 [%mine], %r2;";
    const uint8_t rows[][3] = {{0, 8, 64}, {4, 8, 64}, {8, 4, 32}, {16, 2, 16}};
    for (size_t i = 0; i < 4; i++) {
        /* The narrow load after the loop adds one to both counts, and changes nothing else. */
        const Outcome *run = RUN(.body = body, .machine_loads = {{5, 4}, {2, rows[i][0]}});
        cr_expect_eq(COUNTS(run, SHARED_LOAD).requests, rows[i][1] + 1U, "row %zu", i);
        cr_expect_eq(COUNTS(run, SHARED_LOAD).cost, rows[i][2] + 1U, "row %zu", i);
    }
}

Test(fusion, loads_join_no_further_than_in_the_machine_code)
{
    const char *body = "mad.lo.u32 %r9, %t, 16, s;\n"
                       "ld.shared.u32 %r1, [%r9];\nld.shared.u32 %r2, [%r9+4];\n"
                       "ld.shared.u32 %r3, [%r9+8];\nld.shared.u32 %r4, [%r9+12];\n"
                       "st.global.v4.u32 [%out], {%r1, %r2, %r3, %r4};";
    cr_expect_eq(COUNTS(RUN(.body = body, .machine_loads = {{4, 16}}), SHARED_LOAD).requests, 1);
    cr_expect_eq(COUNTS(RUN(.body = body, .machine_loads = {{2, 8}, {4, 8}}), SHARED_LOAD).requests,
                 2);
    const Outcome *run = RUN(.body = body, .machine_loads = {{2, 4}, {3, 4}, {4, 4}, {5, 4}});
    cr_expect_eq(COUNTS(run, SHARED_LOAD).requests, 4);
}

Test(fusion, loads_join_where_the_alignment_is_proved)
{
    const struct {
        int stride, shift;
        const char *loads;
        uint64_t requests, wavefronts;
    } cases[] = {
        {16, 0, FOUR, 1, 4},
        {16, 0, LOAD(1, 0) LOAD(2, 4) LOAD(3, 12), 1, 4},
        {16, 0, LOAD(1, 8) LOAD(2, 12), 1, 4},
        {16, 0, LOAD(1, 4) LOAD(2, 8), 2, 8},
        {16, 8, FOUR, 2, 8},
        {24, 0, FOUR, 2, 4},
        {20, 0, FOUR, 4, 4},
        {16, 0, LOAD(1, 0) LOAD(2, 0), 1, 4},
        {16, 0, LOAD(1, 0) "bar.sync 0;" LOAD(2, 4), 2, 8},
        {16, 0, LOAD(1, 0) STORE(12) LOAD(2, 4), 2, 8},
        {16, 0, "ld.volatile.shared.u32 %r1, [%r9]; ld.volatile.shared.u32 %r2, [%r9+4];", 2, 8},
        {4, 0, "ld.shared.u8 %r1, [%r9]; ld.shared.u8 %r2, [%r9+1];", 2, 2},
        {16, 0, "ld.shared.v4.u32 {%r1, %r10, %r3, %r11}, [%r9];", 2, 8},
        {8, 0, LOAD(1, 0) "@%p1 bra over;" LOAD(2, 4) "over:", 1, 2},
        {8, 0, "@%p1 bra over;" LOAD(1, 0) "over:" LOAD(2, 4), 2, 4},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        AccessCounts counts =
            shared_counts(cases[i].stride, cases[i].shift, cases[i].loads, ACCESS_SHARED_LOAD);
        cr_expect(counts.requests == cases[i].requests && counts.cost == cases[i].wavefronts,
                  "case %zu: %d requests, %d wavefronts", i, (int)counts.requests,
                  (int)counts.cost);
    }
}

Test(fusion, stores_never_cover_a_gap)
{
    const AccessKind kind = ACCESS_SHARED_STORE;
    cr_expect_eq(shared_counts(16, 0, STORE(0) STORE(4) STORE(8) STORE(12), kind).requests, 1);
    cr_expect_eq(shared_counts(16, 0, STORE(0) STORE(4) STORE(8), kind).requests, 2);
    cr_expect_eq(shared_counts(16, 0, STORE(0) STORE(8), kind).requests, 2);
}

Test(counts, a_dead_load_is_neither_traffic_nor_a_fault)
{
    const Outcome *run = RUN(.body = "ld.global.u32 %r1, [%in+-4]; add.u32 %r2, %r1, 1;");
    expect_clean(run);
    cr_expect_eq(COUNTS(run, GLOBAL_LOAD).requests, 0);
    cr_expect_eq(run->launch.traffic.warp_instructions, 6 + 2);
}

Test(counts, each_line_has_its_sectors_and_the_ideal)
{
    const Outcome *run = RUN(.threads = 40, .body = "mad.wide.u32 %rd1, %t, 16, %in;\n"
                                                    "ld.global.u32 %r1, [%rd1];\n"
                                                    "st.global.u32 [%mine+4], %r1;");
    const LineTraffic *lines = run->launch.lines.items;
    AccessCounts load = lines[1].traffic.access[ACCESS_GLOBAL_LOAD];
    cr_expect(lines[1].line == 2 && load.requests == 2 && load.lanes == 40 && load.bytes == 160);
    cr_expect(load.cost == 16 + 4 && load.ideal == 4 + 1);
    cr_expect_eq(lines[2].traffic.access[ACCESS_GLOBAL_STORE].cost, 5 + 2);
    cr_expect_eq(lines[0].traffic.lane_instructions, 40);
}

Test(counts, constant_memory_serves_one_address_at_a_time)
{
    const Outcome *run = RUN(.before = ".const .u32 table[4] = {5, 6, 7};",
                             .body = "and.b32 %r1, %t, 3; mad.wide.u32 %rd1, %r1, 4, table;"
                                     "ld.const.u32 %r2, [%rd1]; st.global.u32 [%mine], %r2;");
    expect_clean(run);
    cr_expect(run->out[6] == 7 && run->out[7] == 0);
    cr_expect_eq(COUNTS(run, CONSTANT_LOAD).cost, 4);
}

Test(counts, the_worst_shared_access_is_kept)
{
    const Outcome *run = RUN(.body = "st.shared.u32 [%s], %t; bar.sync 0;\n"
                                     "mad.lo.u32 %r1, %t, 32, s; st.shared.u32 [%r1], %t;");
    const BankAccess *worst = &run->launch.worst_bank_access;
    cr_expect(worst->line == 2 && worst->is_store && worst->wavefronts == 8 && worst->ideal == 1);
    cr_expect_eq(worst->offsets[3], 96);
    cr_expect_eq(run->launch.shared_bytes_touched, 4 * (32 + 28));
}

Test(tracing, tells_what_went_through_shared_memory_and_between_threads)
{
    const Outcome *run =
        RUN(.options.trace_values = true, .blocks = 2,
            .body = "mad.wide.u32 %rd1, %t, 4, %in; ld.global.u32 %r1, [%rd1];"
                    "st.shared.u32 [%s], %r1; bar.sync 0; ld.shared.u32 %r2, [%s];"
                    "ld.shared.u32 %r3, [s]; add.u32 %r2, %r2, %r3; st.global.u32 [%mine], %r2;"
                    "shfl.sync.bfly.b32 %r4, %r1, 1, 31, -1; st.global.u8 [%mine+128], %r4;"
                    "st.global.u32 [%mine+256], %t;");
    expect_clean(run);
    cr_expect_eq(run->launch.stored_via_shared_bytes, 2 * 128);
    cr_expect_eq(run->launch.stored_direct_bytes, 2 * 32);
    cr_expect_eq(run->launch.exchanged_bytes, 2 * 31 * 4);
    cr_expect_eq(run->launch.block_stored_bytes, 128 + 32 + 128);
}

Test(counts, an_atomic_takes_a_turn_for_each_lane_at_its_busiest_address)
{
    /* Thread t adds to word t % 5, so words 0 and 1 get 7 lanes each. Then each has its own. */
    const Outcome *run = RUN(.body = "rem.u32 %r1, %t, 5; mul.wide.u32 %rd1, %r1, 4;\n"
                                     "add.u64 %rd1, %out, %rd1; red.global.add.u32 [%rd1], 1;\n"
                                     "red.global.add.u32 [%mine], 1;\n");
    cr_expect_eq(COUNTS(run, GLOBAL_ATOMIC).turns, 7 + 1);
}
