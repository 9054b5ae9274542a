/* card.h: the state that the files of this folder share. */
#ifndef GPU_CARD_H
#define GPU_CARD_H
#include "gpu/card_lock.h"
#include "gpu/gpu.h"
#include "gpu/worker_process.h"

#define LOCK_PATIENCE_S 300

struct Gpu {
    Worker worker;
    CardReport card;
    char architecture_name[16], driver_version[16];
    CardLock lock;
    double sharing_patience_s;
    bool can_lock;
    Error lock_error;
};

typedef struct {
    Device device;
    Gpu *gpu;
    GpuOptions options;
    double kernel_seconds; /* so far */
    size_t printed_bytes;
    DeviceStatus fatal; /* once set, the worker is gone and every operation returns this */
    Error failure;
} GpuDevice;

/* Starts a worker with a context, unless one is running. */
GpuState card_start_worker(Gpu *gpu, Error *error);
void card_stop_worker(Gpu *gpu);
/* Waits for any other grader's timing to end. Follow the work with card_lock_release. */
void card_share(Gpu *gpu);
/* Says which call failed and, where we know, what to do about it. */
void card_explain(const Reply *reply, Error *error);

/* One request on a device's behalf. */
DeviceStatus card_request(GpuDevice *self, const WorkerRequest *request, Reply *reply);

#endif
