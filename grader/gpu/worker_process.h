/* worker_process.h: starts, calls and ends the process that holds the driver. */
#ifndef GPU_WORKER_PROCESS_H
#define GPU_WORKER_PROCESS_H
#include <sys/types.h>

#include "base/error.h"
#include "gpu/protocol.h"

/* Start from {0}. */
typedef struct {
    pid_t pid; /* 0: none is running */
    int socket, printed;
    char *window;
} Worker;

typedef enum {
    WORKER_REPLIED,
    WORKER_TIMED_OUT, /* kernels ran past the request's limit */
    WORKER_LOST,      /* it died or hung: see the error */
} WorkerOutcome;

bool worker_start(Worker *worker, Error *error);
/* What the worker prints meanwhile goes to `output`. Unless it replied, it has been stopped. */
WorkerOutcome worker_call(Worker *worker, const WorkerRequest *request, DeviceOutput output,
                          Reply *reply, Error *error);
/* Returns once the process, and so its work on the card, is gone. Accepts a stopped worker. */
void worker_stop(Worker *worker);

#endif
