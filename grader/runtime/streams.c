/* streams.c: streams and events. ordering.h says what they mean for the order of work. */
#include <string.h>

#include "base/memory.h"
#include "runtime/calls.h"
#include "runtime/failures.h"

enum {
    FIRST_HANDLE = 4096,
    STREAM_NON_BLOCKING = 1,
    EVENT_DISABLE_TIMING = 2,
    GREATEST_PRIORITY = -5,
};

static DeviceStatus create(Session *session, uint64_t result, Handle handle)
{
    handle.number = handle.kind == HANDLE_STREAM ? session->stream_count++ : 0;
    *APPEND(session->handles, session->handle_count) = handle;
    return call_result_word(session, result, FIRST_HANDLE + session->handle_count - 1);
}

Handle *handle_at(const Session *session, uint64_t value, HandleKind kind)
{
    uint64_t index = value - FIRST_HANDLE;
    return index < session->handle_count && session->handles[index].kind == kind
               ? &session->handles[index]
               : NULL;
}

Handle *handle_find(Session *session, uint64_t value, HandleKind kind)
{
    Handle *handle = handle_at(session, value, kind);
    if (handle)
        return handle;
    failure_fail(
        session, DEVICE_INVALID_HANDLE, "the %s %s", kind == HANDLE_STREAM ? "stream" : "event",
        handle_at(session, value, HANDLE_DESTROYED) ? "has been destroyed" : "was never created");
    return NULL;
}

static DeviceStatus destroy(Session *session, uint64_t value, HandleKind kind)
{
    Handle *handle = handle_find(session, value, kind);
    if (!handle)
        return DEVICE_INVALID_HANDLE;
    handle->kind = HANDLE_DESTROYED;
    return DEVICE_OK;
}

DeviceStatus stream_enqueue(Session *session, uint64_t stream)
{
    Ordering *ordering = &session->ordering;
    uint32_t queue = stream == STREAM_PER_THREAD ? PER_THREAD_QUEUE : LEGACY_QUEUE;
    const Handle *own = NULL;
    if (stream > STREAM_PER_THREAD) {
        if (!(own = handle_find(session, stream, HANDLE_STREAM)))
            return DEVICE_INVALID_HANDLE;
        queue = FIRST_OWN_QUEUE + own->number % (STREAM_QUEUES - FIRST_OWN_QUEUE);
    }
    ordering_enqueue(ordering, queue, !own || !(own->flags & STREAM_NON_BLOCKING));
    ordering->current.name = call_name(session->request.call);
    ordering->current.site = failure_note_site(session);
    return DEVICE_OK;
}

/* Also for a query, which always finds the stream idle. */
DeviceStatus serve_stream_synchronize(Session *session, const uint64_t *arguments)
{
    (void)arguments;
    ordering_wait_for_current(&session->ordering);
    return DEVICE_OK;
}

DeviceStatus serve_device_synchronize(Session *session, const uint64_t *arguments)
{
    (void)arguments;
    ordering_wait_for_all(&session->ordering);
    return DEVICE_OK;
}

DeviceStatus serve_stream_create(Session *session, const uint64_t *arguments)
{
    return create(session, arguments[0], (Handle){.kind = HANDLE_STREAM});
}

/* Without a priority, that argument is 0. One that is out of range is clamped. */
DeviceStatus serve_stream_create_with(Session *session, const uint64_t *arguments)
{
    int priority = (int)arguments[2];
    priority = priority > 0 ? 0 : priority < GREATEST_PRIORITY ? GREATEST_PRIORITY : priority;
    Handle stream = {.kind = HANDLE_STREAM, .flags = (int)arguments[1], .priority = priority};
    return create(session, arguments[0], stream);
}

/* For a value that stream_enqueue has passed. */
static Handle stream_at(const Session *session, uint64_t stream)
{
    return stream <= STREAM_PER_THREAD ? (Handle){0} : session->handles[stream - FIRST_HANDLE];
}

bool stream_is_blocking(const Session *session, uint64_t stream)
{
    return !(stream_at(session, stream).flags & STREAM_NON_BLOCKING);
}

DeviceStatus serve_stream_flags(Session *session, const uint64_t *arguments)
{
    return call_result_int(session, arguments[1], stream_at(session, arguments[0]).flags);
}

