#include "sim/rig.h"

#include <stdlib.h>

enum { PROLOGUE_LINES = 8 };

static Outcome outcome;

static void forget_outcome(void)
{
    if (outcome.device)
        outcome.device->ops->close(outcome.device);
    ptx_free(outcome.module);
    findings_free(&outcome.findings);
    text_free(&outcome.printed);
    outcome = (Outcome){0};
}

static PtxModule *parse(const Kernel *kernel)
{
    Text ptx = {0};
    text_addf(&ptx,
              ".version 8.0 .target sm_80 .address_size 64 .file 1 \"k.cu\"\n"
              ".shared .align 4 .b8 s[1024]; %s\n"
              ".entry k(.param .u64 in, .param .u64 out) {\n"
              ".reg .b32 %%t, %%b, %%s, %%r<20>; .reg .b64 %%in, %%out, %%mine, %%rd<20>;\n"
              ".reg .f32 %%f<20>; .reg .pred %%p<20>; .loc 1 1000 0\n"
              "ld.param.u64 %%in, [in]; ld.param.u64 %%out, [out];\n"
              "mov.u32 %%t, %%tid.x; mov.u32 %%b, %%ctaid.x;\n"
              "mad.wide.u32 %%mine, %%t, 4, %%out; mad.lo.u32 %%s, %%t, 4, s;\n",
              kernel->before ? kernel->before : "");
    int line = 1;
    for (const char *at = kernel->body; *at; at += *at == '\n') {
        int length = (int)strcspn(at, "\n");
        text_addf(&ptx, ".loc 1 %d 0\n%.*s\n", line++, length, at);
        at += length;
    }
    text_add(&ptx, "}\n");
    Error error;
    PtxModule *module = ptx_parse(ptx.data, ptx.length, "k.cu", &error);
    text_free(&ptx);
    cr_assert_not_null(module, "%s", error.message);
    for (size_t i = 0; i < 4 && kernel->machine_loads[i].bytes; i++)
        ptx_note_shared_access(module, PROLOGUE_LINES + 2 * kernel->machine_loads[i].line, false,
                               kernel->machine_loads[i].bytes);
    return module;
}

static void keep_printed(void *context, const char *bytes, size_t length)
{
    text_add_bytes(context, bytes, length);
}

static DeviceAddress upload(const uint32_t *words, const SimBuffer *description)
{
    Device *device = outcome.device;
    DeviceAddress address;
    cr_assert_eq(device->ops->allocate(device, sizeof outcome.out, &address), DEVICE_OK);
    cr_assert_eq(device->ops->write(device, address, words, sizeof outcome.out), DEVICE_OK);
    if (description)
        sim_describe_buffer(device, address, description);
    return address;
}

const Outcome *rig_run(const Kernel *kernel)
{
    forget_outcome();
    SimOptions options = kernel->options;
    options.module = outcome.module = parse(kernel);
    options.findings = &outcome.findings;
    options.info = sim_default_info(architecture_find("sm_90"));
    options.output = (DeviceOutput){keep_printed, &outcome.printed};
    options.instruction_limit = options.instruction_limit ? options.instruction_limit : 50000000;
    Device *device = outcome.device = sim_open(&options);
    sim_note_touches(device, kernel->notes_touches);

    uint32_t input[RIG_WORDS];
    for (uint32_t i = 0; i < RIG_WORDS; i++)
        input[i] = kernel->input && i < 32 ? kernel->input[i] : i;
    outcome.in_address = upload(input, kernel->in);
    outcome.out_address = upload(outcome.out, kernel->out);
    DeviceAddress arguments[] = {outcome.in_address, outcome.out_address};
    Launch launch = {"k",
                     {kernel->blocks ? kernel->blocks : 1, 1, 1},
                     {kernel->threads ? kernel->threads : 32, 1, 1},
                     kernel->dynamic_bytes,
                     arguments,
                     sizeof arguments,
                     kernel->is_cooperative,
                     kernel->heap_bytes};
    double seconds;
    size_t count;
    outcome.status = device->ops->launch(device, &launch, &seconds);
    outcome.launch = *sim_launches(device, &count);
    device->ops->read(device, outcome.out_address, outcome.out, sizeof outcome.out);
    sim_blame_junk(device, outcome.out_address, sizeof outcome.out, "is in `out`");
    return &outcome;
}

void expect_clean(const Outcome *run)
{
    cr_expect_eq(run->status, DEVICE_OK, "%s", device_status_name(run->status));
    for (size_t i = 0; i < run->findings.count; i++)
        cr_expect_fail("line %d: %s", run->findings.items[i].line, run->findings.items[i].message);
}

void expect_finding(const Outcome *run, FindingId id, int line, const char *message_part)
{
    const Finding *wanted = findings_find(&run->findings, id, line);
    cr_expect_not_null(wanted, "no %s on line %d: %s", finding_kinds[id].id, line, message_part);
    for (size_t i = 0; i < run->findings.count; i++) {
        const Finding *finding = &run->findings.items[i];
        if (wanted && finding == wanted)
            cr_expect(strstr(finding->message, message_part), "no \"%s\" in: %s", message_part,
                      finding->message);
        else if (!wanted || finding->severity <= wanted->severity)
            cr_expect_fail("line %d: %s", finding->line, finding->message);
    }
}
