/* graphs.c: makes, copies, finds and destroys graphs and their nodes. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/calls.h"
#include "runtime/failures.h"
#include "runtime/graph.h"

#define FIRST_HANDLE ((uint64_t)0xb << 60) /* no pointer looks like this */
enum { MOST_DEPTH = 64 };

Graphs *graphs_of(Session *session)
{
    if (!session->graphs)
        session->graphs = memory_zeroed(1, sizeof *session->graphs);
    return session->graphs;
}

uint64_t graphs_new_mark(Session *session)
{
    return ++graphs_of(session)->marks_made;
}

DeviceStatus graphs_allow(Session *session, uint64_t bytes)
{
    graphs_of(session)->work_bytes += bytes;
    if (!session->is_lab || session->graphs->work_bytes <= (uint64_t)SESSION_MOST_GRAPH_MB << 20)
        return DEVICE_OK;
    return failure_stop(session, FINDING_RESOURCE_LIMIT,
                        "With this %s, the entry has made, copied and read more than %d MB of "
                        "graphs in all.",
                        call_name(session->request.call), SESSION_MOST_GRAPH_MB);
}

static uint64_t bytes_of_node(const Action *action, const Nodes *needs)
{
    return sizeof(Node) + needs->count * sizeof(Node *) +
           (action->kind == ACTION_LAUNCH ? action->launch.record.kernel->parameter_bytes : 0);
}

DeviceStatus graph_allow(Session *session, const Graph *graph, unsigned depth)
{
    if (depth > MOST_DEPTH)
        return failure_stop(session, FINDING_UNSUPPORTED,
                            "labcheck's runtime lacks graphs that nest more than %d deep.",
                            MOST_DEPTH);
    TRY(graphs_allow(session, sizeof *graph));
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        TRY(graphs_allow(session, bytes_of_node(&node->action, &node->needs)));
        if (node->action.kind == ACTION_GRAPH)
            TRY(graph_allow(session, node->action.graph, depth + 1));
    }
    return DEVICE_OK;
}

/* Handles */

static uint64_t add_handle(Session *session, GraphHandle handle)
{
    Graphs *graphs = graphs_of(session);
    *APPEND(graphs->handles, graphs->handle_count) = handle;
    return FIRST_HANDLE + graphs->handle_count - 1;
}

static void drop_handle(Session *session, uint64_t handle)
{
    if (handle)
        session->graphs->handles[handle - FIRST_HANDLE] = (GraphHandle){0};
}

static GraphHandle look_up(Session *session, uint64_t handle)
{
    const Graphs *graphs = graphs_of(session);
    return handle - FIRST_HANDLE < graphs->handle_count ? graphs->handles[handle - FIRST_HANDLE]
                                                        : (GraphHandle){0};
}

static DeviceStatus refuse_handle(Session *session, uint64_t handle, const char *noun)
{
    GraphHandle found = look_up(session, handle);
    bool is_gone =
        handle - FIRST_HANDLE < session->graphs->handle_count && !found.graph && !found.node;
    failure_fail(session, DEVICE_INVALID_VALUE, "the %s %s", noun,
                 is_gone ? "has been destroyed" : "was never created");
    return DEVICE_INVALID_VALUE;
}

DeviceStatus graph_find(Session *session, uint64_t handle, Graph **graph)
{
    *graph = look_up(session, handle).graph;
    return *graph && !(*graph)->is_executable && !(*graph)->is_being_captured
               ? DEVICE_OK
               : refuse_handle(session, handle, "graph");
}

DeviceStatus graph_find_executable(Session *session, uint64_t handle, Graph **graph)
{
    *graph = look_up(session, handle).graph;
    return *graph && (*graph)->is_executable ? DEVICE_OK
                                             : refuse_handle(session, handle, "executable graph");
}

DeviceStatus graph_find_node(Session *session, uint64_t handle, Node **node)
{
    *node = look_up(session, handle).node;
    return *node && !(*node)->graph->is_being_captured ? DEVICE_OK
                                                       : refuse_handle(session, handle, "node");
}

static Node *search_copy(const Graph *graph, uint64_t handle, uint64_t *steps)
{
    for (size_t i = 0; i < graph->nodes.count; i++, ++*steps) {
        Node *node = graph->nodes.items[i];
        if (node->original != handle)
            node = node->action.kind == ACTION_GRAPH
                       ? search_copy(node->action.graph, handle, steps)
                       : NULL;
        if (node)
            return node;
    }
    return NULL;
}

DeviceStatus graph_find_copy(Session *session, const Graph *graph, uint64_t handle, Node **node)
{
    uint64_t steps = 0;
    TRY(graph_find_node(session, handle, node));
    *node = search_copy(graph, handle, &steps);
    if (*node)
        return graphs_allow(session, steps);
    TRY(graphs_allow(session, steps));
    failure_fail(session, DEVICE_INVALID_VALUE,
                 "the node was not in the graph that this one was made from");
    return DEVICE_INVALID_VALUE;
}

/* Nodes */

void nodes_add(Nodes *nodes, Node *node)
{
    nodes->items = memory_grow(nodes->items, nodes->count, sizeof(Node *));
    nodes->items[nodes->count++] = node;
}

void action_free(Session *session, Action *action)
{
    if (action->kind == ACTION_LAUNCH)
        free(action->launch.parameters);
    else if (action->kind == ACTION_GRAPH)
        graph_destroy(session, action->graph);
    action->kind = ACTION_NONE;
}

