/* trials.c: what a lab's check does round a session, at its smallest. */
#include "trials.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "sim/sim.h"
#include "support/shell.h"

Program trials_build(const char *file)
{
    static Toolkit toolkit;
    Error error = {0};
    cr_assert(toolkit_find(&toolkit, &error), "%s", error.message);
    char *path = text_format("tests/runtime/lab/%s", file);
    BuildRequest request = {.path = project_path(path),
                            .architecture = architecture_find("sm_90"),
                            .header_path = project_path("tests/runtime/lab/trial.h"),
                            .entry_source = contents_of(project_path("tests/runtime/lab/entry.c"))};
    Program program = {0};
    FindingList findings = {0};
    BuildStatus status = program_build(&toolkit, &request, &program, &findings, &error);
    cr_assert_eq(status, BUILD_OK, "%s",
                 findings.count ? findings.items[0].message : error.message);
    findings_free(&findings);
    free(path);
    return program;
}

int trials_line(const Program *program, const char *comment)
{
    char *ending = text_format(" // %s\n", comment);
    const char *place = strstr(program->source.data, ending);
    cr_assert_not_null(place, "no line ends with \"%s\"", comment);
    free(ending);
    int line = 1;
    for (const char *at = program->source.data; at < place; at++)
        line += *at == '\n';
    return line;
}

static void collect(void *text, const char *bytes, size_t length)
{
    text_add_bytes(text, bytes, length);
}

static void call(Session *session, Device *device, const char *entry, int number, Trial *trial)
{
    DeviceAddress src, dst;
    int values[TRIAL_VALUES];
    for (int i = 0; i < TRIAL_VALUES; i++)
        values[i] = i;
    if (session_allocate(session, sizeof values, &src) != DEVICE_OK ||
        session_allocate(session, sizeof values, &dst) != DEVICE_OK)
        abort();
    device->ops->write(device, src, values, sizeof values);
    trial->outcome = session_call(session, entry, (uint64_t[]){(uint64_t)number, src, dst}, 3);
    device->ops->read(device, dst, trial->dst, sizeof trial->dst);
    const LaunchRecord *launches = session_launches(session, &trial->launch_count);
    if (trial->launch_count > 0)
        trial->first_launch = launches[0];
}

Trial trial_run(const Program *program, int number, const TrialSetup *setup)
{
    static const TrialSetup plain = {0};
    setup = setup ? setup : &plain;
    Trial trial = {0};
    Device *device = sim_open(&(SimOptions){.module = program->module,
                                            .findings = &trial.findings,
                                            .info = sim_default_info(architecture_find("sm_90")),
                                            .output = {collect, &trial.kernel_output}});
    const DeviceOperations *original = device->ops;
    DeviceOperations altered = *original;
    device->ops = &altered;
    if (setup->alter)
        setup->alter(device, &altered);
    /* An entry must not get the kernels' output even if it is offered. */
    Session *session = session_open(&(SessionOptions){.program = program,
                                                      .assembly = &program->assembly,
                                                      .device = device,
                                                      .findings = &trial.findings,
                                                      .output = {collect, &trial.host_output},
                                                      .refuse_launches = setup->refuse_launches,
                                                      .kernel_output = &trial.kernel_output});
    call(session, device, setup->entry ? setup->entry : "trial", number, &trial);
    session_close(session);
    original->close(device);
    return trial;
}

Trial trial_named(const Program *program, const char *name, const TrialSetup *setup)
{
    return trial_run(program, trials_line(program, name), setup);
}

void trial_free(Trial *trial)
{
    findings_free(&trial->findings);
    text_free(&trial->host_output);
    text_free(&trial->kernel_output);
}
