/* failures.c: turns failed calls and broken rules into findings on their lines. */
#include "runtime/failures.h"

#include <string.h>

#include "base/memory.h"
#include "sim/sim.h"

/* Looking a line up takes milliseconds, and the process chooses how many places there are. */
enum { MOST_KNOWN_LINES = 128, MOST_SITES = 2048 };

#define AS_NAME(name, ...) [CALL_##name] = #name,
static const char *const names[CALL_COUNT] = {[CALL_LAUNCH] = "the launch",
                                              [CALL_LAUNCH_COOPERATIVE] = "the cooperative launch",
                                              [CALL_DEVICE_NAME] = "cudaGetDeviceProperties",
                                              [CALL_MALLOC_3D_ARRAY] = "cudaMalloc3DArray",
                                              [CALL_HOST_FUNCTION] = "cudaLaunchHostFunc",
                                              [CALL_KERNEL_NODE] = "cudaGraphKernelNodeGetParams",
                                              FORWARDED_CALLS(AS_NAME)};

const char *call_name(uint64_t call)
{
    return call < CALL_COUNT && names[call] ? names[call] : "the runtime";
}

CallSite failure_site(const Session *session)
{
    CallSite site = {0};
    for (size_t i = 0; i < COUNT_OF(site.frames) && i < PROTOCOL_FRAMES; i++)
        site.frames[i] = session->request.frames[i];
    return site;
}

uint32_t failure_note_site(Session *session)
{
    CallSite site = failure_site(session);
    for (size_t i = session->known_line_count; i-- > 0;)
        if (memcmp(&session->known_lines[i].site, &site, sizeof site) == 0)
            return (uint32_t)i + 1;
    if (session->is_replay || session->known_line_count == MOST_SITES)
        return 0;
    *APPEND(session->known_lines, session->known_line_count) = (KnownLine){site, -1};
    return (uint32_t)session->known_line_count;
}

Position failure_line_of(Session *session, uint32_t site)
{
    KnownLine *known = site ? &session->known_lines[site - 1] : NULL;
    if (known && known->line < 0 && session->lines_looked_up++ < MOST_KNOWN_LINES)
        known->line = program_host_line(session->options.program, &known->site);
    return known && known->line > 0 ? known->line : 0;
}

static int current_line(Session *session, bool is_last_chance)
{
    CallSite site = failure_site(session);
    return is_last_chance && !session->is_replay
               ? program_host_line(session->options.program, &site)
               : failure_line_of(session, failure_note_site(session));
}

static Failure *failure_on(Session *session, FindingId id, int line)
{
    for (size_t i = 0; i < session->failure_count; i++)
        if (session->failures[i].id == id && session->failures[i].line == line)
            return &session->failures[i];
    Failure *failure = APPEND(session->failures, session->failure_count);
    *failure = (Failure){.id = id, .line = line};
    return failure;
}

#define FORMAT_INTO(message, format)                              \
    do {                                                          \
        va_list arguments;                                        \
        va_start(arguments, format);                              \
        text_vfit((message), sizeof(message), format, arguments); \
        va_end(arguments);                                        \
    } while (0)

typedef char Message[sizeof((Finding *)0)->message];

DeviceStatus failure_refuse(Session *session, FindingId id, DeviceStatus status, const char *format,
                            ...)
{
    Message message;
    FORMAT_INTO(message, format);
    int line = current_line(session, false);
    findings_add(session->options.findings, id, line, "%s", message);

    Failure *failure = failure_on(session, id, line);
    failure->count++;
    failure->launches_run_before = session->launches_run;
    session->latest_failure = (size_t)(failure - session->failures);
    session->unnoticed_error = status;
    return status;
}

DeviceStatus failure_fail(Session *session, DeviceStatus status, const char *why, ...)
{
    Message reason;
    FORMAT_INTO(reason, why);
    return failure_refuse(session, FINDING_RUNTIME_ERROR, status, "%s failed with %s: %s.",
                          call_name(session->request.call), device_status_name(status), reason);
}

Finding *failure_add(Session *session, FindingId id, Severity severity, const char *format, ...)
{
    Finding finding = {
        .id = id, .severity = severity, .line = current_line(session, false), .count = 1};
    FORMAT_INTO(finding.message, format);
    TEXT_SET(finding.hint, "%s", finding_kinds[finding.id].hint);
    return findings_add_copy(session->options.findings, &finding);
}

void failure_end(Session *session, SessionEnd end)
{
    if (!session->is_over)
        session->outcome.end = end;
    session->is_over = true;
}

