#include "fixture.h"

#include "base/home.h"
#include "base/memory.h"

Gpu *gpu;
Device *device;
FakeArguments arguments;
Text printed;
Error error;
static PtxModule *module;
static uint8_t input[DATA_BYTES];

static PtxModule *parse_module(void)
{
    const char *const kernels[] = {"increment", "fault",    "endless", "shirk",
                                   "scribble",  "remember", "chatter"};
    Text ptx = {0};
    text_add(&ptx, ".version 8.0\n.target sm_75\n.address_size 64\n"
                   ".global .u32 variable;\n.global .u32 optimised_away;\n");
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        text_addf(&ptx,
                  ".entry %s(.param .u64 in, .param .u64 out, .param .u64 temporary,\n"
                  "          .param .u64 bytes, .param .u64 good_runs) { ret; }\n",
                  kernels[i]);
    PtxModule *parsed = ptx_parse(ptx.data, ptx.length, "test.cu", &error);
    cr_assert_not_null(parsed, "%s", error.message);
    text_free(&ptx);
    return parsed;
}

void use_fake_driver(void)
{
    char *folder = home_program("fake-cuda");
    setenv("LD_LIBRARY_PATH", folder, 1);
    free(folder);
    setenv("LABCHECK_LOCK_DIR", scratch_path(""), 1);
    setenv("FAKE_CUDA_LOG", scratch_write("log", ""), 1);
    unsetenv("CUDA_VISIBLE_DEVICES");
    module = parse_module();
}

static void close_device(void)
{
    if (device)
        device->ops->close(device);
    device = NULL;
}

void close_gpu(void)
{
    close_device();
    gpu_close(gpu);
    gpu = NULL;
}

static void collect(void *context, const char *bytes, size_t length)
{
    text_add_bytes(context, bytes, length);
}

Device *try_device(double kernel_limit_s)
{
    close_device();
    if (!gpu)
        cr_assert_eq(gpu_open(&gpu, &error), GPU_READY, "%s", error.message);
    static const Text cubin = {"cubin", sizeof "cubin", 0};
    GpuOptions options = {module, &cubin, {collect, &printed}, kernel_limit_s};
    return device = gpu_open_device(gpu, &options, &error);
}

void upload_input(uint8_t first)
{
    for (size_t i = 0; i < DATA_BYTES; i++)
        input[i] = (uint8_t)(first + 7 * i);
    cr_assert_eq(device->ops->write(device, arguments.in, input, DATA_BYTES), DEVICE_OK);
}

void open_device(double kernel_limit_s)
{
    cr_assert_not_null(try_device(kernel_limit_s), "%s", error.message);
    arguments = (FakeArguments){.bytes = DATA_BYTES};
    cr_assert_eq(device->ops->allocate(device, DATA_BYTES, &arguments.in), DEVICE_OK);
    cr_assert_eq(device->ops->allocate(device, DATA_BYTES, &arguments.out), DEVICE_OK);
    upload_input(3);
}

DeviceStatus launch_with_shared(const char *kernel, uint32_t shared_bytes)
{
    Launch request = {.kernel = kernel,
                      .grid = {1, 1, 1},
                      .block = {32, 1, 1},
                      .dynamic_shared_bytes = shared_bytes,
                      .parameters = &arguments,
                      .parameter_bytes = sizeof arguments};
    double seconds;
    return device->ops->launch(device, &request, &seconds);
}

DeviceStatus launch(const char *kernel)
{
    return launch_with_shared(kernel, 0);
}

bool output_is_right(void)
{
    uint8_t output[DATA_BYTES];
    bool right = device->ops->read(device, arguments.out, output, DATA_BYTES) == DEVICE_OK;
    for (size_t i = 0; right && i < DATA_BYTES; i++)
        right = output[i] == (uint8_t)(input[i] + 1);
    return right;
}

const char *driver_log(void)
{
    return shell_run("tr '\\n' ' ' <\"$SCRATCH/log\"").out;
}
