/* failures.h: what a session makes of a call that goes wrong.
 *
 * Findings go on the line of the request being served. Functions that end the session return a
 * status only so that a handler can return it: the process never sees it. */
#ifndef RUNTIME_FAILURES_H
#define RUNTIME_FAILURES_H
#include "runtime/state.h"

/* The status of a call whose process has gone; nobody receives it. */
#define CALL_LOST DEVICE_INITIALIZATION

/* Returns from the calling function, with the status, unless that is DEVICE_OK. */
#define TRY(status)                    \
    do {                               \
        DeviceStatus tried = (status); \
        if (tried != DEVICE_OK)        \
            return tried;              \
    } while (0)

const char *call_name(uint64_t call); /* never NULL */
CallSite failure_site(const Session *session);
/* A number for the site of the call being served. Only asking for its line takes time. */
uint32_t failure_note_site(Session *session);
Position failure_line_of(Session *session, uint32_t site);

/* Fails the call with this status, as a GPU's runtime would; the program goes on. */
DeviceStatus failure_refuse(Session *session, FindingId id, DeviceStatus status, const char *format,
                            ...) PRINTF_LIKE(4);
/* The same for a runtime-error, whose message reads "cudaMemcpy returned cudaErrorX: why." */
DeviceStatus failure_fail(Session *session, DeviceStatus status, const char *why, ...)
    PRINTF_LIKE(3);
/* A finding about a call that succeeds. The result is valid until the next is added. */
Finding *failure_add(Session *session, FindingId id, Severity severity, const char *format, ...)
    PRINTF_LIKE(4);
/* Ends the session with a finding. */
DeviceStatus failure_stop(Session *session, FindingId id, const char *format, ...) PRINTF_LIKE(3);
/* Ends it with none. The first ending stands. */
void failure_end(Session *session, SessionEnd end);

/* Passes on what the device answered, after dealing with any failure. */
DeviceStatus failure_from_device(Session *session, DeviceStatus status);
/* Counts bytes that are allocated, copied or filled. False if that ended the session. */
bool failure_allow_work(Session *session, uint64_t bytes);
/* Counts one node of a graph or one slice of a copy: each does as much as a call. */
DeviceStatus failure_allow_step(Session *session);

/* The program has asked for this error's code, name or description. */
void failure_noticed(Session *session, int status);
/* For code that ended well: the failures that it noticed and got past become warnings. */
void failure_excuse_handled(Session *session);

#endif
