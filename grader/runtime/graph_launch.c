/* graph_launch.c: instantiates, updates and launches executable graphs. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/calls.h"
#include "runtime/failures.h"
#include "runtime/graph.h"

/* Nodes run in the order of these three, each of which only grows along an edge. So they keep the
 * order of their making where they can. Host functions come as late as they can, since their
 * accesses are only checked against the work before them. */
typedef struct {
    size_t host_calls, latest_index, steps; /* the most on any path to the node */
    Node *node;
} Turn;

static int earliest_first(const void *left, const void *right)
{
    const Turn *a = left, *b = right;
    if (a->host_calls != b->host_calls)
        return a->host_calls < b->host_calls ? -1 : 1;
    if (a->latest_index != b->latest_index)
        return a->latest_index < b->latest_index ? -1 : 1;
    if (a->steps != b->steps)
        return a->steps < b->steps ? -1 : 1;
    return a->node->index < b->node->index ? -1 : 1;
}

/* Lists each node before those that it needs. Nodes on a cycle are left out. */
static Nodes list_backwards(const Nodes *nodes)
{
    size_t *waiting = memory_zeroed(nodes->count, sizeof *waiting);
    Nodes listed = {0};
    for (size_t i = 0; i < nodes->count; i++)
        for (size_t k = 0; k < nodes->items[i]->needs.count; k++)
            waiting[nodes->items[i]->needs.items[k]->index]++;
    for (size_t i = 0; i < nodes->count; i++)
        if (waiting[i] == 0)
            nodes_add(&listed, nodes->items[i]);
    for (size_t i = 0; i < listed.count; i++) {
        const Nodes *needs = &listed.items[i]->needs;
        for (size_t k = 0; k < needs->count; k++)
            if (--waiting[needs->items[k]->index] == 0)
                nodes_add(&listed, needs->items[k]);
    }
    free(waiting);
    return listed;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static Turn turn_of(Node *node, const Turn *turns)
{
    Turn turn = {0, node->index, 0, node};
    for (size_t k = 0; k < node->needs.count; k++) {
        const Turn *before = &turns[node->needs.items[k]->index];
        turn.host_calls = larger(turn.host_calls, before->host_calls);
        turn.latest_index = larger(turn.latest_index, before->latest_index);
        turn.steps = larger(turn.steps, before->steps + 1);
    }
    turn.host_calls += node->action.kind == ACTION_HOST;
    return turn;
}

/* Sets the order of the graph and of those within it. False if one has a cycle. */
static bool schedule(Graph *graph)
{
    Nodes listed = list_backwards(&graph->nodes);
    bool is_sound = listed.count == graph->nodes.count;
    Turn *turns = memory_zeroed(graph->nodes.count, sizeof *turns);
    for (size_t i = listed.count; is_sound && i-- > 0;) {
        Node *node = listed.items[i];
        turns[node->index] = turn_of(node, turns);
        is_sound = node->action.kind != ACTION_GRAPH || schedule(node->action.graph);
    }
    if (is_sound)
        qsort(turns, listed.count, sizeof *turns, earliest_first);
    for (size_t i = 0; is_sound && i < listed.count; i++)
        listed.items[i] = turns[i].node;
    graph->order = listed.items;
    free(turns);
    return is_sound;
}

/* The flags only steer how a card uploads and schedules the graph. */
DeviceStatus serve_instantiate(Session *session, const uint64_t *arguments)
{
    Graph *graph;
    TRY(graph_find(session, arguments[1], &graph));
    TRY(graph_allow(session, graph, 0));
    Graph *executable = graph_clone(session, graph, 0, true);
    if (schedule(executable))
        return call_result_word(session, arguments[0], executable->handle);
    graph_destroy(session, executable);
    return failure_fail(session, DEVICE_INVALID_VALUE, "the graph's dependencies form a cycle");
}

/* Updates */

/* Laid out as cudaGraphExecUpdateResultInfo. */
typedef struct {
    enum { UPDATE_FITS, UPDATE_OTHER_SHAPE = 2, UPDATE_OTHER_TYPE } result;
    uint32_t padding;
    uint64_t node, from_node;
} Update;

/* Nodes are paired in the order of their making. */
static Update compare(const Graph *executable, const Graph *graph)
{
    if (executable->nodes.count != graph->nodes.count)
        return (Update){.result = UPDATE_OTHER_SHAPE};
    Update update = {.result = UPDATE_FITS};
    for (size_t i = 0; i < graph->nodes.count && update.result == UPDATE_FITS; i++) {
        const Node *old = executable->nodes.items[i], *node = graph->nodes.items[i];
        if (old->needs.count != node->needs.count)
            return (Update){.result = UPDATE_OTHER_SHAPE, .node = node->handle};
        for (size_t k = 0; k < node->needs.count; k++)
            if (old->needs.items[k]->index != node->needs.items[k]->index)
                return (Update){UPDATE_OTHER_SHAPE, 0, node->handle, node->needs.items[k]->handle};
        if (old->action.kind != node->action.kind)
            return (Update){.result = UPDATE_OTHER_TYPE, .node = node->handle};
        if (node->action.kind == ACTION_GRAPH)
            update = compare(old->action.graph, node->action.graph);
    }
    return update;
}

static void take_actions(Graph *executable, const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *old = executable->nodes.items[i];
        if (old->action.kind == ACTION_GRAPH)
            take_actions(old->action.graph, graph->nodes.items[i]->action.graph);
        else
            node_copy_action(old, graph->nodes.items[i]);
    }
}

