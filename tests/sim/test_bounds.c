/* test_bounds.c: bad accesses are named, and end a launch where they would on a card. */
#include "sim/rig.h"

#define DYNAMIC ".extern .shared .align 16 .b8 dynamic[];"

/* The statuses are those of tests/hopper/errors.csv. */
Test(bounds, a_launch_returns_what_the_card_does)
{
    const struct {
        const char *body;
        uint32_t dynamic_bytes;
        DeviceStatus status;
        FindingId id;
        const char *message;
    } cases[] = {
        {"st.global.u32 [%out+16384], 1;", 0, DEVICE_OK, FINDING_OUT_OF_BOUNDS_GLOBAL,
         "wrote byte 16384 of allocation 2, which has 16384 bytes"},
        {"st.global.u32 [%rd1], 1;", 0, DEVICE_ILLEGAL_ADDRESS, FINDING_OUT_OF_BOUNDS_GLOBAL,
         "null pointer"},
        {"st.global.u32 [%rd1+0x223c1eb0], 1;", 0, DEVICE_ILLEGAL_ADDRESS,
         FINDING_OUT_OF_BOUNDS_GLOBAL, "host pointer"},
        {"mad.wide.u32 %rd1, -1, 4, %out; st.global.u32 [%rd1], 1;", 0, DEVICE_ILLEGAL_ADDRESS,
         FINDING_OUT_OF_BOUNDS_GLOBAL, "16 GiB beyond allocation 2"},
        {"st.global.u32 [%out+2], 1;", 0, DEVICE_MISALIGNED_ADDRESS, FINDING_MISALIGNED,
         "not a multiple of 4"},
        {"st.shared.u32 [dynamic+260], 1;", 260, DEVICE_OK, FINDING_OUT_OF_BOUNDS_SHARED,
         "byte 260; the launch gave 260 bytes"},
        {"st.shared.u32 [dynamic+8], 1;", 11, DEVICE_OK, FINDING_OUT_OF_BOUNDS_SHARED,
         "byte 11; the launch gave 11 bytes"},
        {"st.shared.u32 [dynamic+16000], 1;", 260, DEVICE_ILLEGAL_ADDRESS,
         FINDING_OUT_OF_BOUNDS_SHARED, "byte 16000"},
        {"st.shared.u32 [%s+-4], 1;", 0, DEVICE_OK, FINDING_OUT_OF_BOUNDS_SHARED,
         "thread 0 of block 0 wrote byte -4 of shared `s`"},
        {"st.shared.u32 [%s+900], 1;", 64, DEVICE_OK, FINDING_OUT_OF_BOUNDS_SHARED,
         "thread 31 of block 0 wrote byte 1024 of shared `s`, which has 1024 bytes"},
        {".local .align 4 .b8 own[12]; st.local.u32 [own+12], 1;", 0, DEVICE_OK,
         FINDING_OUT_OF_BOUNDS_LOCAL, "byte 12"},
        {"mov.u64 %rd1, in; ld.param.u32 %r1, [%rd1+8]; st.u32 [%mine], %r1;", 0, DEVICE_OK,
         FINDING_OUT_OF_BOUNDS_CONSTANT, "a kernel parameter, which has 8 bytes"},
        {"trap;", 0, DEVICE_LAUNCH_FAILURE, FINDING_KERNEL_TRAP, "thread 0"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const Outcome *run =
            RUN(.before = DYNAMIC, .body = cases[i].body, .dynamic_bytes = cases[i].dynamic_bytes);
        cr_expect_eq(run->status, cases[i].status, "%s gave %d", cases[i].body, run->status);
        expect_finding(run, cases[i].id, 1, cases[i].message);
    }
}

Test(bounds, a_fault_is_listed_once_and_counted)
{
    const Outcome *run = RUN(.blocks = 3, .body = "st.global.u32 [%mine+16380], 1;");
    cr_assert_eq(run->findings.count, 1);
    cr_expect_eq(run->findings.items[0].count, 3 * 31);
    cr_expect_eq(run->out[RIG_WORDS - 1], 1);
}

Test(bounds, only_the_used_elements_of_a_wide_load_count)
{
    const char *three = ".global .align 16 .u32 three[3] = {1, 2, 3};";
    const Outcome *run = RUN(.before = three, .body = "ld.global.v4.u32 {%r1,%r2,%r3,%r4}, [three];"
                                                      "st.global.u32 [%mine], %r3;");
    expect_clean(run);
    cr_expect_eq(run->out[0], 3);
    expect_finding(RUN(.before = three, .body = "ld.global.v4.u32 {%r1,%r2,%r3,%r4}, [three];"
                                                "st.global.u32 [%mine], %r4;"),
                   FINDING_OUT_OF_BOUNDS_GLOBAL, 1, "byte 12 of `three`");
}

Test(bounds, a_described_buffer_has_padding_and_rules)
{
    const SimBuffer image = {"dst", 4, 120, 128, .read_only = false},
                    input = {"src", 4, 128, 128, .read_only = true};
    const Outcome *run = RUN(.out = &image, .body = "st.global.u32 [%mine+128], 1;");
    expect_finding(run, FINDING_OUT_OF_BOUNDS_GLOBAL, 1,
                   "thread 30 of block 0 wrote `dst` at row 1, column 30");
    SimWriter writer;
    cr_assert(sim_last_writer(run->device, run->out_address + 140, &writer));
    cr_expect(writer.line == 1 && writer.thread.x == 3);
    cr_expect_not(sim_last_writer(run->device, run->out_address, &writer));
    expect_clean(
        RUN(.out = &image, .body = "ld.global.u32 %r1, [%mine]; st.shared.u32 [%s], %r1;"));
    expect_finding(RUN(.in = &input, .body = "st.global.u32 [%in], 1;"), FINDING_INPUT_MODIFIED, 1,
                   "`src` at row 0, column 0");
}

Test(bounds, a_generic_pointer_may_lead_to_any_space)
{
    const Outcome *run =
        RUN(.body = ".local .align 4 .b8 own[4]; cvta.local.u64 %rd1, own; cvt.u64.u32 %rd2, %s;"
                    "cvta.shared.u64 %rd2, %rd2; setp.lt.u32 %p1, %t, 10; setp.lt.u32 %p2, %t, 20;"
                    "selp.b64 %rd3, %rd1, %rd2, %p1; selp.b64 %rd3, %rd3, %mine, %p2;"
                    "st.u32 [%rd3], %t; ld.u32 %r1, [%rd3]; isspacep.shared %p3, %rd3;"
                    "@%p3 add.u32 %r1, %r1, 100; st.global.u32 [%mine], %r1;");
    expect_clean(run);
    cr_expect(run->out[5] == 5 && run->out[15] == 115 && run->out[25] == 25);
    cr_expect(COUNTS(run, LOCAL_LOAD).lanes == 10 && COUNTS(run, SHARED_LOAD).lanes == 10 &&
              COUNTS(run, GLOBAL_LOAD).lanes == 12);
}

Test(bounds, the_hint_for_a_host_pointer_is_not_about_indexes)
{
    const Outcome *outcome = RUN(.body = "st.global.u32 [%rd1+0x223c1eb0], 1;");
    cr_expect(strstr(outcome->findings.items[0].hint, "cudaMalloc"));
    outcome = RUN(.body = "st.global.u32 [%out+16384], 1;");
    cr_expect(strstr(outcome->findings.items[0].hint, "index"));
}
