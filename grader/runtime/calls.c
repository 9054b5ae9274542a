/* calls.c: the table of calls, and the rules that hold for all of them. */
#include "runtime/calls.h"

#include "runtime/failures.h"

typedef enum {
    NO_DEVICE, /* works even after a kernel's fault */
    QUEUES,    /* returns before a kernel's fault is known, and does nothing after one */
    WORKS,     /* reports a kernel's fault */
    WAITS,     /* does that, and shows what kernels have printed */
} Manner;

enum { LEGACY_STREAM = -1 }; /* as a stream's position: it is queued there, without saying so */

typedef struct {
    Handler *serve; /* NULL: there is nothing to do */
    Manner manner;
    int stream_position; /* which argument is a stream, from 1; 0 if none is */
} CallRule;

#define NODE_RULES(kind, ending)                                                \
    [CALL_cudaGraphAdd##kind##Node##ending] = {serve_add_node, WORKS, 0},       \
    [CALL_cudaGraph##kind##NodeSetParams##ending] = {serve_set_node, WORKS, 0}, \
    [CALL_cudaGraphExec##kind##NodeSetParams##ending] = {serve_set_executable_node, WORKS, 0}

static const CallRule rules[CALL_COUNT] = {
    [CALL_CRASHED] = {serve_crashed, NO_DEVICE, 0},
    [CALL_EXITING] = {serve_exiting, NO_DEVICE, 0},
    [CALL_WHICH_ENTRY] = {serve_which_entry, NO_DEVICE, 0},
    [CALL_ENTRY_RETURNED] = {serve_entry_returned, NO_DEVICE, 0},
    [CALL_UNSUPPORTED] = {serve_unsupported, NO_DEVICE, 0},
    [CALL_REGISTER_KERNEL] = {serve_register_kernel, NO_DEVICE, 0},
    [CALL_REGISTER_VARIABLE] = {serve_register_variable, NO_DEVICE, 0},
    [CALL_REGISTER_MANAGED] = {serve_register_managed, NO_DEVICE, 0},
    [CALL_USE_MANAGED] = {serve_use_managed, NO_DEVICE, 0},
    [CALL_HOST_ACCESS] = {serve_host_access, NO_DEVICE, 0},
    [CALL_UNSET_READ] = {serve_unset_read, NO_DEVICE, 0},
    [CALL_ERROR_TEXT] = {serve_error_text, NO_DEVICE, 0},
    [CALL_DEVICE_NAME] = {serve_device_name, NO_DEVICE, 0},
    [CALL_LAUNCH] = {serve_launch, QUEUES, 10},
    [CALL_LAUNCH_COOPERATIVE] = {serve_launch, QUEUES, 10},

    [CALL_cudaMalloc] = {serve_malloc, WORKS, 0},
    [CALL_cudaMallocAsync] = {serve_malloc, WORKS, 3},
    [CALL_cudaMallocPitch] = {serve_malloc_pitch, WORKS, 0},
    [CALL_cudaMallocManaged] = {serve_malloc_managed, WORKS, 0},
    [CALL_cudaMallocHost] = {serve_malloc_host, WORKS, 0},
    [CALL_cudaHostAlloc] = {serve_host_alloc, WORKS, 0},
    [CALL_cudaHostRegister] = {serve_host_register, WORKS, 0},
    [CALL_cudaHostUnregister] = {serve_host_unregister, WORKS, 0},
    [CALL_cudaHostGetDevicePointer] = {serve_host_device_pointer, WORKS, 0},
    [CALL_cudaFree] = {serve_free, WAITS, 0},
    [CALL_cudaFreeAsync] = {serve_free, WORKS, 2},
    [CALL_cudaFreeHost] = {serve_free_host, WAITS, 0},
    [CALL_cudaMemGetInfo] = {serve_memory_info, WORKS, 0},
    [CALL_cudaPointerGetAttributes] = {serve_pointer_attributes, WORKS, 0},
    [CALL_cudaMemPrefetchAsync] = {NULL, QUEUES, 0},
    [CALL_cudaStreamSetAttribute] = {NULL, WORKS, 1},
    [CALL_cudaCtxResetPersistingL2Cache] = {NULL, WORKS, 0},
    [CALL_cudaMemAdvise] = {NULL, WORKS, 0},
    [CALL_cudaStreamAttachMemAsync] = {NULL, QUEUES, 1},

    [CALL_cudaMemcpy] = {serve_copy, WAITS, LEGACY_STREAM},
    [CALL_cudaMemcpyAsync] = {serve_copy, WORKS, 5},
    [CALL_cudaMemcpy2D] = {serve_copy_2d, WAITS, LEGACY_STREAM},
    [CALL_cudaMemcpy2DAsync] = {serve_copy_2d, WORKS, 8},
    [CALL_cudaMemcpyToSymbol] = {serve_copy_to_symbol, WAITS, LEGACY_STREAM},
    [CALL_cudaMemcpyToSymbolAsync] = {serve_copy_to_symbol, WORKS, 6},
    [CALL_cudaMemcpyFromSymbol] = {serve_copy_from_symbol, WAITS, LEGACY_STREAM},
    [CALL_cudaMemcpyFromSymbolAsync] = {serve_copy_from_symbol, WORKS, 6},
    [CALL_cudaGetSymbolAddress] = {serve_symbol_address, WORKS, 0},
    [CALL_cudaGetSymbolSize] = {serve_symbol_size, WORKS, 0},
    [CALL_cudaMemset] = {serve_fill, WORKS, LEGACY_STREAM},
    [CALL_cudaMemsetAsync] = {serve_fill, WORKS, 4},
    [CALL_cudaMemset2D] = {serve_fill_2d, WORKS, LEGACY_STREAM},
    [CALL_cudaMemset2DAsync] = {serve_fill_2d, WORKS, 6},

    [CALL_cudaStreamCreate] = {serve_stream_create, WORKS, 0},
    [CALL_cudaStreamCreateWithFlags] = {serve_stream_create_with, WORKS, 0},
    [CALL_cudaStreamCreateWithPriority] = {serve_stream_create_with, WORKS, 0},
    [CALL_cudaStreamGetFlags] = {serve_stream_flags, WORKS, 1},
    [CALL_cudaStreamGetPriority] = {serve_stream_priority, WORKS, 1},
    [CALL_cudaStreamDestroy] = {serve_stream_destroy, WORKS, 0},
    [CALL_cudaStreamSynchronize] = {serve_stream_synchronize, WAITS, 1},
    [CALL_cudaStreamQuery] = {serve_stream_synchronize, WAITS, 1},
    [CALL_cudaStreamWaitEvent] = {serve_stream_wait, QUEUES, 1},
    [CALL_cudaDeviceGetStreamPriorityRange] = {serve_priority_range, WORKS, 0},
    [CALL_cudaEventCreate] = {serve_event_create, WORKS, 0},
    [CALL_cudaEventCreateWithFlags] = {serve_event_create_with_flags, WORKS, 0},
    [CALL_cudaEventDestroy] = {serve_event_destroy, WORKS, 0},
    [CALL_cudaEventRecord] = {serve_event_record, QUEUES, 2},
    [CALL_cudaEventRecordWithFlags] = {serve_event_record, QUEUES, 2},
    [CALL_cudaEventSynchronize] = {serve_event_query, WAITS, 0},
    [CALL_cudaEventQuery] = {serve_event_query, WORKS, 0},
    [CALL_cudaEventElapsedTime] = {serve_event_elapsed, WORKS, 0},

    [CALL_cudaDeviceSynchronize] = {serve_device_synchronize, WAITS, 0},
    [CALL_cudaThreadSynchronize] = {serve_device_synchronize, WAITS, 0},
    [CALL_cudaDeviceReset] = {serve_reset, NO_DEVICE, 0},
    [CALL_cudaThreadExit] = {serve_reset, NO_DEVICE, 0},
    [CALL_cudaGetDeviceCount] = {serve_device_count, NO_DEVICE, 0},
    [CALL_cudaGetDevice] = {serve_get_device, NO_DEVICE, 0},
    [CALL_cudaSetDevice] = {serve_set_device, NO_DEVICE, 0},
    [CALL_cudaChooseDevice] = {serve_get_device, NO_DEVICE, 0},
    [CALL_cudaDeviceGetAttribute] = {serve_attribute, NO_DEVICE, 0},
    [CALL_cudaDeviceSetLimit] = {serve_set_limit, WORKS, 0},
    [CALL_cudaDeviceGetLimit] = {serve_get_limit, WORKS, 0},
    [CALL_cudaSetDeviceFlags] = {serve_set_flags, NO_DEVICE, 0},
    [CALL_cudaGetDeviceFlags] = {serve_get_flags, NO_DEVICE, 0},
    [CALL_cudaDeviceSetCacheConfig] = {serve_set_cache, WORKS, 0},
    [CALL_cudaDeviceGetCacheConfig] = {serve_get_cache, WORKS, 0},
    [CALL_cudaDeviceSetSharedMemConfig] = {NULL, WORKS, 0},
    [CALL_cudaDeviceGetSharedMemConfig] = {serve_bank_size, WORKS, 0},
    [CALL_cudaDeviceCanAccessPeer] = {serve_peer_access, NO_DEVICE, 0},
    [CALL_cudaDriverGetVersion] = {serve_version, NO_DEVICE, 0},
    [CALL_cudaRuntimeGetVersion] = {serve_version, NO_DEVICE, 0},
    [CALL_cudaProfilerStart] = {NULL, NO_DEVICE, 0},
    [CALL_cudaProfilerStop] = {NULL, NO_DEVICE, 0},
    [CALL_cudaGetLastError] = {serve_get_last_error, NO_DEVICE, 0},
    [CALL_cudaPeekAtLastError] = {serve_peek_last_error, NO_DEVICE, 0},

    [CALL_cudaFuncGetAttributes] = {serve_function_attributes, WORKS, 0},
    [CALL_cudaFuncSetAttribute] = {serve_set_function_attribute, WORKS, 0},
    [CALL_cudaFuncSetCacheConfig] = {NULL, WORKS, 0},
    [CALL_cudaFuncSetSharedMemConfig] = {NULL, WORKS, 0},
    [CALL_cudaOccupancyMaxActiveBlocksPerMultiprocessor] = {serve_occupancy, WORKS, 0},
    [CALL_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags] = {serve_occupancy, WORKS, 0},

    [CALL_cudaMemcpy3D] = {serve_copy_3d, WAITS, LEGACY_STREAM},
    [CALL_cudaMemcpy3DAsync] = {serve_copy_3d, WORKS, 2},
    [CALL_HOST_FUNCTION] = {serve_host_function, WAITS, 1},

    [CALL_MALLOC_3D_ARRAY] = {serve_malloc_3d_array, WORKS, 0},
    [CALL_cudaMallocArray] = {serve_malloc_array, WORKS, 0},
    [CALL_cudaFreeArray] = {serve_free_array, WAITS, 0},
    [CALL_cudaArrayGetInfo] = {serve_array_info, WORKS, 0},
    [CALL_cudaGetChannelDesc] = {serve_array_format, WORKS, 0},
    [CALL_cudaMemcpy2DToArray] = {serve_copy_2d_to_array, WAITS, LEGACY_STREAM},
    [CALL_cudaMemcpy2DToArrayAsync] = {serve_copy_2d_to_array, WORKS, 9},
    [CALL_cudaMemcpy2DFromArray] = {serve_copy_2d_from_array, WAITS, LEGACY_STREAM},
    [CALL_cudaMemcpy2DFromArrayAsync] = {serve_copy_2d_from_array, WORKS, 9},
    [CALL_cudaMemcpy2DArrayToArray] = {serve_copy_2d_between_arrays, WAITS, LEGACY_STREAM},
    [CALL_cudaMemcpyToArray] = {serve_copy_to_array, WAITS, LEGACY_STREAM},
    [CALL_cudaMemcpyToArrayAsync] = {serve_copy_to_array, WORKS, 7},
    [CALL_cudaMemcpyFromArray] = {serve_copy_from_array, WAITS, LEGACY_STREAM},
    [CALL_cudaMemcpyFromArrayAsync] = {serve_copy_from_array, WORKS, 7},
    [CALL_cudaMemcpyArrayToArray] = {serve_copy_between_arrays, WAITS, LEGACY_STREAM},
    [CALL_cudaCreateTextureObject] = {serve_create_texture, WORKS, 0},
    [CALL_cudaDestroyTextureObject] = {serve_destroy_texture, WORKS, 0},
    [CALL_cudaGetTextureObjectResourceDesc] = {serve_texture_resource, WORKS, 0},
    [CALL_cudaGetTextureObjectTextureDesc] = {serve_texture_sampling, WORKS, 0},
    [CALL_cudaCreateSurfaceObject] = {serve_create_surface, WORKS, 0},
    [CALL_cudaDestroySurfaceObject] = {serve_destroy_texture, WORKS, 0},
    [CALL_cudaGetSurfaceObjectResourceDesc] = {serve_texture_resource, WORKS, 0},

    [CALL_cudaStreamBeginCapture] = {serve_begin_capture, WORKS, 0},
    [CALL_cudaStreamEndCapture] = {serve_end_capture, WORKS, 0},
    [CALL_cudaStreamIsCapturing] = {serve_capture_state, WORKS, 0},
    [CALL_cudaStreamGetCaptureInfo] = {serve_capture_state, WORKS, 0},
    [CALL_cudaGraphCreate] = {serve_graph_create, WORKS, 0},
    [CALL_cudaGraphClone] = {serve_graph_clone, WORKS, 0},
    [CALL_cudaGraphDestroy] = {serve_graph_destroy, WORKS, 0},
    [CALL_cudaGraphDestroyNode] = {serve_destroy_node, WORKS, 0},
    [CALL_cudaGraphAddDependencies] = {serve_change_edges, WORKS, 0},
    [CALL_cudaGraphRemoveDependencies] = {serve_change_edges, WORKS, 0},
    [CALL_cudaGraphGetNodes] = {serve_list_nodes, WORKS, 0},
    [CALL_cudaGraphGetRootNodes] = {serve_list_nodes, WORKS, 0},
    [CALL_cudaGraphGetEdges] = {serve_list_edges, WORKS, 0},
    [CALL_cudaGraphNodeGetDependencies] = {serve_list_neighbours, WORKS, 0},
    [CALL_cudaGraphNodeGetDependentNodes] = {serve_list_neighbours, WORKS, 0},
    [CALL_cudaGraphNodeGetType] = {serve_get_node, WORKS, 0},
    [CALL_cudaGraphNodeFindInClone] = {serve_find_in_clone, WORKS, 0},
    [CALL_cudaGraphInstantiate] = {serve_instantiate, WORKS, 0},
    [CALL_cudaGraphInstantiateWithFlags] = {serve_instantiate, WORKS, 0},
    [CALL_cudaGraphExecUpdate] = {serve_update, WORKS, 0},
    [CALL_cudaGraphUpload] = {serve_graph_launch, QUEUES, 2},
    [CALL_cudaGraphLaunch] = {serve_graph_launch, QUEUES, 2},
    [CALL_cudaGraphExecDestroy] = {serve_graph_destroy, WORKS, 0},
    [CALL_cudaGraphNodeSetEnabled] = {serve_node_enabled, WORKS, 0},
    [CALL_cudaGraphNodeGetEnabled] = {serve_node_enabled, WORKS, 0},
    [CALL_cudaGraphAddEmptyNode] = {serve_add_node, WORKS, 0},
    [CALL_cudaGraphAddChildGraphNode] = {serve_add_node, WORKS, 0},
    [CALL_cudaGraphChildGraphNodeGetGraph] = {serve_get_node, WORKS, 0},
    [CALL_cudaGraphMemcpyNodeGetParams] = {serve_get_node, WORKS, 0},
    [CALL_cudaGraphMemsetNodeGetParams] = {serve_get_node, WORKS, 0},
    [CALL_cudaGraphHostNodeGetParams] = {serve_get_node, WORKS, 0},
    [CALL_KERNEL_NODE] = {serve_get_node, WORKS, 0},
    NODE_RULES(Kernel, ),
    NODE_RULES(Memset, ),
    NODE_RULES(Host, ),
    NODE_RULES(Memcpy, ),
    NODE_RULES(Memcpy, 1D),
    NODE_RULES(Memcpy, ToSymbol),
    NODE_RULES(Memcpy, FromSymbol),
};

bool call_is_async(const Session *session)
{
    return rules[session->request.call].stream_position > 0;
}

uint64_t call_stream(const Session *session, uint64_t argument)
{
    return argument == 0 && session->request.means_own_stream ? STREAM_PER_THREAD : argument;
}

DeviceStatus call_argument(Session *session, uint64_t pointer, void *value, size_t bytes)
{
    if (!pointer) {
        failure_fail(session, DEVICE_INVALID_VALUE, "one of its pointers is null");
        return DEVICE_INVALID_VALUE;
    }
    return channel_fetch(&session->channel, (HostRows){pointer, bytes, bytes, 1}, value)
               ? DEVICE_OK
               : CALL_LOST;
}

DeviceStatus call_result(Session *session, uint64_t pointer, const void *value, size_t bytes)
{
    if (!pointer)
        return failure_fail(session, DEVICE_INVALID_VALUE,
                            "the pointer for its result is null; it needs a variable's address");
    channel_store(&session->channel, (HostRows){pointer, bytes, bytes, 1}, value);
    return DEVICE_OK;
}

DeviceStatus call_result_int(Session *session, uint64_t pointer, int value)
{
    return call_result(session, pointer, &value, sizeof value);
}

DeviceStatus call_result_word(Session *session, uint64_t pointer, uint64_t value)
{
    return call_result(session, pointer, &value, sizeof value);
}

/* Never for an entry: it would be a way back from the device. */
void call_show_kernel_output(Session *session)
{
    Text *output = session->options.kernel_output;
    if (!output || session->is_lab)
        return;
    channel_print(&session->channel, output->data, output->length);
    text_free(output);
}

static DeviceStatus apply(Session *session, const CallRule *rule, const uint64_t *arguments)
{
    if (session->is_in_host_node && (rule->manner != NO_DEVICE || rule->serve == serve_reset))
        return failure_fail(session, DEVICE_NOT_PERMITTED,
                            "a graph's host function may not use the device");
    if (rule->manner == WAITS || rule->serve == serve_reset || rule->serve == serve_exiting)
        call_show_kernel_output(session);
    if (session->fault != DEVICE_OK && rule->manner != NO_DEVICE) {
        session->fault_is_known |= rule->manner != QUEUES;
        return session->fault_is_known ? session->fault : DEVICE_OK;
    }
    DeviceStatus status = DEVICE_OK;
    const uint64_t stream =
        call_stream(session, rule->stream_position > 0 ? arguments[rule->stream_position - 1] : 0);
    if (capture_takes_call(session, rule->stream_position ? &stream : NULL, rule->serve, &status))
        return status;
    if (rule->stream_position != 0)
        status = stream_enqueue(session, stream);
    return status == DEVICE_OK && rule->serve ? rule->serve(session, arguments) : status;
}

void call_serve(Session *session)
{
    const Request *request = &session->request;
    if (request->call <= CALL_DATA || request->call >= CALL_COUNT) {
        session->request = (Request){0}; /* its frames mean nothing either */
        failure_stop(session, FINDING_FORBIDDEN_CALL,
                     "The host code wrote to descriptor %d, which only the CUDA runtime may use.",
                     PROTOCOL_SOCKET);
        return;
    }
    if (session->is_lab && ++session->call_count > SESSION_MOST_CALLS) {
        failure_stop(session, FINDING_RESOURCE_LIMIT, "The entry made more than %d runtime calls.",
                     SESSION_MOST_CALLS);
        return;
    }
    session->last_error = (DeviceStatus)request->last_error;
    DeviceStatus status = apply(session, &rules[request->call], request->arguments);
    if (status != DEVICE_OK && request->call != CALL_cudaGetLastError)
        session->last_error = status;
    if (session->is_over)
        return;
    claims_update_watches(session);
    channel_return(&session->channel, status, session->last_error);
}
