/* channel.h: the session's end of the protocol: requests come in, and the memory of the process
 * can be read and written. Whatever comes in is untrusted.
 *
 * A transfer fails if the process is gone or breaks the conversation off. The call in progress is
 * then lost, and channel_next tells the rest. */
#ifndef RUNTIME_CHANNEL_H
#define RUNTIME_CHANNEL_H
#include "base/text.h"
#include "device/device.h"
#include "ptx/ptx.h"
#include "runtime/protocol.h"
#include "sandbox/process.h"

/* Set `process` or else `descriptor`, and zero the rest. Release with channel_free. */
typedef struct {
    Process *process;
    int descriptor; /* only read: commands are dropped */
    Text unsent;
    char received[4096];
    size_t received_start, received_end;
    bool cannot_send, has_ended;
    bool is_interrupted; /* something other than data came in the middle of a call */
    Request interruption;
} Channel;

/* Rows in the memory of the process. Packed, they hold at most PROTOCOL_CHUNK_BYTES. */
typedef DeviceRows HostRows;

/* False at the end. A conversation that was broken off, other than by a crash, yields CALL_DATA,
 * which is never a valid request. */
bool channel_next(Channel *channel, Request *request);
void channel_return(Channel *channel, DeviceStatus status, DeviceStatus last_error);

bool channel_fetch(Channel *channel, HostRows from, void *data);
/* Follows a launch's array of pointers, and lays the values out as the kernel's parameters. */
bool channel_fetch_parameters(Channel *channel, uint64_t pointers, const PtxKernel *kernel,
                              char *parameters);
/* A string of at most 64 KB, which the caller frees; NULL on failure. */
char *channel_fetch_name(Channel *channel, uint64_t address, uint64_t length);
bool channel_store(Channel *channel, HostRows to, const void *data);
void channel_print(Channel *channel, const char *bytes, size_t length);
bool channel_map(Channel *channel, uint64_t address, size_t bytes); /* whole pages */
void channel_unmap(Channel *channel, uint64_t address, size_t bytes);
void channel_unset(Channel *channel, uint64_t address, size_t bytes, uint64_t word);
HostBlock channel_measure(Channel *channel, uint64_t address);
void channel_watch(Channel *channel, const Watch *watches, size_t count);
void channel_run(Channel *channel, uint64_t function, uint64_t data); /* see COMMAND_RUN */
void channel_free(Channel *channel);

#endif
