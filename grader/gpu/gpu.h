/* gpu.h: a device backed by a real card.
 *
 * A worker process loads the driver and owns the context, so labcheck links against nothing of
 * CUDA's, and a faulting or endless kernel costs one worker: the next device starts another.
 * A Gpu and its device belong to one thread at a time. */
#ifndef GPU_GPU_H
#define GPU_GPU_H
#include "base/error.h"
#include "device/device.h"
#include "ptx/ptx.h"

typedef struct Gpu Gpu;

typedef enum {
    GPU_READY,
    GPU_ABSENT,   /* no driver, or no card */
    GPU_UNUSABLE, /* there is one, but it cannot be used */
} GpuState;

/* Unless it is ready, *gpu is NULL and the error says why and what to do about it. */
GpuState gpu_open(Gpu **gpu, Error *error);
void gpu_close(Gpu *gpu); /* accepts NULL */
const DeviceInfo *gpu_info(const Gpu *gpu);
const char *gpu_driver_version(const Gpu *gpu); /* the CUDA version that it supports: "13.0" */
/* Whether the driver runs what a toolkit of this major version assembles. */
bool gpu_accepts_toolkit(const Gpu *gpu, int toolkit_major, Error *error);

typedef struct {
    const PtxModule *module;
    const Text *cubin; /* assembled for gpu_info's architecture */
    DeviceOutput output;
    double kernel_limit_s; /* over all launches, then DEVICE_LAUNCH_TIMEOUT; 0: none */
} GpuOptions;

/* One at a time, with the module's variables as new. Closing it frees all that it allocated.
 * NULL, with the error, if the card or the driver fails. */
Device *gpu_open_device(Gpu *gpu, const GpuOptions *options, Error *error);

/* Why an operation returned DEVICE_UNKNOWN. A full card is such a failure: only a request for more
 * than the whole card gets DEVICE_OUT_OF_MEMORY. */
const char *gpu_failure(const Device *device);

/* Between these two, the device keeps every operation, so that gpu_time can replay them. What is
 * allocated meanwhile is a temporary, and stays allocated until the device closes. */
void gpu_start_recording(Device *device);
void gpu_stop_recording(Device *device);

typedef struct {
    /* For each replay, inputs are restored and the outputs' rows (not their padding) poisoned.
     * An array that is listed as both is restored, and may change. */
    const DeviceRows *inputs, *outputs;
    size_t input_count, output_count;
    size_t moved_bytes; /* read plus written by a perfect kernel; the baseline copy moves as many */
    /* Whether the outputs now on the device are right. Every replay's outputs are either passed
     * to this, or shown to be the same as outputs that were. */
    bool (*verify)(void *context);
    void *context;
} GpuTimingPlan;

typedef enum {
    GPU_TIMED,
    GPU_TIMING_WRONG,    /* a replay faulted, did not end, changed an input or gave wrong output */
    GPU_TIMING_UNSTEADY, /* the card is busy or its speed drifts: the figures mean nothing */
    GPU_TIMING_FAILED,   /* our fault or the machine's */
} GpuTimingStatus;

typedef struct {
    double seconds, copy_seconds; /* medians */
} GpuTiming;

/* Replays the recording on whatever the inputs hold now, beside a device copy, under a lock that
 * lets one timing at a time use the card. Anything but GPU_TIMED fills the error. */
GpuTimingStatus gpu_time(Device *device, const GpuTimingPlan *plan, GpuTiming *timing,
                         Error *error);

#endif
