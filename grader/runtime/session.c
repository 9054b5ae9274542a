/* session.c: starts the process, serves it until it ends, and says how it ended. */
#include <signal.h>
#include <stdlib.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "runtime/calls.h"
#include "runtime/entry.h"
#include "runtime/failures.h"
#include "runtime/mirror.h"

_Static_assert((int)ENTRY_MOST_ARGUMENTS <= (int)PROTOCOL_ARGUMENTS, "an order holds them all");

static bool stays_with_host(void *context, DeviceAddress allocation)
{
    const Region *region = regions_find(&((Session *)context)->regions, allocation);
    return !region || !region_is_managed(region);
}

Session *session_open(const SessionOptions *options)
{
    size_t kernel_count, symbol_count;
    ptx_kernels(options->program->module, &kernel_count);
    ptx_symbols(options->program->module, &symbol_count);
    Session *session = memory_zeroed(1, sizeof *session);
    session->options = *options;
    session->kernels = memory_zeroed(kernel_count + 1, sizeof *session->kernels);
    session->host_variables = memory_zeroed(symbol_count + 1, sizeof *session->host_variables);
    session->chunk = memory_resize(NULL, PROTOCOL_CHUNK_BYTES, 1);
    if (options->device->is_simulated) {
        sim_set_host(options->device,
                     (SimHost){session, region_history, mirror_fetch, stays_with_host});
        sim_note_touches(options->device, options->program->creates_streams);
    }
    return session;
}

void session_close(Session *session)
{
    if (session->options.device->is_simulated)
        sim_set_host(session->options.device, (SimHost){0});
    graphs_free(session);
    claims_forget(&session->ordering);
    channel_free(&session->channel);
    text_free(&session->crash);
    free(session->regions.items);
    free(session->kernels);
    free(session->host_variables);
    free(session->handles);
    free(session->arrays);
    free(session->textures);
    free(session->launches);
    free(session->chunk);
    free(session->failures);
    free(session->known_lines);
    free(session);
}

DeviceStatus session_allocate(Session *session, size_t bytes, DeviceAddress *address)
{
    Device *device = session->options.device;
    DeviceStatus status = device->ops->allocate(device, bytes, address);
    if (status == DEVICE_OK)
        regions_add(&session->regions, (Region){.address = *address,
                                                .bytes = bytes,
                                                .kind = REGION_GRADERS,
                                                .twin = *address});
    return status;
}

static void serve(Session *session)
{
    while (!session->is_over && session->crash.length == 0 && !interrupt_signal() &&
           channel_next(&session->channel, &session->request))
        call_serve(session);
}

static void stop_for(Session *session, const ProcessOutcome *ended)
{
    bool knows_better = session->crash.length > 0 && ended->site.frames[0] == 0;
    CallSite site = knows_better ? failure_site(session) : ended->site;
    findings_add(session->options.findings, ended->finding,
                 program_host_line(session->options.program, &site), "%s", ended->message);
    session->outcome.end = SESSION_STOPPED;
}

/* A signal that the user's own program did not bring on itself is no finding. */
static void judge_signal(Session *session, const ProcessOutcome *ended)
{
    SessionOutcome *outcome = &session->outcome;
    if (!session->is_lab && ended->value == SIGPIPE) { /* as in `labcheck run ... | head` */
        outcome->end = SESSION_EXITED;
        outcome->value = 128 + SIGPIPE;
    } else if (!session->is_lab && interrupt_is_one(ended->value)) {
        outcome->end = SESSION_INTERRUPTED;
        outcome->value = ended->value;
    } else if (ended->value == SIGKILL) {
        outcome->end = SESSION_GRADER_FAILED;
        error_format(&outcome->error, "the program was killed; is the machine short of memory?");
    } else {
        stop_for(session, ended);
    }
}

