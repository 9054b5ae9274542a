/* graph_nodes.c: adds nodes by hand, and sets and gets what they do. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/calls.h"
#include "runtime/failures.h"
#include "runtime/graph.h"

/* Laid out as cudaKernelNodeParams. */
typedef struct {
    uint64_t function;
    Dim3 grid, block;
    uint32_t shared_bytes;
    uint64_t pointers, extra;
} KernelNode;

/* Makes an action of a call's last arguments. A failure leaves nothing to free. */
typedef DeviceStatus Reader(Session *session, const uint64_t *arguments, Action *action);

static DeviceStatus read_kernel(Session *session, const uint64_t *arguments, Action *action)
{
    KernelNode node;
    TRY(call_argument(session, arguments[0], &node, sizeof node));
    if (node.extra)
        return failure_stop(session, FINDING_UNSUPPORTED,
                            "labcheck's runtime lacks the `extra` of a kernel node.");
    const uint64_t launch[PROTOCOL_ARGUMENTS] = {node.function, node.grid.x,   node.grid.y,
                                                 node.grid.z,   node.block.x,  node.block.y,
                                                 node.block.z,  node.pointers, node.shared_bytes};
    action->kind = ACTION_LAUNCH;
    return launch_prepare(session, launch, &action->launch);
}

static DeviceStatus finish_copy(Session *session, Action *action)
{
    action->kind = ACTION_COPY;
    if (copy_is_empty(&action->copy))
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "the copy is empty; an extent is at least 1 along each axis");
    return copy_check(session, &action->copy);
}

static DeviceStatus read_copy(Session *session, const uint64_t *arguments, Action *action)
{
    TRY(call_argument(session, arguments[0], &action->copy, sizeof action->copy));
    return finish_copy(session, action);
}

static DeviceStatus read_range_copy(Session *session, const uint64_t *arguments, Action *action)
{
    action->copy = copy_of_rows(arguments[0], arguments[2], arguments[1], arguments[2],
                                arguments[2], 1, (int)arguments[3]);
    return finish_copy(session, action);
}

static DeviceStatus read_copy_to_symbol(Session *session, const uint64_t *arguments, Action *action)
{
    TRY(copy_of_symbol(session, arguments, true, &action->copy));
    return finish_copy(session, action);
}

static DeviceStatus read_copy_from_symbol(Session *session, const uint64_t *arguments,
                                          Action *action)
{
    TRY(copy_of_symbol(session, arguments, false, &action->copy));
    return finish_copy(session, action);
}

static DeviceStatus read_fill(Session *session, const uint64_t *arguments, Action *action)
{
    action->kind = ACTION_FILL;
    TRY(call_argument(session, arguments[0], &action->fill, sizeof action->fill));
    uint32_t bytes = action->fill.element_bytes;
    return bytes == 1 || bytes == 2 || bytes == 4
               ? DEVICE_OK
               : failure_fail(session, DEVICE_INVALID_VALUE,
                              "elementSize is %u, and must be 1, 2 or 4", bytes);
}

static DeviceStatus read_host_call(Session *session, const uint64_t *arguments, Action *action)
{
    action->kind = ACTION_HOST;
    TRY(call_argument(session, arguments[0], &action->host, sizeof action->host));
    return action->host.function
               ? DEVICE_OK
               : failure_fail(session, DEVICE_INVALID_VALUE, "the function is a null pointer");
}

static DeviceStatus read_action(Session *session, const uint64_t *arguments, Action *action)
{
#define AS_CALL(name, count) CALL_##name,
#define CALLS(kind, ending)                        \
    {                                              \
        NODE_CALLS(AS_CALL, kind, ending, 0, 0, 0) \
    }
    static const struct {
        Reader *read;
        Call calls[3];
    } readers[] = {
        {read_kernel, CALLS(Kernel, )},
        {read_copy, CALLS(Memcpy, )},
        {read_range_copy, CALLS(Memcpy, 1D)},
        {read_copy_to_symbol, CALLS(Memcpy, ToSymbol)},
        {read_copy_from_symbol, CALLS(Memcpy, FromSymbol)},
        {read_fill, CALLS(Memset, )},
        {read_host_call, CALLS(Host, )},
    };
    *action = (Action){.kind = ACTION_NONE};
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        for (size_t k = 0; k < COUNT_OF(readers[i].calls); k++)
            if (readers[i].calls[k] == session->request.call)
                return readers[i].read(session, arguments, action);
    return DEVICE_OK;
}

static DeviceStatus read_child(Session *session, uint64_t handle, unsigned depth, Action *action)
{
    Graph *child;
    TRY(graph_find(session, handle, &child));
    TRY(graph_allow(session, child, depth));
    *action = (Action){.kind = ACTION_GRAPH, .graph = graph_clone(session, child, depth, false)};
    return DEVICE_OK;
}

static DeviceStatus add_node(Session *session, const uint64_t *arguments, Graph *graph,
                             Nodes *needs)
{
    TRY(graph_fetch_nodes(session, graph, arguments[2], arguments[3], needs));
    const uint64_t mark = graphs_new_mark(session);
    for (size_t i = 0; i < needs->count; i++) {
        if (needs->items[i]->mark == mark)
            return failure_fail(session, DEVICE_INVALID_VALUE, "a dependency is listed twice");
        needs->items[i]->mark = mark;
    }
    Action action;
    Node *node;
    TRY(session->request.call == CALL_cudaGraphAddChildGraphNode
            ? read_child(session, arguments[4], graph->depth + 1, &action)
            : read_action(session, arguments + 4, &action));
    TRY(graph_add_node(session, graph, needs, &action, &node));
    return call_result_word(session, arguments[0], node->handle);
}

