#include "gpu/worker/recording.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "gpu/worker/context.h"

typedef struct {
    WorkerRequest request;
    void *payload;
} Operation;

typedef struct {
    DeviceAddress address;
    size_t bytes;
    DeviceAddress original; /* 0 for a temporary */
} Range;

static struct Recording {
    bool is_on, is_cut_short;
    Operation *operations;
    Range *ranges;
    size_t operation_count, range_count, written_bytes;
} recording;

void recording_start(void)
{
    recording_clear();
    recording.is_on = true;
}

void recording_stop(void)
{
    recording.is_on = false;
}

bool recording_is_on(void)
{
    return recording.is_on;
}

bool recording_is_whole(void)
{
    return !recording.is_cut_short;
}

bool recording_add_operation(const WorkerRequest *request, const void *payload)
{
    if (!recording.is_on)
        return true;
    recording.written_bytes += request->kind == REQUEST_WRITE ? request->bytes : 0;
    recording.is_cut_short = recording.operation_count == RECORDED_OPERATIONS_LIMIT ||
                             recording.written_bytes > RECORDED_BYTES_LIMIT;
    if (recording.is_cut_short)
        return true;

    void *kept = NULL;
    if (request->kind == REQUEST_LAUNCH) {
        kept = memory_copy(payload, request->bytes);
    } else if (request->kind == REQUEST_WRITE) {
        /* From pinned memory, a write is queued like any other work and the host does not wait. */
        if (!CALL(cuMemHostAlloc, &kept, request->bytes, 0))
            return false;
        memcpy(kept, payload, request->bytes);
    }
    *APPEND(recording.operations, recording.operation_count) = (Operation){*request, kept};
    return true;
}

void recording_add_temporary(DeviceAddress address, size_t bytes)
{
    if (recording.is_on)
        *APPEND(recording.ranges, recording.range_count) = (Range){address, bytes, 0};
}

bool recording_keep(DeviceAddress address, size_t bytes)
{
    DeviceAddress original;
    if (!context_allocate(bytes, &original) || !context_copy(original, address, bytes))
        return false;
    *APPEND(recording.ranges, recording.range_count) = (Range){address, bytes, original};
    return true;
}

bool recording_rewind(uint8_t junk)
{
    bool queued = true;
    for (size_t i = 0; queued && i < recording.range_count; i++) {
        const Range *range = &recording.ranges[i];
        queued = range->original
                     ? context_copy(range->address, range->original, range->bytes)
                     : context_fill((DeviceRows){range->address, 0, range->bytes, 1}, junk);
    }
    return queued;
}

bool recording_enqueue(void)
{
    for (size_t i = 0; i < recording.operation_count; i++)
        if (!context_enqueue(&recording.operations[i].request, recording.operations[i].payload))
            return false;
    return true;
}

void recording_clear(void)
{
    for (size_t i = 0; i < recording.operation_count; i++) {
        if (recording.operations[i].request.kind == REQUEST_WRITE)
            CALL(cuMemFreeHost, recording.operations[i].payload);
        else
            free(recording.operations[i].payload);
    }
    free(recording.operations);
    free(recording.ranges);
    recording = (struct Recording){0};
}
