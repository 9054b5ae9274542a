#include "gpu/worker/context.h"

#include <stdlib.h>

#include "base/memory.h"

#define ALIGNMENT ((size_t)512)

typedef struct {
    DeviceAddress block, address; /* as the driver gave it, and aligned */
} Allocation;

Context context;
static Allocation *allocations;
static size_t allocation_count;

bool context_start(void *window)
{
    Handle primary;
    if (!CALL(cuDevicePrimaryCtxRetain, &primary, context.card) || !CALL(cuCtxSetCurrent, primary))
        return false;
    /* Where the system will not pin the window, transfers are only slower. */
    driver.cuMemHostRegister_v2(window, WINDOW_BYTES, 0);
    return CALL(cuStreamCreate, &context.stream, 0) && CALL(cuEventCreate, &context.start, 0) &&
           CALL(cuEventCreate, &context.stop, 0);
}

bool context_load(const void *cubin)
{
    return CALL(cuModuleLoadData, &context.module, cubin);
}

bool context_unload(void)
{
    while (allocation_count > 0)
        if (!CALL(cuMemFree_v2, allocations[--allocation_count].block))
            return false;
    return CALL(cuModuleUnload, context.module);
}

static size_t aligned(size_t value)
{
    return (value + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
}

bool context_allocate(size_t bytes, DeviceAddress *address)
{
    DeviceAddress block;
    size_t block_bytes = aligned(bytes) + ALIGNMENT; /* the driver promises only 256 */
    if (!CALL(cuMemAlloc_v2, &block, block_bytes))
        return false;
    *address = aligned(block);
    *APPEND(allocations, allocation_count) = (Allocation){block, *address};
    return CALL(cuMemsetD8Async, block, JUNK_BYTE, block_bytes, context.stream);
}

static Allocation *find_allocation(DeviceAddress address)
{
    for (size_t i = allocation_count; i-- > 0;)
        if (allocations[i].address == address)
            return &allocations[i];
    driver_check(RESULT_INVALID_VALUE, "cuMemFree_v2");
    return NULL;
}

bool context_holds(DeviceAddress address)
{
    return find_allocation(address) != NULL;
}

bool context_release(DeviceAddress address)
{
    Allocation *allocation = find_allocation(address);
    if (!allocation)
        return false;
    DeviceAddress block = allocation->block;
    *allocation = allocations[--allocation_count];
    return CALL(cuMemFree_v2, block);
}

static bool is_one_run(DeviceRows rows)
{
    return rows.rows <= 1 || rows.row_bytes == 0 || rows.pitch == rows.row_bytes;
}

bool context_fill(DeviceRows rows, uint8_t value)
{
    if (is_one_run(rows))
        return CALL(cuMemsetD8Async, rows.address, value, rows.row_bytes * rows.rows,
                    context.stream);
    return CALL(cuMemsetD2D8Async, rows.address, rows.pitch, value, rows.row_bytes, rows.rows,
                context.stream);
}

bool context_copy(DeviceAddress to, DeviceAddress from, size_t bytes)
{
    return CALL(cuMemcpyDtoDAsync_v2, to, from, bytes, context.stream);
}

static bool copy_rows(DeviceRows to, DeviceAddress from, size_t from_pitch)
{
    if (is_one_run(to) && is_one_run((DeviceRows){from, from_pitch, to.row_bytes, to.rows}))
        return context_copy(to.address, from, to.row_bytes * to.rows);
    RowCopy copy = {
        .from = {.memory_type = MEMORY_TYPE_DEVICE, .address = from, .pitch = from_pitch},
        .to = {.memory_type = MEMORY_TYPE_DEVICE, .address = to.address, .pitch = to.pitch},
        .row_bytes = to.row_bytes,
        .rows = to.rows};
    return CALL(cuMemcpy2DAsync_v2, &copy, context.stream);
}

/* The session has already refused launches that did not opt in to this much. */
static bool allow_shared(Handle function, uint32_t bytes)
{
    int allowed = 0;
    return CALL(cuFuncGetAttribute, &allowed, FUNCTION_DYNAMIC_SHARED_LIMIT, function) &&
           (bytes <= (uint32_t)allowed ||
            CALL(cuFuncSetAttribute, function, FUNCTION_DYNAMIC_SHARED_LIMIT, (int)bytes));
}

static bool size_heap(size_t bytes)
{
    enum { LIMIT_HEAP = 2 };
    static size_t current = 8 << 20;
    if (!bytes || bytes == current)
        return true;
    current = bytes;
    return CALL(cuCtxSetLimit, LIMIT_HEAP, bytes);
}

static bool start(Handle function, const WorkerRequest *request, void **parameters)
{
    Dim3 grid = request->grid, block = request->block;
    if (request->is_cooperative)
        return CALL(cuLaunchCooperativeKernel, function, grid.x, grid.y, grid.z, block.x, block.y,
                    block.z, request->shared_bytes, context.stream, parameters);
    return CALL(cuLaunchKernel, function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                request->shared_bytes, context.stream, parameters, NULL);
}

static bool launch(const WorkerRequest *request, const void *payload)
{
    const uint32_t *offsets = payload;
    char *values = (char *)(offsets + request->parameter_count);
    void **parameters = memory_zeroed(request->parameter_count + 1, sizeof *parameters);
    for (size_t i = 0; i < request->parameter_count; i++)
        parameters[i] = values + offsets[i];
    Handle function;
    bool queued =
        CALL(cuModuleGetFunction, &function, context.module, values + request->parameter_bytes) &&
        allow_shared(function, request->shared_bytes) && size_heap(request->heap_bytes) &&
        start(function, request, parameters);
    free(parameters);
    return queued;
}

bool context_enqueue(const WorkerRequest *request, const void *payload)
{
    switch (request->kind) {
    case REQUEST_WRITE:
        return CALL(cuMemcpyHtoDAsync_v2, request->address, payload, request->bytes,
                    context.stream);
    case REQUEST_COPY: return copy_rows(request->rows, request->address, request->bytes);
    case REQUEST_FILL: return context_fill(request->rows, request->value);
    default: return launch(request, payload);
    }
}

bool context_open_span(void)
{
    return CALL(cuEventRecord, context.start, context.stream);
}

bool context_close_span(void)
{
    return CALL(cuEventRecord, context.stop, context.stream);
}

bool context_await_span(double *seconds)
{
    float milliseconds = 0;
    bool done = CALL(cuCtxSynchronize, ) &&
                CALL(cuEventElapsedTime, &milliseconds, context.start, context.stop);
    *seconds = 1e-3 * milliseconds;
    return done;
}