/* For a process that ended before anything else had decided the outcome. */
static void judge(Session *session, const ProcessOutcome *ended)
{
    SessionOutcome *outcome = &session->outcome;
    if (ended->end == PROCESS_BROKE_RULE) {
        stop_for(session, ended);
    } else if (session->crash.length > 0) {
        failure_stop(session, FINDING_HOST_CRASH, "%s", session->crash.data);
    } else if (ended->end == PROCESS_CRASHED) {
        judge_signal(session, ended);
    } else if (ended->end == PROCESS_EXITED) {
        outcome->end = SESSION_EXITED;
        outcome->value = ended->value;
    } else {
        outcome->end = SESSION_GRADER_FAILED;
        error_format(&outcome->error, "%s", ended->message);
    }
}

static void finish(Session *session)
{
    const DeviceOutput *output = &session->options.output;
    if (interrupt_signal()) { /* whatever else has gone wrong since may follow from it */
        session->outcome =
            (SessionOutcome){.end = SESSION_INTERRUPTED, .value = interrupt_signal()};
        session->is_over = true;
    }
    ProcessOutcome ended = process_finish(session->channel.process, session->is_over);
    session->channel.process = NULL;
    if (output->write && ended.output.length > 0)
        output->write(output->context, ended.output.data, ended.output.length);
    /* A return counts for nothing if the process broke a rule on the way. */
    if (!session->is_over ||
        (session->outcome.end == SESSION_RETURNED && ended.end == PROCESS_BROKE_RULE))
        judge(session, &ended);
    text_free(&ended.output);
}

static void check_that_awaited(Session *session)
{
    const Work *launch = &session->ordering.latest_launch;
    if (!clock_knows(&session->ordering.host, launch) &&
        !findings_have_error(session->options.findings))
        findings_add(session->options.findings, FINDING_LAUNCH_NOT_AWAITED,
                     failure_line_of(session, launch->site),
                     "Nothing waits for %s before the program ends. A GPU may then show nothing of "
                     "what it prints, and none of its errors.",
                     launch->name);
}

static SessionOutcome run(Session *session, char *const *arguments)
{
    const Program *program = session->options.program;
    SessionOutcome *outcome = &session->outcome;
    session->channel.process =
        process_start(program->box, program->executable, arguments, &outcome->error);
    if (!session->channel.process) {
        failure_end(session, SESSION_GRADER_FAILED);
        return *outcome;
    }
    serve(session);
    finish(session);
    SessionEnd good_end = session->is_lab ? SESSION_RETURNED : SESSION_EXITED;
    if (outcome->end == good_end && outcome->value == 0 && session->fault == DEVICE_OK)
        failure_excuse_handled(session);
    if (!session->is_lab && outcome->end == SESSION_EXITED && outcome->value == 0)
        check_that_awaited(session);
    return *outcome;
}

SessionOutcome session_call(Session *session, const char *entry, const uint64_t *arguments,
                            size_t argument_count)
{
    session->is_lab = true;
    TEXT_SET(session->order.name, "%s", entry);
    for (size_t i = 0; i < argument_count && i < ENTRY_MOST_ARGUMENTS; i++)
        session->order.arguments[i] = arguments[i];
    return run(session, (char *const[]){"lab", NULL});
}

SessionOutcome session_run_main(Session *session, char *const *arguments)
{
    return run(session, arguments);
}

SessionOutcome session_replay(Session *session, int descriptor)
{
    session->is_lab = session->is_replay = true;
    session->channel.descriptor = descriptor;
    serve(session);
    if (!session->is_over)
        judge(session, &(ProcessOutcome){.end = PROCESS_EXITED});
    return session->outcome;
}

const LaunchRecord *session_launches(const Session *session, size_t *count)
{
    *count = session->launch_count;
    return session->launches;
}

double session_device_seconds(const Session *session)
{
    return session->device_seconds;
}

bool session_has_read_event_times(const Session *session)
{
    return session->has_read_event_times;
}
