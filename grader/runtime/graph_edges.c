/* graph_edges.c: changes and lists the dependencies between a graph's nodes. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/calls.h"
#include "runtime/failures.h"
#include "runtime/graph.h"

DeviceStatus graph_fetch_nodes(Session *session, const Graph *graph, uint64_t address,
                               uint64_t count, Nodes *nodes)
{
    for (uint64_t i = 0; i < count; i++) {
        uint64_t handle;
        Node *node;
        TRY(graphs_allow(session, sizeof *node));
        TRY(call_argument(session, address ? address + i * sizeof handle : 0, &handle,
                          sizeof handle));
        TRY(graph_find_node(session, handle, &node));
        if (node->graph != graph)
            return failure_fail(session, DEVICE_INVALID_VALUE, "a node is in another graph");
        nodes_add(nodes, node);
    }
    return DEVICE_OK;
}

/* The count if it is not there. */
static size_t position_in(const Nodes *nodes, const Node *node)
{
    size_t i = 0;
    while (i < nodes->count && nodes->items[i] != node)
        i++;
    return i;
}

static bool drop_edge(const Node *from, Node *to)
{
    Nodes *needs = &to->needs;
    size_t at = position_in(needs, from);
    if (at == needs->count)
        return false;
    memmove(&needs->items[at], &needs->items[at + 1], (--needs->count - at) * sizeof(Node *));
    return true;
}

void graph_drop_edges_from(Node *node)
{
    for (size_t i = 0; i < node->graph->nodes.count; i++)
        drop_edge(node, node->graph->nodes.items[i]);
}

/* CUDA 13 put an array of data about the edges before the last parameter of five calls. */
static bool has_edge_data(const Session *session)
{
    return session->options.program->toolkit_major >= 13;
}

static DeviceStatus change_edge(Session *session, Node *from, Node *to)
{
    TRY(graphs_allow(session, to->needs.count));
    if (session->request.call == CALL_cudaGraphRemoveDependencies)
        return drop_edge(from, to)
                   ? DEVICE_OK
                   : failure_fail(session, DEVICE_INVALID_VALUE, "there is no such dependency");
    if (from == to)
        return failure_fail(session, DEVICE_INVALID_VALUE, "a node cannot depend on itself");
    if (position_in(&to->needs, from) < to->needs.count)
        return failure_fail(session, DEVICE_INVALID_VALUE, "that dependency exists already");
    nodes_add(&to->needs, from);
    return DEVICE_OK;
}

DeviceStatus serve_change_edges(Session *session, const uint64_t *arguments)
{
    const uint64_t count = arguments[3 + has_edge_data(session)];
    Graph *graph;
    TRY(graph_find(session, arguments[0], &graph));
    if (has_edge_data(session) && arguments[3])
        return failure_stop(session, FINDING_UNSUPPORTED,
                            "labcheck's runtime lacks cudaGraphEdgeData.");
    Nodes from = {0}, to = {0};
    DeviceStatus status = graph_fetch_nodes(session, graph, arguments[1], count, &from);
    if (status == DEVICE_OK)
        status = graph_fetch_nodes(session, graph, arguments[2], count, &to);
    for (size_t i = 0; i < from.count && i < to.count && status == DEVICE_OK; i++)
        status = change_edge(session, from.items[i], to.items[i]);
    free(from.items);
    free(to.items);
    return status;
}

/* Where a query puts its answer. With no array for nodes, it only gives their number. Places that
 * are left over get null handles. */
typedef struct {
    uint64_t nodes, more_nodes, edge_data, count;
} Answer;

static void put_nodes(Session *session, uint64_t address, const Nodes *nodes, uint64_t room)
{
    for (uint64_t i = 0; address && i < room; i++)
        call_result_word(session, address + i * sizeof(uint64_t),
                         i < nodes->count ? nodes->items[i]->handle : 0);
}

static DeviceStatus put_answer(Session *session, Answer answer, const Nodes *nodes,
                               const Nodes *more_nodes)
{
    enum { MOST_SPARE_PLACES = 1 << 16 };
    uint64_t room = nodes->count;
    if (answer.nodes) {
        TRY(call_argument(session, answer.count, &room, sizeof room));
        room = room < nodes->count + MOST_SPARE_PLACES ? room : nodes->count + MOST_SPARE_PLACES;
        TRY(graphs_allow(session, room * sizeof(SessionCommand)));
        put_nodes(session, answer.nodes, nodes, room);
        put_nodes(session, answer.more_nodes, more_nodes, room);
        put_nodes(session, answer.edge_data, &(Nodes){0}, room); /* zeros mean a plain edge */
    }
    return call_result_word(session, answer.count, room < nodes->count ? room : nodes->count);
}

/* `arguments` start at the array for nodes. */
static Answer answer_with_edge_data(const Session *session, const uint64_t *arguments)
{
    return (Answer){.nodes = arguments[0],
                    .edge_data = has_edge_data(session) ? arguments[1] : 0,
                    .count = arguments[1 + has_edge_data(session)]};
}

DeviceStatus serve_list_nodes(Session *session, const uint64_t *arguments)
{
    Graph *graph;
    TRY(graph_find(session, arguments[0], &graph));
    TRY(graph_allow(session, graph, 0));
    Nodes listed = {0};
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (session->request.call == CALL_cudaGraphGetNodes || !graph->nodes.items[i]->needs.count)
            nodes_add(&listed, graph->nodes.items[i]);
    DeviceStatus status = put_answer(
        session, (Answer){.nodes = arguments[1], .count = arguments[2]}, &listed, &listed);
    free(listed.items);
    return status;
}

/* All of them, or those that start at one node. */
static void list_edges(const Graph *graph, const Node *start, Nodes *from, Nodes *to)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        for (size_t k = 0; k < node->needs.count; k++) {
            if (start && node->needs.items[k] != start)
                continue;
            nodes_add(from, node->needs.items[k]);
            nodes_add(to, node);
        }
    }
}

static DeviceStatus put_edges(Session *session, const Graph *graph, const Node *start,
                              Answer answer)
{
    TRY(graph_allow(session, graph, 0));
    Nodes from = {0}, to = {0};
    list_edges(graph, start, &from, &to);
    DeviceStatus status = put_answer(session, answer, &to, &from);
    free(from.items);
    free(to.items);
    return status;
}

DeviceStatus serve_list_edges(Session *session, const uint64_t *arguments)
{
    Graph *graph;
    TRY(graph_find(session, arguments[0], &graph));
    Answer answer = answer_with_edge_data(session, arguments + 2);
    answer.more_nodes = arguments[1];
    return put_edges(session, graph, NULL, answer);
}

DeviceStatus serve_list_neighbours(Session *session, const uint64_t *arguments)
{
    Node *node;
    TRY(graph_find_node(session, arguments[0], &node));
    Answer answer = answer_with_edge_data(session, arguments + 1);
    return session->request.call == CALL_cudaGraphNodeGetDependencies
               ? put_answer(session, answer, &node->needs, &node->needs)
               : put_edges(session, node->graph, node, answer);
}
