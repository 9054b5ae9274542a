/* protocol.h: what the stand-in for libcudart and the session say to each other.
 *
 * The stand-in is linked into the student's program, so it cannot be trusted and decides nothing.
 * It sends a Request with a call's raw arguments. Then it carries out the session's commands on
 * its own memory, until one says to return. Only what the session asks for ever moves.
 *
 * This is `cudaMalloc(&p, 400)`:
 *
 *     stand-in                               session, in labcheck
 *     Request: cudaMalloc, &p, 400     --->  checks the size, and allocates on the device
 *     writes the 8 bytes to p          <---  COMMAND_STORE at &p, then the new address
 *     returns cudaSuccess              <---  COMMAND_RETURN with status 0
 *
 * A copy to the device uses COMMAND_FETCH in the same way, and a launch fetches its arguments. */
#ifndef RUNTIME_PROTOCOL_H
#define RUNTIME_PROTOCOL_H
#include <stdint.h>

enum {
    PROTOCOL_SOCKET = 3,
    PROTOCOL_ARGUMENTS = 10,
    PROTOCOL_FRAMES = 16,
    PROTOCOL_WATCHES = 64,
    PROTOCOL_CHUNK_BYTES = 128 * 1024, /* the most that one command moves */
    PROTOCOL_TEXT_BYTES = 128,         /* of an entry's name or an error's text, with the NUL */
};

/* Runtime functions that take only integers and pointers, and so are forwarded as they come.
 * X(name, how many of its parameters matter). The upper half of an int's slot holds junk. */
/* clang-format off */
#define FORWARDED_CALLS(X) \
    X(cudaMalloc, 2) X(cudaMallocAsync, 3) X(cudaMallocPitch, 4) X(cudaMallocManaged, 2) \
    X(cudaMallocHost, 2) X(cudaHostAlloc, 3) X(cudaHostRegister, 2) X(cudaHostUnregister, 1) \
    X(cudaHostGetDevicePointer, 2) X(cudaFree, 1) X(cudaFreeAsync, 2) X(cudaFreeHost, 1) \
    X(cudaMemGetInfo, 2) X(cudaPointerGetAttributes, 2) \
    X(cudaMemPrefetchAsync, 0) X(cudaMemAdvise, 0) X(cudaStreamAttachMemAsync, 1) \
    X(cudaStreamSetAttribute, 1) X(cudaCtxResetPersistingL2Cache, 0) \
    \
    X(cudaMemcpy, 4) X(cudaMemcpyAsync, 5) X(cudaMemcpy2D, 7) X(cudaMemcpy2DAsync, 8) \
    X(cudaMemcpyToSymbol, 5) X(cudaMemcpyToSymbolAsync, 6) \
    X(cudaMemcpyFromSymbol, 5) X(cudaMemcpyFromSymbolAsync, 6) \
    X(cudaGetSymbolAddress, 2) X(cudaGetSymbolSize, 2) \
    X(cudaMemset, 3) X(cudaMemsetAsync, 4) X(cudaMemset2D, 5) X(cudaMemset2DAsync, 6) \
    \
    X(cudaStreamCreate, 1) X(cudaStreamCreateWithFlags, 2) X(cudaStreamCreateWithPriority, 3) \
    X(cudaStreamGetFlags, 2) X(cudaStreamGetPriority, 2) \
    X(cudaStreamDestroy, 1) X(cudaStreamSynchronize, 1) X(cudaStreamQuery, 1) \
    X(cudaStreamWaitEvent, 3) X(cudaDeviceGetStreamPriorityRange, 2) \
    X(cudaEventCreate, 1) X(cudaEventCreateWithFlags, 2) X(cudaEventDestroy, 1) \
    X(cudaEventRecord, 2) X(cudaEventRecordWithFlags, 3) X(cudaEventSynchronize, 1) \
    X(cudaEventQuery, 1) X(cudaEventElapsedTime, 3) \
    \
    X(cudaDeviceSynchronize, 0) X(cudaThreadSynchronize, 0) \
    X(cudaDeviceReset, 0) X(cudaThreadExit, 0) \
    X(cudaGetDeviceCount, 1) X(cudaGetDevice, 1) X(cudaSetDevice, 1) X(cudaChooseDevice, 1) \
    X(cudaDeviceGetAttribute, 3) X(cudaDeviceSetLimit, 2) X(cudaDeviceGetLimit, 2) \
    X(cudaSetDeviceFlags, 1) X(cudaDeviceSetCacheConfig, 1) X(cudaDeviceSetSharedMemConfig, 0) \
    X(cudaGetDeviceFlags, 1) X(cudaDeviceGetCacheConfig, 1) X(cudaDeviceGetSharedMemConfig, 1) \
    X(cudaDeviceCanAccessPeer, 3) \
    X(cudaDriverGetVersion, 1) X(cudaRuntimeGetVersion, 1) \
    X(cudaProfilerStart, 0) X(cudaProfilerStop, 0) \
    X(cudaGetLastError, 0) X(cudaPeekAtLastError, 0) \
    \
    X(cudaFuncGetAttributes, 2) X(cudaFuncSetAttribute, 3) \
    X(cudaFuncSetCacheConfig, 0) X(cudaFuncSetSharedMemConfig, 0) \
    X(cudaOccupancyMaxActiveBlocksPerMultiprocessor, 4) \
    X(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, 4) \
    X(cudaMemcpy3D, 1) X(cudaMemcpy3DAsync, 2) TEXTURE_CALLS(X) GRAPH_CALLS(X)

