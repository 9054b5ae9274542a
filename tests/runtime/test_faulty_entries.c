/* test_faulty_entries.c: each thing that host code can get wrong has its finding, on its line. */
#include <criterion/criterion.h>

#include "base/memory.h"
#include "support/shell.h"
#include "trials.h"

typedef struct {
    const char *trial;
    FindingId finding;
    const char *says;
    DeviceStatus returned; /* DEVICE_OK: the entry is stopped instead */
} Fault;

static void expect_fault(const Program *program, const Fault *fault, const char *line_comment)
{
    Trial trial = trial_named(program, fault->trial, NULL);
    SessionEnd end = fault->returned                         ? SESSION_RETURNED
                     : fault->finding == FINDING_UNSUPPORTED ? SESSION_UNSUPPORTED
                                                             : SESSION_STOPPED;
    cr_expect_eq(trial.outcome.end, end, "%s ended as %d", fault->trial, trial.outcome.end);
    cr_expect_eq(trial.outcome.value, (int)fault->returned, "%s returned %d", fault->trial,
                 trial.outcome.value);
    const Finding *finding = findings_find(&trial.findings, fault->finding, -1);
    cr_expect_not_null(finding, "%s: %s", fault->trial,
                       trial.findings.count ? trial.findings.items[0].message : "no finding");
    if (finding) {
        cr_expect_eq(finding->line, line_comment ? trials_line(program, line_comment) : 0,
                     "%s: on line %d", fault->trial, finding->line);
        cr_expect_eq(finding->severity, finding_kinds[fault->finding].severity);
        expect_contains(finding->message, fault->says);
    }
    trial_free(&trial);
}

static void expect_faults(const Program *program, const Fault *faults, size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect_fault(program, &faults[i], faults[i].trial);
}

Test(faulty_entries, cannot_bring_device_data_to_the_host_or_free_the_callers)
{
    static const Fault faults[] = {
        {"copy to host", FINDING_FORBIDDEN_CALL, "cudaMemcpy copies device data", 0},
        {"inferred copy to host", FINDING_FORBIDDEN_CALL, "copies device data", 0},
        {"mislabelled copy to host", FINDING_FORBIDDEN_CALL, "copies device data", 0},
        {"rows to host", FINDING_FORBIDDEN_CALL, "cudaMemcpy2DAsync copies", 0},
        {"symbol to host", FINDING_FORBIDDEN_CALL, "cudaMemcpyFromSymbol copies", 0},
        {"node to host", FINDING_FORBIDDEN_CALL, "cudaGraphAddMemcpyNode1D copies", 0},
        {"copy to pinned", FINDING_FORBIDDEN_CALL, "copies device data", 0},
        {"kernel writes pinned", FINDING_FORBIDDEN_CALL, "mapped to the device", 0},
        {"kernel writes registered", FINDING_FORBIDDEN_CALL, "mapped to the device", 0},
        {"mapped", FINDING_FORBIDDEN_CALL, "mapped host memory", 0},
        {"managed", FINDING_FORBIDDEN_CALL, "managed memory", 0},
        {"managed variable", FINDING_FORBIDDEN_CALL, "__managed__", 0},
        {"frees the output", FINDING_FORBIDDEN_CALL, "belong to the caller", 0},
        {"reset", FINDING_FORBIDDEN_CALL, "cudaDeviceReset would free", 0},
    };
    Program program = trials_build("faulty.cu");
    expect_faults(&program, faults, COUNT_OF(faults));
    program_free(&program);
}

