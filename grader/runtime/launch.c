/* launch.c: decides whether a launch fits, for every back end, and runs it. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "ptx/module.h"
#include "runtime/actions.h"
#include "runtime/calls.h"
#include "runtime/failures.h"
#include "runtime/mirror.h"

enum { MOST_PARAMETER_BYTES = 32764 };

#define SHAPE "%" PRIu32 " x %" PRIu32 " x %" PRIu32
#define SIDES(shape) (shape).x, (shape).y, (shape).z

static bool is_empty(Dim3 shape)
{
    return shape.x == 0 || shape.y == 0 || shape.z == 0;
}

/* As a double, so that three wild sides cannot wrap round to a valid count. */
static double threads_in(Dim3 block)
{
    return (double)block.x * block.y * block.z;
}

static bool explain_bad_grid(Dim3 grid, Text *why)
{
    if (is_empty(grid))
        text_add(why, "it needs at least one block along each axis");
    else if (grid.x > ARCHITECTURE_GRID_WIDTH)
        text_addf(why, "the most along x is %d", ARCHITECTURE_GRID_WIDTH);
    else if (grid.y > ARCHITECTURE_GRID_HEIGHT || grid.z > ARCHITECTURE_GRID_HEIGHT)
        text_addf(why, "the most along y or z is %d", ARCHITECTURE_GRID_HEIGHT);
    return why->length > 0;
}

static bool explain_bad_block(Dim3 block, uint32_t bound, Text *why)
{
    if (is_empty(block))
        text_add(why, "it needs at least one thread along each axis");
    else if (threads_in(block) > ARCHITECTURE_BLOCK_THREADS)
        text_addf(why, "the most is %d", ARCHITECTURE_BLOCK_THREADS);
    else if (block.z > ARCHITECTURE_BLOCK_DEPTH)
        text_addf(why, "the most along z is %d", ARCHITECTURE_BLOCK_DEPTH);
    else if (bound > 0 && threads_in(block) > bound)
        text_addf(why, "its __launch_bounds__ allow %" PRIu32, bound);
    return why->length > 0;
}

static DeviceStatus check_shape(Session *session, const LaunchRecord *launch)
{
    const char *name = launch->resources->name;
    DeviceStatus status = DEVICE_OK;
    Text why = {0};
    if (explain_bad_block(launch->block, launch->kernel->bounds.max_threads, &why))
        status = failure_refuse(session, FINDING_LAUNCH_CONFIG, DEVICE_INVALID_VALUE,
                                "%s was launched with a block of " SHAPE " = %.0f threads; %s.",
                                name, SIDES(launch->block), threads_in(launch->block), why.data);
    else if (explain_bad_grid(launch->grid, &why))
        status = failure_refuse(session, FINDING_LAUNCH_CONFIG, DEVICE_INVALID_VALUE,
                                "%s was launched with a grid of " SHAPE " blocks; %s.", name,
                                SIDES(launch->grid), why.data);
    text_free(&why);
    return status;
}

static DeviceStatus check_shared_memory(Session *session, const Kernel *kernel, size_t bytes)
{
    const char *name = kernel->resources->name;
    size_t static_bytes = (size_t)kernel->resources->shared_bytes;
    if (bytes <= kernel->dynamic_shared_limit_bytes)
        return DEVICE_OK;
    if (bytes > INT64_MAX)
        return failure_refuse(session, FINDING_LAUNCH_SHARED_SIZE, DEVICE_INVALID_VALUE,
                              "%s was launched with %" PRId64 " bytes of dynamic shared memory.",
                              name, (int64_t)bytes);
    failure_refuse(
        session, FINDING_LAUNCH_SHARED_SIZE, DEVICE_INVALID_VALUE,
        "Each block of %s asks for %zu static + %zu dynamic = %zu bytes of shared memory; the "
        "limit%s is %zu.",
        name, static_bytes, bytes, static_bytes + bytes,
        kernel->state->has_shared_limit ? " that cudaFuncSetAttribute set" : "",
        static_bytes + kernel->dynamic_shared_limit_bytes);
    int most = session->options.device->info.architecture.shared_bytes_opt_in;
    Finding *finding = findings_find(session->options.findings, FINDING_LAUNCH_SHARED_SIZE,
                                     failure_line_of(session, failure_note_site(session)));
    /* No lab needs that much, so there the size itself is the mistake. */
    if (finding && !session->is_lab && static_bytes + bytes <= (size_t)most)
        TEXT_SET(finding->hint,
                 "This card gives a block up to %d bytes if the kernel opts in. Does "
                 "cudaFuncSetAttribute ask for cudaFuncAttributeMaxDynamicSharedMemorySize = %zu?",
                 most, bytes);
    return DEVICE_INVALID_VALUE;
}

