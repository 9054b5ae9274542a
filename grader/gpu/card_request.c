/* card_request.c: sends a device's request to the worker, and decides whose fault a failure is. */
#include <string.h>

#include "base/memory.h"
#include "gpu/card.h"

#define PRINTED_LIMIT_BYTES ((size_t)16 << 20)

/* The results that a program can cause. Any other is a failure of the card, the driver or ours. */
static const struct {
    int result;
    DeviceStatus status;
    bool ends_context;
} program_faults[] = {
    {RESULT_INVALID_VALUE, DEVICE_INVALID_VALUE, false},
    {RESULT_NOT_FOUND, DEVICE_INVALID_SYMBOL, false},
    {RESULT_OUT_OF_RESOURCES, DEVICE_OUT_OF_RESOURCES, false},
    {RESULT_TOO_MUCH_RECORDED, DEVICE_OUT_OF_RESOURCES, false},
    {RESULT_ILLEGAL_ADDRESS, DEVICE_ILLEGAL_ADDRESS, true},
    {RESULT_INVALID_ADDRESS_SPACE, DEVICE_ILLEGAL_ADDRESS, true},
    {RESULT_MISALIGNED_ADDRESS, DEVICE_MISALIGNED_ADDRESS, true},
    {RESULT_LAUNCH_TIMEOUT, DEVICE_LAUNCH_TIMEOUT, true},
    {RESULT_ASSERT, DEVICE_ASSERT, true},
    {RESULT_STACK_ERROR, DEVICE_LAUNCH_FAILURE, true},
    {RESULT_ILLEGAL_INSTRUCTION, DEVICE_LAUNCH_FAILURE, true},
    {RESULT_INVALID_PC, DEVICE_LAUNCH_FAILURE, true},
    {RESULT_LAUNCH_FAILED, DEVICE_LAUNCH_FAILURE, true},
};

static void print_up_to_limit(void *context, const char *bytes, size_t length)
{
    static const char notice[] = "\n[the rest of what kernels print is dropped]\n";
    GpuDevice *self = context;
    const DeviceOutput *output = &self->options.output;
    if (!output->write || self->printed_bytes > PRINTED_LIMIT_BYTES)
        return;
    size_t room = PRINTED_LIMIT_BYTES - self->printed_bytes;
    output->write(output->context, bytes, length < room ? length : room);
    self->printed_bytes += length;
    if (length > room)
        output->write(output->context, notice, strlen(notice));
}

static DeviceStatus judge(GpuDevice *self, const WorkerRequest *request, const Reply *reply)
{
    if (reply->result == RESULT_OK)
        return DEVICE_OK;
    card_explain(reply, &self->failure);
    bool ran_kernels = request->kind == REQUEST_LAUNCH || request->kind == REQUEST_TIME_REPLAY;
    for (size_t i = 0; i < COUNT_OF(program_faults); i++) {
        if (program_faults[i].result != reply->result)
            continue;
        if (!program_faults[i].ends_context)
            return program_faults[i].status;
        if (ran_kernels)
            return self->fatal = program_faults[i].status;
    }
    return self->fatal = DEVICE_UNKNOWN;
}

DeviceStatus card_request(GpuDevice *self, const WorkerRequest *request, Reply *reply)
{
    *reply = (Reply){0};
    if (self->fatal)
        return self->fatal;
    Gpu *gpu = self->gpu;
    /* Replays would only repeat what the recorded run printed. */
    DeviceOutput output = {request->kind == REQUEST_LAUNCH ? print_up_to_limit : NULL, self};
    card_share(gpu);
    DeviceStatus status = DEVICE_OK;
    switch (worker_call(&gpu->worker, request, output, reply, &self->failure)) {
    case WORKER_REPLIED: status = judge(self, request, reply); break;
    case WORKER_TIMED_OUT: status = self->fatal = DEVICE_LAUNCH_TIMEOUT; break;
    case WORKER_LOST: status = self->fatal = DEVICE_UNKNOWN; break;
    }
    if (self->fatal)
        worker_stop(&gpu->worker);
    card_lock_release(&gpu->lock);
    return status;
}