/* Programs try an update and instantiate anew if it fails, so a failure is no finding. */
DeviceStatus serve_update(Session *session, const uint64_t *arguments)
{
    Graph *executable, *graph;
    TRY(graph_find_executable(session, arguments[0], &executable));
    TRY(graph_find(session, arguments[1], &graph));
    TRY(graph_allow(session, graph, 0));
    Update update = compare(executable, graph);
    TRY(call_result(session, arguments[2], &update, sizeof update));
    if (update.result != UPDATE_FITS)
        return DEVICE_UPDATE_FAILURE;
    take_actions(executable, graph);
    return DEVICE_OK;
}

/* Launches */

/* The function may wake any thread, so from here on the host counts as having waited for the node.
 * Until the process says that the function has returned, its requests are the function's. */
static DeviceStatus call_host(Session *session, HostCall call)
{
    const DeviceStatus last_error = session->last_error;
    bool has_returned = false;
    ordering_wait_for_current(&session->ordering);
    claims_update_watches(session);
    call_show_kernel_output(session);
    channel_run(&session->channel, call.function, call.data);
    session->is_in_host_node = true;
    while (!has_returned && !session->is_over && session->crash.length == 0 &&
           channel_next(&session->channel, &session->request)) {
        has_returned = session->request.call == CALL_DATA;
        if (!has_returned)
            call_serve(session);
    }
    session->is_in_host_node = false;
    session->last_error = last_error;
    return has_returned ? DEVICE_OK : CALL_LOST;
}

DeviceStatus action_perform(Session *session, const Action *action)
{
    switch (action->kind) {
    case ACTION_LAUNCH: return launch_perform(session, &action->launch);
    case ACTION_COPY: return copy_perform(session, &action->copy);
    case ACTION_FILL: return fill_perform(session, &action->fill);
    case ACTION_HOST: return call_host(session, action->host);
    default: return DEVICE_OK;
    }
}

static DeviceStatus run_graph(Session *session, const Graph *graph, Clock *clock);

/* The node's findings go to the call that made it. Afterwards the clock knows of the node too. */
static DeviceStatus run_node(Session *session, const Node *node, Clock *clock)
{
    Ordering *ordering = &session->ordering;
    TRY(failure_allow_step(session));
    if (node->action.kind == ACTION_GRAPH)
        return run_graph(session, node->action.graph, clock);
    if (node->action.kind == ACTION_NONE || node->is_disabled)
        return DEVICE_OK;
    session->request.call = node->call;
    memcpy(session->request.frames, node->frames, sizeof node->frames);
    ordering_enqueue_node(ordering, clock);
    ordering->current.name = call_name(node->call);
    ordering->current.site = failure_note_site(session);
    ordering->current.graph_launch = session->graphs->launches;
    return action_perform(session, &node->action);
}

static DeviceStatus run_graph(Session *session, const Graph *graph, Clock *clock)
{
    const size_t count = graph->nodes.count;
    Clock *clocks = memory_zeroed(count, sizeof *clocks);
    DeviceStatus status = DEVICE_OK;
    for (size_t i = 0;
         i < count && status == DEVICE_OK && session->fault == DEVICE_OK && !session->is_over;
         i++) {
        const Node *node = graph->order[i];
        clocks[node->index] = *clock;
        for (size_t k = 0; k < node->needs.count; k++)
            clock_join(&clocks[node->index], &clocks[node->needs.items[k]->index]);
        status = run_node(session, node, &clocks[node->index]);
    }
    for (size_t i = 0; i < count; i++)
        clock_join(clock, &clocks[i]);
    free(clocks);
    return status;
}

/* A launch follows the earlier launches of the same graph, whatever their streams. */
DeviceStatus serve_graph_launch(Session *session, const uint64_t *arguments)
{
    Graph *graph;
    TRY(graph_find_executable(session, arguments[0], &graph));
    if (session->request.call == CALL_cudaGraphUpload)
        return DEVICE_OK;
    TRY(graph_allow(session, graph, 0));
    const Request request = session->request;
    Clock *stream = ordering_clock(&session->ordering);
    clock_join(&graph->last_launch, stream);
    session->graphs->launches++;
    DeviceStatus status = run_graph(session, graph, &graph->last_launch);
    clock_join(stream, &graph->last_launch);
    if (session->crash.length == 0) /* a crash keeps its own place */
        session->request = request;
    return status;
}
