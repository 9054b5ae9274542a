/* stopwatch.h: measures one device copy, or one replay of the recording, from a cold cache. */
#ifndef GPU_WORKER_STOPWATCH_H
#define GPU_WORKER_STOPWATCH_H
#include "gpu/protocol.h"

/* Takes what the inputs hold now as their right contents. `rows` lists inputs, then outputs. */
bool stopwatch_prepare(const WorkerRequest *request, const DeviceRows *rows);
/* These two put their measurements in the reply. */
bool stopwatch_time_copy(void);
bool stopwatch_time_replay(void);
void stopwatch_clear(void); /* its device memory stays until the module is unloaded */

#endif