DeviceStatus serve_stream_priority(Session *session, const uint64_t *arguments)
{
    return call_result_int(session, arguments[1], stream_at(session, arguments[0]).priority);
}

DeviceStatus serve_stream_destroy(Session *session, const uint64_t *arguments)
{
    return destroy(session, arguments[0], HANDLE_STREAM);
}

DeviceStatus serve_stream_wait(Session *session, const uint64_t *arguments)
{
    const Handle *event = handle_find(session, arguments[1], HANDLE_EVENT);
    if (event)
        clock_join(ordering_clock(&session->ordering), &event->clock);
    return event ? DEVICE_OK : DEVICE_INVALID_HANDLE;
}

DeviceStatus serve_priority_range(Session *session, const uint64_t *arguments)
{
    static const int least_and_greatest[] = {0, GREATEST_PRIORITY};
    for (size_t i = 0; i < COUNT_OF(least_and_greatest); i++)
        if (arguments[i])
            call_result_int(session, arguments[i], least_and_greatest[i]);
    return DEVICE_OK;
}

DeviceStatus serve_event_create(Session *session, const uint64_t *arguments)
{
    return create(session, arguments[0], (Handle){.kind = HANDLE_EVENT, .keeps_time = true});
}

DeviceStatus serve_event_create_with_flags(Session *session, const uint64_t *arguments)
{
    bool keeps_time = !(arguments[1] & EVENT_DISABLE_TIMING);
    return create(session, arguments[0], (Handle){.kind = HANDLE_EVENT, .keeps_time = keeps_time});
}

DeviceStatus serve_event_destroy(Session *session, const uint64_t *arguments)
{
    return destroy(session, arguments[0], HANDLE_EVENT);
}

/* Only the device's own work counts: the time that calls spend reaching it would swamp a short
 * kernel. Recording takes a moment too, so that no program divides by a time of zero. */
DeviceStatus serve_event_record(Session *session, const uint64_t *arguments)
{
    Handle *event = handle_find(session, arguments[0], HANDLE_EVENT);
    if (!event)
        return DEVICE_INVALID_HANDLE;
    session->device_seconds += session->options.device->is_simulated ? 1e-8 : 1e-6;
    event->is_recorded = true;
    event->captured_in = 0;
    event->clock = *ordering_clock(&session->ordering);
    event->seconds = session->device_seconds;
    return DEVICE_OK;
}

DeviceStatus serve_event_query(Session *session, const uint64_t *arguments)
{
    const Handle *event = handle_find(session, arguments[0], HANDLE_EVENT);
    if (event)
        clock_join(&session->ordering.host, &event->clock);
    return event ? DEVICE_OK : DEVICE_INVALID_HANDLE;
}

DeviceStatus serve_event_elapsed(Session *session, const uint64_t *arguments)
{
    const Handle *start = handle_find(session, arguments[1], HANDLE_EVENT);
    const Handle *end = start ? handle_find(session, arguments[2], HANDLE_EVENT) : NULL;
    if (!end)
        return DEVICE_INVALID_HANDLE;
    if (!start->is_recorded || !end->is_recorded)
        return failure_fail(session, DEVICE_INVALID_HANDLE, "the %s event was never recorded",
                            start->is_recorded ? "second" : "first");
    if (!start->keeps_time || !end->keeps_time)
        return failure_fail(session, DEVICE_INVALID_HANDLE,
                            "an event was created with cudaEventDisableTiming");
    const Clock *host = &session->ordering.host;
    Clock both = *host;
    clock_join(&both, &start->clock);
    clock_join(&both, &end->clock);
    if (memcmp(&both, host, sizeof both) != 0) {
        Finding *finding = failure_add(session, FINDING_RUNTIME_ERROR, SEVERITY_WARNING,
                                       "cudaEventElapsedTime is called before the host has waited "
                                       "for both events. On a GPU it "
                                       "can then fail with cudaErrorNotReady.");
        TEXT_SET(finding->hint, "Which call waits for an event?");
    }
    session->ordering.host = both;
    /* An entry that picks a kernel by its time must pick the same one on every run. */
    float milliseconds = session->is_lab ? 1.0F : (float)(1e3 * (end->seconds - start->seconds));
    session->has_read_event_times = true;
    return call_result(session, arguments[0], &milliseconds, sizeof milliseconds);
}
