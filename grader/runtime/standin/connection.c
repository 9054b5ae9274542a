/* connection.c: sends requests to the session, and carries out its commands. */
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/standin/standin.h"

enum { NO_SESSION = 3 }; /* cudaErrorInitializationError, which a forked child gets on a GPU too */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local uint64_t call_in_progress, last_error;
static _Thread_local bool
    is_in_host_node; /* then the thread holds the lock between its calls too */
static _Thread_local uint16_t thread;
static uint16_t thread_count;
_Thread_local bool standin_means_own_stream;

/* The program's bytes pass through here, so that a bad pointer faults between two messages and
 * never in the middle of one. */
static struct {
    Request header;
    char data[PROTOCOL_CHUNK_BYTES];
} packet = {0};

static bool transfer(void *data, size_t bytes, bool is_write)
{
    for (size_t done = 0; done < bytes;) {
        char *rest = (char *)data + done;
        ssize_t moved = is_write ? write(PROTOCOL_SOCKET, rest, bytes - done)
                                 : read(PROTOCOL_SOCKET, rest, bytes - done);
        if (moved > 0)
            done += (size_t)moved;
        else if (moved == 0 || errno != EINTR)
            return false;
    }
    return true;
}

static bool send_bytes(const void *data, size_t bytes)
{
    return transfer((void *)data, bytes, true);
}

static bool receive_bytes(void *data, size_t bytes)
{
    return transfer(data, bytes, false);
}

static bool send_packet(size_t data_bytes)
{
    packet.header.call = CALL_DATA;
    return send_bytes(&packet, sizeof packet.header + data_bytes);
}

static bool fetch(const SessionCommand *command, const char *from)
{
    for (uint64_t row = 0; row < command->rows; row++)
        memcpy(packet.data + row * command->row_bytes, from + row * command->pitch,
               command->row_bytes);
    return send_packet(command->rows * command->row_bytes);
}

static bool store(const SessionCommand *command, char *to)
{
    if (!receive_bytes(packet.data, command->rows * command->row_bytes))
        return false;
    for (uint64_t row = 0; row < command->rows; row++)
        memcpy(to + row * command->pitch, packet.data + row * command->row_bytes,
               command->row_bytes);
    return true;
}

/* Through the program's own stream, so that a kernel's lines keep their place among the host's. */
static bool print(size_t bytes)
{
    if (!receive_bytes(packet.data, bytes))
        return false;
    fwrite(packet.data, 1, bytes, stdout);
    return true;
}

/* The address is only a hint to mmap: a fixed mapping would replace what is already there. */
static bool map(void *address, size_t bytes)
{
    void *got = mmap(address, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (got != address && got != MAP_FAILED)
        munmap(got, bytes);
    packet.data[0] = got == address;
    return send_packet(1);
}

static bool measure(uint64_t address)
{
    HostBlock block = standin_measure(address);
    memcpy(packet.data, &block, sizeof block);
    return send_packet(sizeof block);
}

static bool watch(size_t bytes)
{
    Watch watches[PROTOCOL_WATCHES];
    if (bytes > sizeof watches || !receive_bytes(watches, bytes))
        return false;
    standin_watch(watches, bytes / sizeof *watches);
    return true;
}

/* It is the program's own code, so its accesses are watched and its calls are sent. */
static bool run_host_node(void (*function)(void *), void *data)
{
    const uint64_t call = call_in_progress;
    call_in_progress = 0;
    is_in_host_node = true;
    function(data);
    is_in_host_node = false;
    call_in_progress = call;
    return send_packet(0);
}

static bool obey(const SessionCommand *command)
{
    char *address = (char *)(uintptr_t)command->address;
    switch (command->kind) {
    case COMMAND_FETCH: return fetch(command, address);
    case COMMAND_FETCH_THROUGH: return fetch(command, *(char **)address);
    case COMMAND_STORE: return store(command, address);
    case COMMAND_PRINT: return print(command->row_bytes);
    case COMMAND_MAP: return map(address, command->row_bytes);
    case COMMAND_UNMAP: return munmap(address, command->row_bytes) == 0;
    case COMMAND_UNSET:
        standin_unset(command->address, command->row_bytes, command->pitch);
        return true;
    case COMMAND_MEASURE: return measure(command->address);
    case COMMAND_WATCH: return watch(command->row_bytes);
    case COMMAND_RUN:
        return run_host_node((void (*)(void *))(uintptr_t)command->address,
                             (void *)(uintptr_t)command->pitch);
    default: return false;
    }
}

static int converse(const Request *request)
{
    SessionCommand command;
    bool connected = send_bytes(request, sizeof *request);
    while (connected && receive_bytes(&command, sizeof command)) {
        if (command.kind == COMMAND_RETURN) {
            last_error = command.address;
            return command.status;
        }
        connected = obey(&command);
    }
    return NO_SESSION;
}

bool standin_is_in_call(void)
{
    return call_in_progress != 0;
}

int standin_send(Request *request)
{
    /* A signal's handler may call exit in the middle of a call, and must not wait for itself. */
    if (call_in_progress)
        return NO_SESSION;
    if (!is_in_host_node)
        pthread_mutex_lock(&lock);
    call_in_progress = request->call;
    request->last_error = (uint32_t)last_error;
    request->thread = thread = thread ? thread : ++thread_count;
    request->means_own_stream = standin_means_own_stream;
    int status = converse(request);
    call_in_progress = 0;
    if (!is_in_host_node)
        pthread_mutex_unlock(&lock);
    return status;
}

int standin_call(Request request)
{
    standin_trace(request.frames);
    return standin_send(&request);
}

void standin_report_crash(int signal, const void *address)
{
    Request request = {.call = CALL_CRASHED,
                       .arguments = {(uint64_t)signal, ADDRESS(address), call_in_progress}};
    standin_trace(request.frames);
    fflush(stdout); /* the last lines are the ones that help */
    send_bytes(&request, sizeof request);
}

int standin_unsupported(const char *name)
{
    fflush(stdout);
    return STANDIN_CALL(CALL_UNSUPPORTED, ADDRESS(name), strlen(name));
}
