/* graph.h: the inside of graphs, for the files that serve their calls.
 *
 * A graph is a list of nodes, each with an Action and the nodes that it needs. Instantiating one
 * makes a private copy, and launching that does the actions one by one, as their own calls would.
 * So a back end never hears of graphs. Each node's Clock (see ordering.h) joins those of the nodes
 * that it needs, which finds the races:
 *
 *            fill             fill:  {a 1}
 *           /    \            left:  {a 2}
 *        left    right        right: {a 1, b 1}     does not know of a 2, so any bytes that
 *           \    /                                  it shares with `left` are a race
 *            sum              sum:   {a 3, b 1} */
#ifndef RUNTIME_GRAPH_H
#define RUNTIME_GRAPH_H
#include "runtime/actions.h"

typedef struct Graph Graph;
typedef struct Node Node;

/* Start from {0}; free the items. */
typedef struct {
    Node **items;
    size_t count;
} Nodes;

struct Node {
    Action action;
    uint64_t call, frames[PROTOCOL_FRAMES]; /* that gave it the action */
    Nodes needs;
    Graph *graph;
    size_t index;              /* among its graph's nodes, which keep the order of their making */
    uint64_t handle, original; /* its own, and that of the node of which it is a copy */
    uint64_t mark;             /* see graphs_new_mark */
    bool is_disabled;
};

struct Graph {
    Nodes nodes;
    uint64_t handle;
    unsigned depth;         /* above 0, a node of another graph owns it */
    bool is_being_captured; /* the program cannot reach it yet */
    /* Of an executable graph, whose nodes have no handles: */
    bool is_executable;
    Node **order;
    Clock last_launch;
};

typedef struct Capture Capture;

typedef struct {
    Graph *graph; /* one of these two, until it is destroyed */
    Node *node;
} GraphHandle;

struct Graphs {
    GraphHandle *handles;
    Capture *captures;
    size_t handle_count, capture_count;
    uint64_t captures_begun, marks_made, work_bytes;
    uint32_t launches;
    uint64_t capturing_stream; /* to which the call being served adds a node; else 0 */
};

/* graphs.c */
Graphs *graphs_of(Session *session);
uint64_t graphs_new_mark(Session *session); /* that no node has yet */
/* Counts work on graphs toward a lab's limit. The second counts all of a graph, as if it lay at
 * that depth. */
DeviceStatus graphs_allow(Session *session, uint64_t bytes);
DeviceStatus graph_allow(Session *session, const Graph *graph, unsigned depth);

/* These fail the call if the handle is not of that kind. */
DeviceStatus graph_find(Session *session, uint64_t handle, Graph **graph);
DeviceStatus graph_find_executable(Session *session, uint64_t handle, Graph **graph);
DeviceStatus graph_find_node(Session *session, uint64_t handle, Node **node);
/* The node of `graph`, or of a graph within it, that is a copy of the one with this handle. */
DeviceStatus graph_find_copy(Session *session, const Graph *graph, uint64_t handle, Node **node);

Graph *graph_create(Session *session);
Graph *graph_clone(Session *session, const Graph *graph, unsigned depth, bool is_executable);
void graph_destroy(Session *session, Graph *graph);
/* These two take over what the action owns, and note the call being served as its source. */
DeviceStatus graph_add_node(Session *session, Graph *graph, const Nodes *needs, Action *action,
                            Node **node);
void node_set_action(Session *session, Node *node, const Action *action);
void node_copy_action(Node *to, const Node *from); /* for any but a graph */
void action_free(Session *session, Action *action);
void nodes_add(Nodes *nodes, Node *node);

/* graph_edges.c: fetches the program's list of nodes of that graph. The caller frees it. */
DeviceStatus graph_fetch_nodes(Session *session, const Graph *graph, uint64_t address,
                               uint64_t count, Nodes *nodes);
void graph_drop_edges_from(Node *node);

/* capture.c */
void captures_end_all(Session *session);

#endif