static DeviceStatus check_registers(Session *session, const LaunchRecord *launch)
{
    int registers = launch->resources->registers, threads = (int)threads_in(launch->block);
    int most_threads = architecture_most_threads(registers);
    if (threads <= most_threads)
        return DEVICE_OK;
    int64_t needed = (int64_t)registers * threads;
    return failure_refuse(
        session, FINDING_LAUNCH_RESOURCES, DEVICE_OUT_OF_RESOURCES,
        "A block of %s needs %d registers x %d threads = %" PRId64 "%s; an SM has %d. At most %d "
        "such threads fit.",
        launch->resources->name, registers, threads, needed,
        needed > ARCHITECTURE_REGISTERS ? "" : ", and more once they are rounded up",
        ARCHITECTURE_REGISTERS, most_threads);
}

static DeviceStatus check_cooperation(Session *session, const LaunchRecord *launch)
{
    const DeviceInfo *info = &session->options.device->info;
    const KernelResources *resources = launch->resources;
    int each = architecture_blocks_per_sm(
        &info->architecture, resources->registers, (int)threads_in(launch->block),
        (size_t)resources->shared_bytes + launch->dynamic_shared_bytes);
    if (threads_in(launch->grid) <= each * info->multiprocessors)
        return DEVICE_OK;
    return failure_refuse(session, FINDING_LAUNCH_CONFIG, DEVICE_COOPERATIVE_TOO_LARGE,
                          "A cooperative launch needs room for all its blocks at once. %s was "
                          "launched with %.0f, and %d SMs x %d = %d fit.",
                          resources->name, threads_in(launch->grid), info->multiprocessors, each,
                          each * info->multiprocessors);
}

static DeviceStatus check(Session *session, const Kernel *kernel, const LaunchRecord *launch)
{
    DeviceStatus status = session->options.refuse_launches;
    if (status == DEVICE_OK)
        status = check_shape(session, launch);
    if (status == DEVICE_OK)
        status = check_shared_memory(session, kernel, launch->dynamic_shared_bytes);
    if (status == DEVICE_OK)
        status = check_registers(session, launch);
    if (status == DEVICE_OK && launch->is_cooperative)
        status = check_cooperation(session, launch);
    return status;
}

/* The simulator has said where and why. A card only gives a code. */
static void report_fault(Session *session, const LaunchRecord *launch)
{
    bool is_simulated = session->options.device->is_simulated;
    const char *name = launch->resources->name;
    session->fault = launch->fault;
    if (launch->fault == DEVICE_LAUNCH_TIMEOUT) {
        if (!is_simulated)
            failure_stop(session, FINDING_TIMEOUT, "%s was stopped on the GPU's time limit.", name);
        failure_end(session, SESSION_STOPPED);
    } else if (!is_simulated && launch->fault == DEVICE_ILLEGAL_ADDRESS &&
               mirror_has_moved_any(session)) {
        failure_stop(session, FINDING_UNSUPPORTED,
                     "%s failed on the GPU with an illegal address. There, labcheck supports "
                     "registered memory only through a kernel's own arguments; the simulator has "
                     "no such limit.",
                     name);
    } else if (!is_simulated) {
        failure_refuse(session, FINDING_RUNTIME_ERROR, DEVICE_OK,
                       "%s failed on the GPU with %s (%s). The simulator can tell where.", name,
                       device_status_name(launch->fault), device_status_text(launch->fault));
    }
}

static void announce(const Session *session, const LaunchRecord *launch, bool has_ended)
{
    const SessionOptions *options = &session->options;
    if (options->on_launch)
        options->on_launch(options->on_launch_context, launch, has_ended);
}

