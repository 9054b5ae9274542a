/* kernels.c: what nvcc's generated code calls, to register kernels and variables and to launch. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "runtime/standin/standin.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are nvcc's. */

typedef struct {
    unsigned x, y, z;
} Shape;

typedef struct {
    int id;
    _Alignas(8) unsigned value[16];
} LaunchAttribute;

/* Laid out as cudaLaunchConfig_t, in every version. */
typedef struct {
    Shape grid, block;
    size_t shared_bytes;
    void *stream;
    const LaunchAttribute *attributes;
    unsigned attribute_count;
} LaunchConfig;

typedef struct {
    LaunchConfig config;
    uint64_t frames[PROTOCOL_FRAMES];
} PendingLaunch;

/* `k<<<...>>>(a)` pushes its shape, works out `a`, which may itself launch, and calls a stub that
 * pops the shape and launches. Only the push is made on the launch's own line. */
enum { MOST_PENDING = 16, MISSING_CONFIGURATION = 52 };
static _Thread_local PendingLaunch pending[MOST_PENDING];
static _Thread_local int pending_count;
static _Thread_local const PendingLaunch *just_popped;

void **__cudaRegisterFatBinary(void *binary)
{
    return binary;
}

void __cudaRegisterFatBinaryEnd(void **module)
{
    (void)module;
}

void __cudaUnregisterFatBinary(void **module)
{
    (void)module;
}

/* In a project, `module` is the id of the file: see toolchain/units.c. */
static void register_name(Call call, void **module, const char *name, const void *host_address)
{
    standin_send(&(Request){
        .call = call,
        .arguments = {ADDRESS(name), strlen(name), ADDRESS(host_address), ADDRESS(module)}});
}

/* These three get further parameters, which say nothing that the PTX does not. */
void __cudaRegisterFunction(void **module, const void *function, char *unused, const char *name)
{
    (void)unused;
    register_name(CALL_REGISTER_KERNEL, module, name, function);
}

void __cudaRegisterVar(void **module, const void *variable, char *unused, const char *name)
{
    (void)unused;
    register_name(CALL_REGISTER_VARIABLE, module, name, variable);
}

void __cudaRegisterManagedVar(void **module, void **pointer, char *unused, const char *name)
{
    (void)unused;
    register_name(CALL_REGISTER_MANAGED, module, name, pointer);
}

/* Two functions of nvcc's lie between this and the use, and one claims line 1 of the file. */
char __cudaInitModule(void **module)
{
    (void)module;
    uint64_t frames[PROTOCOL_FRAMES] = {0};
    standin_trace(frames);
    size_t first = 0;
    while (first < PROTOCOL_FRAMES &&
           frames[first] != standin_code_address(ADDRESS(__builtin_return_address(0))))
        first++;
    Request request = {.call = CALL_USE_MANAGED};
    for (size_t i = first + 2; i < PROTOCOL_FRAMES; i++)
        request.frames[i - first - 2] = frames[i];
    standin_send(&request);
    return 1;
}

unsigned __cudaPushCallConfiguration(Shape grid, Shape block, size_t shared_bytes, void *stream)
{
    if (pending_count == MOST_PENDING)
        return standin_unsupported("Nesting launches this deep in each other's arguments");
    PendingLaunch *launch = &pending[pending_count++];
    *launch = (PendingLaunch){.config = {grid, block, shared_bytes, stream, NULL, 0}};
    standin_trace(launch->frames);
    return 0;
}

int __cudaPopCallConfiguration(Shape *grid, Shape *block, size_t *shared_bytes, void **stream)
{
    if (pending_count == 0)
        return MISSING_CONFIGURATION;
    just_popped = &pending[--pending_count];
    *grid = just_popped->config.grid;
    *block = just_popped->config.block;
    *shared_bytes = just_popped->config.shared_bytes;
    *stream = just_popped->config.stream;
    return 0;
}

/* A kernel's handle is its host function. */
int cudaGetKernel(const void **handle, const void *function)
{
    *handle = function;
    return 0;
}
ALSO_CALLED(cudaGetKernel, __cudaGetKernel);

static int send_launch(Call call, const void *function, Shape grid, Shape block, void **arguments,
                       size_t shared_bytes, void *stream)
{
    Request request = {.call = call,
                       .arguments = {ADDRESS(function), grid.x, grid.y, grid.z, block.x, block.y,
                                     block.z, ADDRESS(arguments), shared_bytes, ADDRESS(stream)}};
    if (just_popped)
        memcpy(request.frames, just_popped->frames, sizeof request.frames);
    else
        standin_trace(request.frames);
    just_popped = NULL;
    fflush(stdout); /* if the kernel never ends, the process is stopped with no chance to */
    return standin_send(&request);
}

int cudaLaunchKernel(const void *function, Shape grid, Shape block, void **arguments,
                     size_t shared_bytes, void *stream)
{
    return send_launch(CALL_LAUNCH, function, grid, block, arguments, shared_bytes, stream);
}
WITH_OWN_STREAM(cudaLaunchKernel,
                (const void *function, Shape grid, Shape block, void **arguments,
                 size_t shared_bytes, void *stream),
                (function, grid, block, arguments, shared_bytes, stream))
ALSO_CALLED(cudaLaunchKernel, __cudaLaunchKernel);
ALSO_CALLED(cudaLaunchKernel_ptsz, __cudaLaunchKernel_ptsz);

int cudaLaunchCooperativeKernel(const void *function, Shape grid, Shape block, void **arguments,
                                size_t shared_bytes, void *stream)
{
    return send_launch(CALL_LAUNCH_COOPERATIVE, function, grid, block, arguments, shared_bytes,
                       stream);
}
WITH_OWN_STREAM(cudaLaunchCooperativeKernel,
                (const void *function, Shape grid, Shape block, void **arguments,
                 size_t shared_bytes, void *stream),
                (function, grid, block, arguments, shared_bytes, stream))

/* Other attributes only steer caches and scheduling, and change no result. */
int cudaLaunchKernelExC(const LaunchConfig *config, const void *function, void **arguments)
{
    enum { COOPERATIVE = 2, CLUSTER_SHAPE = 4 };
    Call call = CALL_LAUNCH;
    for (unsigned i = 0; i < config->attribute_count; i++) {
        const LaunchAttribute *attribute = &config->attributes[i];
        const unsigned *value = attribute->value;
        if (attribute->id == CLUSTER_SHAPE && (value[0] > 1 || value[1] > 1 || value[2] > 1))
            return standin_unsupported("cudaLaunchAttributeClusterDimension");
        if (attribute->id == COOPERATIVE && value[0])
            call = CALL_LAUNCH_COOPERATIVE;
    }
    return send_launch(call, function, config->grid, config->block, arguments, config->shared_bytes,
                       config->stream);
}
WITH_OWN_STREAM(cudaLaunchKernelExC,
                (const LaunchConfig *config, const void *function, void **arguments),
                (config, function, arguments))

/* NOLINTEND(bugprone-reserved-identifier) */
