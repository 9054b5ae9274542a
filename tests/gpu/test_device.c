/* test_device.c: the device operations, and whose fault each failure is. */
#include "base/memory.h"
#include "base/random.h"
#include "device/texture.h"
#include "fixture.h"

TestSuite(device, .init = use_fake_driver, .fini = close_gpu, .timeout = 120);

Test(device, fresh_memory_is_aligned_junk)
{
    open_device(0);
    uint8_t ends[2];
    cr_expect_eq(arguments.out % 512, 0);
    cr_assert_eq(device->ops->read(device, arguments.out, &ends[0], 1), DEVICE_OK);
    cr_assert_eq(device->ops->read(device, arguments.out + DATA_BYTES - 1, &ends[1], 1), DEVICE_OK);
    cr_expect_arr_eq(ends, "\xcd\xcd", 2);
}

Test(device, a_transfer_larger_than_the_window_arrives_whole)
{
    open_device(0);
    size_t words = WINDOW_BYTES / 8 + 1000, bytes = 8 * words;
    uint64_t *sent = memory_zeroed(words, 8), *received = memory_zeroed(words, 8);
    Random random = {1};
    for (size_t i = 0; i < words; i++)
        sent[i] = random_next(&random);
    DeviceAddress address;
    cr_assert_eq(device->ops->allocate(device, bytes, &address), DEVICE_OK);
    cr_assert_eq(device->ops->write(device, address, sent, bytes), DEVICE_OK);
    cr_assert_eq(device->ops->read(device, address, received, bytes), DEVICE_OK);
    cr_expect_eq(memcmp(sent, received, bytes), 0);
    free(sent);
    free(received);
}

Test(device, copies_and_fills_respect_both_pitches)
{
    open_device(0);
    const DeviceOperations *ops = device->ops;
    DeviceAddress out = arguments.out;
    char got[13] = "";
    ops->write(device, arguments.in, "abcdefgh", 8);
    ops->fill(device, (DeviceRows){out, 0, 12, 1}, '.');
    ops->copy(device, (DeviceRows){out, 2, 2, 2}, arguments.in, 3);
    ops->fill(device, (DeviceRows){out + 5, 4, 2, 2}, '#');
    ops->read(device, out, got, 12);
    cr_expect_str_eq(got, "abde.##..##.");
}

Test(device, an_arrays_twin_is_filled_when_stale_and_read_back_for_a_surface)
{
    open_device(0);
    const Texels texels = {arguments.in,      16, 4, 4, .kind = CHANNELS_FLOAT, .channels = 1,
                           .channel_bytes = 4};
    uint64_t handle;
    cr_assert_eq(device->ops->add_texture(device, &(Texture){.texels = texels}, &handle),
                 DEVICE_OK);
    launch("increment");
    launch("increment");
    cr_expect_str_eq(shell_run("grep array \"$SCRATCH/log\"").out, "array\nto array\n");
    upload_input(1);
    device->ops->add_texture(device, &(Texture){.texels = texels, .is_surface = true}, &handle);
    launch("increment");
    cr_expect_eq(device->ops->release(device, arguments.in), DEVICE_OK);
    cr_expect_str_eq(shell_run("grep array \"$SCRATCH/log\"").out,
                     "array\nto array\nto array\nfrom array\nno array\n");
}

Test(device, variables_are_as_new_on_each_device)
{
    for (int i = 0; i < 2; i++) {
        open_device(0);
        DeviceAddress address;
        size_t bytes;
        uint32_t value = 1;
        cr_expect_eq(device->ops->find_symbol(device, "other", &address, &bytes),
                     DEVICE_INVALID_SYMBOL);
        cr_assert_eq(device->ops->find_symbol(device, "variable", &address, &bytes), DEVICE_OK);
        cr_assert_eq(bytes, sizeof value);
        device->ops->read(device, address, &value, bytes);
        cr_expect_eq(value, 0);
        device->ops->write(device, address, &(uint32_t){7}, bytes);
    }
    cr_expect_str_eq(shell_run("grep -c context \"$SCRATCH/log\"").out, "1\n");
    cr_expect_str_eq(shell_run("grep -c free \"$SCRATCH/log\"").out, "2\n");
}

