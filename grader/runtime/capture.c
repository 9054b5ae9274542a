/* capture.c: turns the work of streams into a graph, and refuses what a capture forbids.
 *
 * Each stream in a capture has a frontier: the nodes that its next one will need. An event that is
 * recorded there takes a copy of it, and a stream that waits for the event adds that to its own:
 *
 *     cudaStreamBeginCapture(s)       s: {}
 *     a<<<1, 1, 0, s>>>()             s: {a}
 *     cudaEventRecord(e, s)           e: {a}
 *     cudaStreamWaitEvent(t, e)       t: {a}        t is in the capture now
 *     b<<<1, 1, 0, t>>>()             t: {b}        b needs a. Unless s comes to wait for it,
 *                                                   the capture ends with an error */
#include <stdlib.h>

#include "base/memory.h"
#include "runtime/calls.h"
#include "runtime/failures.h"
#include "runtime/graph.h"

/* The values of enum cudaStreamCaptureMode. */
typedef enum { GUARDS_ALL_THREADS, GUARDS_OWN_THREAD, RELAXED } CaptureMode;

typedef struct {
    uint64_t owner; /* an event, or the key of a stream */
    Nodes nodes;
} Frontier;

struct Capture {
    Graph *graph;
    uint64_t id;
    CaptureMode mode;
    uint16_t thread;
    bool is_broken, blocks_legacy_stream;
    Frontier *frontiers; /* the first is of the stream that began it */
    size_t frontier_count;
};

#define FOR_EACH_CAPTURE(capture, session)                             \
    for (Capture *capture = graphs_of(session)->captures; /* NOLINT */ \
         (capture) < (session)->graphs->captures + (session)->graphs->capture_count; (capture)++)

static bool is_legacy(uint64_t stream)
{
    return stream < STREAM_PER_THREAD;
}

/* Each thread has its own cudaStreamPerThread. */
static uint64_t key_of(const Session *session, uint64_t stream)
{
    return stream == STREAM_PER_THREAD ? UINT64_MAX - session->request.thread : stream;
}

static Frontier *frontier_in(const Capture *capture, uint64_t owner)
{
    for (size_t i = 0; i < capture->frontier_count; i++)
        if (capture->frontiers[i].owner == owner)
            return &capture->frontiers[i];
    return NULL;
}

static Capture *capture_of_stream(Session *session, uint64_t stream)
{
    FOR_EACH_CAPTURE (capture, session)
        if (frontier_in(capture, key_of(session, stream)))
            return capture;
    return NULL;
}

static Capture *capture_of_event(Session *session, const Handle *event)
{
    FOR_EACH_CAPTURE (capture, session)
        if (capture->id == event->captured_in)
            return capture;
    return NULL;
}

static void add_stream(Session *session, Capture *capture, uint64_t stream)
{
    APPEND(capture->frontiers, capture->frontier_count)->owner = key_of(session, stream);
    capture->blocks_legacy_stream |= stream_is_blocking(session, stream);
}

/* Returns the graph, which is the caller's now. */
static Graph *close_capture(Session *session, Capture *capture)
{
    Graph *graph = capture->graph;
    graph->is_being_captured = false;
    for (size_t i = 0; i < capture->frontier_count; i++)
        free(capture->frontiers[i].nodes.items);
    free(capture->frontiers);
    *capture = session->graphs->captures[--session->graphs->capture_count];
    return graph;
}

void captures_end_all(Session *session)
{
    while (session->graphs->capture_count > 0)
        close_capture(session, session->graphs->captures);
}

/* Fails the call, and with it the capture. */
static DeviceStatus spoil(Session *session, Capture *capture, DeviceStatus status, const char *why)
{
    capture->is_broken = true;
    return failure_fail(session, status, "%s", why);
}

static DeviceStatus refuse_broken(Session *session)
{
    return failure_fail(session, DEVICE_CAPTURE_INVALIDATED,
                        "an earlier call has spoilt this capture");
}

static DeviceStatus check_legacy_stream(Session *session, bool spoils)
{
    bool is_blocked = false;
    FOR_EACH_CAPTURE (capture, session) {
        is_blocked |= capture->blocks_legacy_stream;
        capture->is_broken |= capture->blocks_legacy_stream && spoils;
    }
    return is_blocked ? failure_fail(session, DEVICE_CAPTURE_IMPLICIT,
                                     "it uses the default stream, which waits for a stream that is "
                                     "being captured; does it name that stream?")
                      : DEVICE_OK;
}

