/* state.h: the inside of a session, for the files that serve its calls. */
#ifndef RUNTIME_STATE_H
#define RUNTIME_STATE_H
#include "device/texture.h"
#include "runtime/channel.h"
#include "runtime/ordering.h"
#include "runtime/regions.h"
#include "runtime/session_types.h"

/* One for each kernel of the module, in its order. */
typedef struct {
    uint64_t host_function; /* 0 until it is registered */
    bool has_run;           /* since the last reset */
    bool has_shared_limit;  /* cudaFuncSetAttribute has set the next field */
    int dynamic_shared_limit_bytes;
} KernelState;

typedef enum { HANDLE_DESTROYED, HANDLE_STREAM, HANDLE_EVENT } HandleKind;

typedef struct {
    HandleKind kind;
    bool keeps_time, is_recorded;
    double seconds;
    int flags, priority;  /* of a stream: the flags say whether it blocks */
    uint32_t number;      /* of a stream, among the streams */
    Clock clock;          /* of an event, as last recorded */
    uint64_t captured_in; /* of an event that was last recorded in a capture: its id */
} Handle;

/* The calls that failed for one reason on one line. */
typedef struct {
    FindingId id;
    int line;
    uint64_t count, noticed_count; /* noticed: the program then asked about the error */
    size_t launches_run_before;    /* the latest of them */
} Failure;

typedef struct {
    CallSite site;
    int line; /* -1 until it is needed */
} KnownLine;

typedef struct TextureObject TextureObject;
typedef struct Graphs Graphs;

enum { SESSION_DEVICE_LIMITS = 7 }; /* the values of enum cudaLimit */

struct Session {
    SessionOptions options;
    Channel channel;
    bool is_lab, is_replay;
    EntryOrder order;
    Request request; /* the one being served */
    bool is_over;    /* the outcome is decided */
    SessionOutcome outcome;
    Text crash; /* what happened, once the process has reported a crash as its last request */

    Regions regions;
    Ordering ordering;
    KernelState *kernels;
    bool has_foreign_kernels; /* a project has registered one whose PTX we were not given */
    uint64_t *host_variables; /* one for each symbol of the module; 0 until it is registered */
    Handle *handles;
    size_t handle_count;
    uint32_t stream_count;
    Texels *arrays; /* a freed one has no address */
    TextureObject *textures;
    size_t array_count, texture_count;
    Graphs *graphs; /* NULL until the program uses one */
    bool is_in_host_node;
    LaunchRecord *launches;
    size_t launch_count, launches_run;
    size_t device_limits[SESSION_DEVICE_LIMITS]; /* 0: the default */
    int device_flags, cache_preference;          /* only kept to be asked for */
    char *chunk; /* PROTOCOL_CHUNK_BYTES, for data on its way between host and device */

    DeviceStatus last_error; /* of the calling thread */
    DeviceStatus fault; /* of a kernel; from the next call that waits for it, every call fails */
    bool fault_is_known;
    Failure *failures;
    size_t failure_count;
    size_t latest_failure;
    DeviceStatus unnoticed_error; /* of the latest failure, until the program asks about it */
    KnownLine *known_lines;
    size_t known_line_count, lines_looked_up;

    uint64_t call_count, step_count, held_bytes, work_bytes;
    double device_seconds; /* spent in launches, copies and fills */
    bool has_read_event_times;
};

#endif