#define TEXTURE_CALLS(X) \
    X(cudaMallocArray, 5) X(cudaFreeArray, 1) X(cudaArrayGetInfo, 4) X(cudaGetChannelDesc, 2) \
    X(cudaMemcpy2DToArray, 8) X(cudaMemcpy2DToArrayAsync, 9) X(cudaMemcpy2DArrayToArray, 9) \
    X(cudaMemcpy2DFromArray, 8) X(cudaMemcpy2DFromArrayAsync, 9) \
    X(cudaMemcpyToArray, 6) X(cudaMemcpyToArrayAsync, 7) X(cudaMemcpyArrayToArray, 8) \
    X(cudaMemcpyFromArray, 6) X(cudaMemcpyFromArrayAsync, 7) \
    X(cudaCreateTextureObject, 4) X(cudaDestroyTextureObject, 1) \
    X(cudaGetTextureObjectResourceDesc, 2) X(cudaGetTextureObjectTextureDesc, 2) \
    X(cudaCreateSurfaceObject, 2) X(cudaDestroySurfaceObject, 1) \
    X(cudaGetSurfaceObjectResourceDesc, 2)

#define GRAPH_CALLS(X) \
    X(cudaStreamBeginCapture, 2) X(cudaStreamEndCapture, 2) X(cudaStreamIsCapturing, 2) \
    X(cudaStreamGetCaptureInfo, 5) \
    X(cudaGraphCreate, 2) X(cudaGraphClone, 2) X(cudaGraphDestroy, 1) X(cudaGraphDestroyNode, 1) \
    X(cudaGraphAddDependencies, 5) X(cudaGraphRemoveDependencies, 5) \
    X(cudaGraphGetNodes, 3) X(cudaGraphGetRootNodes, 3) X(cudaGraphGetEdges, 5) \
    X(cudaGraphNodeGetDependencies, 4) X(cudaGraphNodeGetDependentNodes, 4) \
    X(cudaGraphNodeGetType, 2) X(cudaGraphNodeFindInClone, 3) \
    X(cudaGraphInstantiate, 2) X(cudaGraphInstantiateWithFlags, 2) X(cudaGraphExecUpdate, 3) \
    X(cudaGraphUpload, 2) X(cudaGraphLaunch, 2) X(cudaGraphExecDestroy, 1) \
    X(cudaGraphNodeSetEnabled, 3) X(cudaGraphNodeGetEnabled, 3) \
    X(cudaGraphAddEmptyNode, 4) X(cudaGraphAddChildGraphNode, 5) \
    X(cudaGraphChildGraphNodeGetGraph, 2) X(cudaGraphMemcpyNodeGetParams, 2) \
    X(cudaGraphMemsetNodeGetParams, 2) X(cudaGraphHostNodeGetParams, 2) \
    NODE_CALLS(X, Kernel, , 5, 2, 3) NODE_CALLS(X, Memset, , 5, 2, 3) \
    NODE_CALLS(X, Host, , 5, 2, 3) NODE_CALLS(X, Memcpy, , 5, 2, 3) \
    NODE_CALLS(X, Memcpy, 1D, 8, 5, 6) NODE_CALLS(X, Memcpy, ToSymbol, 9, 6, 7) \
    NODE_CALLS(X, Memcpy, FromSymbol, 9, 6, 7)