static void note_order(Session *session, const LaunchRecord *launch)
{
    Ordering *ordering = &session->ordering;
    const Device *device = session->options.device;
    ordering->current.name = launch->resources->name;
    ordering->latest_launch = ordering->current;
    size_t count = 0;
    const Touched *touches = device->is_simulated ? sim_touches(device, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        claims_add(session, &touches[i]);
}

static double estimated_seconds(const Device *device)
{
    size_t count;
    const SimLaunch *launches = sim_launches(device, &count);
    return launches[count - 1].estimate.seconds;
}

/* A launch returns before its kernel has run, so a fault is kept for the calls that follow. */
static DeviceStatus run(Session *session, LaunchRecord record, const char *parameters)
{
    Device *device = session->options.device;
    Launch launch = {record.kernel->name,
                     record.grid,
                     record.block,
                     (uint32_t)record.dynamic_shared_bytes,
                     parameters,
                     record.kernel->parameter_bytes,
                     record.is_cooperative,
                     session->is_lab ? 0 : session_heap_bytes(session)};
    if (device->is_simulated) {
        /* That only excuses what would be a race between streams. */
        sim_note_kept_values(device, session->is_lab || !ordering_follows_all(&session->ordering));
        sim_note_one_stream(device, !session->is_lab && session->stream_count == 0);
    }
    announce(session, &record, false);
    record.fault = device->ops->launch(device, &launch, &record.seconds);
    session->device_seconds += device->is_simulated ? estimated_seconds(device) : record.seconds;
    announce(session, &record, true);
    *APPEND(session->launches, session->launch_count) = record;
    session->launches_run++;
    session->kernels[record.kernel - session->options.program->module->kernels].has_run = true;
    note_order(session, &record);
    switch (record.fault) {
    case DEVICE_OK: return mirror_after_launch(session);
    case CALL_LOST: return CALL_LOST;
    case SIM_OUT_OF_RECORDS:
    case DEVICE_UNKNOWN:
    case DEVICE_NOT_SUPPORTED:
    case DEVICE_OUT_OF_MEMORY:
    case DEVICE_OUT_OF_RESOURCES:
    case DEVICE_INVALID_VALUE: return failure_from_device(session, record.fault);
    default: report_fault(session, &record); return DEVICE_OK;
    }
}

static DeviceStatus check_launch_count(Session *session)
{
    if (session->is_lab && session->launch_count >= SESSION_MOST_LAUNCHES)
        return failure_stop(session, FINDING_RESOURCE_LIMIT,
                            "The entry made more than %d launches.", SESSION_MOST_LAUNCHES);
    return DEVICE_OK;
}

DeviceStatus launch_perform(Session *session, const PreparedLaunch *launch)
{
    const PtxKernel *kernel = launch->record.kernel;
    TRY(check_launch_count(session));
    char *parameters = memory_copy(launch->parameters, kernel->parameter_bytes);
    DeviceStatus status = mirror_share_parameters(session, kernel, parameters);
    if (status == DEVICE_OK)
        status = mirror_before_launch(session);
    if (status == DEVICE_OK)
        status = run(session, launch->record, parameters);
    free(parameters);
    return status;
}

static DeviceStatus fetch_parameters(Session *session, uint64_t pointers, PreparedLaunch *launch)
{
    const PtxKernel *kernel = launch->record.kernel;
    if (kernel->parameter_bytes > MOST_PARAMETER_BYTES)
        return failure_fail(session, DEVICE_INVALID_VALUE, "the parameters take more than %d bytes",
                            MOST_PARAMETER_BYTES);
    if (kernel->parameter_count > 0 && !pointers)
        return failure_fail(session, DEVICE_INVALID_VALUE, "the array of arguments is missing");
    launch->parameters = memory_zeroed(kernel->parameter_bytes + 1, 1);
    if (channel_fetch_parameters(&session->channel, pointers, kernel, launch->parameters))
        return DEVICE_OK;
    free(launch->parameters);
    return CALL_LOST;
}

static Dim3 shape_at(const uint64_t *sides)
{
    return (Dim3){(uint32_t)sides[0], (uint32_t)sides[1], (uint32_t)sides[2]};
}

DeviceStatus launch_prepare(Session *session, const uint64_t *arguments, PreparedLaunch *launch)
{
    Kernel kernel;
    TRY(check_launch_count(session));
    TRY(kernel_find(session, arguments[0], &kernel));
    LaunchRecord record = {.kernel = kernel.code,
                           .resources = kernel.resources,
                           .grid = shape_at(&arguments[1]),
                           .block = shape_at(&arguments[4]),
                           .dynamic_shared_bytes = arguments[8],
                           .is_cooperative = session->request.call == CALL_LAUNCH_COOPERATIVE,
                           .site = failure_site(session)};
    record.refusal = check(session, &kernel, &record);
    *launch = (PreparedLaunch){.record = record, .function = arguments[0]};
    if (record.refusal == DEVICE_OK)
        return fetch_parameters(session, arguments[7], launch);
    *APPEND(session->launches, session->launch_count) = record;
    return record.refusal;
}

DeviceStatus serve_launch(Session *session, const uint64_t *arguments)
{
    Action action = {.kind = ACTION_LAUNCH};
    TRY(launch_prepare(session, arguments, &action.launch));
    return action_submit(session, &action);
}
