/* test_limits.c: what ends a launch that would not end, and what the simulator refuses. */
#include "sim/rig.h"

Test(limits, an_endless_kernel_stops_at_the_same_instruction)
{
    const Outcome *run = RUN(.options.instruction_limit = 10000, .body = "\nagain: bra again;");
    cr_expect_eq(run->status, DEVICE_LAUNCH_TIMEOUT);
    expect_finding(run, FINDING_TIMEOUT, 2, "limit of 10000 warp instructions");
    uint64_t first = run->launch.traffic.warp_instructions;
    cr_expect(first > 9900 && first <= 10001);
    run = RUN(.options.instruction_limit = 10000, .body = "\nagain: bra again;");
    cr_expect_eq(run->launch.traffic.warp_instructions, first);
}

Test(limits, a_vast_grid_of_empty_blocks_stops_too)
{
    const Outcome *run =
        RUN(.options.instruction_limit = 10000, .blocks = INT32_MAX, .body = "ret;");
    expect_finding(run, FINDING_TIMEOUT, 1, "of the launch's 2147483647 blocks");
}

Test(limits, records_may_not_fill_the_memory)
{
    const Outcome *run =
        RUN(.options.bookkeeping_limit_bytes = 1 << 20, .blocks = 1000,
            .before = ".global .align 4 .b8 large[100000000];",
            .body = "mad.wide.u32 %rd1, %b, 4096, large; st.global.u32 [%rd1], 1;");
    cr_expect_eq(run->status, SIM_OUT_OF_RECORDS);
    expect_finding(run, FINDING_RESOURCE_LIMIT, 1, "more than 1 MiB");
}

Test(limits, impossible_launches_run_nothing)
{
    cr_expect_eq(RUN(.threads = 1025, .body = "trap;")->status, DEVICE_INVALID_VALUE);
    cr_expect_eq(RUN(.dynamic_bytes = 232448, .body = "trap;")->status, DEVICE_INVALID_VALUE);
    expect_clean(RUN(.dynamic_bytes = 232448 - 1024, .body = "ret;"));
}

Test(limits, a_sample_has_the_first_and_last_blocks)
{
    const Outcome *run = RUN(.options.sample_blocks = 5, .blocks = 1000,
                             .body = "mad.wide.u32 %rd1, %b, 4, %out; st.global.u32 [%rd1], 1;");
    uint32_t sum = 0;
    for (int block = 0; block < 1000; block++)
        sum += run->out[block];
    cr_expect(sum == 5 && run->out[0] && run->out[999] && run->launch.blocks_run == 5);
}

Test(limits, a_sample_is_not_charged_for_a_large_fill)
{
    const size_t bytes = 256 << 20;
    for (uint32_t sample = 0; sample < 2; sample++) {
        SimOptions options = {.sample_blocks = sample, .instruction_limit = 1000};
        Device *device = RUN(.options = options, .body = "ret;")->device;
        DeviceRows rows = {0, bytes, bytes, 1};
        cr_assert_eq(device->ops->allocate(device, bytes, &rows.address), DEVICE_OK);
        cr_expect_eq(device->ops->fill(device, rows, 0),
                     sample ? DEVICE_OK : DEVICE_LAUNCH_TIMEOUT);
        cr_expect_eq(sim_copy_traffic(device).access[ACCESS_GLOBAL_STORE].cost, bytes / 32);
    }
}

Test(unsupported, is_named_with_its_line_and_only_when_it_runs)
{
    const struct {
        const char *body, *name;
    } cases[] = {
        {"\nbarrier.cluster.arrive;", "`barrier.cluster.arrive`"},
        {"\nmov.u32 %r1, %clusterid.x;", "`%clusterid.x`"},
        {"\ncall elsewhere;", "`elsewhere`"},
        {"\nadd.u64 %r1, %t, %t;", "`add.u64`"},
        {"\nld.global.v4.u32 {%r1, %r2}, [%in];", "`ld.global.v4.u32`"},
        {"\nbra nowhere;", "`bra`"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const Outcome *run = RUN(.before = ".extern .func elsewhere();", .body = cases[i].body);
        cr_expect_eq(run->status, DEVICE_NOT_SUPPORTED);
        expect_finding(run, FINDING_UNSUPPORTED, 2, cases[i].name);
    }
    expect_clean(RUN(.body = "@%p1 brkpt; ret; brkpt;"));
}

Test(unsupported, a_block_cannot_wait_for_a_later_one)
{
    const Outcome *run = RUN(.blocks = 2, .threads = 1,
                             .body = "red.global.add.u32 [%out], 1;\n"
                                     "spin: ld.volatile.global.u32 %r1, [%out];"
                                     "setp.lt.u32 %p1, %r1, 2; @%p1 bra spin;");
    expect_finding(run, FINDING_UNSUPPORTED, 2, "waits for a later block");
}
