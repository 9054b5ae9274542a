/* faults.c: makes findings, and ends a launch early. */
#include <inttypes.h>

#include "sim/machine.h"
#include "sim/memory/places.h"
#include "sim/run/stopping.h"

#define DEFAULT_BOOKKEEPING_BYTES ((uint64_t)2 << 30)

void sim_halt(Sim *sim, DeviceStatus status)
{
    sim->halt_status = status;
    longjmp(sim->halt, 1);
}

/* A library function has no line in the student's file, but the call that led to it has. */
int sim_line(const Sim *sim)
{
    int line = sim->op ? sim->op->line : 0;
    for (const Frame *frame = sim->frame; !line && frame && frame->caller; frame = frame->caller)
        line = frame->call_block->last->line;
    return !line && sim->result && sim->result->kernel ? sim->result->kernel->line : line;
}

bool sim_repeats(Sim *sim, FindingId id, int line)
{
    const Reported *reported = &sim->reported[id][line % REPORTED_LINES];
    if (!reported->index_plus_one || reported->line != line)
        return false;
    sim->options.findings->items[reported->index_plus_one - 1].count++;
    return true;
}

void sim_report(Sim *sim, FindingId id, int line, const char *format, ...)
{
    FindingList *list = sim->options.findings;
    Finding *finding = line > 0 ? findings_find(list, id, line) : NULL;
    if (finding) {
        finding->count++;
    } else {
        char message[sizeof finding->message];
        va_list arguments;
        va_start(arguments, format);
        text_vfit(message, sizeof message, format, arguments);
        va_end(arguments);
        finding = findings_add(list, id, line, "%s", message);
    }
    sim->reported[id][line % REPORTED_LINES] =
        (Reported){line, (uint32_t)(finding - list->items) + 1};
    sim->spent += CHARGE_LANE_BY_LANE;
}

void sim_hint(Sim *sim, FindingId id, int line, const char *hint)
{
    Finding *finding = findings_find(sim->options.findings, id, line);
    if (finding && finding->count == 1 && *hint)
        TEXT_SET(finding->hint, "%s", hint);
}

static void blame_running_code(Sim *sim)
{
    if (sim->code && sim->code->end > sim->code->first)
        sim->op = sim->code->end - 1;
}

void sim_time_out(Sim *sim)
{
    blame_running_code(sim);
    if (sim->options.explains_stops)
        stopping_halt(sim);
    if (!sim->result)
        sim_report(sim, FINDING_TIMEOUT, 0,
                   "copies and fills used up the limit of %" PRIu64 " warp instructions",
                   sim->options.instruction_limit);
    else
        sim_report(sim, FINDING_TIMEOUT, sim_line(sim),
                   "stopped at the limit of %" PRIu64 " warp instructions, in block %s; %" PRIu64
                   " of the launch's %" PRIu64 " blocks had finished",
                   sim->options.instruction_limit, name_of_block(sim, sim->block.index).text,
                   sim->result->blocks_run, sim->launch_blocks);
    sim_halt(sim, DEVICE_LAUNCH_TIMEOUT);
}

void sim_unsupported(Sim *sim, const char *what)
{
    sim_report(sim, FINDING_UNSUPPORTED, sim_line(sim), "the simulator does not support %s", what);
    sim_halt(sim, DEVICE_NOT_SUPPORTED);
}

void sim_note_guess(Sim *sim)
{
    if (!sim->sample.has_guessed)
        sim->sample.sure_findings = sim->options.findings->count;
    sim->sample.has_guessed = true;
}

void sim_reserve(Sim *sim, uint64_t bytes)
{
    uint64_t limit = sim->options.bookkeeping_limit_bytes;
    limit = limit ? limit : DEFAULT_BOOKKEEPING_BYTES;
    if (bytes <= limit - sim->reserved_bytes) {
        sim->reserved_bytes += bytes;
        return;
    }
    blame_running_code(sim);
    int line = sim->code && sim->code->access_line ? sim->code->access_line : sim_line(sim);
    sim_report(sim, FINDING_RESOURCE_LIMIT, line,
               "keeping track of this much memory would take the simulator more than %" PRIu64
               " MiB",
               limit >> 20);
    sim_halt(sim, SIM_OUT_OF_RECORDS);
}
