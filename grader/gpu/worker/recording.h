/* recording.h: one call's work on the device, kept so that it can be done again from scratch. */
#ifndef GPU_WORKER_RECORDING_H
#define GPU_WORKER_RECORDING_H
#include "gpu/protocol.h"

void recording_start(void); /* in place of any earlier one */
void recording_stop(void);
bool recording_is_on(void);
bool recording_is_whole(void); /* false once it has passed a limit */

/* These two do nothing while the recording is off. */
bool recording_add_operation(const WorkerRequest *request, const void *payload);
void recording_add_temporary(DeviceAddress address, size_t bytes);
/* Takes a copy of this range as it is now. */
bool recording_keep(DeviceAddress address, size_t bytes);

/* Queues what puts the kept ranges back and fills the temporaries with `junk`. */
bool recording_rewind(uint8_t junk);
bool recording_enqueue(void);
void recording_clear(void); /* its device memory stays until the module is unloaded */

#endif