DeviceStatus failure_stop(Session *session, FindingId id, const char *format, ...)
{
    Message message;
    FORMAT_INTO(message, format);
    findings_add(session->options.findings, id, current_line(session, true), "%s", message);
    failure_end(session, id == FINDING_UNSUPPORTED ? SESSION_UNSUPPORTED : SESSION_STOPPED);
    return DEVICE_NOT_PERMITTED;
}

static DeviceStatus blame_the_device(Session *session, DeviceStatus status)
{
    error_format(&session->outcome.error, "the device (%s) failed in %s: %s",
                 session->options.device->info.name, call_name(session->request.call),
                 device_status_text(status));
    failure_end(session, SESSION_GRADER_FAILED);
    return status;
}

/* An entry that is within its own limits and finds a card full has met someone else's work. */
static DeviceStatus out_of_memory(Session *session)
{
    const Device *device = session->options.device;
    size_t megabytes = device->info.memory_bytes >> 20;
    if (!session->is_lab)
        return failure_fail(session, DEVICE_OUT_OF_MEMORY,
                            "the device has %zu MB in all, and the program already holds %zu MB",
                            megabytes, (size_t)(session->held_bytes >> 20));
    if (!device->is_simulated)
        return blame_the_device(session, DEVICE_OUT_OF_MEMORY);
    return failure_stop(session, FINDING_RESOURCE_LIMIT,
                        "%s asks for more than is left of the device's %zu MB.",
                        call_name(session->request.call), megabytes);
}

DeviceStatus failure_from_device(Session *session, DeviceStatus status)
{
    const Device *device = session->options.device;
    if (device->is_simulated && sim_stop(device)->has_stopped) { /* in a copy or a fill */
        failure_end(session, SESSION_STOPPED);
        return status;
    }
    switch (status) {
    case DEVICE_OK: return status;
    case DEVICE_UNKNOWN: return blame_the_device(session, status);
    case DEVICE_OUT_OF_MEMORY: return out_of_memory(session);
    case SIM_OUT_OF_RECORDS:
        if (!device->is_simulated)
            return blame_the_device(session, status);
        failure_end(session, session->is_lab ? SESSION_STOPPED : SESSION_UNSUPPORTED);
        return status;
    case DEVICE_NOT_SUPPORTED:
        if (!findings_find(session->options.findings, FINDING_UNSUPPORTED, -1))
            failure_stop(session, FINDING_UNSUPPORTED, "The device cannot carry out %s.",
                         call_name(session->request.call));
        failure_end(session, SESSION_UNSUPPORTED);
        return status;
    default: return failure_fail(session, status, "the device refused it");
    }
}

bool failure_allow_work(Session *session, uint64_t bytes)
{
    const uint64_t most_bytes = (uint64_t)SESSION_MOST_WORK_MB << 20;
    if (!session->is_lab)
        return true;
    if (bytes <= most_bytes - session->work_bytes) {
        session->work_bytes += bytes;
        return true;
    }
    failure_stop(session, FINDING_RESOURCE_LIMIT,
                 "With this %s, the entry has allocated, copied and filled more than %d MB in all.",
                 call_name(session->request.call), SESSION_MOST_WORK_MB);
    return false;
}

DeviceStatus failure_allow_step(Session *session)
{
    if (!session->is_lab || ++session->step_count <= SESSION_MOST_CALLS)
        return DEVICE_OK;
    return failure_stop(session, FINDING_RESOURCE_LIMIT,
                        "The entry ran more than %d nodes of graphs and slices of 3-D copies.",
                        SESSION_MOST_CALLS);
}

void failure_noticed(Session *session, int status)
{
    if (status == DEVICE_OK || status != (int)session->unnoticed_error)
        return;
    session->failures[session->latest_failure].noticed_count++;
    session->unnoticed_error = DEVICE_OK;
}

/* An entry has only got past an error if a kernel ran after it. */
static bool was_handled(const Session *session, const Failure *failure)
{
    return failure->noticed_count == failure->count &&
           (!session->is_lab || session->launches_run > failure->launches_run_before);
}

void failure_excuse_handled(Session *session)
{
    FindingList *findings = session->options.findings;
    for (size_t i = 0; i < session->failure_count; i++) {
        const Failure *failure = &session->failures[i];
        Finding *finding = findings_find(findings, failure->id, failure->line);
        if (finding && finding->count == failure->count && was_handled(session, failure)) {
            finding->severity = SEVERITY_WARNING;
            TEXT_SET(finding->hint, "The code saw this error and went on. Was it expected?");
        }
    }
}
