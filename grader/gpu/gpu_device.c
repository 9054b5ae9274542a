/* gpu_device.c: the device interface, as requests to the worker. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "gpu/card.h"

static DeviceStatus request_only(Device *device, WorkerRequest request)
{
    Reply reply;
    return card_request((GpuDevice *)device, &request, &reply);
}

/* The window lives only as long as the worker, which a fatal error ends. */
static DeviceStatus put_in_window(Device *device, const void *data, size_t bytes)
{
    GpuDevice *self = (GpuDevice *)device;
    if (self->fatal)
        return self->fatal;
    if (bytes > WINDOW_BYTES)
        return DEVICE_INVALID_VALUE;
    if (bytes > 0)
        memcpy(self->gpu->worker.window, data, bytes);
    return DEVICE_OK;
}

static DeviceStatus allocate(Device *device, size_t bytes, DeviceAddress *address)
{
    if (bytes > device->info.memory_bytes)
        return DEVICE_OUT_OF_MEMORY;
    WorkerRequest request = {.kind = REQUEST_ALLOCATE, .bytes = bytes};
    Reply reply;
    DeviceStatus status = card_request((GpuDevice *)device, &request, &reply);
    *address = reply.address;
    return status;
}

static DeviceStatus release(Device *device, DeviceAddress address)
{
    return request_only(device, (WorkerRequest){.kind = REQUEST_RELEASE, .address = address});
}

static WorkerRequest next_piece(RequestKind kind, DeviceAddress start, size_t done, size_t bytes)
{
    size_t piece = bytes - done < WINDOW_BYTES ? bytes - done : WINDOW_BYTES;
    return (WorkerRequest){.kind = kind, .address = start + done, .bytes = piece};
}

static DeviceStatus write_bytes(Device *device, DeviceAddress to, const void *data, size_t bytes)
{
    Gpu *gpu = ((GpuDevice *)device)->gpu;
    DeviceStatus status = DEVICE_OK;
    card_share(gpu); /* once, so that other graders' timings do not come between the pieces */
    for (size_t done = 0; status == DEVICE_OK && done < bytes; done += WINDOW_BYTES) {
        WorkerRequest piece = next_piece(REQUEST_WRITE, to, done, bytes);
        status = put_in_window(device, (const char *)data + done, piece.bytes);
        if (status == DEVICE_OK)
            status = request_only(device, piece);
    }
    card_lock_release(&gpu->lock);
    return status;
}

static DeviceStatus read_bytes(Device *device, DeviceAddress from, void *data, size_t bytes)
{
    Gpu *gpu = ((GpuDevice *)device)->gpu;
    DeviceStatus status = DEVICE_OK;
    card_share(gpu);
    for (size_t done = 0; status == DEVICE_OK && done < bytes; done += WINDOW_BYTES) {
        WorkerRequest piece = next_piece(REQUEST_READ, from, done, bytes);
        status = request_only(device, piece);
        if (status == DEVICE_OK)
            memcpy((char *)data + done, gpu->worker.window, piece.bytes);
    }
    card_lock_release(&gpu->lock);
    return status;
}

static DeviceStatus copy(Device *device, DeviceRows to, DeviceAddress from, size_t from_pitch)
{
    return request_only(
        device,
        (WorkerRequest){.kind = REQUEST_COPY, .rows = to, .address = from, .bytes = from_pitch});
}

static DeviceStatus fill(Device *device, DeviceRows to, uint8_t value)
{
    return request_only(device, (WorkerRequest){.kind = REQUEST_FILL, .rows = to, .value = value});
}

static DeviceStatus find_symbol(Device *device, const char *name, DeviceAddress *address,
                                size_t *bytes)
{
    Reply reply = {0};
    DeviceStatus status = put_in_window(device, name, strlen(name) + 1);
    if (status == DEVICE_OK)
        status = card_request((GpuDevice *)device, &(WorkerRequest){.kind = REQUEST_FIND}, &reply);
    *address = reply.address;
    *bytes = reply.bytes;
    return status;
}

static DeviceStatus describe_launch(GpuDevice *self, const Launch *launch, WorkerRequest *request)
{
    const PtxKernel *kernel = ptx_find_kernel(self->options.module, launch->kernel);
    if (!kernel || launch->parameter_bytes < kernel->parameter_bytes)
        return DEVICE_INVALID_VALUE;
    Text payload = {0};
    for (size_t i = 0; i < kernel->parameter_count; i++)
        text_add_bytes(&payload, &kernel->parameters[i].offset, sizeof(uint32_t));
    if (kernel->parameter_bytes > 0)
        text_add_bytes(&payload, launch->parameters, kernel->parameter_bytes);
    text_add_bytes(&payload, kernel->name, strlen(kernel->name) + 1);
    *request = (WorkerRequest){.kind = REQUEST_LAUNCH,
                               .bytes = payload.length,
                               .grid = launch->grid,
                               .block = launch->block,
                               .shared_bytes = launch->dynamic_shared_bytes,
                               .is_cooperative = launch->is_cooperative,
                               .heap_bytes = launch->heap_bytes,
                               .parameter_count = (uint32_t)kernel->parameter_count,
                               .parameter_bytes = kernel->parameter_bytes};
    DeviceStatus status = put_in_window(&self->device, payload.data, payload.length);
    text_free(&payload);
    return status;
}

