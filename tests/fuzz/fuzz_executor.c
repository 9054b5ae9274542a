/* fuzz_executor.c: launches the first kernel of any PTX that parses, with every check on. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sim/sim.h"
#include "targets.h"

enum { BUFFER_BYTES = 2048, SCALAR = 100, MOST_PARAMETER_BYTES = 32764 };

static DeviceAddress add_buffer(Device *device)
{
    uint32_t words[BUFFER_BYTES / sizeof(uint32_t)];
    for (uint32_t i = 0; i < COUNT_OF(words); i++)
        words[i] = i % 2 ? i * 0x9e3779b9U : i;
    DeviceAddress address = 0;
    if (device->ops->allocate(device, sizeof words, &address) == DEVICE_OK)
        device->ops->write(device, address, words, sizeof words);
    return address;
}

/* The first few parameters of a pointer's size get a buffer, and the rest a small number. */
static char *make_parameters(Device *device, const PtxKernel *kernel)
{
    char *block = memory_zeroed(kernel->parameter_bytes + 1, 1);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const PtxParameter *parameter = &kernel->parameters[i];
        uint64_t value = parameter->bytes == sizeof value && i < 4 ? add_buffer(device) : SCALAR;
        memcpy(block + parameter->offset, &value,
               parameter->bytes < sizeof value ? parameter->bytes : sizeof value);
    }
    return block;
}

/* Two blocks, each with a whole warp and a partial one. */
static DeviceStatus launch(Device *device, const PtxKernel *kernel)
{
    char *parameters = make_parameters(device, kernel);
    Launch request = {.kernel = kernel->name,
                      .grid = {2, 1, 1},
                      .block = {48, 1, 1},
                      .dynamic_shared_bytes = 256,
                      .parameters = parameters,
                      .parameter_bytes = kernel->parameter_bytes,
                      .is_cooperative = true,
                      .heap_bytes = 1 << 16};
    double seconds;
    DeviceStatus status = device->ops->launch(device, &request, &seconds);
    free(parameters);
    return status;
}

static bool simulate(const PtxModule *module, const PtxKernel *kernel, bool trace_values)
{
    FindingList findings = {0};
    SimOptions options = {.module = module,
                          .findings = &findings,
                          .info = sim_default_info(architecture_find("sm_90")),
                          .instruction_limit = 10000,
                          .bookkeeping_limit_bytes = 32 << 20,
                          .trace_values = trace_values};
    options.info.memory_bytes = 16 << 20;
    Device *device = sim_open(&options);
    DeviceStatus status = launch(device, kernel);
    device->ops->close(device);
    /* It is for the runtime to explain a launch that does not fit. */
    bool is_refused = status == DEVICE_INVALID_VALUE || status == DEVICE_OUT_OF_MEMORY;
    REQUIRE(status == DEVICE_OK || is_refused || findings.count > 0);
    bool is_clean = status == DEVICE_OK && !findings_have_error(&findings);
    fuzz_check_and_free_findings(&findings);
    return is_clean;
}

bool fuzz_executor(const char *bytes, size_t length)
{
    Error error;
    size_t count = 0;
    PtxModule *module = ptx_parse(bytes, length, "k.cu", &error);
    const PtxKernel *kernel = module ? ptx_kernels(module, &count) : NULL;
    bool is_clean = count > 0 && kernel->parameter_bytes <= MOST_PARAMETER_BYTES &&
                    simulate(module, kernel, length % 2);
    ptx_free(module);
    return is_clean;
}
