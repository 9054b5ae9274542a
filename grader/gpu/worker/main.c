/* main.c: the GPU worker, which serves labcheck's requests until labcheck is gone. */
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/exit_status.h"
#include "gpu/worker/context.h"
#include "gpu/worker/recording.h"
#include "gpu/worker/stopwatch.h"
#include "gpu/worker/textures.h"

#define LIMIT_GRACE_S 0.5 /* for the driver's own work around the kernels */
#define TICK_MS 100

/* Until the request in hand has run for too long; below 1 if it has no limit. Ticks, unlike a
 * clock, stand still while the job is suspended. */
static atomic_long ticks_left;

static void set_limit(double limit_s)
{
    ticks_left = limit_s > 0 ? (long)((limit_s + LIMIT_GRACE_S) * 1000 / TICK_MS) + 1 : 0;
}

/* Only the end of its process stops a kernel, and the main thread is waiting for that kernel. The
 * parent-death signal would not do here: it comes when the thread that started us ends. */
static void *end_when_late_or_orphaned(void *unused)
{
    (void)unused;
    struct pollfd labcheck = {WORKER_SOCKET_FD, POLLRDHUP, 0};
    while (poll(&labcheck, 1, TICK_MS) <= 0)
        if (ticks_left-- == 1)
            _exit(WORKER_EXIT_TIMED_OUT);
    _exit(0);
}

static bool identify(void *window)
{
    bool found = driver_find_card(&context.card, &context.report);
    memcpy(window, &context.report, sizeof context.report);
    return found;
}

static bool unload(void)
{
    stopwatch_clear();
    recording_clear();
    return textures_clear() && context_unload();
}

static bool allocate(size_t bytes)
{
    if (!context_allocate(bytes, &reply.address))
        return false;
    recording_add_temporary(reply.address, bytes);
    return CALL(cuCtxSynchronize, );
}

/* Replays need whatever the recorded call frees. */
static bool release(DeviceAddress address)
{
    return recording_is_on() ? context_holds(address)
                             : textures_release(address) && context_release(address);
}

static bool perform(const WorkerRequest *request, const void *window)
{
    const bool launches = request->kind == REQUEST_LAUNCH;
    if (!launches)
        textures_note_write(request->kind == REQUEST_WRITE ? request->address
                                                           : request->rows.address);
    return (!launches || textures_before_launch()) && context_open_span() &&
           context_enqueue(request, window) && context_close_span() &&
           (!launches || textures_after_launch()) && context_await_span(&reply.seconds) &&
           recording_add_operation(request, window);
}

static bool serve(const WorkerRequest *request, void *window)
{
    switch (request->kind) {
    case REQUEST_IDENTIFY: return identify(window);
    case REQUEST_START: return context_start(window);
    case REQUEST_LOAD: return context_load(window);
    case REQUEST_UNLOAD: return unload();
    case REQUEST_ALLOCATE: return allocate(request->bytes);
    case REQUEST_RELEASE: return release(request->address);
    case REQUEST_READ:
        return CALL(cuMemcpyDtoHAsync_v2, window, request->address, request->bytes,
                    context.stream) &&
               CALL(cuCtxSynchronize, );
    case REQUEST_FIND:
        return CALL(cuModuleGetGlobal_v2, &reply.address, &reply.bytes, context.module, window);
    case REQUEST_WRITE:
    case REQUEST_COPY:
    case REQUEST_FILL:
    case REQUEST_LAUNCH: return perform(request, window);
    case REQUEST_ADD_TEXTURE: return textures_add(window, &reply.address);
    case REQUEST_REMOVE_TEXTURE: return textures_remove(request->address, request->value);
    case REQUEST_RECORD: recording_start(); return true;
    case REQUEST_STOP_RECORDING: recording_stop(); return true;
    case REQUEST_KEEP:
        return recording_keep(request->address, request->bytes) && CALL(cuCtxSynchronize, );
    case REQUEST_PREPARE: return stopwatch_prepare(request, window);
    case REQUEST_TIME_COPY: return stopwatch_time_copy();
    case REQUEST_TIME_REPLAY: return stopwatch_time_replay();
    }
    return false;
}

int main(void)
{
    void *window =
        mmap(NULL, WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_WINDOW_FD, 0);
    if (window == MAP_FAILED) {
        fputs("gpu-worker is a part of labcheck, which starts it when it needs a GPU\n", stderr);
        return EXIT_WRONG_CALL;
    }
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, end_when_late_or_orphaned, NULL) != 0)
        return EXIT_NOT_GRADED;

    WorkerRequest request;
    while (recv(WORKER_SOCKET_FD, &request, sizeof request, 0) == sizeof request) {
        reply = (Reply){0};
        set_limit(request.limit_s);
        serve(&request, window);
        set_limit(0);
        fflush(stdout); /* the driver has put there what kernels printed */
        send(WORKER_SOCKET_FD, &reply, sizeof reply, MSG_NOSIGNAL);
    }
    _exit(0);
}
