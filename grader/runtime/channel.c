/* channel.c: frames and buffers the session's side of the socket. */
#include "runtime/channel.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

_Static_assert((int)PROTOCOL_SOCKET == (int)PROCESS_SOCKET, "both ends must mean one descriptor");

enum {
    MOST_NAME_BYTES = 65536,
    /* SessionCommands sent before their answers are read. So few always fit the socket's buffer, so
     * the two ends cannot both be stuck sending. */
    MOST_COMMANDS_AHEAD = 64,
};

static bool is_open(const Channel *channel)
{
    return !channel->cannot_send && !channel->has_ended && !channel->is_interrupted;
}

static void flush(Channel *channel)
{
    Text *unsent = &channel->unsent;
    if (channel->process && unsent->length > 0 && is_open(channel))
        channel->cannot_send = !process_send(channel->process, unsent->data, unsent->length);
    unsent->length = 0;
}

static size_t receive_some(Channel *channel, void *buffer, size_t capacity)
{
    flush(channel);
    if (channel->has_ended)
        return 0;
    ssize_t got = channel->process ? (ssize_t)process_receive(channel->process, buffer, capacity)
                                   : read(channel->descriptor, buffer, capacity);
    channel->has_ended = got <= 0;
    return got > 0 ? (size_t)got : 0;
}

/* Takes what is buffered, or else reads: in bulk straight to its place, otherwise ahead. */
static size_t take_some(Channel *channel, char *to, size_t bytes)
{
    if (channel->received_start == channel->received_end) {
        if (bytes >= sizeof channel->received)
            return receive_some(channel, to, bytes);
        channel->received_start = 0;
        channel->received_end = receive_some(channel, channel->received, sizeof channel->received);
    }
    size_t buffered = channel->received_end - channel->received_start;
    size_t taken = buffered < bytes ? buffered : bytes;
    memcpy(to, channel->received + channel->received_start, taken);
    channel->received_start += taken;
    return taken;
}

static bool receive(Channel *channel, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        size_t taken = take_some(channel, (char *)data + done, bytes - done);
        if (taken == 0)
            return false;
        done += taken;
    }
    return true;
}

static bool receive_data(Channel *channel, void *data, size_t bytes)
{
    Request header;
    if (!is_open(channel) || !receive(channel, &header, sizeof header))
        return false;
    if (header.call == CALL_DATA)
        return receive(channel, data, bytes);
    channel->is_interrupted = true;
    channel->interruption = header;
    return false;
}

static void command(Channel *channel, CommandKind kind, HostRows rows)
{
    SessionCommand command = {kind, 0, rows.address, rows.pitch, rows.row_bytes, rows.rows};
    text_add_bytes(&channel->unsent, &command, sizeof command);
}

static HostRows range(uint64_t address, size_t bytes)
{
    return (HostRows){address, bytes, bytes, 1};
}

bool channel_next(Channel *channel, Request *request)
{
    if (!channel->is_interrupted)
        return receive(channel, request, sizeof *request);
    *request = channel->interruption;
    if (request->call != CALL_CRASHED)
        request->call = CALL_DATA;
    return true;
}

void channel_return(Channel *channel, DeviceStatus status, DeviceStatus last_error)
{
    SessionCommand command = {.kind = COMMAND_RETURN, .status = status, .address = last_error};
    text_add_bytes(&channel->unsent, &command, sizeof command);
    flush(channel);
}

bool channel_fetch(Channel *channel, HostRows from, void *data)
{
    command(channel, COMMAND_FETCH, from);
    return receive_data(channel, data, from.rows * from.row_bytes);
}

bool channel_fetch_parameters(Channel *channel, uint64_t pointers, const PtxKernel *kernel,
                              char *parameters)
{
    size_t asked = 0;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (asked == i)
            for (; asked < kernel->parameter_count && asked < i + MOST_COMMANDS_AHEAD; asked++)
                command(channel, COMMAND_FETCH_THROUGH,
                        range(pointers + asked * sizeof(void *), kernel->parameters[asked].bytes));
        const PtxParameter *parameter = &kernel->parameters[i];
        if (!receive_data(channel, parameters + parameter->offset, parameter->bytes))
            return false;
    }
    return true;
}

char *channel_fetch_name(Channel *channel, uint64_t address, uint64_t length)
{
    if (length > MOST_NAME_BYTES)
        return NULL;
    char *name = memory_zeroed(length + 1, 1);
    if (channel_fetch(channel, range(address, length), name))
        return name;
    free(name);
    return NULL;
}

static bool send_with_data(Channel *channel, CommandKind kind, HostRows rows, const void *data)
{
    command(channel, kind, rows);
    text_add_bytes(&channel->unsent, data, rows.rows * rows.row_bytes);
    if (channel->unsent.length >= PROTOCOL_CHUNK_BYTES / 2)
        flush(channel);
    return is_open(channel);
}

bool channel_store(Channel *channel, HostRows to, const void *data)
{
    return send_with_data(channel, COMMAND_STORE, to, data);
}

void channel_print(Channel *channel, const char *bytes, size_t length)
{
    for (size_t done = 0; done < length; done += PROTOCOL_CHUNK_BYTES) {
        size_t piece = length - done < PROTOCOL_CHUNK_BYTES ? length - done : PROTOCOL_CHUNK_BYTES;
        send_with_data(channel, COMMAND_PRINT, range(0, piece), bytes + done);
    }
}

bool channel_map(Channel *channel, uint64_t address, size_t bytes)
{
    char is_mapped = 0;
    command(channel, COMMAND_MAP, range(address, bytes));
    return receive_data(channel, &is_mapped, 1) && is_mapped;
}

void channel_unmap(Channel *channel, uint64_t address, size_t bytes)
{
    command(channel, COMMAND_UNMAP, range(address, bytes));
}

void channel_unset(Channel *channel, uint64_t address, size_t bytes, uint64_t word)
{
    command(channel, COMMAND_UNSET, (HostRows){address, word, bytes, 1});
}

HostBlock channel_measure(Channel *channel, uint64_t address)
{
    HostBlock block;
    command(channel, COMMAND_MEASURE, range(address, 1));
    bool is_known = receive_data(channel, &block, sizeof block) && block.kind <= BLOCK_STACK &&
                    address - block.start < block.bytes;
    return is_known ? block : (HostBlock){0};
}

void channel_watch(Channel *channel, const Watch *watches, size_t count)
{
    send_with_data(channel, COMMAND_WATCH, range(0, count * sizeof *watches), watches);
}

void channel_run(Channel *channel, uint64_t function, uint64_t data)
{
    command(channel, COMMAND_RUN, (HostRows){function, data, 0, 0});
    flush(channel);
}

void channel_free(Channel *channel)
{
    text_free(&channel->unsent);
}