/* For a call that allocates or waits, which a graph would not repeat. */
static DeviceStatus check_unsafe_call(Session *session, bool waits_for_all)
{
    bool is_forbidden = false;
    FOR_EACH_CAPTURE (capture, session) {
        bool guards =
            waits_for_all || capture->mode == GUARDS_ALL_THREADS ||
            (capture->mode == GUARDS_OWN_THREAD && capture->thread == session->request.thread);
        is_forbidden |= guards;
        capture->is_broken |= guards;
    }
    return is_forbidden ? failure_fail(session, DEVICE_CAPTURE_UNSUPPORTED,
                                       "it may not be called while a stream is being captured")
                        : DEVICE_OK;
}

static DeviceStatus refuse_stale_event(Session *session)
{
    return failure_fail(session, DEVICE_INVALID_VALUE,
                        "the event was last recorded in a capture, where it only orders nodes");
}

static DeviceStatus check_event(Session *session, uint64_t handle, bool spoils)
{
    const Handle *event = handle_at(session, handle, HANDLE_EVENT);
    if (!event || !event->captured_in)
        return DEVICE_OK;
    Capture *capture = capture_of_event(session, event);
    if (!capture)
        return refuse_stale_event(session);
    capture->is_broken |= spoils;
    return failure_fail(session, DEVICE_CAPTURED_EVENT,
                        "the event was recorded in a capture, where nothing runs");
}

static DeviceStatus check_call(Session *session, const uint64_t *arguments)
{
    switch (session->request.call) {
    case CALL_cudaEventElapsedTime:
        TRY(check_event(session, arguments[1], false));
        return check_event(session, arguments[2], false);
    case CALL_cudaEventSynchronize:
    case CALL_cudaEventQuery:
        TRY(check_event(session, arguments[0], true));
        return check_unsafe_call(session, false);
    case CALL_cudaDeviceSynchronize:
    case CALL_cudaThreadSynchronize: return check_unsafe_call(session, true);
    case CALL_cudaStreamSynchronize:
    case CALL_cudaStreamQuery:
    case CALL_cudaMalloc:
    case CALL_cudaMallocPitch:
    case CALL_cudaMallocManaged:
    case CALL_cudaMallocHost:
    case CALL_cudaMallocArray:
    case CALL_MALLOC_3D_ARRAY:
    case CALL_cudaHostRegister:
    case CALL_cudaHostAlloc:
    case CALL_cudaFree:
    case CALL_cudaFreeHost: return check_unsafe_call(session, false);
    default: return DEVICE_OK;
    }
}

static DeviceStatus join_frontier(Session *session, Frontier *frontier, const Nodes *more)
{
    const uint64_t mark = graphs_new_mark(session);
    for (size_t i = 0; i < frontier->nodes.count; i++)
        frontier->nodes.items[i]->mark = mark;
    for (size_t i = 0; i < more->count; i++)
        if (more->items[i]->mark != mark)
            nodes_add(&frontier->nodes, more->items[i]);
    return graphs_allow(session, frontier->nodes.count * sizeof(Node *));
}

static DeviceStatus record_event(Session *session, Capture *capture, uint64_t stream,
                                 uint64_t handle)
{
    Handle *event = handle_find(session, handle, HANDLE_EVENT);
    if (!event)
        return DEVICE_INVALID_HANDLE;
    event->captured_in = capture->id;
    Frontier *own = frontier_in(capture, handle);
    if (!own)
        (own = APPEND(capture->frontiers, capture->frontier_count))->owner = handle;
    own->nodes.count = 0;
    return join_frontier(session, own, &frontier_in(capture, key_of(session, stream))->nodes);
}

/* For a stream that is being captured, or an event that was. */
static DeviceStatus wait_for_event(Session *session, Capture *own, uint64_t stream, uint64_t handle)
{
    const Handle *event = handle_find(session, handle, HANDLE_EVENT);
    if (!event || (stream > STREAM_PER_THREAD && !handle_find(session, stream, HANDLE_STREAM)))
        return DEVICE_INVALID_HANDLE;
    if (!event->captured_in)
        return !own || !event->is_recorded ? DEVICE_OK
                                           : spoil(session, own, DEVICE_CAPTURE_ISOLATION,
                                                   "the event was recorded outside the capture");
    Capture *capture = capture_of_event(session, event);
    if (!capture)
        return refuse_stale_event(session);
    if (is_legacy(stream))
        return spoil(session, capture, DEVICE_CAPTURE_IMPLICIT,
                     "the default stream cannot join a capture");
    if (own && own != capture) {
        own->is_broken = true;
        return spoil(session, capture, DEVICE_CAPTURE_MERGE, "the event is of another capture");
    }
    if (!own)
        add_stream(session, capture, stream);
    return join_frontier(session, frontier_in(capture, key_of(session, stream)),
                         &frontier_in(capture, handle)->nodes);
}

