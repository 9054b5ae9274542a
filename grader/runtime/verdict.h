/* verdict.h: what a session makes of a call that goes wrong.
 *
 * Findings go on the line of the request being served. Functions that end the session return a
 * status only so that a handler can return it: the process never sees it. */
#ifndef RUNTIME_VERDICT_H
#define RUNTIME_VERDICT_H
#include "runtime/state.h"

CallSite verdict_site(const Session *session);
/* A number for the site of the call being served. Only asking for its line takes time. */
uint32_t verdict_note_site(Session *session);
Position verdict_line_of(Session *session, uint32_t site);

/* Fails the call with this status, as a GPU's runtime would; the program goes on. */
DeviceStatus verdict_refuse(Session *session, FindingId id, DeviceStatus status, const char *format,
                            ...) PRINTF_LIKE(4);
/* The same for a runtime-error, whose message reads "cudaMemcpy returned cudaErrorX: why." */
DeviceStatus verdict_fail(Session *session, DeviceStatus status, const char *why, ...)
    PRINTF_LIKE(3);
/* A finding about a call that succeeds. The result is valid until the next is added. */
Finding *verdict_add(Session *session, FindingId id, Severity severity, const char *format, ...)
    PRINTF_LIKE(4);
/* Ends the session with a finding. */
DeviceStatus verdict_stop(Session *session, FindingId id, const char *format, ...) PRINTF_LIKE(3);
/* Ends it with none. The first ending stands. */
void verdict_end(Session *session, SessionEnd end);

/* Passes on what the device answered, after dealing with any failure. */
DeviceStatus verdict_from_device(Session *session, DeviceStatus status);
/* Counts bytes that are allocated, copied or filled. False if that ended the session. */
bool verdict_allow_work(Session *session, uint64_t bytes);

/* The program has asked for this error's code, name or description. */
void verdict_noticed(Session *session, int status);
/* For code that ended well: the failures that it noticed and got past become warnings. */
void verdict_excuse_handled(Session *session);

#endif