Test(device, a_refused_call_does_not_stick)
{
    open_device(0);
    DeviceAddress address;
    cr_expect_eq(launch("no_such_kernel"), DEVICE_INVALID_VALUE);
    cr_expect_eq(launch_with_shared("increment", 232449), DEVICE_INVALID_VALUE);
    cr_expect_eq(device->ops->release(device, arguments.in + 512), DEVICE_INVALID_VALUE);
    cr_expect_eq(device->ops->allocate(device, FAKE_MEMORY_BYTES + 1, &address),
                 DEVICE_OUT_OF_MEMORY);
    cr_expect_eq(launch_with_shared("increment", 232448), DEVICE_OK);
    cr_expect(output_is_right());
}

Test(device, a_bad_kernel_costs_one_worker)
{
    const struct {
        const char *kernel;
        DeviceStatus status;
    } kernels[] = {{"fault", DEVICE_ILLEGAL_ADDRESS}, {"endless", DEVICE_LAUNCH_TIMEOUT}};
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        open_device(0.1);
        cr_expect_eq(launch(kernels[i].kernel), kernels[i].status);
        cr_expect_eq(launch("increment"), kernels[i].status);
        cr_expect_eq(device->ops->write(device, arguments.in, "x", 1), kernels[i].status);
        open_device(0);
        cr_expect_eq(launch("increment"), DEVICE_OK);
        cr_expect(output_is_right());
    }
    cr_expect_str_eq(shell_run("grep -c context \"$SCRATCH/log\"").out, "3\n");
}

Test(device, the_time_limit_is_over_all_launches)
{
    open_device(2.5 * FAKE_KERNEL_S);
    cr_expect_eq(launch("increment"), DEVICE_OK);
    cr_expect_eq(launch("increment"), DEVICE_OK);
    cr_expect_eq(launch("increment"), DEVICE_LAUNCH_TIMEOUT);
}

Test(device, a_full_card_is_our_failure)
{
    setenv("FAKE_CUDA_FAIL", "cuMemAlloc_v2:2", 1);
    cr_assert_not_null(try_device(0));
    DeviceAddress address;
    cr_expect_eq(device->ops->allocate(device, 100, &address), DEVICE_UNKNOWN);
    expect_contains(gpu_failure(device), "out of memory");
}

Test(device, a_killed_worker_is_our_failure)
{
    setenv("FAKE_CUDA_CRASH", "cuLaunchKernel", 1);
    open_device(10);
    cr_expect_eq(launch("increment"), DEVICE_UNKNOWN);
    expect_contains(gpu_failure(device), "signal 9");
}

Test(device, what_kernels_print_is_passed_on_up_to_a_limit)
{
    open_device(0);
    arguments.bytes = 1;
    cr_assert_eq(launch("chatter"), DEVICE_OK);
    cr_expect_str_eq(text_string(&printed), "hello\n");
    arguments.bytes = 9 << 20;
    for (int i = 0; i < 3; i++)
        cr_assert_eq(launch("chatter"), DEVICE_OK);
    cr_assert_gt(printed.length, 16 << 20);
    cr_expect_str_eq(printed.data + (16 << 20), "\n[the rest of what kernels print is dropped]\n");
}

Test(device, a_launch_may_be_cooperative_and_size_the_heap)
{
    open_device(0);
    Launch request = {.kernel = "increment",
                      .grid = {1, 1, 1},
                      .block = {32, 1, 1},
                      .parameters = &arguments,
                      .parameter_bytes = sizeof arguments,
                      .is_cooperative = true,
                      .heap_bytes = 16 << 20};
    double seconds;
    for (int i = 0; i < 2; i++)
        cr_assert_eq(device->ops->launch(device, &request, &seconds), DEVICE_OK);
    const char *sized = strstr(driver_log(), "heap together increment");
    cr_assert_not_null(sized, "%s", driver_log());
    cr_expect_null(strstr(sized + 1, "heap"), "a card takes the size only before its first use");
}
