/* test_timing.c: what a timed span holds, and when its figure is withheld. */
#include "base/memory.h"
#include "fixture.h"
#include "gpu/card_lock.h"
#include "gpu/samples.h"

TestSuite(timing, .init = use_fake_driver, .fini = close_gpu, .timeout = 120);

#define MOVED_BYTES 1000000
static const uint8_t first_card[16];
static GpuTiming timing;
static int verifications;

static bool verify(void *unused)
{
    (void)unused;
    verifications++;
    CardLock other;
    card_lock_open(&other, first_card, &error);
    cr_expect_not(card_lock_take(&other, CARD_SHARED, 0), "other work can disturb the timing");
    card_lock_close(&other);
    return output_is_right();
}

static GpuTimingStatus time_recording(void)
{
    gpu_stop_recording(device);
    if (output_is_right())
        upload_input(40);
    DeviceRows in = {arguments.in, 0, DATA_BYTES, 1}, out = {arguments.out, 1024, 1024, 4};
    GpuTimingPlan plan = {&in, &out, 1, 1, MOVED_BYTES, verify, NULL};
    return gpu_time(device, &plan, &timing, &error);
}

static GpuTimingStatus time_kernel(const char *kernel, uint64_t good_runs, double limit_s)
{
    open_device(limit_s);
    arguments.good_runs = good_runs;
    gpu_start_recording(device);
    cr_assert_eq(device->ops->allocate(device, 16, &arguments.temporary), DEVICE_OK);
    launch(kernel);
    return time_recording();
}

Test(timing, the_span_holds_all_work_in_order_and_nothing_else)
{
    open_device(0);
    const DeviceOperations *ops = device->ops;
    DeviceAddress temporary;
    static const char table[50000];
    gpu_start_recording(device);
    ops->allocate(device, sizeof table, &temporary);
    ops->write(device, temporary, table, sizeof table);
    ops->fill(device, (DeviceRows){temporary, 0, 8, 1}, 0);
    ops->copy(device, (DeviceRows){temporary, 0, 1000, 1}, arguments.in, 0);
    launch("increment");
    cr_expect_eq(ops->release(device, temporary), DEVICE_OK);
    cr_assert_eq(time_recording(), GPU_TIMED, "%s", error.message);

    cr_expect_float_eq(timing.seconds, FAKE_KERNEL_S + 2 * 51000 * FAKE_BYTE_S, 1e-8);
    cr_expect_float_eq(timing.copy_seconds, MOVED_BYTES * FAKE_BYTE_S, 1e-8);
    cr_expect_eq(verifications, 1);
    const char *round = "gate digest event copy event wait " /* flush, baseline */
                        "copy fill copy fill " /* variable, temporary, input, output */
                        "gate digest event write fill copy increment event wait "
                        "fill digest read wait fill digest read wait gate";
    expect_contains(driver_log(), round);
    expect_lacks(driver_log(), "free");
}

Test(timing, nothing_is_remembered_from_one_replay_to_the_next)
{
    cr_assert_eq(time_kernel("remember", 0, 0), GPU_TIMED, "%s", error.message);
    cr_expect_float_eq(timing.seconds, FAKE_KERNEL_S, 1e-8);
}

Test(timing, an_array_in_place_starts_each_replay_as_the_input)
{
    open_device(0);
    arguments.out = arguments.in;
    gpu_start_recording(device);
    launch("increment");
    gpu_stop_recording(device);
    upload_input(40);
    DeviceRows both = {arguments.in, 0, DATA_BYTES, 1};
    GpuTimingPlan plan = {&both, &both, 1, 1, MOVED_BYTES, verify, NULL};
    cr_expect_eq(gpu_time(device, &plan, &timing, &error), GPU_TIMED, "%s", error.message);
    cr_expect(output_is_right());
}

Test(timing, one_bad_replay_is_enough_and_does_not_spoil_the_next_timing)
{
    const struct {
        const char *kernel, *reason;
    } kernels[] = {{"fault", "failed with cudaErrorIllegalAddress"},
                   {"endless", "did not end within 0.5 seconds"},
                   {"shirk", "wrong output"},
                   {"scribble", "changed its input"}};
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        /* The recorded run, three to warm up and all but the last of 21 timed ones go well. */
        cr_expect_eq(time_kernel(kernels[i].kernel, 24, 0.5), GPU_TIMING_WRONG);
        expect_contains(error.message, kernels[i].reason);
        cr_expect_eq(time_kernel("increment", 0, 0), GPU_TIMED, "%s", error.message);
        cr_expect_float_eq(timing.seconds, FAKE_KERNEL_S, 1e-8);
        close_gpu();
    }
}