/* The calls that add a node, that change it, and that change it in an executable graph. */
#define NODE_CALLS(X, kind, ending, adding, changing, changing_executable) \
    X(cudaGraphAdd##kind##Node##ending, adding) \
    X(cudaGraph##kind##NodeSetParams##ending, changing) \
    X(cudaGraphExec##kind##NodeSetParams##ending, changing_executable)
/* clang-format on */

typedef enum {
    CALL_DATA = 1,          /* not a call: the bytes that a command asked for follow */
    CALL_CRASHED,           /* signal, address, the call in progress or 0; gets no answer */
    CALL_EXITING,           /* only tells where exit was called */
    CALL_WHICH_ENTRY,       /* where to put an EntryOrder */
    CALL_ENTRY_RETURNED,    /* whether the file has that entry, its result */
    CALL_UNSUPPORTED,       /* name, its length */
    CALL_REGISTER_KERNEL,   /* name, its length, host function, its file's id */
    CALL_REGISTER_VARIABLE, /* the same, for a host variable */
    CALL_REGISTER_MANAGED,  /* the same, for the host's pointer to it */
    CALL_USE_MANAGED,       /* the host is about to touch a __managed__ variable */
    CALL_ERROR_TEXT,        /* code, 1 for the name or 0 for the description, where to put it */
    CALL_DEVICE_NAME,       /* where to put the name, where to put the memory's size, device */
    CALL_LAUNCH,            /* function, grid x y z, block x y z, arguments, shared bytes, stream */
    CALL_LAUNCH_COOPERATIVE, /* the same */
    CALL_HOST_ACCESS,        /* address, bytes, 1 if it writes: it lies within a Watch */
    CALL_UNSET_READ,         /* address: the host reads managed memory that nothing wrote */
#define AS_CALL(name, ...) CALL_##name,
    FORWARDED_CALLS(AS_CALL)
#undef AS_CALL
        CALL_MALLOC_3D_ARRAY, /* where to put it, format, width, height, depth, flags */
    CALL_HOST_FUNCTION,       /* stream, function, its data, where to put 1 if a capture takes it */
    CALL_KERNEL_NODE, /* node, where to put its parameters, room for their values, where to put its
                         size */
    CALL_COUNT
} Call;

typedef struct {
    uint64_t call;
    uint64_t arguments[PROTOCOL_ARGUMENTS];
    uint64_t frames[PROTOCOL_FRAMES]; /* return addresses, innermost first, 0 when unused */
    uint32_t last_error;              /* each thread has its own */
    uint16_t thread;                  /* numbered by their first calls */
    uint16_t means_own_stream; /* stream 0 is the thread's own, as nvcc was asked to make it */
} Request;

typedef enum {
    COMMAND_RETURN,        /* end the call with `status`; `address` is the thread's last error */
    COMMAND_FETCH,         /* answer with these rows, packed */
    COMMAND_FETCH_THROUGH, /* the same, from where the pointer at `address` points */
    COMMAND_STORE,         /* the packed rows follow */
    COMMAND_PRINT,         /* one row follows, for standard output */
    COMMAND_MAP,           /* put fresh pages at `address`; answer with one byte, 1 if done */
    COMMAND_UNMAP,
    COMMAND_UNSET,   /* fill one row with the word in `pitch`, and tell when that is read */
    COMMAND_MEASURE, /* answer with the HostBlock that holds `address` */
    COMMAND_WATCH,   /* one row of Watches follows, in place of those before */
    COMMAND_RUN, /* call the function at `address` with `pitch`; answer with no bytes after it */
} CommandKind;

typedef struct {
    uint32_t kind;
    int32_t status;
    uint64_t address, pitch, row_bytes, rows;
} SessionCommand;

typedef enum { BLOCK_UNKNOWN, BLOCK_HEAP, BLOCK_GLOBAL, BLOCK_STACK } HostBlockKind;

typedef struct {
    uint64_t kind, start, bytes;
} HostBlock;

/* Bytes that the device may be working on. The host has to tell when it writes to any of them. */
typedef struct {
    uint64_t start, end;
    uint64_t includes_reads;
} Watch;

typedef struct {
    char name[PROTOCOL_TEXT_BYTES];
    uint64_t arguments[PROTOCOL_ARGUMENTS];
} EntryOrder;

#endif