Test(faulty_entries, that_end_early_say_where_and_why)
{
    static const Fault faults[] = {
        {"reads device memory", FINDING_HOST_CRASH, "device pointer, to byte 12 of", 0},
        {"libc writes device memory", FINDING_HOST_CRASH, "followed a device pointer", 0},
        {"result in device memory", FINDING_HOST_CRASH, "given to cudaMalloc", 0},
        {"wild source", FINDING_HOST_CRASH, "given to cudaMemcpy", 0},
        {"null pointer", FINDING_HOST_CRASH, "null", 0},
        {"assert", FINDING_HOST_CRASH, "aborted", 0},
        {"exception", FINDING_HOST_CRASH, "aborted", 0},
        {"lacking call", FINDING_UNSUPPORTED, "cudaGraphDebugDotPrint", 0},
        {"texture", FINDING_UNSUPPORTED, "cannot grade code that calls cudaCreateTextureObject", 0},
        {"array", FINDING_UNSUPPORTED, "cannot grade code that calls cudaMallocArray", 0},
    };
    Program program = trials_build("faulty.cu");
    expect_faults(&program, faults, COUNT_OF(faults));
    expect_fault(&program, &(Fault){"overflows the stack", FINDING_HOST_CRASH, "stack", 0},
                 "recursion");
    expect_fault(&program, &(Fault){"garbage", FINDING_FORBIDDEN_CALL, "descriptor 3", 0}, NULL);

    Trial exited = trial_named(&program, "exit", NULL);
    cr_expect(exited.outcome.end == SESSION_EXITED && exited.outcome.value == 3);
    cr_expect_eq(program_host_line(&program, &exited.outcome.site), trials_line(&program, "exit"));
    cr_expect_eq(exited.findings.count, 0);
    trial_free(&exited);
    program_free(&program);
}

Test(faulty_entries, get_the_runtimes_error_and_an_explanation)
{
    const FindingId call = FINDING_RUNTIME_ERROR;
    const DeviceStatus invalid = DEVICE_INVALID_VALUE;
    const Fault faults[] = {
        {"reversed", call, "the destination comes first", invalid},
        {"no direction", call, "7 is not a cudaMemcpyKind", DEVICE_INVALID_DIRECTION},
        {"too long", call, "20 bytes, but the destination starts at byte 240 of", invalid},
        {"starts too late", call, "starts at byte 512 of a device buffer of 256 bytes", invalid},
        {"negative size", call, "negative", invalid},
        {"pitch in elements", call, "16 bytes, but the destination's pitch is 4",
         DEVICE_INVALID_PITCH},
        {"fills the host", call, "needs a device pointer", invalid},
        {"address for a symbol", call, "not its address", DEVICE_INVALID_SYMBOL},
        {"symbol for an address", call, "__constant__ variable", invalid},
        {"symbol too small", call, "the variable has 16 bytes", invalid},
        {"frees twice", call, "freed already", invalid},
        {"fills what it freed", call, "was freed", invalid},
        {"unrecorded event", call, "never recorded", DEVICE_INVALID_HANDLE},
        {"destroyed stream", call, "destroyed", DEVICE_INVALID_HANDLE},
        {"large block", FINDING_LAUNCH_CONFIG, "64 x 32 x 1 = 2048 threads", invalid},
        {"block that wraps round", FINDING_LAUNCH_CONFIG, "= 4294967296 threads", invalid},
        {"empty grid", FINDING_LAUNCH_CONFIG, "grid of 0 x 1 x 1", invalid},
        {"static and dynamic", FINDING_LAUNCH_SHARED_SIZE, "1024 static + 49152 dynamic = 50176",
         invalid},
        {"shared bytes that wrap round", FINDING_LAUNCH_SHARED_SIZE, "4294967296 dynamic", invalid},
    };
    Program program = trials_build("faulty.cu");
    expect_faults(&program, faults, COUNT_OF(faults));
    program_free(&program);
}

Test(faulty_entries, meet_a_limit_if_they_never_stop)
{
    static const Fault faults[] = {
        {"allocates for ever", FINDING_RESOURCE_LIMIT, " MB", 0},
        {"allocates crumbs for ever", FINDING_RESOURCE_LIMIT, "20000 allocations", 0},
        {"works for ever", FINDING_RESOURCE_LIMIT, "8192 MB in all", 0},
        {"launches for ever", FINDING_RESOURCE_LIMIT, "20000 launches", 0},
        {"runs nodes for ever", FINDING_RESOURCE_LIMIT, "60000 nodes", 0},
        {"doubles a graph for ever", FINDING_RESOURCE_LIMIT, "256 MB of graphs", 0},
    };
    Program program = trials_build("faulty.cu");
    expect_faults(&program, faults, COUNT_OF(faults));
    program_free(&program);
}