void node_set_action(Session *session, Node *node, const Action *action)
{
    action_free(session, &node->action);
    node->action = *action;
    node->call = session->request.call;
    memcpy(node->frames, session->request.frames, sizeof node->frames);
}

void node_copy_action(Node *to, const Node *from)
{
    if (to->action.kind == ACTION_LAUNCH)
        free(to->action.launch.parameters);
    to->action = from->action;
    to->call = from->call;
    memcpy(to->frames, from->frames, sizeof to->frames);
    PreparedLaunch *launch = &to->action.launch;
    if (to->action.kind == ACTION_LAUNCH)
        launch->parameters =
            memory_copy(launch->parameters, launch->record.kernel->parameter_bytes);
}

static Node *add_empty_node(Session *session, Graph *graph)
{
    Node *node = memory_zeroed(1, sizeof *node);
    node->action.kind = ACTION_NONE;
    node->graph = graph;
    node->index = graph->nodes.count;
    node->handle = graph->is_executable ? 0 : add_handle(session, (GraphHandle){.node = node});
    nodes_add(&graph->nodes, node);
    return node;
}

DeviceStatus graph_add_node(Session *session, Graph *graph, const Nodes *needs, Action *action,
                            Node **node)
{
    *node = add_empty_node(session, graph);
    node_set_action(session, *node, action);
    for (size_t i = 0; i < needs->count; i++)
        nodes_add(&(*node)->needs, needs->items[i]);
    return graphs_allow(session, bytes_of_node(action, needs));
}

static void free_node(Session *session, Node *node)
{
    drop_handle(session, node->handle);
    action_free(session, &node->action);
    free(node->needs.items);
    free(node);
}

DeviceStatus serve_destroy_node(Session *session, const uint64_t *arguments)
{
    Node *node;
    TRY(graph_find_node(session, arguments[0], &node));
    TRY(graph_allow(session, node->graph, 0));
    graph_drop_edges_from(node);
    Nodes *nodes = &node->graph->nodes;
    for (size_t i = node->index; i + 1 < nodes->count; i++) {
        nodes->items[i] = nodes->items[i + 1];
        nodes->items[i]->index = i;
    }
    nodes->count--;
    free_node(session, node);
    return DEVICE_OK;
}

/* Graphs */

static Graph *add_graph(Session *session, unsigned depth, bool is_executable)
{
    Graph *graph = memory_zeroed(1, sizeof *graph);
    graph->depth = depth;
    graph->is_executable = is_executable;
    if (!is_executable || depth == 0)
        graph->handle = add_handle(session, (GraphHandle){.graph = graph});
    return graph;
}

Graph *graph_create(Session *session)
{
    return add_graph(session, 0, false);
}

Graph *graph_clone(Session *session, const Graph *graph, unsigned depth, bool is_executable)
{
    Graph *clone = add_graph(session, depth, is_executable);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *original = graph->nodes.items[i];
        Node *node = add_empty_node(session, clone);
        node->original = original->handle;
        node_copy_action(node, original);
        if (node->action.kind == ACTION_GRAPH)
            node->action.graph =
                graph_clone(session, original->action.graph, depth + 1, is_executable);
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Nodes *needs = &graph->nodes.items[i]->needs;
        for (size_t k = 0; k < needs->count; k++)
            nodes_add(&clone->nodes.items[i]->needs, clone->nodes.items[needs->items[k]->index]);
    }
    return clone;
}

void graph_destroy(Session *session, Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        free_node(session, graph->nodes.items[i]);
    drop_handle(session, graph->handle);
    free(graph->nodes.items);
    free(graph->order);
    free(graph);
}

void graphs_reset(Session *session)
{
    if (!session->graphs)
        return;
    captures_end_all(session);
    for (size_t i = 0; i < session->graphs->handle_count; i++) {
        Graph *graph = session->graphs->handles[i].graph;
        if (graph && graph->depth == 0)
            graph_destroy(session, graph);
    }
}

void graphs_free(Session *session)
{
    graphs_reset(session);
    free(graphs_of(session)->handles);
    free(session->graphs->captures);
    free(session->graphs);
}

DeviceStatus serve_graph_create(Session *session, const uint64_t *arguments)
{
    if ((uint32_t)arguments[1])
        return failure_fail(session, DEVICE_INVALID_VALUE, "the flags must be 0");
    return call_result_word(session, arguments[0], graph_create(session)->handle);
}

DeviceStatus serve_graph_clone(Session *session, const uint64_t *arguments)
{
    Graph *graph;
    TRY(graph_find(session, arguments[1], &graph));
    TRY(graph_allow(session, graph, 0));
    return call_result_word(session, arguments[0], graph_clone(session, graph, 0, false)->handle);
}

DeviceStatus serve_find_in_clone(Session *session, const uint64_t *arguments)
{
    Graph *clone;
    Node *node;
    TRY(graph_find(session, arguments[2], &clone));
    TRY(graph_find_copy(session, clone, arguments[1], &node));
    return call_result_word(session, arguments[0], node->handle);
}

DeviceStatus serve_graph_destroy(Session *session, const uint64_t *arguments)
{
    Graph *graph;
    TRY((session->request.call == CALL_cudaGraphDestroy ? graph_find : graph_find_executable)(
        session, arguments[0], &graph));
    if (graph->depth > 0)
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "this graph belongs to a node of another one");
    graph_destroy(session, graph);
    return DEVICE_OK;
}