DeviceStatus serve_add_node(Session *session, const uint64_t *arguments)
{
    Graph *graph;
    Nodes needs = {0};
    TRY(graph_find(session, arguments[1], &graph));
    DeviceStatus status = add_node(session, arguments, graph, &needs);
    free(needs.items);
    return status;
}

static DeviceStatus check_kind(Session *session, const Node *node, ActionKind kind)
{
    static const char *const nouns[] = {"a kernel", "a memcpy",      "a memset",
                                        "a host",   "a child graph", "an empty"};
    if (node->action.kind == kind)
        return DEVICE_OK;
    return failure_fail(session, DEVICE_INVALID_VALUE, "it needs %s node, and this is %s node",
                        nouns[kind], nouns[node->action.kind]);
}

static DeviceStatus change_node(Session *session, Node *node, const uint64_t *arguments)
{
    Action action;
    TRY(read_action(session, arguments, &action));
    DeviceStatus status = check_kind(session, node, action.kind);
    if (status == DEVICE_OK && action.kind == ACTION_LAUNCH) /* that is no parameter, so it stays */
        action.launch.record.is_cooperative = node->action.launch.record.is_cooperative;
    if (status == DEVICE_OK)
        node_set_action(session, node, &action);
    else
        action_free(session, &action);
    return status;
}

DeviceStatus serve_set_node(Session *session, const uint64_t *arguments)
{
    Node *node;
    TRY(graph_find_node(session, arguments[0], &node));
    return change_node(session, node, arguments + 1);
}

static DeviceStatus find_executable_node(Session *session, const uint64_t *arguments, Node **node)
{
    Graph *graph;
    TRY(graph_find_executable(session, arguments[0], &graph));
    return graph_find_copy(session, graph, arguments[1], node);
}

DeviceStatus serve_set_executable_node(Session *session, const uint64_t *arguments)
{
    Node *node;
    TRY(find_executable_node(session, arguments, &node));
    return change_node(session, node, arguments + 2);
}

DeviceStatus serve_node_enabled(Session *session, const uint64_t *arguments)
{
    Node *node;
    TRY(find_executable_node(session, arguments, &node));
    if (node->action.kind > ACTION_FILL)
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "only kernel, memcpy and memset nodes can be disabled");
    if (session->request.call == CALL_cudaGraphNodeGetEnabled)
        return call_result_int(session, arguments[2], !node->is_disabled);
    node->is_disabled = !(uint32_t)arguments[2];
    return DEVICE_OK;
}

/* The stand-in first asks how much room the values and the pointers to them take. */
static DeviceStatus put_kernel(Session *session, const PreparedLaunch *launch,
                               const uint64_t *arguments)
{
    const LaunchRecord *record = &launch->record;
    const PtxKernel *kernel = record->kernel;
    const uint64_t values = arguments[2], values_bytes = (kernel->parameter_bytes + 7) / 8 * 8;
    if (!values)
        return call_result_word(session, arguments[3],
                                values_bytes + kernel->parameter_count * sizeof(uint64_t));
    TRY(graphs_allow(session, kernel->parameter_count * sizeof(SessionCommand)));
    call_result(session, values, launch->parameters, kernel->parameter_bytes);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        call_result_word(session, values + values_bytes + i * sizeof(uint64_t),
                         values + kernel->parameters[i].offset);
    KernelNode node;
    memset(&node, 0, sizeof node); /* its padding goes to the process too */
    node.function = launch->function;
    node.grid = record->grid;
    node.block = record->block;
    node.shared_bytes = (uint32_t)record->dynamic_shared_bytes;
    node.pointers = values + values_bytes;
    return call_result(session, arguments[1], &node, sizeof node);
}

DeviceStatus serve_get_node(Session *session, const uint64_t *arguments)
{
    Node *node;
    TRY(graph_find_node(session, arguments[0], &node));
    const Action *action = &node->action;
    switch (session->request.call) {
    case CALL_KERNEL_NODE:
        TRY(check_kind(session, node, ACTION_LAUNCH));
        return put_kernel(session, &action->launch, arguments);
    case CALL_cudaGraphMemcpyNodeGetParams:
        TRY(check_kind(session, node, ACTION_COPY));
        return call_result(session, arguments[1], &action->copy, sizeof action->copy);
    case CALL_cudaGraphMemsetNodeGetParams:
        TRY(check_kind(session, node, ACTION_FILL));
        return call_result(session, arguments[1], &action->fill, sizeof action->fill);
    case CALL_cudaGraphHostNodeGetParams:
        TRY(check_kind(session, node, ACTION_HOST));
        return call_result(session, arguments[1], &action->host, sizeof action->host);
    case CALL_cudaGraphChildGraphNodeGetGraph:
        TRY(check_kind(session, node, ACTION_GRAPH));
        return call_result_word(session, arguments[1], action->graph->handle);
    default: return call_result_int(session, arguments[1], (int)action->kind);
    }
}
