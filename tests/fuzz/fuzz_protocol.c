/* fuzz_protocol.c: a session against whatever a process might write to its socket.
 *
 * Raw bytes would hardly ever hit a call's number and a live pointer at once, so the input is a
 * script for them, with a message on each line:
 *
 *   cudaMemcpy @1+8 7 5 1   a request: its call, by name or number, and arguments. @N is a buffer
 *   =hello                  a message of data
 *   &@0                     a message of data that holds this value
 *   !junk                   these bytes as they are */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "runtime/calls.h"
#include "runtime/failures.h"
#include "runtime/session.h"
#include "sim/sim.h"
#include "targets.h"

enum { BUFFER_BYTES = 4096, BUFFERS = 4, GRADERS_BUFFERS = 2 };

static const char ptx[] = ".version 8.0\n.target sm_75\n.address_size 64\n"
                          ".global .align 4 .b8 v[16];\n.const .align 4 .b8 c[8];\n"
                          ".entry k(.param .u64 p) { .reg .b64 %a;\n"
                          "ld.param.u64 %a, [p]; st.global.u8 [%a], 1; ret; }\n"
                          ".entry n() .maxntid 64, 1, 1 { ret; }\n";

static uint64_t read_value(char **text, const DeviceAddress *buffers)
{
    *text += strspn(*text, " ");
    if (**text != '@')
        return strtoull(*text, text, 0);
    uint64_t base = buffers[strtoull(*text + 1, text, 10) % BUFFERS];
    return **text == '+' || **text == '-' ? base + strtoull(*text, text, 0) : base;
}

static uint64_t read_call(char **text)
{
    size_t length = strcspn(*text, " ");
    for (uint64_t call = 0; call < CALL_COUNT; call++) {
        const char *name = call_name(call);
        if (strlen(name) == length && memcmp(name, *text, length) == 0) {
            *text += length;
            return call;
        }
    }
    return strtoull(*text, text, 0);
}

static void add_message(Text *stream, char *line, size_t length, const DeviceAddress *buffers)
{
    Request request = {.call = CALL_DATA};
    char kind = *line, *rest = line + 1;
    if (kind != '=' && kind != '&' && kind != '!') {
        request.call = read_call(&line);
        for (int i = 0; i < PROTOCOL_ARGUMENTS; i++)
            request.arguments[i] = read_value(&line, buffers);
    }
    if (kind != '!')
        text_add_bytes(stream, &request, sizeof request);
    if (kind == '&')
        text_add_bytes(stream, &(uint64_t){read_value(&rest, buffers)}, sizeof(uint64_t));
    if (kind == '=' || kind == '!')
        text_add_bytes(stream, rest, length - 1);
}

static int open_stream(const char *script, size_t length, const DeviceAddress *buffers)
{
    Text stream = {0};
    for (const char *at = script, *end = script + length; at < end;) {
        const char *stop = memchr(at, '\n', (size_t)(end - at));
        size_t line_length = (size_t)((stop ? stop : end) - at);
        char *line = memory_copy(at, line_length);
        add_message(&stream, line, line_length, buffers);
        free(line);
        at += line_length + 1;
    }
    int descriptor = open(fuzz_file(text_string(&stream), stream.length), O_RDONLY | O_CLOEXEC);
    REQUIRE(descriptor >= 0);
    text_free(&stream);
    return descriptor;
}

/* The same calls give the same addresses, so these are also those of the next device: first the
 * grader's buffers, then the script's own. */
static void foresee_buffers(const SimOptions *options, DeviceAddress *buffers)
{
    Device *device = sim_open(options);
    for (int i = 0; i < BUFFERS; i++)
        REQUIRE(device->ops->allocate(device, BUFFER_BYTES, &buffers[i]) == DEVICE_OK);
    device->ops->close(device);
}

static SessionOutcome play(const SessionOptions *options, DeviceAddress *buffers,
                           const char *script, size_t length)
{
    Session *session = session_open(options);
    for (int i = 0; i < GRADERS_BUFFERS; i++)
        REQUIRE(session_allocate(session, BUFFER_BYTES, &buffers[i]) == DEVICE_OK);
    int descriptor = open_stream(script, length, buffers);
    SessionOutcome outcome = session_replay(session, descriptor);
    close(descriptor);
    session_close(session);
    return outcome;
}

bool fuzz_protocol(const char *bytes, size_t length)
{
    Error error;
    FindingList findings = {0};
    KernelResources kernels[] = {{.symbol = "k", .name = "k", .registers = 80},
                                 {.symbol = "n", .name = "n", .registers = 8}};
    Program program = {.architecture = architecture_find("sm_90"),
                       .module = ptx_parse(ptx, sizeof ptx - 1, "k.cu", &error),
                       .assembly = {.kernels = kernels, .kernel_count = COUNT_OF(kernels)}};
    REQUIRE(program.module);
    SimOptions simulator = {.module = program.module,
                            .findings = &findings,
                            .info = sim_default_info(architecture_find("sm_90")),
                            .instruction_limit = 10000};
    simulator.info.memory_bytes = 1 << 20;
    static DeviceAddress buffers[BUFFERS];
    if (!buffers[0])
        foresee_buffers(&simulator, buffers);
    Device *device = sim_open(&simulator);
    SessionOptions options = {.program = &program,
                              .assembly = &program.assembly,
                              .device = device,
                              .findings = &findings};

    SessionOutcome outcome = play(&options, buffers, bytes, length);
    REQUIRE(outcome.end != SESSION_GRADER_FAILED);
    REQUIRE(outcome.end != SESSION_STOPPED || findings_have_error(&findings));
    bool is_clean = outcome.end == SESSION_RETURNED && findings.count == 0;
    device->ops->close(device);
    fuzz_check_and_free_findings(&findings);
    ptx_free(program.module);
    return is_clean;
}
