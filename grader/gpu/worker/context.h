/* context.h: the worker's hold on the card. Functions that can fail note why in the reply. */
#ifndef GPU_WORKER_CONTEXT_H
#define GPU_WORKER_CONTEXT_H
#include "gpu/worker/driver.h"

/* As floats and doubles, bytes of this value are far outside any tolerance. */
#define JUNK_BYTE 0xcd

typedef struct {
    int card;
    CardReport report;
    Handle stream; /* all work goes here, so nothing can run beside a timed span */
    Handle start, stop;
    Handle module; /* the program's */
} Context;

extern Context context;

bool context_start(void *window);
bool context_load(const void *cubin);
bool context_unload(void); /* frees every allocation too */

/* Aligned to 512 bytes, and full of junk up to the next multiple of 512. */
bool context_allocate(size_t bytes, DeviceAddress *address);
bool context_holds(DeviceAddress address); /* whether an allocation starts there */
bool context_release(DeviceAddress address);

/* Queues a write, copy, fill or launch. `payload` is what the window held for it. */
bool context_enqueue(const WorkerRequest *request, const void *payload);
bool context_fill(DeviceRows rows, uint8_t value);
bool context_copy(DeviceAddress to, DeviceAddress from, size_t bytes);

/* A span is the work queued between these two; the third waits for the stream and gives its time.
 */
bool context_open_span(void);
bool context_close_span(void);
bool context_await_span(double *seconds);

#endif
