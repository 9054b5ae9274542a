/* protocol.h: what labcheck and its GPU worker say to each other.
 *
 * Each WorkerRequest gets one Reply, as packets on a socket. Anything larger lies at the start of
 * the window, a piece of memory that both processes map. The worker's standard output is a pipe. */
#ifndef GPU_PROTOCOL_H
#define GPU_PROTOCOL_H
#include "device/texture.h"

enum { WORKER_SOCKET_FD = 0, WORKER_WINDOW_FD = 3, WORKER_EXIT_TIMED_OUT = 124 };
#define WINDOW_BYTES ((size_t)32 << 20)

#define OLDEST_DRIVER 12000 /* as the driver counts: 1000 * major + 10 * minor */
#define OLDEST_CARD 75      /* 10 * major + minor */

#define RECORDED_OPERATIONS_LIMIT 100000
#define RECORDED_BYTES_LIMIT ((size_t)256 << 20)

typedef enum {
    REQUEST_IDENTIFY, /* leaves a CardReport in the window; does no work on the card */
    REQUEST_START,    /* makes the context */
    REQUEST_LOAD,     /* the window holds a cubin */
    REQUEST_UNLOAD,   /* frees everything since REQUEST_LOAD */
    REQUEST_ALLOCATE, /* `bytes` */
    REQUEST_RELEASE,  /* `address` */
    REQUEST_WRITE,    /* `bytes` from the window to `address` */
    REQUEST_READ,     /* `bytes` from `address` to the window */
    REQUEST_COPY,     /* from `address`, with the pitch `bytes`, to `rows` */
    REQUEST_FILL,     /* `rows` with `value` */
    REQUEST_FIND,     /* the window holds a variable's name */
    REQUEST_LAUNCH, /* the window holds `bytes`: the parameters' offsets, their values, the name */
    REQUEST_ADD_TEXTURE,    /* the window holds a Texture; the reply's address is its handle */
    REQUEST_REMOVE_TEXTURE, /* `address` is the handle, and `value` 1 for a surface */
    REQUEST_RECORD,
    REQUEST_STOP_RECORDING,
    REQUEST_KEEP,    /* each replay is to find `bytes` at `address` as they are now */
    REQUEST_PREPARE, /* the window holds input, then output, DeviceRows; the copy has `bytes` */
    REQUEST_TIME_COPY,
    REQUEST_TIME_REPLAY,
} RequestKind;

typedef struct {
    RequestKind kind;
    DeviceAddress address;
    size_t bytes;
    DeviceRows rows;
    uint8_t value;
    Dim3 grid, block;
    uint32_t shared_bytes, parameter_count, parameter_bytes;
    bool is_cooperative;
    uint64_t heap_bytes; /* for malloc in kernels; 0: as it is */
    size_t input_count, output_count;
    double limit_s; /* kernels that run longer end the worker; 0: no limit */
} WorkerRequest;

/* The driver's results that we tell apart, and some of the worker's own below zero. */
enum {
    RESULT_TOO_MUCH_RECORDED = -3,
    RESULT_NO_FUNCTION = -2, /* the library lacks the function */
    RESULT_NO_LIBRARY = -1,  /* `name` is the loader's message */
    RESULT_OK = 0,
    RESULT_INVALID_VALUE = 1,
    RESULT_OUT_OF_MEMORY = 2,
    RESULT_STUB_LIBRARY = 34,
    RESULT_DEVICE_UNAVAILABLE = 46,
    RESULT_NO_DEVICE = 100,
    RESULT_NOT_FOUND = 500,
    RESULT_ILLEGAL_ADDRESS = 700,
    RESULT_OUT_OF_RESOURCES = 701,
    RESULT_LAUNCH_TIMEOUT = 702,
    RESULT_ASSERT = 710,
    RESULT_STACK_ERROR = 714,
    RESULT_ILLEGAL_INSTRUCTION = 715,
    RESULT_MISALIGNED_ADDRESS = 716,
    RESULT_INVALID_ADDRESS_SPACE = 717,
    RESULT_INVALID_PC = 718,
    RESULT_LAUNCH_FAILED = 719,
    RESULT_DRIVER_MISMATCH = 803,
};

typedef struct {
    int result;               /* of the first call that failed */
    char call[48], name[256]; /* that call, and the result's name */
    DeviceAddress address;
    size_t bytes;
    double seconds;
    bool card_was_shared; /* another process took a turn on the card just before the span */
    bool input_changed;
    uint64_t output_digest;
} Reply;

typedef struct {
    int driver_version;
    uint8_t uuid[16];
    DeviceInfo info; /* but for the architecture's name */
} CardReport;

#endif
