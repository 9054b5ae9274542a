/* session_types.h: what a session is given, and what it gives back. */
#ifndef RUNTIME_SESSION_TYPES_H
#define RUNTIME_SESSION_TYPES_H
#include "device/device.h"
#include "model/profile.h"
#include "toolchain/program.h"

typedef struct Session Session;

/* What one entry may do; more is a resource-limit. A whole program has no limits. */
enum {
    SESSION_MOST_CALLS = 60000,
    SESSION_MOST_LAUNCHES = 20000,    /* one for each row of the tallest case */
    SESSION_MOST_ALLOCATIONS = 20000, /* at one time */
    SESSION_MOST_HELD_MB = 4096,      /* at one time */
    SESSION_MOST_WORK_MB = 8192,      /* allocated, copied and filled, in all */
    SESSION_MOST_GRAPH_MB = 256,      /* of nodes and edges made, copied and read, in all */
};

/* A launch that the host code asked for. */
typedef struct {
    const PtxKernel *kernel;
    const KernelResources *resources;
    Dim3 grid, block;
    size_t dynamic_shared_bytes;
    bool is_cooperative;
    DeviceStatus refusal; /* DEVICE_OK: it reached the device */
    DeviceStatus fault;   /* how the kernel ended. Launches after a fault are dropped unrecorded */
    double seconds;
    CallSite site;
} LaunchRecord;

/* Everything pointed to outlives the session. */
typedef struct {
    const Program *program;
    const Assembly *assembly; /* for this device's architecture: it decides which launches fit */
    Device *device;
    FindingList *findings;
    DeviceOutput output; /* what a sandboxed process prints */
    /* Refuse every launch with this error, as if its shape were wrong, and add no finding. */
    DeviceStatus refuse_launches;
    /* For a whole program: where the device collects what kernels print. The program takes it
     * from there when it waits for the device, and prints it among its own lines. May be NULL. */
    Text *kernel_output;
    /* On the simulator: the card whose estimated times the events measure. May be NULL. */
    const CardProfile *card;
    int runtime_version; /* for cudaRuntimeGetVersion, such as 12080; 0: 12000 */
    /* Called just before and just after the device runs each launch; may be NULL. */
    void (*on_launch)(void *context, const LaunchRecord *launch, bool has_ended);
    void *on_launch_context;
} SessionOptions;

typedef enum {
    SESSION_RETURNED,      /* `value` is what the entry returned */
    SESSION_EXITED,        /* `value` is the exit status, and no finding was added for it */
    SESSION_NO_ENTRY,      /* the file does not define it; no finding was added */
    SESSION_STOPPED,       /* it crashed, broke a rule or met a limit: a finding says which */
    SESSION_INTERRUPTED,   /* only a whole program: `value` is SIGINT, SIGTERM or SIGHUP */
    SESSION_UNSUPPORTED,   /* it needs something that we lack: a finding names it */
    SESSION_GRADER_FAILED, /* our fault or the machine's: see the error */
} SessionEnd;

typedef struct {
    SessionEnd end;
    int value;
    CallSite site; /* of exit, for SESSION_EXITED */
    Error error;
} SessionOutcome;

#endif
