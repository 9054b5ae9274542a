/* kernels.c: finds kernels by their host functions, and answers questions about them. */
#include <stdlib.h>

#include "ptx/link.h"
#include "runtime/calls.h"
#include "runtime/failures.h"

static const PtxKernel *find_in_unit(const PtxModule *module, const char *name, uint64_t unit)
{
    char *changed = ptx_name_in_unit(name, unit);
    const PtxKernel *code = ptx_find_kernel(module, changed);
    free(changed);
    return code ? code : ptx_find_kernel(module, name);
}

DeviceStatus serve_register_kernel(Session *session, const uint64_t *arguments)
{
    size_t count;
    const PtxModule *module = session->options.program->module;
    char *name = channel_fetch_name(&session->channel, arguments[0], arguments[1]);
    const PtxKernel *code = name ? find_in_unit(module, name, arguments[3]) : NULL;
    session->has_foreign_kernels |= !code && session->options.program->main_path;
    if (code)
        session->kernels[code - ptx_kernels(module, &count)].host_function = arguments[2];
    free(name);
    return DEVICE_OK;
}

static size_t default_shared_limit(const KernelResources *resources)
{
    int bytes = ARCHITECTURE_SHARED_BYTES - resources->shared_bytes;
    return bytes > 0 ? (size_t)bytes : 0;
}

DeviceStatus kernel_find(Session *session, uint64_t function, Kernel *kernel)
{
    size_t count;
    const PtxKernel *codes = ptx_kernels(session->options.program->module, &count);
    for (size_t i = 0; i < count && function; i++) {
        KernelState *state = &session->kernels[i];
        if (state->host_function != function)
            continue;
        const KernelResources *resources = assembly_find(session->options.assembly, codes[i].name);
        if (!resources)
            break;
        *kernel = (Kernel){&codes[i], resources, state,
                           state->has_shared_limit ? (size_t)state->dynamic_shared_limit_bytes
                                                   : default_shared_limit(resources)};
        return DEVICE_OK;
    }
    if (session->has_foreign_kernels)
        failure_stop(session, FINDING_UNSUPPORTED,
                     "This kernel is in an object that the real nvcc compiled. Remove the old "
                     "objects, as with `make clean`, and build again with `labcheck nvcc`.");
    else
        failure_fail(session, DEVICE_INVALID_HANDLE,
                     "the function is not a __global__ function of this file");
    return DEVICE_INVALID_HANDLE;
}

static size_t constant_bytes(const PtxModule *module)
{
    size_t count, bytes = 0;
    const PtxSymbol *symbols = ptx_symbols(module, &count);
    for (size_t i = 0; i < count; i++)
        bytes += symbols[i].is_constant ? symbols[i].bytes : 0;
    return bytes;
}

static int most_threads(const Kernel *kernel)
{
    uint32_t bound = kernel->code->bounds.max_threads;
    int fitting = architecture_most_threads(kernel->resources->registers);
    return bound > 0 && bound < (uint32_t)fitting ? (int)bound : fitting;
}

DeviceStatus serve_function_attributes(Session *session, const uint64_t *arguments)
{
    Kernel kernel;
    DeviceStatus status = kernel_find(session, arguments[1], &kernel);
    if (status != DEVICE_OK)
        return status;
    const Architecture *architecture = &session->options.device->info.architecture;
    /* How cudaFuncAttributes begins, in every version. */
    struct {
        uint64_t shared_bytes, constant_bytes, local_bytes;
        int32_t most_threads, registers, ptx_version, binary_version, caches_in_l1;
        int32_t dynamic_shared_limit_bytes, carve_out, cluster_settings[6];
    } answer = {
        .shared_bytes = (uint64_t)kernel.resources->shared_bytes,
        .constant_bytes = constant_bytes(session->options.program->module),
        .local_bytes = (uint64_t)kernel.resources->stack_bytes,
        .most_threads = most_threads(&kernel),
        .registers = kernel.resources->registers,
        .ptx_version = architecture_number(session->options.program->architecture),
        .binary_version = architecture_number(architecture),
        .dynamic_shared_limit_bytes = (int32_t)kernel.dynamic_shared_limit_bytes,
        .carve_out = -1,
    };
    size_t bytes = offsetof(__typeof__(answer), cluster_settings) + sizeof answer.cluster_settings;
    return call_result(session, arguments[0], &answer, bytes);
}

static DeviceStatus set_shared_limit(Session *session, const Kernel *kernel, int bytes)
{
    const Architecture *architecture = &session->options.device->info.architecture;
    if (bytes < 0 || bytes > architecture->shared_bytes_opt_in - kernel->resources->shared_bytes)
        return failure_refuse(
            session, FINDING_LAUNCH_SHARED_SIZE, DEVICE_INVALID_VALUE,
            "cudaFuncSetAttribute asks for %d dynamic bytes of shared memory on top of the %d "
            "static bytes of %s. On %s a block can have at most %d in all.",
            bytes, kernel->resources->shared_bytes, kernel->resources->name, architecture->name,
            architecture->shared_bytes_opt_in);
    kernel->state->has_shared_limit = true;
    kernel->state->dynamic_shared_limit_bytes = bytes;
    return DEVICE_OK;
}

DeviceStatus serve_set_function_attribute(Session *session, const uint64_t *arguments)
{
    enum { DYNAMIC_SHARED_BYTES = 8, CARVE_OUT = 9, LAST_CLUSTER_SETTING = 15 };
    int attribute = (int)arguments[1], value = (int)arguments[2];
    Kernel kernel;
    DeviceStatus status = kernel_find(session, arguments[0], &kernel);
    if (status != DEVICE_OK)
        return status;
    if (attribute == DYNAMIC_SHARED_BYTES)
        return set_shared_limit(session, &kernel, value);
    if (attribute == CARVE_OUT && (value < -1 || value > 100))
        return failure_fail(session, DEVICE_INVALID_VALUE, "a carve-out is a percentage, not %d",
                            value);
    if (attribute == CARVE_OUT)
        return DEVICE_OK;
    if (attribute > CARVE_OUT && attribute <= LAST_CLUSTER_SETTING)
        return failure_stop(session, FINDING_UNSUPPORTED,
                            "labcheck's runtime lacks cudaFuncSetAttribute for clusters.");
    return failure_fail(session, DEVICE_INVALID_VALUE, "%d is not a cudaFuncAttribute", attribute);
}

DeviceStatus serve_occupancy(Session *session, const uint64_t *arguments)
{
    int threads = (int)arguments[2], blocks = 0;
    size_t dynamic_bytes = arguments[3];
    Kernel kernel;
    DeviceStatus status = kernel_find(session, arguments[1], &kernel);
    if (status != DEVICE_OK)
        return status;
    if (threads < 1)
        return failure_fail(session, DEVICE_INVALID_VALUE, "a block cannot have %d threads",
                            threads);
    if (dynamic_bytes <= kernel.dynamic_shared_limit_bytes)
        blocks = architecture_blocks_per_sm(&session->options.device->info.architecture,
                                            kernel.resources->registers, threads,
                                            (size_t)kernel.resources->shared_bytes + dynamic_bytes);
    return call_result_int(session, arguments[0], blocks);
}