DeviceStatus action_submit(Session *session, Action *action)
{
    const uint64_t stream = session->graphs ? session->graphs->capturing_stream : 0;
    if (!stream) {
        DeviceStatus status = action_perform(session, action);
        action_free(session, action);
        return status;
    }
    if (action->kind == ACTION_COPY) {
        TRY(copy_check(session, &action->copy));
        if (copy_is_empty(&action->copy))
            return DEVICE_OK;
    }
    Capture *capture = capture_of_stream(session, stream);
    Nodes *frontier = &frontier_in(capture, key_of(session, stream))->nodes;
    Node *node;
    DeviceStatus status = graph_add_node(session, capture->graph, frontier, action, &node);
    frontier->count = 0;
    nodes_add(frontier, node);
    return status;
}

/* The last argument is where the stand-in learns that it is not to call the function now. */
DeviceStatus serve_host_function(Session *session, const uint64_t *arguments)
{
    if (!session->graphs || !session->graphs->capturing_stream)
        return serve_stream_synchronize(session, arguments);
    TRY(call_result_int(session, arguments[3], true));
    return action_submit(session,
                         &(Action){.kind = ACTION_HOST, .host = {arguments[1], arguments[2]}});
}

static DeviceStatus refuse_external_event(Session *session)
{
    return failure_stop(
        session, FINDING_UNSUPPORTED,
        "labcheck's runtime lacks a graph's event nodes, which %s asks for with its "
        "flag.",
        call_name(session->request.call));
}

static DeviceStatus serve_in_capture(Session *session, Capture *capture, uint64_t stream,
                                     Handler *serve)
{
    const uint64_t *arguments = session->request.arguments;
    if (capture->is_broken)
        return refuse_broken(session);
    switch (session->request.call) {
    case CALL_cudaEventRecord:
    case CALL_cudaEventRecordWithFlags:
        return (uint32_t)arguments[2] ? refuse_external_event(session)
                                      : record_event(session, capture, stream, arguments[0]);
    case CALL_cudaStreamWaitEvent:
        return (uint32_t)arguments[2] ? refuse_external_event(session)
                                      : wait_for_event(session, capture, stream, arguments[1]);
    case CALL_cudaMallocAsync:
    case CALL_cudaFreeAsync:
    case CALL_cudaStreamAttachMemAsync:
        return failure_stop(session, FINDING_UNSUPPORTED,
                            "labcheck's runtime lacks %s in a capture.",
                            call_name(session->request.call));
    case CALL_cudaStreamSynchronize:
    case CALL_cudaStreamQuery:
    case CALL_cudaGraphLaunch:
    case CALL_cudaGraphUpload:
        return spoil(session, capture, DEVICE_CAPTURE_UNSUPPORTED,
                     "the stream is being captured, so its work is only noted and does not run");
    default: break;
    }
    if (!call_is_async(session)) /* the default stream is the thread's own, and is being captured */
        return spoil(session, capture, DEVICE_CAPTURE_UNSUPPORTED,
                     "only the Async version of it can be captured");
    session->graphs->capturing_stream = stream;
    DeviceStatus status = serve(session, arguments);
    session->graphs->capturing_stream = 0;
    capture->is_broken |= status != DEVICE_OK;
    return status;
}

bool capture_takes_call(Session *session, const uint64_t *stream, Handler *serve,
                        DeviceStatus *status)
{
    const uint64_t *arguments = session->request.arguments;
    if (!session->graphs || session->graphs->captures_begun == 0 || serve == serve_stream_flags ||
        serve == serve_stream_priority)
        return false;
    Capture *capture = stream ? capture_of_stream(session, *stream) : NULL;
    const Handle *event = stream && serve == serve_stream_wait
                              ? handle_at(session, arguments[1], HANDLE_EVENT)
                              : NULL;
    if (capture && handle_at(session, *stream, HANDLE_EVENT))
        return false; /* an event in a stream's place is refused as always */
    if (capture)
        *status = serve_in_capture(session, capture, *stream, serve);
    else if (event && event->captured_in)
        *status = wait_for_event(session, NULL, *stream, arguments[1]);
    else if (!stream || !is_legacy(*stream) ||
             (*status = check_legacy_stream(session, true)) == DEVICE_OK)
        *status = check_call(session, arguments);
    return capture || (event && event->captured_in) || *status != DEVICE_OK;
}

