/* card.c: finds the card, and says why when it cannot be used. */
#include "gpu/card.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const struct {
    int result;
    const char *reason;
} known_reasons[] = {
    {RESULT_OUT_OF_MEMORY, "the GPU is out of memory; nvidia-smi shows what else is using it"},
    {RESULT_STUB_LIBRARY,
     "the libcuda that was found is the toolkit's stub, not a driver; take its "
     "stubs folder out of LD_LIBRARY_PATH"},
    {RESULT_DEVICE_UNAVAILABLE, "the GPU is reserved by another process; nvidia-smi shows which"},
    {RESULT_DRIVER_MISMATCH, "the NVIDIA driver's library and kernel module differ in version; "
                             "restart the machine to finish the driver's update"},
    {RESULT_NO_FUNCTION, "the NVIDIA driver is too old; install one for CUDA 12 or later"},
};

void card_explain(const Reply *reply, Error *error)
{
    const char *reason = "the GPU or its driver failed; see whether nvidia-smi works";
    for (size_t i = 0; i < COUNT_OF(known_reasons); i++)
        if (known_reasons[i].result == reply->result)
            reason = known_reasons[i].reason;
    error_format(error, "%s (%s: %s)", reason, reply->call, reply->name);
}

void card_share(Gpu *gpu)
{
    /* Untimed work goes ahead without a lock that is stuck: at worst a timing is unsteady. */
    bool taken = card_lock_take(&gpu->lock, CARD_SHARED, gpu->sharing_patience_s);
    gpu->sharing_patience_s = taken ? LOCK_PATIENCE_S : 0;
}

static bool ask(Gpu *gpu, RequestKind kind, Reply *reply, Error *error)
{
    WorkerRequest request = {.kind = kind};
    return worker_call(&gpu->worker, &request, (DeviceOutput){0}, reply, error) == WORKER_REPLIED;
}

static GpuState explain_no_card(const Reply *reply, Error *error)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (reply->result == RESULT_NO_LIBRARY) {
        error_format(error, "no NVIDIA driver is installed (%s)", reply->name);
    } else if (reply->result == RESULT_NO_DEVICE && visible) {
        error_format(error, "the driver finds no GPU with CUDA_VISIBLE_DEVICES=\"%s\"", visible);
    } else if (reply->result == RESULT_NO_DEVICE) {
        error_format(error, "the NVIDIA driver finds no GPU");
    } else {
        card_explain(reply, error);
        return GPU_UNUSABLE;
    }
    return GPU_ABSENT;
}

static GpuState identify(Gpu *gpu, Error *error)
{
    Reply reply;
    if (!ask(gpu, REQUEST_IDENTIFY, &reply, error))
        return GPU_UNUSABLE;
    if (reply.result != RESULT_OK)
        return explain_no_card(&reply, error);

    memcpy(&gpu->card, gpu->worker.window, sizeof gpu->card);
    Architecture *architecture = &gpu->card.info.architecture;
    int generation = 10 * architecture->major + architecture->minor;
    int driver = gpu->card.driver_version;
    TEXT_SET(gpu->architecture_name, "sm_%d", generation);
    TEXT_SET(gpu->driver_version, "%d.%d", driver / 1000, driver % 1000 / 10);
    architecture->name = gpu->architecture_name;
    if (generation < OLDEST_CARD) {
        error_format(error, "the %s is %s, and the labs need sm_%d (Turing) or later",
                     gpu->card.info.name, architecture->name, OLDEST_CARD);
        return GPU_UNUSABLE;
    }
    return gpu_accepts_toolkit(gpu, OLDEST_DRIVER / 1000, error) ? GPU_READY : GPU_UNUSABLE;
}

static GpuState make_context(Gpu *gpu, Error *error)
{
    card_lock_close(&gpu->lock);
    gpu->can_lock = card_lock_open(&gpu->lock, gpu->card.uuid, &gpu->lock_error);
    Reply reply;
    card_share(gpu);
    bool replied = ask(gpu, REQUEST_START, &reply, error);
    card_lock_release(&gpu->lock);
    if (replied && reply.result != RESULT_OK)
        card_explain(&reply, error);
    return replied && reply.result == RESULT_OK ? GPU_READY : GPU_UNUSABLE;
}

GpuState card_start_worker(Gpu *gpu, Error *error)
{
    if (gpu->worker.pid)
        return GPU_READY;
    GpuState state = worker_start(&gpu->worker, error) ? identify(gpu, error) : GPU_UNUSABLE;
    if (state == GPU_READY)
        state = make_context(gpu, error);
    if (state != GPU_READY)
        worker_stop(&gpu->worker);
    return state;
}

void card_stop_worker(Gpu *gpu)
{
    if (!gpu->worker.pid)
        return;
    card_share(gpu); /* tearing a context down is work on the card too */
    worker_stop(&gpu->worker);
    card_lock_release(&gpu->lock);
}

GpuState gpu_open(Gpu **gpu, Error *error)
{
    *gpu = memory_zeroed(1, sizeof **gpu);
    (*gpu)->lock = (CardLock){.card = -1, .turnstile = -1};
    (*gpu)->sharing_patience_s = LOCK_PATIENCE_S;
    GpuState state = card_start_worker(*gpu, error);
    if (state != GPU_READY) {
        gpu_close(*gpu);
        *gpu = NULL;
    }
    return state;
}

void gpu_close(Gpu *gpu)
{
    if (!gpu)
        return;
    card_stop_worker(gpu);
    card_lock_close(&gpu->lock);
    free(gpu);
}

const DeviceInfo *gpu_info(const Gpu *gpu)
{
    return &gpu->card.info;
}

const char *gpu_driver_version(const Gpu *gpu)
{
    return gpu->driver_version;
}

bool gpu_accepts_toolkit(const Gpu *gpu, int toolkit_major, Error *error)
{
    /* Machine code runs on any driver of its toolkit's major version, and on later ones. */
    return gpu->card.driver_version / 1000 >= toolkit_major ||
           FAIL(error,
                "the NVIDIA driver supports CUDA %s, too old for a CUDA %d toolkit; update the "
                "driver%s",
                gpu->driver_version, toolkit_major,
                gpu->card.driver_version < OLDEST_DRIVER
                    ? ""
                    : ", or choose an older toolkit with NVCC=");
}
