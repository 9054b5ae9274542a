/* actions.h: a launch, a copy, a fill or a host function as data.
 *
 * A handler turns its call's arguments into an Action and submits it. As a rule it is then done at
 * once. While its stream is being captured, it becomes a node of a graph and is done at each launch
 * of that. Both ways lead through the same checks, counts and limits. */
#ifndef RUNTIME_ACTIONS_H
#define RUNTIME_ACTIONS_H
#include "runtime/state.h"

typedef struct {
    LaunchRecord record;
    uint64_t function;
    char *parameters; /* owned; laid out as the kernel has them */
} PreparedLaunch;

/* The next five are laid out as the runtime's cudaPos, cudaMemcpy3DParms, cudaMemsetParams and
 * cudaHostNodeParams. */
typedef struct {
    uint64_t x, y, z;
} Triple;

typedef struct {
    uint64_t array; /* or 0. With one, the last four mean nothing */
    Triple origin;
    uint64_t address, pitch, row_bytes, rows;
} CopySide;

typedef struct {
    CopySide from, to;
    Triple extent;
    int32_t kind, padding; /* a cudaMemcpyKind */
} Copy;

typedef struct {
    uint64_t address, pitch;
    uint32_t value, element_bytes;
    uint64_t row_elements, rows;
} Fill;

typedef struct {
    uint64_t function, data;
} HostCall;

/* The values of enum cudaGraphNodeType. */
typedef enum {
    ACTION_LAUNCH,
    ACTION_COPY,
    ACTION_FILL,
    ACTION_HOST,
    ACTION_GRAPH,
    ACTION_NONE,
} ActionKind;

typedef struct {
    ActionKind kind;
    union {
        PreparedLaunch launch;
        Copy copy;
        Fill fill;
        HostCall host;
        struct Graph *graph; /* owned */
    };
} Action;

/* capture.c. It takes over what the action owns. */
DeviceStatus action_submit(Session *session, Action *action);
/* graph_launch.c: does anything but a graph, as the current work. */
DeviceStatus action_perform(Session *session, const Action *action);

/* launch.c. `arguments` are those of CALL_LAUNCH. A failure leaves nothing to free. */
DeviceStatus launch_prepare(Session *session, const uint64_t *arguments, PreparedLaunch *launch);
DeviceStatus launch_perform(Session *session, const PreparedLaunch *launch);

/* copy.c */
Copy copy_of_rows(uint64_t to, size_t to_pitch, uint64_t from, size_t from_pitch, size_t row_bytes,
                  size_t rows, int kind);
/* `arguments` are those of cudaMemcpyToSymbol, or else of cudaMemcpyFromSymbol. */
DeviceStatus copy_of_symbol(Session *session, const uint64_t *arguments, bool is_destination,
                            Copy *copy);
DeviceStatus copy_submit(Session *session, Copy copy);
DeviceStatus copy_check(Session *session, const Copy *copy); /* and does nothing */
DeviceStatus copy_perform(Session *session, const Copy *copy);
DeviceStatus fill_perform(Session *session, const Fill *fill);

static inline bool copy_is_empty(const Copy *copy)
{
    return copy->extent.x == 0 || copy->extent.y == 0 || copy->extent.z == 0;
}

/* arrays.c: rewrites a copy that names arrays as one between plain addresses. */
DeviceStatus arrays_resolve_copy(Session *session, Copy *copy);

#endif
