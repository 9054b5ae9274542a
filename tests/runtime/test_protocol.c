/* test_protocol.c: a session against requests that no stand-in would send. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/random.h"
#include "runtime/protocol.h"
#include "runtime/session.h"
#include "sim/sim.h"
#include "support/shell.h"

enum { BUFFER_BYTES = 4096, FUNCTION = 0x401000, VARIABLE = 0x402000 };

static const char ptx[] = ".version 8.0\n.target sm_75\n.address_size 64\n"
                          ".global .align 4 .b8 v[16];\n"
                          ".visible .entry k(.param .u64 p) { ret; }\n";

typedef struct {
    Program program;
    KernelResources kernel;
    FindingList findings;
    Device *device;
    Session *session;
    DeviceAddress buffer;
    Text script;
} Rig;

static void rig_open(Rig *rig)
{
    Error error;
    *rig = (Rig){.kernel = {.symbol = "k", .name = "k", .registers = 8}};
    rig->program.module = ptx_parse(ptx, sizeof ptx - 1, "k.cu", &error);
    cr_assert_not_null(rig->program.module, "%s", error.message);
    rig->program.architecture = architecture_find("sm_90");
    rig->program.assembly = (Assembly){.kernels = &rig->kernel, .kernel_count = 1};
    rig->device = sim_open(&(SimOptions){.module = rig->program.module,
                                         .findings = &rig->findings,
                                         .info = sim_default_info(architecture_find("sm_90")),
                                         .instruction_limit = 1000});
    rig->session = session_open(&(SessionOptions){.program = &rig->program,
                                                  .assembly = &rig->program.assembly,
                                                  .device = rig->device,
                                                  .findings = &rig->findings});
    cr_assert_eq(session_allocate(rig->session, BUFFER_BYTES, &rig->buffer), DEVICE_OK);
}

static void add_request(Rig *rig, Request request)
{
    text_add_bytes(&rig->script, &request, sizeof request);
}

static void add_data(Rig *rig, const void *data, size_t bytes)
{
    add_request(rig, (Request){.call = CALL_DATA});
    text_add_bytes(&rig->script, data, bytes);
}

static SessionOutcome rig_play(Rig *rig)
{
    int file = memfd_create("script", 0);
    cr_assert_eq(pwrite(file, rig->script.data, rig->script.length, 0),
                 (ssize_t)rig->script.length);
    SessionOutcome outcome = session_replay(rig->session, file);
    close(file);
    return outcome;
}

static void rig_close(Rig *rig)
{
    session_close(rig->session);
    rig->device->ops->close(rig->device);
    ptx_free(rig->program.module);
    findings_free(&rig->findings);
    text_free(&rig->script);
}

Test(protocol, a_copy_takes_the_bytes_that_follow_it)
{
    Rig rig;
    char stored[6] = {0};
    rig_open(&rig);
    add_request(&rig, (Request){.call = CALL_cudaMemcpy, .arguments = {rig.buffer, 0x1000, 5, 1}});
    add_data(&rig, "hello", 5);
    add_request(&rig, (Request){.call = CALL_ENTRY_RETURNED, .arguments = {1, 42}});
    SessionOutcome outcome = rig_play(&rig);
    cr_expect(outcome.end == SESSION_RETURNED && outcome.value == 42);
    rig.device->ops->read(rig.device, rig.buffer, stored, 5);
    cr_expect_str_eq(stored, "hello");
    rig_close(&rig);
}

Test(protocol, a_call_in_place_of_data_is_not_served)
{
    Rig rig;
    rig_open(&rig);
    add_request(&rig, (Request){.call = CALL_cudaMemcpy, .arguments = {rig.buffer, 0x1000, 5, 1}});
    add_request(&rig, (Request){.call = CALL_ENTRY_RETURNED, .arguments = {1, 0}});
    cr_expect_eq(rig_play(&rig).end, SESSION_STOPPED);
    cr_expect(findings_find(&rig.findings, FINDING_FORBIDDEN_CALL, 0));
    rig_close(&rig);
}

Test(protocol, calls_are_limited)
{
    Rig rig;
    rig_open(&rig);
    for (int i = 0; i <= SESSION_MOST_CALLS; i++)
        add_request(&rig, (Request){.call = CALL_cudaGetLastError});
    cr_expect_eq(rig_play(&rig).end, SESSION_STOPPED);
    cr_expect(findings_find(&rig.findings, FINDING_RESOURCE_LIMIT, 0));
    rig_close(&rig);
}

static uint64_t awkward_value(const Rig *rig, Random *random)
{
    const uint64_t values[] = {0,
                               1,
                               1,
                               2,
                               3,
                               4,
                               8,
                               64,
                               4096,
                               4097,
                               INT32_MAX,
                               1ULL << 32,
                               1ULL << 63,
                               UINT64_MAX,
                               UINT64_MAX - 510,
                               FUNCTION,
                               VARIABLE,
                               rig->buffer,
                               rig->buffer + BUFFER_BYTES - 1,
                               rig->buffer + BUFFER_BYTES};
    return values[random_next(random) % COUNT_OF(values)];
}

/* Whatever is asked, it is the asker's fault at worst, and the sanitizers stay quiet. */
Test(protocol, awkward_arguments_never_fail_the_grader)
{
    Random random = {1};
    for (int round = 0; round < 3000; round++) {
        Rig rig;
        rig_open(&rig);
        add_request(&rig,
                    (Request){.call = CALL_REGISTER_KERNEL, .arguments = {0x1000, 1, FUNCTION}});
        add_data(&rig, "k", 1);
        add_request(&rig,
                    (Request){.call = CALL_REGISTER_VARIABLE, .arguments = {0x1000, 1, VARIABLE}});
        add_data(&rig, "v", 1);
        for (int i = 0; i < 12; i++) {
            Request request = {.call = CALL_UNSUPPORTED + 1 +
                                       random_next(&random) % (CALL_COUNT - CALL_UNSUPPORTED)};
            for (int a = 0; a < PROTOCOL_ARGUMENTS; a++)
                request.arguments[a] = awkward_value(&rig, &random);
            add_request(&rig, request);
        }
        SessionOutcome outcome = rig_play(&rig);
        cr_assert_neq(outcome.end, SESSION_GRADER_FAILED, "round %d: %s", round,
                      outcome.error.message);
        cr_assert(outcome.end != SESSION_STOPPED || findings_have_error(&rig.findings));
        rig_close(&rig);
    }
}