static DeviceStatus launch_kernel(Device *device, const Launch *launch, double *seconds)
{
    GpuDevice *self = (GpuDevice *)device;
    double limit_s = self->options.kernel_limit_s;
    WorkerRequest request;
    Reply reply;
    *seconds = 0;
    DeviceStatus status = describe_launch(self, launch, &request);
    if (status != DEVICE_OK)
        return status;
    request.limit_s = limit_s > 0 ? limit_s - self->kernel_seconds : 0;
    status = card_request(self, &request, &reply);
    *seconds = reply.seconds;
    self->kernel_seconds += reply.seconds;
    if (status == DEVICE_OK && limit_s > 0 && self->kernel_seconds >= limit_s) {
        card_stop_worker(self->gpu);
        return self->fatal = DEVICE_LAUNCH_TIMEOUT;
    }
    return status;
}

static DeviceStatus add_texture(Device *device, const Texture *texture, uint64_t *handle)
{
    Reply reply = {0};
    DeviceStatus status = put_in_window(device, texture, sizeof *texture);
    if (status == DEVICE_OK)
        status = card_request((GpuDevice *)device, &(WorkerRequest){.kind = REQUEST_ADD_TEXTURE},
                              &reply);
    *handle = reply.address;
    return status;
}

static DeviceStatus remove_texture(Device *device, uint64_t handle, bool is_surface)
{
    return request_only(
        device,
        (WorkerRequest){.kind = REQUEST_REMOVE_TEXTURE, .address = handle, .value = is_surface});
}

static void close_device(Device *device)
{
    if (request_only(device, (WorkerRequest){.kind = REQUEST_UNLOAD}) != DEVICE_OK)
        card_stop_worker(((GpuDevice *)device)->gpu);
    free(device);
}

static const DeviceOperations operations = {
    .allocate = allocate,
    .release = release,
    .write = write_bytes,
    .read = read_bytes,
    .copy = copy,
    .fill = fill,
    .find_symbol = find_symbol,
    .launch = launch_kernel,
    .close = close_device,
    .add_texture = add_texture,
    .remove_texture = remove_texture,
};

static bool load_module(GpuDevice *self, Error *error)
{
    const Text *cubin = self->options.cubin;
    if (put_in_window(&self->device, cubin->data, cubin->length) != DEVICE_OK)
        return FAIL(error, "the program's GPU code is larger than the limit of %zu MiB",
                    WINDOW_BYTES >> 20);
    return request_only(&self->device, (WorkerRequest){.kind = REQUEST_LOAD}) == DEVICE_OK ||
           FAIL(error,
                "cannot load the program on the %s: %s. The driver supports CUDA %s; is the "
                "toolkit newer than that?",
                self->device.info.name, self->failure.message, self->gpu->driver_version);
}

Device *gpu_open_device(Gpu *gpu, const GpuOptions *options, Error *error)
{
    if (card_start_worker(gpu, error) != GPU_READY)
        return NULL;
    GpuDevice *self = memory_zeroed(1, sizeof *self);
    self->device = (Device){.ops = &operations, .info = gpu->card.info};
    self->gpu = gpu;
    self->options = *options;
    if (load_module(self, error))
        return &self->device;
    free(self);
    return NULL;
}

const char *gpu_failure(const Device *device)
{
    return ((const GpuDevice *)device)->failure.message;
}

/* These two report nothing: a failure is fatal to the device, so gpu_time meets it. */
void gpu_start_recording(Device *device)
{
    request_only(device, (WorkerRequest){.kind = REQUEST_RECORD});
    size_t count;
    const PtxSymbol *symbols = ptx_symbols(((GpuDevice *)device)->options.module, &count);
    for (size_t i = 0; i < count; i++) {
        WorkerRequest keep = {.kind = REQUEST_KEEP};
        if (find_symbol(device, symbols[i].name, &keep.address, &keep.bytes) == DEVICE_OK)
            request_only(device, keep);
    }
}

void gpu_stop_recording(Device *device)
{
    request_only(device, (WorkerRequest){.kind = REQUEST_STOP_RECORDING});
}