/* Finds the stream that is the call's first argument, and its capture if it is in one. */
static DeviceStatus find_stream(Session *session, uint64_t *stream, Capture **capture)
{
    *stream = call_stream(session, session->request.arguments[0]);
    *capture = capture_of_stream(session, *stream);
    return *stream <= STREAM_PER_THREAD || handle_find(session, *stream, HANDLE_STREAM)
               ? DEVICE_OK
               : DEVICE_INVALID_HANDLE;
}

DeviceStatus serve_begin_capture(Session *session, const uint64_t *arguments)
{
    uint64_t stream;
    Capture *capture;
    TRY(find_stream(session, &stream, &capture));
    if (is_legacy(stream))
        return failure_fail(
            session, DEVICE_CAPTURE_UNSUPPORTED,
            "the default stream cannot be captured; cudaStreamCreate makes another");
    if (capture)
        return failure_fail(session, DEVICE_ILLEGAL_STATE, "the stream is being captured already");
    if ((uint32_t)arguments[1] > RELAXED)
        return failure_fail(session, DEVICE_INVALID_VALUE, "%d is not a cudaStreamCaptureMode",
                            (int)arguments[1]);
    Graphs *graphs = session->graphs;
    capture = APPEND(graphs->captures, graphs->capture_count);
    *capture = (Capture){.graph = graph_create(session),
                         .id = ++graphs->captures_begun,
                         .mode = (CaptureMode)(uint32_t)arguments[1],
                         .thread = session->request.thread};
    capture->graph->is_being_captured = true;
    add_stream(session, capture, stream);
    return DEVICE_OK;
}

/* Whether each node is in the first stream's frontier, or is needed by another. */
static bool is_joined(Session *session, const Capture *capture)
{
    const uint64_t mark = graphs_new_mark(session);
    const Nodes *nodes = &capture->graph->nodes, *last = &capture->frontiers->nodes;
    for (size_t i = 0; i < last->count; i++)
        last->items[i]->mark = mark;
    for (size_t i = nodes->count; i-- > 0;) {
        const Node *node = nodes->items[i];
        if (node->mark != mark)
            return false;
        for (size_t k = 0; k < node->needs.count; k++)
            node->needs.items[k]->mark = mark;
    }
    return true;
}

static DeviceStatus judge_capture(Session *session, const Capture *capture)
{
    if (capture->is_broken)
        return refuse_broken(session);
    if (capture->mode != RELAXED && capture->thread != session->request.thread)
        return failure_fail(session, DEVICE_CAPTURE_WRONG_THREAD,
                            "another thread began the capture");
    if (!is_joined(session, capture))
        return failure_fail(session, DEVICE_CAPTURE_UNJOINED,
                            "another stream has work in the capture, and this one never waits for "
                            "it; an event joins the two");
    return DEVICE_OK;
}

DeviceStatus serve_end_capture(Session *session, const uint64_t *arguments)
{
    uint64_t stream;
    Capture *capture;
    TRY(find_stream(session, &stream, &capture));
    if (!capture)
        return failure_fail(session, DEVICE_ILLEGAL_STATE, "the stream is not being captured");
    if (capture->frontiers->owner != key_of(session, stream))
        return spoil(session, capture, DEVICE_CAPTURE_UNMATCHED,
                     "another stream began the capture");
    DeviceStatus status = judge_capture(session, capture);
    Graph *graph = close_capture(session, capture);
    if (arguments[1])
        call_result_word(session, arguments[1], status == DEVICE_OK ? graph->handle : 0);
    if (status != DEVICE_OK)
        graph_destroy(session, graph);
    return status;
}

/* cudaStreamIsCapturing has only the first two of these arguments. */
DeviceStatus serve_capture_state(Session *session, const uint64_t *arguments)
{
    enum { NOT_CAPTURED, ACTIVE, INVALIDATED };
    uint64_t stream;
    Capture *capture;
    TRY(find_stream(session, &stream, &capture));
    if (is_legacy(stream))
        TRY(check_legacy_stream(session, false));
    if (capture && (arguments[3] || arguments[4]))
        return failure_stop(
            session, FINDING_UNSUPPORTED,
            "labcheck's cudaStreamGetCaptureInfo gives only the status and the id.");
    if (capture && arguments[2])
        call_result_word(session, arguments[2], capture->id);
    return call_result_int(session, arguments[1],
                           !capture             ? NOT_CAPTURED
                           : capture->is_broken ? INVALIDATED
                                                : ACTIVE);
}