Test(timing, a_recording_that_faulted_is_wrong)
{
    cr_expect_eq(time_kernel("fault", 0, 0), GPU_TIMING_WRONG);
}

Test(timing, a_recording_past_its_limit_is_refused_whole)
{
    open_device(0);
    char *data = memory_zeroed(1, WINDOW_BYTES);
    DeviceAddress buffer;
    cr_assert_eq(device->ops->allocate(device, WINDOW_BYTES, &buffer), DEVICE_OK);
    gpu_start_recording(device);
    launch("increment");
    for (size_t sent = 0; sent <= RECORDED_BYTES_LIMIT; sent += WINDOW_BYTES)
        cr_assert_eq(device->ops->write(device, buffer, data, WINDOW_BYTES), DEVICE_OK);
    cr_expect_eq(time_recording(), GPU_TIMING_WRONG);
    expect_contains(error.message, "256 MiB from the host");
    free(data);
}

Test(timing, a_drifting_copy_gives_no_figure)
{
    setenv("FAKE_CUDA_DRIFT", "0.01", 1);
    cr_expect_eq(time_kernel("increment", 0, 0), GPU_TIMING_UNSTEADY);
    expect_contains(error.message, "drifted");
    cr_expect_eq(timing.seconds, 0);
}

Test(timing, another_process_on_the_card_gives_no_figure)
{
    setenv("FAKE_CUDA_BUSY", "1000", 1);
    cr_expect_eq(time_kernel("increment", 0, 0), GPU_TIMING_UNSTEADY);
    expect_contains(error.message, "another process");
}

Test(timing, a_passing_load_is_waited_out)
{
    setenv("FAKE_CUDA_BUSY", "60", 1);
    cr_expect_eq(time_kernel("increment", 0, 0), GPU_TIMED, "%s", error.message);
}

Test(timing, the_machines_failures_are_not_the_students)
{
    const char *const failures[][2] = {{"FAKE_CUDA_FAIL", "cuMemHostAlloc:2"},
                                       {"FAKE_CUDA_FAIL", "cuLaunchKernel:999"},
                                       {"FAKE_CUDA_CRASH", "cuMemHostAlloc"},
                                       {"LABCHECK_LOCK_DIR", scratch_path("missing")}};
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        setenv(failures[i][0], failures[i][1], 1);
        cr_expect_eq(time_kernel("increment", 0, 0), GPU_TIMING_FAILED, "%s", failures[i][1]);
        unsetenv(failures[i][0]);
        close_gpu();
    }
    expect_contains(error.message, "Set LABCHECK_LOCK_DIR");
}

Test(timing, untimed_work_shares_a_card_and_a_timing_does_not)
{
    CardLock one, two, elsewhere;
    cr_assert(card_lock_open(&one, first_card, &error) && card_lock_open(&two, first_card, &error));
    cr_assert(card_lock_open(&elsewhere, (const uint8_t[16]){1}, &error));
    cr_expect(card_lock_take(&one, CARD_SHARED, 0) && card_lock_take(&two, CARD_SHARED, 0));
    card_lock_release(&two);
    cr_expect_not(card_lock_take(&two, CARD_ALONE, 0.01));
    cr_expect(card_lock_take(&elsewhere, CARD_ALONE, 0));
    card_lock_release(&one);
    cr_expect(card_lock_take(&two, CARD_ALONE, 0));
    cr_expect_not(card_lock_take(&one, CARD_ALONE, 0));
    card_lock_close(&two);
    cr_expect(card_lock_take(&one, CARD_ALONE, 0));
    cr_expect_str_eq(shell_run("stat -c %%a \"$SCRATCH\"/*.lock | uniq").out, "444\n");
}

Test(timing, an_outlier_is_ignored_but_scatter_is_not)
{
    Samples outlier = {{1.00, 1.01, 9.00, 0.99, 1.00, 1.02, 1.00}, 7};
    Samples scattered = {{0.9, 1.0, 1.1, 1.0, 0.9, 1.0, 1.1, 0.9, 1.1}, 9};
    cr_expect_eq(samples_median(&outlier), 1.00);
    cr_expect(samples_are_steady(&outlier, &error));
    cr_expect_not(samples_are_steady(&scattered, &error));
    expect_contains(error.message, "varied from 900.000 to 1100.000 ms");
}
