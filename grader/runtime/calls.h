/* calls.h: the handlers of the runtime's calls, and the table that picks one. */
#ifndef RUNTIME_CALLS_H
#define RUNTIME_CALLS_H
#include "runtime/state.h"
#include "sim/sim.h"

/* Serves session->request and answers it, unless that ends the session. */
void call_serve(Session *session);
bool call_is_async(const Session *session); /* whether the one being served names a stream */
enum { STREAM_PER_THREAD = 2 }; /* 0 and 1 are the legacy stream; the program's own come later */
uint64_t call_stream(const Session *session, uint64_t argument); /* which stream it means */

/* Has the process print what kernels have printed since the last time. */
void call_show_kernel_output(Session *session);

/* Fetches what the caller's pointer points at. A null pointer fails the call. */
DeviceStatus call_argument(Session *session, uint64_t pointer, void *value, size_t bytes);

/* Puts a result where the caller's pointer says. A null pointer fails the call. */
DeviceStatus call_result(Session *session, uint64_t pointer, const void *value, size_t bytes);
DeviceStatus call_result_int(Session *session, uint64_t pointer, int value);
DeviceStatus call_result_word(Session *session, uint64_t pointer, uint64_t value);

/* `arguments` are the caller's, in the order of the runtime's own declaration or as protocol.h
 * lists them. A handler returns what the call returns. */
typedef DeviceStatus Handler(Session *session, const uint64_t *arguments);

/* ending.c */
Handler serve_which_entry, serve_entry_returned, serve_exiting, serve_crashed, serve_unsupported;

/* allocation.c */
Handler serve_malloc, serve_malloc_pitch, serve_malloc_managed, serve_malloc_host, serve_host_alloc,
    serve_host_register, serve_host_unregister, serve_host_device_pointer, serve_free,
    serve_free_host, serve_memory_info, serve_pointer_attributes, serve_reset;
DeviceStatus region_allocate(Session *session, size_t bytes,
                             DeviceAddress *address); /* as cudaMalloc */
/* Adds "byte 4 of the cudaMalloc from line 12". */
void region_describe_byte(Session *session, uint64_t address, Text *out);
bool region_history(void *session, DeviceAddress allocation, SimHistory *history);

/* claims.c */
Handler serve_host_access;

/* copy.c */
Handler serve_copy, serve_copy_2d, serve_copy_3d, serve_copy_to_symbol, serve_copy_from_symbol,
    serve_fill, serve_fill_2d, serve_unset_read;

/* variables.c */
Handler serve_register_variable, serve_register_managed, serve_use_managed, serve_symbol_address,
    serve_symbol_size;
/* Finds the variable that the host knows by this address, or fails the call. */
DeviceStatus variable_find(Session *session, uint64_t symbol, Region *variable);
void variables_reset(Session *session); /* to their initial values */
bool variable_is_at(const Session *session, uint64_t host_address);

/* kernels.c */
Handler serve_register_kernel, serve_function_attributes, serve_set_function_attribute,
    serve_occupancy;
typedef struct {
    const PtxKernel *code;
    const KernelResources *resources;
    KernelState *state;
    size_t dynamic_shared_limit_bytes;
} Kernel;
/* Finds the kernel behind a host function, or fails the call. */
DeviceStatus kernel_find(Session *session, uint64_t function, Kernel *kernel);

/* launch.c */
Handler serve_launch;

/* streams.c */
Handler serve_stream_create, serve_stream_create_with, serve_stream_flags, serve_stream_priority,
    serve_stream_destroy, serve_stream_wait, serve_priority_range, serve_event_create,
    serve_event_create_with_flags, serve_event_destroy, serve_event_record, serve_event_query,
    serve_event_elapsed, serve_stream_synchronize, serve_device_synchronize;
/* Makes the call being served the stream's latest work, or fails it if that is no stream. */
DeviceStatus stream_enqueue(Session *session, uint64_t stream);
bool stream_is_blocking(const Session *session, uint64_t stream); /* for one that exists */
/* NULL if it is not of that kind. The second then fails the call with DEVICE_INVALID_HANDLE. */
Handle *handle_at(const Session *session, uint64_t value, HandleKind kind);
Handle *handle_find(Session *session, uint64_t value, HandleKind kind);

/* arrays.c and textures.c */
Handler serve_malloc_array, serve_malloc_3d_array, serve_free_array, serve_array_format,
    serve_array_info, serve_copy_2d_to_array, serve_copy_2d_from_array,
    serve_copy_2d_between_arrays, serve_copy_to_array, serve_copy_from_array,
    serve_copy_between_arrays, serve_create_texture, serve_create_surface, serve_destroy_texture,
    serve_texture_resource, serve_texture_sampling;
void textures_reset(Session *session); /* forgets the arrays too */

/* graphs.c, graph_edges.c, graph_nodes.c and graph_launch.c */
Handler serve_graph_create, serve_graph_clone, serve_graph_destroy, serve_destroy_node,
    serve_find_in_clone, serve_change_edges, serve_list_nodes, serve_list_edges,
    serve_list_neighbours, serve_add_node, serve_set_node, serve_set_executable_node,
    serve_get_node, serve_node_enabled, serve_instantiate, serve_update, serve_graph_launch;
void graphs_reset(Session *session);
void graphs_free(Session *session);

/* capture.c */
Handler serve_begin_capture, serve_end_capture, serve_capture_state, serve_host_function;
/* True if the call goes into a capture, or a capture forbids it; then `status` is its result.
 * `stream` is NULL for a call that uses none. */
bool capture_takes_call(Session *session, const uint64_t *stream, Handler *serve,
                        DeviceStatus *status);

/* queries.c */
size_t session_heap_bytes(const Session *session); /* for malloc in kernels */
Handler serve_device_count, serve_get_device, serve_set_device, serve_device_name, serve_attribute,
    serve_set_limit, serve_get_limit, serve_version, serve_get_last_error, serve_peek_last_error,
    serve_error_text, serve_set_flags, serve_get_flags, serve_set_cache, serve_get_cache,
    serve_bank_size, serve_peer_access;

#endif
