/* session.h: runs a program's host code in a process of its own and serves its CUDA calls on a
 * device. Faults of the host code and refused launches go to the findings, with their lines.
 * Sessions share no state, so each may run on its own thread. */
#ifndef RUNTIME_SESSION_H
#define RUNTIME_SESSION_H
#include "runtime/session_types.h"

Session *session_open(const SessionOptions *options); /* never fails */
void session_close(Session *session);                 /* leaves the device open */

/* A buffer of the grader's: runtime calls accept its address, but the student cannot free it. */
DeviceStatus session_allocate(Session *session, size_t bytes, DeviceAddress *address);

/* Calls one entry of a lab in a fresh sandboxed process. Once a session. */
SessionOutcome session_call(Session *session, const char *entry, const uint64_t *arguments,
                            size_t argument_count);
/* Runs a whole program's main with our standard streams, folder and environment. `arguments`
 * ends with NULL and starts with the program's name. Once a session. */
SessionOutcome session_run_main(Session *session, char *const *arguments);
/* Serves the requests that a descriptor holds, up to its end, as if an entry had made them, and
 * drops the answers. It starts no process: it is for testing the protocol. Once a session. */
SessionOutcome session_replay(Session *session, int descriptor);

const LaunchRecord *session_launches(const Session *session, size_t *count);
double session_device_seconds(const Session *session); /* what its events count */
bool session_has_read_event_times(const Session *session);

#endif
